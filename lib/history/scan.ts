// The digests of many transcripts: from the index where it has them, else read, on several threads if there is much.
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Digest } from "../analysis/patterns/digest.ts";
import type { Transcript } from "../sources/source.ts";
import type { Host } from "../store/host.ts";
import { digestIn, dropDeleted, makeDigest, type StoredEntries, storedEntries } from "./index-files.ts";
import { entriesOf, inWorker, jobOf, type Progress } from "./job.ts";
import { bytesOf } from "./scope.ts";

/** Starting a thread and warming it up costs about as much as reading this. */
const BYTES_WORTH_A_THREAD = 48_000_000;
/** Each thread holds a whole session, so memory sets this limit. */
const MAX_THREADS = 4;
/** Larger transcripts are read one at a time, for the same reason. */
const MAX_SHARED_BYTES = 48_000_000;

export interface Scan {
  digests: Digest[];
  /** Transcripts that were listed and could not be opened. */
  unreadable: number;
}

export interface ScanOptions {
  onProgress?: Progress;
  /** Where some have been read already. */
  entries?: StoredEntries;
}

export async function scan(transcripts: Transcript[], host: Host, options: ScanOptions = {}): Promise<Scan> {
  const { entries = storedEntries(host) } = options;
  const index = entries.index();
  const digests = new Map(transcripts.map((transcript) => [transcript.file, entries.of(transcript)?.digest]));
  const unread = transcripts.filter(({ file }) => !digests.get(file)).sort((a, b) => b.bytes - a.bytes);
  const huge = unread.filter(({ bytes }) => bytes > MAX_SHARED_BYTES);
  const job = jobOf(index, unread.slice(huge.length));
  const worthwhile = Math.ceil(bytesOf(job.transcripts) / BYTES_WORTH_A_THREAD);
  const threads = Math.min(worthwhile, availableParallelism(), MAX_THREADS);
  const keep = (digest: Digest): void => void digests.set(digest.file, digest);
  const allBytes = bytesOf(unread);
  const report = (done: number): void => options.onProgress?.(done, allBytes);

  const workers = Array.from({ length: threads - 1 }, () => inWorker(job, keep));
  for (const entry of entriesOf(job, report)) {
    keep(digestIn(entry));
    // The other threads' entries are taken in now, and not at the end with the other cores idle.
    if (workers.length) await setImmediate();
  }
  await Promise.all(workers);
  // The huge ones, and whatever a thread that died had taken.
  const left = unread.filter(({ file }) => !digests.get(file));
  let done = allBytes - bytesOf(left);
  for (const transcript of left) {
    report(done);
    digests.set(transcript.file, makeDigest(index, transcript));
    done += transcript.bytes;
  }
  dropDeleted(index);
  const read = [...digests.values()].filter((digest) => digest !== undefined);
  return { digests: read, unreadable: digests.size - read.length };
}
