import { type Spend, spendOfSteps } from "../../session/cost.ts";
import type { Call, Interval, Session, Step, Thread } from "../../session/model.ts";
import { filesEdited, threadsOf } from "../../session/query.ts";
import { activeTime, endOfStep, GAP_CAP_MS } from "../../session/time.ts";
import { type Backtrack, type Timeline, timelineOf } from "./detect/detection.ts";
import { looseBacktracks } from "./detect/loose.ts";
import { retriesIn } from "./detect/retries.ts";
import { strugglesIn } from "./detect/struggles.ts";
import { type Fault, faultOf, type Remedy, remedyOf, runsCheck } from "./diagnosis.ts";

/** A session's backtracks, thread by thread, each thread's in the order they began. `loose` applies the classic rules. */
export function findBacktracks(session: Session, { loose = false }: { loose?: boolean } = {}): Backtrack[] {
  if (session.imported) return session.imported.backtracks;
  return threadsOf(session).flatMap((thread) => {
    const timeline = timelineOf(session, thread);
    const found = loose ? looseBacktracks(timeline.calls) : backtracksIn(timeline);
    return found.sort((a, b) => a.attempts[0].order - b.attempts[0].order);
  });
}

function backtracksIn(timeline: Timeline): Backtrack[] {
  const retries = retriesIn(timeline);
  return [...retries, ...strugglesIn(timeline, retries)];
}

// What backtracks took. Only the calls spent on the problem count, not other work that lay between its attempts.

export interface Measured extends Backtrack {
  /** Counts from 1 in the order they began. */
  number: number;
  /** Every try, the one that worked included. */
  tries: Call[];
  /** The tries that did not achieve the aim. */
  wasted: Call[];
  last: Call;
  /** The responses that made its calls, and the time from the end of what came before each to its result. */
  steps: Step[];
  stretches: Interval[];
  /** The file aimed at, and those edited on the way. */
  files: string[];
}

export function measureBacktracks(session: Session, backtracks: Backtrack[]): Measured[] {
  const origins = backtracks.length ? originsOfCalls(session) : new Map<Call, Origin>();
  return backtracks
    .toSorted((a, b) => a.attempts[0].at - b.attempts[0].at)
    .map((backtrack, index) => {
      const { type, attempts, resolvedBy, calls, file } = backtrack;
      const tries = [...new Set(resolvedBy ? [...attempts, resolvedBy] : attempts)];
      const stretchOf = (call: Call): Interval => ({
        from: Math.max(attempts[0].at, Math.min(call.at, origins.get(call)?.since ?? call.at)),
        // Only a command runs for long. Any other call that seems to was waiting for permission.
        to: call.kind === "shell" ? call.endedAt : Math.min(call.endedAt, call.at + GAP_CAP_MS),
      });
      return {
        type,
        attempts,
        resolvedBy,
        calls,
        file,
        number: index + 1,
        tries,
        wasted: attempts.filter((call) => call !== resolvedBy),
        last: tries.at(-1) ?? attempts[0],
        steps: [...new Set(calls.map((call) => origins.get(call)?.step).filter((step) => step !== undefined))],
        stretches: calls.map(stretchOf),
        files: [...new Set([...(file ? [file] : []), ...filesEdited(calls)])],
      };
    });
}

interface Origin {
  step: Step;
  /** When the model began on that step. */
  since: number;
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

/** A backtrack with what the report says about it. */
export interface Episode extends Measured {
  thread: Thread;
  activeMs: number;
  spend: Spend;
  fault: Fault;
  remedy?: Remedy;
  /** Edits made since the last check before its first attempt. */
  uncheckedEdits: number;
}

export function episodesOf(session: Session, backtracks: Measured[]): Episode[] {
  const positions = new Map<Call, [Thread, number]>();
  for (const thread of threadsOf(session)) {
    for (const [index, call] of thread.calls.entries()) positions.set(call, [thread, index]);
  }
  return backtracks.map((backtrack) => {
    const [thread, index] = positions.get(backtrack.attempts[0]) ?? [session.main, 0];
    const remedy = backtrack.type === "iteration_struggle" || session.imported ? undefined : remedyOf(backtrack);
    const fault = faultOf(backtrack, remedy);
    return {
      ...backtrack,
      thread,
      activeMs: activeTime(session, backtrack.stretches),
      spend: spendOfSteps(backtrack.steps),
      fault,
      remedy,
      uncheckedEdits: fault === "failing-check" ? editsSinceCheck(thread.calls, index) : 0,
    };
  });
}

function editsSinceCheck(calls: Call[], end: number): number {
  let edits = 0;
  for (let index = end - 1; index >= 0; index--) {
    const call = calls[index];
    if (!call || runsCheck(call)) break;
    if (call.kind === "edit" && call.outcome === "ok") edits++;
  }
  return edits;
}
