// What each call that went wrong cost, and what fixed it.
import type { Call, Session } from "../../session/model.ts";
import { activeTime } from "../../session/time.ts";
import { actionOf } from "../../shell/action.ts";
import { isLook } from "../../shell/roles.ts";
import { type Measured, measureBacktracks } from "../backtrack-measure.ts";
import { remedyOf } from "../backtrack-report/remedy.ts";
import type { Backtrack } from "../backtracks/backtrack.ts";
import { costsOfCalls } from "./call-costs.ts";
import type { Fix, Incident } from "./digest.ts";
import { typedOf, workingParts } from "./failing-part.ts";
import { type Nature, portable } from "./signs.ts";

const MAX_LISTED = 3;

export type Aftermath = Pick<Incident, "lostMs" | "lostUsd" | "fix">;

/**
 * A failed attempt is charged with itself and with the calls spent on its problem until the next try. The try that
 * worked would have been needed anyway, and is not counted.
 */
export function aftermathOf(
  session: Session,
  natures: Map<Call, Nature>,
  backtracks: Backtrack[],
): Map<Call, Aftermath> {
  const aftermath = new Map<Call, Aftermath>();
  if (natures.size === 0) return aftermath;
  const retried = backtracks.filter(({ type }) => type !== "iteration_struggle");
  const attempts = new Set(retried.flatMap((backtrack) => backtrack.attempts));
  const givenUp = [...natures.keys()]
    .filter((call) => !attempts.has(call))
    .map((call): Backtrack => ({ type: "failure_retry", attempts: [call], calls: [call] }));
  const costOf = costsOfCalls(session);

  for (const backtrack of measureBacktracks(session, [...retried, ...givenUp])) {
    const positions = new Map(backtrack.calls.map((call, position) => [call, position]));
    for (const [number, attempt] of backtrack.tries.entries()) {
      const nature = natures.get(attempt);
      if (!nature) continue;
      const next = backtrack.tries[number + 1];
      const span = [positions.get(attempt), next && positions.get(next)] as const;
      const calls = backtrack.calls.slice(...span);
      const gone = next && !natures.get(next)?.signs.some(({ key }) => nature.signs.some((sign) => sign.key === key));
      aftermath.set(attempt, {
        // The time before a refusal is the person's own.
        lostMs: attempt.outcome === "refused" ? 0 : activeTime(session, backtrack.stretches.slice(...span)),
        lostUsd: totalOf(calls.map(costOf)),
        fix: gone ? fixOf(session, nature, { ...backtrack, resolvedBy: next, wasted: [attempt], calls }) : undefined,
      });
    }
  }
  return aftermath;
}

function totalOf(costs: (number | null)[]): number | null {
  const known = costs.filter((cost) => cost !== null);
  return known.length ? known.reduce((sum, cost) => sum + cost) : null;
}

function fixOf(session: Session, { subject, aim }: Nature, untilNextTry: Measured): Fix | undefined {
  const remedy = remedyOf(untilNextTry);
  if (!remedy) return undefined;
  const { call, failed, difference } = remedy;
  const listed = (texts: string[]): string[] =>
    [...new Set(texts.slice(-MAX_LISTED * 2).map((text) => portable(session, text)))].slice(-MAX_LISTED);
  const parts = call.kind === "shell" ? workingParts(call) : [];
  const again = parts.find((part) => actionOf(part).name === aim) ?? parts.at(-1);
  const tried = portable(session, again ? typedOf(again) : call.subject);
  const before = new Set(failed.kind === "shell" ? workingParts(failed).map(typedOf) : []);
  const added = parts.slice(0, again && parts.indexOf(again)).filter((part) => !before.has(typedOf(part)));
  const ran = [...remedy.ran.flatMap(workingParts), ...added].filter((part) => !isLook(part));
  return {
    cite: call.cite,
    instead: tried === subject ? undefined : tried,
    reworded: tried === subject && difference.kind !== "none" && ran.length === 0 ? true : undefined,
    ran: listed(ran.map(typedOf)),
    edited: listed(remedy.edited),
    read: listed(remedy.read),
  };
}
