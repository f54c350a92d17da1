// Splits a thread's tokens into parts that add up. A prompt is laid out in order: what was read from the cache, what
// was written to it, and the rest. A token's place in it says which part it belongs to.
import type { Step, Tokens, Usage } from "../../session/model.ts";
import { contextOf, type Rebuild } from "../../session/rebuilds.ts";

/** Summaries store a part by its position here, so add new ones at the end. */
export const PARTS = [
  "start",
  "new-input",
  "context",
  "long-context",
  "rebuild-pause",
  "rebuild-model-switch",
  "rebuild-other",
  "output",
  "subagents",
  "other",
] as const;
export type PartName = (typeof PARTS)[number];

export const LONG_CONTEXT = 200_000;

export type Split = [PartName, Tokens][];

interface Setting {
  /** The size of what the session started with. */
  start: number;
  /** The size of the prompt before. */
  before: number;
  rebuild?: Rebuild;
}

/** A function to call with the main thread's responses in order. */
export function splitterOf(start: number, rebuilds: Rebuild[]): (step: Step, usage: Usage) => Split {
  const byStep = new Map(rebuilds.map((rebuild) => [rebuild.step, rebuild]));
  let before = 0;
  return (step, usage) => {
    if (usage.summed) return [["other", usage]];
    const split = splitOf(usage, { start, before, rebuild: byStep.get(step) });
    before = contextOf(usage) || before;
    return split;
  };
}

function splitOf(usage: Usage, { start, before, rebuild }: Setting): Split {
  const size = contextOf(usage);
  // After a compaction, only what the cache still held was there before.
  const known = size < 0.8 * before ? usage.cacheRead : Math.max(before, usage.cacheRead);
  const split: Split = [["output", { input: 0, output: usage.output, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 }]];
  let from = 0;
  const take = (part: PartName, end: number): void => {
    const to = Math.min(end, size);
    if (to <= from) return;
    split.push([part, between(usage, from, to)]);
    from = to;
  };
  const takeUpTo = (limit: number): void => {
    take("start", Math.min(limit, start));
    take("context", Math.min(limit, known, LONG_CONTEXT));
    take("long-context", Math.min(limit, known));
    take("new-input", limit);
  };
  if (rebuild) {
    takeUpTo(usage.cacheRead);
    take(`rebuild-${rebuild.cause}`, usage.cacheRead + rebuild.tokens);
  }
  takeUpTo(size);
  return split;
}

/** The tokens at these places of the prompt. Those cached for an hour come before those cached for minutes. */
function between(usage: Tokens, from: number, to: number): Tokens {
  const within = (first: number, length: number): number =>
    Math.max(0, Math.min(to, first + length) - Math.max(from, first));
  return {
    input: within(usage.cacheRead + usage.cacheWrite, usage.input),
    output: 0,
    cacheRead: within(0, usage.cacheRead),
    cacheWrite: within(usage.cacheRead, usage.cacheWrite),
    cacheWrite1h: within(usage.cacheRead, usage.cacheWrite1h),
  };
}
