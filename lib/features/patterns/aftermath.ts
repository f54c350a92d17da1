// What each call that went wrong cost, and what fixed it.
import { spendOf, sumUsages, type UsageTotal, usageTotalsOf } from "../../session/cost.ts";
import type { Call, Interval, Session, Step } from "../../session/model.ts";
import { priceOf } from "../../session/prices.ts";
import { stepsOf } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { isLook } from "../../shell/roles.ts";
import { flatMap } from "../../util/collections.ts";
import {
  type Backtrack,
  commandLineOf,
  type Detection,
  inTimeOrder,
  isRed,
  measureBacktracks,
  type Retry,
  remedyOf,
  stepOfCall,
  withoutRebuild,
  workingTime,
} from "../backtrack/backtrack.ts";
import type { Fix, Incident } from "./facts.ts";
import { type Classification, failingParts, relativeExcerpt, typedOf, typedPartOf, workingParts } from "./incident.ts";

const MAX_LISTED = 3;
/** In a longer command, what changed would be lost. */
const MAX_SHOWN_WHOLE = 70;

export type Aftermath = Pick<Incident, "lostMs" | "lostUsd" | "fix"> & { lostUsage: UsageTotal[] };

/**
 * A failed attempt is charged with itself and with what was spent on its problem until the next try began. Running
 * the try that worked would have been needed anyway. No call is charged twice.
 */
export function aftermathOf(
  session: Session,
  classified: Map<Call, Classification>,
  backtracks: Backtrack[],
): Map<Call, Aftermath> {
  const aftermath = new Map<Call, Aftermath>();
  if (classified.size === 0) return aftermath;
  const retried = backtracks.filter(({ type }) => type !== "iteration_struggle");
  const attempts = new Set(flatMap(retried, (backtrack) => backtrack.attempts));
  const givenUp = [...classified.keys()]
    .filter((call) => !attempts.has(call))
    .map((call): Detection => ({ type: "failure_retry", attempts: [call], calls: [call] }));
  const charged = new Set(classified.keys());

  for (const backtrack of inTimeOrder([...retried, ...measureBacktracks(session, givenUp)])) {
    const positions = new Map(backtrack.calls.map((call, position) => [call, position]));
    for (const [number, attempt] of backtrack.tries.entries()) {
      const classification = classified.get(attempt);
      if (!classification) continue;
      const next = backtrack.tries[number + 1];
      const start = positions.get(attempt) ?? 0;
      const calls = backtrack.calls.slice(start, next && positions.get(next));
      const own = calls.filter((call) => call === attempt || !charged.has(call));
      for (const call of own) charged.add(call);
      const stretchOf = (call: Call): Interval[] =>
        backtrack.stretches.slice(positions.get(call), (positions.get(call) ?? -1) + 1);
      const rethinking =
        next && !classified.has(next) ? stretchOf(next).map(({ from }) => ({ from, to: next.at })) : [];
      const isFixed =
        next && gotPastFault(backtrack, attempt, next) && !sharesSymptom(classification, classified.get(next));
      const stretches = [...flatMap(own, stretchOf), ...rethinking];
      const lostUsage = sumUsages(flatMap(own, (call) => usageOf(session, call)));
      aftermath.set(attempt, {
        // The time before a refusal is the person's own.
        lostMs: attempt.outcome === "refused" ? 0 : workingTime(session, stretches, backtrack.waits.stalls),
        lostUsage,
        lostUsd: lostUsage.length > 0 ? spendOf(lostUsage).usd : null,
        fix: isFixed ? fixOf(session, classification, { resolvedBy: next, wasted: [attempt], calls }) : undefined,
      });
    }
  }
  return aftermath;
}

/** Each call's equal share of the response that made it, in dollars. Null where the usage or the price is unknown. */
export function callCostsIn(session: Session): (call: Call) => number | null {
  const steps = new Map<Call, Step>();
  for (const step of stepsOf(session)) for (const call of step.calls) steps.set(call, step);
  return (call) => {
    const step = steps.get(call);
    const price = step?.usage && priceOf(step.usage);
    return step && price !== undefined ? price / step.calls.length : null;
  };
}

/** A call's equal share of the response that made it, without any rebuild of the prompt cache. */
function usageOf(session: Session, call: Call): UsageTotal[] {
  const step = stepOfCall(session, call);
  return step ? usageTotalsOf([withoutRebuild(session, step)], 1 / step.calls.length) : [];
}

/**
 * Whether the next try's own result shows it. One that fails in another way may have failed sooner or printed less,
 * unless its check now runs or its line now gets further.
 */
function gotPastFault({ resolvedBy }: Backtrack, attempt: Call, next: Call): boolean {
  if (next === resolvedBy) return true;
  if (attempt.kind !== "shell" || next.kind !== "shell" || next.outcome !== "failed") return false;
  const [before, after] = [commandLineOf(attempt), commandLineOf(next)];
  const stopOf = ({ work, suspects }: typeof before): number => work.findIndex((part) => suspects.includes(part));
  const gotFurther = before.blamed && after.blamed && before.shape === after.shape && stopOf(after) > stopOf(before);
  return gotFurther || (before.checks.length > 0 && !isRed(attempt) && isRed(next));
}

function sharesSymptom(one: Classification, other?: Classification): boolean {
  return one.signs.some(({ key }) => other?.signs.some((symptom) => symptom.key === key));
}

/** What was done between a failed call, the one `wasted` of `untilNextTry`, and the try that got past its fault. */
function fixOf(session: Session, { aim }: Classification, untilNextTry: Retry): Fix | undefined {
  const remedy = remedyOf(untilNextTry);
  if (!remedy) return undefined;
  const { call, failed, difference, edited } = remedy;
  const listed = (texts: string[]): string[] =>
    [...new Set(texts)].slice(-MAX_LISTED).map((text) => relativeExcerpt(session, text));

  const parts = workingParts(call);
  const same = parts.find((part) => actionOf(part).name === aim);
  // In a later turn, another command is more likely another task.
  if (!same && call.kind === "shell" && call.turn !== failed.turn) return undefined;
  const again = same ?? parts.at(-1);
  const failing = failingParts(failed);
  const retried = failing.length > 1 || !again ? parts : [again];
  const [was, is] = [
    failing.length ? typedOf(failing, failed) : targetOf(failed),
    again ? typedOf(retried, call) : targetOf(call),
  ];
  // After an edit, the next try is a check of that edit, however it is worded.
  const instead = is !== was && edited.length === 0 ? is : undefined;
  const hardToSee = instead ? same && instead.length > MAX_SHOWN_WHOLE : edited.length === 0 && remedy.ran.length === 0;
  const words =
    hardToSee && parts.length === workingParts(failed).length && difference.kind === "words" ? difference : undefined;

  const old = new Set([is, ...workingParts(failed).map((one) => typedPartOf(one, failed))]);
  const acted = (of: Call, among = workingParts(of)): string[] =>
    among.filter((one) => !isLook(one)).map((one) => typedPartOf(one, of));
  const before = [
    ...remedy.ran.flatMap((earlier) => acted(earlier)),
    ...acted(call, parts.slice(0, again && parts.indexOf(again))),
  ];
  return {
    cite: call.cite,
    instead: instead && relativeExcerpt(session, instead),
    words: words && { dropped: listed(words.dropped), added: listed(words.added) },
    inputs: is === was ? listed(otherInputs(failed, call)) : [],
    ran: listed(before.filter((text) => !old.has(text))),
    edited: listed(edited),
    read: listed(remedy.read),
  };
}

function targetOf({ tool, file }: Call): string {
  return file ? `${tool} ${file}` : tool;
}

/** Each as `name: value`, or by its name alone where the value is long. */
function otherInputs(failed: Call, next: Call): string[] {
  return Object.keys({ ...failed.input, ...next.input }).flatMap((name) => {
    const value = next.input[name];
    const onlyDescribes = value !== undefined && value === next.description;
    // The command's own change is told apart.
    if (onlyDescribes || (value !== undefined && value === next.command)) return [];
    if (JSON.stringify(failed.input[name] ?? false) === JSON.stringify(value ?? false)) return [];
    const isBrief =
      typeof value === "string" ? /^\S{1,300}$/.test(value) : value !== undefined && typeof value !== "object";
    return isBrief ? `${name}: ${value}` : name;
  });
}
