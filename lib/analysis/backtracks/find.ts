import type { Call, Session } from "../../session/model.ts";
import { threadsOf } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { isPlumbing } from "../../shell/roles.ts";
import { segmentsOf } from "../../shell/segments.ts";
import type { Backtrack } from "./backtrack.ts";
import { looseBacktracks } from "./loose.ts";

/** A session's backtracks, thread by thread, each thread's in the order they began. */
export function findBacktracks(session: Session, { loose = false }: { loose?: boolean } = {}): Backtrack[] {
  return threadsOf(session).flatMap((thread) => {
    const calls = thread.calls.filter((call) => !call.own);
    return (loose ? looseBacktracks(calls) : retried(calls)).sort((a, b) => a.attempts[0].order - b.attempts[0].order);
  });
}

function aimOf(call: Call): string {
  if (call.kind !== "shell") return `${call.kind} ${call.file ?? call.tool}`;
  const last = segmentsOf(call.command ?? "", call.dialect).findLast((segment) => !isPlumbing(segment));
  return last ? actionOf(last).name : "";
}

function retried(calls: Call[]): Backtrack[] {
  const open = new Map<string, Backtrack>();
  const found: Backtrack[] = [];
  for (const call of calls) {
    const aim = aimOf(call);
    const problem = open.get(aim);
    const failed = call.outcome === "failed" || call.outcome === "blocked";
    if (failed && !problem) open.set(aim, { type: "failure_retry", attempts: [call], calls: [call], file: call.file });
    if (!problem || (!failed && call.outcome !== "ok")) continue;
    if (problem.calls.push(call) === 2) found.push(problem);
    if (failed) problem.attempts.push(call);
    if (failed && call.kind === "shell") problem.type = "debugging_loop";
    if (failed) continue;
    problem.resolvedBy = call;
    open.delete(aim);
  }
  return found;
}
