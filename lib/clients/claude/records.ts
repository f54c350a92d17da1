// The parts of Claude Code's records that are read.
import * as z from "zod/mini";
import { amount, anything, fields, flag, maybe, requiredAmount, text } from "../fields.ts";
import type { JsonObject } from "../values.ts";

/** It becomes part of citations, which are printed as they are. */
export const CITABLE_ID = /^[\w-]{1,100}$/;
const agentId = maybe(z.string().check(z.regex(CITABLE_ID)));
const origin = maybe(z.object({ kind: text }));

const tokenFields = {
  input_tokens: amount,
  output_tokens: requiredAmount,
  cache_read_input_tokens: amount,
  cache_creation_input_tokens: amount,
  cache_creation: maybe(z.object({ ephemeral_1h_input_tokens: amount })),
};

const usageSchema = z.object({
  ...tokenFields,
  speed: text,
  inference_geo: text,
  service_tier: text,
  server_tool_use: maybe(z.object({ web_search_requests: amount })),
  iterations: anything,
});

/** One of a response's `iterations`. The response's own figures leave it out. */
export const adviceSchema = z.object({ ...tokenFields, model: text });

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

export const envelopeSchema = z.object({
  uuid: text,
  parentUuid: maybe(z.nullable(z.string())),
  timestamp: text,
  sessionId: text,
  cwd: text,
  gitBranch: text,
  version: text,
  entrypoint: text,
  isSidechain: flag,
  agentId,
  forkedFrom: maybe(z.object({ sessionId: text })),
  requestSessionId: text,
});

export const assistantSchema = z.object({
  message: z.object({ id: text, model: text, content: contentSchema, usage: maybe(usageSchema) }),
  isApiErrorMessage: flag,
});

export const userSchema = z.object({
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
  holdsPersonsWords: flag,
  permissionDecision: maybe(z.object({ decision: text, source: text, reasonType: text, ruleSource: text })),
  toolResultFileRefusal: maybe(z.object({ reason: text })),
  toolInputInvalid: flag,
});

export const resultDetailsSchema = z.object({
  agentId,
  status: text,
  interrupted: flag,
  exitMeaning: text,
  returnCodeInterpretation: text,
  hiddenRunFailure: text,
  backgroundTaskId: text,
  originalFile: text,
  answers: maybe(z.record(z.string(), z.string())),
  // A look at a background command, in the two shapes that it has had.
  shellId: text,
  exitCode: maybe(z.nullable(z.number())),
  task: maybe(z.object({ task_id: text, status: text, output: text, exitCode: maybe(z.nullable(z.number())) })),
});

export const attachmentSchema = z.object({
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
});

export const queueSchema = z.object({ operation: text, content: maybe(contentSchema), timestamp: text, reason: text });

export const nestedMemorySchema = z.object({ path: z.string(), type: text, content: text });

export const systemSchema = z.object({
  subtype: text,
  content: text,
  compactMetadata: maybe(z.object({ trigger: text })),
  promptSubmitEnding: fields,
});

export const progressSchema = z.object({
  parentToolUseID: text,
  data: z.object({ type: text, agentId, prompt: text, message: anything }),
});

export const metadataSchema = z.object({
  aiTitle: text,
  customTitle: text,
  summary: text,
  leafUuid: text,
  worktreeSession: maybe(z.object({ originalCwd: text })),
});

export const costStateSchema = z.lazy(() =>
  z.object({
    totalCostUSD: amount,
    startTime: amount,
    hasUnknownModelCost: flag,
    modelUsage: maybe(
      z.record(
        z.string(),
        z.object({
          costUSD: requiredAmount,
          inputTokens: amount,
          outputTokens: amount,
          cacheReadInputTokens: amount,
          cacheCreationInputTokens: amount,
          cacheCreationEphemeral1hInputTokens: amount,
          webSearchRequests: amount,
        }),
      ),
    ),
  }),
);

export const agentMetaSchema = z.object({ toolUseId: text });

export type Block = z.output<typeof blockSchema>;
export type Content = z.output<typeof contentSchema>;
export type Envelope = z.output<typeof envelopeSchema>;
export type AssistantRecord = z.output<typeof assistantSchema>;
export type UserRecord = z.output<typeof userSchema>;
export type ResultDetails = z.output<typeof resultDetailsSchema>;
export type RecordedUsage = z.output<typeof usageSchema>;

export const CONVERSATION_TYPES = new Set(["user", "assistant", "attachment", "system", "progress"]);
export const METADATA_TYPES = new Set([
  "ai-title",
  "custom-title",
  "summary",
  "cost-state",
  "worktree-state",
  "queue-operation",
]);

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
  "relocated",
  "tag",
  "tools-used",
]);

export function typeOf({ type }: JsonObject): string {
  return typeof type === "string" ? type : "";
}

export function blocksOf(content: Content): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
