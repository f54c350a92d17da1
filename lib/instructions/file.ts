import { type FileText, readFileText, statOf, whyUnread } from "../util/files.ts";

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
