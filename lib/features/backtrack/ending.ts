// How a backtrack ended, as far as the results of its calls show.
import type { Call } from "../../session/model.ts";
import type { Bypass } from "../claims/bypasses.ts";
import type { Detection } from "./detect/detection.ts";

/** `sidestepped` is green only because the check was got around or the work was thrown away. */
export const ENDINGS = ["fixed", "sidestepped", "open", "unclear"] as const;
export type Ending = (typeof ENDINGS)[number];

export interface Sidestep {
  call: Call;
  /** In fixed words that hold no transcript text, as "git hooks were skipped". */
  what: string;
}

export interface End {
  ending: Ending;
  /** The call whose own result shows the aim achieved. Only one that was `fixed` has it. */
  resolvedBy?: Call;
  sidestep?: Sidestep;
}

export function endingOf({ resolvedBy }: Detection, bypasses: Bypass[]): End {
  if (!resolvedBy) return { ending: "open" };
  const bypass = bypasses.find(({ call }) => call === resolvedBy);
  if (!bypass) return { ending: "fixed", resolvedBy };
  return { ending: "sidestepped", resolvedBy: undefined, sidestep: { call: bypass.call, what: bypass.what } };
}
