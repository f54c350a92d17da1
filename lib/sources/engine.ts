// What suits V8 depends on how much there is to read, which only shows on the way.
import type { EventEmitter } from "node:events";
import { createRequire } from "node:module";

/** In all files together. */
const LONG_READ_BYTES = 6 << 20;
/** In one session. */
const HUGE_BYTES = 64 << 20;

let allBytes = 0;

/** For each piece that is read, with the bytes of its session that came before it. */
export function suitEngineTo(earlierBytes: number, length: number): void {
  const reaches = (before: number, limit: number): boolean => before < limit && before + length >= limit;
  // The launcher listens, to wake V8's optimiser.
  if (reaches(allBytes, LONG_READ_BYTES)) (process as EventEmitter).emit("afteraction:long-read");
  if (reaches(earlierBytes, HUGE_BYTES)) collectGarbageSooner();
  allBytes += length;
}

/** Where memory is plentiful, V8 lets the heap grow to several times what is in use before it collects. */
function collectGarbageSooner(): void {
  const v8 = createRequire(import.meta.url)("node:v8") as typeof import("node:v8");
  v8.setFlagsFromString("--heap-growing-percent=15");
}
