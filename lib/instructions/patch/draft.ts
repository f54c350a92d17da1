// Instruction files as they would be after some edits. Nothing is written here.
import { readFileSync } from "node:fs";
import { MAX_BYTES, statOf, whyUnread } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { Write } from "../../util/transaction.ts";
import { UserError } from "../../util/user-error.ts";
import { type Decoded, decode } from "./encoding.ts";
import { instructionPlace, type Place } from "./place.ts";

export interface DraftFile extends Place {
  /** What is on the disk. Undefined when the file is not there. */
  bytes: Buffer | undefined;
  original: Decoded;
  /** Undefined while the file does not exist, or once it is to be deleted. */
  text: string | undefined;
}

export interface Draft {
  checkout: string;
  host: Host;
  /** By real path, so that two names of one file share their edits. */
  files: Map<string, DraftFile>;
}

export function startDraft(checkout: string, host: Host): Draft {
  return { checkout, host, files: new Map() };
}

/** The file that a name stands for, if afteraction may write it. An error's message completes "<name>: …". */
export function openFile(draft: Draft, name: string): DraftFile {
  const place = instructionPlace(name, draft.checkout, draft.host);
  const file = draft.files.get(place.real) ?? read(place);
  draft.files.set(place.real, file);
  return file;
}

function read(place: Place): DraftFile {
  const stats = statOf(place.real);
  if (stats && !stats.isFile()) throw new UserError("it is not a regular file. Name a Markdown file.");
  if (stats && stats.size > MAX_BYTES) throw new UserError("it is over 1 MB, far more than an agent loads. Split it.");
  if (whyUnread(place.real)) throw new UserError("it cannot be read. Check its permissions and those of its folder.");
  const bytes = stats && readFileSync(place.real);
  const original = decode(bytes ?? Buffer.alloc(0));
  return { ...place, bytes, original, text: bytes && original.text };
}

export function changedFiles(draft: Draft): DraftFile[] {
  return [...draft.files.values()].filter(({ bytes, original, text }) => text !== (bytes && original.text));
}

export function writesOf(draft: Draft): Write[] {
  return changedFiles(draft).map(({ real, original, text }) => ({
    file: real,
    content: text === undefined ? undefined : original.encode(text),
  }));
}
