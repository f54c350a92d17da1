// The stretch of a session that a citation or a message id stands for, and the labels for who spoke and what happened.
import { citeRange, openCitation, parseCitation } from "../../../session/citation.ts";
import type { Call, Placed, Session, Step, Turn } from "../../../session/model.ts";
import { type Note, placesOf } from "../../../session/places.ts";
import { shortId, stepsOf } from "../../../session/query.ts";
import { UserError } from "../../../util/user-error.ts";

/** A turn stands for its prompt here. */
export type Entry = Turn | Step;

export interface Exchange {
  cite: string;
  before: Entry[];
  cited: Entry[];
  after: Entry[];
}

const MIN_ID_PREFIX = 8;

export const OPENER_LABELS: Record<Turn["opener"], string> = {
  prompt: "Person",
  command: "Person's command",
  plan: "Approved plan, written by the agent",
  brief: "Brief, written by another agent",
  start: "Before any prompt",
};

export const NOTE_LABELS: Record<Note["kind"], string> = {
  prompt: "Person",
  command: "Person's command",
  "mid-turn": "Person, mid-turn",
  feedback: "Person's feedback",
  answer: "Person's answer",
  builtin: "Person's command",
  shell: "Person's shell command",
  blocked: "Person's prompt, blocked by a hook",
  interrupt: "Interrupted by the person",
  rewind: "Rewind",
  compaction: "Compaction",
  "api-error": "API error",
  "hook-feedback": "Hook feedback",
  "hook-error": "Hook error",
  "task-notice": "Background task",
};

export function exchangeAt(session: Session, citation: string, context = 0): Exchange {
  const { prompts, steps } = openCitation(session, withinItsTurn(session, citation));
  const cited = inOrder([...prompts, ...steps]);
  const thread = threadOf(session, cited[0]?.agentId);
  const start = cited[0] ? thread.indexOf(cited[0]) : 0;
  const end = start + cited.length;
  return {
    cite: citeRange(cited[0]?.cite ?? citation, cited.at(-1)?.cite ?? citation),
    before: thread.slice(Math.max(0, start - context), start),
    cited,
    after: thread.slice(end, end + context),
  };
}

/** A whole turn, each subagent's steps following the step that started it. The next prompt shows how it was taken. */
export function turnExchange(session: Session, number: number): Exchange {
  const { prompts } = openCitation(session, `#${number}`);
  const { agentsAt } = placesOf(session);
  const steps = prompts.flatMap((turn) => turn.steps);
  return {
    cite: citeRange(`#${number}`, steps.at(-1)?.cite ?? `#${number}`),
    before: [],
    cited: [...prompts, ...steps.flatMap((step) => [step, ...agentsAt(step.cite).flatMap((agent) => agent.steps)])],
    after: session.turns.filter(({ turn }) => turn === number + 1),
  };
}

/** Where a record's uuid, a response's message id or a call's id stands. A unique start of one will do. */
export function citeOfId(session: Session, id: string): string | undefined {
  const steps = stepsOf(session);
  const calls = steps.flatMap((step) => step.calls);
  // Turn 0 has no record of its own.
  const prompts = session.turns.filter(({ opener }) => opener !== "start");
  const records: Placed[] = [...prompts, ...steps, ...steps.flatMap((step) => step.remarks), ...calls];
  const known = [
    ...[...records, ...session.human, ...session.events].map(({ uuid, cite }) => ({ id: uuid, cite })),
    ...steps.map(({ messageId, cite }) => ({ id: messageId, cite })),
    ...calls,
  ];
  const exact = known.find((candidate) => candidate.id === id);
  if (exact || id.length < MIN_ID_PREFIX) return exact?.cite;
  const cites = new Set(known.flatMap((candidate) => (candidate.id.startsWith(id) ? candidate.cite : [])));
  if (cites.size <= 1) return [...cites][0];
  throw new UserError(`"${id}" starts ids at ${cites.size} places in session ${shortId(session)}. Give more of it.`);
}

export function outcomeText({ outcome, hidden, reason }: Pick<Call, "outcome" | "hidden" | "reason">): string {
  if (outcome === "failed" && hidden) return "failed by its output, though not marked as an error";
  if (outcome === "refused") return "refused by the person";
  return outcome === "blocked" && reason ? `blocked by a ${reason}` : outcome;
}

/** A label with the words that go with it, if there are any. */
export function labelled(label: string, words: string): string {
  return words ? `**${label}:** ${words}` : `**${label}**`;
}

/** A range that runs past its last turn's end stops there. */
function withinItsTurn({ turns }: Session, citation: string): string {
  const to = parseCitation(citation)?.to;
  const last = turns.find(({ turn }) => turn === to?.turn)?.steps.length ?? 0;
  return !to?.agent && last > 0 && (to?.step ?? 0) > last ? citation.trim().replace(/\d+$/, String(last)) : citation;
}

function threadOf(session: Session, agentId: string | undefined): Entry[] {
  const agent = session.agents.find(({ id }) => id === agentId);
  return agent ? agent.steps : inOrder([...session.turns, ...session.main.steps]);
}

function inOrder(entries: Entry[]): Entry[] {
  return entries.sort((a, b) => a.order - b.order);
}
