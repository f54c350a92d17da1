// What the person does: prompts, interrupts, rewinds and reviews.
import { addEvent, addHuman, advanceClock, type Moment, openTurn, rewind } from "../../session/builder.ts";
import type { Turn } from "../../session/model.ts";
import { firstText, isObject, type JsonObject, textOfContent } from "../values.ts";
import { personsWords } from "../wrappers.ts";
import { setEarlyUsageAside } from "./messages.ts";
import { latestStep, type ReaderState, settle } from "./state.ts";

/** Messages under the person's name that a model wrote. */
const MODEL_WRITTEN: [string, Turn["opener"]][] = [
  ["PLEASE IMPLEMENT THIS PLAN:", "plan"],
  ["<codex_delegation>", "brief"],
];
/** An editor puts its context before the person's words. Comments on a diff, which it wraps too, are the person's. */
const EDITOR_CONTEXT = /^#{1,2} (?![^\n]{0,40}comments)/i;
const REQUEST_LEAD = /^#{1,2} My request(?: for \w+)?:/m;

export function readPrompt(state: ReaderState, moment: Moment, payload: JsonObject): void {
  const { builder } = state;
  const message = (firstText(payload, ["message"]) ?? textOfContent(payload.content)).trim();
  const written = MODEL_WRITTEN.find(([lead]) => message.startsWith(lead))?.[1];
  const text = written ? message : typedText(message);
  // The oldest clients announce their own context as a message too.
  if (state.reviewing || (payload.kind ?? "plain") !== "plain") return;
  state.step = undefined;
  if (state.task === "running" && !state.delegated) {
    advanceClock(builder, moment, "working");
    if (text && !written) addHuman(builder, moment, { kind: "mid-turn", text });
    return;
  }
  // A machine's message keeps its turn, so that the numbers in stored citations hold.
  const opener = written ?? (message && !text ? "brief" : "prompt");
  beginTurn(state, moment, { opener: state.delegated ? "brief" : opener, text });
}

/** A task for this thread, or a report from one that it started. */
export function readAgentMessage(state: ReaderState, moment: Moment, { content }: JsonObject): void {
  const text = textOfContent(content);
  state.step = undefined;
  if (state.delegated && state.task === "started") beginTurn(state, moment, { opener: "brief", text });
  else addEvent(state.builder, moment, { kind: "task-notice", text });
}

export function startTask(state: ReaderState, moment: Moment): void {
  state.task = "started";
  state.step = undefined;
  advanceClock(state.builder, moment, "waiting");
}

export function endTask(state: ReaderState): void {
  state.task = "idle";
  state.step = undefined;
  state.reviewing = false;
}

export function readTaskEnd(state: ReaderState, moment: Moment, { error }: JsonObject): void {
  endTask(state);
  if (isObject(error)) readError(state, moment, error);
}

/** Some clients record an error twice: by itself, and with the end of its task. */
export function readError({ builder }: ReaderState, moment: Moment, error: JsonObject): void {
  const text = firstText(error, ["message"]) ?? "";
  const last = builder.session.events.at(-1);
  if (last?.order !== builder.order || last.text !== text) addEvent(builder, moment, { kind: "api-error", text });
}

/** A Stop hook sent the agent back to work. */
export function readHookPrompt(state: ReaderState, moment: Moment, { fragments }: JsonObject): void {
  state.step = undefined;
  addEvent(state.builder, moment, { kind: "hook-feedback", text: textOfContent(fragments) });
}

export function readAbort(state: ReaderState, moment: Moment, { reason, error }: JsonObject): void {
  readTaskEnd(state, moment, { error });
  if (reason !== "interrupted") return;
  advanceClock(state.builder, moment, "working");
  const step = latestStep(state, moment);
  const calls = step && step !== state.aborted ? step.calls : [];
  state.aborted = step;
  for (const call of calls) if (!call.background) settle(state, moment, call, { outcome: "interrupted", output: "" });
  // A refusal ends the turn in the same way, and is on its call.
  if (state.delegated || calls.some(({ outcome }) => outcome === "refused")) return;
  const callId = calls.find(({ outcome }) => outcome === "interrupted")?.id;
  addEvent(state.builder, moment, { kind: "interrupt", text: "", callId });
}

export function readRollback(state: ReaderState, moment: Moment, { num_turns }: JsonObject): void {
  if (typeof num_turns === "number") takeBack(state, moment, num_turns);
}

/** The thread goes on in a new file, without the records from this ordinal on. */
export function withdrawFrom(state: ReaderState, moment: Moment, first: number): void {
  endTask(state);
  takeBack(state, moment, state.liveTurns.filter(({ ordinal = -1 }) => ordinal >= first).length);
}

function takeBack({ builder, liveTurns }: ReaderState, moment: Moment, turns: number): void {
  const abandoned = turns >= 1 ? liveTurns.splice(-turns).map(({ turn }) => turn) : [];
  if (abandoned[0]) rewind(builder, moment, abandoned[0], abandoned);
}

export function startReview(state: ReaderState, moment: Moment, payload: JsonObject): void {
  const text = `/review ${firstText(payload, ["user_facing_hint"]) ?? ""}`.trim();
  state.step = undefined;
  beginTurn(state, moment, { opener: "command", command: "review", text });
  state.reviewing = true;
  state.mayHaveChildren = true;
}

function typedText(message: string): string {
  const text = personsWords(message);
  return EDITOR_CONTEXT.test(text) ? (text.split(REQUEST_LEAD).at(-1) ?? "").trim() : text;
}

function beginTurn(state: ReaderState, moment: Moment, opening: Pick<Turn, "opener" | "text" | "command">): void {
  if (state.task === "started") state.task = "running";
  setEarlyUsageAside(state);
  if (moment.agent) moment.agent.brief ||= opening.text;
  else state.liveTurns.push({ turn: openTurn(state.builder, moment, opening), ordinal: state.ordinal });
}
