// Codex's tools in the model's terms, with its `*** Begin Patch` format and unified diffs as edits.

import type { NewCall } from "../../session/builder.ts";
import type { Edit, ToolKind } from "../../session/model.ts";
import { runsAfteraction } from "../../shell/own.ts";
import type { Dialect } from "../../shell/segments.ts";
import { singleQuoted } from "../../util/text.ts";
import { byName, firstText, type JsonObject, locate } from "../values.ts";

const KIND_OF_TOOL = byName<ToolKind>({
  shell: ["exec_command", "shell", "shell_command", "local_shell", "container.exec"],
  read: ["read_file", "view_image"],
  edit: ["apply_patch"],
  search: ["grep_files", "list_dir"],
  web: ["web_search", "web__run"],
  agent: ["spawn_agent"],
  question: ["request_user_input", "request_user_input_async"],
  poll: ["write_stdin", "wait", "wait_agent", "list_agents", "sleep"],
  notes: ["update_plan", "tool_search"],
});

/** The input that says what a call is about: the first of these that it has. */
const SUBJECT_FIELDS = ["file_path", "pattern", "path", "dir_path", "url", "query", "task_name", "title", "target"];

const POSIX_SHELL = /(?:^|[\\/])(?:ba|z|da|k)?sh(?:\.exe)?$/i;
const POWERSHELL = /(?:^|[\\/])(?:pwsh|powershell)(?:\.exe)?$/i;
/** Older models apply a patch through the shell tool, and the client takes it out of the command. */
const PATCH_COMMAND = /^(?:cd [^\n&]{1,500}&& )?apply_?patch\b[^\n]{0,40}\n?\*\*\* Begin Patch/;

/** Where a thread's tools run. */
export interface ShellContext {
  cwd?: string;
  dialect: Dialect;
}

const FILE_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;

/** A tool call in the model's terms. The text of a patch is the input `input`. */
export function describeCall(id: string, tool: string, input: JsonObject, shell: ShellContext): NewCall {
  const kind = KIND_OF_TOOL.get(tool) ?? "other";
  const workdir = firstText(input, ["workdir", "working_directory"]);
  const cwd = workdir ? locate(shell.cwd, workdir) : shell.cwd;
  const call: NewCall = { id, tool, kind, input, cwd, subject: firstText(input, SUBJECT_FIELDS) ?? "" };
  if (kind === "edit") return asPatch(call, firstText(input, ["input", "patch"]) ?? "");
  if (kind === "read") return { ...call, file: locate(cwd, call.subject) };
  if (kind !== "shell") return call;

  const given = input.cmd ?? input.command;
  const words = Array.isArray(given) ? given : [];
  if (words[0] === "apply_patch" && typeof words[1] === "string") return asPatch(call, words[1]);
  const command = commandOf(given);
  if (PATCH_COMMAND.test(command)) {
    const folder = /^cd ["']?([^"'&]+)/.exec(command)?.[1]?.trim();
    const patch = command.slice(command.indexOf("*** Begin Patch"));
    return asPatch({ ...call, cwd: folder ? locate(cwd, folder) : cwd }, patch);
  }
  const dialect = dialectOf(input.shell ?? words[0]) ?? shell.dialect;
  const description = firstText(input, ["justification"]);
  const timeLimitMs = typeof input.timeout_ms === "number" ? input.timeout_ms : undefined;
  const own = runsAfteraction(command, dialect);
  return { ...call, subject: command, command, dialect, description, timeLimitMs, own };
}

export function withEdits(call: NewCall, edits: Edit[]): NewCall {
  const file = edits[0]?.file;
  return { ...call, tool: "apply_patch", kind: "edit", subject: file ?? "", file, edits };
}

/** A command as the user would type it, from a line or from the words that the client ran. */
export function commandOf(given: unknown): string {
  if (!Array.isArray(given)) return typeof given === "string" ? given : "";
  const words = given.filter((word) => typeof word === "string");
  const wrapped = dialectOf(words[0]) && /^-(?:l?c|command)$/i.test(words.at(-2) ?? "");
  if (wrapped) return words.at(-1) ?? "";
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : singleQuoted(word))).join(" ");
}

export function dialectOf(shell: unknown): Dialect | undefined {
  if (typeof shell !== "string") return undefined;
  if (POWERSHELL.test(shell)) return "powershell";
  return POSIX_SHELL.test(shell) ? "bash" : undefined;
}

export function editsOfHunks(file: string, lines: string[]): Edit[] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith("@@")) hunks.push([]);
    else if (!line.startsWith("\\")) hunks.at(-1)?.push(line);
  }
  const changes = hunks.filter((hunk) => hunk.some((line) => /^[+-]/.test(line)));
  // A file that is only moved has no hunk, and has changed all the same.
  return (changes.length ? changes : [[]]).map((hunk) => ({ file, before: side(hunk, "+"), after: side(hunk, "-") }));
}

function asPatch(call: NewCall, patch: string): NewCall {
  return withEdits(call, editsOfPatch(patch, call.cwd));
}

/** One edit for each hunk, with its lines of context. An added or a deleted file is written whole. */
function editsOfPatch(patch: string, cwd: string | undefined): Edit[] {
  const sections: { action: string; file: string; lines: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, action, path] = FILE_HEADER.exec(line) ?? [];
    const section = sections.at(-1);
    if (line.startsWith("*** End Patch")) break;
    if (action === "Move to" && path && section) section.file = locate(cwd, path.trim());
    else if (action && path) sections.push({ action, file: locate(cwd, path.trim()), lines: [] });
    else if (!line.startsWith("*** ")) section?.lines.push(line);
  }
  return sections.flatMap(({ action, file, lines }) =>
    action === "Update File" ? editsOfHunks(file, lines) : [{ file, after: side(lines, "-") }],
  );
}

function side(lines: string[], without: "+" | "-"): string {
  return lines.flatMap((line) => (line.startsWith(without) ? [] : line.slice(1))).join("\n");
}
