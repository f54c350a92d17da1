// What may be said of an audited rule. Only a candidate that was read counts against it, and one that was not keeps it
// from being called kept.
import { groupBy } from "../../util/collections.ts";
import { count, number } from "../../util/format.ts";
import type { Candidate, RuleResult } from "./memory.ts";

/** The most pressing first. */
export const VERDICTS = ["broken", "unread", "unclear", "kept", "never applicable"] as const;

type Counted = Pick<RuleResult, "chances" | "unjudged" | "candidates">;

/** The numbers are of sessions, and none is in two of them. */
export interface Standing {
  verdict: (typeof VERDICTS)[number];
  broken: number;
  unread: number;
  unclear: number;
  kept: number;
}

export function standingOf({ chances, unjudged, candidates }: Counted): Standing {
  const states = [...groupBy(candidates, ({ session }) => session).values()].map(stateOf);
  const [broken = 0, unread = 0, unclear = 0] = VERDICTS.map((name) => states.filter((state) => state === name).length);
  const counts = { broken, unread, unclear, kept: chances.length - broken - unread - unclear };
  const verdict = (["broken", "unread", "unclear", "kept"] as const).find((name) => counts[name] > 0);
  return { verdict: verdict ?? (unjudged.length ? "unclear" : "never applicable"), ...counts };
}

export function standingText(rule: Counted): string {
  const { verdict, ...counts } = standingOf(rule);
  if (verdict === "never applicable") return verdict;
  const leads = { broken: "broken in", unread: "unread candidates in", unclear: "unclear in", kept: "kept in" };
  const [first, ...others] = (["broken", "unread", "unclear", "kept"] as const).flatMap((name) =>
    counts[name] ? `${leads[name]} ${number(counts[name])}` : [],
  );
  const judged = first && [`${first} of ${count(rule.chances.length, "session")}`, ...others].join(", ");
  const unjudged = rule.unjudged.length > 0 && `the record of ${count(rule.unjudged.length, "session")} cannot tell`;
  return [judged, unjudged].filter(Boolean).join("; ");
}

/** Those that could still change the count: one breach settles its session. The latest first. */
export function candidatesToRead({ candidates }: Counted): Candidate[] {
  const settled = new Set(candidates.flatMap(({ session, reading }) => (reading === "broken" ? session : [])));
  return candidates.filter(({ session, reading }) => !reading && !settled.has(session)).sort((a, b) => b.at - a.at);
}

function stateOf(candidates: Candidate[]): Standing["verdict"] {
  const has = (reading: Candidate["reading"]): boolean => candidates.some((one) => one.reading === reading);
  if (has("broken")) return "broken";
  if (has(undefined)) return "unread";
  return has("unclear") ? "unclear" : "kept";
}
