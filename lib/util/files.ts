// Looking at files that may vanish or be unreadable at any moment, where that only means "not there".
import {
  accessSync,
  constants,
  type Dirent,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathBelow } from "./paths.ts";
import { UserError } from "./user-error.ts";

const MAX_LINKS = 40;
const NO_THROW = { throwIfNoEntry: false };

export interface FileText {
  /** Decoded, with its own line ends and without a byte order mark. */
  text: string;
  bytes: number;
  encoding: "utf-8" | "utf-16le" | "utf-16be";
}

/** Far beyond what a client puts before a model, and quick to parse. */
export const MAX_BYTES = 1_000_000;

const BYTE_ORDER_MARKS: Record<string, FileText["encoding"]> = { efbb: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

/** Many paths are tried that are not there, and asking first costs a fraction of the error that Node would build. */
function orElse<T>(path: string, attempt: () => T, fallback: T): T {
  try {
    return existsSync(path) ? attempt() : fallback;
  } catch {
    return fallback;
  }
}

export function entriesIn(folder: string): Dirent[] {
  return orElse(folder, () => readdirSync(folder, { withFileTypes: true }), []);
}

export function namesIn(folder: string): string[] {
  return orElse(folder, () => readdirSync(folder), []);
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, NO_THROW);
  } catch {
    return undefined;
  }
}

export function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Whether files can be made in the folder, or, if it is not there yet, in the nearest one above it that is. */
export function isWritable(folder: string): boolean {
  if (!existsSync(folder)) return folder !== dirname(folder) && isWritable(dirname(folder));
  try {
    accessSync(folder, constants.W_OK);
    return statOf(folder)?.isDirectory() === true;
  } catch {
    return false;
  }
}

/** Makes a change to a folder that may be read-only or on a full disk, and says whether it could. */
export function ifWritable(change: () => void): boolean {
  try {
    change();
    return true;
  } catch {
    return false;
  }
}

export function textOf(file: string): string | undefined {
  return orElse<string | undefined>(file, () => readFileSync(file, "utf8"), undefined);
}

/** Undefined for anything but a regular file. One that is there and cannot be read is an error. */
export function bytesOf(file: string): Buffer | undefined {
  return statOf(file)?.isFile() ? readFileSync(file) : undefined;
}

export function jsonOf(file: string): unknown {
  return orElse<unknown>(file, () => JSON.parse(readFileSync(file, "utf8")), undefined);
}

export function realPath(path: string): string {
  return orElse(path, () => realpathSync.native(path), path);
}

/** Where a write to the path would land: `realPath`, also for a file that is not there yet or a link to one. */
export function destinationOf(path: string, linksLeft = MAX_LINKS): string {
  const real = orElse<string | undefined>(path, () => realpathSync.native(path), undefined);
  if (real !== undefined || path === dirname(path)) return real ?? path;
  const folder = destinationOf(dirname(path), linksLeft);
  const file = join(folder, basename(path));
  const target = orElse<string | undefined>(folder, () => readlinkSync(file), undefined);
  if (target === undefined) return file;
  if (linksLeft === 0) throw new UserError(`${path} is a link that leads in a circle. Fix or remove it.`);
  return destinationOf(resolve(folder, target), linksLeft - 1);
}

export function isWithin(folder: string, path: string): boolean {
  return pathBelow(folder, path) !== undefined;
}

/** From the root of the file system down to the folder itself. */
export function foldersDownTo(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [...foldersDownTo(dirname(folder)), folder];
}

/** The encoding that a byte order mark names, if the bytes start with one. */
export function markedEncoding(bytes: Buffer): FileText["encoding"] | undefined {
  return BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)];
}

export function decodeText(bytes: Buffer): string {
  return new TextDecoder(markedEncoding(bytes)).decode(bytes);
}

/** Undefined for anything but a readable file of a sensible size. A pipe or a device is never opened. */
export function readFileText(file: string): FileText | undefined {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > MAX_BYTES) return undefined;
  try {
    const bytes = readFileSync(file);
    return { text: decodeText(bytes), bytes: bytes.length, encoding: markedEncoding(bytes) ?? "utf-8" };
  } catch {
    return undefined;
  }
}

/** What keeps a file or folder from being read. Undefined when nothing does, or when it is surely not there. */
export function whyUnread(path: string): "over 1 MB" | "unreadable" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!isReadable(path)) return "unreadable";
    return stats.isFile() && stats.size > MAX_BYTES ? "over 1 MB" : undefined;
  } catch (error) {
    // Behind a folder that may not be entered, there is no telling.
    return ["EACCES", "EPERM", "EIO"].includes((error as NodeJS.ErrnoException).code ?? "") ? "unreadable" : undefined;
  }
}
