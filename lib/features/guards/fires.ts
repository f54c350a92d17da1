// Takes a matcher through a recorded session, moment by moment, as the live hook would have met it.

import { projectOf } from "../../clients/project.ts";
import { fires } from "../../match/match.ts";
import type { Memory, Occasion } from "../../match/occasion.ts";
import { pathWithin } from "../../match/paths.ts";
import type { Matcher } from "../../match/schema.ts";
import { EDITED } from "../../match/unverified.ts";
import { stoppedBy } from "../../session/guard-signature.ts";
import type { Call, Placed, Session, Thread } from "../../session/model.ts";
import { runOf, threadsOf } from "../../session/query.ts";
import { flatMap } from "../../util/collections.ts";

export interface Fire {
  /** The call, or the reply with which the agent stopped. */
  place: Placed;
  call?: Call;
}

/** A session as guards meet it. */
export interface Recording {
  session: Session;
  checkouts: string[];
  moments: (Fire & { occasion: Occasion })[];
}

type Timed = Recording["moments"][number] & { at: number; order: number };

export function recordingOf(session: Session, checkouts: string[]): Recording {
  const threads = threadsOf(session).map((thread) => inOrder(momentsOf(thread, session)));
  // It ran in a worktree that git has forgotten, or on another machine.
  const { cwd } = session;
  const elsewhere = cwd && pathWithin(`${cwd}/`, checkouts) === undefined ? [projectOf(cwd).checkout] : [];
  return {
    session,
    checkouts: [...checkouts, ...elsewhere],
    moments: flatMap(threads, (moments) => moments).sort((a, b) => a.at - b.at),
  };
}

function momentsOf(thread: Thread, session: Session): Timed[] {
  const moments: Timed[] = [];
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
function inOrder(moments: Timed[]): Timed[] {
  let latest = 0;
  for (const moment of moments.sort((a, b) => a.order - b.order)) latest = moment.at = Math.max(latest, moment.at);
  return moments;
}

export function firesIn(matcher: Matcher, { moments, checkouts }: Recording): Fire[] {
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
