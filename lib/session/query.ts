// Questions about a session that several features ask.
import type { Run } from "../shell/run.ts";

import { flatMap, groupBy } from "../util/collections.ts";
import { pathBelow } from "../util/paths.ts";
import type { Call, Placed, Reported, Session, SessionEvent, Step, Thread } from "./model.ts";

/** The main thread, then each subagent. */
export function threadsOf(session: Session): Thread[] {
  return [session.main, ...session.agents];
}

export function stepsOf(session: Session): Step[] {
  return flatMap(threadsOf(session), (thread) => thread.steps);
}

export function callsOf(session: Session): Call[] {
  return flatMap(threadsOf(session), (thread) => thread.calls);
}

/** Every call but afteraction's own. */
export function workOf(session: Session): Call[] {
  return callsOf(session).filter((call) => !call.own);
}

export function holdsWork(session: Session): boolean {
  return threadsOf(session).some((thread) => thread.calls.some((call) => !call.own));
}

/** The call failed or was blocked. afteraction's own calls never count. */
export function failedOrBlocked({ outcome, own }: Call): boolean {
  return !own && (outcome === "failed" || outcome === "blocked");
}

export function countEvents({ events }: Session, kind: SessionEvent["kind"]): number {
  return events.filter((event) => event.kind === kind).length;
}

/** A test of whether something stands outside the turns that afteraction's own commands opened. */
export function outsideOwnTurns({ turns }: Session): (place: Pick<Placed, "turn">) => boolean {
  const own = new Set(turns.filter((turn) => turn.own).map(({ turn }) => turn));
  return ({ turn }) => !own.has(turn);
}

/** The files that the given calls really changed, each once, in the order first changed. */
export function filesEdited(calls: Call[]): string[] {
  const edits = flatMap(calls, (call) => (call.outcome === "ok" ? (call.edits ?? []) : []));
  return [...new Set(edits.map((edit) => edit.file))];
}

/** As the record reports them, else as its calls show. */
export function filesModified(session: Session): string[] {
  return session.reported?.filesModified ?? filesEdited(workOf(session));
}

/** The calls and failures of each tool: as the record reports them, else counted. */
export function toolCounts(session: Session): Reported["tools"] {
  if (session.reported) return session.reported.tools;
  return [...groupBy(workOf(session), ({ tool }) => tool)].map(([tool, calls]) => {
    return { tool, calls: calls.length, failures: calls.filter(({ outcome }) => outcome === "failed").length };
  });
}

export function shortId(session: Pick<Session, "id">): string {
  return session.id.slice(0, 8);
}

/** A recorded path as its user would write it: relative to the session's folder where it lies inside. */
export function relativePath({ cwd }: Pick<Session, "cwd">, file: string): string {
  return (cwd && pathBelow(cwd, file)) || file;
}

/** The run of a shell call that came to an end: one that is `ok`, `failed` or a `probe`. */
export function runOf(
  call: Pick<Call, "command" | "dialect" | "output" | "outcome" | "hidden" | "exitCode" | "exitUnknown" | "learnt">,
): Run {
  const { command = "", dialect, output, outcome, hidden, exitCode, exitUnknown, learnt } = call;
  const exitedNonZero = exitCode === undefined ? outcome !== "ok" && !hidden : exitCode !== 0;
  return { command, dialect, output, exitedNonZero, exitCode, exitUnknown, learnt };
}
