// A list of transcripts that several threads work through together.
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import type { Digest } from "../analysis/patterns/digest.ts";
import type { Transcript } from "../sources/source.ts";
import { digestIn, type Index, makeEntry } from "./index-files.ts";

/** A thread's garbage is collected sooner under a limit. One that needs more leaves its transcript to the main one. */
const WORKER_HEAP_MB = 256;
/** For new objects. This is the default of Node 20 and 22; that of Node 24 is four times as much, for each thread. */
const WORKER_YOUNG_MB = 48;

export type Progress = (doneBytes: number, allBytes: number) => void;

export interface Job {
  index: Index;
  transcripts: Transcript[];
  /** In shared memory: how many transcripts have been taken, and the bytes of those that are done. */
  taken: Int32Array;
  doneBytes: BigInt64Array;
}

export function jobOf(index: Index, transcripts: Transcript[]): Job {
  const taken = new Int32Array(new SharedArrayBuffer(4));
  return { index, transcripts, taken, doneBytes: new BigInt64Array(new SharedArrayBuffer(8)) };
}

/** Makes the index entries of transcripts that no other thread has taken, until none is left. */
export function workThrough(job: Job, keep: (entry: string) => void, report?: (doneBytes: number) => void): void {
  for (const entry of entriesOf(job, report)) keep(entry);
}

/** `workThrough`, one entry at a time. */
export function* entriesOf(job: Job, report?: (doneBytes: number) => void): Generator<string> {
  const take = (): Transcript | undefined => job.transcripts[Atomics.add(job.taken, 0, 1)];
  for (let transcript = take(); transcript; transcript = take()) {
    report?.(Number(Atomics.load(job.doneBytes, 0)));
    const entry = makeEntry(job.index, transcript);
    Atomics.add(job.doneBytes, 0, BigInt(transcript.bytes));
    if (entry) yield entry;
  }
}

/** Works on the job in a new thread. Settles when the thread has ended, for whatever reason. */
export function inWorker(job: Job, keep: (digest: Digest) => void): Promise<void> {
  return new Promise<void>((resolve) => {
    new Worker(new URL("../../bin/worker.js", import.meta.url), {
      argv: [fileURLToPath(new URL("scan-worker.ts", import.meta.url))],
      workerData: job,
      resourceLimits: { maxOldGenerationSizeMb: WORKER_HEAP_MB, maxYoungGenerationSizeMb: WORKER_YOUNG_MB },
    })
      .on("message", (entry: string) => keep(digestIn(entry)))
      .on("error", () => resolve())
      .on("exit", () => resolve());
  }).catch(() => undefined);
}
