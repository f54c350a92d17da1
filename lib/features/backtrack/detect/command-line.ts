// What the detectors need to know of a shell call: the work in its command line, and which part of that failed.
import type { Call } from "../../../session/model.ts";
import { runOf } from "../../../session/query.ts";
import { actionOf, hasRole } from "../../../shell/action.ts";
import { segmentsWith } from "../../../shell/check-status.ts";
import { type CheckResult, checkResults, checksIn, unjudged } from "../../../shell/checks.ts";
import { blamedSegments } from "../../../shell/outcome.ts";
import { isFilter, isLook, isPlumbing, workIn } from "../../../shell/roles.ts";
import { decidingSegments, type Run } from "../../../shell/run.ts";
import { type Segment, segmentsOf } from "../../../shell/segments.ts";
import { memoize } from "../../../util/memoize.ts";

interface CommandLine {
  /** Its segments, without plumbing such as `cd` and `| tail`. */
  work: Segment[];
  /** The names of its work's actions, which stay the same when it is run again. */
  shape: string;
  checks: CheckResult[];
  /** The work that failed or may have, in the order written. */
  suspects: Segment[];
  /** Whether the output showed which work failed. */
  blamed: boolean;
}

/** Of a longer script, only the end is compared with other calls. */
const MAX_COMPARED = 40;

export const NO_SUCH_COMMAND =
  /command not found|not recognized as|missing script|script not found|no rule to make target/i;
const ONLY_ASKS = /^\S+ (?:--version|version|--help|config (?:get|list)\b.*)$/;

export const commandLineOf = memoize(readCommandLine);

export function hasFailed({ outcome }: Call): boolean {
  return outcome === "failed" || outcome === "blocked";
}

export function cameThrough({ outcome }: Call): boolean {
  return outcome === "ok" || outcome === "probe";
}

/** Whether a call may have changed anything: an edit, a subagent, or a command that is neither a look nor a check. */
export function mayChange(call: Call): boolean {
  if (call.kind !== "shell") return (call.kind === "edit" || call.kind === "agent") && !hasFailed(call);
  const { work, checks } = commandLineOf(call);
  const onlyAsks = ({ program, args }: Segment): boolean => ONLY_ASKS.test([program, ...args].join(" "));
  return work.some(
    (segment) => !isLook(segment) && !onlyAsks(segment) && !checks.some((check) => check.segment === segment),
  );
}

/** After a commit or a push has worked, the agent is on to something else. */
export function isMilestone(call: Call): boolean {
  return (
    call.kind === "shell" &&
    call.outcome === "ok" &&
    commandLineOf(call).work.some((segment) => hasRole(segment, "milestone"))
  );
}

/** Whether a line that failed had got past this segment. */
export function gotPast({ work, suspects }: CommandLine, segment: Segment): boolean {
  return work.indexOf(segment) < work.findIndex((other) => suspects.includes(other));
}

/** Whether a segment changes the file of this name, by redirection, in place or from a script. */
export function rewrites(segment: Segment, name: string): boolean {
  const script = `${segment.text}\n${segment.input ?? ""}`;
  const runsIt = segment.program === name || actionOf(segment).verb === name;
  if (!name || runsIt || !script.includes(name)) return false;
  if (segment.writesTo?.endsWith(name)) return true;
  return (
    !isLook(segment) && (actionOf(segment).row.edits !== undefined || hasRole(segment, "tee") || /write/i.test(script))
  );
}

function readCommandLine(call: Call): CommandLine {
  const run = runOf(call);
  const segments = segmentsOf(run.command, run.dialect);
  const work = workIn(segments).slice(-MAX_COMPARED);
  const shape = work.map((segment) => actionOf(segment).name).join(";");
  const ran = cameThrough(call) || call.outcome === "failed";
  const results = ran ? checkResults(run) : checksIn(run.command, run.dialect, run.learnt).map(unjudged);
  const checks = results.slice(-MAX_COMPARED);
  if (!hasFailed(call)) return { work, shape, checks, suspects: [], blamed: false };

  const culprit = ran ? culpritOf(run, segments) : undefined;
  const failedChecks = segmentsWith("failed", checks);
  const blamed = culprit && failedChecks.size === 0 ? workLostWith(culprit, segments) : [...failedChecks];
  const passed = segmentsWith("passed", checks);
  const deciding = decidingSegments(segments, run);
  const undecided = work.filter((segment) => deciding.has(segment) && !passed.has(segment));
  const suspects = [blamed, undecided, work, segments].find((candidates) => candidates.length > 0) ?? [];
  return { work, shape, checks, suspects: suspects.slice(-MAX_COMPARED), blamed: blamed.length > 0 };
}

/** A complaint names only its program, and a line may run one viewer several times. The exit status is the last one's. */
function culpritOf(run: Run, segments: Segment[]): Segment | undefined {
  const [named] = blamedSegments(run);
  const last = workIn(segments).findLast(({ captured }) => !captured);
  return run.exitedNonZero && last && last.program === named?.program && isLook(last) && last.after !== "|"
    ? last
    : named;
}

/** A filter that fails spoils what it is fed, and a bad `cd` stops what follows. */
function workLostWith(segment: Segment, segments: Segment[]): Segment[] {
  if (!isPlumbing(segment) && !segment.captured) return [segment];
  const at = segments.indexOf(segment);
  return isFilter(segment) || segment.captured ? workIn(segments.slice(0, at)).slice(-1) : workIn(segments.slice(at));
}
