// Decides a lesson's verdict, from how often sessions failed before it landed and how often since.
export const VERDICTS = ["working", "not working", "too early", "no chance to fail yet", "not measurable"] as const;

/** One relapse is an accident. */
const MIN_RELAPSES = 2;
/** A lesson that has not even halved the failures is not worth waiting for. */
const NOT_WORKING_SHARE = 0.5;

const SIGNIFICANCE = 0.05;
/** Keeps a p of exactly 1/20 from passing through a rounding error. */
const TOLERANCE = 1e-9;

export interface Verdict {
  name: (typeof VERDICTS)[number];
  p?: number;
  /** When too early: how many more sessions with the chance, and without a failure, would settle it. */
  needed?: number;
}

/** Of the sessions that had the chance to fail, how many did. */
interface Rate {
  failed: number;
  chances: number;
}

/**
 * `complete` is given where sessions may have been deleted unseen. It is the part of `since` that came afterwards, and
 * has to show by itself that the lesson works: the missing sessions may have been the ones that failed.
 */
export function verdictOf(before: Rate | undefined, since: Rate, complete: Rate = since): Verdict {
  if (!before?.failed) return { name: "not measurable" };
  if (since.chances === 0) return { name: "no chance to fail yet" };
  const p = fisherP(before, since);
  if (isSignificant(before, since) && isSignificant(before, complete)) return { name: "working", p };
  const keepsFailing = since.failed * before.chances >= NOT_WORKING_SHARE * before.failed * since.chances;
  if (since.failed >= MIN_RELAPSES && keepsFailing && !isSignificant(before, since)) return { name: "not working", p };
  const needs = [since, complete].map((rate) => chancesNeeded(before, rate));
  return { name: "too early", p, needed: Math.max(...needs) };
}

/** The one-sided Fisher exact test: how likely this few failures since would be if nothing had changed. */
export function fisherP(before: Rate, since: Rate): number {
  const failed = before.failed + since.failed;
  const ways = logChoose(before.chances + since.chances, failed);
  let p = 0;
  for (let late = Math.max(0, failed - before.chances); late <= since.failed; late++) {
    p += Math.exp(logChoose(since.chances, late) + logChoose(before.chances, failed - late) - ways);
  }
  return Math.min(1, p);
}

function isSignificant(before: Rate, since: Rate): boolean {
  return fisherP(before, since) < SIGNIFICANCE - TOLERANCE;
}

/** How many more chances without a failure would make the drop significant. `before` must hold a failure. */
function chancesNeeded(before: Rate, since: Rate): number {
  const suffices = (more: number): boolean => isSignificant(before, { ...since, chances: since.chances + more });
  let high = 1;
  while (!suffices(high)) high *= 2;
  let low = 0;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (suffices(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function logChoose(n: number, k: number): number {
  let sum = 0;
  for (let step = 1; step <= Math.min(k, n - k); step++) sum += Math.log((n - step + 1) / step);
  return sum;
}
