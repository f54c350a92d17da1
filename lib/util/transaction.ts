// Several files changed as one. What they held is first noted in a journal, so that even a killed writer is undone.
import { rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { bytesOf, jsonOf, statOf } from "./files.ts";
import { hashOf } from "./hash.ts";
import { removeTemporaryFiles, replaceFile } from "./replace-file.ts";

const FORMAT = "afteraction.journal/1";
const NAME_DIGITS = 8;

export interface Write {
  file: string;
  /** Undefined deletes the file. */
  content: string | Uint8Array | undefined;
}

const journalSchema = z.object({
  format: z.literal(FORMAT),
  files: z.array(
    z.object({
      file: z.string(),
      before: z.base64().optional(),
      after: z.string().optional(),
      size: z.number().optional(),
    }),
  ),
  folders: z.array(z.string()),
});

type Journal = z.output<typeof journalSchema>;
type Entry = Journal["files"][number];

/** A transaction stopped at this file. `lasting` is empty when every file is as it was before. */
export class WriteError extends Error {
  constructor(
    readonly file: string,
    override readonly cause: unknown,
    readonly lasting: Unrestored[] = [],
  ) {
    super(`${file} could not be written`);
  }
}

export interface Unrestored {
  file: string;
  /** Where what it held before is kept, unless it did not exist. */
  original?: string;
}

export interface Recovery {
  /** The writer was killed after its last write, so its change stands. */
  finished: boolean;
  restored: string[];
  /** Files that hold neither the old content nor the new, and were left as they are. */
  changedSince: Unrestored[];
}

/** Makes all of the writes or none. The caller holds the lock that guards both the files and the journal. */
export function writeAll(writes: Write[], journalFile: string): void {
  const journal: Journal = {
    format: FORMAT,
    files: writes.map(({ file, content }) => ({
      file,
      before: bytesOf(file)?.toString("base64"),
      after: content === undefined ? undefined : hashOf(content),
      size: content === undefined ? undefined : Buffer.byteLength(content),
    })),
    folders: writes.flatMap(({ file }) => missingFolders(file)),
  };
  try {
    removeTemporaryFiles(dirname(journalFile));
    replaceFile(journalFile, JSON.stringify(journal), { private: true, durable: true });
  } catch (error) {
    throw new WriteError(journalFile, error);
  }
  for (const [index, { file, content }] of writes.entries()) {
    try {
      write(file, content);
    } catch (error) {
      throw new WriteError(
        file,
        error,
        rollBack({ ...journal, files: journal.files.slice(0, index + 1) }, journalFile),
      );
    }
  }
  rmSync(journalFile);
}

export function journaledFiles(journalFile: string): string[] {
  return readJournal(journalFile).files.map(({ file }) => file);
}

/** Whether a killed writer left a write unmade or torn. If not, its change stands, whatever was edited since. */
export function isHalfMade(journalFile: string): boolean {
  return readJournal(journalFile).files.some((entry) => !isWritten(entry) && (isAsBefore(entry) || isTorn(entry)));
}

/** Takes back what a killed writer left half made, and removes its journal and temporary files. */
export function recover(journalFile: string): Recovery {
  const journal = readJournal(journalFile);
  for (const { file } of journal.files) removeTemporaryFiles(dirname(file));
  if (!isHalfMade(journalFile)) {
    rmSync(journalFile);
    return { finished: true, restored: [], changedSince: [] };
  }
  const touched = journal.files.filter((entry) => !isAsBefore(entry));
  const ours = touched.filter((entry) => isWritten(entry) || isTorn(entry));
  const changedSince = touched
    .filter((entry) => !ours.includes(entry))
    .map((entry) => keepOriginal(entry, journalFile));
  const lasting = rollBack({ ...journal, files: ours }, journalFile);
  if (lasting[0]) throw new WriteError(lasting[0].file, undefined, lasting);
  return { finished: false, restored: ours.map(({ file }) => file), changedSince };
}

function readJournal(journalFile: string): Journal {
  return journalSchema.safeParse(jsonOf(journalFile)).data ?? { format: FORMAT, files: [], folders: [] };
}

function isWritten({ file, after }: Entry): boolean {
  const now = bytesOf(file);
  return (now && hashOf(now)) === after;
}

/** A file that is written in place grows, is overwritten and is cut to size. A kill can fall between those steps. */
function isTorn(entry: Entry): boolean {
  const { file, after, size = 0 } = entry;
  const [now, old] = [bytesOf(file), originalOf(entry)];
  if ((statOf(file)?.nlink ?? 0) < 2 || now?.length !== Math.max(old.length, size)) return false;
  return now.subarray(0, old.length).equals(old) || hashOf(now.subarray(0, size)) === after;
}

function isAsBefore({ file, before }: Entry): boolean {
  return bytesOf(file)?.toString("base64") === before;
}

/** Gives the files that could not be put back. While there are any, the journal stays for another try. */
function rollBack({ files, folders }: Journal, journalFile: string): Unrestored[] {
  const lasting = files.flatMap((entry) => {
    try {
      if (!isAsBefore(entry)) write(entry.file, entry.before === undefined ? undefined : originalOf(entry));
      return [];
    } catch {
      return entry;
    }
  });
  removeEmptyFolders(folders);
  if (lasting.length === 0) rmSync(journalFile, { force: true });
  return lasting.map((entry) => {
    try {
      return keepOriginal(entry, journalFile);
    } catch {
      return { file: entry.file, original: `${journalFile} (as base64)` };
    }
  });
}

function originalOf({ before = "" }: Entry): Buffer {
  return Buffer.from(before, "base64");
}

/** Saves what a file held as a plain copy, which a person can use. */
function keepOriginal(entry: Entry, journalFile: string): Unrestored {
  const { file, before } = entry;
  if (before === undefined) return { file };
  const original = join(dirname(journalFile), `${hashOf(before, NAME_DIGITS)}-${basename(file)}`);
  replaceFile(original, originalOf(entry), { private: true, durable: true });
  return { file, original };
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
