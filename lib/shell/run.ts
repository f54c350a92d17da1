import { flatMap } from "../util/collections.ts";
import { hasRole } from "./action.ts";
import type { CheckKind } from "./programs.ts";
import { type Dialect, MAX_MEMOIZED_LENGTH, type Segment } from "./segments.ts";

/**
 * What the project's files and its runners' echoes tell of the checks in one command line, where that is more than the
 * table of programs does. `command` is a segment's signature.
 */
export type Learnt = { command: string; checks: { kind: CheckKind; presumed: boolean }[] }[];

/** A finished command line. */
export interface Run {
  command: string;
  dialect?: Dialect;
  output: string;
  /** Whether the command line as a whole exited non-zero. Old clients do not record the number. */
  exitedNonZero: boolean;
  exitCode?: number;
  /** The exit status was not recorded, so only the output can tell. */
  exitUnknown?: boolean;
  learnt?: Learnt;
}

/**
 * The segments whose failure would make the whole line exit non-zero: those of its last `&&` chain that are not piped
 * on. Any other can fail unnoticed.
 */
export function decidingSegments(segments: Segment[], run: Pick<Run, "exitUnknown">): Set<Segment> {
  const deciding = new Set<Segment>();
  if (run.exitUnknown) return deciding;
  const settings = flatMap(segments, ({ program, args }) => (program === "set" ? args : []));
  const pipefail = settings.includes("pipefail");
  const stopsAtFailure = settings.some((flag) => /^-[a-z]{0,4}e/.test(flag));
  let reachesEnd = true;
  for (const segment of segments.toReversed()) {
    const { captured, after, asked, background } = segment;
    if (captured) continue;
    if (after === "||") reachesEnd = false;
    if (after === ";") reachesEnd = stopsAtFailure;
    if (reachesEnd && (after !== "|" || pipefail) && !asked && !background) deciding.add(segment);
  }
  return deciding;
}

/** Whether a segment succeeded, where the `echo` after it tells: `tsc && echo OK`, `pytest; echo "exit: $?"`. */
export function echoedSuccess(segment: Segment, next: Segment | undefined, text: string): boolean | undefined {
  if (!next || !hasRole(next, "echo") || segment.after === "|") return undefined;
  const [lead = "", afterStatus] = next.args.join(" ").split(/\$\?|\$LASTEXITCODE/i);
  const lines = `\n${text}\n`;
  if (afterStatus === undefined) {
    return segment.after === "&&" && lead.trim() && lines.includes(`\n${lead}\n`) ? true : undefined;
  }
  // A bare number can be told from other output only where it comes last.
  const lastLineAt = next.after ? -1 : lines.trimEnd().lastIndexOf("\n");
  const at = lead.trim() ? lines.indexOf(`\n${lead}`) : lastLineAt;
  const status = at < 0 ? Number.NaN : Number.parseInt(lines.slice(at + 1 + lead.length, at + 5 + lead.length), 10);
  return Number.isNaN(status) ? undefined : status === 0;
}

/** Of the commands and outputs whose results are memoized. */
const MAX_JUDGED_LENGTH = 2_000_000;
/** What a short command takes in memory, by way of its segments and its result, counted as characters. */
const LEAST_LENGTH = 400;

type Judge<Result> = (run: Run, segments: Segment[]) => Result;

/** Judges a run once, though the reader and several analyses each ask with an object of their own. */
export function memoizeByRun<Result>(judge: Judge<Result>): Judge<Result> {
  // A command can have been run many times, mostly with outputs of different lengths.
  const known = new Map<Segment[], Map<number, { run: Run; result: Result }>>();
  let knownLength = 0;
  return (run, segments) => {
    // Its segments are new each time, so it would never be found again.
    if (run.command.length > MAX_MEMOIZED_LENGTH) return judge(run, segments);
    const earlier = known.get(segments)?.get(run.output.length);
    if (earlier && endedAlike(earlier.run, run)) return earlier.result;
    const result = judge(run, segments);
    knownLength += Math.max(LEAST_LENGTH, run.command.length + run.output.length);
    if (knownLength > MAX_JUDGED_LENGTH) {
      known.clear();
      knownLength = 0;
    } else known.set(segments, (known.get(segments) ?? new Map()).set(run.output.length, { run, result }));
    return result;
  };
}

function endedAlike(a: Run, b: Run): boolean {
  const sameExit = a.exitedNonZero === b.exitedNonZero && a.exitCode === b.exitCode && a.exitUnknown === b.exitUnknown;
  return sameExit && a.output === b.output && a.learnt === b.learnt;
}
