// How a client's rules for instruction files and skills are described, and the helpers that find such files.

import type { Dirent } from "node:fs";
import { join } from "node:path";
import type { Session } from "../session/model.ts";
import {
  destinationOf,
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
  /** For a client that records several files as one text: what it recorded of each. `files` are today's. */
  splitRecord?(recorded: RecordedFile[], files: InstructionFile[], host: Host): RecordedFile[];
  /** Whether a comment on its own lines is kept from the agent. */
  dropsComments: boolean;
  /** Where one file can stop another from loading. */
  switchOff: SwitchOff | undefined;
  skills: {
    /** The project's, the user's, then those of plugins. */
    folders(host: Host, search: FileSearch): SkillFolder[];
    namedBy: "folder" | "front-matter";
    /** Whether it finds `skills/<category>/<name>/`, and a skill inside a skill. */
    findsNested: boolean;
    /** A test of how each of the skills that were found is offered. Without one, all are offered plainly. */
    offers?(found: FoundSkill[], host: Host): (skill: FoundSkill) => Offer;
    /** How a transcript shows that one was used: by a call of the kind `skill`, or by a look at its file. */
    loadedBy: "tool" | "file";
  };
  /** Where the agent keeps its own notes, whether or not there are any. To `write`, not one that a repository chose. */
  memoryFolder(host: Host, purpose?: "write"): string | undefined;
  /** The hooks that are configured, the settings files that are not valid, and the one that turns all hooks off. */
  hooks(host: Host): { hooks: Hook[]; broken: string[]; hooksOffIn?: string };
}

export type RecordedFile = Session["context"]["instructions"][number];

/** Texts that stand in for what is on the disk, by real path. Undefined is a file that is not there. */
export type Drafted = Map<string, string | undefined>;

export interface FileSearch {
  /** The project's other folders that hold one of any client's `fileNames` or `projectFolders`, in any case. */
  nested: string[];
  drafted: Drafted;
  /** Takes the folders that could not be looked into. */
  unread: Unread[];
  markdown: MarkdownParser;
}

/** It is passed in, since every command loads the clients and few need a Markdown parser. */
export interface MarkdownParser {
  frontMatterOf(text: string): { data: Record<string, unknown>; bodyStart: number; problem?: string };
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
  /** When its skills are offered, if not from the start. */
  deferred?: string;
}

export interface FoundSkill extends Pick<SkillFolder, "scope" | "deferred"> {
  name: string;
  kind: "skill" | "command";
  file: string;
  /** The folders between `skills/` and its own, as in `skills/<category>/<name>/`. */
  category?: string;
  frontMatter: Record<string, unknown>;
}

export interface Offer {
  /** The agent is not told of it: only a person can invoke it. */
  manual?: boolean;
  /** Nobody can invoke it. */
  unlisted?: boolean;
  /** The agent is told of it only later in a session. */
  onDemand?: boolean;
  /** The agent is told its name, but not what it is for. */
  nameOnly?: boolean;
  /** Why, or when. */
  note?: string;
}

export interface Hook {
  event: string;
  /** The tools it runs for. Absent for all. */
  matcher?: string;
  /** Its command, prompt or address. */
  runs: string;
  file: string;
  scope: "user" | "project" | "local" | "plugin";
  /** The name of its plugin, from a client that runs a plugin's hooks only once they are trusted. */
  plugin?: string;
  /** Set if the client would not run it. `why` completes "it is". */
  idle?: { why: string; fix: string };
}

/** `parent` lies above the project, `nested` below the folder that a session starts in. A `setting` gives or names it. */
export type Scope = "user" | "parent" | "project" | "local" | "nested" | "rule" | "memory" | "skill" | "setting";

export interface InstructionFile extends FileText {
  /** Absolute, as the client finds it: a link is not resolved. */
  file: string;
  scope: Scope;
  /** `always` is at the start of every session. */
  loads: "always" | "on-demand" | "never";
  /** When it is loaded, why it is not, or what is wrong with it. */
  note?: string;
  /** What would make the part of it load that does not. */
  fix?: string;
  /** The file in which an `@` line would make it load. It may not exist yet. */
  importInto?: string;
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
export const SKILL_NAME = /^skill\.md$/i;
const MARKDOWN_LIKE = /\.(?:md[cx]?|markdown)$/i;
const GENERATED_OR_VENDORED = new Set(["node_modules", "vendor", "venv", "target", "dist", "__pycache__", "Pods"]);

export type Loading = Omit<InstructionFile, keyof FileText | "file">;

/** As `readFileText`, with the drafted texts in the place of the disk's. */
export function readDrafted(file: string, drafted?: Drafted): FileText | undefined {
  const onDisk = readFileText(file);
  const real = drafted?.size && (onDisk || !statOf(file)) ? destinationIfAny(file) : undefined;
  if (!real || !drafted?.has(real)) return onDisk;
  const text = drafted.get(real)?.replace(/^\uFEFF/, "");
  return text === undefined
    ? undefined
    : { text, bytes: Buffer.byteLength(text), encoding: onDisk?.encoding ?? "utf-8" };
}

/**
 * The file at a place where a client looks, if there is one. One that cannot be read is there, and says so. It is
 * opened by the client's name for it, as the client does, so the file system decides whether case matters.
 */
export function instructionFile(file: string, how: Loading, drafted?: Drafted): InstructionFile[] {
  const read = readDrafted(file, drafted);
  if (!read && drafted?.has(realPath(file))) return [];
  const stats = statOf(file);
  if (!read) {
    const unread = whyUnread(file) ?? "unreadable";
    return stats?.isFile() ? [{ file, ...how, unread, text: "", bytes: stats.size, encoding: "utf-8" }] : [];
  }
  const garbled = read.encoding !== "utf-8" && "saved as UTF-16, which reaches the agent garbled: save it as UTF-8";
  return [{ file, ...read, ...how, note: garbled || how.note }];
}

/** The file as one that is not loaded. `note` completes "it is". */
export function never(found: InstructionFile, note: string, fix?: string): InstructionFile {
  return { ...found, loads: "never", note, fix };
}

/** The files of the given names in a project's folders, nearest first. Links and hidden folders are not entered. */
export function filesNamed(root: string, names: string[] | RegExp): { files: string[]; unread: Unread[] } {
  const isWanted = (name: string): boolean => (Array.isArray(names) ? names.includes(name) : names.test(name));
  const files: string[] = [];
  const unread: Unread[] = [];
  const folders = [root];
  for (let index = 0; index < Math.min(folders.length, MAX_FOLDERS); index++) {
    const folder = folders[index] ?? root;
    for (const entry of entriesOf(folder, unread)) {
      const path = join(folder, entry.name);
      if (isWanted(entry.name)) files.push(path);
      else if (entry.isDirectory() && !entry.name.startsWith(".") && !GENERATED_OR_VENDORED.has(entry.name)) {
        folders.push(path);
      }
    }
  }
  if (folders.length > MAX_FOLDERS) unread.push({ file: root, why: TOO_MANY_FOLDERS });
  return { files, unread };
}

/**
 * The Markdown files under a folder of rules, skills or commands, by name, with those that only look like it, such as
 * `.mdc`. Links are followed, each folder once. With `endsAtSkill`, what lies beside a skill is its supporting
 * material. What could not be looked into is added to `unread`.
 */
export function markdownUnder(root: string, { unread, drafted }: FileSearch, endsAtSkill = false): string[] {
  const entered = new Set<string>();
  const walk = (folder: string): string[] => {
    const real = realPath(folder);
    if (entered.has(real) || entered.size > MAX_FOLDERS) return [];
    entered.add(real);
    const names = entriesOf(folder, unread).map(({ name }) => name);
    const skill = join(folder, "SKILL.md");
    const isSkill = names.some((name) => SKILL_NAME.test(name)) && statOf(skill) !== undefined;
    if (isSkill && endsAtSkill) return [skill];
    return names.sort().flatMap((name) => {
      const path = join(folder, name);
      if (name === ".git" || name === "node_modules") return [];
      if (statOf(path)?.isDirectory()) return walk(path);
      if (isSkill && SKILL_NAME.test(name)) return [skill];
      return MARKDOWN_LIKE.test(name) ? [path] : [];
    });
  };
  const files = walk(root);
  if (entered.size > MAX_FOLDERS) unread.push({ file: root, why: TOO_MANY_FOLDERS });
  const realRoot = drafted.size ? destinationIfAny(root) : undefined;
  const created = [...drafted.keys()].filter((file) => realRoot && isWithin(realRoot, file) && !statOf(file));
  return [...files, ...created];
}

/** From the top of the project down to the folder that a session starts in. */
export function foldersToStart(host: Host): string[] {
  const { checkout } = projectOf(host.cwd);
  return foldersDownTo(realPath(host.cwd)).filter((folder) => isWithin(checkout, folder));
}

/** Undefined for a link that leads in a circle. */
function destinationIfAny(path: string): string | undefined {
  try {
    return destinationOf(path);
  } catch {
    return undefined;
  }
}

/** A folder's entries. One that cannot be listed is added to `unread`. */
function entriesOf(folder: string, unread: Unread[]): Dirent[] {
  const entries = entriesIn(folder);
  const why = entries.length ? undefined : whyUnread(folder);
  if (why) unread.push({ file: folder, why });
  return entries;
}
