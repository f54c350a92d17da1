// Which instruction files Claude Code loads, and when.
import { basename, dirname, join } from "node:path";
import picomatch from "picomatch";
import { slugOf } from "../sources/claude/source.ts";
import { projectOf } from "../sources/project.ts";
import { realPath } from "../store/files.ts";
import { claudeFolder, type Host } from "../store/host.ts";
import { type InstructionFile, instructionFile, type Scope } from "./file.ts";
import { foldersDownTo, isWithin, markdownUnder } from "./folders.ts";
import { frontMatterOf } from "./front-matter.ts";
import { importsOf } from "./imports.ts";
import { type Settings, setting, settingsOf } from "./settings.ts";

/** Any of these, unless it is empty, switches AGENTS.md off. */
export const CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const MAX_IMPORT_HOPS = 4;
const MEMORY_LINES = 200;
const NESTED = { scope: "nested", loads: "on-demand", note: "when a file in its folder is read" } as const;

/** In the order loaded. `elsewhere` holds the instruction files in the project's other folders. */
export function claudeFiles(host: Host, elsewhere: string[]): InstructionFile[] {
  const { checkout } = projectOf(host.cwd);
  const settings = settingsOf(host);
  const user = claudeFolder(host);
  const folders = foldersDownTo(realPath(host.cwd));
  const own = folders.flatMap((folder) => filesIn(folder, isWithin(checkout, folder) ? "project" : "parent", user));
  const nested = elsewhere.filter((file) => !basename(file).includes("override"));
  const switchOff = own.find(({ file, scope, text }) => scope !== "rule" && !isAgentsFile(file) && text.trim());
  const excluded = picomatch(setting(settings, "claudeMdExcludes")?.filter(Boolean) ?? [], { dot: true });
  const candidates = [
    ...instructionFile(join(user, "CLAUDE.md"), { scope: "user", loads: "always" }),
    ...rulesIn(join(user, "rules")),
    ...own,
    ...nested.flatMap((file) => instructionFile(file, NESTED)),
  ].map((found): InstructionFile => {
    if (excluded(found.file)) return { ...found, loads: "never", note: "excluded by the claudeMdExcludes setting" };
    if (!switchOff || !isAgentsFile(found.file)) return found;
    return { ...found, loads: "never", note: `switched off by ${basename(switchOff.file)}, which does not import it` };
  });
  return [...withImports(candidates, host.home), ...memoryFiles(host, settings)];
}

function isAgentsFile(file: string): boolean {
  return basename(file) === "AGENTS.md";
}

function filesIn(folder: string, scope: Scope, user: string): InstructionFile[] {
  // Walking up from a project in the home folder passes the user's own files.
  const isUsers = realPath(join(folder, ".claude")) === realPath(user);
  const names = [...CLAUDE_FILES, "AGENTS.md"].filter((name) => !isUsers || dirname(name) === ".");
  const files = names.flatMap((name) =>
    instructionFile(join(folder, name), { scope: name.includes(".local.") ? "local" : scope, loads: "always" }),
  );
  return isUsers ? files : [...files, ...rulesIn(join(folder, ".claude", "rules"))];
}

function rulesIn(folder: string): InstructionFile[] {
  const rules = markdownUnder(folder).flatMap((file) => instructionFile(file, { scope: "rule", loads: "always" }));
  return rules.map((rule) => {
    const { data, problem } = frontMatterOf(rule.text);
    const listed = [data.paths].flat().filter((glob) => typeof glob === "string");
    const paths = listed.flatMap((globs) => globs.match(/(?:\{[^{}]*\}|[^,\s])+/g) ?? []);
    const note = problem ? `its front matter is broken: ${problem}` : rule.note;
    if (paths.every((glob) => glob === "**")) return { ...rule, note };
    return { ...rule, loads: "on-demand", paths, note: note ?? "when a file that matches its paths is read" };
  });
}

/** Each file followed by what it imports. A file is loaded once, however many links or imports lead to it. */
function withImports(candidates: InstructionFile[], home: string): InstructionFile[] {
  const loaded = new Map<string, InstructionFile>();
  const load = (found: InstructionFile, hops: number): void => {
    const real = realPath(found.file);
    if (loaded.has(real)) return;
    loaded.set(real, found);
    if (hops === MAX_IMPORT_HOPS) return;
    const { scope, loads, paths } = found;
    for (const path of importsOf(found.file, found.text, home)) {
      for (const imported of instructionFile(path, { scope, loads, paths, importedBy: found.file })) {
        load(imported, hops + 1);
      }
    }
  };
  for (const when of ["always", "on-demand"]) {
    for (const found of candidates) if (found.loads === when) load(found, 0);
  }
  return [...loaded.values(), ...candidates.filter(({ file }) => !loaded.has(realPath(file)))];
}

/** Where auto-memory lies, whether or not anything has been written there. Undefined when it is switched off. */
export function memoryFolder(host: Host, settings: Settings[] = settingsOf(host)): string | undefined {
  const disabled = /^(?:1|true)$/i.test(host.env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? "");
  if (disabled || setting(settings, "autoMemoryEnabled") === false) return undefined;
  // A repository's own settings may not point memory elsewhere.
  const personal = settings.filter(({ scope }) => scope !== "project");
  const chosen = setting(personal, "autoMemoryDirectory")?.replace(/^~(?=[\\/])/, () => host.home);
  return chosen ?? join(claudeFolder(host), "projects", slugOf(projectOf(host.cwd).root), "memory");
}

function memoryFiles(host: Host, settings: Settings[]): InstructionFile[] {
  const folder = memoryFolder(host, settings);
  return (folder ? markdownUnder(folder) : []).flatMap((file) => {
    if (basename(file) !== "MEMORY.md") {
      return instructionFile(file, { scope: "memory", loads: "on-demand", note: "when the agent chooses to read it" });
    }
    return instructionFile(file, { scope: "memory", loads: "always" }).map((index) =>
      index.text.trimEnd().split("\n").length > MEMORY_LINES ? { ...index, linesLoaded: MEMORY_LINES } : index,
    );
  });
}
