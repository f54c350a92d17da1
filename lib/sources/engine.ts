// What suits V8 depends on how much there is to read, which only shows on the way.
import type { EventEmitter } from "node:events";
import { createRequire } from "node:module";

/** In all files together. */
const LONG_READ_BYTES = 6 << 20;
/** In one session. */
const HUGE_BYTES = 64 << 20;
/** V8 doubles its room for new objects as it sees fit: up to 16 MiB on Node 20 and 22, up to 64 MiB on Node 24. */
const AMPLE_NEW_SPACE_BYTES = 24 << 20;

let allBytes = 0;

/** For each piece that is read, with the bytes of its session that came before it. */
export function suitEngineTo(earlierBytes: number, length: number): void {
  const reaches = (before: number, limit: number): boolean => before < limit && before + length >= limit;
  // The launcher listens, to wake V8's optimiser.
  if (reaches(allBytes, LONG_READ_BYTES)) (process as EventEmitter).emit("afteraction:long-read");
  if (reaches(earlierBytes, HUGE_BYTES)) collectGarbageSooner();
  // Looked at again after each long read.
  if (reaches(allBytes % LONG_READ_BYTES, LONG_READ_BYTES)) stopAmpleNewSpaceGrowing();
  allBytes += length;
}

/** Where memory is plentiful, V8 lets the heap grow to several times what is in use before it collects. */
function collectGarbageSooner(): void {
  v8().setFlagsFromString("--heap-growing-percent=15");
}

/** The room is held twice over, and its limit cannot be lowered once a thread has started. */
function stopAmpleNewSpaceGrowing(): void {
  const spaces = v8().getHeapSpaceStatistics();
  const space = spaces.find(({ space_name }) => space_name === "new_space");
  if (space && space.space_used_size + space.space_available_size > AMPLE_NEW_SPACE_BYTES) {
    v8().setFlagsFromString("--semi-space-growth-factor=1");
  }
}

/** Loaded on first use, which a short read never comes to. */
function v8(): typeof import("node:v8") {
  return createRequire(import.meta.url)("node:v8");
}
