// Where Codex's hook payloads differ from Claude Code's: a patch is one text, and a command's result has no exit code.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { NewCall } from "../../session/builder.ts";
import type { Host } from "../../util/host.ts";
import { describeCall as describeAsClaude } from "../claude/tools.ts";
import type { HookResult } from "../hook-result.ts";
import { firstText, isObject, type JsonObject, locate, parseObject } from "../values.ts";
import { describeCall, withEdits } from "./tools.ts";

/** A command's record holds its output, which Codex cuts at 1 MiB before escaping it. */
const TAIL_BYTES = [1 << 17, 1 << 23];
/** Codex hands a record to its writer before it runs the hook, but does not wait for it. */
const WAITS_MS = [20, 80, 200];
const MOVED_FROM = /^\*\*\* Update File: (.+?)\s*\n\*\*\* Move to: /gm;

export function isCodexPayload(payload: JsonObject): boolean {
  return "turn_id" in payload;
}

/** A subagent's prompt is its parent's, and an agent can start a Codex of its own, which inherits its variables. */
export function typedByPerson(payload: JsonObject, env: Host["env"]): string | undefined {
  const byAgent = payload.agent_id || env.CODEX_THREAD_ID || env.CODEX_SANDBOX;
  return payload.hook_event_name === "UserPromptSubmit" && !byAgent ? firstText(payload, ["prompt"]) : undefined;
}

/** A patch that is applied through the shell stays a command here, since it reaches the hooks again as a patch. */
export function codexCall(id: string, tool: string, input: JsonObject, cwd: string | undefined): NewCall {
  if (tool !== "apply_patch") {
    // Codex calls every shell Bash.
    return {
      ...describeAsClaude(id, tool === "Bash" && process.platform === "win32" ? "PowerShell" : tool, input),
      cwd,
    };
  }
  const patch = firstText(input, ["command"]) ?? "";
  const call = describeCall(id, tool, { input: patch }, { cwd, dialect: "bash" });
  const left = [...patch.matchAll(MOVED_FROM)].map(([, path = ""]) => ({
    file: locate(cwd, path),
    before: "",
    after: "",
  }));
  return withEdits(call, [...(call.edits ?? []), ...left]);
}

/** `told` is the result as the payload has it, in which nothing ever fails. */
export function codexResult(call: NewCall, told: HookResult, transcript: string | undefined): HookResult {
  if (call.kind === "edit") return /^Exit code: -?[1-9]/.test(told.output) ? { ...told, outcome: "failed" } : told;
  if (call.kind !== "shell") return told;
  const end = transcript ? awaitEnd(call.id, transcript) : undefined;
  if (!end) return { ...told, exitUnknown: true, provesNothing: true };
  const { exitCode, overtaken } = end;
  return { ...told, exitCode, outcome: exitCode === 0 ? "ok" : "failed", provesNothing: overtaken };
}

interface End {
  exitCode: number;
  /** A patch was applied after the command had started. */
  overtaken: boolean;
}

function awaitEnd(callId: string, transcript: string): End | undefined {
  for (const wait of [0, ...WAITS_MS]) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    for (const bytes of TAIL_BYTES) {
      const tail = tailOf(transcript, bytes);
      if (tail === undefined) return undefined;
      const end = endIn(tail, callId);
      if (end) return end;
    }
  }
  return undefined;
}

function endIn(tail: string, callId: string): End | undefined {
  const lines = tail.split("\n");
  const eventsWith = (text: string): JsonObject[] =>
    lines.flatMap((line) => (line.includes(text) ? [parseObject(line)?.payload].filter(isObject) : []));
  const itemOf = ({ item }: JsonObject): JsonObject => (isObject(item) ? item : {});
  const event = eventsWith(callId).find(
    (one) => itemOf(one).id === callId && typeof itemOf(one).exit_code === "number",
  );
  if (!event) return undefined;
  const overtaken = eventsWith('"FileChange"').some(
    (patch) => itemOf(patch).type === "FileChange" && Number(patch.completed_at_ms) > Number(event.started_at_ms),
  );
  return { exitCode: Number(itemOf(event).exit_code), overtaken };
}

function tailOf(file: string, bytes: number): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, buffer.length, size - buffer.length));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
