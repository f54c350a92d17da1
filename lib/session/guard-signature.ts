// A guard signs what it tells the agent. The transcript keeps that text, so it is also the record of the guard's work.
import type { Call } from "./model.ts";

export const MAX_MESSAGE = 600;

const SIGNATURE = /\[afteraction guard ([^\]\n]{1,255})\]/g;

export function signed(lesson: string, message: string): string {
  return `[afteraction guard ${lesson}] ${message}`;
}

/** The lessons whose guards speak in a text. */
export function signersOf(text: string): string[] {
  return [...text.matchAll(SIGNATURE)].flatMap((match) => match[1] ?? []);
}

/** The lessons whose guards kept a call from running. */
export function stoppedBy(call: Call): string[] {
  return call.outcome === "blocked" || call.outcome === "refused" ? signersOf(call.output) : [];
}
