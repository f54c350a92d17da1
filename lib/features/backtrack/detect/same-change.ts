// Whether a later edit makes the change that a failed one was for, or only another change to the same file.
import type { Call } from "../../../session/model.ts";
import { ALIKE, shareKept, wordSetOf } from "./aim.ts";

interface Change {
  /** The lines that it adds or takes out, without their layout. */
  lines: string[];
  replaced: string;
  before: Set<string>;
  after: Set<string>;
  /** It writes the whole file, or what it writes is not on record. */
  isWhole: boolean;
}

/** A shorter line, such as a closing brace, stands anywhere. */
const TELLING_LINE = 12;
const MAX_LINES = 200;

export function changeTo({ edits = [] }: Call, file: string): Change {
  const own = edits.filter((edit) => edit.file === file);
  const before = own.map((edit) => edit.before ?? "").join("\n");
  const after = own.map((edit) => edit.after).join("\n");
  const [was, is] = [linesOf(before), linesOf(after)];
  const lines = [...was, ...is].filter((line) => was.has(line) !== is.has(line) && line.length >= TELLING_LINE);
  const isWhole = own.every((edit) => edit.before === undefined);
  return {
    lines: lines.slice(0, MAX_LINES),
    replaced: before,
    before: wordSetOf(before),
    after: wordSetOf(after),
    isWhole,
  };
}

/** The words of a small edit are all found in any large one, so likeness has to hold both ways. */
export function isSameChange(failed: Change, later: Change): boolean {
  if (failed.isWhole || later.isWhole || failed.before.size + failed.after.size === 0) return true;
  const areAlike = (a: Set<string>, b: Set<string>): boolean => Math.min(shareKept(a, b), shareKept(b, a)) >= ALIKE;
  if (areAlike(failed.before, later.before) || areAlike(failed.after, later.after)) return true;
  if (later.replaced.includes(failed.replaced)) return true;
  return failed.lines.some((line) => later.lines.some((other) => line.includes(other) || other.includes(line)));
}

function linesOf(text: string): Set<string> {
  return new Set(text.split("\n").map((line) => line.replace(/\s+/g, "")));
}
