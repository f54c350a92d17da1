// Which instruction files and skills Claude Code loads, and when.
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { destinationOf, foldersDownTo, isWithin, jsonOf, MAX_BYTES, realPath, statOf } from "../../util/files.ts";
import { expandHome, type Host } from "../../util/host.ts";
import { maybe } from "../fields.ts";
import {
  type FileSearch,
  foldersToStart,
  type InstructionFile,
  type InstructionRules,
  instructionFile,
  type MarkdownParser,
  markdownUnder,
  type PlannedWrite,
  type Scope,
  type SkillFolder,
  type Unread,
} from "../instruction-files.ts";
import { projectOf } from "../project.ts";
import { claudeFolder, hooksOf, pluginsOf, setting, settingsOf } from "./settings.ts";
import { projectsFolder, slugOf } from "./transcripts.ts";

/** Any of these, if it says anything, switches AGENTS.md off. */
const CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const MAX_IMPORT_HOPS = 4;
const MEMORY_LINES = 200;
const OUTSIDE = {
  loads: "on-demand",
  note: "lies outside the start folder: only once the user has allowed external imports",
} as const;
const NESTED = { scope: "nested", loads: "on-demand", note: "when a file in its folder is read" } as const;

const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|tar|mp[34]|mov|wasm|woff2?|exe|bin|db|sqlite)$/i;
const IMPORT = /(?:^|\s)@((?:\\ |[^\s\\])+)/g;

const manifestSchema = z.lazy(() => {
  const paths = maybe(z.union([z.string(), z.array(z.string())]));
  return z.catch(z.object({ skills: paths, commands: paths }), {});
});

export const instructions: InstructionRules = {
  fileNames: ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"],
  projectFolders: [".claude"],
  subfolders: ["rules", "skills", "commands", "agents"],
  userFileNames: ["CLAUDE.md"],
  files,
  dropsComments: true,
  switchOff: {
    filesLost,
    explanation:
      "which Claude Code reads only while no CLAUDE.md says anything or one imports it. " +
      "Put the rule in that file, or keep a line `@AGENTS.md` in this one.",
    warning: (written, lost) => `Without a line \`@AGENTS.md\` in ${written}, Claude Code stops reading ${lost}.`,
  },
  skills: { folders: skillFolders, namedBy: "folder", findsNested: false, loadedBy: "tool" },
  memoryFolder,
  hooks: hooksOf,
};

function files(host: Host, search: FileSearch): InstructionFile[] {
  const { unread, markdown } = search;
  const { checkout } = projectOf(host.cwd);
  const user = claudeFolder(host);
  const start = realPath(host.cwd);
  const excluded = exclusionsOf(host);
  const own = foldersDownTo(start).flatMap((folder) =>
    filesIn(folder, isWithin(checkout, folder) ? "project" : "parent", user, search),
  );
  const nested = search.nested.filter((file) => instructions.fileNames.includes(basename(file)));
  const switchOff = own.find(
    ({ file, scope, text, bytes }) =>
      scope !== "rule" && !isAgentsFile(file) && !excluded(file) && (bytes > MAX_BYTES || saysAnything(text, markdown)),
  );
  const judged = (found: InstructionFile): InstructionFile => {
    if (excluded(found.file)) return { ...found, loads: "never", note: "excluded by the claudeMdExcludes setting" };
    if (!switchOff || !isAgentsFile(found.file) || found.importedBy) return found;
    return { ...found, loads: "never", note: `switched off by ${basename(switchOff.file)}, which does not import it` };
  };
  const users = [
    ...instructionFile(join(user, "CLAUDE.md"), { scope: "user", loads: "always" }),
    ...rulesIn(join(user, "rules"), search),
  ];
  const projects = [...own, ...nested.flatMap((file) => instructionFile(file, NESTED))];
  // The user's own files may reach anywhere. A project's may not, until the user says so.
  const judgedInProject = (found: InstructionFile): InstructionFile => {
    const linkedOut = found.scope === "rule" && realPath(found.file) !== found.file;
    const outside = (found.importedBy || linkedOut) && !isWithin(start, realPath(found.file));
    return judged(outside ? { ...found, ...OUTSIDE } : found);
  };
  const loaded = new Map<string, InstructionFile>();
  const imports = ({ file, text }: InstructionFile): string[] => importsOf(file, text, host, markdown);
  const passedOver = [...load(users, judged, imports, loaded), ...load(projects, judgedInProject, imports, loaded)];
  return [...loaded.values(), ...passedOver, ...memoryFiles(host, unread)];
}

function isAgentsFile(file: string): boolean {
  return basename(file) === "AGENTS.md";
}

function filesIn(folder: string, scope: Scope, user: string, search: FileSearch): InstructionFile[] {
  // Walking up from a project in the home folder passes the user's own files.
  const isUsers = realPath(join(folder, ".claude")) === realPath(user);
  const names = [...CLAUDE_FILES, "AGENTS.md", ".claude/AGENTS.md"].filter((name) => !isUsers || dirname(name) === ".");
  const files = names.flatMap((name) =>
    instructionFile(join(folder, name), { scope: name.includes(".local.") ? "local" : scope, loads: "always" }),
  );
  return isUsers ? files : [...files, ...rulesIn(join(folder, ".claude", "rules"), search)];
}

function rulesIn(folder: string, { unread, markdown }: FileSearch): InstructionFile[] {
  const rules = markdownUnder(folder, unread).flatMap((file) =>
    instructionFile(file, { scope: "rule", loads: "always" }),
  );
  return rules.map((rule) => {
    const { data, problem } = markdown.frontMatterOf(rule.text);
    const listed = [data.paths].flat().filter((glob) => typeof glob === "string");
    const paths = listed.flatMap((globs) => globs.match(/(?:\{[^{}]*\}|[^,\s])+/g) ?? []);
    const note = problem ? "its front matter is broken" : rule.note;
    if (paths.every((glob) => glob === "**")) return { ...rule, note };
    return { ...rule, loads: "on-demand", paths, note: note ?? "when a file that matches its paths is read" };
  });
}

/**
 * Adds each file and then what it imports, once, however many links or imports lead to it. Returns the files that
 * `judge` says are never loaded.
 */
function load(
  candidates: InstructionFile[],
  judge: (found: InstructionFile) => InstructionFile,
  imports: (found: InstructionFile) => string[],
  loaded: Map<string, InstructionFile>,
): InstructionFile[] {
  const passedOver: InstructionFile[] = [];
  const add = (candidate: InstructionFile, hops: number): void => {
    const found = judge(candidate);
    const known = loaded.get(realPath(found.file));
    if (found.loads === "never") passedOver.push(found);
    if (found.loads === "never" || (known && (known.loads === "always" || found.loads !== "always"))) return;
    loaded.set(realPath(found.file), found);
    // A rule's `paths` do not hold back what it imports.
    const how = { scope: found.scope, loads: found.paths ? "always" : found.loads, importedBy: found.file } as const;
    const paths = hops < MAX_IMPORT_HOPS ? imports(found) : [];
    for (const imported of paths.flatMap((path) => instructionFile(path, how))) add(imported, hops + 1);
  };
  for (const candidate of candidates) add(candidate, 0);
  return passedOver;
}

/** Undefined when auto-memory is switched off. */
function memoryFolder(host: Host): string | undefined {
  const settings = settingsOf(host);
  const disabled = /^(?:1|true)$/i.test(host.env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? "");
  if (disabled || setting(settings, "autoMemoryEnabled") === false) return undefined;
  // A repository's own settings may not point memory elsewhere.
  const personal = settings.filter(({ scope }) => scope !== "project");
  const chosen = expandHome(setting(personal, "autoMemoryDirectory") ?? "", host.home);
  return chosen || join(projectsFolder(host), slugOf(projectOf(host.cwd).root), "memory");
}

function memoryFiles(host: Host, unread: Unread[]): InstructionFile[] {
  const folder = memoryFolder(host);
  return (folder ? markdownUnder(folder, unread) : []).flatMap((file) => {
    if (basename(file) !== "MEMORY.md") {
      return instructionFile(file, { scope: "memory", loads: "on-demand", note: "when the agent chooses to read it" });
    }
    return instructionFile(file, { scope: "memory", loads: "always" }).map((index) =>
      index.text.trimEnd().split("\n").length > MEMORY_LINES ? { ...index, linesLoaded: MEMORY_LINES } : index,
    );
  });
}

/** The paths that a file's `@` words name, whether or not they exist. Those in code or in a comment are not imports. */
function importsOf(file: string, text: string, { home }: Host, markdown: MarkdownParser): string[] {
  if (!/(?:^|[\s*_[>])@\S/.test(text)) return [];
  const folder = dirname(realPath(file));
  return markdown
    .proseWithAtSign(text)
    .flatMap((words) =>
      [...words.matchAll(IMPORT)].map(([, path = ""]) => {
        const plain = path.replace(/#.*/, "").replaceAll("\\ ", " ");
        const whole = resolve(folder, expandHome(plain, home));
        // It may end a sentence.
        return statOf(whole) ? whole : whole.replace(/[.,;:!?)]{1,3}$/, "");
      }),
    )
    .filter((path) => !NOT_TEXT.test(path));
}

/** AGENTS.md is read only while no CLAUDE.md says anything, unless that CLAUDE.md imports it. */
function filesLost(write: PlannedWrite, host: Host, markdown: MarkdownParser): string[] {
  const { path, real, before, after } = write;
  if (!CLAUDE_FILES.includes(basename(path)) || !saysAnything(after, markdown)) return [];
  const folder = basename(dirname(path)) === ".claude" ? dirname(dirname(path)) : dirname(path);
  const kept = new Set([real, ...importsOf(path, after, host, markdown).map((file) => destinationOf(file))]);
  const loaded: { file: string; importedBy?: string }[] = [
    ...write.loadedIn(folder),
    ...write.created.filter((file) => dirname(file) === folder).map((file) => ({ file })),
  ];
  return loaded
    .filter(({ file }) => isAgentsFile(file) && !kept.has(destinationOf(file)))
    .filter(({ importedBy }) => (importedBy ? destinationOf(importedBy) === real : !saysAnything(before, markdown)))
    .map(({ file }) => file);
}

/** A CLAUDE.md that is blank or holds only comments leaves AGENTS.md on. */
function saysAnything(text: string, { withoutComments }: MarkdownParser): boolean {
  return /^\s*[^\s<]/.test(text) || withoutComments(text).trim() !== "";
}

function skillFolders(host: Host): SkillFolder[] {
  const under = (folder: string, scope: SkillFolder["scope"]): SkillFolder[] => [
    { path: join(folder, "skills"), holds: "skill", scope },
    { path: join(folder, "commands"), holds: "command", scope },
  ];
  return [
    ...foldersToStart(host).flatMap((folder) => under(join(folder, ".claude"), "project")),
    ...under(claudeFolder(host), "user"),
    ...pluginsOf(host).flatMap(pluginSkillFolders),
  ];
}

/** A manifest's `skills` add to the usual folder, and its `commands` take that folder's place. */
function pluginSkillFolders({ name, folder }: { name: string; folder: string }): SkillFolder[] {
  const manifest = jsonOf(join(folder, ".claude-plugin", "plugin.json"));
  const { skills = [], commands = "commands" } = manifestSchema.parse(manifest);
  const at = (paths: string[], holds: SkillFolder["holds"]): SkillFolder[] =>
    paths.map((path) => ({ path: join(folder, path), holds, scope: "plugin", plugin: name }));
  return [...at([skills, "skills"].flat(), "skill"), ...at([commands].flat(), "command")];
}

/** A test of whether the `claudeMdExcludes` setting leaves a file out. */
function exclusionsOf(host: Host): (file: string) => boolean {
  const globs = setting(settingsOf(host), "claudeMdExcludes")?.filter(Boolean) ?? [];
  if (globs.length === 0) return () => false;
  // Loaded here, so that it stays out of every command's bundle.
  const picomatch = createRequire(import.meta.url)("picomatch") as typeof import("picomatch");
  return picomatch(globs, { dot: true });
}
