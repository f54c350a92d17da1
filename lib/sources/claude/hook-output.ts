// What a hook prints for Claude Code. There is no way to allow a call here, on purpose.

/** The person reads the reason of an `ask`; the agent reads that of a `deny`. */
export function permissionOutput(decision: "ask" | "deny", reason: string): string {
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: decision, permissionDecisionReason: reason },
  });
}
