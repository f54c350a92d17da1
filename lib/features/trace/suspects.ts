// "Where to look": the places where the record shows trouble.
// A person's objections are not detected; the reader finds them in their words.

import { costText } from "../../output/cost.ts";
import { pathCode } from "../../output/session-frame.ts";
import { citeRange } from "../../session/citation.ts";
import type { Call, Placed, Session } from "../../session/model.ts";
import { failedOrBlocked, workOf } from "../../session/query.ts";
import { count, firstFew } from "../../util/format.ts";
import type { Backtrack, Ending } from "../backtrack/backtrack.ts";
import type { Comparison } from "../backtrack/comparison.ts";
import { causeOf, causeText, citeOf } from "../backtrack/describe.ts";
import { looseEndText } from "../claims/loose-end-text.ts";
import { bypassLine, claimLine } from "../claims/markdown.ts";
import { failedCallText } from "./calls.ts";
import type { Outline, Spike, Streak } from "./outline.ts";

const MAX_CITES = 12;
const MAX_SUBJECT = 70;
const MAX_CAUSE = 200;
const SLIP_MS = 30_000;
/** Up to this many slips keep their own lines. */
const FEW_SLIPS = 2;

const ENDING_NOTES: Record<Ending, string> = {
  fixed: ", fixed",
  sidestepped: ", got around",
  open: ", never resolved",
  unclear: ", ending unclear",
};

interface Suspect {
  place: Placed;
  text: string;
}

/** List items for the whole session, or for one turn. */
export function suspectLines(outline: Outline, history: Comparison | undefined, turn?: number): string[] {
  const { session, backtracks, streaks, unsupportedClaims, bypasses, looseEnds } = outline;
  const here = (place: Pick<Placed, "turn">): boolean => turn === undefined || place.turn === turn;
  const inStreaks = new Set(streaks.map(({ backtrack }) => backtrack));
  const ofCalls = (calls: [Call, ...Call[]], text: string): Suspect => {
    const others = history?.seenIn(calls) ?? 0;
    const seen = others ? ` · **seen in ${count(others, "other session")}**` : "";
    return { place: calls.find(here) ?? calls[0], text: text + seen };
  };
  const slips = backtracks.filter((one) => isSlip(one) && !inStreaks.has(one) && !history?.seenIn(one.attempts));
  const folded = new Set(turn === undefined && slips.length > FEW_SLIPS ? slips : []);
  const all: Suspect[] = [
    ...backtracks
      .filter((backtrack) => !folded.has(backtrack))
      .map((backtrack) => ofCalls(backtrack.attempts, backtrackText(session, backtrack, inStreaks.has(backtrack)))),
    ...streaks.flatMap((streak) => (streak.backtrack ? [] : ofCalls(streak.failures, streakText(session, streak)))),
    ...unsupportedClaims.map((claim) => ({ place: claim, text: claimLine(claim) })),
    ...bypasses.map((bypass) => ({ place: bypass.call, text: bypassLine(bypass) })),
    ...looseEnds.map((end) => ({ place: end.place, text: `**Loose end:** ${looseEndText(session, end)}` })),
  ].filter(({ place }) => here(place));
  // Parallel calls that fail alike are one thing to look at.
  const suspects = [...new Map(all.map((suspect) => [suspect.text, suspect])).values()];
  return [
    ...suspects.sort((a, b) => a.place.at - b.place.at).map(({ text }) => text),
    ...(folded.size ? [`Quick retries, fixed with no edit: ${[...folded].map(citeOf).join(", ")}`] : []),
    ...spikeLines(outline.spikes.filter(here)),
  ].map((line) => `- ${line}`);
}

/** List items that cite what the outline shows turn by turn, for an output that does not. */
export function eventLines(outline: Outline, turn?: number): string[] {
  const { session, backtracks, streaks } = outline;
  const here = (place: Placed): boolean => turn === undefined || place.turn === turn;
  const listed = new Set<Call>([
    ...backtracks.flatMap(({ attempts }) => attempts),
    ...streaks.flatMap(({ failures }) => failures),
  ]);
  const calls = workOf(session).filter(here);
  const events = session.events.filter((event) => here(event) && !event.agentId);
  const groups: [string, Placed[]][] = [
    ["Interrupted by the person", events.filter(({ kind }) => kind === "interrupt")],
    ["Refused by the person", calls.filter(({ outcome }) => outcome === "refused")],
    ["The person spoke in mid-turn", session.human.filter((message) => here(message) && message.kind === "mid-turn")],
    ["Rewound", session.turns.filter((turn) => here(turn) && turn.rewound)],
    ["Hook feedback", events.filter(({ kind }) => kind === "hook-feedback")],
    ["Other failed or blocked calls", calls.filter((call) => failedOrBlocked(call) && !listed.has(call))],
  ];
  return groups.flatMap(([label, places]) => citesLine(label, places)).map((line) => `- ${line}`);
}

/** The next try put it right, and nothing had to change. */
function isSlip({ type, ending, attempts, calls, activeMs }: Backtrack): boolean {
  const isQuick = attempts.length <= 2 && activeMs < SLIP_MS;
  return type === "failure_retry" && ending === "fixed" && isQuick && !calls.some(({ edits }) => edits?.length);
}

function backtrackText(session: Session, backtrack: Backtrack, isStreak: boolean): string {
  const { type, attempts, ending, file } = backtrack;
  const [first] = attempts;
  if (type === "iteration_struggle") {
    return `${citeOf(backtrack)} **rework:** ${count(attempts.length, "edit")} of ${pathCode(session, file ?? first.subject)}`;
  }
  const label = isStreak ? `error streak of ${attempts.length}` : "retry";
  const problem = `${failedCallText(session, first, MAX_SUBJECT)} → ${causeText(backtrack, MAX_CAUSE) || "no output"}`;
  return `${citeOf(backtrack)} **${label}${ENDING_NOTES[ending]}:** ${problem}`;
}

function streakText(session: Session, { failures }: Streak): string {
  const [first] = failures;
  const range = citeRange(first.cite, (failures.at(-1) ?? first).cite);
  const problem = `${causeOf(first, MAX_CAUSE)}, first from ${failedCallText(session, first, MAX_SUBJECT)}`;
  return `${range} **error streak of ${failures.length}, with one cause:** ${problem}`;
}

function citesLine(label: string, places: Placed[]): string[] {
  return places.length ? [`${label}: ${firstFew([...new Set(places.map(({ cite }) => cite))], MAX_CITES)}`] : [];
}

function spikeLines(spikes: Spike[]): string[] {
  const texts = spikes
    .toSorted((a, b) => b.times - a.times)
    .map(({ of, cite, spend }) => (of === "turn" ? `turn ${cite} (${costText(spend)})` : `step ${cite}`));
  return texts.length ? [`Cost spikes without a successful edit: ${firstFew(texts, 5)}`] : [];
}
