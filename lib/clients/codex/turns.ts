// What the person does: prompts, interrupts, rewinds and reviews.
import { addEvent, addHuman, advanceClock, type Moment, openTurn } from "../../session/draft.ts";
import type { Turn } from "../../session/model.ts";
import { firstText, type JsonObject, textOfContent } from "../values.ts";
import { latestStep, type Reading, settle } from "./reading.ts";
import { setEarlyUsageAside } from "./steps.ts";

/** Messages under the person's name that a model wrote. */
const MODEL_WRITTEN: [string, Turn["opener"]][] = [
  ["PLEASE IMPLEMENT THIS PLAN:", "plan"],
  ["<codex_delegation>", "brief"],
];
/** An editor puts its context before the person's words. Comments on a diff, which it wraps too, are the person's. */
const EDITOR_CONTEXT = /^#{1,2} (?:Context from my IDE|Files mentioned|Code review guidelines|In app browser|Selected)/;
const REQUEST_LEAD = "## My request for Codex:";

export function readPrompt(reading: Reading, moment: Moment, payload: JsonObject): void {
  const { draft } = reading;
  const text = typedText(firstText(payload, ["message"]) ?? textOfContent(payload.content));
  // The oldest clients announce their own context as a message too.
  if (reading.reviewing || (payload.kind ?? "plain") !== "plain") return;
  reading.step = undefined;
  if (reading.task === "running" && !reading.delegated) {
    advanceClock(draft, moment, "working");
    addHuman(draft, moment, { kind: "mid-turn", text });
    return;
  }
  const opener = MODEL_WRITTEN.find(([lead]) => text.startsWith(lead))?.[1] ?? "prompt";
  beginTurn(reading, moment, { opener: reading.delegated ? "brief" : opener, text });
}

function typedText(message: string): string {
  const text = message.trim();
  const lead = EDITOR_CONTEXT.test(text) ? text.lastIndexOf(REQUEST_LEAD) : -1;
  return lead < 0 ? text : text.slice(lead + REQUEST_LEAD.length).trim();
}

function beginTurn(reading: Reading, moment: Moment, opening: Pick<Turn, "opener" | "text" | "command">): void {
  if (reading.task === "started") reading.task = "running";
  setEarlyUsageAside(reading);
  if (moment.agent) moment.agent.brief ||= opening.text;
  else reading.standing.push(openTurn(reading.draft, moment, opening));
}

/** A task for this thread, or a report from one that it started. */
export function readAgentMessage(reading: Reading, moment: Moment, { content }: JsonObject): void {
  const text = textOfContent(content);
  reading.step = undefined;
  if (reading.delegated && reading.task === "started") beginTurn(reading, moment, { opener: "brief", text });
  else addEvent(reading.draft, moment, { kind: "task-notice", text });
}

export function startTask(reading: Reading, moment: Moment): void {
  reading.task = "started";
  reading.step = undefined;
  advanceClock(reading.draft, moment, "waiting");
}

export function endTask(reading: Reading): void {
  reading.task = "idle";
  reading.step = undefined;
  reading.reviewing = false;
}

export function readAbort(reading: Reading, moment: Moment, { reason }: JsonObject): void {
  endTask(reading);
  if (reason !== "interrupted") return;
  advanceClock(reading.draft, moment, "working");
  const step = latestStep(reading, moment);
  const calls = step && step !== reading.aborted ? step.calls : [];
  reading.aborted = step;
  for (const call of calls) if (!call.background) settle(reading, moment, call, { outcome: "interrupted", output: "" });
  // A refusal ends the turn in the same way, and is on its call.
  if (reading.delegated || calls.some(({ outcome }) => outcome === "refused")) return;
  const callId = calls.find(({ outcome }) => outcome === "interrupted")?.id;
  addEvent(reading.draft, moment, { kind: "interrupt", text: "", callId });
}

export function readRollback({ draft, standing }: Reading, moment: Moment, { num_turns }: JsonObject): void {
  const abandoned = typeof num_turns === "number" && num_turns >= 1 ? standing.splice(-num_turns) : [];
  for (const turn of abandoned) turn.rewound = true;
  const [first] = abandoned;
  if (first) addEvent(draft, moment, { kind: "rewind", text: `back to before ${first.cite}` });
}

export function startReview(reading: Reading, moment: Moment, payload: JsonObject): void {
  const text = `/review ${firstText(payload, ["user_facing_hint"]) ?? ""}`.trim();
  reading.step = undefined;
  beginTurn(reading, moment, { opener: "command", command: "review", text });
  reading.reviewing = true;
  reading.mayHaveChildren = true;
}
