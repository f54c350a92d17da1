// Active time: how long work took, without the waits for a person.
import { firstIndexWhere } from "../util/collections.ts";
import type { Interval, Session, Step } from "./model.ts";

/** The most that one gap between two records adds to active time. */
export const GAP_CAP_MS = 5 * 60_000;

/** Sorts intervals and joins those that touch, so that overlapping time counts once. */
export function mergeIntervals(intervals: Interval[]): Interval[] {
  const merged: Interval[] = [];
  for (const { from, to } of intervals.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else if (to > from) merged.push({ from, to });
  }
  return merged;
}

/** Active milliseconds in the whole session, or within the given stretches of it. */
export function activeTime({ active }: Pick<Session, "active">, within?: Interval[]): number {
  let total = 0;
  for (const { from, to } of within ? mergeIntervals(within) : [{ from: 0, to: Infinity }]) {
    for (let index = firstIndexWhere(active, (stretch) => stretch.to > from); index < active.length; index++) {
      const stretch = active[index];
      if (!stretch || stretch.from >= to) break;
      total += Math.min(to, stretch.to) - Math.max(from, stretch.from);
    }
  }
  return total;
}

/** When the last result that a step waited for came in. */
export function endOfStep({ at, calls }: Step): number {
  return calls.reduce((latest, call) => (call.background ? latest : Math.max(latest, call.endedAt)), at);
}

/** What is left of sorted intervals once the `cuts` are taken out. */
export function withoutIntervals(intervals: Interval[], cuts: Interval[]): Interval[] {
  const sorted = mergeIntervals(cuts);
  const left: Interval[] = [];
  for (let { from, to } of intervals) {
    for (let index = firstIndexWhere(sorted, (cut) => cut.to > from); from < to; index++) {
      const cut = sorted[index] ?? { from: to, to };
      if (cut.from > from) left.push({ from, to: Math.min(cut.from, to) });
      from = cut.to;
    }
  }
  return left;
}
