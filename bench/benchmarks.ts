import { rmSync } from "node:fs";
import { fileSize, number } from "../lib/text/format.ts";
import { guardedHook, unguardedHook } from "./hooks.ts";
import { lastOfClaude, lastOfCodex } from "./last.ts";
import { afteraction, floor, runOnce, sideBySide } from "./measure.ts";
import { type Benchmark, memoryOf, ratioOf } from "./result.ts";
import { newSite } from "./site.ts";
import { writerFor } from "./transcripts.ts";

const MB = 1e6;
const GB = 1e9;
const MAX_MIB = 512;
/** Of the sessions in a history, repeated as often as needed: many small ones and a few large. */
const SESSION_SIZES = [0.1, 0.3, 0.1, 1, 0.5, 4, 0.2, 2, 0.1, 0.7, 12].map((size) => size * MB);
/** Runs of several seconds vary less, and are repeated less. */
const MAX_LONG_RUNS = 3;

const backtrack: Benchmark = ({ scratch, timing }) => {
  const site = newSite(scratch);
  const file = writerFor(site).session(4 * MB);
  const measures = sideBySide(afteraction(site, "backtrack", file), floor(site, file), timing);
  return [ratioOf("`backtrack` on 4 MB", measures, "the floor", 2.5)];
};

const growth: Benchmark = ({ scratch, timing, scale }) => {
  const bytes = 21 * MB * scale;
  const run = (size: number) => {
    const site = newSite(scratch);
    return afteraction(site, "backtrack", writerFor(site).session(size));
  };
  const measures = sideBySide(run(bytes * 10), run(bytes), { ...timing, runs: Math.min(timing.runs, MAX_LONG_RUNS) });
  return [ratioOf(`\`backtrack\` on ${fileSize(bytes * 10)}`, measures, "a tenth of it", 11)];
};

const memory: Benchmark = ({ scratch, scale }) => {
  const site = newSite(scratch);
  const measure = runOnce(afteraction(site, "backtrack", writerFor(site).session(GB * scale)));
  return [memoryOf(`\`backtrack\` on ${fileSize(GB * scale)}`, measure, MAX_MIB)];
};

const patterns: Benchmark = ({ scratch, timing, scale }) => {
  const site = newSite(scratch);
  const writer = writerFor(site);
  const files: string[] = [];
  for (let bytes = 0; bytes < GB * scale; ) {
    const size = SESSION_SIZES[files.length % SESSION_SIZES.length] ?? MB;
    files.push(writer.session(size));
    bytes += size;
  }
  const long = { ...timing, runs: Math.min(timing.runs, MAX_LONG_RUNS) };
  const timed = (prepare: () => void) =>
    sideBySide({ ...afteraction(site, "patterns"), prepare }, floor(site, site.config), long);
  const first = timed(() => rmSync(site.index, { recursive: true, force: true }));
  const growing = files[SESSION_SIZES.indexOf(4 * MB)] ?? files[0] ?? "";
  const again = timed(() => writer.extend(growing, 0.1 * MB));
  const work = `\`patterns\` on ${fileSize(GB * scale)} in ${number(files.length)} sessions, first run`;
  return [
    ratioOf(work, first, "the floor", 1.5),
    memoryOf(work, first[0], MAX_MIB),
    ratioOf("The same again, after one session grew", again, "the floor", 0.2),
  ];
};

export const BENCHMARKS: Record<string, Benchmark> = {
  backtrack,
  growth,
  memory,
  patterns,
  last: lastOfClaude,
  "last-codex": lastOfCodex,
  "no-guards": unguardedHook,
  guards: guardedHook,
};
