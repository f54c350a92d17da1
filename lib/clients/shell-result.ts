import type { CallResult } from "../session/draft.ts";
import type { Call } from "../session/model.ts";
import { judgeRun, type Run } from "../shell/verdict.ts";

type Ending = Pick<Run, "output" | "exitedNonZero" | "exitCode"> & Pick<Call, "exitUnknown">;

/** The result of a shell call that ran to its end. */
export function shellResult({ command = "", dialect }: Call, ending: Ending): CallResult {
  const { output, exitedNonZero, exitCode, exitUnknown } = ending;
  const outcome = judgeRun({ command, dialect, output, exitedNonZero, exitCode, exitUnknown });
  return { outcome, output, exitCode, exitUnknown, hidden: outcome === "failed" && !exitedNonZero && !exitUnknown };
}
