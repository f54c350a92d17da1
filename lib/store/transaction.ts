// Several files changed as one. What they held is first noted in a journal, so that even a killed writer is undone.
import { rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { replaceFile } from "./atomic.ts";
import { digestOf } from "./digest.ts";
import { bytesOf, jsonOf, statOf } from "./files.ts";

export interface Write {
  file: string;
  /** Undefined deletes the file. */
  content: string | Uint8Array | undefined;
}

const journalSchema = z.object({
  format: z.literal("afteraction.journal/1"),
  files: z.array(z.object({ file: z.string(), before: z.base64().optional(), after: z.string().optional() })),
  folders: z.array(z.string()),
});

/** Makes all of the writes or none. The caller holds the lock that guards both the files and the journal. */
export function writeAll(writes: Write[], journalFile: string): void {
  const journal: z.input<typeof journalSchema> = {
    format: "afteraction.journal/1",
    files: writes.map(({ file, content }) => ({
      file,
      before: bytesOf(file)?.toString("base64"),
      after: content === undefined ? undefined : digestOf(content),
    })),
    folders: writes.flatMap(({ file }) => missingFolders(file)),
  };
  replaceFile(journalFile, JSON.stringify(journal), { private: true, durable: true });
  try {
    for (const { file, content } of writes) write(file, content);
  } catch (error) {
    rollBack(journalFile);
    throw error;
  }
  rmSync(journalFile);
}

/** Takes back the writes of a transaction that did not finish. A file that someone has changed since is left alone. */
export function rollBack(journalFile: string): void {
  const { files = [], folders = [] } = journalSchema.safeParse(jsonOf(journalFile)).data ?? {};
  for (const { file, before, after } of files) {
    const now = bytesOf(file);
    if ((now && digestOf(now)) === after) write(file, before === undefined ? undefined : Buffer.from(before, "base64"));
  }
  removeEmptyFolders(folders);
  rmSync(journalFile, { force: true });
}

/** The folders that writing the file would create. */
export function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return folder === file || statOf(folder) ? [] : [...missingFolders(folder), folder];
}

export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      rmdirSync(folder);
    } catch {
      // It holds something, or has gone already.
    }
  }
}

function write(file: string, content: Write["content"]): void {
  if (content === undefined) rmSync(file, { force: true });
  else replaceFile(file, content, { durable: true });
}
