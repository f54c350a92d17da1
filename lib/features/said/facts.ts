// What is kept of each message that a person typed: where it stands, what surrounds it and what its turn took.
// This is a stored format (docs/formats.md), and holds none of their words.
import * as z from "zod";
import { usageTotalsOf, usageTotalsSchema } from "../../session/cost.ts";
import { markOf, type Quoter, quoteSchema } from "../../session/marks.ts";
import type { HumanMessage, Placed, Session, Step, Turn } from "../../session/model.ts";
import { filesEdited, stepsOf } from "../../session/query.ts";
import { activeTime } from "../../session/time.ts";
import { firstIndexWhere, flatMap, groupBy } from "../../util/collections.ts";
import { pastedFailureIn } from "../claims/reported-failures.ts";

/**
 * What the record shows around a message. It follows a claim of `done`, a call that was `refused` or an `interrupt`;
 * it holds the output of a `failing` check; its turn `reedited` a file that the turn before had edited.
 */
export const SIGNS = ["done", "refused", "interrupt", "failing", "reedited"] as const;
export type Sign = (typeof SIGNS)[number];

/** How the agent opens a reply that hands work over. */
const SAYS_DONE =
  /(?<!\b(?:not|n't|be|once|when|until|if) (?:\w+ )?)\b(?:done|complete[d]?|finished|fixed|implemented|resolved|all set|is ready|now works?)\b/i;
const OPENING = 240;
/** The reader's stand-in for a picture, which the transcript does not hold as text. */
const IMAGE = /\n?^\[image\]$\n?/m;
/** A prompt that the next one starts with was sent too early, unless it is so short that this is chance. */
const MIN_RESENT_START = 20;

export function typedSchema() {
  return z.array(
    z.object({
      mark: z.string(),
      cite: z.string(),
      at: z.number(),
      kind: z.string(),
      /** Its words, in the pieces in which the transcript holds them. */
      quotes: z.array(quoteSchema()),
      image: z.boolean().optional(),
      signs: z.array(z.enum(SIGNS)).optional(),
      /** Of the turn that it opened, subagents included. */
      turn: z.object({ ms: z.number(), usage: usageTotalsSchema() }).optional(),
    }),
  );
}

export type Typed = z.output<ReturnType<typeof typedSchema>>[number];

/** `claims` are the agent's statements that a check passes. */
export function typedIn(session: Session, quote: Quoter, claims: Placed[]): Typed[] {
  const stepsByTurn = groupBy(stepsOf(session), ({ turn }) => turn);
  const stepsIn = (turn?: Turn): Step[] => (turn && stepsByTurn.get(turn.turn)) ?? [];
  const editedIn = (turn?: Turn): string[] => filesEdited(flatMap(stepsIn(turn), ({ calls }) => calls));
  const claimed = new Set(claims.filter(({ agentId }) => !agentId).map(({ cite }) => cite));
  const own = new Set(session.turns.filter(isOwn).map(({ turn }) => turn));
  const messages = withoutResent(session, stepsIn).filter(({ turn }) => !own.has(turn));
  const stops = stopsIn(session);
  const perRecord = new Map<string, number>();

  return messages.map((message): Typed => {
    const { cite, at, kind, text, uuid } = message;
    // The answers to several questions share one record.
    const place = perRecord.get(uuid) ?? 0;
    perRecord.set(uuid, place + 1);
    const index = firstIndexWhere(session.turns, ({ turn }) => turn >= message.turn);
    const opened = opensTurn(message) ? session.turns[index] : undefined;
    const before = opened && session.turns.findLast((turn, other) => other < index && turn.steps.length > 0);
    const editedBefore = new Set(editedIn(before));
    const shows: Record<Sign, unknown> = {
      done: before && endsInClaimOfDone(before, claimed),
      refused: stops.refusalBefore(message),
      interrupt: stops.interruptBefore(message),
      failing: pastedFailureIn(text),
      reedited: editedBefore.size > 0 && editedIn(opened).some((file) => editedBefore.has(file)),
    };
    const signs = SIGNS.filter((sign) => shows[sign]);
    return {
      ...{ mark: markOf(message, String(place)), cite, at, kind },
      quotes: piecesOf(message).map((piece) => quote({ cite, text: piece })),
      image: IMAGE.test(text) || undefined,
      signs: signs.length ? signs : undefined,
      turn: opened && costOf(session, stepsIn(opened), opened.at, session.turns[index + 1]?.at),
    };
  });
}

function opensTurn({ kind }: HumanMessage): boolean {
  return kind === "prompt" || kind === "command";
}

/** Opened by one of afteraction's commands, or spent on nothing but afteraction, as after a yes to a proposal. */
function isOwn({ own, steps }: Turn): boolean {
  const calls = flatMap(steps, (step) => step.calls);
  return own === true || (calls.length > 0 && calls.every((call) => call.own));
}

/** Without each prompt that got nowhere and was sent again, as it was or with more words. */
function withoutResent({ human, turns }: Session, stepsIn: (turn?: Turn) => Step[]): HumanMessage[] {
  const byNumber = new Map(turns.map((turn) => [turn.turn, turn]));
  const prompts = human.filter((message) => opensTurn(message) || message.kind === "blocked");
  const resent = prompts.filter((message, index) => {
    const [text, next] = [message.text.trim(), prompts[index + 1]?.text.trim()];
    if (next !== text && !(text.length >= MIN_RESENT_START && next?.startsWith(text))) return false;
    const turn = byNumber.get(message.turn);
    return message.kind === "blocked" || turn?.rewound || !hasGotSomewhere(stepsIn(turn), turn);
  });
  const dropped = new Set(resent);
  return human.filter((message) => !message.agentId && message.text.trim() !== "" && !dropped.has(message));
}

/** The agent changed something, or came to the end of its reply. */
function hasGotSomewhere(steps: Step[], turn?: Turn): boolean {
  const last = turn?.steps.at(-1);
  const hasReplied = last?.calls.length === 0 && last.remarks.some(({ kind }) => kind === "said");
  const hasActed = steps.some(({ calls }) =>
    calls.some(({ kind, outcome }) => (kind === "edit" || kind === "shell") && outcome === "ok"),
  );
  return hasReplied || hasActed;
}

function endsInClaimOfDone({ steps }: Turn, claimed: Set<string>): boolean {
  const last = steps.at(-1);
  if (!last || last.calls.length > 0 || !steps.some(({ calls }) => calls.length > 0)) return false;
  const reply = last.remarks.find(({ kind }) => kind === "said")?.text ?? "";
  return claimed.has(last.cite) || SAYS_DONE.test(reply.slice(0, OPENING));
}

/** Whether the person stopped the agent with no step of the agent's between that and a message. */
function stopsIn({ main, events }: Session): Record<"refusalBefore" | "interruptBefore", (at: Placed) => boolean> {
  const stepBefore = (order: number): Step | undefined =>
    main.steps[firstIndexWhere(main.steps, (step) => step.order > order) - 1];
  const interrupts = events.filter(({ kind, agentId }) => kind === "interrupt" && !agentId);
  return {
    refusalBefore: ({ order }) => stepBefore(order)?.calls.some(({ outcome }) => outcome === "refused") ?? false,
    interruptBefore: ({ order }) =>
      interrupts.some((event) => event.order < order && stepBefore(event.order) === stepBefore(order)),
  };
}

/** A piece that stands in the transcript as it is can be read later without parsing the file. */
function piecesOf({ kind, text }: HumanMessage): string[] {
  const parts = kind === "command" || kind === "builtin" ? (/^(\S+) (.*)$/s.exec(text)?.slice(1) ?? [text]) : [text];
  return flatMap(parts, (part) => part.split(IMAGE)).filter((piece) => piece.trim() !== "");
}

function costOf(session: Session, steps: Step[], from: number, to = Infinity): Typed["turn"] {
  return { ms: activeTime(session, [{ from, to }]), usage: usageTotalsOf(steps) };
}
