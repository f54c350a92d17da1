import type { Run } from "./run.ts";
import { MAX_REMEMBERED_LENGTH, type Segment } from "./segments.ts";

/** Of the commands and outputs whose verdicts are remembered. */
const MAX_JUDGED_LENGTH = 2_000_000;
/** What a short command takes in memory, by way of its segments and its verdict, counted as characters. */
const LEAST_LENGTH = 400;

type Judge<Verdict> = (run: Run, segments: Segment[]) => Verdict;

/** Judges a run once, though the reader and several analyses each ask with an object of their own. */
export function rememberingRuns<Verdict>(judge: Judge<Verdict>): Judge<Verdict> {
  // A command can have been run many times, mostly with outputs of different lengths.
  const known = new Map<Segment[], Map<number, { run: Run; verdict: Verdict }>>();
  let knownLength = 0;
  return (run, segments) => {
    // Its segments are new each time, so it would never be found again.
    if (run.command.length > MAX_REMEMBERED_LENGTH) return judge(run, segments);
    const earlier = known.get(segments)?.get(run.output.length);
    if (earlier && endedAlike(earlier.run, run)) return earlier.verdict;
    const verdict = judge(run, segments);
    knownLength += Math.max(LEAST_LENGTH, run.command.length + run.output.length);
    if (knownLength > MAX_JUDGED_LENGTH) {
      known.clear();
      knownLength = 0;
    } else known.set(segments, (known.get(segments) ?? new Map()).set(run.output.length, { run, verdict }));
    return verdict;
  };
}

function endedAlike(a: Run, b: Run): boolean {
  const sameExit = a.exitedNonZero === b.exitedNonZero && a.exitCode === b.exitCode && a.exitUnknown === b.exitUnknown;
  return sameExit && a.output === b.output;
}
