// Finding and reading instruction files and skills, for any client.
import type { Dirent } from "node:fs";
import { join } from "node:path";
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
import type { Drafted, FileSearch, InstructionFile, Loading, Unread } from "./instruction-rules.ts";
import { projectOf } from "./project.ts";

/** Keeps a walk quick in a huge repository, or in a home folder that is no project at all. */
const MAX_FOLDERS = 4000;
export const TOO_MANY_FOLDERS = "too many folders to look in all";
export const SKILL_NAME = /^skill\.md$/i;
const MARKDOWN_LIKE = /\.(?:md[cx]?|markdown)$/i;
const GENERATED_OR_VENDORED = new Set(["node_modules", "vendor", "venv", "target", "dist", "__pycache__", "Pods"]);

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
