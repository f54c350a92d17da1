// How a call may have run a check, or learnt its result, without the record showing a run of it.
import type { Call } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { checksRunBy, isOpaque, onlyTriesOut, ranHooks, showsPassing } from "./runs.ts";
import { TOOL_NAMES } from "./statement.ts";

const TELLS_OF_PASSING = /\bpass(?:es|ed|ing)\b|\b(?:tests?|\d) pass\b|[✓✔]/i;
const NAMES_A_LINTER = new RegExp(`lint|${TOOL_NAMES.lint}`, "i");
const NAMES_A_TYPE_CHECKER = new RegExp(`type.?check|${TOOL_NAMES.types}`, "i");

/** What the thread had done when the call was made. */
interface Past {
  ranThisKind: boolean;
  edited: boolean;
}

export function unseenRunIn(call: Call, kind: CheckKind, past: Past): string | undefined {
  const { output } = call;
  if (ranHooks(call) && TELLS_OF_PASSING.test(output)) return "a git hook may have run it";
  const runs = checksRunBy(call);
  if (kind === "types" && runs.length > 0 && NAMES_A_TYPE_CHECKER.test(output)) {
    return "another check may have run the type checker";
  }
  const compiles = kind === "build" || kind === "types";
  if (runs.some((run) => run.kind !== "lint")) {
    if (compiles) return "another check may have compiled the code";
    if (kind === "lint" && NAMES_A_LINTER.test(output)) return "another check may have run the linter";
  }
  if (runs.length === 0 && !past.edited && !past.ranThisKind && TELLS_OF_PASSING.test(output)) {
    return "it may repeat what was read";
  }
  if ((call.command || call.kind === "poll") && showsPassing(output, kind)) return "a result was read from elsewhere";
  // Trying the program out may compile it, but does not repeat a run of its tests or its linter.
  const mayHaveRunIt = isOpaque(call) && (compiles || !past.ranThisKind || !onlyTriesOut(call));
  return mayHaveRunIt ? "a script or tool may have run it" : undefined;
}
