// The records of the conversation, by type: the model's replies, attachments and the client's own notices.
import {
  addCall,
  addEvent,
  addHuman,
  addRemark,
  advanceClock,
  findCall,
  type Moment,
  reissueCallId,
  type SessionBuilder,
  stepFor,
} from "../../session/builder.ts";
import type { Agent, Call, LoadedContext, Step, ToolKind } from "../../session/model.ts";
import { type JsonObject, namesListedIn, textOfContent, timeOf } from "../values.ts";
import {
  type AssistantRecord,
  assistantSchema,
  attachmentSchema,
  blocksOf,
  type Envelope,
  nestedMemorySchema,
  systemSchema,
  userSchema,
} from "./records.ts";
import { readResults, readTaskNotice } from "./results.ts";
import type { ReaderState } from "./state.ts";
import { describeCall } from "./tools.ts";
import { commandLine, readMidTurn, readUserText } from "./turns.ts";
import { typedText } from "./typed-text.ts";
import { readUsage } from "./usage.ts";

/** What the agent does to carry out one of afteraction's commands. An edit or another program is work even there. */
const FOLLOWS_A_COMMAND = new Set<ToolKind>(["read", "search", "question", "notes"]);

const PERSONS_ORIGINS = new Set<unknown>(["human", "channel"]);
const BLOCKED_PROMPT_LEAD = "Original prompt: ";
/** Of skills, and of instruction files. Far more than a model can be given. */
const MAX_LISTED = 2000;

/** Reads one record of the conversation into the main thread, or into a subagent's. */
export function readMessage(state: ReaderState, record: JsonObject, envelope: Envelope, agent?: Agent): void {
  const moment = momentOf(state, envelope, agent);
  if (record.type === "progress") {
    // A long command stays active time for as long as it reports. Hooks also report while nothing else happens.
    const running = (agent ?? state.builder.session.main).calls.at(-1);
    if (running?.outcome === "unfinished" && !running.background) advanceClock(state.builder, moment, "working");
    return;
  }
  if (state.seen.has(moment.uuid)) return;
  state.cwd = envelope.cwd ?? state.cwd;
  const { order } = state.builder;
  if (!readByType(state, moment, record, envelope)) state.builder.session.coverage.damaged++;
  else if (record.type === "user" || record.type === "assistant" || state.builder.order > order)
    state.seen.add(moment.uuid);
}

function momentOf({ builder }: ReaderState, envelope: Envelope, agent?: Agent): Moment {
  const uuid = envelope.uuid ?? `line-${builder.session.coverage.lines}`;
  return { uuid, at: timeOf(envelope.timestamp), agent };
}

/** False when the record lacks what its type must have. */
function readByType(state: ReaderState, moment: Moment, record: JsonObject, envelope: Envelope): boolean {
  if (record.type === "assistant") {
    const reply = assistantSchema.safeParse(record).data;
    if (reply) readReply(state, moment, reply);
    return reply !== undefined;
  }
  if (record.type === "user") {
    const user = userSchema.safeParse(record).data;
    if (!user) return false;
    const blocks = blocksOf(user.message.content);
    if (blocks.some((block) => block.type === "tool_result")) readResults(state, moment, user, blocks);
    else readUserText(state, moment, user, envelope.parentUuid);
    return true;
  }
  if (record.type === "attachment") return readAttachment(state, moment, record);
  readSystem(state, moment, record);
  return true;
}

function readReply(state: ReaderState, moment: Moment, { message, isApiErrorMessage }: AssistantRecord): void {
  const { builder, limiter } = state;
  if (isApiErrorMessage) addEvent(builder, moment, { kind: "api-error", text: textOfContent(message.content) });
  // The client writes these itself.
  if (isApiErrorMessage || message.model === "<synthetic>") return;

  const step = stepFor(builder, moment, message.id ?? moment.uuid);
  if (message.usage) readUsage(state, step, message.usage, message.model);

  for (const block of blocksOf(message.content)) {
    if (block.type === "text") addRemark(builder, moment, step, "said", block.text ?? "");
    if (block.type === "thinking") addRemark(builder, moment, step, "thought", block.thinking ?? "");
    if (block.type === "tool_use" && block.id && block.name) {
      const call = describeCall(
        idOfCall(builder, step, block.id),
        block.name,
        limiter.input(block.input ?? {}, step.turn),
      );
      call.cwd = state.cwd;
      call.branch = builder.session.branch;
      if (!moment.agent && builder.session.turns.at(-1)?.own && FOLLOWS_A_COMMAND.has(call.kind)) call.own = true;
      noteBrief(state, addCall(builder, moment, step, call));
    }
  }
}

/** An id that an earlier reply used is a new call's. Within one reply, or a copy of it, it is the same call's. */
function idOfCall(builder: SessionBuilder, step: Step, id: string): string {
  const known = findCall(builder, id);
  if (!known) return id;
  const thread = builder.agents.get(known.agentId ?? "") ?? builder.session.main;
  const earlier = thread.steps.findLast(({ calls }) => calls.includes(known));
  return earlier?.messageId === step.messageId ? known.id : reissueCallId(builder, id);
}

function noteBrief({ callsByBrief }: ReaderState, call: Call): void {
  const brief = call.input.prompt;
  if (call.kind !== "agent" || typeof brief !== "string") return;
  if (!callsByBrief.get(brief)?.push(call)) callsByBrief.set(brief, [call]);
}

/** False when the record is damaged. */
function readAttachment(state: ReaderState, moment: Moment, record: JsonObject): boolean {
  const attachment = attachmentSchema.safeParse(record).data?.attachment;
  if (!attachment) return false;
  const { builder } = state;
  const { context } = builder.session;
  const callId = findCall(builder, attachment.toolUseID)?.id;
  switch (attachment.type) {
    case "queued_command": {
      const text = typedText(attachment.prompt ?? "");
      const byPerson = attachment.origin
        ? PERSONS_ORIGINS.has(attachment.origin.kind)
        : attachment.commandMode === "prompt";
      if (text.startsWith("<task-notification>")) readTaskNotice(state, moment, text);
      else if (!moment.agent) readMidTurn(state, moment, text, byPerson);
      break;
    }
    case "hook_blocking_error":
      // A Stop hook's feedback has a record of its own.
      if (attachment.hookEvent === "Stop") break;
      addEvent(builder, moment, { kind: "hook-feedback", text: attachment.blockingError?.blockingError ?? "", callId });
      break;
    case "hook_non_blocking_error":
      addEvent(builder, moment, { kind: "hook-error", text: attachment.stderr ?? "", callId });
      break;
    case "skill_listing":
      noteSkills(context, attachment.names ?? namesListedIn(textOfContent(attachment.content)));
      break;
    case "instructions":
      for (const file of attachment.files ?? []) noteInstructions(context, file);
      break;
    case "nested_memory":
      noteInstructions(context, nestedMemorySchema.safeParse(attachment.content).data);
      break;
  }
  return true;
}

function noteSkills(context: LoadedContext, names: string[]): void {
  const hasChanged = names.some((name, at) => name !== context.skills[at]);
  if (hasChanged && context.skills.length < MAX_LISTED) context.skills = [...new Set([...context.skills, ...names])];
}

function noteInstructions(context: LoadedContext, file?: { path: string; type?: string; content?: string }): void {
  if (!file || context.instructions.length >= MAX_LISTED) return;
  if (context.instructions.some((known) => known.file === file.path)) return;
  context.instructions.push({ file: file.path, scope: file.type ?? "", content: file.content ?? "" });
}

function readSystem({ builder }: ReaderState, moment: Moment, record: JsonObject): void {
  const { subtype, content = "", compactMetadata, promptSubmitEnding } = systemSchema.parse(record);
  if (subtype === "compact_boundary") {
    // The record of the person's /compact comes after it.
    advanceClock(builder, moment, compactMetadata?.trigger === "manual" ? "waiting" : "working");
    addEvent(builder, moment, { kind: "compaction", text: compactMetadata?.trigger ?? "" });
  } else if (subtype === "local_command" && content.startsWith("<command-")) {
    addHuman(builder, moment, { kind: "builtin", text: commandLine(content) });
  } else if (promptSubmitEnding && content.includes(BLOCKED_PROMPT_LEAD)) {
    const text = content.slice(content.indexOf(BLOCKED_PROMPT_LEAD) + BLOCKED_PROMPT_LEAD.length);
    addHuman(builder, moment, { kind: "blocked", text });
  }
}
