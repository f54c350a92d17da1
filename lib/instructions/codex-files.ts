// Which instruction files Codex loads: one per folder, from the top of the project down, until its budget is spent.
import { basename, join } from "node:path";
import { textOf } from "../store/files.ts";
import { codexFolder, type Host } from "../store/host.ts";
import { type InstructionFile, instructionFile, type Scope } from "./file.ts";
import { projectFolders } from "./settings.ts";

const CODEX_FILES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_MAX_BYTES = 32_768;
const NESTED = { scope: "nested", loads: "on-demand", note: "when a session starts in its folder" } as const;

/** In the order loaded. `elsewhere` holds the instruction files in the project's other folders. */
export function codexFiles(host: Host, elsewhere: string[]): InstructionFile[] {
  const config = textOf(join(codexFolder(host), "config.toml")) ?? "";
  const maxBytes = /^project_doc_max_bytes[ \t]*=[ \t]*([\d_]+)/m.exec(config)?.[1]?.replaceAll("_", "");
  const fallbacks = /^project_doc_fallback_filenames[ \t]*=[ \t]*\[([^\]]*)/m.exec(config)?.[1] ?? "";
  const names = [...CODEX_FILES, ...[...fallbacks.matchAll(/["']([^"'\n]+)["']/g)].flatMap((match) => match[1] ?? [])];
  const project = projectFolders(host).flatMap((folder) => [
    ...firstOf(names, folder, "project"),
    ...(names.includes("CLAUDE.md") ? [] : ["CLAUDE.md"]).flatMap((name) =>
      instructionFile(join(folder, name), { scope: "project", loads: "never", note: "Codex does not read it" }),
    ),
  ]);
  return [
    ...firstOf(CODEX_FILES, codexFolder(host), "user"),
    ...withinBudget(project, Number(maxBytes ?? DEFAULT_MAX_BYTES)),
    ...elsewhere.filter((file) => names.includes(basename(file))).flatMap((file) => instructionFile(file, NESTED)),
  ];
}

function firstOf(names: string[], folder: string, scope: Scope): InstructionFile[] {
  const files = names.flatMap((name) => instructionFile(join(folder, name), { scope, loads: "always" }));
  const winner = files.find(({ text }) => text.trim()) ?? files[0];
  const note = `switched off by ${basename(winner?.file ?? "")}`;
  return files.map((found) => (found === winner ? found : { ...found, loads: "never", note }));
}

function withinBudget(files: InstructionFile[], maxBytes: number): InstructionFile[] {
  let left = maxBytes;
  const note = `past the ${maxBytes} bytes that Codex loads (project_doc_max_bytes)`;
  return files.map((found) => {
    if (found.loads === "never") return found;
    const room = left;
    left -= found.bytes;
    if (left >= 0) return found;
    if (room <= 0) return { ...found, loads: "never", note };
    const linesLoaded = Buffer.from(found.text).toString("utf8", 0, room).split("\n").length - 1;
    return { ...found, linesLoaded, note: `its end lies ${note}` };
  });
}
