import { chancesNeeded, fisherP, isSignificant, type Rate } from "./fisher.ts";

export const VERDICTS = ["working", "not working", "too early", "no chance to fail yet", "not measurable"] as const;

/** One relapse is an accident. */
const MIN_RELAPSES = 2;
/** A lesson that has not even halved the failures is not worth waiting for. */
const HOPELESS_SHARE = 0.5;

export interface Verdict {
  name: (typeof VERDICTS)[number];
  p?: number;
  /** When too early: how many more sessions with the chance, and without a failure, would settle it. */
  needed?: number;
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
  const keepsFailing = since.failed * before.chances >= HOPELESS_SHARE * before.failed * since.chances;
  if (since.failed >= MIN_RELAPSES && keepsFailing && !isSignificant(before, since)) return { name: "not working", p };
  const needs = [since, complete].map((rate) => chancesNeeded(before, rate));
  return { name: "too early", p, needed: Math.max(...needs) };
}
