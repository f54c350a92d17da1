// The transcripts that a search found. Of a long history most are never asked for, and an object for each of them
// would keep the garbage collector busy, so only their times are at hand.

import type { Stats } from "node:fs";
import { posix, sep, win32 } from "node:path";
import type { Client } from "../session/model.ts";
import { statOf } from "../util/files.ts";
import { UserError } from "../util/user-error.ts";
import type { Listing, Transcript } from "./client.ts";
import { lastRecords, peekRecords } from "./json-lines.ts";
import { type JsonObject, timeOf } from "./values.ts";

/** Gives the id in a file's name. */
type Naming = (name: string) => string;

export function namedWith(suffix: string): Naming {
  return (name) => name.slice(0, -suffix.length);
}

/** The regular files among these. */
export function folderListing(client: Client, folder: string, names: string[], idIn: Naming): Listing {
  const files: string[] = [];
  const sizes: number[] = [];
  const writeTimes: number[] = [];
  for (const name of names) {
    const stats = statOf(folder + sep + name);
    if (!stats?.isFile()) continue;
    files.push(name);
    sizes.push(stats.size);
    writeTimes.push(stats.mtimeMs);
  }
  const idAt = (position: number): string => idIn(files[position] ?? "");
  const at = (position: number): Transcript => ({
    client,
    file: folder + sep + files[position],
    id: idAt(position),
    bytes: sizes[position] ?? 0,
    modifiedAt: writeTimes[position] ?? 0,
  });
  return { writeTimes, at, withIds: (ids) => transcriptsWhere({ writeTimes, at }, (_, place) => ids.has(idAt(place))) };
}

export function transcriptsWhere(
  { writeTimes, at }: Pick<Listing, "writeTimes" | "at">,
  isChosen: (modifiedAt: number, position: number) => boolean,
): Transcript[] {
  const chosen: Transcript[] = [];
  writeTimes.forEach((modifiedAt, position) => {
    if (isChosen(modifiedAt, position)) chosen.push(at(position));
  });
  return chosen;
}

export function transcriptsInAll(listings: Listing[]): Transcript[] {
  return listings.flatMap((listing) => transcriptsWhere(listing, () => true));
}

/** Since when this many of them were written. */
export function timeOfNewest(listings: Listing[], howMany: number): number {
  const times = ([] as number[]).concat(...listings.map(({ writeTimes }) => writeTimes));
  return new Float64Array(times).sort().at(-howMany) ?? -Infinity;
}

// What every source does with the files it finds.

const EARLY_RECORDS = 200;
const TAIL_BYTES = [16_384, 2_000_000];

/** The transcript at a path, or none when no regular file is there. */
export function transcriptAt(client: Client, file: string, id: string): Transcript[] {
  const stats = statOf(file);
  return stats?.isFile() ? [transcriptOf(client, file, id, stats)] : [];
}

export function transcriptOf(client: Client, file: string, id: string, { size, mtimeMs }: Stats): Transcript {
  return { client, file, id, bytes: size, modifiedAt: mtimeMs };
}

/** The first record near the start of a file that passes a test. */
export function earlyRecord(file: string, passes: (record: JsonObject) => boolean): JsonObject | undefined {
  let left = EARLY_RECORDS;
  for (const record of peekRecords(file)) {
    if (passes(record)) return record;
    if (--left === 0) break;
  }
  return undefined;
}

/** The time of the last record that passes a test. The end of a compressed or UTF-16 file is not read. */
export function lastTime(file: string, passes: (record: JsonObject) => boolean): number | undefined {
  for (const bytes of TAIL_BYTES) {
    for (const record of lastRecords(file, bytes)) {
      const at = passes(record) ? timeOf(record.timestamp) : 0;
      if (at > 0) return at;
    }
  }
  return undefined;
}

/** A path as the recording machine would resolve it, whatever system this one runs. */
export function locate(folder: string | undefined, path: string): string {
  if (!folder || win32.isAbsolute(path)) return path;
  return (/^(?:[A-Za-z]:|\\\\)/.test(folder) ? win32 : posix).join(folder, path);
}

/** Undefined when the file has gone since it was found, cannot be opened, or is beyond use. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError || (error instanceof Error && "syscall" in error)) return undefined;
    throw error;
  }
}
