// clens's own conclusions, tied to the calls that could be rebuilt.
import type { Call, Imported } from "../../session/model.ts";
import { type Distilled, type DistilledBacktrack, present } from "./document.ts";

type ImportedBacktrack = Imported["backtracks"][number];

export function importedOf(document: Distilled, calls: Map<string, Call>, locate: (path: string) => string): Imported {
  const { stats } = document;
  const decisions = present(document.decisions);
  const modified = present(document.file_map.files).filter(({ edits, writes }) => edits || writes);
  return {
    backtracks: backtracksOf(present(document.backtracks), calls),
    tools: toolsOf(document, [...calls.values()]),
    filesModified: modified.map(({ file_path }) => locate(file_path)),
    // A gap is dated by its end.
    pauses: decisions.flatMap(({ type, t, gap_ms: ms }) => (type === "timing_gap" && ms ? { at: t - ms, ms } : [])),
    toolSwitches: decisions.flatMap(({ t, from_tool: from, to_tool: to, after_failure }) =>
      from && to && after_failure ? { at: t, from, to } : [],
    ),
    sampled: calls.size < (stats.tool_call_count ?? 0),
  };
}

/** clens counts a refusal or a block as a failure. Those that its document shows for what they are come off. */
function toolsOf({ stats }: Distilled, calls: Call[]): Imported["tools"] {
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
function backtracksOf(recorded: DistilledBacktrack[], callsById: Map<string, Call>): ImportedBacktrack[] {
  const openedBy = new Map<Call, ImportedBacktrack>();
  const latestFirst = recorded.toSorted((a, b) => b.start_t - a.start_t);
  const backtracks = latestFirst.flatMap(({ type, tool_use_ids, file_path: file }): ImportedBacktrack[] => {
    const calls = present([...new Set(tool_use_ids)].map((id) => callsById.get(id)));
    const [first, ...later] = calls;
    const last = calls.at(-1);
    if (!first || !last) return [];
    const worked = last !== first && last.outcome === "ok" ? last : undefined;
    if (type === "iteration_struggle") return [{ type, attempts: [first, ...later], resolvedBy: worked, calls, file }];
    const resolvedBy = worked ?? openedBy.get(last)?.resolvedBy;
    const failedAgain = later.filter((call) => call.outcome === "failed" && !openedBy.has(call));
    const backtrack: ImportedBacktrack = {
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
