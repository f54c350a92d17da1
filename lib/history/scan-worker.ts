// What each extra thread of a scan runs.
import { parentPort, workerData } from "node:worker_threads";
import { type Job, workThrough } from "./job.ts";

workThrough(workerData as Job, (digest) => parentPort?.postMessage(digest));
