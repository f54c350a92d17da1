import type { Call, Session, Thread } from "../../session/model.ts";
import { threadsOf } from "../../session/query.ts";
import type { Backtrack } from "./backtrack.ts";
import { intentIn } from "./intent.ts";
import { looseBacktracks } from "./loose.ts";
import { problemsIn } from "./problems.ts";
import { strugglesIn } from "./struggles.ts";

/** A session's backtracks, thread by thread, each thread's in the order they began. */
export function findBacktracks(session: Session, { loose = false }: { loose?: boolean } = {}): Backtrack[] {
  if (session.imported) return session.imported.backtracks;
  return threadsOf(session).flatMap((thread) => {
    const calls = thread.calls.filter((call) => !call.own);
    const found = loose ? looseBacktracks(calls) : backtracksIn(session, thread, calls);
    return found.sort((a, b) => a.attempts[0].order - b.attempts[0].order);
  });
}

function backtracksIn(session: Session, thread: Thread, calls: Call[]): Backtrack[] {
  const intent = intentIn(session, thread);
  const place = new Map(calls.map((call, at) => [call, at]));
  const between = (a: Call, b: Call): Call[] => calls.slice((place.get(a) ?? 0) + 1, place.get(b));
  const found = problemsIn(calls, intent).flatMap((problem): Backtrack[] => {
    let resolvedBy = problem.resolvedBy;
    const last = problem.attempts.at(-1) as Call;
    resolvedBy ??= problem.reruns.find(
      (rerun) => rerun.order > last.order && between(last, rerun).some((call) => call.edits),
    );
    const next = problem.attempts[1] ?? resolvedBy;
    if (!next) return [];
    const [first, ...rest] = problem.attempts.slice(
      intent.wasExpected(problem.attempts[0], between(problem.attempts[0], next)) ? 1 : 0,
    );
    if (!first || (rest.length === 0 && !resolvedBy)) return [];
    const type = first.kind === "shell" && rest.length > 0 ? "debugging_loop" : "failure_retry";
    return [
      {
        type,
        attempts: [first, ...rest],
        resolvedBy,
        calls: [first, ...between(first, resolvedBy ?? last), resolvedBy ?? last],
        file: first.file,
      },
    ];
  });
  return [...found, ...strugglesIn(calls, found)];
}
