// A script comes apart into the calls that it makes, `<id>.1`, `<id>.2`. Newer clients record how each one ended. With
// older ones there is only what the script chose to print.
import { type CallResult, type Moment, type NewCall, warn } from "../../session/draft.ts";
import type { Call } from "../../session/model.ts";
import { mishapIn, unwrap } from "./output.ts";
import { isOpen, type Reading, type Script, settle } from "./reading.ts";
import { readPrinted } from "./results.ts";
import { callsInScript } from "./script-source.ts";
import { addCallTo, currentStep } from "./steps.ts";
import { describeCall } from "./tools.ts";

const HEADER = /^Script (completed|failed|terminated|running with cell ID (\S+))\n(?:Wall time.*\n)?(?:Output:\n?)?/;
const ERROR_LEAD = "Script error:\n";

export function startScript(reading: Reading, moment: Moment, id: string, source: string): void {
  const script: Script = { id, source, step: currentStep(reading, moment), planned: [], callCount: 0, printed: [] };
  reading.scripts.set(id, script);
  reading.latestScript = script;
  for (const { tool, input, certain } of callsInScript(source)) {
    const call = describeCall(id, tool, input, reading);
    // Its items will say whether it ran, how often and with what.
    if (reading.hasItems && !certain && (call.kind === "shell" || call.kind === "edit")) continue;
    script.planned.push(addScriptedCall(reading, moment, script, call));
  }
}

export function addScriptedCall(reading: Reading, moment: Moment, script: Script, call: NewCall): Call {
  return addCallTo(reading, moment, script.step, { ...call, id: `${script.id}.${++script.callCount}` });
}

/** Reads what a script gave back, to its own call or to a later one that waited for it. */
export function readScriptOutput(
  reading: Reading,
  moment: Moment,
  script: Script,
  [first = "", ...rest]: string[],
): void {
  const [header = "", state, cell] = HEADER.exec(first) ?? [];
  if (first.length > header.length) script.printed.push(first.slice(header.length));
  for (const part of rest) script.printed.push(part);
  if (cell) {
    reading.scripts.set(`cell ${cell}`, script);
    for (const call of script.planned.filter(isOpen)) call.background = true;
    return;
  }
  const printed = script.printed.splice(0);
  const error = state === "completed" || state === "terminated" ? undefined : errorOf(printed.pop() ?? "");
  const ran = error ? blame(reading, moment, script, error) : script.planned;
  share(reading, moment, ran, printed, state === "completed");
  if (script.callCount === 0) settleItself(reading, moment, script, { outcome: "ok", output: printed.join("\n") });
  for (const call of script.planned) {
    if (call.command && (isOpen(call) || call.outcome === "interrupted")) reading.lingering.set(call.command, call);
  }
  script.source = "";
}

function errorOf(text: string): CallResult {
  const output = text.startsWith(ERROR_LEAD) ? text.slice(ERROR_LEAD.length) : text;
  return (
    mishapIn(output) ?? { outcome: "failed", output, reason: /^SyntaxError/.test(output) ? "bad-input" : undefined }
  );
}

/** Gives the error that ended a script to the call that raised it. Returns the calls that came before. */
function blame(reading: Reading, moment: Moment, script: Script, error: CallResult): Call[] {
  const { planned } = script;
  const open = planned.filter(isOpen);
  const start = error.output.slice(0, 2000);
  const suspects = error.outcome === "failed" ? open.filter(({ tool }) => start.startsWith(tool)) : open;
  const culprit =
    planned.find(({ outcome }) => outcome === "refused") ??
    suspects.find(({ command }) => command && start.includes(command.slice(0, 200))) ??
    suspects[0];
  if (!culprit) {
    if (error.outcome !== "interrupted" || script.callCount === 0) settleItself(reading, moment, script, error);
    return planned;
  }
  settle(reading, moment, culprit, error);
  const index = planned.indexOf(culprit);
  for (const call of planned.slice(index + 1)) settle(reading, moment, call, { outcome: "cancelled", output: "" });
  return planned.slice(0, index);
}

function settleItself(reading: Reading, moment: Moment, script: Script, result: CallResult): void {
  const { id, source } = script;
  const call: NewCall = {
    id,
    tool: "exec",
    kind: "other",
    subject: source,
    input: { input: source },
    cwd: reading.cwd,
  };
  script.callCount++;
  settle(reading, moment, addCallTo(reading, moment, script.step, call), result);
}

/** Shares out what was printed. Scripts nearly always print each result once, in order; a patch has none to print. */
function share(reading: Reading, moment: Moment, calls: Call[], printed: string[], completed: boolean): void {
  const printers = calls.length === printed.length ? calls : calls.filter(({ kind }) => kind !== "edit");
  const results = printed.filter(unwrap);
  const one = printed.length ? [printed.join("\n")] : [];
  const parts = [printed, results, one].find(({ length }) => length === printers.length) ?? [];
  for (const call of calls.filter(isOpen)) {
    const part = parts[printers.indexOf(call)];
    const result = part === undefined ? undefined : unwrap(part);
    if (call.kind !== "shell") {
      if (completed || part !== undefined) readPrinted(reading, moment, call, result ?? { output: part ?? "" });
    } else if (result) readPrinted(reading, moment, call, result);
    else if (reading.hasItems) call.background = true;
    else {
      warn(
        reading.draft,
        "Some scripts did not print their commands' exit codes, so failures among those may be missed.",
      );
      call.background = undefined;
      if (part !== undefined) readPrinted(reading, moment, call, { output: part });
      // What cannot be shared out stays with the first command, unjudged.
      else if (call === printers[0]) call.output = reading.keeper.output(one.join(), call.turn, false);
    }
  }
}
