// What the picture points at: on the timeline, in the list below it, and in the exchange.

import { code } from "../../output/markdown.ts";
import type { Placed, Session } from "../../session/model.ts";
import type { Note } from "../../session/places.ts";
import { workOf } from "../../session/query.ts";
import type { Backtrack, BacktrackType } from "../backtrack/backtrack.ts";
import { callText, causeText, citeOf, sizeOf } from "../backtrack/describe.ts";
import type { BacktrackReport } from "../backtrack/report.ts";
import { endingLabel, endingText } from "../backtrack/what-worked.ts";
import type { Bypass } from "../claims/bypasses.ts";
import type { Claim } from "../claims/claims.ts";
import { NOTE_LABELS } from "../trace/view/exchange.ts";
import { type Content, citeLink, html, icon, linkedProse } from "./html.ts";

export interface Finding {
  kind: "backtrack" | "person" | "claim" | "bypass";
  place: Placed;
  /** What opens when it is chosen: its place, or a range that starts there. */
  cite: string;
  title: string;
  /** In Markdown. */
  lines: string[];
}

const MAX_QUOTE = 200;
const TYPE_NAMES: Record<BacktrackType, string> = {
  failure_retry: "Retry",
  debugging_loop: "Debugging loop",
  iteration_struggle: "Reworked edits",
};
/** What a person does unasked, to change the course of work that is under way. */
const INTERVENTIONS: Note["kind"][] = ["mid-turn", "feedback", "interrupt", "rewind"];

/** In the order they happened. */
export function findingsOf(report: BacktrackReport): Finding[] {
  const { session, backtracks, unsupportedClaims, bypasses } = report;
  return [
    ...backtracks.map((backtrack) => backtrackFinding(report, backtrack)),
    ...interventionsIn(session),
    ...unsupportedClaims.map(claimFinding),
    ...bypasses.map(bypassFinding),
  ].sort((a, b) => a.place.at - b.place.at);
}

export function backtrackTitle(backtrack: Backtrack): string {
  return `${backtrack.number}. ${TYPE_NAMES[backtrack.type]}: ${sizeOf(backtrack)}`;
}

export function findingItem({ kind, cite, title, lines }: Finding): Content {
  return html`<li class="finding" data-cite="${cite}">
    <h3>${icon(kind)} <span>${title}</span> ${citeLink(cite)}</h3>
    ${lines.map((line) => html`<p>${linkedProse(line)}</p>`)}
  </li>`;
}

function backtrackFinding(report: BacktrackReport, backtrack: Backtrack): Finding {
  const [first] = backtrack.attempts;
  const cause = backtrack.cause ? `: ${causeText(backtrack)}` : "";
  const lines = [
    `${callText(report.session, first, 80)}${cause}`,
    `${endingLabel(backtrack)}: ${endingText(report, backtrack)}`,
  ];
  return { kind: "backtrack", place: first, cite: citeOf(backtrack), title: backtrackTitle(backtrack), lines };
}

function interventionsIn(session: Session): Finding[] {
  const notes = [...session.human, ...session.events].filter(({ kind }) => INTERVENTIONS.includes(kind));
  const refusals = new Map(workOf(session).flatMap((call) => (call.outcome === "refused" ? [[call.id, call]] : [])));
  const reasons = new Map(notes.map(({ callId, text }) => [callId, text]));
  const finding = (place: Placed, title: string, ...lines: string[]): Finding => ({
    kind: "person",
    place,
    cite: place.cite,
    title,
    lines: lines.filter(Boolean),
  });
  return [
    // A refusal and the reason typed with it are one act.
    ...[...refusals.values()].map((call) =>
      finding(call, "Refused by the person", callText(session, call), code(reasons.get(call.id) ?? "", MAX_QUOTE)),
    ),
    ...notes
      .filter(({ callId = "" }) => !refusals.has(callId))
      .map((note) => finding(note, NOTE_LABELS[note.kind], code(note.text, MAX_QUOTE))),
  ];
}

function claimFinding(claim: Claim): Finding {
  const { cite, kind, status, sentence, reason, run, change } = claim;
  const grounds = [reason, run && `run at ${run.cite}`, change && `changed at ${change.cite}`].filter(Boolean);
  const lines = [code(sentence, MAX_QUOTE), `**${status}**: ${grounds.join("; ")}.`];
  return { kind: "claim", place: claim, cite, title: `Unsupported claim about the ${kind}`, lines };
}

function bypassFinding({ call, what, detail }: Bypass): Finding {
  return { kind: "bypass", place: call, cite: call.cite, title: `Bypass: ${what}`, lines: [code(detail)] };
}
