// Which instruction files Codex loads: one per folder, from the top of the project down, until its budget is spent.
import { basename, join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import { MAX_BYTES, readFileText } from "../util/files.ts";
import { codexFolder, type Host } from "../util/host.ts";
import { type InstructionFile, instructionFile, type Scope } from "./files.ts";
import { projectFolders } from "./settings.ts";

const CODEX_FILES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_MAX_BYTES = 32_768;
const NESTED = { scope: "nested", loads: "on-demand", note: "when a session starts in its folder" } as const;

const configSchema = z.object({
  project_doc_max_bytes: z.number().catch(DEFAULT_MAX_BYTES),
  project_doc_fallback_filenames: z.array(z.string()).catch([]),
});

/** In the order loaded. `elsewhere` holds the instruction files in the project's other folders. */
export function codexFiles(host: Host, elsewhere: string[]): InstructionFile[] {
  const config = configOf(host);
  const names = [...CODEX_FILES, ...config.project_doc_fallback_filenames];
  const project = projectFolders(host).flatMap((folder) => [
    ...firstOf(names, folder, "project"),
    ...(names.includes("CLAUDE.md") ? [] : ["CLAUDE.md"]).flatMap((name) =>
      instructionFile(join(folder, name), { scope: "project", loads: "never", note: "Codex does not read it" }),
    ),
  ]);
  return [
    ...firstOf(CODEX_FILES, codexFolder(host), "user"),
    ...withinBudget(project, config.project_doc_max_bytes),
    ...elsewhere.filter((file) => names.includes(basename(file))).flatMap((file) => instructionFile(file, NESTED)),
  ];
}

function configOf(host: Host): z.output<typeof configSchema> {
  try {
    return configSchema.parse(parse(readFileText(join(codexFolder(host), "config.toml"))?.text ?? ""));
  } catch {
    // Codex does not start with such a file, so it loads nothing because of it.
    return configSchema.parse({});
  }
}

function firstOf(names: string[], folder: string, scope: Scope): InstructionFile[] {
  const files = names.flatMap((name) => instructionFile(join(folder, name), { scope, loads: "always" }));
  const winner = files.find(({ text, bytes }) => text.trim() || bytes > MAX_BYTES) ?? files[0];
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
    if (found.unread) return { ...found, note: `its end lies ${note}` };
    const linesLoaded = Buffer.from(found.text).toString("utf8", 0, room).split("\n").length - 1;
    return { ...found, linesLoaded, note: `its end lies ${note}` };
  });
}
