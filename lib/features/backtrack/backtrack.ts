// A backtrack is a stretch of one thread in which the agent redid work because something went wrong. This file runs
// the detectors in `detect/`, and adds to each detection what it cost and why it happened.
import type { Call, Session, Thread } from "../../session/model.ts";
import { filesEdited, threadsOf } from "../../session/query.ts";
import { findBypasses } from "../claims/bypasses.ts";
import { changesMadeBy } from "../claims/changes.ts";
import { isOpaque } from "../claims/runs.ts";
import { type Cause, causeAmong } from "./cause.ts";
import { commandLineOf, isMilestone } from "./detect/command-line.ts";
import { type Detection, type ThreadView, threadViewOf } from "./detect/detection.ts";
import { detectLoosely } from "./detect/loose.ts";
import { detectRetries } from "./detect/retries.ts";
import { detectStruggles } from "./detect/struggles.ts";
import { type Fault, faultOf, type Remedy, remedyOf, runsCheck } from "./diagnosis.ts";
import { type Effort, effortOf } from "./effort.ts";
import { type End, endingOf } from "./ending.ts";

export type { Cause } from "./cause.ts";
export { commandLineOf, hasFailed } from "./detect/command-line.ts";
export { BACKTRACK_TYPES, type BacktrackType, type Detection } from "./detect/detection.ts";
export { isRed } from "./detect/intent.ts";
export { type Retry, remedyOf } from "./diagnosis.ts";
export { stepOfCall, type Waits, withoutRebuild, workingTime } from "./effort.ts";
export { ENDINGS, type Ending, type Sidestep } from "./ending.ts";

/** Its time and cost are those of its `calls`, not of other work that lay between its attempts. */
export interface Backtrack extends Detection, End, Effort {
  /** Counts from 1, in the order in which the session's backtracks began. */
  number: number;
  thread: Thread;
  /** Every try, the one that worked included. */
  tries: Call[];
  /** The tries that did not achieve the aim. */
  wasted: Call[];
  last: Call;
  /** The file aimed at, and those edited on the way. */
  files: string[];
  cause?: Cause;
  fault: Fault;
  remedy?: Remedy;
  /** Edits made since the last check before its first attempt. */
  uncheckedEdits: number;
}

/** A session's backtracks, thread by thread, each thread's in the order they began. `loose` applies the classic rules. */
export function findBacktracks(session: Session, { loose = false }: { loose?: boolean } = {}): Backtrack[] {
  if (session.reported) return measureBacktracks(session, session.reported.backtracks);
  const detections = threadsOf(session).flatMap((thread) => {
    const view = threadViewOf(session, thread);
    const found = loose ? detectLoosely(view.calls) : detect(view);
    return found.sort((a, b) => a.attempts[0].order - b.attempts[0].order);
  });
  return measureBacktracks(session, detections);
}

/** Keeps the order of the detections. */
export function measureBacktracks(session: Session, detections: Detection[]): Backtrack[] {
  if (detections.length === 0) return [];
  const threads = new Map(threadsOf(session).flatMap((thread) => thread.calls.map((call) => [call, thread] as const)));
  const numbers = new Map(inTimeOrder(detections).map((detection, index) => [detection, index + 1]));
  // Finding them is costly, and a failure that was given up has none.
  const wereRetried = detections.some(({ attempts, calls }) => attempts[0].kind === "shell" && calls.length > 1);
  const bypasses = wereRetried ? findBypasses(session) : [];
  return detections.map((detection) => {
    const { type, attempts, resolvedBy: lastTry, doubt, calls, file } = detection;
    const [first] = attempts;
    const thread = threads.get(first) ?? session.main;
    const tries = [...new Set(lastTry ? [...attempts, lastTry] : attempts)];
    const wasted = tries.filter((call) => call !== lastTry || doubt === "still-fails");
    const end = endingOf(detection, bypasses);
    const cause = causeAmong(detection);
    const hasRemedy = type !== "iteration_struggle" && !session.lacks?.details;
    const remedy = hasRemedy ? remedyOf({ resolvedBy: end.resolvedBy, wasted, calls }, cause) : undefined;
    const fault = faultOf(detection, cause, remedy);
    return {
      ...detection,
      ...end,
      ...effortOf(session, calls, first.at),
      number: numbers.get(detection) ?? 0,
      thread,
      tries,
      wasted,
      last: tries.at(-1) ?? first,
      files: [...new Set([...(file ? [file] : []), ...filesEdited(calls)])],
      cause,
      fault,
      remedy,
      uncheckedEdits: fault === "failing-check" ? editsSinceCheck(session, thread, first) : 0,
    };
  });
}

/** In the order they began, whatever their thread. */
export function inTimeOrder<Item extends Detection>(items: Item[]): Item[] {
  return items.toSorted((a, b) => a.attempts[0].at - b.attempts[0].at);
}

/** A later detector is told what the earlier ones found, so that no call is explained twice. */
function detect(view: ThreadView): Detection[] {
  const retries = detectRetries(view);
  return [...retries, ...detectStruggles(view, retries)];
}

/** Whatever may have checked the code ends the count: a commit's hooks, a script, a subagent, or the same command. */
function editsSinceCheck({ cwd }: Session, { calls }: Thread, before: Call): number {
  const { shape } = commandLineOf(before);
  const mayHaveChecked = (call: Call): boolean =>
    call.kind === "agent" ||
    runsCheck(call) ||
    isOpaque(call) ||
    isMilestone(call) ||
    (call.kind === "shell" && commandLineOf(call).shape === shape);
  let edits = 0;
  for (let index = calls.indexOf(before) - 1; index >= 0; index--) {
    const call = calls[index];
    if (!call || mayHaveChecked(call)) break;
    if (call.kind === "edit" && changesMadeBy(call, cwd).length > 0) edits++;
  }
  return edits;
}
