// A clens document has no list of calls. Its timeline, edit chains, backtracks and file map each tell part of one.
import type { JsonObject } from "../values.ts";
import { type Distilled, type DistilledBacktrack, present } from "./document.ts";

export interface KnownCall {
  id: string;
  tool: string;
  at: number;
  /** In Claude Code's own field names. */
  input: JsonObject;
  failure?: { at: number; text: string };
  succeeded?: boolean;
}

export function knownCalls(document: Distilled, locate: (path: string) => string): KnownCall[] {
  const calls = new Map<string, KnownCall>();
  const note = (id: string, tool: string, at: number): KnownCall => {
    const call = calls.get(id) ?? { id, tool, at, input: {} };
    calls.set(id, call);
    return call;
  };
  // Each place cuts an error to another length.
  const noteFailure = (call: KnownCall, at: number, text = ""): void => {
    if (text.length >= (call.failure?.text.length ?? 0)) call.failure = { at: call.failure?.at ?? at, text };
  };

  for (const { type, t, tool_use_id: id, tool_name: tool, content_preview } of present(document.timeline)) {
    if (id && tool && type === "tool_call") note(id, tool, t);
    if (id && tool && type === "failure") noteFailure(note(id, tool, t), t, content_preview);
  }
  for (const { file_path, steps } of present(document.edit_chains.chains)) {
    for (const step of present(steps)) {
      const call = note(step.tool_use_id, step.tool_name, step.t);
      call.input = { file_path, old_string: step.old_string_preview, new_string: step.new_string_preview };
      call.succeeded = step.outcome === "success";
      if (step.outcome === "failure") noteFailure(call, step.t, step.error_preview);
    }
  }
  for (const backtrack of present(document.backtracks)) {
    const [first, ...others] = callsOfBacktrack(backtrack, note);
    const isStruggle = backtrack.type === "iteration_struggle";
    if (!first) continue;
    for (const call of isStruggle ? [first, ...others] : [first]) call.input.file_path ??= backtrack.file_path;
    first.input.command ??= backtrack.command;
    if (!isStruggle) noteFailure(first, backtrack.start_t, backtrack.error_message);
  }
  for (const { file_path, tool_use_ids } of present(document.file_map.files)) {
    for (const call of present(present(tool_use_ids).map((id) => calls.get(id)))) {
      if (call.tool !== "Bash") call.input.file_path ??= locate(file_path);
    }
  }
  return [...calls.values()];
}

/** Only a backtrack's two ends have a time. A call between them that the timeline lacks follows the one before it. */
function callsOfBacktrack(
  { tool_use_ids: ids, tool_name: tool, start_t, end_t }: DistilledBacktrack,
  note: (id: string, tool: string, at: number) => KnownCall,
): KnownCall[] {
  let latest = start_t;
  return ids.map((id, index) => {
    const call = note(id, tool, index > 0 && index === ids.length - 1 ? end_t : latest);
    latest = Math.max(latest, call.at);
    return call;
  });
}
