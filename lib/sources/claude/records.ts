// The parts of Claude Code's records that are read.
import * as z from "zod/mini";
import { amount, anything, fields, flag, maybe, requiredAmount, text } from "../fields.ts";
import { quick } from "../quick.ts";
import type { JsonObject } from "../values.ts";

/** It becomes part of citations, which are printed as they are. */
export const CITABLE_ID = /^[\w-]{1,100}$/;
const agentId = maybe(z.string().check(z.regex(CITABLE_ID)));
const origin = maybe(z.object({ kind: text }));

export const usageSchema = z.object({
  input_tokens: amount,
  output_tokens: requiredAmount,
  cache_read_input_tokens: amount,
  cache_creation_input_tokens: amount,
  cache_creation: maybe(z.object({ ephemeral_1h_input_tokens: amount })),
});

const blockSchema = z.object({
  type: z.string(),
  text,
  thinking: text,
  id: text,
  name: text,
  input: fields,
  tool_use_id: text,
  content: anything,
  is_error: flag,
});

const contentSchema = z.union([z.array(blockSchema), z.string()]);

export const envelopeSchema = quick(
  z.object({
    uuid: text,
    parentUuid: maybe(z.nullable(z.string())),
    timestamp: text,
    sessionId: text,
    cwd: text,
    gitBranch: text,
    version: text,
    isSidechain: flag,
    agentId,
    forkedFrom: maybe(z.object({ sessionId: text })),
    requestSessionId: text,
  }),
);

export const assistantSchema = quick(
  z.object({
    message: z.object({ id: text, model: text, content: contentSchema, usage: maybe(usageSchema) }),
    isApiErrorMessage: flag,
  }),
);

export const userSchema = quick(
  z.object({
    message: z.object({ content: contentSchema }),
    isMeta: flag,
    isCompactSummary: flag,
    origin,
    promptSource: text,
    planContent: text,
    turnPosition: fields,
    interruptedMessageId: text,
    toolUseResult: anything,
    toolCallEnded: text,
    toolDenialKind: text,
    toolDenialByPerson: flag,
    userFeedback: text,
    permissionDecision: maybe(z.object({ decision: text, source: text, reasonType: text, ruleSource: text })),
    toolResultFileRefusal: maybe(z.object({ reason: text })),
    toolInputInvalid: flag,
  }),
);

export const resultDetailsSchema = quick(
  z.object({
    agentId,
    status: text,
    interrupted: flag,
    exitMeaning: text,
    returnCodeInterpretation: text,
    hiddenRunFailure: text,
    backgroundTaskId: text,
    answers: maybe(z.record(z.string(), z.string())),
    // A look at a background command, in the two shapes that it has had.
    shellId: text,
    exitCode: maybe(z.nullable(z.number())),
    task: maybe(z.object({ task_id: text, status: text, output: text, exitCode: maybe(z.nullable(z.number())) })),
  }),
);

export const attachmentSchema = quick(
  z.object({
    attachment: z.object({
      type: z.string(),
      prompt: maybe(contentSchema),
      origin,
      commandMode: text,
      toolUseID: text,
      hookEvent: text,
      stderr: text,
      blockingError: maybe(z.object({ blockingError: text })),
      names: maybe(z.array(z.string())),
      content: anything,
      files: maybe(z.array(z.object({ path: z.string(), type: text, content: text }))),
      came: maybe(z.object({ model: text, usage: maybe(usageSchema) })),
    }),
  }),
);

export const nestedMemorySchema = z.object({ path: z.string(), type: text, content: text });

export const systemSchema = quick(
  z.object({
    subtype: text,
    content: text,
    compactMetadata: maybe(z.object({ trigger: text })),
    promptSubmitEnding: fields,
  }),
);

export const progressSchema = quick(
  z.object({
    parentToolUseID: text,
    data: z.object({ type: text, agentId, prompt: text, message: anything }),
  }),
);

export const stateSchema = quick(
  z.object({
    aiTitle: text,
    customTitle: text,
    summary: text,
    leafUuid: text,
    totalCostUSD: maybe(z.number()),
    worktreeSession: maybe(z.object({ originalCwd: text })),
  }),
);

export const agentMetaSchema = z.object({ toolUseId: text });

export type Block = z.output<typeof blockSchema>;
export type Content = z.output<typeof contentSchema>;
export type Envelope = ReturnType<typeof envelopeSchema.parse>;
export type AssistantRecord = ReturnType<typeof assistantSchema.parse>;
export type UserRecord = ReturnType<typeof userSchema.parse>;
export type ResultDetails = ReturnType<typeof resultDetailsSchema.parse>;
export type RecordedUsage = z.output<typeof usageSchema>;

export const CONVERSATION_TYPES = new Set(["user", "assistant", "attachment", "system", "progress"]);
export const STATE_TYPES = new Set(["ai-title", "custom-title", "summary", "cost-state", "worktree-state"]);

/** Known, and of no use here. */
export const IGNORED_TYPES = new Set([
  "agent-color",
  "agent-name",
  "agent-setting",
  "api-request",
  "api-request-blob",
  "api-request-route",
  "api-request-shape",
  "atis-latch",
  "bridge-session",
  "call-started",
  "declined-call",
  "file-history-delta",
  "file-history-snapshot",
  "last-prompt",
  "mode",
  "permission-mode",
  "pr-link",
  "queue-operation",
  "relocated",
  "tag",
  "tools-used",
]);

const READ_ATTACHMENTS = [
  "hook_blocking_error",
  "hook_non_blocking_error",
  "instructions",
  "nested_memory",
  "queued_command",
  "skill_listing",
] as const;
export type ReadAttachment = (typeof READ_ATTACHMENTS)[number];

const OPENS_IGNORED = new RegExp(
  `^\\{(?:"type":"(?:${[...IGNORED_TYPES].join("|")})"|"parentUuid":"[\\w-]{36}","isSidechain":false,` +
    `(?:"attachment":\\{"type":"(?!${READ_ATTACHMENTS.join("|")})\\w+"|` +
    `"type":"system","subtype":"(?:stop_hook_summary|turn_duration)")),`,
);

const ENVELOPE_END = /,"(?:version|gitBranch|slug)":"[^"]*"\}$/;
const ENVELOPE_END_LENGTH = 100;

/** Such lines can be half of a transcript, and need no parsing. One that looks cut short or joined to another does. */
export function isIgnoredLine(line: string): boolean {
  return OPENS_IGNORED.test(line) && endsWhole(line) && !holdsAnotherRecord(line);
}

// An attachment can hold code, and so be cut short at a brace.
function endsWhole(line: string): boolean {
  return line.startsWith('{"type"') ? line.endsWith("}") : ENVELOPE_END.test(line.slice(-ENVELOPE_END_LENGTH));
}

function holdsAnotherRecord(line: string): boolean {
  // A text that starts with a rare letter is much quicker to search for.
  const holdsMessage = line.includes('Uuid"', '{"parentUuid'.length) && line.includes('parentUuid"', 3);
  return holdsMessage || line.includes("}{");
}

export function typeOf({ type }: JsonObject): string {
  return typeof type === "string" ? type : "";
}

export function blocksOf(content: Content): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
