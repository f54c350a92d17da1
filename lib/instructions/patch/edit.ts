// One replacement of whole lines, recorded so that it can be found again after other edits.
import { hashOf } from "../../util/hash.ts";
import { bare, endOf, isBlank, type LineEnd, lineEndAt, linesOf, onlyLineEnd, terminated } from "./lines.ts";
import { isUnderline, lineAt, wordingOf } from "./wording.ts";

export interface LineEdit {
  /** Where it starts, counting from 1. */
  line: number;
  /** Both exactly as in the file, line ends included. */
  removed: string;
  added: string;
  /** Digests of the neighbouring lines. A lesson is shared, and those lines may be private. */
  above: string;
  below: string;
  /**
   * Digests of the nearest words, which a formatter leaves as they are. `gap` counts the lines without words above the
   * edit.
   */
  context?: { above: string; below: string; gap: number };
  /** The file's kind of line end after the edit, to notice when git or an editor has converted it since. */
  line_end?: LineEnd;
}

/** A heading that was made to hold a rule. */
export interface Heading {
  /** With the blank line above it. */
  lines: string;
  /** The digest of what followed it before it held anything. */
  below: string;
}

export interface Edited {
  text: string;
  edit: LineEdit;
  /** Made before the edit, and no part of it: it may come to hold other rules too. */
  heading?: Heading;
}

const ANCHOR_LINES = 3;
const ANCHOR_LENGTH = 8;
const CONTEXT_CHARACTERS = 32;

/** Puts `fresh` in the place of `count` lines at an index. A file without a final line end stays without one. */
export function editLines(text: string, at: number, count: number, fresh: string[]): Edited {
  const lines = linesOf(text);
  const end = lineEndAt(lines, count ? at + 1 : at);
  const staysOpen = at + count === lines.length && text !== "" && !endOf(text);
  const added = fresh.map((line, index) =>
    staysOpen && index === fresh.length - 1 ? bare(line) : terminated(line, end),
  );
  const result = spliced(lines, at, count, added);
  const edit = {
    line: at + 1,
    removed: lines.slice(at, at + count).join(""),
    added: added.join(""),
    above: anchorAbove(linesOf(result), at),
    below: anchorBelow(lines, at + count),
    context: contextOf(lines, at, count),
    line_end: onlyLineEnd(result),
  };
  return { text: result, edit };
}

/** The text with `count` lines at an index replaced. Any line that another now follows gets an end. */
export function spliced(lines: string[], at: number, count: number, fresh: string[]): string {
  const end = lineEndAt(lines, at);
  const result = [...lines.slice(0, at), ...fresh, ...lines.slice(at + count)];
  return result.map((line, index) => (index < result.length - 1 ? terminated(line, end) : line)).join("");
}

export function anchorAbove(lines: string[], index: number): string {
  return anchorOf(lines.slice(Math.max(0, index - ANCHOR_LINES), index).reverse());
}

export function anchorBelow(lines: string[], index: number): string {
  return anchorOf(lines.slice(index, index + ANCHOR_LINES));
}

/** Both take what a text says, and an offset in it. */
export function contextAbove(said: string, offset: number): string {
  return hashOf(said.slice(Math.max(0, offset - CONTEXT_CHARACTERS), offset), ANCHOR_LENGTH);
}

export function contextBelow(said: string, offset: number): string {
  return hashOf(said.slice(offset, offset + CONTEXT_CHARACTERS), ANCHOR_LENGTH);
}

function contextOf(lines: string[], at: number, count: number): LineEdit["context"] {
  const wording = wordingOf(lines);
  const [from = 0, to = 0] = [wording.starts[at], wording.starts[at + count]];
  const belowWords = from > 0 ? lineAt(wording, from - 1) + 1 : 0;
  const gap = Math.max(0, at - belowWords - Number(isUnderline(lines, belowWords)));
  return { above: contextAbove(wording.said, from), below: contextBelow(wording.said, to), gap };
}

/** Stands for the nearest line that says something, and for its distance. */
function anchorOf(outwards: string[]): string {
  const distance = outwards.findIndex((line) => !isBlank(line));
  return hashOf(`${distance < 0 ? outwards.length : distance}:${outwards[distance]?.trim() ?? ""}`, ANCHOR_LENGTH);
}
