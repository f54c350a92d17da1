// What some calls took in time and tokens, with the waits and the rebuilds of the prompt cache that fell among them
// kept apart: those would have been the same had nothing gone wrong.
import { type Spend, spendOf, spendOfSteps, type UsageTotal } from "../../session/cost.ts";
import type { Call, Interval, Session, Step } from "../../session/model.ts";
import { threadsOf } from "../../session/query.ts";
import { contextOf, type Rebuild, rebuildsIn } from "../../session/rebuilds.ts";
import { tokenCount } from "../../session/recorded-cost.ts";
import { type Stall, stallsOfStep } from "../../session/stalls.ts";
import { activeTime, endOfStep, GAP_CAP_MS, withoutIntervals } from "../../session/time.ts";
import { flatMap, sumOf } from "../../util/collections.ts";
import { memoize } from "../../util/memoize.ts";

export interface Effort {
  /** The responses that made the calls. */
  steps: Step[];
  /** For each call, the time from the end of what came before to its result. */
  stretches: Interval[];
  activeMs: number;
  spend: Spend;
  /** None of this is in `activeMs` or `spend`. */
  waits: Waits;
}

export interface Waits {
  stalls: Stall[];
  /** Spent on a probable permission prompt, or on a person's answer. */
  stalledMs: number;
  /** The running time of a dev server or a watcher. */
  serverMs: number;
  /** Writing the prompt cache again. It has no tokens where that never happened. */
  rebuild: Spend;
}

/** Where a call was made. */
interface Origin {
  step: Step;
  /** When the model began on that step. */
  since: number;
}

const originsIn = memoize(originsOfCalls);
const rebuildsByStep = memoize((session: Session) => new Map(rebuildsIn(session).map((one) => [one.step, one])));

/** Nothing before `start` is counted, since the first attempt had to be thought of anyway. */
export function effortOf(session: Session, calls: Call[], start: number): Effort {
  const origins = originsIn(session);
  const steps = [...new Set(calls.flatMap((call) => origins.get(call)?.step ?? []))];
  const stretches = calls.map((call) => stretchOf(call, start, origins.get(call)));
  const own = new Set(calls);
  const stalls = flatMap(steps, stallsOfStep).filter(({ call }) => own.has(call));
  const rebuilds = steps.flatMap((step) => rebuildsByStep(session).get(step) ?? []);
  const serverMs = sumOf(stalls, ({ kind, ms }) => (kind === "server" ? ms : 0));
  return {
    steps,
    stretches,
    activeMs: workingTime(session, stretches, stalls),
    spend: spendOfSteps(steps.map((step) => withoutRebuild(session, step))),
    waits: {
      stalls,
      stalledMs: sumOf(stalls, ({ ms }) => ms) - serverMs,
      serverMs,
      rebuild: spendOf(rebuilds.map(rewrittenIn)),
    },
  };
}

/** A stall is part of the session's active time where another thread worked during it. */
export function workingTime(session: Session, stretches: Interval[], stalls: Stall[]): number {
  return activeTime(session, stalls.length > 0 ? withoutIntervals(stretches, stalls) : stretches);
}

export function stepOfCall(session: Session, call: Call): Step | undefined {
  return originsIn(session).get(call)?.step;
}

/** The step with the usage that is left once a rebuild of the cache is taken out. */
export function withoutRebuild(session: Session, step: Step): Step {
  const { usage } = step;
  const rebuild = rebuildsByStep(session).get(step);
  if (!rebuild || !usage) return step;
  const { cacheWrite, cacheWrite1h, recordedUsd = 0 } = rewrittenIn(rebuild);
  const rest: UsageTotal = {
    ...usage,
    prompt: contextOf(usage),
    cacheWrite: usage.cacheWrite - cacheWrite,
    cacheWrite1h: usage.cacheWrite1h - cacheWrite1h,
    recordedUsd: usage.recordedUsd && usage.recordedUsd - recordedUsd,
  };
  return { ...step, usage: rest };
}

/** Priced at the tier of the whole prompt, and with its share of what the client recorded. */
function rewrittenIn({ rewritten, step: { usage = rewritten } }: Rebuild): UsageTotal {
  const recordedUsd = usage.recordedUsd && (usage.recordedUsd * rewritten.cacheWrite) / tokenCount(usage);
  return { ...rewritten, prompt: contextOf(usage), webSearches: undefined, recordedUsd };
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

function stretchOf(call: Call, start: number, origin?: Origin): Interval {
  const from = Math.max(start, Math.min(call.at, origin?.since ?? call.at));
  // While a command runs in the background, the agent is at other work.
  if (call.background) return { from, to: call.at };
  // Only a command runs for long. Any other call that seems to was waiting for permission.
  return { from, to: call.kind === "shell" ? call.endedAt : Math.min(call.endedAt, call.at + GAP_CAP_MS) };
}
