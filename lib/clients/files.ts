// What every source does with the files it finds.
import type { Stats } from "node:fs";
import { posix, win32 } from "node:path";
import type { Client } from "../session/model.ts";
import { statOf } from "../util/files.ts";
import { UserError } from "../util/user-error.ts";
import { lastRecords, peekRecords } from "./json-lines.ts";
import type { Transcript } from "./source.ts";
import { type JsonObject, timeOf } from "./values.ts";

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
