// What may be said of an audited rule. Only a candidate that was read counts against it, and one that was not keeps it
// from being called kept.
import { groupBy } from "../../util/collections.ts";
import { count, number } from "../../util/format.ts";
import type { Candidate, RuleResult } from "./memory.ts";

/** What a session that had the chance can come to. One whose candidates were all excused did not keep the rule. */
export const STATES = ["broken", "unread", "unclear", "kept", "excused"] as const;
/** The most pressing first. */
export const VERDICTS = ["never loaded", ...STATES, "never applicable"] as const;

type State = (typeof STATES)[number];
type Counted = Pick<RuleResult, "chances" | "unjudged" | "candidates" | "loaded">;

/** The numbers are of sessions, and none is in two of them. */
export interface Standing extends Record<State, number> {
  verdict: (typeof VERDICTS)[number];
}

export function standingOf({ chances, unjudged, candidates, loaded }: Counted): Standing {
  const states = [...groupBy(candidates, ({ session }) => session).values()].map(stateOf);
  const sessionsIn = (state: State): number => states.filter((one) => one === state).length;
  const counts = {
    broken: sessionsIn("broken"),
    unread: sessionsIn("unread"),
    unclear: sessionsIn("unclear"),
    kept: chances.length - states.length,
    excused: sessionsIn("excused"),
  };
  const verdict = loaded || counts.broken ? STATES.find((state) => counts[state] > 0) : "never loaded";
  return { verdict: verdict ?? (unjudged.length ? "unclear" : "never applicable"), ...counts };
}

export function standingText(rule: Counted): string {
  const { verdict, ...counts } = standingOf(rule);
  const total = count(rule.chances.length, "session");
  const [first, ...others] = STATES.flatMap((state) =>
    counts[state] ? `${state === "unread" ? "unread candidates" : state} in ${number(counts[state])}` : [],
  );
  // The agent neither breaks nor keeps a rule that it never saw, so there is nothing to read.
  const judged =
    verdict === "never loaded"
      ? `met in ${number(counts.kept)} of ${total}, by its watch alone`
      : [`${first} of ${total}`, ...others].join(", ");
  const unjudged = rule.unjudged.length > 0 && `the record of ${count(rule.unjudged.length, "session")} cannot tell`;
  return [first && judged, unjudged].filter(Boolean).join("; ") || "never applicable";
}

/** Those that could still change the count: one breach settles its session. The latest first. */
export function candidatesToRead({ candidates }: Counted): Candidate[] {
  const settled = new Set(candidates.flatMap(({ session, reading }) => (reading === "broken" ? session : [])));
  return candidates.filter(({ session, reading }) => !reading && !settled.has(session)).sort((a, b) => b.at - a.at);
}

function stateOf(candidates: Candidate[]): State {
  const has = (reading: Candidate["reading"]): boolean => candidates.some((one) => one.reading === reading);
  if (has("broken")) return "broken";
  if (has(undefined)) return "unread";
  return has("unclear") ? "unclear" : "excused";
}
