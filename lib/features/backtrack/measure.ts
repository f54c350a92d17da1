// What backtracks took. Only the calls spent on the problem count, not other work that lay between its attempts.
import type { Call, Interval, Session, Step } from "../../session/model.ts";
import { filesEdited, threadsOf } from "../../session/query.ts";
import { endOfStep, GAP_CAP_MS } from "../../session/time.ts";
import type { Backtrack } from "./detect/backtrack.ts";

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
