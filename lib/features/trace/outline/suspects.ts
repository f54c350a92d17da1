// "Where to look": what code can tell went wrong. What a person objected to is for the reader to see in their words.

import { pathCode } from "../../../output/session-frame.ts";
import { citeRange } from "../../../session/citation.ts";
import type { Call, Placed, Session } from "../../../session/model.ts";
import { workOf } from "../../../session/query.ts";
import { count, dollars, firstFew, number } from "../../../util/format.ts";
import type { Comparison } from "../../backtrack/comparison.ts";
import type { Backtrack } from "../../backtrack/detect/backtrack.ts";
import { causeOf, commonestCause } from "../../backtrack/output/phrases.ts";
import { bypassLine, claimLine } from "../../claims/markdown.ts";
import { failedCallText } from "./calls.ts";
import type { Outline } from "./outline.ts";
import type { Spike } from "./spikes.ts";
import { type Streak, wentWrong } from "./streaks.ts";

const MAX_LISTED = 15;
const MAX_CITES = 12;
const MAX_SUBJECT = 80;
const MAX_CAUSE = 140;

interface Suspect {
  place: Placed;
  /** The heavier ones are kept when there are too many to list. */
  weight: number;
  text: string;
}

/** List items for the whole session, or for one turn. */
export function suspectLines(outline: Outline, history: Comparison | undefined, turn?: number): string[] {
  const { session, backtracks, streaks, claims, bypasses } = outline;
  const here = (place: Pick<Placed, "turn">): boolean => turn === undefined || place.turn === turn;
  const streaky = new Set(streaks.map(({ backtrack }) => backtrack));
  const ofCalls = (calls: [Call, ...Call[]], text: string): Suspect => {
    const others = history?.seenIn(calls) ?? 0;
    const seen = others ? ` · **seen in ${count(others, "other session")}**` : "";
    return { place: calls.find(here) ?? calls[0], weight: calls.length + others, text: text + seen };
  };
  const all: Suspect[] = [
    ...backtracks.map((backtrack) =>
      ofCalls(backtrack.attempts, backtrackText(session, backtrack, streaky.has(backtrack))),
    ),
    ...streaks.flatMap((streak) => (streak.backtrack ? [] : ofCalls(streak.failures, streakText(streak)))),
    ...claims.map((claim) => ({ place: claim, weight: 3, text: claimLine(claim) })),
    ...bypasses.map((bypass) => ({ place: bypass.call, weight: 4, text: bypassLine(bypass) })),
  ].filter(({ place }) => here(place));
  // Parallel calls that fail alike are one thing to look at.
  const suspects = [...new Map(all.map((suspect) => [suspect.text, suspect])).values()];
  const kept = suspects.toSorted((a, b) => b.weight - a.weight).slice(0, MAX_LISTED);
  const rest = suspects.filter((suspect) => !kept.includes(suspect)).map(({ place }) => place);
  return [
    ...kept.sort((a, b) => a.place.at - b.place.at).map(({ text }) => text),
    ...citesLine("Lesser ones of these kinds", rest),
    ...actLines(outline, here),
    ...spikeLines(outline.spikes.filter(here)),
  ].map((line) => `- ${line}`);
}

function backtrackText(session: Session, { type, attempts, resolvedBy, file }: Backtrack, isStreak: boolean): string {
  const [first] = attempts;
  const range = citeRange(first.cite, (resolvedBy ?? attempts.at(-1) ?? first).cite);
  if (type === "iteration_struggle") {
    return `${range} **rework:** ${count(attempts.length, "edit")} of ${pathCode(session, file ?? first.subject)}`;
  }
  const label = isStreak ? `error streak of ${attempts.length}` : "retry";
  const problem = `${failedCallText(session, first, MAX_SUBJECT)} → ${commonestCause(attempts, MAX_CAUSE) || "no output"}`;
  return `${range} **${label}${resolvedBy ? "" : ", never resolved"}:** ${problem}`;
}

function streakText({ failures }: Streak): string {
  const [first] = failures;
  const range = citeRange(first.cite, (failures.at(-1) ?? first).cite);
  return `${range} **error streak of ${failures.length}, with one cause:** ${causeOf(first, MAX_CAUSE)}`;
}

function actLines({ session, backtracks, streaks }: Outline, here: (place: Placed) => boolean): string[] {
  const listed = new Set<Call>([
    ...backtracks.flatMap(({ attempts }) => attempts),
    ...streaks.flatMap(({ failures }) => failures),
  ]);
  const calls = workOf(session).filter(here);
  const events = session.events.filter((event) => here(event) && !event.agentId);
  const acts: [string, Placed[]][] = [
    ["Interrupted by the person", events.filter(({ kind }) => kind === "interrupt")],
    ["Refused by the person", calls.filter(({ outcome }) => outcome === "refused")],
    ["The person spoke in mid-turn", session.human.filter((message) => here(message) && message.kind === "mid-turn")],
    ["Rewound", session.turns.filter((turn) => here(turn) && turn.rewound)],
    ["A hook answered back", events.filter(({ kind }) => kind === "hook-feedback")],
    ["Other failed or blocked calls", calls.filter((call) => wentWrong(call) && !listed.has(call))],
  ];
  return acts.flatMap(([label, places]) => citesLine(label, places));
}

function citesLine(label: string, places: Placed[]): string[] {
  return places.length ? [`${label}: ${firstFew([...new Set(places.map(({ cite }) => cite))], MAX_CITES)}`] : [];
}

function spikeLines(spikes: Spike[]): string[] {
  const texts = spikes
    .toSorted((a, b) => b.times - a.times)
    .map(({ of, cite, spend: { usd, tokens } }) => {
      const recached = of === "step" && tokens.cacheWrite > tokens.cacheRead;
      const why = recached ? `, ${number(tokens.cacheWrite)} tokens written to the cache` : "";
      return `${of} ${cite} (${usd === null ? "unpriced" : dollars(usd)}${why})`;
    });
  return texts.length ? [`Cost spikes without a successful edit: ${firstFew(texts, 5)}`] : [];
}
