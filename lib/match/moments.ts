// A recorded session as the moments at which the live hook would have been called, and a matcher's run through them.
import { stoppedBy } from "../session/guard-signature.ts";
import type { Call, Placed, Session, Thread } from "../session/model.ts";
import { runOf, threadsOf } from "../session/query.ts";
import { flatMap } from "../util/collections.ts";
import { EDITED, fires, type Memory, type Occasion } from "./match.ts";
import type { Matcher } from "./schema.ts";

export interface Fire {
  /** The call, or the reply with which the agent stopped. */
  place: Placed;
  call?: Call;
}

export interface Moment extends Fire {
  occasion: Occasion;
  at: number;
  order: number;
}

/** Of all threads, in order of time. */
export function momentsIn(session: Session): Moment[] {
  return flatMap(threadsOf(session), (thread) => inOrder(momentsOf(thread, session))).sort((a, b) => a.at - b.at);
}

export function firesIn(
  matcher: Matcher,
  { moments, checkouts }: { moments: Moment[]; checkouts: string[] },
): Moment[] {
  const names = new Set<string>();
  const memory: Memory = {
    names: () => [...names],
    set: (name) => names.add(name),
    clear: (name) => names.delete(name),
  };
  return moments.filter(({ occasion, call }) => {
    const wasEdited = names.has(EDITED);
    const fired = fires(matcher, occasion, checkouts, memory);
    // A call that a guard stopped did not run, so the edit still awaits its check.
    if (fired && wasEdited && call && stoppedBy(call).length > 0) memory.set(EDITED);
    return fired;
  });
}

function momentsOf(thread: Thread, session: Session): Moment[] {
  const moments: Moment[] = [];
  for (const call of thread.calls) {
    if (reachedHooks(call))
      moments.push({ place: call, call, occasion: { moment: "before", call }, at: call.at, order: call.order });
    if (!hasRun(call)) continue;
    const [at, order] = call.background ? [call.at, call.order] : [call.endedAt, call.endOrder];
    moments.push({ place: call, call, occasion: { moment: "after", call }, at, order });
    if (!call.background || call.outcome === "unfinished") continue;
    // A hook is told only the exit status.
    const ended = { moment: "ended", callId: call.id, succeeded: !runOf(call).exitedNonZero } as const;
    moments.push({ place: call, call, occasion: ended, at: call.endedAt, order: call.endOrder });
  }
  if (thread !== session.main) return moments;
  const cutShort = new Set(session.events.flatMap(({ kind, turn }) => (kind === "interrupt" ? [turn] : [])));
  for (const { steps, turn } of session.turns) {
    const last = steps.at(-1);
    if (!last || last.calls.length > 0 || cutShort.has(turn)) continue;
    const delegating = session.agents.some((agent) => isAtWork(agent, last.at));
    moments.push({ place: last, occasion: { moment: "stop", delegating }, at: last.at, order: last.order });
  }
  return moments;
}

function isAtWork({ steps }: Thread, at: number): boolean {
  return (steps[0]?.at ?? at) < at && at < (steps.at(-1)?.at ?? at);
}

/** The client turns down a malformed call, or an edit that does not fit its file, before it asks any hook. */
function reachedHooks({ outcome, kind, reason }: Call): boolean {
  return !(outcome === "failed" && (reason === "bad-input" || (kind === "edit" && reason)));
}

function hasRun(call: Call): boolean {
  return reachedHooks(call) && (["ok", "failed", "probe"].includes(call.outcome) || call.background === true);
}

/** Threads interleave by time, but within one thread the times can step backwards. */
function inOrder(moments: Moment[]): Moment[] {
  let latest = 0;
  for (const moment of moments.sort((a, b) => a.order - b.order)) latest = moment.at = Math.max(latest, moment.at);
  return moments;
}
