// Whether a coding agent, and not a person, is running this process.
import { isatty } from "node:tty";
import type { Host } from "../util/host.ts";

export interface RunningAgent {
  /** Whether its client can put a hook's question to the person. */
  canAsk: boolean;
  sessionId?: string;
}

/** Set for the commands of clients in which no hook of ours can ask. */
const OTHER_AGENTS = ["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_SANDBOX", "CURSOR_AGENT", "GEMINI_CLI", "OPENCODE"];

export function runningAgent({ env }: Host): RunningAgent | undefined {
  if (OTHER_AGENTS.some((name) => env[name])) return { canAsk: false };
  if (env.CLAUDE_CODE_SESSION_ID) return { canAsk: true, sessionId: env.CLAUDE_CODE_SESSION_ID };
  // An editor's extension sets this in the person's terminal too. The agent's commands have no terminal.
  return env.CLAUDECODE && !isatty(0) ? { canAsk: true } : undefined;
}
