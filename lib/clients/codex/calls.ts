// Tool calls, their outputs, and the client's own record that one has ended, which can come turns after the call.

import {
  addHuman,
  advanceClock,
  type CallResult,
  findCall,
  type Moment,
  type NewCall,
  reissueCallId,
} from "../../session/builder.ts";
import type { Call, Edit } from "../../session/model.ts";
import { warnOfLostCall } from "../reader.ts";
import { REFUSED_BY_PERSON } from "../refusals.ts";
import { firstText, isObject, type JsonObject, parseObject, textOfContent, textsOfContent } from "../values.ts";
import { addCallTo, currentStep } from "./messages.ts";
import { callSchema, type Ending, endingSchema, idSchema } from "./records.ts";
import { readRun, readToolOutput, toolErrorIn, unwrap } from "./results.ts";
import { addScriptedCall, readScriptOutput, startScript } from "./scripts.ts";
import { isOpen, type ReaderState, settle } from "./state.ts";
import { commandOf, describeCall, editsOfHunks, withEdits } from "./tools.ts";

/** False when the record is damaged. */
export function readCall(state: ReaderState, moment: Moment, payload: JsonObject): boolean {
  const { call_id, name, namespace, arguments: given, input, action, status } = callSchema.parse(payload);
  // A built-in tool is named by its record's type, as in `web_search_call`. The server runs some, which get no output.
  const isBuiltIn = !/^(?:function|custom_tool)_call$/.test(String(payload.type));
  const tool = isBuiltIn ? String(payload.type).replace(/_call$/, "") : name;
  const recorded = call_id ?? (isBuiltIn ? moment.uuid : undefined);
  if (!tool || !recorded) return false;
  const known = findCall(state.builder, recorded);
  const isRepeat = known && (isOpen(known) || !(moment.at > known.endedAt));
  if (isRepeat || state.scripts.has(recorded)) return true;
  const id = known ? reissueCallId(state.builder, recorded) : recorded;
  if (tool === "exec" && input !== undefined) {
    startScript(state, moment, id, input);
    return true;
  }
  const parsed = typeof given === "string" ? (parseObject(given) ?? { input: given }) : given;
  const inputs = isObject(parsed) ? parsed : (action ?? { input });
  const fullName = namespace?.startsWith("mcp__") ? `${namespace}__${tool.replace(/^_+/, "")}` : tool;
  const step = currentStep(state, known ? { ...moment, uuid: id } : moment);
  const call = addCallTo(state, moment, step, describeCall(id, fullName, inputs, state));
  if (!call_id) settle(state, moment, call, { outcome: status === "failed" ? "failed" : "ok", output: "" });
  return true;
}

export function readOutput(state: ReaderState, moment: Moment, { call_id, output }: JsonObject): void {
  const { builder, scripts } = state;
  const id = idSchema.parse(call_id) ?? "";
  const call = findCall(builder, id);
  const cell = call?.tool === "wait" ? `cell ${idSchema.parse(call.input.cell_id)}` : id;
  const script = scripts.get(cell);
  const parts = textsOfContent(isObject(output) ? output.content : output);
  advanceClock(builder, moment, "working");
  state.step = undefined;
  if (script) {
    scripts.delete(cell);
    readScriptOutput(state, moment, script, parts);
  }
  if (call) {
    const text = parts.join("\n");
    const printed = unwrap(text);
    const error = printed ? undefined : toolErrorIn(text);
    if (error) settle(state, moment, call, error);
    else readToolOutput(state, moment, call, printed ?? { output: text });
  } else if (!script) warnOfLostCall(builder);
}

export function readCommandEnd(state: ReaderState, moment: Moment, payload: JsonObject): void {
  const ending = endingSchema.parse(payload);
  const command = commandOf(ending.command);
  if (ending.source === "user_shell") {
    advanceClock(state.builder, moment, "waiting");
    addHuman(state.builder, moment, { kind: "shell", text: command });
    return;
  }
  if (ending.source === "unified_exec_interaction") return;
  const call =
    directCall(state, ending) ??
    take(state.processes, ending.process_id) ??
    state.latestScript?.planned.find((planned) => planned.command === command && isOpen(planned)) ??
    take(state.processesByCommand, command) ??
    unplannedCall(state, moment, ending, describeCall("", "exec_command", { cmd: ending.command }, state));
  if (call?.kind !== "shell" || !isOpen(call)) return;
  // This has the whole of what was seen in parts.
  call.output = "";
  const output = ending.aggregated_output ?? `${ending.stdout ?? ""}${ending.stderr ?? ""}`;
  if (ending.status === "declined") settle(state, moment, call, declined(state, output));
  else readRun(state, moment, call, { output, exitCode: ending.exit_code ?? (ending.status === "failed" ? 1 : 0) });
}

export function readPatchEnd(state: ReaderState, moment: Moment, payload: JsonObject): void {
  const ending = endingSchema.parse(payload);
  const call =
    directCall(state, ending) ??
    state.latestScript?.planned.find((planned) => planned.kind === "edit" && isOpen(planned)) ??
    unplannedCall(state, moment, ending, withEdits(describeCall("", "apply_patch", {}, state), editsOf(ending)));
  if (call?.kind !== "edit") return;
  if (!call.edits?.length) Object.assign(call, withEdits(call, editsOf(ending)));
  const output = `${ending.stdout ?? ""}${ending.stderr ?? ""}`;
  const failed = ending.status === "failed" || ending.success === false;
  const result = ending.status === "declined" ? declined(state, output) : undefined;
  settle(state, moment, call, result ?? { outcome: failed ? "failed" : "ok", output });
}

/** Only a failure is taken from here, since the call's output does not show one. */
export function readMcpEnd(state: ReaderState, moment: Moment, payload: JsonObject): void {
  const ending = endingSchema.parse(payload);
  const { result, error, status } = ending;
  if (!(status === "failed" || result?.Err !== undefined || result?.Ok?.isError)) return;
  const open = state.latestScript?.planned.filter((call) => call.tool.startsWith("mcp__") && isOpen(call));
  const call = directCall(state, ending) ?? (open?.length === 1 ? open[0] : undefined);
  const output = result?.Err ?? error?.message ?? textOfContent(result?.Ok?.content);
  if (call) settle(state, moment, call, { outcome: REFUSED_BY_PERSON.test(output) ? "refused" : "failed", output });
}

/** A tool that the host provides. Only a failure is taken from here, and the call's output may have come first. */
export function readDynamicEnd(state: ReaderState, moment: Moment, payload: JsonObject): void {
  const ending = endingSchema.parse(payload);
  const { success, status, tool = "", content_items } = ending;
  if (success !== false && status !== "failed") return;
  const call =
    directCall(state, ending) ??
    state.latestScript?.planned.find((planned) => isOpen(planned) && tool !== "" && planned.tool.endsWith(tool));
  if (!call) return;
  const output = textOfContent(content_items) || (firstText(payload, ["error"]) ?? call.output);
  const outcome = REFUSED_BY_PERSON.test(output) ? "refused" : "failed";
  if (call.outcome === "ok") call.outcome = outcome;
  else settle(state, moment, call, { outcome, output });
}

function declined({ autoReview }: ReaderState, output: string): CallResult {
  return autoReview ? { outcome: "blocked", reason: "mode", output } : { outcome: "refused", output };
}

function directCall({ builder }: ReaderState, { call_id, id }: Ending): Call | undefined {
  return findCall(builder, call_id ?? id);
}

function take(calls: Map<string, Call>, key = ""): Call | undefined {
  const call = calls.get(key);
  calls.delete(key);
  return call;
}

/** A call that a script made in a loop or from computed text. An id of another form is a direct call that was lost. */
function unplannedCall(state: ReaderState, moment: Moment, { call_id, id }: Ending, call: NewCall): Call | undefined {
  const script = (call_id ?? id)?.startsWith("exec-") ? state.latestScript : undefined;
  return script && addScriptedCall(state, moment, script, call);
}

function editsOf({ changes = {} }: Ending): Edit[] {
  return Object.entries(changes).flatMap(([path, { content = "", unified_diff, move_path }]) =>
    unified_diff === undefined
      ? { file: path, after: content }
      : editsOfHunks(move_path ?? path, unified_diff.split("\n")),
  );
}
