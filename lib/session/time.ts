import type { Interval, Session } from "./model.ts";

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
    for (let index = firstEndingAfter(active, from); index < active.length; index++) {
      const stretch = active[index];
      if (!stretch || stretch.from >= to) break;
      total += Math.min(to, stretch.to) - Math.max(from, stretch.from);
    }
  }
  return total;
}

function firstEndingAfter(intervals: Interval[], time: number): number {
  let low = 0;
  let high = intervals.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((intervals[middle]?.to ?? Infinity) > time) high = middle;
    else low = middle + 1;
  }
  return low;
}
