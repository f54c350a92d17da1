// Splits a script into the calls that it makes, `<id>.1`, `<id>.2`. Newer clients record how each one ended. With
// older ones there is only what the script chose to print.
import { type CallResult, type Moment, type NewCall, warn } from "../../session/builder.ts";
import type { Call } from "../../session/model.ts";
import { addCallTo, currentStep } from "./messages.ts";
import { readToolOutput, toolErrorIn, unwrap } from "./results.ts";
import { callsInScript } from "./script-parser.ts";
import { isOpen, type ReaderState, type Script, settle } from "./state.ts";
import { describeCall } from "./tools.ts";

const HEADER = /^Script (completed|failed|terminated|running with cell ID (\S+))\n(?:Wall time.*\n)?(?:Output:\n?)?/;
const ERROR_LEAD = "Script error:\n";

export function startScript(state: ReaderState, moment: Moment, id: string, source: string): void {
  const script: Script = { id, source, step: currentStep(state, moment), planned: [], callCount: 0, printed: [] };
  state.scripts.set(id, script);
  state.latestScript = script;
  for (const { tool, input, certain } of callsInScript(source)) {
    const call = describeCall(id, tool, input, state);
    // Its items will say whether it ran, how often and with what.
    if (state.hasItems && !certain && (call.kind === "shell" || call.kind === "edit")) continue;
    script.planned.push(addScriptedCall(state, moment, script, call));
  }
}

export function addScriptedCall(state: ReaderState, moment: Moment, script: Script, call: NewCall): Call {
  return addCallTo(state, moment, script.step, { ...call, id: `${script.id}.${++script.callCount}` });
}

/** Reads what a script gave back, to its own call or to a later one that waited for it. */
export function readScriptOutput(
  state: ReaderState,
  moment: Moment,
  script: Script,
  [first = "", ...rest]: string[],
): void {
  const [header = "", status, cell] = HEADER.exec(first) ?? [];
  if (first.length > header.length) script.printed.push(first.slice(header.length));
  for (const part of rest) script.printed.push(part);
  if (cell) {
    state.scripts.set(`cell ${cell}`, script);
    for (const call of script.planned.filter(isOpen)) call.background = true;
    return;
  }
  const printed = script.printed.splice(0);
  const error = status === "completed" || status === "terminated" ? undefined : errorOf(printed.pop() ?? "");
  const ran = error ? assignError(state, moment, script, error) : script.planned;
  assignOutput(state, moment, ran, printed, status === "completed");
  if (script.callCount === 0) settleItself(state, moment, script, { outcome: "ok", output: printed.join("\n") });
  for (const call of script.planned) {
    if (call.command && (isOpen(call) || call.outcome === "interrupted"))
      state.processesByCommand.set(call.command, call);
  }
  script.source = "";
}

function errorOf(text: string): CallResult {
  const output = text.startsWith(ERROR_LEAD) ? text.slice(ERROR_LEAD.length) : text;
  return (
    toolErrorIn(output) ?? { outcome: "failed", output, reason: /^SyntaxError/.test(output) ? "bad-input" : undefined }
  );
}

/** Gives the error that ended a script to the call that raised it. Returns the calls that came before. */
function assignError(state: ReaderState, moment: Moment, script: Script, error: CallResult): Call[] {
  const { planned } = script;
  const open = planned.filter(isOpen);
  const start = error.output.slice(0, 2000);
  const candidates = error.outcome === "failed" ? open.filter(({ tool }) => start.startsWith(tool)) : open;
  const thrower =
    planned.find(({ outcome }) => outcome === "refused") ??
    candidates.find(({ command }) => command && start.includes(command.slice(0, 200))) ??
    candidates[0];
  if (!thrower) {
    if (error.outcome !== "interrupted" || script.callCount === 0) settleItself(state, moment, script, error);
    return planned;
  }
  settle(state, moment, thrower, error);
  const index = planned.indexOf(thrower);
  for (const call of planned.slice(index + 1)) settle(state, moment, call, { outcome: "cancelled", output: "" });
  return planned.slice(0, index);
}

function settleItself(state: ReaderState, moment: Moment, script: Script, result: CallResult): void {
  const { id, source } = script;
  const call: NewCall = {
    id,
    tool: "exec",
    kind: "other",
    subject: source,
    input: { input: source },
    cwd: state.cwd,
  };
  script.callCount++;
  settle(state, moment, addCallTo(state, moment, script.step, call), result);
}

/** Divides what was printed among the calls. Scripts nearly always print each result once, in order; a patch has none to print. */
function assignOutput(state: ReaderState, moment: Moment, calls: Call[], printed: string[], completed: boolean): void {
  const printers = calls.length === printed.length ? calls : calls.filter(({ kind }) => kind !== "edit");
  const results = printed.filter(unwrap);
  const one = printed.length ? [printed.join("\n")] : [];
  const parts = [printed, results, one].find(({ length }) => length === printers.length) ?? [];
  for (const call of calls.filter(isOpen)) {
    const part = parts[printers.indexOf(call)];
    const result = part === undefined ? undefined : unwrap(part);
    if (call.kind !== "shell") {
      if (completed || part !== undefined) readToolOutput(state, moment, call, result ?? { output: part ?? "" });
    } else if (result) readToolOutput(state, moment, call, result);
    else if (state.hasItems) call.background = true;
    else {
      warn(
        state.builder,
        "Some scripts did not print their commands' exit codes, so failures among those may be missed.",
      );
      call.background = undefined;
      if (part !== undefined) readToolOutput(state, moment, call, { output: part });
      // What cannot be divided stays with the first command, unjudged.
      else if (call === printers[0]) call.output = state.limiter.output(one.join(), call.turn, false);
    }
  }
}
