// What a call's output says went wrong. Reading an output is costly and many analyses ask, so the answers are memoized.
import { causesIn } from "../shell/cause.ts";
import { readable, showsFailure, showsRedCheck } from "../shell/signs.ts";
import { memoize } from "../util/memoize.ts";
import type { Call } from "./model.ts";

/** A run can fail for several reasons at once, and many of its lines come to the same one. */
export const MAX_CAUSES = 20;
export const BRIEF_CAUSES = 3;
const REASON_LINES = 3;

const causesOf = memoize(({ output, outcome, kind }: Call) => {
  // A hook that stops an edit opens with its reason, and may go on with examples. One on a command may run checks.
  const isReasonFirst = outcome === "blocked" && kind === "edit";
  return causesIn(isReasonFirst ? output.trim().split(/\n+/, REASON_LINES).join("\n") : output, MAX_CAUSES);
});

export const showsRed = memoize(({ output }: Call) => showsRedCheck(readable(output)));

export const didNotCompile = memoize(({ output }: Call) => showsFailure(readable(output), "compile"));

/** The lines that say why a call failed, the most telling first. `max` is at most `MAX_CAUSES`. */
export function causeLinesOf(call: Call, max = MAX_CAUSES): string[] {
  return [...new Set(causesOf(call).lines.slice(0, max))];
}

/** Only the lines that name a cause or a failed test: no count, verdict or log line. */
export function namedCausesOf(call: Call): string[] {
  const { lines, named } = causesOf(call);
  return lines.slice(0, named);
}

/** The first few cause lines as one text. */
export function errorMessageOf(call: Call): string {
  return causeLinesOf(call, BRIEF_CAUSES).join("\n");
}

/** Empty where the call printed nothing. */
export function causeLineOf(call: Call): string {
  return causeLinesOf(call)[0] ?? "";
}

/** How well its cause line explains a failure, to choose among attempts. 0 where the line is only the best there is. */
export function causeRankOf(call: Call): number {
  const { rank, lines } = causesOf(call);
  // That a hook or rule stopped it is why it did not run, even where no reason was given.
  return rank || Number(call.outcome === "blocked" && lines.length > 0);
}

/** Whether its cause line says why it failed, and not merely that it did. */
export function namesCause(call: Call): boolean {
  return causeRankOf(call) > 0;
}
