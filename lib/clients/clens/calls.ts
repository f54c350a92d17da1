// A clens document has no list of calls: its timeline, edit chains, backtracks and file map each tell part of one.
// This puts the calls together, and ties clens's own conclusions to them.
import type { Call, Reported } from "../../session/model.ts";
import type { JsonObject } from "../values.ts";
import { type Distilled, type DistilledBacktrack, present } from "./records.ts";

export interface KnownCall {
  id: string;
  tool: string;
  at: number;
  /** In Claude Code's own field names. */
  input: JsonObject;
  failure?: { at: number; text: string };
  succeeded?: boolean;
}

type ReportedBacktrack = Reported["backtracks"][number];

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

export function reportedOf(document: Distilled, calls: Map<string, Call>, locate: (path: string) => string): Reported {
  const decisions = present(document.decisions);
  const modified = present(document.file_map.files).filter(({ edits, writes }) => edits || writes);
  return {
    by: "clens",
    backtracks: backtracksOf(present(document.backtracks), calls),
    tools: toolsOf(document, [...calls.values()]),
    filesModified: modified.map(({ file_path }) => locate(file_path)),
    // A gap is dated by its end.
    pauses: decisions.flatMap(({ type, t, gap_ms: ms }) => (type === "timing_gap" && ms ? { at: t - ms, ms } : [])),
    toolSwitches: decisions.flatMap(({ t, from_tool: from, to_tool: to, after_failure }) =>
      from && to && after_failure ? { at: t, from, to } : [],
    ),
  };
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

/** clens counts a refusal or a block as a failure. Those that its document shows for what they are come off. */
function toolsOf({ stats }: Distilled, calls: Call[]): Reported["tools"] {
  const tools = new Map(
    Object.entries(stats.tools_by_name).map(([tool, calls]) => [tool, { tool, calls, failures: 0 }]),
  );
  const stopped = new Map<string, number>();
  for (const { tool, outcome } of calls) {
    const row = tools.get(tool);
    if (row && outcome === "failed") row.failures++;
    if (/^(?:refused|blocked|cancelled)$/.test(outcome)) stopped.set(tool, (stopped.get(tool) ?? 0) + 1);
  }
  for (const [tool, failures] of Object.entries(stats.failures_by_tool)) {
    const row = tools.get(tool);
    if (row) row.failures = Math.max(row.failures, failures - (stopped.get(tool) ?? 0));
  }
  return [...tools.values()];
}

// clens reports each failure with the call after it, so a try that failed again opens the next backtrack. It is an
// attempt of that one alone, and what resolved that one resolved both.
function backtracksOf(recorded: DistilledBacktrack[], callsById: Map<string, Call>): ReportedBacktrack[] {
  const openedBy = new Map<Call, ReportedBacktrack>();
  const latestFirst = recorded.toSorted((a, b) => b.start_t - a.start_t);
  const backtracks = latestFirst.flatMap(({ type, tool_use_ids, file_path: file }): ReportedBacktrack[] => {
    const calls = present([...new Set(tool_use_ids)].map((id) => callsById.get(id)));
    const [first, ...later] = calls;
    const last = calls.at(-1);
    if (!first || !last) return [];
    const worked = last !== first && last.outcome === "ok" ? last : undefined;
    if (type === "iteration_struggle") return [{ type, attempts: [first, ...later], resolvedBy: worked, calls, file }];
    const resolvedBy = worked ?? openedBy.get(last)?.resolvedBy;
    const failedAgain = later.filter((call) => call.outcome === "failed" && !openedBy.has(call));
    const backtrack: ReportedBacktrack = {
      type,
      attempts: [first, ...failedAgain],
      resolvedBy,
      calls: resolvedBy && !worked ? [...calls, resolvedBy] : calls,
      file,
    };
    openedBy.set(first, backtrack);
    return [backtrack];
  });
  return backtracks.reverse();
}
