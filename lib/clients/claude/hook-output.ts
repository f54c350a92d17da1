// What a hook prints for Claude Code. There is no way to allow a call here, on purpose.

export interface HookAnswer {
  /** The person reads the reason of an `ask`; the agent reads that of a `deny`. A stop can only be denied. */
  objection?: { decision: "ask" | "deny"; reason: string };
  /** For the agent, beside the call's result. */
  context?: string;
  /** For the person only. */
  notice?: string;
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
