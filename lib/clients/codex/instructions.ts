// Which instruction files Codex loads: one per folder, from the top of the project down, until its budget is spent.
import { basename, dirname, join, resolve } from "node:path";
import { MAX_BYTES } from "../../util/files.ts";
import { expandHome, type Host } from "../../util/host.ts";
import { foldersToStart, instructionFile, never } from "../instruction-files.ts";
import type { FileSearch, InstructionFile, InstructionRules, Loading } from "../instruction-rules.ts";
import { nearMisses } from "../near-misses.ts";
import { type Config, configOf, layerWith, setting } from "./config.ts";
import { hooksOf } from "./hooks.ts";
import { splitRecord } from "./recorded-instructions.ts";
import { offers, PROJECT_FOLDERS, skillFolders } from "./skills.ts";
import { codexFolder } from "./transcripts.ts";

const CODEX_FILES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_MAX_BYTES = 32_768;
const PROJECT = { scope: "project", loads: "always" } as const;
const NESTED = { scope: "nested", loads: "on-demand", note: "when a session starts in its folder" } as const;

export const instructions: InstructionRules = {
  fileNames: ["AGENTS.md", "AGENTS.override.md"],
  projectFolders: PROJECT_FOLDERS,
  subfolders: ["skills"],
  userFileNames: CODEX_FILES,
  files,
  splitRecord,
  dropsComments: false,
  switchOff: undefined,
  skills: { folders: skillFolders, namedBy: "front-matter", findsNested: true, offers, loadedBy: "file" },
  memoryFolder: () => undefined,
  hooks: hooksOf,
};

function files(host: Host, search: FileSearch): InstructionFile[] {
  const config = configOf(host);
  const names = [...new Set([...CODEX_FILES, ...(setting(config, "project_doc_fallback_filenames") ?? [])])];
  const named = (some: string[], folder: string, how: Loading): InstructionFile[] =>
    some.flatMap((name) => instructionFile(join(folder, name), how, search.drafted));
  const inFolder = (folder: string, how: Loading): InstructionFile[] => [
    // Even an empty file wins here.
    ...firstOf(named(names, folder, how), () => true),
    ...named(names.includes("CLAUDE.md") ? [] : ["CLAUDE.md"], folder, how).map((found) =>
      never(found, "not a file that Codex reads", "Move its rules into AGENTS.md, and import that from CLAUDE.md."),
    ),
  ];
  const aboveTop = foldersToStart(host)
    .filter((folder) => !config.folders.includes(folder))
    .flatMap((folder) => named(names, folder, PROJECT))
    .map((found) => never(found, "above the folder that project_root_markers makes the top", "Change that setting."));
  const project = [
    ...withinBudget(
      config.folders.flatMap((folder) => inFolder(folder, PROJECT)),
      setting(config, "project_doc_max_bytes") ?? DEFAULT_MAX_BYTES,
    ),
    ...search.nested.flatMap((folder) => inFolder(folder, NESTED)),
  ];
  const distrusted = (found: InstructionFile): InstructionFile =>
    never(found, "in a project that config.toml marks as untrusted", "Change the project's `trust_level` there.");
  const users = named(CODEX_FILES, codexFolder(host), { scope: "user", loads: "always" });
  return [
    ...fromSettings(config, host),
    ...firstOf(users, ({ text, bytes }) => text.trim() !== "" || bytes > MAX_BYTES),
    ...aboveTop,
    ...(config.untrusted ? project.map(distrusted) : project),
    ...nearMisses(CODEX_FILES, { path: codexFolder(host), names: CODEX_FILES }, host, search),
  ];
}

function firstOf(files: InstructionFile[], counts: (found: InstructionFile) => boolean): InstructionFile[] {
  const winner = files.find(counts) ?? files[0];
  const name = basename(winner?.file ?? "");
  return files.map((found) =>
    found === winner
      ? found
      : never(found, `switched off by ${name}`, `Move its rules into ${name}, or delete that file.`),
  );
}

function withinBudget(files: InstructionFile[], maxBytes: number): InstructionFile[] {
  let left = maxBytes;
  const limit = `the ${maxBytes} bytes that Codex loads`;
  const fix = "Shorten the files, or raise `project_doc_max_bytes` in config.toml.";
  return files.map((found) => {
    if (found.loads === "never") return found;
    const allowed = left;
    left -= found.bytes;
    if (left >= 0) return found;
    if (allowed <= 0) return never(found, `past ${limit}`, fix);
    const lines = Buffer.from(found.text).toString("utf8", 0, allowed).split("\n").length - 1;
    return { ...found, linesLoaded: found.unread ? undefined : lines, note: `cut at ${limit}`, fix };
  });
}

/** The file that takes the place of Codex's own prompt, and the text that config.toml holds itself. */
function fromSettings(config: Config, host: Host): InstructionFile[] {
  const how = { scope: "setting", loads: "always" } as const;
  const naming = layerWith(config, "model_instructions_file");
  const path =
    naming && resolve(dirname(naming.file), expandHome(naming.values.model_instructions_file ?? "", host.home));
  const prompt = path ? instructionFile(path, { ...how, note: "named by model_instructions_file" }) : [];
  const holding = layerWith(config, "developer_instructions");
  const text = holding?.values.developer_instructions;
  if (!holding || !text?.trim()) return prompt;
  // The lines above it are left empty, so that its own keep their numbers and no other setting is ever shown.
  const above = /^(?:.*\r?\n)*?[ \t]*developer_instructions\s*=\s*(?:(?:"""|''')\r?\n)?/.exec(holding.text)?.[0] ?? "";
  const padded = above.replace(/[^\n]/g, "") + text;
  const note = "only its developer_instructions";
  return [
    ...prompt,
    { ...how, file: holding.file, text: padded, bytes: Buffer.byteLength(text), encoding: "utf-8", note },
  ];
}
