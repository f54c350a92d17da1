import { fileSize } from "../lib/util/format.ts";
import { firstScan, summarised } from "./history.ts";
import { guardedHook, unguardedHook } from "./hooks.ts";
import { longInstructions, longOutputs } from "./large-inputs.ts";
import { lastOfClaude, lastOfCodex } from "./last.ts";
import { afteraction, floor, MAX_LONG_RUNS, runOnce, sideBySide } from "./measure.ts";
import { realHistory } from "./real.ts";
import { type Benchmark, MAX_MIB, memoryOf, ratioOf } from "./result.ts";
import { newSite } from "./site.ts";
import { writerFor } from "./transcripts.ts";

const MB = 1e6;
const GB = 1e9;

const backtrack: Benchmark = ({ scratch, timing }) => {
  const site = newSite(scratch);
  const file = writerFor(site).session(4 * MB);
  const measures = sideBySide(afteraction(site, "backtrack", file), floor(site, file), timing);
  return [ratioOf("`backtrack` on 4 MB", measures, "the floor")];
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

export const BENCHMARKS: Record<string, Benchmark> = {
  backtrack,
  growth,
  memory,
  trace: longOutputs,
  propose: longInstructions,
  patterns: firstScan,
  history: summarised,
  real: realHistory,
  last: lastOfClaude,
  "last-codex": lastOfCodex,
  "no-guards": unguardedHook,
  guards: guardedHook,
};
