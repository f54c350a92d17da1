// The lines of a call's output that say why it went wrong. Several analyses ask, so they are remembered.
import type { Call } from "../session/model.ts";
import { causeLines } from "../text/cause.ts";
import { memoize } from "../text/memoize.ts";

/** A run can fail for several reasons at once, and many of its lines come to the same one. */
export const MAX_CAUSES = 20;

/** The most telling first. */
export const causeLinesOf = memoize(({ output }: Call): readonly string[] => causeLines(output, MAX_CAUSES));

/** Empty where the call printed nothing. */
export function causeLineOf(call: Call): string {
  return causeLinesOf(call)[0] ?? "";
}
