// The parts of Claude Code's records that are read. The format is no contract, so a field that has an unexpected
// shape is dropped and the record is kept.
import * as z from "zod";
import { isObject, type JsonObject } from "../json-lines.ts";

function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

const text = maybe(z.string());
const flag = maybe(z.boolean());
const tokens = maybe(z.number().nonnegative());
const fields = maybe(z.custom<JsonObject>(isObject));
const origin = maybe(z.object({ kind: text }));

export const usageSchema = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
  cache_creation: maybe(z.object({ ephemeral_1h_input_tokens: tokens })),
});

const blockSchema = z.object({
  type: z.string(),
  text,
  thinking: text,
  id: text,
  name: text,
  input: fields,
  tool_use_id: text,
  content: z.unknown().optional(),
  is_error: flag,
});

const contentSchema = z.union([z.array(blockSchema), z.string()]);

export const envelopeSchema = z.object({
  uuid: text,
  parentUuid: maybe(z.string().nullable()),
  timestamp: text,
  sessionId: text,
  cwd: text,
  gitBranch: text,
  version: text,
  isSidechain: flag,
  agentId: text,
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
  toolUseResult: z.unknown().optional(),
  toolCallEnded: text,
  toolDenialKind: text,
  toolDenialByPerson: flag,
  userFeedback: text,
  permissionDecision: maybe(z.object({ decision: text, source: text, reasonType: text, ruleSource: text })),
  toolResultFileRefusal: maybe(z.object({ reason: text })),
  toolInputInvalid: flag,
});

export const resultDetailsSchema = z.object({
  agentId: text,
  status: text,
  interrupted: flag,
  exitMeaning: text,
  returnCodeInterpretation: text,
  hiddenRunFailure: text,
  backgroundTaskId: text,
  answers: maybe(z.record(z.string(), z.string())),
  // A look at a background command, in the two shapes that it has had.
  shellId: text,
  exitCode: maybe(z.number().nullable()),
  task: maybe(z.object({ task_id: text, status: text, output: text, exitCode: maybe(z.number().nullable()) })),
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
    content: z.unknown().optional(),
    files: maybe(z.array(z.object({ path: z.string(), type: text, content: text }))),
    came: maybe(z.object({ model: text, usage: maybe(usageSchema) })),
  }),
});

export const nestedMemorySchema = z.object({ path: z.string(), type: text, content: text });

export const systemSchema = z.object({
  subtype: text,
  content: text,
  compactMetadata: maybe(z.object({ trigger: text })),
  promptSubmitEnding: fields,
});

export const progressSchema = z.object({
  parentToolUseID: text,
  data: z.object({ type: text, agentId: text, prompt: text, message: z.unknown().optional() }),
});

export const stateSchema = z.object({
  aiTitle: text,
  customTitle: text,
  summary: text,
  leafUuid: text,
  totalCostUSD: maybe(z.number()),
  worktreeSession: maybe(z.object({ originalCwd: text })),
});

export const agentMetaSchema = z.object({ toolUseId: text });

export type Block = z.output<typeof blockSchema>;
export type Content = z.output<typeof contentSchema>;
export type Envelope = z.output<typeof envelopeSchema>;
export type AssistantRecord = z.output<typeof assistantSchema>;
export type UserRecord = z.output<typeof userSchema>;
export type ResultDetails = z.output<typeof resultDetailsSchema>;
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

export function blocksOf(content: Content): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** The text of a message or of a tool result, which is a string or a list of blocks. */
export function textOfContent(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .filter(isObject)
    .flatMap((block) => (typeof block.text === "string" ? [block.text] : block.type === "image" ? ["[image]"] : []))
    .join("\n");
}

/** What stands between `<name>` and `</name>`. */
export function tagged(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${name}>`, start);
  return end < 0 ? undefined : text.slice(start + name.length + 2, end);
}
