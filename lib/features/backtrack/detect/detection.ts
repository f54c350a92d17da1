// What every detector is given, a view of one thread, and what it returns.
import type { Call, Session, Thread, Turn } from "../../../session/model.ts";
import { firstIndexWhere } from "../../../util/collections.ts";

export const BACKTRACK_TYPES = ["failure_retry", "debugging_loop", "iteration_struggle"] as const;
export type BacktrackType = (typeof BACKTRACK_TYPES)[number];

/** A try that is not marked as failed may print the failure again, hide how it went, ask for less or for something else. */
export type Doubt = "still-fails" | "not-shown" | "asks-less" | "other-aim";

/** A backtrack as a detector finds it, before it is measured and diagnosed. */
export interface Detection {
  type: BacktrackType;
  /** The calls that failed, in order. For a struggle, all its edits. */
  attempts: [Call, ...Call[]];
  /** The call that finally achieved the aim. A struggle's may be its last edit. */
  resolvedBy?: Call;
  /** Why `resolvedBy` is only the last try and proves nothing. Without one, why the last failure may not stand. */
  doubt?: Doubt;
  /**
   * The calls spent on it, in order: the attempts, the reads, edits and probes made for it, and the call that
   * resolved it. Unrelated work that lay between two attempts is not among them. Time and cost are counted from these.
   */
  calls: Call[];
  /** The file that the attempts were aimed at. */
  file?: string;
}

/** One thread's work, and what was said around it. */
export interface ThreadView {
  /** Leaves out the calls that run afteraction itself. */
  calls: Call[];
  /** The calls after one and before the other. Of a very long stretch, only its two ends. */
  between(from: Call, to: Call): Call[];
  /** The next few calls. */
  following(call: Call): Call[];
  /** The latest calls of the same turn before it. */
  leadingUpTo(call: Call): Call[];
  /** What the agent said as it made the call, and on seeing its result. */
  saidBefore(call: Call): string;
  saidAfter(call: Call): string;
  /** The prompt or brief that the call serves. */
  askedFor(call: Call): string;
  /** Whether a person said anything from the one call to the other. */
  personSpoke(from: Call, to: Call): boolean;
}

/** These bound the work of each method, however long the session. */
const MAX_STRETCH = 100;
const MAX_FOLLOWING = 12;
const MAX_TEXT = 800;

export function threadViewOf(session: Session, thread: Thread): ThreadView {
  const calls = thread.calls.filter((call) => !call.own);
  const placeOf = (call: Call): number => firstIndexWhere(calls, ({ order }) => order >= call.order);
  const stepOf = new Map<Call, number>();
  thread.steps.forEach((step, at) => {
    for (const call of step.calls) stepOf.set(call, at);
  });
  const isMain = thread === session.main;
  const turns = isMain ? session.turns : [];
  const turnOf = (call: Call): Turn | undefined => turns[firstIndexWhere(turns, ({ turn }) => turn >= call.turn)];
  const brief = "brief" in thread ? String(thread.brief) : "";
  const heard = messagesBefore(calls, isMain ? session.human.map(({ order }) => order) : []);

  function said(call: Call, stepsLater: number): string {
    const step = thread.steps[(stepOf.get(call) ?? 0) + stepsLater];
    // What an earlier step said as it made its own calls was about those.
    const isAboutCall = step?.turn === call.turn && (stepsLater >= 0 || step.calls.length === 0);
    const remarks = isAboutCall ? step.remarks.filter(({ kind }) => kind === "said") : [];
    return remarks.map(({ text }) => text.slice(0, MAX_TEXT)).join("\n");
  }

  return {
    calls,
    between(from, to) {
      const [start, end] = [placeOf(from) + 1, placeOf(to)];
      if (end - start <= 2 * MAX_STRETCH) return calls.slice(start, end);
      return [...calls.slice(start, start + MAX_STRETCH), ...calls.slice(end - MAX_STRETCH, end)];
    },
    following: (call) => calls.slice(placeOf(call) + 1, placeOf(call) + 1 + MAX_FOLLOWING),
    leadingUpTo: (call) =>
      calls.slice(Math.max(0, placeOf(call) - MAX_STRETCH), placeOf(call)).filter(({ turn }) => turn === call.turn),
    saidBefore: (call) => `${said(call, -1)}\n${said(call, 0)}\n${call.description?.slice(0, MAX_TEXT) ?? ""}`,
    saidAfter: (call) => said(call, 1),
    askedFor: (call) => (turnOf(call)?.text ?? brief).slice(0, MAX_TEXT),
    personSpoke: (from, to) => heard[placeOf(from)] !== heard[placeOf(to)],
  };
}

/** The call that resolved it, or else its latest attempt. */
export function endOf({ attempts, resolvedBy }: Detection): Call {
  return resolvedBy ?? attempts.at(-1) ?? attempts[0];
}

/** For each call, how many of a person's messages came before it. */
function messagesBefore(calls: Call[], messageOrders: number[]): number[] {
  let heard = 0;
  return calls.map(({ order }) => {
    while ((messageOrders[heard] ?? Infinity) < order) heard++;
    return heard;
  });
}
