// The lines of a call's output that say why it went wrong. Several analyses ask, so they are remembered.

import { causeLines } from "../shell/cause.ts";
import { readable, showsFailure, showsRedCheck } from "../shell/signs.ts";
import { memoize } from "../util/memoize.ts";
import type { Call } from "./model.ts";

/** A run can fail for several reasons at once, and many of its lines come to the same one. */
export const MAX_CAUSES = 20;

/** The most telling first. */
export const causeLinesOf = memoize(({ output }: Call): readonly string[] => causeLines(output, MAX_CAUSES));

/** Empty where the call printed nothing. */
export function causeLineOf(call: Call): string {
  return causeLinesOf(call)[0] ?? "";
}

// What a call's output shows that a check found. Several analyses ask, so it is remembered.

export const showsRed = memoize(({ output }: Call) => showsRedCheck(readable(output)));

export const didNotCompile = memoize(({ output }: Call) => showsFailure(readable(output), "compile"));
