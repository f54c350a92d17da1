// What the picture points at: on the timeline, in the list below it, and in the exchange.

import { code } from "../../output/markdown.ts";
import type { Call, HumanMessage, Placed, Session } from "../../session/model.ts";
import type { Note } from "../../session/places.ts";
import { workOf } from "../../session/query.ts";
import type { Backtrack, BacktrackType, Ending } from "../backtrack/backtrack.ts";
import { callText, causeText, citeOf, sizeOf } from "../backtrack/describe.ts";
import type { BacktrackReport } from "../backtrack/report.ts";
import { endingLabel, endingText } from "../backtrack/what-worked.ts";
import type { Bypass } from "../claims/bypasses.ts";
import type { Claim } from "../claims/claims.ts";
import { looseEndText } from "../claims/loose-end-text.ts";
import type { LooseEnd } from "../claims/unchecked.ts";
import { NOTE_LABELS } from "../trace/view/exchange.ts";
import { type Content, citeLink, html, icon, linkedProse, pill } from "./html.ts";

export interface Finding {
  kind: "backtrack" | "person" | "claim" | "bypass" | "loose-end";
  place: Placed;
  /** The call, remark or note that is brought into view. */
  part: Placed;
  /** What opens when it is chosen: its place, or a range that starts there. */
  cite: string;
  title: string;
  /** How it ended. */
  state?: Content;
  /** In Markdown. */
  lines: string[];
}

const MAX_QUOTE = 200;
const TYPE_NAMES: Record<BacktrackType, string> = {
  failure_retry: "Retry",
  debugging_loop: "Debugging loop",
  iteration_struggle: "Reworked edits",
};
const ENDING_TONES: Record<Ending, string> = { fixed: "good", sidestepped: "claim", open: "failed", unclear: "run" };
const LOOSE_END_TITLES: Record<LooseEnd["kind"], string> = {
  unchecked: "Unchecked code",
  "over-red": "Went on over a failing check",
  "red-ci": "CI was red",
  "pasted-failure": "The person pasted a failure",
};
const REPLIES: HumanMessage["kind"][] = ["prompt", "command", "mid-turn"];
/** What a person does unasked, to change the course of work that is under way. */
const INTERVENTIONS: Note["kind"][] = ["mid-turn", "feedback", "interrupt", "rewind"];

/** In the order they happened. */
export function findingsOf(report: BacktrackReport): Finding[] {
  const { session, backtracks, unsupportedClaims, bypasses, blockedBypasses, looseEnds } = report;
  return [
    ...backtracks.map((backtrack) => backtrackFinding(report, backtrack)),
    ...interventionsIn(session),
    ...unsupportedClaims.map(claimFinding),
    ...[...bypasses, ...blockedBypasses].map(bypassFinding),
    ...looseEnds.map((end) => looseEndFinding(session, end)),
  ].sort((a, b) => a.place.at - b.place.at);
}

export function backtrackTitle(backtrack: Backtrack): string {
  return `${backtrack.number}. ${TYPE_NAMES[backtrack.type]}: ${sizeOf(backtrack)}`;
}

/** Edits that were reworked had no failure to end, and another tool's record does not say how one ended. */
export function knownEndingOf(session: Session, { type, ending }: Backtrack): Ending | undefined {
  return type === "iteration_struggle" || session.reported ? undefined : ending;
}

/** The call that printed its cause, which need not be the first attempt. */
export function shownPartOf({ cause, attempts: [first], last }: Backtrack): Call {
  return cause && cause.call.order <= last.order ? cause.call : first;
}

export function findingItem({ kind, cite, part, title, state, lines }: Finding): Content {
  return html`<li class="item finding" data-cite="${cite}" data-part="${part.order}">
    <h3>${icon(kind)} <span>${title} ${state}</span> ${citeLink(cite)}</h3>
    ${lines.map((line) => html`<p>${linkedProse(line)}</p>`)}
  </li>`;
}

function findingAt(kind: Finding["kind"], place: Placed, title: string, ...lines: (string | undefined)[]): Finding {
  return { kind, place, part: place, cite: place.cite, title, lines: lines.flatMap((line) => line || []) };
}

function backtrackFinding(report: BacktrackReport, backtrack: Backtrack): Finding {
  const [first] = backtrack.attempts;
  const cause = backtrack.cause ? `: ${causeText(backtrack)}` : "";
  const ending = knownEndingOf(report.session, backtrack);
  const lines = [
    `${callText(report.session, first, 80)}${cause}`,
    `${endingLabel(backtrack)}: ${endingText(report, backtrack)}`,
  ];
  return {
    ...findingAt("backtrack", first, backtrackTitle(backtrack), ...lines),
    part: shownPartOf(backtrack),
    cite: citeOf(backtrack),
    state: ending && pill(ENDING_TONES[ending], ending),
  };
}

function interventionsIn(session: Session): Finding[] {
  const notes = [...session.human, ...session.events].filter(({ kind }) => INTERVENTIONS.includes(kind));
  const refusals = new Map(workOf(session).flatMap((call) => (call.outcome === "refused" ? [[call.id, call]] : [])));
  const reasons = new Map(notes.map(({ callId, text }) => [callId, text]));
  return [
    // A refusal and the reason typed with it are one act.
    ...[...refusals.values()].map((call) => {
      const reason = code(reasons.get(call.id) ?? "", MAX_QUOTE) || nextWordsOf(session, call.endedAt);
      return findingAt("person", call, "Refused by the person", callText(session, call), reason);
    }),
    ...notes
      .filter(({ callId = "" }) => !refusals.has(callId))
      .map((note) => {
        const next = note.kind === "interrupt" || note.kind === "rewind" ? nextWordsOf(session, note.at) : undefined;
        return findingAt("person", note, NOTE_LABELS[note.kind], code(note.text, MAX_QUOTE), next);
      }),
  ];
}

/** What the person typed after stopping the agent, unless it had gone back to work by then. */
function nextWordsOf({ human, main }: Session, stoppedAt: number): string | undefined {
  const next = human.find(({ kind, at, text }) => at >= stoppedAt && REPLIES.includes(kind) && text.trim());
  if (!next || main.calls.some(({ at, outcome }) => at > stoppedAt && at < next.at && outcome === "ok"))
    return undefined;
  return `Then said at ${next.cite}: ${code(next.text, MAX_QUOTE)}`;
}

function claimFinding(claim: Claim): Finding {
  const { kind, status, sentence, reason, run, change } = claim;
  const grounds = [reason, run && `run at ${run.cite}`, change && `changed at ${change.cite}`].filter(Boolean);
  const lines = [code(sentence, MAX_QUOTE), `**${status}**: ${grounds.join("; ")}.`];
  return findingAt("claim", claim, `Unsupported claim about the ${kind}`, ...lines);
}

function bypassFinding({ call, what, detail, said, failed, green, blocked }: Bypass): Finding {
  const runs = [failed && `Failed at ${failed.cite}.`, green && green !== call && `Passed at ${green.cite}.`];
  const words = said && `The person had said at ${said.cite}: ${code(said.text, MAX_QUOTE)}`;
  const title = blocked ? capitalised(what) : `Bypass: ${what}`;
  return findingAt("bypass", call, title, code(detail), runs.filter(Boolean).join(" "), words);
}

function looseEndFinding(session: Session, end: LooseEnd): Finding {
  const { kind, place, putRight } = end;
  const finding = findingAt("loose-end", place, LOOSE_END_TITLES[kind], `${capitalised(looseEndText(session, end))}.`);
  return { ...finding, state: putRight && pill("good", "passed later") };
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
