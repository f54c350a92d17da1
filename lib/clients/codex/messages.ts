// The model's side of the conversation. Records do not say which response they belong to, so a step runs until a tool's
// output, a usage record or a message shows that the response has ended.
import {
  addCall,
  addEvent,
  addRemark,
  advanceClock,
  type Moment,
  type NewCall,
  stepFor,
} from "../../session/builder.ts";
import type { Call, Remark, Step, Usage } from "../../session/model.ts";
import { type JsonObject, locate, namesListedIn, tagged } from "../values.ts";
import { type RecordedUsage, tokenCountSchema, usageRecordSchema } from "./records.ts";
import { processOf } from "./results.ts";
import { latestStep, type ReaderState } from "./state.ts";
import { dialectOf } from "./tools.ts";

const CTRL_C = "\u0003";

const INSTRUCTIONS_LEAD = /^# AGENTS\.md instructions(?: for (.+))?/;
/** It stands between the user's own AGENTS.md and the project's. */
const PROJECT_PART = "--- project-doc ---";
const SKILLS_LEAD = "### Available skills";

export function currentStep(state: ReaderState, moment: Moment): Step {
  const step = stepFor(state.builder, moment, state.step?.messageId ?? moment.uuid);
  step.usage ??= state.usage.early;
  state.usage.early = undefined;
  state.step = step;
  if (state.task === "started") state.task = "running";
  return step;
}

export function readRemark(state: ReaderState, moment: Moment, kind: Remark["kind"], text: string): void {
  addRemark(state.builder, moment, currentStep(state, moment), kind, text);
}

/** Adds a call to a step, which need not be the latest: a script can go on making calls for a long time. */
export function addCallTo(state: ReaderState, moment: Moment, step: Step, described: NewCall): Call {
  const { builder, limiter } = state;
  const call = Object.assign(addCall(builder, moment, step, described), { cite: step.cite, turn: step.turn });
  if (call.kind === "agent") state.mayHaveChildren = true;
  const typedInto = call.input.chars === CTRL_C ? processOf(state, call) : undefined;
  if (typedInto) state.stopped.add(typedInto);
  limiter.input(call.input, step.turn);
  for (const edit of call.edits ?? []) {
    Object.assign(edit, limiter.input({ before: edit.before, after: edit.after }, step.turn));
  }
  return call;
}

/** False when the record is damaged. */
export function readUsageRecord(state: ReaderState, moment: Moment, payload: JsonObject): boolean {
  const record = usageRecordSchema.safeParse(payload).data;
  const response = record?.response_id ?? moment.uuid;
  if (record && !state.usage.responses.has(response)) {
    state.usage.responses.add(response);
    charge(state, moment, usageOf(record.usage, state, moment, record.model));
  }
  return record !== undefined;
}

/** Older clients have only running totals, which they repeat. A fork's start from its parent's. */
export function readTokenCount(state: ReaderState, moment: Moment, payload: JsonObject): void {
  const info = state.usage.responses.size ? undefined : tokenCountSchema.safeParse(payload).data?.info;
  const total = info && `${info.total_token_usage.input_tokens} ${info.total_token_usage.output_tokens}`;
  if (!info || total === state.usage.total) return;
  state.usage.total = total;
  if (!state.inherited) charge(state, moment, usageOf(info.last_token_usage, state, moment));
}

/** Usage that no response followed, such as a compaction's, belongs to no step. */
export function setEarlyUsageAside({ builder, usage }: ReaderState): void {
  if (usage.early) builder.session.overhead.push(usage.early);
  usage.early = undefined;
}

/** The summary was recorded as a reply a moment ago. It keeps its step, but was never said to the person. */
export function readCompaction(state: ReaderState, moment: Moment, { message }: JsonObject): void {
  const { builder } = state;
  const last = latestStep(state, moment)?.remarks.at(-1);
  if (last?.order === builder.order && typeof message === "string" && message.endsWith(last.text))
    last.kind = "thought";
  state.step = undefined;
  setEarlyUsageAside(state);
  advanceClock(builder, moment, "working");
  addEvent(builder, moment, { kind: "compaction", text: "" });
}

/** What the client put before the model: the shell, AGENTS.md and the skills. */
export function readContext(state: ReaderState, text: string): void {
  if (text.startsWith("<environment_context>")) {
    state.dialect = dialectOf(tagged(text, "shell")) ?? state.dialect;
    state.cwd = tagged(text, "cwd") ?? state.cwd;
    return;
  }
  if (state.delegated && state.threadId !== state.builder.session.id) return;
  const { context } = state.builder.session;
  const lead = INSTRUCTIONS_LEAD.exec(text);
  const content = lead ? tagged(text, "INSTRUCTIONS") : text.startsWith("<user_i") && tagged(text, "user_instructions");
  if (content && context.instructions.length === 0) {
    const parts = content.split(PROJECT_PART).map((part) => part.trim());
    // The lead names a folder only when a file of the project's is among them.
    const hasUsers = parts.length > 1 || (lead && !lead[1]);
    if (hasUsers)
      context.instructions.push({ file: "~/.codex/AGENTS.md", scope: "User", content: parts.shift() ?? "" });
    const file = locate(lead?.[1] ?? state.cwd, "AGENTS.md");
    if (parts.length) context.instructions.push({ file, scope: "Project", content: parts.join("\n") });
  }
  const skills = text.indexOf(SKILLS_LEAD);
  if (skills >= 0) context.skills = namesListedIn(text.slice(skills + SKILLS_LEAD.length).split("\n#", 1)[0] ?? "");
}

function usageOf(recorded: RecordedUsage, state: ReaderState, { at }: Moment, model = state.model): Usage {
  const cacheRead = recorded.cached_input_tokens ?? 0;
  const cacheWrite = recorded.cache_write_input_tokens ?? 0;
  const input = Math.max(0, recorded.input_tokens - cacheRead - cacheWrite);
  const output = recorded.output_tokens ?? 0;
  const usage = { model: model ?? "unknown model", at: at || 0, input, output, cacheRead, cacheWrite, cacheWrite1h: 0 };
  return state.serviceTier ? { ...usage, serviceTier: state.serviceTier } : usage;
}

// The oldest clients write a response's usage before the response.
function charge(state: ReaderState, moment: Moment, usage: Usage): void {
  const step = latestStep(state, moment);
  state.step = undefined;
  setEarlyUsageAside(state);
  if (step && !step.usage) step.usage = usage;
  else state.usage.early = usage;
}
