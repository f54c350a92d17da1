// A thread can open with turns that were made elsewhere: a subagent's or a fork's with its parent's, written out again
// under new times, and an import with another client's. They count where they were made, and not here.
import { startSession } from "../../session/builder.ts";
import { lastRecord } from "../json-lines.ts";
import { textLimiter } from "../reader.ts";
import { type Entry, entryOf } from "./records.ts";
import { hasOriginal } from "./side-files.ts";
import { type ReaderState, startState } from "./state.ts";

const IMPORTED_TURN = "external-import";
const TIME_ORDERED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;

/** `only` while nothing was added to it in Codex. Undefined for any other thread, and once the original has gone. */
export function importState(file: string, id?: string): "only" | "continued" | undefined {
  if (!hasOriginal(file, id)) return undefined;
  const last = lastRecord(file, (record) => entryOf(record)?.type === "event_msg/task_started");
  const turn = last && entryOf(last)?.payload.turn_id;
  return typeof turn === "string" && turn.startsWith(IMPORTED_TURN) ? "only" : "continued";
}

/**
 * The state that a record is read into: the thread's own, or none. In a person's thread the copied turns are read into
 * a session that is thrown away, so that the thread's own turns keep the numbers that they have in its file.
 */
export function stateFor(state: ReaderState, entry: Entry): ReaderState | undefined {
  if (state.inherited && !isStillCopy(state, entry)) endCopy(state);
  if (!state.inherited || entry.type === "event_msg/token_count" || entry.type === "turn_context") return state;
  if (state.delegated || entry.type === "session_meta") return undefined;
  if (!state.copy) {
    const builder = startSession("codex", "");
    builder.session.context = state.builder.session.context;
    state.copy = startState(builder, textLimiter(builder, {}));
  }
  return state.copy;
}

// Ids begin with the time they were made, so the first task that is younger than the thread is its own.
function isStillCopy({ threadId = "", delegated, copy }: ReaderState, { type, payload: { turn_id } }: Entry): boolean {
  // The oldest clients record no tasks, so there a copy cannot be told from what follows it.
  if (type === "event_msg/user_message" && !delegated) return copy !== undefined && copy.task !== "idle";
  if (type !== "event_msg/task_started") return true;
  if (typeof turn_id !== "string") return false;
  if (turn_id.startsWith(IMPORTED_TURN)) return true;
  return (delegated === true || TIME_ORDERED_ID.test(turn_id)) && turn_id < threadId.slice(0, 13);
}

function endCopy(state: ReaderState): void {
  const { copy, builder } = state;
  state.inherited = false;
  state.copy = undefined;
  if (!copy) return;
  builder.turnsBefore = copy.builder.session.turns.at(-1)?.turn ?? 0;
  Object.assign(state, { dialect: copy.dialect, serviceTier: copy.serviceTier });
}
