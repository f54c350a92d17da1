// Which instruction files Claude Code loads, and when.
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { destinationOf, foldersDownTo, isWithin, MAX_BYTES, realPath } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { instructionFile, markdownUnder, never } from "../instruction-files.ts";
import type {
  FileSearch,
  InstructionFile,
  InstructionRules,
  Loading,
  MarkdownParser,
  PlannedWrite,
} from "../instruction-rules.ts";
import { nearMisses } from "../near-misses.ts";
import { projectOf } from "../project.ts";
import { globsOf, importsOf, withImports } from "./imports.ts";
import { memoryFiles, memoryFolder } from "./memory.ts";
import { allowsOutsideImports, claudeFolder, hooksOf, isSwitchedOn, type Settings, settingsOf } from "./settings.ts";
import { offers, skillFolders } from "./skills.ts";

/** Any of these, if it says anything, switches AGENTS.md off. */
const CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const ALL_FILES = [...CLAUDE_FILES, "AGENTS.md", ".claude/AGENTS.md"];
/** The built-in plugin that loads AGENTS.md. */
const AGENTS_PLUGIN = "agents-md@builtin";
const OUTSIDE = {
  loads: "on-demand",
  note: "lies outside the start folder: only once the user has allowed external imports",
} as const;

type Judge = (found: InstructionFile) => InstructionFile;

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
  skills: { folders: skillFolders, namedBy: "folder", findsNested: false, offers, loadedBy: "tool" },
  memoryFolder,
  hooks: hooksOf,
};

function files(host: Host, search: FileSearch): InstructionFile[] {
  const { checkout } = projectOf(host.cwd);
  const [user, start, settings] = [claudeFolder(host), realPath(host.cwd), settingsOf(host)];
  const users = [
    ...instructionFile(join(user, "CLAUDE.md"), { scope: "user", loads: "always" }, search.drafted),
    ...rulesIn(join(user, "rules"), { scope: "rule", loads: "always" }, search),
  ];
  const own = foldersDownTo(start).flatMap((folder) => {
    const scope = isWithin(checkout, folder) ? "project" : "parent";
    return filesIn(folder, { scope, loads: "always" }, user, search).flatMap((found) =>
      isAboveWorktree(folder, host) && found.scope !== "local" ? [] : found,
    );
  });
  const nested = search.nested.flatMap((folder) => {
    const note = isWithin(start, folder) ? "when a file in its folder is read" : "only in a session that starts nearer";
    return filesIn(folder, { scope: "nested", loads: "on-demand", note }, user, search);
  });
  const bySettings = judgeBySettings(host, settings);
  const bySwitch = judgeAgentsFiles([...own, ...nested].map(bySettings), settings, search.markdown);
  // The user's own files may reach anywhere. A project's may not, until the user says so.
  const byPlace: Judge = (found) => {
    const linkedOut = found.scope === "rule" && realPath(found.file) !== found.file;
    const outside = (found.importedBy || linkedOut) && !isWithin(start, realPath(found.file));
    return outside && found.loads !== "never" && !allowsOutsideImports(host) ? { ...found, ...OUTSIDE } : found;
  };
  const all = withImports(host, search, [
    { files: users, judge: bySettings },
    { files: [...own, ...nested], judge: (found) => bySwitch(bySettings(byPlace(found))) },
  ]);
  const memory = memoryFiles(host, search).map((found) => (loadsNone(host, settings) ? bySettings(found) : found));
  return [...all, ...nearMisses(ALL_FILES, { path: user, names: ["CLAUDE.md"] }, host, search), ...memory];
}

/** A worktree that lies inside the main checkout has its own copy of what is committed there. */
function isAboveWorktree(folder: string, host: Host): boolean {
  const { root, checkout } = projectOf(host.cwd);
  return isWithin(root, checkout) && isWithin(root, folder) && !isWithin(checkout, folder);
}

function isAgentsFile(file: string): boolean {
  return basename(file) === "AGENTS.md";
}

/** The folder that a file speaks for. */
function folderOf(file: string): string {
  return basename(dirname(file)) === ".claude" ? dirname(dirname(file)) : dirname(file);
}

function filesIn(folder: string, how: Loading, user: string, search: FileSearch): InstructionFile[] {
  // Walking up from a project in the home folder passes the user's own files.
  const isUsers = realPath(join(folder, ".claude")) === realPath(user);
  const files = ALL_FILES.filter((name) => !isUsers || dirname(name) === ".").flatMap((name) => {
    const scope = name.includes(".local.") && how.scope !== "nested" ? "local" : how.scope;
    return instructionFile(join(folder, name), { ...how, scope }, search.drafted);
  });
  const misplaced = instructionFile(join(folder, ".claude", "CLAUDE.local.md"), how, search.drafted).map((found) =>
    never(found, "not looked for in `.claude`", "Move it one folder up."),
  );
  return isUsers
    ? files
    : [...files, ...misplaced, ...rulesIn(join(folder, ".claude", "rules"), { ...how, scope: "rule" }, search)];
}

function rulesIn(folder: string, how: Loading, search: FileSearch): InstructionFile[] {
  const rules = markdownUnder(folder, search).flatMap((file) => instructionFile(file, how, search.drafted));
  return rules.map((rule) => {
    if (!rule.file.endsWith(".md")) return never(rule, "not named `*.md`", "Rename it to end in `.md`.");
    const { data, problem } = search.markdown.frontMatterOf(rule.text);
    const paths = globsOf(data);
    const note = problem ? "its front matter is broken" : rule.note;
    if (!paths) return { ...rule, note };
    const when = note === how.note ? "when a file that matches its paths is read" : note;
    return { ...rule, loads: "on-demand", paths, note: when };
  });
}

function loadsNone(host: Host, settings: Settings[]): boolean {
  return isSwitchedOn("CLAUDE_CODE_DISABLE_CLAUDE_MDS", host, settings);
}

/** Which of CLAUDE.md and AGENTS.md load. Only the user's settings can choose. */
function modeOf(settings: Settings[]): string | undefined {
  const enabled = settings.findLast(({ values }) => values?.enabledPlugins?.[AGENTS_PLUGIN] !== undefined);
  if (enabled?.values?.enabledPlugins?.[AGENTS_PLUGIN] === false) return "claude-md";
  return settings.find(({ scope }) => scope === "user")?.values?.pluginConfigs?.[AGENTS_PLUGIN]?.options
    .instructionFiles;
}

function judgeBySettings(host: Host, settings: Settings[]): Judge {
  const globs = settings.flatMap(({ values }) => values?.claudeMdExcludes ?? []).filter(Boolean);
  // Loaded here, so that it stays out of every command's bundle.
  const picomatch = (): typeof import("picomatch") => createRequire(import.meta.url)("picomatch");
  const isExcluded = globs.length ? picomatch()(globs, { dot: true }) : () => false;
  return (found) => {
    if (loadsNone(host, settings)) {
      return never(found, "switched off by CLAUDE_CODE_DISABLE_CLAUDE_MDS", "Unset that variable.");
    }
    if (modeOf(settings) === "managed-only" && found.loads === "always") {
      return never(found, "switched off by the instructionFiles setting", "Change that setting from `managed-only`.");
    }
    if (!isExcluded(found.file)) return found;
    return never(found, "excluded by the claudeMdExcludes setting", "Take it out of that setting.");
  };
}

/** A CLAUDE.md that loads at the start switches off every AGENTS.md. A nested one switches off only the one beside it. */
function judgeAgentsFiles(found: InstructionFile[], settings: Settings[], markdown: MarkdownParser): Judge {
  const mode = modeOf(settings);
  const switches = found
    .filter(({ file, scope, loads }) => scope !== "rule" && !isAgentsFile(file) && loads !== "never")
    .filter(({ text, bytes }) => bytes > MAX_BYTES || saysAnything(text, markdown));
  return (one) => {
    const isUndecided = isAgentsFile(one.file) && one.scope !== "rule" && !one.importedBy && one.loads !== "never";
    if (!isUndecided || mode === "claude-md-and-agents-md") return one;
    const beside = switches.find(({ file }) => folderOf(file) === folderOf(one.file));
    const by = beside ?? switches.find(({ scope }) => scope !== "nested");
    const importInto =
      beside && !beside.file.endsWith(".local.md") ? beside.file : join(folderOf(one.file), "CLAUDE.md");
    if (by) return { ...never(one, `switched off by ${basename(by.file)}, which does not import it`), importInto };
    return mode === "claude-md"
      ? { ...never(one, `switched off in the settings of ${AGENTS_PLUGIN}`), importInto }
      : one;
  };
}

/** AGENTS.md is read only while no CLAUDE.md says anything, unless that CLAUDE.md imports it. */
function filesLost(write: PlannedWrite, host: Host, markdown: MarkdownParser): string[] {
  const { path, real, before, after } = write;
  if (!CLAUDE_FILES.includes(basename(path)) || !saysAnything(after, markdown)) return [];
  const folder = folderOf(path);
  if (modeOf(settingsOf(host)) === "claude-md-and-agents-md") return [];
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
