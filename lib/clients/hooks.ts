// What a hook reads on its standard input and what it prints, in the model's terms. The protocol is Claude Code's,
// which Codex has adopted. Hooks run on every call, so this imports neither zod nor the registry.
import type { NewCall } from "../session/builder.ts";
import { describeCall } from "./claude/tools.ts";
import { codexCall, codexResult, isCodexPayload, typedByPerson } from "./codex/hook-calls.ts";
import type { HookResult } from "./hook-result.ts";
import { firstText, isObject, type JsonObject, parseObject, tagged, textOfContent } from "./values.ts";

export interface HookInput {
  /** The client's name for the event, which the answer must repeat. */
  event: string;
  /** Before a call, after one, as a message may say that background calls have ended, or as the agent is about to stop. */
  moment?: "before" | "after" | "ended" | "stop";
  /** A subagent's calls carry its parent's. */
  sessionId?: string;
  agentId?: string;
  transcript?: string;
  /** Codex sends the same payloads, but runs a call that a hook asks about. */
  canAsk: boolean;
  /** Where a hook cannot ask: the message that the person has just sent. */
  typed?: string;
  /** After a call that has no `cwd` of its own, the folder that it left the shell in. */
  cwd?: string;
  call?: NewCall;
  result?: HookResult;
  /** A hook has already sent the agent back to work in this turn. */
  sentBack: boolean;
  /** At a stop: a subagent is still at work. */
  delegating: boolean;
  ended: { callId: string; succeeded: boolean }[];
}

const TASK_NOTICE = "<task-notification>";

const MOMENTS = new Map<unknown, HookInput["moment"]>([
  ["PreToolUse", "before"],
  ["PostToolUse", "after"],
  ["PostToolUseFailure", "after"],
  ["UserPromptSubmit", "ended"],
  ["Stop", "stop"],
]);

/** There is no way to allow a call, on purpose. */
export interface HookAnswer {
  /** The person reads the reason of an `ask`; the agent reads that of a `deny`. A stop can only be denied. */
  objection?: { decision: "ask" | "deny"; reason: string };
  /** For the agent, beside the call's result. */
  context?: string;
  /** For the person only. */
  notice?: string;
}

/** Undefined for text that is not a payload. */
export function parseHookInput(text: string, env = process.env): HookInput | undefined {
  const payload = parseObject(text);
  if (!payload) return undefined;
  const { hook_event_name: event, tool_name: tool, tool_input: input, tool_use_id: id } = payload;
  const moment = MOMENTS.get(event);
  const isCodex = isCodexPayload(payload);
  const cwd = firstText(payload, ["cwd"]);
  const transcript = firstText(payload, ["transcript_path"]);
  const describe = isCodex ? codexCall : describeCall;
  const call = typeof tool === "string" && isObject(input) ? describe(String(id), tool, input, cwd) : undefined;
  const result = moment === "after" ? resultOf(payload) : undefined;
  return {
    event: String(event),
    moment,
    sessionId: firstText(payload, ["session_id"]),
    agentId: firstText(payload, ["agent_id"]),
    transcript,
    canAsk: !isCodex,
    typed: isCodex ? typedByPerson(payload, env) : undefined,
    cwd,
    call,
    result: isCodex && call && result ? codexResult(call, result, transcript) : result,
    sentBack: payload.stop_hook_active === true,
    delegating: [payload.background_tasks]
      .flat()
      .some((task) => isObject(task) && task.type === "subagent" && task.status === "running"),
    ended: endedIn(firstText(payload, ["prompt"]) ?? ""),
  };
}

/** Whether a transcript's text records how a call ended, be that by a refusal. */
export function hasResultOf(callId: string, transcript: string): boolean {
  return transcript.includes(`"tool_use_id":${JSON.stringify(callId)}`);
}

/** Empty when there is nothing to say. */
export function hookOutput(event: string, { objection, context, notice }: HookAnswer): string {
  if (!objection && !context && !notice) return "";
  if (event === "Stop") {
    return JSON.stringify({ decision: objection && "block", reason: objection?.reason, systemMessage: notice });
  }
  const specific = {
    hookEventName: event,
    permissionDecision: objection?.decision,
    permissionDecisionReason: objection?.reason,
    additionalContext: context,
  };
  return JSON.stringify({ hookSpecificOutput: objection || context ? specific : undefined, systemMessage: notice });
}

/** The client hands the main agent its notices of background calls as a prompt. */
function endedIn(prompt: string): HookInput["ended"] {
  const notices = prompt.startsWith(TASK_NOTICE) ? prompt.split(TASK_NOTICE) : [];
  return notices.flatMap((notice) => {
    const callId = tagged(notice, "tool-use-id");
    const status = tagged(notice, "status");
    return callId && status ? { callId, succeeded: status === "completed" } : [];
  });
}

function resultOf({ hook_event_name: event, tool_response: response, ...payload }: JsonObject): HookResult {
  const details = isObject(response) ? response : {};
  const stopped = payload.is_interrupt === true || details.interrupted === true;
  const outcome = stopped ? "interrupted" : event === "PostToolUse" ? "ok" : "failed";
  const error = firstText(payload, ["error"]) ?? "";
  const exit = /^Exit code (\d+)\n?/.exec(error);
  return {
    outcome,
    output: error ? error.slice(exit?.[0].length) : outputOf(response),
    exitCode: exit ? Number(exit[1]) : undefined,
    background: Boolean(details.backgroundTaskId),
  };
}

/** A shell answers with its two streams, an MCP tool with text or with blocks of it. */
function outputOf(response: unknown): string {
  if (!isObject(response)) return textOfContent(response);
  return [response.content, response.stdout, response.stderr].map(textOfContent).filter(Boolean).join("\n");
}
