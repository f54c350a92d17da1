// Which transcripts a look at history takes in.
import { basename, join, resolve } from "node:path";
import { type Recall, searchedFolders, sourceRecognising, transcriptsOf } from "../sources/catalog.ts";
import { transcriptOf } from "../sources/files.ts";
import { projectOf } from "../sources/project.ts";
import type { Transcript } from "../sources/source.ts";
import { namesIn, realPath, statOf } from "../store/files.ts";
import type { Host } from "../store/host.ts";
import { sumOf } from "../text/collections.ts";
import { UserError } from "../text/user-error.ts";

const TRANSCRIPT_NAME = /\.jsonl(?:\.\w+)?$/;

/** By default, every session of the project that `host.cwd` lies in. */
export interface Scope {
  /** Every project. */
  all?: boolean;
  /** A folder of transcripts, to read in place of the user's own. */
  from?: string;
  /** Only what happened at or after this time. */
  since?: number;
}

/** The most recently written first. Throws when there is none, saying where it looked. */
export function transcriptsIn(scope: Scope, host: Host, recall?: Recall): Transcript[] {
  const { all, from, since = 0 } = scope;
  if (all && from !== undefined) throw new UserError("Give either --all or --from, not both.");
  const project = all ? undefined : projectOf(host.cwd);
  const found: Transcript[] = [];
  const listed = from === undefined ? transcriptsOf(host, project).recalling(recall) : transcriptsUnder(from, host);
  for (const transcript of listed) {
    if (transcript.modifiedAt < since) return found;
    found.push(transcript);
  }
  if (found.length > 0) return found;
  if (from !== undefined) throw new UserError(`${from} holds no transcripts. Name a folder with .jsonl files in it.`);
  throw new UserError(
    `No session${project ? ` of ${project.root}` : ""} was found in ${searchedFolders(host).join(" or ")}. ` +
      `${project ? "Run this in the project's folder, add --all for every project, or set" : "Set"} ` +
      "CLAUDE_CONFIG_DIR if your transcripts lie elsewhere.",
  );
}

export function bytesOf(transcripts: Transcript[]): number {
  return sumOf(transcripts, ({ bytes }) => bytes);
}

function transcriptsUnder(from: string, host: Host): Transcript[] {
  const root = resolve(host.cwd, from.replace(/^~(?=[\\/]|$)/, host.home));
  if (!statOf(root)?.isDirectory())
    throw new UserError(`There is no folder ${root}. --from takes a folder of transcripts.`);
  const found: Transcript[] = [];
  // A Set visits what is added to it on the way, and each real folder once, however links loop.
  const folders = new Set([realPath(root)]);
  for (const folder of folders) {
    for (const name of namesIn(folder)) {
      const file = join(folder, name);
      const stats = statOf(file);
      if (stats?.isDirectory() && name !== ".git" && name !== "node_modules") folders.add(realPath(file));
      if (!stats?.isFile() || !TRANSCRIPT_NAME.test(name)) continue;
      const client = clientOfSession(file);
      if (client) found.push(transcriptOf(client, file, basename(name, ".jsonl"), stats));
    }
  }
  return found.sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** Undefined for any other file, and for a subagent's, which is read with its session. */
function clientOfSession(file: string): Transcript["client"] | undefined {
  try {
    const source = sourceRecognising(file);
    return source?.glance(file).delegated ? undefined : source?.client;
  } catch {
    return undefined;
  }
}
