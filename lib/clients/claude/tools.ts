// Claude Code's tools in the model's terms. The hooks load this, so it imports no schema.
import type { NewCall } from "../../session/builder.ts";
import type { Edit, ToolKind } from "../../session/model.ts";
import { runsAfteraction } from "../../shell/own.ts";
import { byName, firstText, isObject, type JsonObject } from "../values.ts";

const KIND_OF_TOOL = byName<ToolKind>({
  shell: ["Bash", "PowerShell"],
  read: ["Read", "NotebookRead"],
  edit: ["Edit", "MultiEdit", "Write", "NotebookEdit"],
  search: ["Grep", "Glob", "LS"],
  web: ["WebFetch", "WebSearch"],
  agent: ["Agent", "Task"],
  skill: ["Skill", "SlashCommand"],
  plan: ["EnterPlanMode", "ExitPlanMode", "exit_plan_mode"],
  question: ["AskUserQuestion"],
  poll: ["BashOutput", "TaskOutput", "Monitor", "KillBash", "KillShell", "TaskStop"],
  notes: ["TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "ToolSearch"],
});

/** The input that says what a call is about: the first of these that it has. */
const SUBJECT_FIELDS = [
  "command",
  "file_path",
  "notebook_path",
  "pattern",
  "url",
  "query",
  "skill",
  "path",
  "subject",
  "description",
];

const OWN_COMMAND = /^\/?afteraction:/;

export function isOwnCommand(name: string): boolean {
  return OWN_COMMAND.test(name);
}

/** A tool call in the model's terms. Transcripts and hook payloads name tools and inputs alike. */
export function describeCall(id: string, tool: string, input: JsonObject): NewCall {
  const kind = KIND_OF_TOOL.get(tool) ?? "other";
  const subject = firstText(input, SUBJECT_FIELDS) ?? "";
  const call: NewCall = { id, tool, kind, subject, input, description: firstText(input, ["description"]) };
  if (kind === "shell") {
    call.command = firstText(input, ["command"]) ?? "";
    call.dialect = tool === "PowerShell" ? "powershell" : "bash";
    call.own = runsAfteraction(call.command, call.dialect);
    if (typeof input.timeout === "number") call.timeLimitMs = input.timeout;
  }
  if (tool === "Monitor") call.watched = firstText(input, ["command"]);
  if (kind === "skill") call.own = isOwnCommand(subject);
  if (kind === "read" || kind === "edit") call.file = firstText(input, ["file_path", "notebook_path"]);
  if (kind === "edit" && call.file) call.edits = editsOf(call.file, input);
  return call;
}

function editsOf(file: string, input: JsonObject): Edit[] {
  const changes = Array.isArray(input.edits) ? input.edits.filter(isObject) : [input];
  return changes.map((change) => ({
    file,
    before: firstText(change, ["old_string"]),
    after: firstText(change, ["new_string", "content", "new_source"]) ?? "",
  }));
}
