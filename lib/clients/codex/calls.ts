// Tool calls and what came back from them.
import { advanceClock, type Moment, warn } from "../../session/draft.ts";
import { isObject, type JsonObject, parseObject, textsOfContent } from "../values.ts";
import { mishapIn, unwrap } from "./output.ts";
import { type Reading, settle } from "./reading.ts";
import { callSchema, idSchema } from "./records.ts";
import { readPrinted } from "./results.ts";
import { readScriptOutput, startScript } from "./scripts.ts";
import { addCallTo, currentStep } from "./steps.ts";
import { describeCall } from "./tools.ts";

/** False when the record is damaged. */
export function readCall(reading: Reading, moment: Moment, payload: JsonObject): boolean {
  const { call_id, name, namespace, arguments: given, input, action, status } = callSchema.parse(payload);
  // A built-in tool is named by its record's type, as in `web_search_call`. The server runs some, which get no output.
  const isBuiltIn = !/^(?:function|custom_tool)_call$/.test(String(payload.type));
  const tool = isBuiltIn ? String(payload.type).replace(/_call$/, "") : name;
  const id = call_id ?? (isBuiltIn ? moment.uuid : undefined);
  if (!tool || !id) return false;
  if (reading.draft.calls.has(id) || reading.scripts.has(id)) return true;
  if (tool === "exec" && input !== undefined) {
    startScript(reading, moment, id, input);
    return true;
  }
  const parsed = typeof given === "string" ? (parseObject(given) ?? { input: given }) : given;
  const inputs = isObject(parsed) ? parsed : (action ?? { input });
  const fullName = namespace?.startsWith("mcp__") ? `${namespace}__${tool.replace(/^_+/, "")}` : tool;
  const call = addCallTo(reading, moment, currentStep(reading, moment), describeCall(id, fullName, inputs, reading));
  if (!call_id) settle(reading, moment, call, { outcome: status === "failed" ? "failed" : "ok", output: "" });
  return true;
}

export function readOutput(reading: Reading, moment: Moment, { call_id, output }: JsonObject): void {
  const { draft, scripts } = reading;
  const id = idSchema.parse(call_id) ?? "";
  const call = draft.calls.get(id);
  const cell = call?.tool === "wait" ? `cell ${idSchema.parse(call.input.cell_id)}` : id;
  const script = scripts.get(cell);
  const parts = textsOfContent(isObject(output) ? output.content : output);
  advanceClock(draft, moment, "working");
  reading.step = undefined;
  if (script) {
    scripts.delete(cell);
    readScriptOutput(reading, moment, script, parts);
  }
  if (call) {
    const text = parts.join("\n");
    const printed = unwrap(text);
    const mishap = printed ? undefined : mishapIn(text);
    if (mishap) settle(reading, moment, call, mishap);
    else readPrinted(reading, moment, call, printed ?? { output: text });
  } else if (!script) warn(draft, "Some tool results have no call in the transcript and were left out.");
}
