// How a client's rules for instruction files and skills are described, and the helpers that find such files.

import type { Dirent } from "node:fs";
import { join } from "node:path";
import {
  entriesIn,
  type FileText,
  foldersDownTo,
  isWithin,
  readFileText,
  realPath,
  statOf,
  whyUnread,
} from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { projectOf } from "./project.ts";

export interface InstructionRules {
  /** The names of the files that it loads from a project's folders, the usual one first. */
  fileNames: [string, ...string[]];
  /** The hidden folders of a project that it reads, such as `.claude`. */
  projectFolders: string[];
  /** The folders of Markdown that it reads in those and in its home, such as `skills`. */
  subfolders: string[];
  /** The files that it loads from its home. */
  userFileNames: string[];
  /** In the order loaded, with those that it passes over. */
  files(host: Host, search: FileSearch): InstructionFile[];
  /** Whether a comment on its own lines is kept from the agent. */
  dropsComments: boolean;
  /** Where one file can stop another from loading. */
  switchOff: SwitchOff | undefined;
  skills: {
    /** The project's, the user's, then those of plugins. */
    folders(host: Host): SkillFolder[];
    namedBy: "folder" | "front-matter";
    /** Whether it finds `skills/<category>/<name>/`. */
    findsNested: boolean;
    /** How a transcript shows that one was used: by a call of the kind `skill`, or by a look at its file. */
    loadedBy: "tool" | "file";
  };
  /** Where the agent keeps its own notes, whether or not there are any. */
  memoryFolder(host: Host): string | undefined;
  /** The hooks that are configured, and the settings files that could not be parsed. */
  hooks(host: Host): { hooks: Hook[]; broken: string[] };
}

export interface FileSearch {
  /** The files in the project's other folders that have one of any client's `fileNames`. */
  nested: string[];
  /** Takes the folders that could not be looked into. */
  unread: Unread[];
  markdown: MarkdownParser;
}

/** It is passed in, since every command loads the clients and few need a Markdown parser. */
export interface MarkdownParser {
  frontMatterOf(text: string): { data: Record<string, unknown>; problem?: string };
  withoutComments(text: string): string;
  /** The runs of plain text, outside code and comments, that hold an `@`. */
  proseWithAtSign(text: string): string[];
}

export interface SwitchOff {
  /** The files that would stop loading because of a write. */
  filesLost(write: PlannedWrite, host: Host, markdown: MarkdownParser): string[];
  /** Follows "this would switch off FILE, " in a refusal. */
  explanation: string;
  /** For a write that is made all the same. */
  warning(written: string, lost: string): string;
}

export interface PlannedWrite {
  /** As named, and with every link followed. */
  path: string;
  real: string;
  before: string;
  after: string;
  /** The files that are created along with it. */
  created: string[];
  /** What the client loads today in a session that starts in a folder. */
  loadedIn(folder: string): InstructionFile[];
}

/** A folder that a client looks in, or one file that a plugin's manifest names. */
export interface SkillFolder {
  path: string;
  holds: "skill" | "command";
  scope: "project" | "user" | "plugin";
  plugin?: string;
}

export interface Hook {
  event: string;
  /** The tools it runs for. Absent for all. */
  matcher?: string;
  /** Its command, prompt or address. */
  runs: string;
  file: string;
  scope: "user" | "project" | "local" | "plugin";
}

/** `parent` lies above the project, `nested` below the folder that a session starts in. */
export type Scope = "user" | "parent" | "project" | "local" | "nested" | "rule" | "memory" | "skill";

export interface InstructionFile extends FileText {
  /** Absolute, as the client finds it: a link is not resolved. */
  file: string;
  scope: Scope;
  /** `always` is at the start of every session. */
  loads: "always" | "on-demand" | "never";
  /** When it is loaded, why it is not, or what is wrong with it. */
  note?: string;
  /** The file whose `@` line brings it in. */
  importedBy?: string;
  /** The globs that a rule is limited to. */
  paths?: string[];
  /** Only this many lines reach the agent, so a rule added at the end would not. */
  linesLoaded?: number;
  /** Why afteraction did not read it. `text` is then empty, and says nothing of what the file holds. */
  unread?: string;
}

/** A file or folder that was not read, or not wholly. Nothing may be said of what it holds. */
export interface Unread {
  file: string;
  why: string;
}

/** Keeps a walk quick in a huge repository, or in a home folder that is no project at all. */
const MAX_FOLDERS = 4000;
export const TOO_MANY_FOLDERS = "too many folders to look in all";
const GENERATED_OR_VENDORED = new Set(["node_modules", "vendor", "venv", "target", "dist", "__pycache__", "Pods"]);

/** The file at a place where a client looks, if there is one. One that cannot be read is there, and says so. */
export function instructionFile(file: string, how: Omit<InstructionFile, keyof FileText | "file">): InstructionFile[] {
  const read = readFileText(file);
  const stats = statOf(file);
  if (!read) {
    const unread = whyUnread(file) ?? "unreadable";
    return stats?.isFile() ? [{ file, ...how, unread, text: "", bytes: stats.size, encoding: "utf-8" }] : [];
  }
  const garbled = read.encoding !== "utf-8" && "saved as UTF-16, which reaches the agent garbled: save it as UTF-8";
  return [{ file, ...read, ...how, note: garbled || how.note }];
}

/** The files of the given names in a project's folders, nearest first. Links and hidden folders are not entered. */
export function filesNamed(root: string, names: string[]): { files: string[]; unread: Unread[] } {
  const files: string[] = [];
  const unread: Unread[] = [];
  const folders = [root];
  for (let index = 0; index < Math.min(folders.length, MAX_FOLDERS); index++) {
    const folder = folders[index] ?? root;
    for (const entry of entriesOf(folder, unread)) {
      const path = join(folder, entry.name);
      if (names.includes(entry.name)) files.push(path);
      else if (entry.isDirectory() && !entry.name.startsWith(".") && !GENERATED_OR_VENDORED.has(entry.name)) {
        folders.push(path);
      }
    }
  }
  if (folders.length > MAX_FOLDERS) unread.push({ file: root, why: TOO_MANY_FOLDERS });
  return { files, unread };
}

/**
 * The Markdown files under a folder of rules, skills or commands, by name. Links are followed, each folder once. What
 * could not be looked into is added to `unread`.
 */
export function markdownUnder(root: string, unread: Unread[]): string[] {
  const entered = new Set<string>();
  const walk = (folder: string): string[] => {
    const real = realPath(folder);
    if (entered.has(real) || entered.size > MAX_FOLDERS) return [];
    entered.add(real);
    const names = entriesOf(folder, unread).map(({ name }) => name);
    // What lies beside a skill is its supporting material.
    if (names.includes("SKILL.md")) return [join(folder, "SKILL.md")];
    return names.sort().flatMap((name) => {
      const path = join(folder, name);
      if (name === ".git" || name === "node_modules") return [];
      if (statOf(path)?.isDirectory()) return walk(path);
      return name.endsWith(".md") ? [path] : [];
    });
  };
  const files = walk(root);
  if (entered.size > MAX_FOLDERS) unread.push({ file: root, why: TOO_MANY_FOLDERS });
  return files;
}

/** From the top of the project down to the folder that a session starts in. */
export function foldersToStart(host: Host): string[] {
  const { checkout } = projectOf(host.cwd);
  return foldersDownTo(realPath(host.cwd)).filter((folder) => isWithin(checkout, folder));
}

/** A folder's entries. One that cannot be listed is added to `unread`. */
function entriesOf(folder: string, unread: Unread[]): Dirent[] {
  const entries = entriesIn(folder);
  const why = entries.length ? undefined : whyUnread(folder);
  if (why) unread.push({ file: folder, why });
  return entries;
}
