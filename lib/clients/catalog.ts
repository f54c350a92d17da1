// Every client's sessions behind one door.

import { closeSync, openSync } from "node:fs";
import { basename } from "node:path";
import type { Client, Session } from "../session/model.ts";
import { flatMap } from "../util/collections.ts";
import { statOf } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { once } from "../util/memoize.ts";
import { UserError } from "../util/user-error.ts";
import { claudeSource } from "./claude/transcripts.ts";
import { clensSource } from "./clens/client.ts";
import type { Glance, Listing, ReadOptions, Source, Transcript } from "./client.ts";
import { codexSource } from "./codex/client.ts";
import { idInName } from "./codex/transcripts.ts";
import { startOf } from "./json-lines.ts";
import { withFormerFolders } from "./known-projects.ts";
import { earlyRecord, timeOfNewest, transcriptsWhere, unlessUnreadable } from "./listing.ts";
import { holdsSession, type Project } from "./project.ts";
import { isMostlyUnread } from "./reader.ts";

const SORTED_AT_FIRST = 200;

/** The glance at a transcript, where that is known without opening it. */
export type Recall = (transcript: Transcript) => Glance | undefined;

export interface Transcripts extends Iterable<Transcript> {
  /** The same, with fewer files opened. */
  recalling(recall?: Recall): Iterable<Transcript>;
}

interface Batch {
  newestFirst: Transcript[];
  /** For each of their ids, the fullest transcript in any batch. */
  fullest: Map<string, Transcript>;
}

export const SOURCES: Source[] = [claudeSource, codexSource, clensSource];

function sourceOf(client: Client): Source {
  const source = SOURCES.find((candidate) => candidate.client === client);
  if (!source) throw new Error(`No source reads ${client} transcripts`);
  return source;
}

/** Ruling a source out means parsing hundreds of records, so the one that a file is named for is asked first. */
export function sourceRecognising(file: string): Source | undefined {
  if (idInName(basename(file)) && codexSource.recognises(file)) return codexSource;
  return SOURCES.find((candidate) => candidate.recognises(file));
}

export function searchedFolders(host: Host): string[] {
  return SOURCES.flatMap((source) => source.folders(host));
}

/**
 * The transcripts of a person's sessions in a project, or in all, the most recently written first. The folders are
 * listed once, however often this is gone through, and a file is opened only when its turn comes.
 */
export function transcriptsOf(host: Host, of?: Project): Transcripts {
  const project = of && withFormerFolders(of, host);
  const holds = project && holdsSession(project);
  const listings = flatMap(SOURCES, (source) => source.listings(host, project));
  // Most callers stop after a few, so the older ones are only sorted when their turn comes.
  const recently = timeOfNewest(listings, SORTED_AT_FIRST);
  const batches = [
    once(() => batchOf(listings, (modifiedAt) => modifiedAt >= recently)),
    once(() => batchOf(listings, (modifiedAt) => modifiedAt < recently)),
  ];
  function* recalling(recall?: Recall): Generator<Transcript> {
    const isWanted = (transcript: Transcript): boolean => {
      const glance = recall?.(transcript) ?? glanceAt(transcript);
      return glance !== undefined && !glance.delegated && (!holds || holds(glance.folders, transcript.modifiedAt));
    };
    for (const batch of batches) {
      const { newestFirst, fullest } = batch();
      for (const transcript of newestFirst) {
        const better = fullest.get(transcript.id) ?? transcript;
        if (isWanted(transcript) && (better.file === transcript.file || !isWanted(better))) yield transcript;
      }
    }
  }
  return { recalling, [Symbol.iterator]: recalling };
}

function batchOf(listings: Listing[], isInBatch: (modifiedAt: number) => boolean): Batch {
  const parts = listings.map((listing) => ({ listing, chosen: transcriptsWhere(listing, isInBatch) }));
  const inBatch = flatMap(parts, ({ chosen }) => chosen);
  const ids = new Set(inBatch.map(({ id }) => id));
  // A listing that gave the whole batch holds no further copy.
  const copies = flatMap(parts, ({ listing, chosen }) =>
    chosen.length === inBatch.length ? chosen : listing.withIds(ids),
  );
  return { newestFirst: inBatch.sort((a, b) => b.modifiedAt - a.modifiedAt), fullest: fullestById(copies) };
}

/** One session can have several files: a shorter copy left behind by a move to a worktree, or clens's summary. */
export function fullestById(transcripts: Transcript[]): Map<string, Transcript> {
  const fullness = ({ client, bytes }: Transcript): number => (client === "clens" ? 0 : bytes);
  const fullest = new Map<string, Transcript>();
  for (const transcript of transcripts) {
    const other = fullest.get(transcript.id);
    if (!other || fullness(transcript) >= fullness(other)) fullest.set(transcript.id, transcript);
  }
  return fullest;
}

export function glanceAt({ client, file }: Transcript): Glance | undefined {
  return unlessUnreadable(() => sourceOf(client).glance(file));
}

/** Reads a transcript that a search found. Undefined when the file has gone since, or cannot be opened. */
export function readTranscript({ client, file }: Transcript, options?: ReadOptions): Session | undefined {
  return unlessUnreadable(() => sourceOf(client).read(file, options));
}

export function lastActiveOf({ client, file, modifiedAt }: Transcript): number {
  return unlessUnreadable(() => sourceOf(client).lastActive(file)) ?? modifiedAt;
}

/** Reads the file that a user named, whichever client wrote it, or says why that cannot be done. */
export function readSession(file: string, options?: ReadOptions): Session {
  refuseUnlessReadable(file);
  const source = sourceRecognising(file);
  if (!source) refuseAsForeign(file);
  const session = source.read(file, options);
  refuseUnlessConversation(session);
  return session;
}

// Why a file that a user named cannot be read as a session, and what to do about it.

const SEE_SESSIONS = "`afteraction sessions` lists this project's sessions.";
const ARCHIVE_MARKS = ["1f8b", "504b0304", "425a68", "fd377a58"];

export function refuseUnlessReadable(file: string): void {
  const stats = statOf(file);
  if (stats?.isDirectory()) throw new UserError(`${file} is a folder. Name one transcript in it.`);
  // Opening a pipe would wait for its writer, and a transcript is read more than once.
  if (stats && !stats.isFile()) throw new UserError(`${file} is a pipe or a device. Save the transcript to a file.`);
  try {
    closeSync(openSync(file, "r"));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EACCES" || code === "EPERM") {
      throw new UserError(`${file} cannot be read: permission denied. Give yourself read access to it.`);
    }
    throw stats ? error : new UserError(`There is no file ${file}. ${SEE_SESSIONS}`);
  }
}

/** For a file that no source recognises. */
export function refuseAsForeign(file: string): never {
  throw new UserError(`${file} ${whatItIs(file)}`);
}

function whatItIs(file: string): string {
  const start = startOf(file);
  if (!start) return "is compressed, but damaged or cut short. Name another session.";
  const text = start.toString().trim();
  if (!text) return "is empty, so it holds no conversation. Name another session.";
  if (ARCHIVE_MARKS.some((mark) => start.toString("hex", 0, 4).startsWith(mark))) {
    return "is a compressed archive. Unpack it, and name the transcript in it.";
  }
  if (start.includes(0)) return `is a binary file, not a transcript. ${SEE_SESSIONS}`;
  if (/^(?:\[\s*\{|\{\r?\n)/.test(text)) {
    return "is JSON, but not a transcript, which has one record on each line. `jq -c` undoes a reformatting.";
  }
  if (earlyRecord(file, ({ type }) => typeof type === "string")) {
    return "is not a transcript that afteraction knows. If Claude Code or Codex wrote it, the client may be newer: update afteraction.";
  }
  if (text.startsWith('{"') && !earlyRecord(file, () => true)) {
    return "holds no whole record: it is damaged, or has only just been begun. Name another session.";
  }
  return `is not a transcript of Claude Code or Codex, nor a clens document. ${SEE_SESSIONS}`;
}

export function refuseUnlessConversation(session: Session): void {
  const { file, turns, agents, coverage } = session;
  if (agents.length || turns.some(({ opener, steps }) => opener !== "start" || steps.length)) return;
  const why = isMostlyUnread(session) ? `that could be read. ${coverage.warnings[0]}` : undefined;
  throw new UserError(
    `${file} holds no conversation${why ? ` ${why}` : ", only the client's own records. Name another session."}`,
  );
}
