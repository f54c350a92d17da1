// Which transcripts a look at history takes in.

import { basename, join, resolve } from "node:path";
import {
  clientThatWrote,
  type KnownHeaders,
  type OnLeftOut,
  searchedFolders,
  type Transcripts,
  transcriptsOf,
} from "../clients/catalog.ts";
import type { Client, Header, Transcript } from "../clients/client.ts";
import { missingHomes } from "../clients/homes.ts";
import { withFormerFolders } from "../clients/known-projects.ts";
import { countLeftOut, isSession, type LeftOut } from "../clients/left-out.ts";
import { transcriptOf } from "../clients/listing.ts";
import { type Project, projectOf } from "../clients/project.ts";
import { clientOf, homeVariables } from "../clients/registry.ts";
import { groupBy, sumOf } from "../util/collections.ts";
import { namesIn, realPath, statOf } from "../util/files.ts";
import { expandHome, type Host } from "../util/host.ts";
import { UserError } from "../util/user-error.ts";

const TRANSCRIPT_NAME = /\.jsonl(?:\.\w+)?$/;

export type Progress = (doneBytes: number, allBytes: number) => void;

/** By default, every session of the project that `host.cwd` lies in. */
export interface Scope {
  /** Every project. */
  all?: boolean;
  /** A folder of transcripts, to read in place of the user's own. */
  from?: string;
  /** Only the sessions that were written at or after this time. */
  since?: number;
  /** Only this many, the most recently written. */
  latest?: number;
  /** All but this one. */
  except?: Pick<Transcript, "id" | "file">;
  /** The project's transcripts, where they have been listed already. */
  listing?: Transcripts;
}

/** With the folders that it had before. Undefined for a scope that is not one project. */
export function projectIn({ all, from }: Scope, host: Host): Project | undefined {
  if (all && from !== undefined) throw new UserError("Give either --all or --from, not both.");
  return all || from !== undefined ? undefined : withFormerFolders(projectOf(host.cwd), host);
}

/** The most recently written first. */
export function transcriptsIn(scope: Scope, host: Host, known?: KnownHeaders): Transcript[] {
  return listingOf(scope, host, known).transcripts;
}

/** The same, with a count of what lay among them and is no session. */
export function listingOf(
  scope: Scope,
  host: Host,
  known?: KnownHeaders,
): { transcripts: Transcript[]; leftOut?: LeftOut } {
  const { from, since = 0, latest = Infinity, listing } = scope;
  const project = listing ? undefined : projectIn(scope, host);
  const others: Header[] = [];
  const onLeftOut: OnLeftOut = ({ modifiedAt }, header) => {
    if (modifiedAt >= since) others.push(header);
  };
  const listed =
    from === undefined
      ? (listing ?? transcriptsOf(host, project)).using(known, onLeftOut)
      : transcriptsUnder(from, host, onLeftOut);
  const transcripts: Transcript[] = [];
  for (const transcript of listed) {
    if (transcript.modifiedAt < since) break;
    if (!isExcepted(scope, transcript) && transcripts.push(transcript) >= latest) break;
  }
  const ids = new Set([...transcripts, ...others].map(({ id }) => id));
  return { transcripts, leftOut: countLeftOut(others, ids, from === undefined ? missingHomes(host) : []) };
}

export function isExcepted({ except }: Scope, { id, file }: Pick<Transcript, "id" | "file">): boolean {
  return id === except?.id || file === except?.file;
}

/** Throws if the scope has no transcript of any age, saying where it looked. */
export function refuseIfEmpty({ all, from }: Scope, host: Host): void {
  if (transcriptsIn({ all, from, latest: 1 }, host).length > 0) return;
  if (from !== undefined) throw new UserError(`${from} holds no transcripts. Name a folder with .jsonl files in it.`);
  throw new UserError(
    `No session${all ? "" : ` of ${projectOf(host.cwd).root}`} was found in ${searchedFolders(host).join(" or ")}. ` +
      `${all ? "Set" : "Run this in the project's folder, add --all for every project, or set"} ` +
      `${homeVariables()} if your transcripts lie elsewhere.`,
  );
}

export function bytesOf(transcripts: Transcript[]): number {
  return sumOf(transcripts, ({ bytes }) => bytes);
}

function transcriptsUnder(from: string, host: Host, onLeftOut: OnLeftOut): Transcript[] {
  const root = resolve(host.cwd, expandHome(from, host.home));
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
      const [client, header] = recognised(file) ?? [];
      if (!client || !header) continue;
      // A name that holds more than the id, as Codex's do, gives way to the records.
      const id = header.id && name.includes(header.id) ? header.id : basename(name, ".jsonl");
      const transcript = transcriptOf(client.id, file, id, stats);
      if (isSession(header)) found.push(transcript);
      else onLeftOut(transcript, header);
    }
  }
  const joined = [...groupBy(found, ({ client }) => client)].flatMap(([id, own]) => clientOf(id).join?.(own) ?? own);
  return joined.sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** Undefined for a file that is no transcript. */
function recognised(file: string): [Client, Header] | undefined {
  try {
    const client = clientThatWrote(file);
    return client && [client, client.readHeader(file)];
  } catch {
    return undefined;
  }
}
