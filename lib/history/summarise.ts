// Reads transcripts and stores their summaries, on several threads if there is much to read.
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker, workerData } from "node:worker_threads";
import { headerOf, readTranscript } from "../clients/catalog.ts";
import type { Transcript } from "../clients/client.ts";
import { keepPricesIn } from "../session/prices.ts";
import { fieldsByLine } from "../util/lazy-json.ts";
import { type CallParts, callPartsOf } from "./calls.ts";
import { bytesOf, type Progress } from "./scope.ts";
import { type Store, writeParts } from "./store.ts";
import { type Summariser, summaryOf } from "./summary.ts";

/** Starting a thread and warming it up costs about as much as reading this. */
const BYTES_WORTH_A_THREAD = 48_000_000;
/** Each thread holds a whole session, so memory sets this limit. */
const MAX_THREADS = 4;
/** Larger transcripts are read one at a time, for the same reason. */
const MAX_SHARED_BYTES = 48_000_000;
/** A thread that needs more dies, and leaves its transcript to the main one. Node 24's defaults are far higher. */
const WORKER_LIMITS = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 48 };

interface NewSummary {
  file: string;
  /** As text, which crosses between threads faster than objects and keeps no slice of the transcript in memory. */
  json: string;
  /** It reached the state folder. */
  isKept: boolean;
}

/** A list of transcripts that several threads work through together. */
interface Job {
  store: Store;
  transcripts: Transcript[];
  /** In shared memory: how many have been taken. */
  taken: Int32Array;
}

/** Undefined when the file cannot be read. */
export function summariseOne<Facts>(
  transcript: Transcript,
  store: Store,
  summariser: Summariser<Facts>,
): (NewSummary & CallParts) | undefined {
  const readAt = Date.now();
  const session = readTranscript(transcript);
  if (!session) return undefined;
  const summary = summaryOf(session, { transcript, folders: headerOf(transcript)?.folders ?? [], readAt }, summariser);
  const json = fieldsByLine(summary);
  const parts = callPartsOf(session);
  return { ...parts, file: transcript.file, json, isKept: writeParts(store, summary, json, parts) };
}

/** By file. Those that cannot be read are left out. */
export function summariseAll<Facts>(
  transcripts: Transcript[],
  store: Store,
  summariser: Summariser<Facts>,
  onProgress?: Progress,
): Map<string, NewSummary> {
  const largestFirst = transcripts.toSorted((a, b) => b.bytes - a.bytes);
  const shared = largestFirst.filter(({ bytes }) => bytes <= MAX_SHARED_BYTES);
  const job = { store, transcripts: shared, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = Math.min(Math.ceil(bytesOf(shared) / BYTES_WORTH_A_THREAD), availableParallelism(), MAX_THREADS);
  const ports = Array.from({ length: threads - 1 }, () => startWorker(job, summariser.workerScript)).flat();
  const made = new Map<string, NewSummary>();
  const sizes = new Map(transcripts.map(({ file, bytes }) => [file, bytes]));
  const allBytes = bytesOf(transcripts);
  let doneBytes = 0;

  function keep({ file, json, isKept }: NewSummary): void {
    if (!made.has(file)) doneBytes += sizes.get(file) ?? 0;
    made.set(file, { file, json, isKept });
  }
  function summariseUnlessDone(transcript: Transcript): void {
    for (const port of ports) {
      for (let sent = receiveMessageOnPort(port); sent; sent = receiveMessageOnPort(port)) keep(sent.message);
    }
    if (made.has(transcript.file)) return;
    onProgress?.(doneBytes, allBytes);
    const one = summariseOne(transcript, store, summariser);
    if (one) keep(one);
  }

  for (const transcript of takeFrom(job)) summariseUnlessDone(transcript);
  // What is left: the huge transcripts, and the few that other threads are still reading. Those threads may have died,
  // so this one repeats their work and never waits.
  for (const transcript of largestFirst) summariseUnlessDone(transcript);
  for (const port of ports) port.close();
  return made;
}

/** What each extra thread runs. */
export function summariseInWorker<Facts>(summariser: Summariser<Facts>): void {
  const { job, port } = workerData as { job: Job; port: MessagePort };
  keepPricesIn(dirname(job.store.caches[0] ?? ""));
  for (const transcript of takeFrom(job)) {
    const made = summariseOne(transcript, job.store, summariser);
    if (made) port.postMessage({ file: made.file, json: made.json, isKept: made.isKept } satisfies NewSummary);
  }
}

/** The port on which its summaries arrive, or none if no thread can be had. */
export function startWorker(job: Job, script: string): MessagePort[] {
  const { port1, port2 } = new MessageChannel();
  try {
    new Worker(new URL("../../bin/worker.js", import.meta.url), {
      argv: [script],
      workerData: { job, port: port2 },
      transferList: [port2],
      resourceLimits: WORKER_LIMITS,
    })
      .on("error", () => undefined)
      .unref();
    return [port1];
  } catch {
    return [];
  }
}

function* takeFrom({ transcripts, taken }: Job): Generator<Transcript> {
  const take = (): Transcript | undefined => transcripts[Atomics.add(taken, 0, 1)];
  for (let transcript = take(); transcript; transcript = take()) yield transcript;
}
