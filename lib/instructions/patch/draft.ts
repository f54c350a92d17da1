// Instruction files as they would be after some edits, with their diffs and side effects. Nothing is written here.

import { readFileSync } from "node:fs";
import { structuredPatch } from "diff";
import type { SwitchOff } from "../../clients/instruction-rules.ts";
import { codingAgents } from "../../clients/registry.ts";
import { MAX_BYTES, statOf, whyUnread } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { Write } from "../../util/transaction.ts";
import { UserError } from "../../util/user-error.ts";
import { instructionsOf, MARKDOWN_PARSER } from "../loaded.ts";
import { type Decoded, decode, withLf } from "./lines.ts";
import { instructionPlace, nameOf, type Place, placeOf } from "./place.ts";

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

export interface FileDiff {
  file: string;
  /** Where the write lands, if `file` is a link. */
  target?: string;
  status: "created" | "changed" | "deleted";
  /** The hunks of a unified diff, line by line. */
  lines: string[];
}

const CONTEXT_LINES = 2;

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

export function changedFiles(draft: Draft): DraftFile[] {
  return [...draft.files.values()].filter(({ bytes, original, text }) => text !== (bytes && original.text));
}

export function writesOf(draft: Draft): Write[] {
  return changedFiles(draft).map(({ real, original, text }) => ({
    file: real,
    content: text === undefined ? undefined : original.encode(text),
  }));
}

export function diffsOf(draft: Draft): FileDiff[] {
  return changedFiles(draft).map(({ name, target, bytes, original, text }) => {
    // Whether a file ends in a line end never changes, and would make its last line look edited.
    const [before = "", after = ""] = [original.text, text ?? ""].map(
      (all) => all && withLf(all).replace(/\n?$/, "\n"),
    );
    const { hunks } = structuredPatch(name, name, before, after, "", "", { context: CONTEXT_LINES });
    const range = (start: number, length: number): string => `${length ? start : start - 1},${length}`;
    return {
      file: name,
      target,
      status: text === undefined ? "deleted" : bytes ? "changed" : "created",
      lines: hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
        ...lines,
      ]),
    };
  });
}

/** The lines that a diff adds (`+`) or removes (`-`), as one text. */
export function linesMarked(sign: "+" | "-", { lines }: FileDiff): string {
  return lines.flatMap((line) => (line.startsWith(sign) ? `${line.slice(1)}\n` : [])).join("");
}

/** Each file that writing the draft would stop a client from loading, with the file that would do so. Both are names. */
export function switchedOff(draft: Draft): { lost: string; by: string; rule: SwitchOff }[] {
  const { checkout, host } = draft;
  const changed = changedFiles(draft);
  const created = changed.filter(({ bytes }) => !bytes).map(({ real }) => real);
  return codingAgents().flatMap(({ id, instructions: { switchOff: rule } }) =>
    changed.flatMap(({ name, real, personal, original, text = "" }) => {
      if (!rule || personal) return [];
      const loadedIn = (cwd: string) => instructionsOf({ ...host, cwd }, id).files;
      const write = {
        path: placeOf(name, checkout, host),
        real,
        before: original.text,
        after: text,
        created,
        loadedIn,
      };
      const lost = rule.filesLost(write, host, MARKDOWN_PARSER);
      return lost.map((file) => ({ lost: nameOf(file, checkout, host), by: name, rule }));
    }),
  );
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
