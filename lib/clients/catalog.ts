// Every client's sessions behind one door.
import { basename } from "node:path";
import type { Client, Session } from "../session/model.ts";
import { flatMap } from "../util/collections.ts";
import type { Host } from "../util/host.ts";
import { once } from "../util/memoize.ts";
import { claudeSource } from "./claude/source.ts";
import { clensSource } from "./clens/source.ts";
import { idInName } from "./codex/rollouts.ts";
import { codexSource } from "./codex/source.ts";
import { unlessUnreadable } from "./files.ts";
import { withFormerFolders } from "./known-projects.ts";
import { timeOfNewest, transcriptsWhere } from "./listing.ts";
import { holdsSession, type Project } from "./project.ts";
import { refuseAsForeign, refuseUnlessConversation, refuseUnlessReadable } from "./refusals.ts";
import type { Glance, Listing, ReadOptions, Source, Transcript } from "./source.ts";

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
