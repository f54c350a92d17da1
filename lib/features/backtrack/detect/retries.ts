// Which of a thread's problems are backtracks, and of what type.

import { causeLineOf } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { groupBy } from "../../../util/collections.ts";
import type { Backtrack } from "./backtrack.ts";
import { callsSpentOn } from "./effort.ts";
import { wasLeftAsFound, wasOnlyRead, wasPolling, wasRoutineConflict, wasStartingPoint } from "./intent.ts";
import { joinPieces } from "./pieces.ts";
import { type Problem, problemsIn } from "./problems.ts";
import type { Timeline } from "./timeline.ts";

/** Complaints of one kind start alike, and go on to name what each was about. */
const COMPLAINT_START = 24;

export function retriesIn(timeline: Timeline): Backtrack[] {
  const setbacks = problemsIn(timeline).flatMap((problem) => setbackIn(problem, timeline) ?? []);
  setbacks.sort((a, b) => a.attempts[0].order - b.attempts[0].order);
  const backtracks = joinPieces(setbacks, timeline).map((setback): Backtrack => {
    const { attempts, resolvedBy } = setback;
    const type = attempts.filter(({ kind }) => kind === "shell").length > 1 ? "debugging_loop" : "failure_retry";
    return { type, attempts, resolvedBy, calls: callsSpentOn(setback, timeline), file: attempts[0].file };
  });
  return joinParallel(backtracks);
}

/** The problem without a failure that was its starting point, or nothing when no work was redone. */
function setbackIn(problem: Problem, timeline: Timeline): Problem | undefined {
  const { attempts, resolvedBy } = problem;
  const next = attempts[1] ?? resolvedBy;
  if (!next || wasPolling(attempts[0], resolvedBy ?? attempts.at(-1) ?? next, timeline)) return undefined;
  if (wasLeftAsFound(problem, timeline) || wasRoutineConflict(problem, timeline)) return undefined;
  if (!resolvedBy && wasOnlyRead(attempts, timeline)) return undefined;
  const [first, ...rest] = attempts.slice(wasStartingPoint(attempts[0], next, timeline) ? 1 : 0);
  return first && (rest.length > 0 || resolvedBy) ? { attempts: [first, ...rest], resolvedBy } : undefined;
}

/** Calls that were made together and failed for one reason are one mistake. */
function joinParallel(backtracks: Backtrack[]): Backtrack[] {
  const groups = groupBy(backtracks, (backtrack) => {
    const [first] = backtrack.attempts;
    return backtrack.type === "failure_retry" ? `${first.cite} ${mistakeOf(first)}` : backtrack;
  });
  return [...groups.values()].map((group) => (group.length === 1 ? group[0] : joined(group)));
}

function mistakeOf(call: Call): string {
  const { kind, reason, file } = call;
  if (kind === "edit" && reason !== "not-read") return file ?? "";
  return reason ?? causeLineOf(call).slice(0, COMPLAINT_START);
}

function joined(group: [Backtrack, ...Backtrack[]]): Backtrack {
  const [first] = group;
  const inOrder = (calls: Call[]): Call[] => [...new Set(calls)].sort((a, b) => a.order - b.order);
  const resolvers = group.flatMap(({ resolvedBy }) => resolvedBy ?? []);
  return {
    ...first,
    attempts: [first.attempts[0], ...inOrder(group.flatMap(({ attempts }) => attempts)).slice(1)],
    resolvedBy: resolvers.length === group.length ? inOrder(resolvers).at(-1) : undefined,
    calls: inOrder(group.flatMap(({ calls }) => calls)),
  };
}
