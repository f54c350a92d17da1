// Sentences about avoidable costs, for every report that shows them.
import { costText } from "../../output/cost.ts";
import { code } from "../../output/markdown.ts";
import { targetWord } from "../../output/session-frame.ts";
import type { Spend } from "../../session/cost.ts";
import { count, dollars, duration } from "../../util/format.ts";
import type { AvoidableCost } from "./avoidable.ts";
import type { SpendSession } from "./report.ts";

const MAX_TARGET = 300;

/** `12 rebuilds in 5 sessions cost $9.10 (6%), $8.40 more than reading the cache`. */
export function avoidableText(cost: AvoidableCost, total: Spend, isOneSession = false): string {
  const where = isOneSession || cost.unit === "session" ? "" : ` in ${count(cost.sessions, "session")}`;
  const counted = count(cost.count, cost.unit) + where;
  if (cost.waitedMs > 0) return `${counted} waited ${duration(cost.waitedMs)}`;
  const amount = costText(cost.spend, total);
  if (cost.unit === "session") return isOneSession ? amount : `${amount} in ${counted}`;
  return `${counted} took ${amount}${cost.addedUsd ? `, ${dollars(cost.addedUsd)} more than reading the cache would have` : ""}`;
}

export type Placer = typeof placeText;

/** A session and a place in it, as `afteraction view` takes them. */
export function placeText({ session, cite }: { session: SpendSession; cite?: string }): string {
  const gone = session.away ? "(transcript out of reach)" : "(transcript deleted)";
  const place = [code(targetWord(session), MAX_TARGET), cite, session.deleted && gone];
  return place.filter(Boolean).join(" ");
}
