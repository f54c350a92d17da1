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

export function verdictOf(before: Rate | undefined, since: Rate): Verdict {
  if (!before?.failed) return { name: "not measurable" };
  if (since.chances === 0) return { name: "no chance to fail yet" };
  const p = fisherP(before, since);
  if (isSignificant(before, since)) return { name: "working", p };
  const keepsFailing = since.failed * before.chances >= HOPELESS_SHARE * before.failed * since.chances;
  if (since.failed >= MIN_RELAPSES && keepsFailing) return { name: "not working", p };
  return { name: "too early", p, needed: chancesNeeded(before, since) };
}
