// The one matcher. The live hook calls `fires` at each moment of a session, and the replay at the same moments.
import type { Call } from "../session/model.ts";
import { runOf } from "../session/query.ts";
import { type CheckKind, checkResults, checksAmong } from "../shell/checks.ts";
import { decidingSegments } from "../shell/run.ts";
import { type Segment, segmentsIn } from "../shell/segments.ts";
import { listOf } from "../util/collections.ts";
import { stripEscapes } from "../util/text.ts";
import { branchOf } from "./branch.ts";
import { matchesSegment, runsCommand } from "./command.ts";
import { matchingEdits } from "./edits.ts";
import { coversPath, editsIn, type PathEdit } from "./paths.ts";
import type { CommandMatcher, CommandPattern, Matcher, UnverifiedMatcher } from "./schema.ts";
import type { Memory, Present } from "./surroundings.ts";
import { matchesWord } from "./wildcard.ts";

export type { Memory };

/** Where a guard names no paths, these need no check: prose, and the settings of CI, editors, agents and git. */
const NO_CODE = /\.(?:md|mdx|rst|adoc|log)$|^(?:docs?|\.[^/]+)\/|(?:^|\/)(?:\.git[^/]*|LICEN[CS]E)$/i;

/** Remembered while an edit awaits its check. */
export const EDITED = "edited";
/** Remembered, with the call's id, while the check runs in the background on the latest edit. */
const RUNNING = "running-";
/** Bounds the work on a line that runs the guarded command again and again. */
const MAX_GATES = 20;

type Check = CheckKind | CommandPattern;

/** A call that is about to run. `cwd` is the folder that it starts in. */
type PendingCall = Pick<
  Call,
  "id" | "agentId" | "kind" | "command" | "dialect" | "edits" | "cwd" | "branch" | "own" | "learnt" | "watched"
>;
type FinishedCall = PendingCall &
  Pick<Call, "outcome" | "output" | "exitCode" | "exitUnknown" | "hidden" | "background">;

/** What a guard is shown of a session at one moment. */
export type Occasion =
  | { moment: "before"; call: PendingCall; present?: Present }
  /** A background call returns at once, and has `ended` later. */
  | { moment: "after"; call: FinishedCall }
  | { moment: "ended"; callId: string; succeeded: boolean }
  /** `delegating`: a subagent is still at work. */
  | { moment: "stop"; delegating: boolean };

export function fires(matcher: Matcher, occasion: Occasion, checkouts: string[], memory: Memory): boolean {
  if ("call" in occasion && occasion.call.own) return false;
  switch (matcher.on) {
    case "command":
      return occasion.moment === "before" && runsOnBranch(matcher, asStarted(occasion.call), occasion.present);
    case "edit":
      if (occasion.moment !== "before") return false;
      return (
        matchingEdits(matcher, asStarted(occasion.call), { checkouts, memory, present: occasion.present }).length > 0
      );
    case "output":
      return occasion.moment === "after" && isRunResult(occasion.call) && matchesResult(matcher, occasion.call);
    case "unverified":
      return firesUnverified(matcher, occasion, checkouts, memory);
  }
}

export function matchesResult(
  { command, contains }: { command?: CommandPattern; contains?: string | string[] },
  call: FinishedCall,
): boolean {
  if (command && !runsCommand(command, call)) return false;
  const output = stripEscapes(call.output);
  return listOf(contains).every((text) => output.includes(text));
}

/**
 * A denied command stays denied until the check passes. Anything else fires once for each edit: a warning has been
 * heard, and an agent that cannot get the check to pass must still be able to stop.
 */
export function holdsUntilChecked(matcher: UnverifiedMatcher & { action?: string }): boolean {
  return matcher.action === "deny" && matcher.before !== "stop";
}

/** The edits that a call made and that need the check. A line that failed may have failed after its edit. */
export function checkedEditsIn(matcher: UnverifiedMatcher, call: FinishedCall, checkouts: string[]): PathEdit[] {
  const last = segmentsIn(call).at(-1);
  const wentOn = call.outcome === "failed" || call.outcome === "probe";
  const wasMade = ({ segment }: PathEdit): boolean =>
    call.outcome === "ok" || (segment !== undefined && (call.background === true || (wentOn && segment !== last)));
  return editsIn(call, checkouts).filter((edit) => wasMade(edit) && needsCheck(matcher, edit));
}

function runsOnBranch(matcher: CommandMatcher, call: PendingCall, present?: Present): boolean {
  if (!runsCommand(matcher, call)) return false;
  if (!matcher.branch) return true;
  return segmentsIn(call).some((segment) => {
    const branch = matchesSegment(matcher, segment) && branchOf(segment, call, present);
    return branch && listOf(matcher.branch).some((wanted) => matchesWord(wanted, branch));
  });
}

/** A command that is started in order to watch it is guarded like any other, though its result is never known. */
function asStarted(call: PendingCall): PendingCall {
  return call.watched ? { ...call, command: call.watched } : call;
}

/** A file that is read may mention an error without anything having gone wrong. */
function isRunResult({ kind, background }: FinishedCall): boolean {
  return (kind === "shell" || kind === "other") && !background;
}

/** Follows a session's edits and checks. It fires at its gate, a command or a stop, if an edit awaits its check. */
function firesUnverified(matcher: UnverifiedMatcher, occasion: Occasion, checkouts: string[], memory: Memory): boolean {
  switch (occasion.moment) {
    case "before":
      return firesAtCommand(matcher, asStarted(occasion.call), checkouts, memory);
    case "stop":
      // An agent that waits for a subagent or for its check is woken, and stops again.
      return matcher.before === "stop" && !occasion.delegating && !runningChecks(memory).length && memory.clear(EDITED);
    case "after":
      noteCall(matcher, occasion.call, checkouts, memory);
      return false;
    case "ended":
      if (memory.clear(RUNNING + occasion.callId) && occasion.succeeded) memory.clear(EDITED);
      return false;
  }
}

/** The line itself counts: `npm test && git commit` checks for itself, and `sed -i … && git commit` edits first. */
function firesAtCommand(matcher: UnverifiedMatcher, call: PendingCall, checkouts: string[], memory: Memory): boolean {
  const { before } = matcher;
  if (before === "stop") return false;
  const segments = segmentsIn(call);
  const gates = segments.flatMap((segment, at) => (matchesSegment(before, segment) ? at : [])).slice(0, MAX_GATES);
  if (gates.length === 0) return false;
  const edits = editsIn(call, checkouts).filter((edit) => needsCheck(matcher, edit));
  const editing = new Set(edits.map(({ segment }) => segment));
  const unchecked = gates.flatMap((gate) => {
    const earlier = segments.slice(0, gate);
    const lastEdit = earlier.findLastIndex((segment) => editing.has(segment));
    const needed = decidingSegments(earlier, {});
    const isChecked = earlier
      .slice(lastEdit + 1)
      .some((segment) => needed.has(segment) && isTheCheck(matcher, segment, call));
    return isChecked ? [] : { editsFirst: lastEdit >= 0 };
  });
  if (unchecked.length === 0) return false;
  const wasEdited = holdsUntilChecked(matcher) ? memory.names().includes(EDITED) : memory.clear(EDITED);
  return wasEdited || unchecked.some(({ editsFirst }) => editsFirst);
}

function noteCall(matcher: UnverifiedMatcher, call: FinishedCall, checkouts: string[], memory: Memory): void {
  const segments = segmentsIn(call);
  const edit = checkedEditsIn(matcher, call, checkouts).at(-1);
  if (edit) {
    for (const run of runningChecks(memory)) memory.clear(run);
    memory.set(EDITED);
  } else if (!memory.names().includes(EDITED)) return;
  const afterEdit = segments.slice(edit?.segment ? segments.indexOf(edit.segment) + 1 : 0);
  const runs = afterEdit.filter((segment) => isTheCheck(matcher, segment, call));
  if (runs.length === 0 || call.outcome === "interrupted") return;
  const passed = (check: Check): boolean =>
    checkPassed(
      check,
      call,
      runs.filter((segment) => runsCheck(check, segment, call)),
    );
  if (call.background && !call.agentId) memory.set(RUNNING + call.id);
  // No hook hears how a subagent's background run ends, so it is taken as a pass.
  else if (call.background || listOf(matcher.check).some(passed)) memory.clear(EDITED);
}

function runningChecks(memory: Memory): string[] {
  return memory.names().filter((name) => name.startsWith(RUNNING));
}

function needsCheck(matcher: UnverifiedMatcher, edit: PathEdit): boolean {
  return coversPath(matcher, edit) && (matcher.paths !== undefined || !NO_CODE.test(edit.path));
}

function checkPassed(check: Check, call: FinishedCall, runs: Segment[]): boolean {
  const texts = new Set(runs.map(({ text }) => text));
  const run = runOf(call);
  const results = checkResults(run).filter(
    ({ segment, kind }) => texts.has(segment.text) && (typeof check !== "string" || kind === check),
  );
  if (results.some(({ status }) => status === "failed")) return false;
  if (results.some(({ status }) => status === "passed")) return true;
  return !run.exitedNonZero && [...decidingSegments(segmentsIn(call), run)].some(({ text }) => texts.has(text));
}

/** Whether a part of a command line runs any one of the checks that will do. */
export function isTheCheck({ check }: UnverifiedMatcher, segment: Segment, call: PendingCall): boolean {
  return listOf(check).some((one) => runsCheck(one, segment, call));
}

function runsCheck(check: Check, segment: Segment, call: PendingCall): boolean {
  return typeof check === "string"
    ? checksAmong(call.learnt, segment).some(({ kind }) => kind === check)
    : matchesSegment(check, segment);
}
