// A backtrack is a stretch of one thread in which the agent redid work because something went wrong. This file runs
// the detectors in `detect/`, and adds to each detection what it cost and why it happened.
import { type Spend, spendOfSteps } from "../../session/cost.ts";
import type { Call, Interval, Session, Step, Thread } from "../../session/model.ts";
import { filesEdited, threadsOf } from "../../session/query.ts";
import { activeTime, endOfStep, GAP_CAP_MS } from "../../session/time.ts";
import { findBypasses } from "../claims/bypasses.ts";
import { type Cause, causeAmong } from "./cause.ts";
import { type Detection, type ThreadView, threadViewOf } from "./detect/detection.ts";
import { detectLoosely } from "./detect/loose.ts";
import { detectRetries } from "./detect/retries.ts";
import { detectStruggles } from "./detect/struggles.ts";
import { type Fault, faultOf, type Remedy, remedyOf, runsCheck } from "./diagnosis.ts";
import { type End, endingOf } from "./ending.ts";

export type { Cause } from "./cause.ts";
export { commandLineOf, hasFailed } from "./detect/command-line.ts";
export { BACKTRACK_TYPES, type BacktrackType, type Detection } from "./detect/detection.ts";
export { type Retry, remedyOf } from "./diagnosis.ts";
export { ENDINGS, type Ending, type Sidestep } from "./ending.ts";

/** Its time and cost are those of its `calls`, not of other work that lay between its attempts. */
export interface Backtrack extends Detection, End {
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
  /** The responses that made its calls. */
  steps: Step[];
  /** For each of its calls, the time from the end of what came before to its result. */
  stretches: Interval[];
  activeMs: number;
  spend: Spend;
  cause?: Cause;
  fault: Fault;
  remedy?: Remedy;
  /** Edits made since the last check before its first attempt. */
  uncheckedEdits: number;
}

/** Where a call was made. */
interface Origin {
  step: Step;
  /** When the model began on that step. */
  since: number;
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
  const origins = originsOfCalls(session);
  const threads = new Map(threadsOf(session).flatMap((thread) => thread.calls.map((call) => [call, thread] as const)));
  const numbers = new Map(inTimeOrder(detections).map((detection, index) => [detection, index + 1]));
  const bypasses = findBypasses(session);
  return detections.map((detection) => {
    const { type, attempts, resolvedBy, calls, file } = detection;
    const [first] = attempts;
    const thread = threads.get(first) ?? session.main;
    const tries = [...new Set(resolvedBy ? [...attempts, resolvedBy] : attempts)];
    const wasted = attempts.filter((call) => call !== resolvedBy);
    const steps = [...new Set(calls.flatMap((call) => origins.get(call)?.step ?? []))];
    const stretches = calls.map((call) => stretchOf(call, first, origins.get(call)));
    const hasRemedy = type !== "iteration_struggle" && !session.lacks?.details;
    const end = endingOf(detection, bypasses);
    const remedy = hasRemedy ? remedyOf({ resolvedBy: end.resolvedBy, wasted, calls }) : undefined;
    const fault = faultOf(detection, remedy);
    return {
      ...detection,
      ...end,
      number: numbers.get(detection) ?? 0,
      thread,
      tries,
      wasted,
      last: tries.at(-1) ?? first,
      files: [...new Set([...(file ? [file] : []), ...filesEdited(calls)])],
      steps,
      stretches,
      activeMs: activeTime(session, stretches),
      spend: spendOfSteps(steps),
      cause: causeAmong(detection),
      fault,
      remedy,
      uncheckedEdits: fault === "failing-check" ? editsSinceCheck(thread, first) : 0,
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

function originsOfCalls(session: Session): Map<Call, Origin> {
  const origins = new Map<Call, Origin>();
  const prompted = new Map(session.turns.map(({ steps, at }) => [steps[0], at]));
  for (const { steps } of threadsOf(session)) {
    let since = Infinity;
    for (const step of steps) {
      since = prompted.get(step) ?? since;
      for (const call of step.calls) origins.set(call, { step, since });
      since = endOfStep(step);
    }
  }
  return origins;
}

function stretchOf(call: Call, firstAttempt: Call, origin?: Origin): Interval {
  return {
    from: Math.max(firstAttempt.at, Math.min(call.at, origin?.since ?? call.at)),
    // Only a command runs for long. Any other call that seems to was waiting for permission.
    to: call.kind === "shell" ? call.endedAt : Math.min(call.endedAt, call.at + GAP_CAP_MS),
  };
}

function editsSinceCheck({ calls }: Thread, before: Call): number {
  let edits = 0;
  for (let index = calls.indexOf(before) - 1; index >= 0; index--) {
    const call = calls[index];
    if (!call || runsCheck(call)) break;
    if (call.kind === "edit" && call.outcome === "ok") edits++;
  }
  return edits;
}
