// Helpers for the clients' searches: from a file on disk to a `Transcript`.
import type { Stats } from "node:fs";
import { statOf } from "../util/files.ts";
import { UserError } from "../util/user-error.ts";
import type { Transcript } from "./client.ts";

/** The transcript at a path, or none when no regular file is there. */
export function transcriptAt(client: string, file: string, id: string): Transcript[] {
  const stats = statOf(file);
  return stats?.isFile() ? [transcriptOf(client, file, id, stats)] : [];
}

export function transcriptOf(client: string, file: string, id: string, { size, mtimeMs }: Stats): Transcript {
  return { client, file, id, bytes: size, modifiedAt: mtimeMs };
}

/** Undefined when the file has gone since it was found, cannot be opened, or is beyond use. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError || (error instanceof Error && "syscall" in error)) return undefined;
    throw error;
  }
}
