import { resolve } from "node:path";
import type { Session } from "../session/model.ts";
import { holdsWork } from "../session/query.ts";
import { statOf } from "../store/files.ts";
import type { Host } from "../store/host.ts";
import { dayAndTime } from "../text/format.ts";
import { UserError } from "../text/user-error.ts";
import { lastActiveOf, readSession, readTranscript, SOURCES, searchedFolders, transcriptsOf } from "./catalog.ts";
import { projectOf } from "./project.ts";
import type { ReadOptions, Transcript } from "./source.ts";

const MAX_CANDIDATES_SHOWN = 10;
/** Copied files all look freshly written. Of those, this many are compared by the times in their records. */
const MAX_COMPARED = 200;

export interface Target {
  session: Session;
  /** `current` is the session the command was typed in; `latest` is the project's most recently active other one. */
  chosen: "named" | "current" | "latest";
}

/** Finds and reads the session that a user means: an id, a unique prefix or a path; without one, the last. */
export function resolveTarget(target: string | undefined, host: Host, options?: ReadOptions): Target {
  if (target === undefined) return lastSession(host, options);
  const path = resolve(host.cwd, target.replace(/^~(?=[\\/])/, host.home));
  const isPath = /[\\/]|\.jsonl?\b/.test(target) || statOf(path)?.isFile();
  return { session: readSession(isPath ? path : fileWithId(target, host), options), chosen: "named" };
}

export function transcriptsWithPrefix(prefix: string, host: Host): Transcript[] {
  return prefix ? SOURCES.flatMap((source) => source.withIdPrefix(host, prefix)) : [];
}

function fileWithId(prefix: string, host: Host): string {
  // A session that moved to a worktree can leave a shorter copy behind.
  const matches = transcriptsWithPrefix(prefix, host).sort((a, b) => a.bytes - b.bytes);
  const byId = new Map(matches.map((match) => [match.id, match]));
  const only = byId.get(prefix) ?? (byId.size === 1 ? matches.at(-1) : undefined);
  if (only) return only.file;
  if (byId.size === 0) {
    throw new UserError(
      `No session's id starts with "${prefix}" in ${searchedFolders(host).join(" or ")}. ` +
        "`afteraction sessions --all` lists those there are; a transcript's path works too.",
    );
  }
  const candidates = [...byId.values()].sort((a, b) => b.modifiedAt - a.modifiedAt);
  const rows = candidates
    .slice(0, MAX_CANDIDATES_SHOWN)
    .map((candidate) => `  ${candidate.id}  ${dayAndTime(lastActiveOf(candidate))}`);
  if (candidates.length > rows.length) rows.push(`  and ${candidates.length - rows.length} more`);
  throw new UserError(
    `"${prefix}" starts ${byId.size} sessions' ids. Give more of the one you mean:\n${rows.join("\n")}`,
  );
}

function lastSession(host: Host, options?: ReadOptions): Target {
  const currentId = host.env.CLAUDE_CODE_SESSION_ID ?? "";
  for (const transcript of transcriptsWithPrefix(currentId, host)) {
    const session = readTranscript(transcript, options);
    if (session && holdsWork(session)) return { session, chosen: "current" };
  }
  const project = projectOf(host.cwd);
  for (const transcript of byLastActivity(transcriptsOf(host, project))) {
    const session = transcript.id === currentId ? undefined : readTranscript(transcript, options);
    if (session && holdsWork(session)) return { session, chosen: "latest" };
  }
  throw new UserError(
    `No session of ${project.root} with any tool call was found in ${searchedFolders(host).join(" or ")}. ` +
      "Run this in the project's folder, pick a session from `afteraction sessions --all`, " +
      "or set CLAUDE_CONFIG_DIR if your transcripts lie elsewhere.",
  );
}

// A file is never written before its last record, but it can be touched long after: by a title, a backup or a copy.
export function* byLastActivity(byLastWrite: Iterable<Transcript>): Generator<Transcript> {
  const waiting: { transcript: Transcript; activeAt: number }[] = [];
  for (const transcript of byLastWrite) {
    while (waiting[0] && (waiting[0].activeAt >= transcript.modifiedAt || waiting.length >= MAX_COMPARED)) {
      yield waiting[0].transcript;
      waiting.shift();
    }
    waiting.push({ transcript, activeAt: lastActiveOf(transcript) });
    waiting.sort((a, b) => b.activeAt - a.activeAt);
  }
  for (const { transcript } of waiting) yield transcript;
}
