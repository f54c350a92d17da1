import { type Spend, spendOfSteps } from "../../../session/cost.ts";
import type { Call, Session, Thread } from "../../../session/model.ts";
import { threadsOf } from "../../../session/query.ts";
import { activeTime } from "../../../session/time.ts";
import type { Measured } from "../measure.ts";
import { type Fault, faultOf, runsCheck } from "./diagnosis.ts";
import { type Remedy, remedyOf } from "./remedy.ts";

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
