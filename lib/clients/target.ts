// Finds the session that a user means: by its id, a prefix of that, its path, or as the last one.

import { resolve } from "node:path";
import type { Session } from "../session/model.ts";
import { holdsWork } from "../session/query.ts";
import { statOf } from "../util/files.ts";
import { dayAndTime } from "../util/format.ts";
import { expandHome, type Host } from "../util/host.ts";
import { excerpt } from "../util/text.ts";
import { UserError } from "../util/user-error.ts";
import {
  fullestById,
  headerOf,
  lastActiveOf,
  readSession,
  readTranscript,
  searchedFolders,
  type Transcripts,
  transcriptsOf,
} from "./catalog.ts";
import type { ReadOptions, Transcript } from "./client.ts";
import { currentSession } from "./current-session.ts";
import { listInHomes } from "./homes.ts";
import { projectOf } from "./project.ts";
import { isMostlyUnread } from "./reader.ts";
import { homeVariables, isSecondary } from "./registry.ts";

const MAX_CANDIDATES_SHOWN = 10;
const MAX_FOLDER_SHOWN = 100;
/** Copied files all look freshly written. Of those, this many are compared by the times in their records. */
const MAX_COMPARED = 200;

export interface Target {
  session: Session;
  /** `current` is the session the command was typed in; `latest` is the project's most recently active other one. */
  chosen: "named" | "current" | "latest";
  /** The project's transcripts, where they had to be listed to find it. */
  listing?: Transcripts;
}

export function resolveTarget(target: string | undefined, host: Host, options?: ReadOptions): Target {
  if (!target?.trim()) return lastSession(host, options);
  const path = resolve(host.cwd, expandHome(target, host.home));
  const isPath = /[\\/]|\.jsonl?\b|^(?:\.{1,2}|~)$/.test(target) || statOf(path)?.isFile();
  const session = readSession(isPath ? path : fileWithId(target.trim(), host), options);
  return { session: originalOf(session, host, options), chosen: "named" };
}

/** By their files' names, one for each session. */
export function transcriptsWithPrefix(prefix: string, host: Host): Transcript[] {
  return prefix ? [...fullestById(listInHomes(host, { idPrefix: prefix })).values()] : [];
}

/** Reorders by the time of the last record. A file can be touched long after that: by a title, a backup or a copy. */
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

/** The transcript that a secondary source's document was made from can lie elsewhere than the document says. */
function originalOf(session: Session, host: Host, options?: ReadOptions): Session {
  const transcript = isSecondary(session) ? transcriptWithId(session.id, host) : undefined;
  const original = transcript && !isSecondary(transcript) ? readTranscript(transcript, options) : undefined;
  return original?.main.steps.length ? original : session;
}

function transcriptWithId(id: string, host: Host): Transcript | undefined {
  return transcriptsWithPrefix(id, host).find((transcript) => transcript.id === id);
}

/** Opens every transcript, so it is for when no file's name matches. */
function renamedWithPrefix(prefix: string, host: Host): Transcript[] {
  const listed = listInHomes(host);
  const named = listed.map((transcript) => ({ ...transcript, id: headerOf(transcript)?.id ?? transcript.id }));
  return [...fullestById(named).values()].filter(({ id }) => id.toLowerCase().startsWith(prefix.toLowerCase()));
}

function fileWithId(prefix: string, host: Host): string {
  const byName = transcriptsWithPrefix(prefix, host);
  const matches = byName.length ? byName : renamedWithPrefix(prefix, host);
  // A Codex session and the subagents that it starts within a minute have ids that begin alike.
  const sessions = matches.length > 1 ? matches.filter((match) => !headerOf(match)?.delegated) : matches;
  const candidates = sessions.length ? sessions : matches;
  const only = matches.find(({ id }) => id === prefix) ?? (candidates.length === 1 ? candidates[0] : undefined);
  if (only) return only.file;
  if (candidates.length) throw ambiguity(prefix, candidates);
  throw new UserError(
    `No session's id starts with "${prefix}" in ${searchedFolders(host).join(" or ")}. ` +
      "`afteraction sessions --all` lists those there are; a transcript's path works too.",
  );
}

function ambiguity(prefix: string, candidates: Transcript[]): UserError {
  const shown = candidates.toSorted((a, b) => b.modifiedAt - a.modifiedAt).slice(0, MAX_CANDIDATES_SHOWN);
  const rows = shown.map((candidate) => {
    const folder = excerpt(headerOf(candidate)?.folders[0] ?? "", MAX_FOLDER_SHOWN);
    return `  ${candidate.id}  ${dayAndTime(lastActiveOf(candidate))}  ${folder}`.trimEnd();
  });
  if (candidates.length > rows.length) rows.push(`  and ${candidates.length - rows.length} more`);
  return new UserError(
    `"${prefix}" starts ${candidates.length} sessions' ids. Give more of the one you mean:\n${rows.join("\n")}`,
  );
}

function lastSession(host: Host, options?: ReadOptions): Target {
  const current = currentSession(host, options);
  if (current && holdsWork(current)) return { session: current, chosen: "current" };

  const project = projectOf(host.cwd);
  let unread: string | undefined;
  const listing = transcriptsOf(host, project);
  for (const transcript of byLastActivity(listing)) {
    const found = transcript.file === current?.file ? undefined : readTranscript(transcript, options);
    if (found && holdsWork(found)) {
      const latest = originalOf(found, host, options);
      if (unread) latest.coverage.warnings.push(unread);
      return { session: latest, chosen: "latest", listing };
    }
    if (found && isMostlyUnread(found)) {
      unread ??= "A more recent session was skipped as mostly unreadable; `afteraction doctor` says more.";
    }
  }
  throw new UserError(
    `No session of ${project.root} with any tool call was found in ${searchedFolders(host).join(" or ")}. ` +
      (unread ??
        "Run this in the project's folder, pick a session from `afteraction sessions --all`, " +
          `or set ${homeVariables()} if your transcripts lie elsewhere.`),
  );
}
