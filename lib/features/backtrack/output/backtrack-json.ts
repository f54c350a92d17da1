// A backtrack as it stands in every JSON document.
import * as z from "zod";
import { citeRange } from "../../../session/citation.ts";
import { causeLines } from "../../../shell/cause.ts";
import { BACKTRACK_TYPES } from "../detect/backtrack.ts";
import type { Measured } from "../measure.ts";

export const backtrackSchema = z.object({
  number: z.number(),
  type: z.enum(BACKTRACK_TYPES),
  tool_name: z.string(),
  file_path: z.string().optional(),
  attempts: z.number(),
  wasted_attempts: z.number(),
  start_t: z.number(),
  end_t: z.number(),
  error_message: z.string().optional(),
  command: z.string().optional(),
  tool_use_ids: z.array(z.string()),
  resolved_by: z.string().nullable(),
  cite: z.string(),
  agent_id: z.string().optional(),
  files: z.array(z.string()),
});

export function backtrackJson(backtrack: Measured): z.input<typeof backtrackSchema> {
  const { number, type, file, attempts, tries, wasted, last, resolvedBy, files } = backtrack;
  const [first] = attempts;
  const failed = attempts.find(({ outcome }) => outcome !== "ok");
  return {
    number,
    type,
    tool_name: first.tool,
    file_path: file,
    attempts: tries.length,
    wasted_attempts: wasted.length,
    start_t: first.at,
    end_t: last.endedAt,
    error_message: failed && causeLines(failed.output).join("\n"),
    command: first.command,
    tool_use_ids: tries.map(({ id }) => id),
    resolved_by: resolvedBy?.id ?? null,
    cite: citeRange(first.cite, last.cite),
    agent_id: first.agentId,
    files,
  };
}
