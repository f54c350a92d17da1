// An `unverified` guard follows a session: an edit opens a debt, a pass of the check pays it, and the gate asks for it.

import { checkResults, checksOf } from "../shell/checks.ts";
import { decidingSegments, runOf } from "../shell/run.ts";
import { type Segment, segmentsIn } from "../shell/segments.ts";
import { matchesSegment } from "./command.ts";
import type { Attempt, FinishedCall, Memory, Occasion } from "./occasion.ts";
import { coversPath, editsIn, type PathEdit } from "./paths.ts";
import type { UnverifiedMatcher } from "./schema.ts";

/** Where a guard names no paths, these need no check: prose, and the settings of CI, editors, agents and git. */
const NO_CODE = /\.(?:md|mdx|rst|adoc|log)$|^(?:docs?|\.[^/]+)\/|(?:^|\/)(?:\.git[^/]*|LICEN[CS]E)$/i;

/** Remembered while an edit awaits its check. The gate clears it as it fires, so it fires again only after another. */
export const EDITED = "edited";
/** Remembered, with the call's id, while the check runs in the background on the latest edit. */
const RUNNING = "running-";

export function firesUnverified(
  matcher: UnverifiedMatcher,
  occasion: Occasion,
  checkouts: string[],
  memory: Memory,
): boolean {
  switch (occasion.moment) {
    case "before":
      return reachesGate(matcher, occasion.call) && memory.clear(EDITED);
    case "stop":
      // An agent that waits for a subagent or for its check is woken, and stops again.
      return matcher.before === "stop" && !occasion.delegating && !runsIn(memory).length && memory.clear(EDITED);
    case "after":
      noteCall(matcher, occasion.call, checkouts, memory);
      return false;
    case "ended":
      if (memory.clear(RUNNING + occasion.callId) && occasion.succeeded) memory.clear(EDITED);
      return false;
  }
}

function noteCall(matcher: UnverifiedMatcher, call: FinishedCall, checkouts: string[], memory: Memory): void {
  const segments = segmentsIn(call);
  const edit = checkedEditsIn(matcher, call, checkouts).at(-1);
  if (edit) {
    for (const run of runsIn(memory)) memory.clear(run);
    memory.set(EDITED);
  }
  const afterEdit = segments.slice(edit?.segment ? segments.indexOf(edit.segment) + 1 : 0);
  const runs = afterEdit.filter((segment) => isTheCheck(matcher, segment));
  if (runs.length === 0 || call.outcome === "interrupted") return;
  if (call.background && !call.agentId) memory.set(RUNNING + call.id);
  // No hook hears how a subagent's background run ends, so that has the benefit of the doubt.
  else if (call.background || passed(matcher, call, runs)) memory.clear(EDITED);
}

function runsIn(memory: Memory): string[] {
  return memory.names().filter((name) => name.startsWith(RUNNING));
}

/** The edits that a call made and that need the check. A line that failed may have failed after its edit. */
export function checkedEditsIn(matcher: UnverifiedMatcher, call: FinishedCall, checkouts: string[]): PathEdit[] {
  const last = segmentsIn(call).at(-1);
  const wentOn = call.outcome === "failed" || call.outcome === "probe";
  const wasMade = ({ segment }: PathEdit): boolean =>
    call.outcome === "ok" || (segment !== undefined && (call.background === true || (wentOn && segment !== last)));
  const needsCheck = (path: string): boolean => coversPath(matcher, path) && (!!matcher.paths || !NO_CODE.test(path));
  return editsIn(call, checkouts).filter((edit) => wasMade(edit) && needsCheck(edit.path));
}

function passed({ check }: UnverifiedMatcher, call: FinishedCall, runs: Segment[]): boolean {
  const texts = new Set(runs.map(({ text }) => text));
  const run = runOf(call);
  const results = checkResults(run).filter(
    ({ segment, kind }) => texts.has(segment.text) && (typeof check !== "string" || kind === check),
  );
  if (results.some(({ status }) => status === "failed")) return false;
  if (results.some(({ status }) => status === "passed")) return true;
  return !run.exitedNonZero && [...decidingSegments(segmentsIn(call), run)].some(({ text }) => texts.has(text));
}

/** Whether the call runs the guarded command, other than in `npm test && git commit`, which checks for itself. */
function reachesGate(matcher: UnverifiedMatcher, call: Attempt): boolean {
  const { before } = matcher;
  if (before === "stop") return false;
  const segments = segmentsIn(call);
  const gate = segments.findIndex((segment) => matchesSegment(before, segment));
  if (gate < 0) return false;
  const needed = decidingSegments(segments.slice(0, gate), {});
  return ![...needed].some((segment) => isTheCheck(matcher, segment));
}

function isTheCheck({ check }: UnverifiedMatcher, segment: Segment): boolean {
  return typeof check === "string"
    ? checksOf(segment).some(({ kind }) => kind === check)
    : matchesSegment(check, segment);
}
