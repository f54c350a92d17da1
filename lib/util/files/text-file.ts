// Reading a file that people edit, and telling one that was not read from one that is not there. Light to import.
import { readFileSync, statSync } from "node:fs";
import { isReadable, statOf } from "./files.ts";

export interface FileText {
  /** Decoded, with its own line ends and without a byte order mark. */
  text: string;
  bytes: number;
  encoding: "utf-8" | "utf-16le" | "utf-16be";
}

/** Far beyond what a client puts before a model, and quick to parse. */
export const MAX_BYTES = 1_000_000;

const BYTE_ORDER_MARKS: Record<string, FileText["encoding"]> = { efbb: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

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
