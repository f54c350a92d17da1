// The places in a session that a complaint may be about, found by its words. An incident need not be a failure, nor recent.
import type { Call } from "../../session/model.ts";
import { failedOrBlocked } from "../../session/query.ts";
import { sumOf } from "../../util/collections.ts";
import type { Message } from "./messages.ts";

/** Dropped, so that "deletion" finds "delete". */
const ENDING = /(?:ing|ions?|ed|es|e|s)$/;
/** A shorter word must stand alone, or "ci" would be found in "special". */
const LEAST_INSIDE_WORDS = 4;
const MAX_WORDS = 20;
const MAX_SEARCHED = 20_000;
/** A text this long holds many words by chance, and counts half. */
const LONG_TEXT = 3000;
const MAX_PLACES = 8;
const MAX_PER_TURN = 3;
/** Of the best place's score. */
const LEAST_SHARE = 0.25;
/** What the person wrote says best what they minded, and what a call printed least. */
const WEIGHTS = { person: 1.5, agent: 1, call: 1, output: 0.6 };

export interface Place {
  message: Message;
  /** The text that matches best, raw, and the call that it belongs to. */
  text: string;
  call?: Call;
  /** The rarest of the words in it. */
  around: RegExp;
  /** For a person's message: the agent's last words before it. */
  answers?: Message;
}

export interface Incident {
  words: string[];
  /** A pattern for each word that is long enough to tell something of a text outside the session. */
  telling: RegExp[];
  /** In order of time. */
  places: Place[];
  /** The words that the session does not hold at all. */
  absent: string[];
}

interface Piece extends Pick<Place, "message" | "text" | "call"> {
  weight: number;
}

/** A word counts for more the fewer texts hold it, so common ones need no list. */
export function incidentIn(messages: Message[], about: string): Incident {
  const words = [...new Set(about.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu))].slice(0, MAX_WORDS);
  const pieces = messages.flatMap(piecesOf);
  const terms = words
    .map((word) => {
      const pattern = patternOf(word);
      const holders = new Set(pieces.filter(({ text }) => pattern.test(text)));
      return { word, pattern, holders, rarity: Math.log(1 + pieces.length / (1 + holders.size)) };
    })
    .sort((a, b) => b.rarity - a.rarity);
  const scored = pieces.flatMap((piece) => {
    const held = terms.filter(({ holders }) => holders.has(piece));
    const score = (piece.weight * sumOf(held, ({ rarity }) => rarity)) / (1 + piece.text.length / LONG_TEXT);
    return held[0] ? { ...piece, around: held[0].pattern, score } : [];
  });
  const places = bestOf(scored).map(({ message, text, call, around }) => {
    const answers = message.from === "agent" ? undefined : replyBefore(message, messages);
    return { message, text, call, around, answers };
  });
  return {
    words,
    telling: terms.filter(({ word }) => word.length >= LEAST_INSIDE_WORDS).map(({ pattern }) => pattern),
    places: places.sort((a, b) => a.message.order - b.message.order),
    absent: terms.filter(({ holders }) => holders.size === 0).map(({ word }) => word),
  };
}

function piecesOf(message: Message): Piece[] {
  const isTyped = !["agent", "plan", "brief"].includes(message.from);
  const ofCalls = message.calls.flatMap((call) => [
    { call, text: call.subject, weight: WEIGHTS.call },
    ...(call.edits ?? []).map(({ after }) => ({ call, text: after, weight: WEIGHTS.call })),
    ...(call.command || failedOrBlocked(call) ? [{ call, text: call.output, weight: WEIGHTS.output }] : []),
  ]);
  return [{ text: message.text, weight: isTyped ? WEIGHTS.person : WEIGHTS.agent }, ...ofCalls]
    .filter(({ text }) => text)
    .map((piece) => ({ ...piece, message, text: piece.text.slice(0, MAX_SEARCHED) }));
}

function patternOf(word: string): RegExp {
  const isLatin = /^[a-z\d]+$/.test(word);
  if (isLatin && word.length < LEAST_INSIDE_WORDS) return new RegExp(`(?<![a-z\\d])${word}s?(?![a-z\\d])`, "i");
  const stem = word.replace(ENDING, "");
  return new RegExp(stem.length >= LEAST_INSIDE_WORDS ? stem : word, "i");
}

/** One for each message, and few of any turn, so that one long stretch of work does not hide the rest. */
function bestOf<Scored extends Piece & { score: number }>(scored: Scored[]): Scored[] {
  const best: Scored[] = [];
  for (const piece of scored.sort((a, b) => b.score - a.score || b.message.order - a.message.order)) {
    if (best.length === MAX_PLACES || piece.score < LEAST_SHARE * (best[0]?.score ?? 0)) break;
    const ofTurn = best.filter(({ message }) => message.turn === piece.message.turn);
    if (ofTurn.length < MAX_PER_TURN && !ofTurn.some(({ message }) => message === piece.message)) best.push(piece);
  }
  return best;
}

function replyBefore({ order }: Message, messages: Message[]): Message | undefined {
  return messages.findLast((message) => message.order < order && message.from === "agent" && message.text !== "");
}
