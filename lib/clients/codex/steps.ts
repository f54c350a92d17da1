// The model's side of the conversation. Records do not say which response they belong to, so a step runs until a tool's
// output, a usage record or a message shows that the response has ended.
import { addCall, addEvent, addRemark, advanceClock, type Moment, type NewCall, stepFor } from "../../session/draft.ts";
import type { Call, Remark, Step, Usage } from "../../session/model.ts";
import type { JsonObject } from "../values.ts";
import { latestStep, type Reading } from "./reading.ts";
import { type RecordedUsage, tokenCountSchema, usageRecordSchema } from "./records.ts";
import { processOf } from "./results.ts";

const CTRL_C = "\u0003";

export function currentStep(reading: Reading, moment: Moment): Step {
  const step = stepFor(reading.draft, moment, reading.step?.messageId ?? moment.uuid);
  step.usage ??= reading.usage.early;
  reading.usage.early = undefined;
  reading.step = step;
  if (reading.task === "started") reading.task = "running";
  return step;
}

export function readRemark(reading: Reading, moment: Moment, kind: Remark["kind"], text: string): void {
  addRemark(reading.draft, moment, currentStep(reading, moment), kind, text);
}

/** Adds a call to a step, which need not be the latest: a script can go on making calls for a long time. */
export function addCallTo(reading: Reading, moment: Moment, step: Step, described: NewCall): Call {
  const { draft, keeper } = reading;
  const call = Object.assign(addCall(draft, moment, step, described), { cite: step.cite, turn: step.turn });
  if (call.kind === "agent") reading.mayHaveChildren = true;
  const typedInto = call.input.chars === CTRL_C ? processOf(reading, call) : undefined;
  if (typedInto) reading.stopped.add(typedInto);
  keeper.input(call.input, step.turn);
  for (const edit of call.edits ?? []) {
    Object.assign(edit, keeper.input({ before: edit.before, after: edit.after }, step.turn));
  }
  return call;
}

/** False when the record is damaged. */
export function readUsageRecord(reading: Reading, moment: Moment, payload: JsonObject): boolean {
  const record = usageRecordSchema.safeParse(payload).data;
  const response = record?.response_id ?? moment.uuid;
  if (record && !reading.usage.responses.has(response)) {
    reading.usage.responses.add(response);
    charge(reading, moment, usageOf(record.usage, record.model ?? reading.model, moment));
  }
  return record !== undefined;
}

/** Older clients have only running totals, which they repeat. A fork's start from its parent's. */
export function readTokenCount(reading: Reading, moment: Moment, payload: JsonObject): void {
  const info = reading.usage.responses.size ? undefined : tokenCountSchema.safeParse(payload).data?.info;
  const total = info && `${info.total_token_usage.input_tokens} ${info.total_token_usage.output_tokens}`;
  if (!info || total === reading.usage.total) return;
  reading.usage.total = total;
  if (!reading.inherited) charge(reading, moment, usageOf(info.last_token_usage, reading.model, moment));
}

function usageOf(recorded: RecordedUsage, model: string | undefined, { at }: Moment): Usage {
  const cacheRead = recorded.cached_input_tokens ?? 0;
  const cacheWrite = recorded.cache_write_input_tokens ?? 0;
  const input = Math.max(0, recorded.input_tokens - cacheRead - cacheWrite);
  const output = recorded.output_tokens ?? 0;
  return { model: model ?? "unknown model", at: at || 0, input, output, cacheRead, cacheWrite, cacheWrite1h: 0 };
}

// The oldest clients write a response's usage before the response.
function charge(reading: Reading, moment: Moment, usage: Usage): void {
  const step = latestStep(reading, moment);
  reading.step = undefined;
  setEarlyUsageAside(reading);
  if (step && !step.usage) step.usage = usage;
  else reading.usage.early = usage;
}

/** Usage that no response followed, such as a compaction's, belongs to no step. */
export function setEarlyUsageAside({ draft, usage }: Reading): void {
  if (usage.early) draft.session.overhead.push(usage.early);
  usage.early = undefined;
}

/** The summary was recorded as a reply a moment ago. It keeps its step, but was never said to the person. */
export function readCompaction(reading: Reading, moment: Moment, { message }: JsonObject): void {
  const { draft } = reading;
  const last = latestStep(reading, moment)?.remarks.at(-1);
  if (last?.order === draft.order && typeof message === "string" && message.endsWith(last.text)) last.kind = "thought";
  reading.step = undefined;
  setEarlyUsageAside(reading);
  advanceClock(draft, moment, "working");
  addEvent(draft, moment, { kind: "compaction", text: "" });
}
