// Failures that were no setback: those that were wanted, reported by the user, someone else's, routine, or waited out.

import { causeLineOf, didNotCompile, showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { actionOf, hasRole } from "../../../shell/action.ts";
import { segmentsIn } from "../../../shell/segments.ts";
import { readable, showsFailure } from "../../../shell/signs.ts";
import { writesIn } from "../../../shell/writes.ts";
import { flatMap } from "../../../util/collections.ts";
import { isTestFile } from "../../claims/test-code.ts";
import { commandLineOf, isMilestone, mayChange } from "./command-line.ts";
import {
  ANNOUNCES_FAILURE,
  ASKS_FOR_REVIEW,
  DISOWNS,
  NAMES_A_CHECK,
  NAMES_TROUBLE,
  says,
  WELCOMES_FAILURE,
} from "./phrases.ts";
import type { Problem } from "./problems.ts";
import type { Timeline } from "./timeline.ts";
import { lastPart } from "./words.ts";

const PUTS_ASIDE = /^git stash(?: push)?$/;
const CONFLICT = /^(?:CONFLICT \(|Automatic merge failed|(?:error: c|C)ould not apply )/m;
const STARTS_OVER = /--abort\b|\breset --hard\b/;
const SCRATCH = /^(?:\/private)?\/tmp\//;
const PROSE = /\.(?:mdx?|txt|rst)$/i;

/** Whether the agent wanted this failure: it said so, or it had put its own changes aside to see how things were. */
export function wasWanted(call: Call, timeline: Timeline): boolean {
  if (call.kind !== "shell" || call.outcome !== "failed") return false;
  // A check that could not even start is not the failure that was wanted.
  const couldNotStart = commandLineOf(call).checks.length > 0 && !isRed(call);
  return (
    (!couldNotStart && says(timeline.saidBefore(call), ANNOUNCES_FAILURE)) ||
    says(timeline.saidAfter(call), WELCOMES_FAILURE) ||
    (isRed(call) && (ranStashed(call, timeline) || wasFinding(call, timeline)))
  );
}

/** A review looks for what is wrong, so a check that is red before any of the code is changed has done its job. */
function wasFinding(call: Call, timeline: Timeline): boolean {
  if (!says(timeline.askedFor(call), ASKS_FOR_REVIEW) || didNotCompile(call)) return false;
  const written = [...timeline.leadingUpTo(call), call].flatMap(codeWrittenBy);
  return written.every((file) => isTestFile(file) || SCRATCH.test(file));
}

function ranStashed(call: Call, timeline: Timeline): boolean {
  const previous = timeline.leadingUpTo(call).at(-1);
  const { work, suspects } = commandLineOf(call);
  const before = [
    ...(previous?.kind === "shell" ? commandLineOf(previous).work : []),
    ...work.slice(
      0,
      work.findIndex((segment) => suspects.includes(segment)),
    ),
  ];
  const stashing = before.map((segment) => actionOf(segment).name).findLast((name) => name.startsWith("git stash"));
  return PUTS_ASIDE.test(stashing ?? "");
}

/** Whether a failure only showed what the user had reported, or what a new test was written to show. */
export function wasStartingPoint(call: Call, next: Call, timeline: Timeline): boolean {
  if (call.kind !== "shell") return false;
  const earlier = timeline.leadingUpTo(call);
  const fixed = flatMap([...timeline.between(call, next), next], codeWrittenBy);
  const hasWorked = [...earlier, call].some((other) => other.kind === "agent" || codeWrittenBy(other).length > 0);
  if (!hasWorked) return wasReported(call, timeline.askedFor(call), fixed);
  const written = [...earlier.slice(earlier.findLastIndex(isMilestone) + 1), call].flatMap(codeWrittenBy);
  const wroteOnlyTests = written.length > 0 && written.every(isTestFile);
  return isRed(call) && wroteOnlyTests && fixed.length > 0 && !fixed.some(isTestFile);
}

function wasReported(call: Call, asked: string, fixed: string[]): boolean {
  const cause = causeLineOf(call);
  if (cause && asked.includes(cause)) return true;
  if (!says(asked, NAMES_TROUBLE)) return false;
  if (isRed(call)) return says(asked, NAMES_A_CHECK) && !mayChange(call);
  // A crash that is fixed in the project's code was not the agent's slip.
  return showsFailure(readable(call.output), "crash") && fixed.some((file) => call.output.includes(lastPart(file)));
}

function codeWrittenBy(call: Call): string[] {
  const byShell = writesIn(segmentsIn(call), ".").filter(({ byHand }) => byHand);
  const edits = call.outcome === "ok" ? (call.edits ?? []) : [];
  return [...edits, ...byShell].map(({ file }) => file).filter((file) => !PROSE.test(file));
}

/** Whether the agent said that a check was red before its own work, and so left it. */
export function wasDisowned(call: Call, timeline: Timeline): boolean {
  return isRed(call) && says(timeline.saidAfter(call), DISOWNS);
}

/** Whether a check that was red before the agent's work stayed red, or was only run again in part. */
export function wasLeftAsFound({ attempts, resolvedBy }: Problem, timeline: Timeline): boolean {
  if (!wasDisowned(attempts[0], timeline)) return false;
  return !resolvedBy || ![...timeline.between(attempts[0], resolvedBy), resolvedBy].some(mayChange);
}

/** Whether git only stopped at conflicts, which were then settled. Nothing is redone unless it is started over. */
export function wasRoutineConflict({ attempts, resolvedBy }: Problem, timeline: Timeline): boolean {
  if (!attempts.every(({ command, output }) => command?.includes("git ") && CONFLICT.test(output))) return false;
  const last = resolvedBy ?? attempts.at(-1) ?? attempts[0];
  return ![...timeline.between(attempts[0], last), last].some(({ command = "" }) => STARTS_OVER.test(command));
}

/** Whether one question was asked over and over, with nothing done in between but to wait. */
export function wasPolling(first: Call, last: Call, timeline: Timeline): boolean {
  if (first.kind !== "shell" || first.outcome !== "failed" || last.kind !== "shell") return false;
  const { work, checks } = commandLineOf(first);
  if (checks.length > 0) return false;
  const asked = new Set(work.map(({ text }) => text));
  const later = [...timeline.between(first, last), last];
  const isRepeat = (call: Call): boolean =>
    call.kind === "shell" && commandLineOf(call).work.every(({ text }) => asked.has(text));
  return isRepeat(last) && later.some(waits) && later.every((call) => isRepeat(call) || !mayChange(call));
}

/** Whether a red check was only run again to read it, and nothing was done about it. */
export function wasOnlyRead([first, ...reruns]: [Call, ...Call[]], timeline: Timeline): boolean {
  const last = reruns.at(-1) ?? first;
  return isRed(first) && ![...timeline.between(first, last), last].some(mayChange);
}

function waits(call: Call): boolean {
  return call.kind === "poll" || segmentsIn(call).some((segment) => hasRole(segment, "sleep"));
}

/** Whether a check that had not started or compiled now gets as far as being red. */
export function gotToRun(call: Call, rerun: Call): boolean {
  const ran = (check: Call): boolean => isRed(check) && !didNotCompile(check);
  return call.kind === "shell" && commandLineOf(call).checks.length > 0 && !ran(call) && ran(rerun);
}

export { didNotCompile };

export function isRed(call: Call): boolean {
  if (call.kind !== "shell" || !commandLineOf(call).checks.some(({ status }) => status === "failed")) return false;
  return showsRed(call);
}
