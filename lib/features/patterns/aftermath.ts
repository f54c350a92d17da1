// What each call that went wrong cost, and what fixed it.

import type { Call, Interval, Session } from "../../session/model.ts";
import { activeTime } from "../../session/time.ts";
import { flatMap } from "../../util/collections.ts";
import type { Backtrack } from "../backtrack/detect/backtrack.ts";
import { measureBacktracks } from "../backtrack/measure.ts";
import { costsOfCalls } from "./call-costs.ts";
import { fixOf } from "./fix.ts";
import type { Nature } from "./signs.ts";
import type { Incident } from "./summary.ts";

export type Aftermath = Pick<Incident, "lostMs" | "lostUsd" | "fix">;

/**
 * A failed attempt is charged with itself and with what was spent on its problem until the next try began. Running
 * the try that worked would have been needed anyway. No call is charged twice.
 */
export function aftermathOf(
  session: Session,
  natures: Map<Call, Nature>,
  backtracks: Backtrack[],
): Map<Call, Aftermath> {
  const aftermath = new Map<Call, Aftermath>();
  if (natures.size === 0) return aftermath;
  const retried = backtracks.filter(({ type }) => type !== "iteration_struggle");
  const attempts = new Set(flatMap(retried, (backtrack) => backtrack.attempts));
  const givenUp = [...natures.keys()]
    .filter((call) => !attempts.has(call))
    .map((call): Backtrack => ({ type: "failure_retry", attempts: [call], calls: [call] }));
  const costOf = costsOfCalls(session);
  const charged = new Set(natures.keys());

  for (const backtrack of measureBacktracks(session, [...retried, ...givenUp])) {
    const positions = new Map(backtrack.calls.map((call, position) => [call, position]));
    for (const [number, attempt] of backtrack.tries.entries()) {
      const nature = natures.get(attempt);
      if (!nature) continue;
      const next = backtrack.tries[number + 1];
      const start = positions.get(attempt) ?? 0;
      const calls = backtrack.calls.slice(start, next && positions.get(next));
      const own = calls.filter((call) => call === attempt || charged.size < charged.add(call).size);
      const stretchOf = (call: Call): Interval[] =>
        backtrack.stretches.slice(positions.get(call), (positions.get(call) ?? -1) + 1);
      const rethinking = next && !natures.has(next) ? stretchOf(next).map(({ from }) => ({ from, to: next.at })) : [];
      const gone = next && !natures.get(next)?.signs.some(({ key }) => nature.signs.some((sign) => sign.key === key));
      aftermath.set(attempt, {
        // The time before a refusal is the person's own.
        lostMs: attempt.outcome === "refused" ? 0 : activeTime(session, [...flatMap(own, stretchOf), ...rethinking]),
        lostUsd: totalOf(own.map(costOf)),
        fix: gone ? fixOf(session, nature, { resolvedBy: next, wasted: [attempt], calls }) : undefined,
      });
    }
  }
  return aftermath;
}

function totalOf(costs: (number | null)[]): number | null {
  const known = costs.filter((cost) => cost !== null);
  return known.length ? known.reduce((sum, cost) => sum + cost) : null;
}
