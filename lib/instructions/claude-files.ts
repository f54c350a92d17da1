// Which instruction files Claude Code loads, and when.

import { basename, dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import { slugOf } from "../clients/claude/transcripts.ts";
import { projectOf } from "../clients/project.ts";
import { foldersDownTo, isWithin, MAX_BYTES, realPath, statOf } from "../util/files.ts";
import { claudeFolder, expandHome, type Host } from "../util/host.ts";
import { memoizeLatest } from "../util/memoize.ts";
import { type InstructionFile, instructionFile, markdownUnder, type Scope, type Unread } from "./files.ts";
import { frontMatterOf } from "./front-matter.ts";
import { blocksIn, FILES_KEPT, nodesIn, withoutComments } from "./markdown.ts";
import { type Settings, setting, settingsOf } from "./settings.ts";

/** Any of these, if it says anything, switches AGENTS.md off. */
export const CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const MAX_IMPORT_HOPS = 4;
const MEMORY_LINES = 200;
const OUTSIDE = {
  loads: "on-demand",
  note: "lies outside the start folder: only once the user has allowed external imports",
} as const;
const NESTED = { scope: "nested", loads: "on-demand", note: "when a file in its folder is read" } as const;

/**
 * In the order loaded. `elsewhere` holds the instruction files in the project's other folders. Folders that could not
 * be looked into are added to `unread`.
 */
export function claudeFiles(host: Host, elsewhere: string[], unread: Unread[]): InstructionFile[] {
  const { checkout } = projectOf(host.cwd);
  const settings = settingsOf(host);
  const user = claudeFolder(host);
  const start = realPath(host.cwd);
  const excluded = picomatch(setting(settings, "claudeMdExcludes")?.filter(Boolean) ?? [], { dot: true });
  const own = foldersDownTo(start).flatMap((folder) =>
    filesIn(folder, isWithin(checkout, folder) ? "project" : "parent", user, unread),
  );
  const nested = elsewhere.filter((file) => !basename(file).includes("override"));
  const switchOff = own.find(
    ({ file, scope, text, bytes }) =>
      scope !== "rule" && !isAgentsFile(file) && !excluded(file) && (bytes > MAX_BYTES || saysAnything(text)),
  );
  const judged = (found: InstructionFile): InstructionFile => {
    if (excluded(found.file)) return { ...found, loads: "never", note: "excluded by the claudeMdExcludes setting" };
    if (!switchOff || !isAgentsFile(found.file) || found.importedBy) return found;
    return { ...found, loads: "never", note: `switched off by ${basename(switchOff.file)}, which does not import it` };
  };
  const users = [
    ...instructionFile(join(user, "CLAUDE.md"), { scope: "user", loads: "always" }),
    ...rulesIn(join(user, "rules"), unread),
  ];
  const projects = [...own, ...nested.flatMap((file) => instructionFile(file, NESTED))];
  // The user's own files may reach anywhere. A project's may not, until the user says so.
  const judgedInProject = (found: InstructionFile): InstructionFile => {
    const linkedOut = found.scope === "rule" && realPath(found.file) !== found.file;
    const outside = (found.importedBy || linkedOut) && !isWithin(start, realPath(found.file));
    return judged(outside ? { ...found, ...OUTSIDE } : found);
  };
  const loaded = new Map<string, InstructionFile>();
  const passedOver = [...load(users, judged, host, loaded), ...load(projects, judgedInProject, host, loaded)];
  return [...loaded.values(), ...passedOver, ...memoryFiles(host, settings, unread)];
}

/** A CLAUDE.md that is blank or holds only comments leaves AGENTS.md on. */
export function saysAnything(text: string): boolean {
  return /^\s*[^\s<]/.test(text) || withoutComments(text).trim() !== "";
}

function isAgentsFile(file: string): boolean {
  return basename(file) === "AGENTS.md";
}

function filesIn(folder: string, scope: Scope, user: string, unread: Unread[]): InstructionFile[] {
  // Walking up from a project in the home folder passes the user's own files.
  const isUsers = realPath(join(folder, ".claude")) === realPath(user);
  const names = [...CLAUDE_FILES, "AGENTS.md", ".claude/AGENTS.md"].filter((name) => !isUsers || dirname(name) === ".");
  const files = names.flatMap((name) =>
    instructionFile(join(folder, name), { scope: name.includes(".local.") ? "local" : scope, loads: "always" }),
  );
  return isUsers ? files : [...files, ...rulesIn(join(folder, ".claude", "rules"), unread)];
}

function rulesIn(folder: string, unread: Unread[]): InstructionFile[] {
  const rules = markdownUnder(folder, unread).flatMap((file) =>
    instructionFile(file, { scope: "rule", loads: "always" }),
  );
  return rules.map((rule) => {
    const { data, problem } = frontMatterOf(rule.text);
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
  { home }: Host,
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
    const paths = hops < MAX_IMPORT_HOPS ? importsOf(found.file, found.text, home) : [];
    for (const imported of paths.flatMap((path) => instructionFile(path, how))) add(imported, hops + 1);
  };
  for (const candidate of candidates) add(candidate, 0);
  return passedOver;
}

/** Where auto-memory lies, whether or not anything has been written there. Undefined when it is switched off. */
export function memoryFolder(host: Host, settings: Settings[] = settingsOf(host)): string | undefined {
  const disabled = /^(?:1|true)$/i.test(host.env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? "");
  if (disabled || setting(settings, "autoMemoryEnabled") === false) return undefined;
  // A repository's own settings may not point memory elsewhere.
  const personal = settings.filter(({ scope }) => scope !== "project");
  const chosen = expandHome(setting(personal, "autoMemoryDirectory") ?? "", host.home);
  return chosen || join(claudeFolder(host), "projects", slugOf(projectOf(host.cwd).root), "memory");
}

function memoryFiles(host: Host, settings: Settings[], unread: Unread[]): InstructionFile[] {
  const folder = memoryFolder(host, settings);
  return (folder ? markdownUnder(folder, unread) : []).flatMap((file) => {
    if (basename(file) !== "MEMORY.md") {
      return instructionFile(file, { scope: "memory", loads: "on-demand", note: "when the agent chooses to read it" });
    }
    return instructionFile(file, { scope: "memory", loads: "always" }).map((index) =>
      index.text.trimEnd().split("\n").length > MEMORY_LINES ? { ...index, linesLoaded: MEMORY_LINES } : index,
    );
  });
}

const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|tar|mp[34]|mov|wasm|woff2?|exe|bin|db|sqlite)$/i;
const IMPORT = /(?:^|\s)@((?:\\ |[^\s\\])+)/g;

const proseWithAt = memoizeLatest(FILES_KEPT, (text: string): string[] => {
  const prose = new Set<string>();
  for (const block of blocksIn(text, "whole")) {
    for (const node of nodesIn(block)) if (node.type === "text" && node.value.includes("@")) prose.add(node.value);
  }
  return [...prose];
});

/** The paths that a file's `@` words name, whether or not they exist. Those in code or in a comment are no imports. */
export function importsOf(file: string, text: string, home: string): string[] {
  if (!/(?:^|[\s*_[>])@\S/.test(text)) return [];
  const folder = dirname(realPath(file));
  return proseWithAt(text)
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
