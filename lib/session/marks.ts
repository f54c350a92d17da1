// How a summary points into a session without holding its text.
import * as z from "zod";
import type { Placed } from "./model.ts";

/** Enough of a random id, beside the millisecond, and too little to hold anything that needs redacting. */
const ID_TAIL = 10;

export interface Marked {
  mark: string;
}

/** What tells an item from every other one, in any session, but not from a fork's copy of it. */
export function markOf({ uuid, at }: Pick<Placed, "uuid" | "at">, detail = ""): string {
  return `${at} ${idTail(uuid)} ${idTail(detail)}`;
}

export function idTail(id: string): string {
  return id.slice(-ID_TAIL);
}

/** Where a person's words stand, so that they can be read from the transcript and need never be stored. */
export function quoteSchema() {
  const range = z.tuple([z.number(), z.number()]);
  return z.object({
    cite: z.string(),
    /** Which of the session's `human` messages, and from where to where in its text. */
    message: z.number(),
    characters: range,
    /** From where to where in the file, if the words stand there as plain JSON. */
    bytes: range.optional(),
    /** The same where they stand there in pieces, as around a paste. */
    spans: z.array(range).optional(),
  });
}

export type Quote = z.output<ReturnType<typeof quoteSchema>>;

/** Gives the quote for all or part of a message. */
export type Quoter = (said: { cite: string; text: string }) => Quote;

export function placeFields() {
  return {
    cite: z.string(),
    turn: z.number(),
    agentId: z.string().optional(),
    at: z.number(),
    order: z.number(),
    uuid: z.string(),
  };
}

/** The place alone, without what stands there. */
export function placeOf({ cite, turn, agentId, at, order, uuid }: Placed): Placed {
  return { cite, turn, agentId, at, order, uuid: idTail(uuid) };
}
