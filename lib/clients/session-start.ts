// Whether anybody will see what a hook says as a session starts.
import type { Host } from "../util/host.ts";
import { parseObject } from "./values.ts";

/** True for a fresh start in Claude Code's terminal interface. `claude -p` and the SDKs show no such notice. */
export function isWatchedStart(hookInput: string, { env }: Host): boolean {
  const payload = parseObject(hookInput);
  if (payload?.hook_event_name !== "SessionStart" || payload.source !== "startup") return false;
  // Another client that was started from inside Claude Code inherits its variables.
  const isOwn = (env.CLAUDE_CODE_SESSION_ID ?? payload.session_id) === payload.session_id;
  return isOwn && env.CLAUDE_CODE_ENTRYPOINT === "cli" && env.CLAUDE_CODE_SESSION_ATTENDED !== "0";
}
