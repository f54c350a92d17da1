// What every source does with the files it finds.
import type { Client } from "../session/model.ts";
import { statOf } from "../store/files.ts";
import { timeOf } from "./fields.ts";
import { type JsonObject, lastRecords, peekRecords } from "./json-lines.ts";
import type { Transcript } from "./source.ts";

const RECORDS_TO_RECOGNISE = 200;
const TAIL_BYTES = [16_384, 2_000_000];

/** The transcript at a path, or none when no regular file is there. */
export function transcriptAt(client: Client, file: string, id: string): Transcript[] {
  const stats = statOf(file);
  return stats?.isFile() ? [{ client, file, id, bytes: stats.size, modifiedAt: stats.mtimeMs }] : [];
}

/** The first record near the start of a file that passes a test. */
export function earlyRecord(file: string, passes: (record: JsonObject) => boolean): JsonObject | undefined {
  let left = RECORDS_TO_RECOGNISE;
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

/** Undefined when the file has gone since it was found, or cannot be opened. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Error && "syscall" in error) return undefined;
    throw error;
  }
}
