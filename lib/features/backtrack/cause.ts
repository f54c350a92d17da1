// The one line that says why a backtrack happened, from whichever of its attempts shows it.
import { causeLineOf } from "../../session/causes.ts";
import type { Call } from "../../session/model.ts";
import type { Detection } from "./detect/detection.ts";

export interface Cause {
  line: string;
  /** The attempt that printed it. */
  call: Call;
}

/** Nothing for a struggle, or where no attempt printed anything. */
export function causeAmong({ type, attempts }: Detection): Cause | undefined {
  const call = type === "iteration_struggle" ? undefined : attempts.find(causeLineOf);
  return call && { line: causeLineOf(call), call };
}
