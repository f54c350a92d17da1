// Failures that were no setback: a red run that was wanted, and one that the agent knew for someone else's.
import type { Call, Session, Thread } from "../../session/model.ts";
import { readable, showsFailure } from "../../shell/signs.ts";
import { isTestFile } from "../claims/test-code.ts";
import { commandLineOf } from "./command-line.ts";

const ANNOUNCES_RED =
  /\b(?:should|must|will|expect\w*(?: \w+){0,3} to) fail\b|\b(?:verify|confirm|check|see|watch|ensure|prove|sure)\w*\b[^.\n]{0,60}\b(?:fails?|red)\b(?!\w)|\breproduc|\bfailing tests? first|\bred phase|\(red\)/i;
const WELCOMES_RED =
  /\b(?:fail\w*|red)\b[^.\n]{0,60}\b(?:as expected|as intended|for the right reason)|\bas expected\b[^.\n]{0,60}\bfail|\bexpected(?:ly)? fail|\b(?:correctly|properly) fail|\breproduce[sd]\b|\bRED\b|\bred (?:phase|confirmed)/;
const DISOWNS =
  /\bpre-?existing\b|\b(?:un|not )related to (?:my|our|th\w+)\b|\bno new\b[^.\n]{0,20}\b(?:issues|errors|failures)/i;
const REPORTS_TROUBLE = /\b(?:fix|fail\w*|broken?|breaks?|errors?|bugs?|crash\w*|red|flaky|not (?:pass|work)\w*)\b/i;
/** Enough of a remark to hold its point. */
const MAX_REMARK = 600;

export interface Intent {
  /** A check that ran and was red, as the agent wanted or had been told. */
  wasExpected(call: Call, resolution: Call[]): boolean;
  /** The agent said that the failure was there before its work. */
  wasDisowned(call: Call): boolean;
}

export function intentIn(session: Session, thread: Thread): Intent {
  const stepAt = new Map(thread.steps.flatMap((step, at) => step.calls.map((call) => [call, at] as const)));
  const said = (call: Call, offset: number): string => {
    const step = thread.steps[(stepAt.get(call) ?? 0) + offset];
    return step?.turn === call.turn ? step.remarks.map(({ text }) => text.slice(0, MAX_REMARK)).join("\n") : "";
  };
  const asked = new Map(session.turns.map(({ turn, text }) => [turn, text]));
  const editedBefore = editsBefore(thread.calls);

  return {
    wasDisowned: (call) => DISOWNS.test(said(call, 1)),
    wasExpected(call, between) {
      if (call.kind !== "shell" || !commandLineOf(call).checks.some(({ status }) => status === "failed")) return false;
      if (ANNOUNCES_RED.test(`${said(call, 0)}\n${call.description ?? ""}`) || WELCOMES_RED.test(said(call, 1)))
        return true;
      if (!showsFailure(readable(call.output), "tests", "compile", "types", "lint")) return false;
      const edited = editedBefore.get(call);
      if (edited === "nothing") return REPORTS_TROUBLE.test((asked.get(call.turn) ?? "").slice(0, 2000));
      const mended = between.flatMap(({ edits = [] }) => edits);
      return edited === "tests" && mended.length > 0 && !mended.some(({ file }) => isTestFile(file));
    },
  };
}

/** For each failed call, what its turn had changed until then. */
function editsBefore(calls: Call[]): Map<Call, "nothing" | "tests" | "code"> {
  const before = new Map<Call, "nothing" | "tests" | "code">();
  let edited: "nothing" | "tests" | "code" = "nothing";
  let turn: number | undefined;
  for (const call of calls) {
    if (call.turn !== turn) [edited, turn] = ["nothing", call.turn];
    if (call.outcome === "failed") before.set(call, edited);
    if (call.outcome !== "ok" || edited === "code") continue;
    if (call.kind === "agent") edited = "code";
    else if (call.edits) edited = call.edits.every(({ file }) => isTestFile(file)) ? "tests" : "code";
  }
  return before;
}
