// The parts of Codex's records that are read. Most things are written twice: as a `response_item`, which the model sees,
// and as an `event_msg`, which the person sees. Newer clients wrap the events in `item_completed`.
// The schemas are lazy, since building them would slow every command that reads no Codex transcript.
import * as z from "zod/mini";
import { amount, anything, fields, flag, maybe, requiredAmount, text } from "../fields.ts";
import { isObject, type JsonObject } from "../values.ts";

/** Process ids are numbers in one place and text in another. */
export const idSchema = maybe(z.union([z.string(), z.pipe(z.number(), z.transform(String))]));

export const metaSchema = z.lazy(() =>
  z.object({
    id: text,
    cwd: text,
    cli_version: text,
    history_mode: text,
    /** An object for a subagent's or a reviewer's thread. */
    source: anything,
    forked_from_id: text,
    parent_thread_id: text,
    git: maybe(z.object({ branch: text, repository_url: text })),
    /** Where this file takes up an earlier one. */
    history_base: maybe(z.object({ end_ordinal_exclusive: amount })),
  }),
);

const spawnSchema = z.lazy(() =>
  z.object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: text }) }) }),
);

export const contextSchema = z.lazy(() => z.object({ cwd: text, model: text, approvals_reviewer: text }));

const usageSchema = z.lazy(() =>
  z.object({
    input_tokens: requiredAmount,
    cached_input_tokens: amount,
    cache_write_input_tokens: amount,
    output_tokens: amount,
  }),
);

export const usageRecordSchema = z.lazy(() => z.object({ response_id: text, model: text, usage: usageSchema }));
export const tokenCountSchema = z.lazy(() =>
  z.object({
    info: z.object({ total_token_usage: usageSchema, last_token_usage: usageSchema }),
  }),
);

export const callSchema = z.lazy(() =>
  z.object({
    call_id: text,
    name: text,
    namespace: text,
    /** A function's, as JSON text. */
    arguments: anything,
    /** A custom tool's: a patch or a script. */
    input: text,
    /** A built-in tool's. */
    action: fields,
    status: text,
  }),
);

/** The end of a command, a patch or an MCP call, as an item or as an older client's event. */
export const endingSchema = z.lazy(() =>
  z.object({
    id: text,
    call_id: text,
    process_id: idSchema,
    command: anything,
    source: text,
    status: text,
    aggregated_output: text,
    stdout: text,
    stderr: text,
    exit_code: maybe(z.number()),
    success: flag,
    tool: text,
    content_items: anything,
    changes: maybe(z.record(z.string(), z.object({ content: text, unified_diff: text, move_path: text }))),
    result: maybe(z.object({ Err: text, Ok: maybe(z.object({ isError: flag, content: anything })) })),
    error: maybe(z.object({ message: text })),
  }),
);

export const answersSchema = z.lazy(() =>
  z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) }),
);

export type Meta = z.output<typeof metaSchema>;
export type RecordedUsage = z.output<typeof usageSchema>;
export type Ending = z.output<typeof endingSchema>;

/** Known, and of no use here. */
export const IGNORED_TYPES = new Set([
  "dynamic_tools_updated",
  "inter_agent_communication",
  "inter_agent_communication_metadata",
  "realtime_item",
  "retained_context",
  "security_risk_score",
  "world_state",
  "response_item/additional_tools",
  "response_item/compaction",
  "response_item/compaction_trigger",
  "response_item/configuration_update",
  "response_item/context_compaction",
  "response_item/ghost_snapshot",
  "response_item/image_generation_call",
  "event_msg/agent_message",
  "event_msg/agent_reasoning",
  "event_msg/agent_reasoning_raw_content",
  "event_msg/collab_agent_interaction_end",
  "event_msg/collab_close_end",
  "event_msg/collab_waiting_end",
  "event_msg/context_compacted",
  "event_msg/dynamic_tool_call_request",
  "event_msg/image_generation_end",
  "event_msg/thread_goal_updated",
  "event_msg/view_image_tool_call",
  "event_msg/web_search_end",
  "item/AgentMessage",
  "item/ContextCompaction",
  "item/Extension",
  "item/FunctionCallOutput",
  "item/ImageGeneration",
  "item/ImageView",
  "item/Plan",
  "item/Reasoning",
  "item/WebSearch",
]);

export interface Entry {
  /** `session_meta`, `response_item/message`, `event_msg/task_started`, `item/UserMessage`. */
  type: string;
  payload: JsonObject;
}

/** The thread that started this one. Undefined for a person's session. */
export function parentOf({ source, parent_thread_id }: Meta): string | undefined {
  if (!isObject(source)) return undefined;
  if (!("subagent" in source || "internal" in source)) return undefined;
  return parent_thread_id ?? spawnSchema.safeParse(source).data?.subagent.thread_spawn.parent_thread_id ?? "unknown";
}

/** The client's own threads, which judge approval requests or tidy its memory, are not delegated work. */
export function isHousekeeping({ source }: Meta): boolean {
  return (
    isObject(source) && ("internal" in source || /"(?:guardian|memory_consolidation)"/.test(JSON.stringify(source)))
  );
}

/** A record by its full type. Undefined when it has none. */
export function entryOf({ type, payload }: JsonObject): Entry | undefined {
  if (typeof type !== "string") return undefined;
  if (!isObject(payload)) return type === "event_msg" || type === "response_item" ? undefined : { type, payload: {} };
  if (type !== "event_msg" && type !== "response_item") return { type, payload };
  const [prefix, inner] = payload.type === "item_completed" ? ["item", payload.item] : [type, payload];
  return isObject(inner) && typeof inner.type === "string"
    ? { type: `${prefix}/${inner.type}`, payload: inner }
    : undefined;
}
