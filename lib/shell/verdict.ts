import { checkResults } from "./checks.ts";
import type { Run } from "./run.ts";
import { segmentsOf } from "./segments.ts";

export type { Run } from "./run.ts";

const PROBES = new Set(["grep", "rg", "which", "command", "cmp", "diff", "test", "["]);

/** What a finished shell run came to, judged by its exit status and by what it printed. */
export function judgeRun(run: Run): "ok" | "failed" | "probe" {
  if (!run.exitedNonZero) return checkResults(run).some(({ status }) => status === "failed") ? "failed" : "ok";
  const asks = segmentsOf(run.command, run.dialect).some(({ program }) => PROBES.has(program));
  return asks && (run.exitCode ?? 1) === 1 && !run.output.trim() ? "probe" : "failed";
}
