import type { Dirent } from "node:fs";
import { join } from "node:path";
import { entriesIn, type FileText, readFileText, realPath, statOf, whyUnread } from "../util/files.ts";

/** The clients that load instruction files. */
export type Reader = "claude" | "codex";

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

/** Keeps a walk quick in a huge repository, or in a home folder that is no project at all. */
const MAX_FOLDERS = 4000;
export const TOO_MANY_FOLDERS = "too many folders to look in all";
const NOT_THE_PROJECTS_OWN = new Set(["node_modules", "vendor", "venv", "target", "dist", "__pycache__", "Pods"]);

/** The files of the given names in a project's folders, nearest first. Links and hidden folders are not entered. */
export function filesNamed(root: string, names: string[]): { files: string[]; unread: Unread[] } {
  const files: string[] = [];
  const unread: Unread[] = [];
  const folders = [root];
  for (let index = 0; index < Math.min(folders.length, MAX_FOLDERS); index++) {
    const folder = folders[index] ?? root;
    for (const entry of listing(folder, unread)) {
      const path = join(folder, entry.name);
      if (names.includes(entry.name)) files.push(path);
      else if (entry.isDirectory() && !entry.name.startsWith(".") && !NOT_THE_PROJECTS_OWN.has(entry.name)) {
        folders.push(path);
      }
    }
  }
  if (folders.length > MAX_FOLDERS) unread.push({ file: root, why: TOO_MANY_FOLDERS });
  return { files, unread };
}

/** A folder's entries. One that cannot be listed is added to `unread`. */
function listing(folder: string, unread: Unread[]): Dirent[] {
  const entries = entriesIn(folder);
  const why = entries.length ? undefined : whyUnread(folder);
  if (why) unread.push({ file: folder, why });
  return entries;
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
    const names = listing(folder, unread).map(({ name }) => name);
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
