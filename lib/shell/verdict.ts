import { type Dialect, segmentsOf } from "./segments.ts";

export interface Run {
  command: string;
  dialect?: Dialect;
  output: string;
  /** Whether the command line as a whole exited non-zero. Old clients do not record the number. */
  exitedNonZero: boolean;
  exitCode?: number;
}

const PROBES = new Set(["grep", "rg", "which", "command", "cmp", "diff", "test", "["]);

/** What a finished shell run came to, judged by its exit status and by what it printed. */
export function judgeRun(run: Run): "ok" | "failed" | "probe" {
  if (!run.exitedNonZero) return /^# fail [1-9]/m.test(run.output) ? "failed" : "ok";
  const asks = segmentsOf(run.command, run.dialect).some(({ program }) => PROBES.has(program));
  return asks && (run.exitCode ?? 1) === 1 && !run.output.trim() ? "probe" : "failed";
}
