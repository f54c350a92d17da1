// The client's own record that a command, a patch or an MCP call has ended. It can come turns after the call.
import { addHuman, advanceClock, type CallResult, type Moment, type NewCall } from "../../session/draft.ts";
import type { Call, Edit } from "../../session/model.ts";
import { type JsonObject, textOfContent } from "../values.ts";
import { editsOfHunks } from "./patch.ts";
import { isOpen, type Reading, settle } from "./reading.ts";
import { type Ending, endingSchema } from "./records.ts";
import { readRun } from "./results.ts";
import { addScriptedCall } from "./scripts.ts";
import { commandOf, describeCall, withEdits } from "./tools.ts";

export function readCommandEnd(reading: Reading, moment: Moment, payload: JsonObject): void {
  const ending = endingSchema.parse(payload);
  const command = commandOf(ending.command);
  if (ending.source === "user_shell") {
    advanceClock(reading.draft, moment, "waiting");
    addHuman(reading.draft, moment, { kind: "shell", text: command });
    return;
  }
  if (ending.source === "unified_exec_interaction") return;
  const call =
    directCall(reading, ending) ??
    take(reading.processes, ending.process_id) ??
    reading.latestScript?.planned.find((planned) => planned.command === command && isOpen(planned)) ??
    take(reading.lingering, command) ??
    unplannedCall(reading, moment, ending, describeCall("", "exec_command", { cmd: ending.command }, reading));
  if (call?.kind !== "shell" || !isOpen(call)) return;
  // This has the whole of what was seen in parts.
  call.output = "";
  const output = ending.aggregated_output ?? `${ending.stdout ?? ""}${ending.stderr ?? ""}`;
  if (ending.status === "declined") settle(reading, moment, call, declined(reading, output));
  else readRun(reading, moment, call, { output, exitCode: ending.exit_code ?? (ending.status === "failed" ? 1 : 0) });
}

export function readPatchEnd(reading: Reading, moment: Moment, payload: JsonObject): void {
  const ending = endingSchema.parse(payload);
  const call =
    directCall(reading, ending) ??
    reading.latestScript?.planned.find((planned) => planned.kind === "edit" && isOpen(planned)) ??
    unplannedCall(reading, moment, ending, withEdits(describeCall("", "apply_patch", {}, reading), editsOf(ending)));
  if (call?.kind !== "edit") return;
  if (!call.edits?.length) Object.assign(call, withEdits(call, editsOf(ending)));
  const output = `${ending.stdout ?? ""}${ending.stderr ?? ""}`;
  const failed = ending.status === "failed" || ending.success === false;
  const result = ending.status === "declined" ? declined(reading, output) : undefined;
  settle(reading, moment, call, result ?? { outcome: failed ? "failed" : "ok", output });
}

/** Only a failure is taken from here, since the call's output does not show one. */
export function readMcpEnd(reading: Reading, moment: Moment, payload: JsonObject): void {
  const ending = endingSchema.parse(payload);
  const { result, error, status } = ending;
  if (!(status === "failed" || result?.Err !== undefined || result?.Ok?.isError)) return;
  const open = reading.latestScript?.planned.filter((call) => call.tool.startsWith("mcp__") && isOpen(call));
  const call = directCall(reading, ending) ?? (open?.length === 1 ? open[0] : undefined);
  const output = result?.Err ?? error?.message ?? textOfContent(result?.Ok?.content);
  if (call) settle(reading, moment, call, { outcome: "failed", output });
}

function declined({ autoReview }: Reading, output: string): CallResult {
  return autoReview ? { outcome: "blocked", reason: "mode", output } : { outcome: "refused", output };
}

function directCall({ draft }: Reading, { call_id, id }: Ending): Call | undefined {
  return draft.calls.get(call_id ?? id ?? "");
}

function take(calls: Map<string, Call>, key = ""): Call | undefined {
  const call = calls.get(key);
  calls.delete(key);
  return call;
}

/** A call that a script made in a loop or from computed text. An id of another form is a direct call that was lost. */
function unplannedCall(reading: Reading, moment: Moment, { call_id, id }: Ending, call: NewCall): Call | undefined {
  const script = (call_id ?? id)?.startsWith("exec-") ? reading.latestScript : undefined;
  return script && addScriptedCall(reading, moment, script, call);
}

function editsOf({ changes = {} }: Ending): Edit[] {
  return Object.entries(changes).flatMap(([path, { content = "", unified_diff, move_path }]) =>
    unified_diff === undefined
      ? { file: path, after: content }
      : editsOfHunks(move_path ?? path, unified_diff.split("\n")),
  );
}
