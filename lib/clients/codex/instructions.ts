// Which instruction files Codex loads: one per folder, from the top of the project down, until its budget is spent.
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { MAX_BYTES, readFileText } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import {
  type FileSearch,
  foldersToStart,
  type InstructionFile,
  type InstructionRules,
  instructionFile,
  type Scope,
  type SkillFolder,
} from "../instruction-files.ts";
import { codexFolder } from "./transcripts.ts";

const CODEX_FILES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_MAX_BYTES = 32_768;
const NESTED = { scope: "nested", loads: "on-demand", note: "when a session starts in its folder" } as const;

const configSchema = z.lazy(() =>
  z.object({
    project_doc_max_bytes: z.catch(z.number(), DEFAULT_MAX_BYTES),
    project_doc_fallback_filenames: z.catch(z.array(z.string()), []),
  }),
);

export const instructions: InstructionRules = {
  fileNames: ["AGENTS.md", "AGENTS.override.md"],
  projectFolders: [".agents", ".codex"],
  subfolders: ["skills"],
  userFileNames: CODEX_FILES,
  files,
  dropsComments: false,
  switchOff: undefined,
  skills: { folders: skillFolders, namedBy: "front-matter", findsNested: true, loadedBy: "file" },
  memoryFolder: () => undefined,
  hooks: () => ({ hooks: [], broken: [] }),
};

function files(host: Host, { nested }: FileSearch): InstructionFile[] {
  const config = configOf(host);
  const names = [...CODEX_FILES, ...config.project_doc_fallback_filenames];
  const project = foldersToStart(host).flatMap((folder) => [
    ...firstOf(names, folder, "project"),
    ...(names.includes("CLAUDE.md") ? [] : ["CLAUDE.md"]).flatMap((name) =>
      instructionFile(join(folder, name), { scope: "project", loads: "never", note: "Codex does not read it" }),
    ),
  ]);
  return [
    ...firstOf(CODEX_FILES, codexFolder(host), "user"),
    ...withinBudget(project, config.project_doc_max_bytes),
    ...nested.filter((file) => names.includes(basename(file))).flatMap((file) => instructionFile(file, NESTED)),
  ];
}

function configOf(host: Host): z.output<typeof configSchema> {
  const text = readFileText(join(codexFolder(host), "config.toml"))?.text;
  if (!text) return configSchema.parse({});
  // Loaded here, so that it stays out of every command's bundle.
  const { parse } = createRequire(import.meta.url)("smol-toml") as typeof import("smol-toml");
  try {
    return configSchema.parse(parse(text));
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
    const allowed = left;
    left -= found.bytes;
    if (left >= 0) return found;
    if (allowed <= 0) return { ...found, loads: "never", note };
    if (found.unread) return { ...found, note: `its end lies ${note}` };
    const linesLoaded = Buffer.from(found.text).toString("utf8", 0, allowed).split("\n").length - 1;
    return { ...found, linesLoaded, note: `its end lies ${note}` };
  });
}

function skillFolders(host: Host): SkillFolder[] {
  const under = (folders: string[], scope: SkillFolder["scope"]): SkillFolder[] =>
    folders.map((folder) => ({ path: join(folder, "skills"), holds: "skill", scope }));
  const inProject = instructions.projectFolders.flatMap((name) => foldersToStart(host).map((up) => join(up, name)));
  return [...under(inProject, "project"), ...under([join(host.home, ".agents"), codexFolder(host)], "user")];
}
