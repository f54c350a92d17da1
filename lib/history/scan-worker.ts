// What each extra thread of a scan runs.

import { dirname } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { keepPricesIn } from "../session/price-schedules.ts";
import { type Job, workThrough } from "./job.ts";

const job = workerData as Job;
keepPricesIn(dirname(job.index.folder));
workThrough(job, (entry) => parentPort?.postMessage(entry));
