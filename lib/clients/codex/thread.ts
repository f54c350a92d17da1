// Reads one rollout file, record by record, into the main thread or into a subagent's.
import { addEvent, type Moment } from "../../session/draft.ts";
import type { Agent } from "../../session/model.ts";
import { readRecords } from "../json-lines.ts";
import { countUnknown } from "../unread.ts";
import { firstText, type JsonObject, textOfContent, textsOfContent, timeOf } from "../values.ts";
import { readCall, readOutput } from "./calls.ts";
import { readContext } from "./context.ts";
import { readCommandEnd, readMcpEnd, readPatchEnd } from "./endings.ts";
import type { Reading } from "./reading.ts";
import { contextSchema, type Entry, entryOf, IGNORED_TYPES, metaSchema, parentOf } from "./records.ts";
import { readCompaction, readRemark, readTokenCount, readUsageRecord, setEarlyUsageAside } from "./steps.ts";
import { endTask, readAbort, readAgentMessage, readPrompt, readRollback, startReview, startTask } from "./turns.ts";

/** Returns false when the record lacks what its type must have. */
type Reader = (reading: Reading, moment: Moment, payload: JsonObject) => unknown;

const READERS = new Map<string, Reader>(
  Object.entries({
    session_meta: readMeta,
    turn_context: readTurnContext,
    token_usage_record: readUsageRecord,
    compacted: readCompaction,
    "response_item/message": readMessage,
    "response_item/reasoning": readReasoning,
    "response_item/agent_message": readAgentMessage,
    "response_item/function_call": readCall,
    "response_item/custom_tool_call": readCall,
    "response_item/local_shell_call": readCall,
    "response_item/tool_search_call": readCall,
    "response_item/web_search_call": readCall,
    "response_item/function_call_output": readOutput,
    "response_item/custom_tool_call_output": readOutput,
    "response_item/tool_search_output": readOutput,
    "event_msg/user_message": readPrompt,
    "event_msg/task_started": startTask,
    "event_msg/task_complete": endTask,
    "event_msg/turn_aborted": readAbort,
    "event_msg/thread_rolled_back": readRollback,
    "event_msg/entered_review_mode": startReview,
    "event_msg/exited_review_mode": endTask,
    "event_msg/token_count": readTokenCount,
    "event_msg/exec_command_end": readCommandEnd,
    "event_msg/patch_apply_end": readPatchEnd,
    "event_msg/mcp_tool_call_end": readMcpEnd,
    "event_msg/sub_agent_activity": readSpawn,
    "event_msg/collab_agent_spawn_end": readSpawn,
    "event_msg/thread_name_updated": readName,
    "event_msg/error": readError,
    "item/UserMessage": readPromptItem,
    "item/CommandExecution": readCommandEnd,
    "item/FileChange": readPatchEnd,
    "item/McpToolCall": readMcpEnd,
    "item/SubAgentActivity": readSpawn,
    "item/EnteredReviewMode": startReview,
    "item/ExitedReviewMode": endTask,
  }),
);

export function readThread(reading: Reading, file: string, agent?: Agent): void {
  const { coverage } = reading.draft.session;
  let position = 0;
  for (const record of readRecords(file, coverage)) {
    const entry = entryOf(record);
    const read = entry && READERS.get(entry.type);
    position++;
    if (!entry || !read) {
      if (!entry || !IGNORED_TYPES.has(entry.type)) countUnknown(coverage, entry?.type);
    } else if (!isInherited(reading, entry)) {
      const at = timeOf(record.timestamp);
      // Older records have no id. Their time and place in the file stand in for one.
      const uuid = firstText(entry.payload, ["id", "call_id"]) ?? `${at || 0}-${position}`;
      if (read(reading, { uuid, at, agent }, entry.payload) === false) coverage.damaged++;
    }
  }
  setEarlyUsageAside(reading);
}

// Ids begin with the time they were made, so the first task that is younger than the thread is its own.
function isInherited(reading: Reading, { type, payload }: Entry): boolean {
  if (reading.inherited && type === "event_msg/task_started") {
    reading.inherited = typeof payload.turn_id === "string" && payload.turn_id < (reading.threadId ?? "").slice(0, 13);
  }
  return reading.inherited === true && type !== "event_msg/token_count" && type !== "turn_context";
}

function readMeta(reading: Reading, { agent }: Moment, payload: JsonObject): boolean {
  const meta = metaSchema.parse(payload);
  if (!meta.id) return false;
  if (reading.threadId) {
    reading.inherited = reading.delegated && meta.id !== reading.threadId;
    return true;
  }
  const parentId = parentOf(meta);
  Object.assign(reading, { threadId: meta.id, cwd: meta.cwd, delegated: parentId !== undefined });
  reading.hasItems = meta.history_mode === "paginated";
  if (agent) return true;
  const { session } = reading.draft;
  Object.assign(session, { id: meta.id, cwd: meta.cwd, version: meta.cli_version, branch: meta.git?.branch, parentId });
  if (!parentId) session.forkedFrom = meta.forked_from_id;
  return true;
}

function readTurnContext(reading: Reading, _: Moment, payload: JsonObject): void {
  const { cwd = reading.cwd, model = reading.model, approvals_reviewer = "user" } = contextSchema.parse(payload);
  Object.assign(reading, { cwd, model, autoReview: approvals_reviewer !== "user" });
  reading.draft.session.cwd ??= cwd;
}

function readMessage(reading: Reading, moment: Moment, { role, content }: JsonObject): void {
  if (role === "assistant") readRemark(reading, moment, "said", textOfContent(content));
  else for (const text of textsOfContent(content)) readContext(reading, text);
}

function readReasoning(reading: Reading, moment: Moment, { summary, content }: JsonObject): void {
  readRemark(reading, moment, "thought", textOfContent(content) || textOfContent(summary));
}

function readPromptItem(reading: Reading, moment: Moment, payload: JsonObject): void {
  reading.hasItems = true;
  readPrompt(reading, moment, payload);
}

function readSpawn({ draft, spawned }: Reading, _: Moment, payload: JsonObject): void {
  const call = draft.calls.get(firstText(payload, ["event_id", "call_id", "id"]) ?? "");
  const thread = firstText(payload, ["agent_thread_id", "new_thread_id"]);
  if (call?.kind === "agent" && thread) spawned.set(thread, call);
}

function readName({ draft: { session } }: Reading, { agent }: Moment, payload: JsonObject): void {
  if (!agent) session.title = firstText(payload, ["thread_name"]) ?? session.title;
}

function readError({ draft }: Reading, moment: Moment, payload: JsonObject): void {
  addEvent(draft, moment, { kind: "api-error", text: firstText(payload, ["message"]) ?? "" });
}
