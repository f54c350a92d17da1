/** Of the sessions that had the chance to fail, how many did. */
export interface Rate {
  failed: number;
  chances: number;
}

const SIGNIFICANCE = 0.05;
/** Keeps a p of exactly 1/20 from passing through a rounding error. */
const TOLERANCE = 1e-9;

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

export function isSignificant(before: Rate, since: Rate): boolean {
  return fisherP(before, since) < SIGNIFICANCE - TOLERANCE;
}

/** How many more chances without a failure would make the drop significant. `before` must hold a failure. */
export function chancesNeeded(before: Rate, since: Rate): number {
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
