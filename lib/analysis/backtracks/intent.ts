// Failures that were no setback: those that were wanted, reported by the user, someone else's, or only waited out.
import type { Call } from "../../session/model.ts";
import { segmentsOf } from "../../shell/segments.ts";
import { readable, showsRedCheck } from "../../shell/signs.ts";
import { isTestFile } from "../claims/test-code.ts";
import { NOT_UNDERSTOOD } from "./command-aim.ts";
import { commandLineOf, mayChange } from "./command-line.ts";
import type { Timeline } from "./timeline.ts";

const ANNOUNCES_FAILURE = [
  /\b(?:should|must|expect\w*(?: \w+){0,3} to) (?:fail|error|be rejected)\b|\bexpect\w* (?:a )?(?:failures?|red)\b/i,
  /\b(?:verify|confirm|see|watch|ensure|prove|sure)\w* (?:that )?(?:it|they|(?:the|these|this|our|my)(?: \w+){1,3}) (?:actually |really )?(?:fails?|(?:is|are|goes|go) red)\b/i,
  /\breproduce\b|\bfailing tests? first\b|\bred phase\b|\(red\)/i,
  /\btest\w* (?:the |an? )?(?:error|failure) (?:case|path|handling|message)/i,
];
const WELCOMES_FAILURE = [
  /\b(?:fail\w*|red)\b[^.\n]{0,60}\b(?:as expected|as intended|for the right reason)/i,
  /\b(?:correctly|properly) (?:fail|reject)|\bexpected failures?\b|\breproduce[sd]\b|\bred (?:phase|confirmed)/i,
  /\bRED\b/,
];
const DISOWNS =
  /\bpre-?existing\b|\b(?:un|not )related to (?:my|our|th\w+)\b|\bno new\b[^.\n]{0,20}\b(?:issues|errors|failures)/i;

const NAMES_A_CHECK = /\b(?:tests?|specs?|suite|\w*lint\w*|build|compil\w+|type ?(?:check\w*|errors?)|CI)\b/i;
const NAMES_TROUBLE = /\b(?:fail\w*|broken?|breaks?|errors?|red|flaky|not pass\w*)\b/i;

const WAITS = /^(?:sleep|start-sleep)$/i;

/** Whether the agent said that it wanted this failure, as with a test written first or a mutation check. */
export function wasAnnounced(call: Call, timeline: Timeline): boolean {
  if (call.kind !== "shell" || call.outcome !== "failed") return false;
  const [before, after] = [timeline.saidBefore(call), timeline.saidAfter(call)];
  const announced = ANNOUNCES_FAILURE.some((pattern) => pattern.test(before));
  // A check that could not even start is not the failure that was wanted.
  const couldNotStart = commandLineOf(call).checks.length > 0 && !isRed(call);
  return (announced && !couldNotStart) || WELCOMES_FAILURE.some((pattern) => pattern.test(after));
}

/** Whether a red check only showed what the user had reported, or what a new test was written to show. */
export function wasStartingPoint(call: Call, next: Call, timeline: Timeline): boolean {
  if (!isRed(call)) return false;
  const changes = timeline.leadingUpTo(call).filter((earlier) => earlier.kind !== "shell" && mayChange(earlier));
  if (changes.length === 0) {
    const asked = timeline.askedFor(call);
    return NAMES_A_CHECK.test(asked) && NAMES_TROUBLE.test(asked) && !mayChange(call);
  }
  const mended = timeline.between(call, next).flatMap(({ edits = [] }) => edits);
  const wroteOnlyTests = changes.every(({ edits }) => edits?.every(({ file }) => isTestFile(file)));
  return wroteOnlyTests && mended.length > 0 && !mended.some(({ file }) => isTestFile(file));
}

/** Whether the agent said that a check was red before its own work, and so left it. */
export function wasDisowned(call: Call, timeline: Timeline): boolean {
  return isRed(call) && DISOWNS.test(timeline.saidAfter(call));
}

/** Whether one question was asked over and over, with nothing done in between but to wait. */
export function wasPolling(first: Call, last: Call, timeline: Timeline): boolean {
  if (first.kind !== "shell" || first.outcome !== "failed" || last.kind !== "shell") return false;
  const { work, checks } = commandLineOf(first);
  const asked = new Set(work.map(({ text }) => text));
  const later = [...timeline.between(first, last), last];
  const isRepeat = (call: Call): boolean =>
    call.kind === "shell" && commandLineOf(call).work.every(({ text }) => asked.has(text));
  return (
    checks.length === 0 &&
    isRepeat(last) &&
    later.some(waits) &&
    later.every((call) => isRepeat(call) || !mayChange(call))
  );
}

/** Whether a red check was only run again to read it, and nothing was done about it. */
export function wasOnlyRead([first, ...reruns]: [Call, ...Call[]], timeline: Timeline): boolean {
  const last = reruns.at(-1) ?? first;
  return isRed(first) && ![...timeline.between(first, last), last].some(mayChange);
}

/** Whether a program of the project's own was fed one bad input after another, to see what it says. */
export function wasTriedOut(attempts: Call[]): boolean {
  const runs = attempts.map((call) => (call.kind === "shell" ? commandLineOf(call).suspects.at(-1) : undefined));
  const inputs = new Set(runs.map((run) => run?.args.join(" ")));
  const areRejected = attempts.every(({ output }) => NOT_UNDERSTOOD.test(output));
  return (
    areRejected && inputs.size === runs.length && runs.every((run) => run && /^(?:\.|\/tmp\/|target\/)/.test(run.path))
  );
}

function waits({ kind, command = "", dialect }: Call): boolean {
  return kind === "poll" || segmentsOf(command, dialect).some(({ program }) => WAITS.test(program));
}

function isRed(call: Call): boolean {
  if (call.kind !== "shell" || !commandLineOf(call).checks.some(({ status }) => status === "failed")) return false;
  return showsRedCheck(readable(call.output));
}
