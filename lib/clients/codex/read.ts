// Reads a Codex rollout, with the threads that it started, into the model.

import { basename, dirname } from "node:path";
import { finishSession, type Moment, startAgent, startSession, warn } from "../../session/builder.ts";
import type { Agent, Session } from "../../session/model.ts";
import { groupBy } from "../../util/collections.ts";
import type { ReadOptions } from "../client.ts";
import { readRecords } from "../json-lines.ts";
import { unlessUnreadable } from "../listing.ts";
import { countUnknown, textLimiter, warnOfGaps, warnOfLostSubagents } from "../reader.ts";
import { firstText, isObject, type JsonObject, textOfContent, textsOfContent, timeOf } from "../values.ts";
import { readCall, readCommandEnd, readDynamicEnd, readMcpEnd, readOutput, readPatchEnd } from "./calls.ts";
import { importState, stateFor } from "./copies.ts";
import {
  readCompaction,
  readContext,
  readRemark,
  readTokenCount,
  readUsageRecord,
  setEarlyUsageAside,
} from "./messages.ts";
import { contextSchema, entryOf, IGNORED_TYPES, isHousekeeping, metaSchema, parentOf } from "./records.ts";
import { idInName, rolloutInName, rolloutsNear, startOf } from "./rollouts.ts";
import { nameOfThread } from "./side-files.ts";
import { type ReaderState, startState } from "./state.ts";
import { filesOfThread, inOrder } from "./threads.ts";
import { metaOf } from "./transcripts.ts";
import {
  endTask,
  readAbort,
  readAgentMessage,
  readError,
  readHookPrompt,
  readPrompt,
  readRollback,
  readTaskEnd,
  startReview,
  startTask,
  withdrawFrom,
} from "./turns.ts";

/** A subagent can start one of its own after the session's last record. */
const CHILD_GRACE_MS = 3_600_000;

/** Returns false when the record lacks what its type must have. */
type RecordReader = (state: ReaderState, moment: Moment, payload: JsonObject) => unknown;

const READERS = new Map<string, RecordReader>(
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
    "event_msg/task_complete": readTaskEnd,
    "event_msg/turn_aborted": readAbort,
    "event_msg/thread_rolled_back": readRollback,
    "event_msg/entered_review_mode": startReview,
    "event_msg/exited_review_mode": endTask,
    "event_msg/token_count": readTokenCount,
    "event_msg/exec_command_end": readCommandEnd,
    "event_msg/patch_apply_end": readPatchEnd,
    "event_msg/mcp_tool_call_end": readMcpEnd,
    "event_msg/dynamic_tool_call_response": readDynamicEnd,
    "event_msg/sub_agent_activity": readSpawn,
    "event_msg/collab_agent_spawn_end": readSpawn,
    "event_msg/thread_name_updated": readName,
    "event_msg/thread_settings_applied": readSettings,
    "event_msg/error": readError,
    "item/UserMessage": readPromptItem,
    "item/CommandExecution": readCommandEnd,
    "item/FileChange": readPatchEnd,
    "item/McpToolCall": readMcpEnd,
    "item/DynamicToolCall": readDynamicEnd,
    "item/HookPrompt": readHookPrompt,
    "item/CollabAgentToolCall": readSpawn,
    "item/SubAgentActivity": readSpawn,
    "item/EnteredReviewMode": startReview,
    "item/ExitedReviewMode": endTask,
  }),
);

export function readCodex(file: string, options: ReadOptions = {}): Session {
  const files = options.continuations ? [file, ...options.continuations] : filesOfThread(file);
  const [first = file, ...later] = files;
  const builder = startSession("codex", first);
  const { session } = builder;
  const state = startState(builder, textLimiter(builder, options));
  session.inputs.push(...later);
  readThread(state, files);
  if (rolloutInName(basename(first)))
    warn(builder, "This thread began in a file that is not here, so its earlier turns are missing.");
  session.id ||= idInName(basename(file)) ?? basename(file).replace(/\.jsonl.*/, "");
  session.title = nameOfThread(first, session.id) ?? session.title;
  if (session.parentId) warn(builder, `This is a subagent's or a reviewer's thread of session ${session.parentId}.`);
  if (state.mayHaveChildren) readChildren(state);
  warnOfGaps(session);
  return finishSession(builder);
}

function readChildren({ builder, limiter, spawned }: ReaderState): void {
  const { session } = builder;
  const family = new Set([session.id]);
  const last = session.endedAt + CHILD_GRACE_MS;
  const near = groupBy(rolloutsNear(session.file, startOf(session.id), last), (file) => idInName(basename(file)) ?? "");
  const candidates = [...near].filter(([id]) => id > session.id && startOf(id) <= last);
  session.inputs.push(dirname(session.file));
  // In the order they began, so that a thread is read before those that it started.
  for (const [id, parts] of candidates.sort(([a], [b]) => (a < b ? -1 : 1))) {
    unlessUnreadable(() => {
      const files = inOrder(parts);
      const meta = metaOf(files[0] ?? "");
      if (!family.has(parentOf(meta) ?? "") || isHousekeeping(meta)) return;
      family.add(id);
      session.inputs.push(...files);
      readThread({ ...startState(builder, limiter), spawned }, files, agentFor(id));
    });
  }
  const missing = [...spawned.keys()].filter((id) => !family.has(id)).length;
  const reviews = session.turns.filter(({ command }) => command === "review").length;
  const unseen = missing + Math.max(0, reviews - session.agents.filter(({ callId }) => !callId).length);
  warnOfLostSubagents(builder, unseen);

  // A reviewer has no call. It is attached to the step that reports its findings.
  function agentFor(id: string): Agent {
    const report = session.main.steps.find(({ at }) => at >= startOf(id));
    return startAgent(builder, id, report?.at ?? Infinity, spawned.get(id));
  }
}

/** Reads a thread's files into the main thread or into a subagent's. */
function readThread(state: ReaderState, files: string[], agent?: Agent): void {
  const { coverage } = state.builder.session;
  for (const file of files) {
    let position = 0;
    state.continues = file !== files[0];
    for (const record of readRecords(file, coverage)) {
      const entry = entryOf(record);
      const read = entry && READERS.get(entry.type);
      position++;
      if (!entry || !read) {
        if (!entry || !IGNORED_TYPES.has(entry.type)) countUnknown(coverage, entry?.type);
        continue;
      }
      const target = stateFor(state, entry);
      if (!target) continue;
      const at = timeOf(record.timestamp);
      // Older records have no id. Their time and place in the file stand in for one.
      const uuid = firstText(entry.payload, ["id", "call_id"]) ?? `${at || 0}-${position}`;
      target.ordinal = typeof record.ordinal === "number" ? record.ordinal : undefined;
      if (read(target, { uuid, at, agent }, entry.payload) === false) coverage.damaged++;
    }
  }
  setEarlyUsageAside(state);
}

function readMeta(state: ReaderState, moment: Moment, payload: JsonObject): boolean {
  const meta = metaSchema.parse(payload);
  if (!meta.id) return false;
  if (state.threadId) {
    if (state.continues) withdrawFrom(state, moment, meta.history_base?.end_ordinal_exclusive ?? 0);
    state.continues = false;
    state.inherited = state.delegated && meta.id !== state.threadId;
    return true;
  }
  const parentId = parentOf(meta);
  Object.assign(state, { threadId: meta.id, cwd: meta.cwd, delegated: parentId !== undefined });
  state.hasItems = meta.history_mode === "paginated";
  if (moment.agent) return true;
  const { session } = state.builder;
  Object.assign(session, { id: meta.id, cwd: meta.cwd, version: meta.cli_version, branch: meta.git?.branch, parentId });
  session.scripted = meta.source === "exec";
  if (parentId) return true;
  session.forkedFrom = meta.forked_from_id;
  const isReplayed = meta.forked_from_id !== undefined && meta.history_base === undefined;
  state.inherited = isReplayed || importState(session.file, meta.id) === "continued";
  return true;
}

function readTurnContext(state: ReaderState, _: Moment, payload: JsonObject): void {
  const { cwd = state.cwd, model = state.model, approvals_reviewer = "user" } = contextSchema.parse(payload);
  Object.assign(state, { cwd, model, autoReview: approvals_reviewer !== "user" });
  state.builder.session.cwd ??= cwd;
}

function readSettings(state: ReaderState, _: Moment, { thread_settings }: JsonObject): void {
  const tier = isObject(thread_settings) ? firstText(thread_settings, ["service_tier"]) : undefined;
  state.serviceTier = tier === "default" || tier === "auto" ? undefined : tier;
}

function readMessage(state: ReaderState, moment: Moment, { role, content }: JsonObject): void {
  if (role === "assistant") readRemark(state, moment, "said", textOfContent(content));
  else for (const text of textsOfContent(content)) readContext(state, text);
}

function readReasoning(state: ReaderState, moment: Moment, { summary, content }: JsonObject): void {
  readRemark(state, moment, "thought", textOfContent(content) || textOfContent(summary));
}

function readPromptItem(state: ReaderState, moment: Moment, payload: JsonObject): void {
  state.hasItems = true;
  readPrompt(state, moment, payload);
}

function readSpawn({ builder, spawned }: ReaderState, _: Moment, payload: JsonObject): void {
  const call = builder.calls.get(firstText(payload, ["event_id", "call_id", "id"]) ?? "");
  const thread = firstText(payload, ["agent_thread_id", "new_thread_id"]) ?? [payload.receiver_thread_ids].flat()[0];
  if (call?.kind === "agent" && typeof thread === "string") spawned.set(thread, call);
}

function readName({ builder: { session } }: ReaderState, { agent }: Moment, payload: JsonObject): void {
  if (!agent) session.title = firstText(payload, ["thread_name"]) ?? session.title;
}
