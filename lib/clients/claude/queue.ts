// What a person sends while the agent works waits in a queue. Many clients record no more of such a message than its
// way through that queue: `enqueue` with the text, then `remove` when the model is given it. `dequeue` makes it the next
// prompt, which has its own record, and `popAll` takes it back into the editor. Neither `remove` nor `dequeue` need say
// which entry it means.
import { addHuman, type Moment } from "../../session/builder.ts";
import { type JsonObject, timeOf } from "../values.ts";
import { personsWords } from "../wrappers.ts";
import { queueSchema } from "./records.ts";
import type { Queued, ReaderState } from "./state.ts";
import { isClientText, typedText } from "./typed-text.ts";

/** These wait for the turn's end. */
const COMMAND = /^(?:\/[\w:-]+(?:\s|$)|<(?:command-|bash-input>))/;
/** Far more than ever wait at once. It bounds the searches in a file whose removals are missing. */
const MAX_WAITING = 100;

export function readQueueOperation(state: ReaderState, record: JsonObject): void {
  const { builder, queue, seen } = state;
  const { operation, content, timestamp, reason = "absorbed_mid_turn" } = queueSchema.parse(record);
  const text = content === undefined ? undefined : typedText(content);
  if (operation === "enqueue") {
    const uuid = `queued-${timestamp}-${text?.length}`;
    const words = text && !seen.has(uuid) && !isClientText(text) && !COMMAND.test(text) ? personsWords(text) : "";
    if (words) seen.add(uuid);
    if (queue.waiting.push({ text: text ?? "", words, uuid, at: timeOf(timestamp) }) > MAX_WAITING)
      queue.waiting.shift();
  } else if (operation === "popAll") queue.waiting = queue.waiting.filter(({ words }) => !words);
  else if (operation === "dequeue") {
    queue.dequeued = true;
    take(queue.waiting, (entry) => entry.words !== "" || COMMAND.test(entry.text));
  } else if (operation === "remove") {
    if (text && !queue.waiting.some((entry) => entry.text === text)) return;
    const entry = take(queue.waiting, (one) => (text ? one.text === text : one.words !== ""));
    if (!entry?.words || reason !== "absorbed_mid_turn" || builder.session.parentId) return;
    addHuman(builder, entry, { kind: "mid-turn", text: entry.words });
    queue.given.push({ text: entry.text, order: builder.order });
  }
}

/** A queued message has a record of its own after all, before or after its `remove`. That record counts instead. */
export function noteRecorded({ builder, queue }: ReaderState, text: string): void {
  const { human } = builder.session;
  const given = queue.given.find((one) => one.text === text);
  if (given) {
    queue.given = queue.given.filter((one) => one !== given);
    human.splice(
      human.findLastIndex(({ order }) => order === given.order),
      1,
    );
    return;
  }
  const waiting = queue.waiting.find((entry) => entry.text === text && entry.words);
  if (waiting) waiting.words = "";
}

/** A prompt that did not come from the queue shows that the queue was empty: what seemed to wait died with a process. */
export function notePrompt(state: ReaderState, { at }: Moment, text: string): void {
  const { builder, queue } = state;
  const repliedAt = builder.session.main.steps.at(-1)?.order ?? 0;
  queue.given = queue.given.filter(({ order }) => order > repliedAt);
  if (queue.given.length) noteRecorded(state, text);
  if (!queue.dequeued) queue.waiting = queue.waiting.filter((entry) => entry.at > at);
  queue.dequeued = false;
}

/** A person's messages go before notices. */
function take(waiting: Queued[], goesFirst: (entry: Queued) => boolean): Queued | undefined {
  return waiting.splice(Math.max(0, waiting.findIndex(goesFirst)), 1)[0];
}
