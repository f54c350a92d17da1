import type { Placed } from "../../session/model.ts";

/** Enough of a random id, beside the millisecond, and too little to hold anything that needs redacting. */
const ID_TAIL = 10;

/** What tells an item from every other one, in any session, but not from a fork's copy of it. */
export function markOf({ uuid, at }: Placed, detail = ""): string {
  return `${at} ${uuid.slice(-ID_TAIL)} ${detail.slice(-ID_TAIL)}`;
}
