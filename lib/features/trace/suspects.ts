// "Where to look": the places where the record shows trouble, and the short wording of calls that the outline shares.
// A person's objections are not detected; the reader finds them in their words.

import { win32 } from "node:path";
import { costText } from "../../output/cost.ts";
import { code } from "../../output/markdown.ts";
import { pathCode } from "../../output/session-frame.ts";
import { citeRange } from "../../session/citation.ts";
import type { Call, Placed, Session, ToolKind } from "../../session/model.ts";
import { callsOf, failedOrBlocked, workOf } from "../../session/query.ts";
import { gistOf } from "../../shell/segment.ts";
import { sumOf } from "../../util/collections.ts";
import { count, firstFew } from "../../util/format.ts";
import type { Backtrack, Ending } from "../backtrack/backtrack.ts";
import type { Comparison } from "../backtrack/comparison.ts";
import { callText, causeOf, causeText, citeOf, toolName } from "../backtrack/describe.ts";
import { bypassLine, claimLine } from "../claims/markdown.ts";
import { failingPart, typedOf } from "../patterns/incident.ts";
import type { Outline, Spike, Streak } from "./outline.ts";

const MAX_LISTED = 15;
const MAX_CITES = 12;
const MAX_SUBJECT = 80;
const MAX_CAUSE = 140;

const ENDING_NOTES: Record<Ending, string> = {
  fixed: "",
  sidestepped: ", got around",
  open: ", never resolved",
  unclear: ", ending unclear",
};

interface Suspect {
  place: Placed;
  /** The heavier ones are kept when there are too many to list. */
  weight: number;
  text: string;
}

/** Where only some calls can be named, they are taken in this order. Other kinds go by their tool's name. */
const VERBS = new Map<ToolKind, string>([
  ["edit", "edited"],
  ["shell", "ran"],
  ["skill", "used the skill"],
  ["agent", "delegated"],
  ["read", "read"],
  ["search", "searched"],
  ["web", "looked up"],
]);
const KINDS = [...VERBS.keys()];
const MAX_VERBS = 6;
const LEADING_CD = /^cd \S{1,400} ?&& ?/;

export type FileName = (file: string) => string;

/** List items for the whole session, or for one turn. */
export function suspectLines(outline: Outline, history: Comparison | undefined, turn?: number): string[] {
  const { session, backtracks, streaks, unsupportedClaims, bypasses } = outline;
  const here = (place: Pick<Placed, "turn">): boolean => turn === undefined || place.turn === turn;
  const inStreaks = new Set(streaks.map(({ backtrack }) => backtrack));
  const ofCalls = (calls: [Call, ...Call[]], text: string): Suspect => {
    const others = history?.seenIn(calls) ?? 0;
    const seen = others ? ` · **seen in ${count(others, "other session")}**` : "";
    return { place: calls.find(here) ?? calls[0], weight: calls.length + others, text: text + seen };
  };
  const all: Suspect[] = [
    ...backtracks.map((backtrack) =>
      ofCalls(backtrack.attempts, backtrackText(session, backtrack, inStreaks.has(backtrack))),
    ),
    ...streaks.flatMap((streak) => (streak.backtrack ? [] : ofCalls(streak.failures, streakText(streak)))),
    ...unsupportedClaims.map((claim) => ({ place: claim, weight: 3, text: claimLine(claim) })),
    ...bypasses.map((bypass) => ({ place: bypass.call, weight: 4, text: bypassLine(bypass) })),
  ].filter(({ place }) => here(place));
  // Parallel calls that fail alike are one thing to look at.
  const suspects = [...new Map(all.map((suspect) => [suspect.text, suspect])).values()];
  const kept = suspects.toSorted((a, b) => b.weight - a.weight).slice(0, MAX_LISTED);
  const rest = suspects.filter((suspect) => !kept.includes(suspect)).map(({ place }) => place);
  return [
    ...kept.sort((a, b) => a.place.at - b.place.at).map(({ text }) => text),
    ...citesLine("More of these", rest),
    ...eventLines(outline, here),
    ...spikeLines(outline.spikes.filter(here)),
  ].map((line) => `- ${line}`);
}

/** A file goes by its bare name unless another of the session's files shares it. */
export function fileNamesIn(session: Session): FileName {
  const filesPerName = new Map<string, number>();
  for (const file of new Set(callsOf(session).flatMap(filesOf))) {
    filesPerName.set(win32.basename(file), (filesPerName.get(win32.basename(file)) ?? 0) + 1);
  }
  return (file) => pathCode(session, filesPerName.get(win32.basename(file)) === 1 ? win32.basename(file) : file);
}

/** "edited `cart.js`; ran ×3". All calls are counted, and at most `named` subjects given, each in `max` characters. */
export function callsText(calls: Call[], fileName: FileName, named: number, max: number): string {
  const verbOf = (call: Call): string => VERBS.get(call.kind) ?? toolName(call);
  const rank = ({ kind }: Call): number => (VERBS.has(kind) ? KINDS.indexOf(kind) : KINDS.length);
  const verbs = [...new Set(calls.map(verbOf))];
  const subjectsBy = new Map(verbs.map((verb) => [verb, new Set<string>()]));
  for (const call of calls.toSorted((a, b) => rank(a) - rank(b))) {
    const subjects = subjectsBy.get(verbOf(call));
    const left = named - sumOf(subjectsBy.values(), ({ size }) => size);
    if (left <= 0) break;
    if (!subjects || call.kind === "notes" || !call.subject) continue;
    const files = filesOf(call).slice(0, left).map(fileName);
    for (const text of files.length ? files : [code(gistOf(call.subject).replace(LEADING_CD, ""), max)])
      subjects.add(text);
  }
  const texts = verbs.slice(0, MAX_VERBS).map((verb) => {
    const its = calls.filter((call) => verbOf(call) === verb);
    const subjects = [...(subjectsBy.get(verb) ?? [])];
    const partly = subjects.length > 0 && new Set(its.map(({ subject }) => subject)).size > subjects.length;
    const times = its.length > subjects.length && (its.length > 1 || VERBS.has(its[0]?.kind ?? "other"));
    return [verb, times && `×${its.length}`, subjects.join(", ") + (partly ? ", …" : "")].filter(Boolean).join(" ");
  });
  return [...texts, ...(verbs.length > MAX_VERBS ? ["…"] : [])].join("; ");
}

/** Of a command line too long to show, the part that failed says more than its start. */
export function failedCallText(session: Session, call: Call, max: number): string {
  const command = gistOf(call.command ?? "");
  const part = call.outcome === "failed" && command.length > max ? failingPart(call) : undefined;
  const hidden = part && !command.slice(0, max / 2).includes(part.path);
  return hidden ? code(`… ${typedOf(part)}`, max) : callText(session, call, max);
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

function streakText({ failures }: Streak): string {
  const [first] = failures;
  const range = citeRange(first.cite, (failures.at(-1) ?? first).cite);
  return `${range} **error streak of ${failures.length}, with one cause:** ${causeOf(first, MAX_CAUSE)}`;
}

function eventLines({ session, backtracks, streaks }: Outline, here: (place: Placed) => boolean): string[] {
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
  return groups.flatMap(([label, places]) => citesLine(label, places));
}

function citesLine(label: string, places: Placed[]): string[] {
  return places.length ? [`${label}: ${firstFew([...new Set(places.map(({ cite }) => cite))], MAX_CITES)}`] : [];
}

function spikeLines(spikes: Spike[]): string[] {
  const texts = spikes
    .toSorted((a, b) => b.times - a.times)
    .map(({ of, cite, spend }) => `${of} ${cite} (${costText(spend)})`);
  return texts.length ? [`Cost spikes without a successful edit: ${firstFew(texts, 5)}`] : [];
}

function filesOf({ file, edits }: Call): string[] {
  return edits?.map((edit) => edit.file) ?? (file ? [file] : []);
}
