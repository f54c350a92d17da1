// What Claude Code writes to a hook's standard input, in the model's terms. No zod here: hooks run on every call.
import type { NewCall } from "../../session/draft.ts";
import { isObject } from "../json-lines.ts";
import { describeCall } from "./tools.ts";

export interface HookInput {
  cwd?: string;
  /** The call that is about to run. */
  call?: NewCall;
}

/** Undefined for text that is no payload. */
export function parseHookInput(text: string): HookInput | undefined {
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!isObject(payload)) return undefined;
  const { cwd, tool_name: tool, tool_input: input, tool_use_id: id } = payload;
  return {
    cwd: typeof cwd === "string" ? cwd : undefined,
    call: typeof tool === "string" && isObject(input) ? describeCall(String(id), tool, input) : undefined,
  };
}
