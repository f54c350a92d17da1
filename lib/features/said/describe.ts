// The words for a theme that `tally` and other reports share.
import { costText } from "../../output/cost.ts";
import { type Spend, totalTokens } from "../../session/cost.ts";
import { count, day, duration, number } from "../../util/format.ts";
import type { CountedTheme } from "./themes.ts";

export const COST_CAVEAT = "Time and cost are of the whole turns that a theme's messages opened: spent, not wasted.";

export const FIX_NAMES = { rule: "rule", command: "command", guard: "rule or guard" };

/** "13 of 31 sessions, 17 times". */
export function frequencyText({ sessions, outOf, unchecked, occurrences }: CountedTheme): string {
  const share = `${number(sessions.length)} of ${count(outOf, "session")}`;
  return `${unchecked > 0 ? "at least " : ""}${share}, ${count(occurrences.length, "time")}`;
}

export function statusText({ status, sessionsSince, occurrences, patterns }: CountedTheme): string {
  if (occurrences.length === 1 && patterns.length === 0) return "said once";
  if (status === "ongoing") return "still happens";
  return status === "stopped" ? `stopped (not in the ${count(sessionsSince, "session")} since)` : "not seen lately";
}

export function spanText({ firstSeen, lastSeen }: CountedTheme): string {
  return [...new Set([day(firstSeen), day(lastSeen)])].join(" to ");
}

/** A theme of patterns alone needs no kind. */
export function kindText({ kind, patterns }: CountedTheme): string {
  return kind ?? (patterns.length > 0 ? "failures" : "");
}

/** Empty where its messages opened no turn and it has no pattern. */
export function themeCostText({ ms, spend, lostMs, lost }: CountedTheme): string {
  const [turns, failures] = [timeAndCost(ms, spend), timeAndCost(lostMs, lost)];
  return [turns && `turns ${turns}`, failures && `failures ${failures}`].filter(Boolean).join("; ");
}

export function timeAndCost(ms: number, spend: Spend): string {
  return [ms > 0 && duration(ms), totalTokens(spend) > 0 && costText(spend)].filter(Boolean).join(", ");
}
