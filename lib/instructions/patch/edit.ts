// One replacement of whole lines, and finding its lines again after people and formatters have edited the file.
import { hashOf } from "../../util/hash.ts";
import {
  isBlank,
  type LineEnd,
  lineEndAt,
  lineEndOf,
  linesOf,
  onlyLineEnd,
  terminated,
  withoutLineEnd,
} from "./lines.ts";
import { isUnderline, LIST_MARKER, lineAt, normalizeLines, passagesIn, similarityTo, unwrapped } from "./normalize.ts";
import { tagsIn, withoutTags } from "./tag.ts";

export interface LineEdit {
  /** Where it starts, counting from 1. */
  line: number;
  /** Both exactly as in the file, line ends included. */
  removed: string;
  added: string;
  /** Hashes of the neighbouring lines. A lesson is shared, and those lines may be private. */
  above: string;
  below: string;
  /**
   * Hashes of the nearest words, which a formatter leaves as they are. `gap` counts the lines without words above the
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
  /** The hash of what followed it before it held anything. */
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

/** A line that kept its citation is the same rule with far fewer words in common than one that lost it. */
const ALIKE_WITH_TAG = 0.3;
const ALIKE_WITHOUT_TAG = 0.75;
const PARAGRAPHS_COMPARED = 5;
/** Fewer characters turn up in other sentences by chance. */
const MIN_TELLING_LENGTH = 20;

/** Puts `fresh` in the place of `count` lines at an index. A file without a final line end stays without one. */
export function editLines(text: string, at: number, count: number, replacement: string[]): Edited {
  const lines = linesOf(text);
  const end = lineEndAt(lines, count ? at + 1 : at);
  const staysOpen = at + count === lines.length && text !== "" && !lineEndOf(text);
  const added = replacement.map((line, index) =>
    staysOpen && index === replacement.length - 1 ? withoutLineEnd(line) : terminated(line, end),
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
export function spliced(lines: string[], at: number, count: number, replacement: string[]): string {
  const end = lineEndAt(lines, at);
  const result = [...lines.slice(0, at), ...replacement, ...lines.slice(at + count)];
  return result.map((line, index) => (index < result.length - 1 ? terminated(line, end) : line)).join("");
}

export function anchorAbove(lines: string[], index: number): string {
  return anchorOf(lines.slice(Math.max(0, index - ANCHOR_LINES), index).reverse());
}

export function anchorBelow(lines: string[], index: number): string {
  return anchorOf(lines.slice(index, index + ANCHOR_LINES));
}

/** Both take a text's normalized content, and an offset in it. */
export function contextAbove(content: string, offset: number): string {
  return hashOf(content.slice(Math.max(0, offset - CONTEXT_CHARACTERS), offset), ANCHOR_LENGTH);
}

export function contextBelow(content: string, offset: number): string {
  return hashOf(content.slice(offset, offset + CONTEXT_CHARACTERS), ANCHOR_LENGTH);
}

/** A restyled rule is intact. `inParagraph` is for corrected lines, which are only a part of their paragraph. */
export function findRule(text: string, rule: string, inParagraph = true): "intact" | "edited" | "gone" {
  const [lines, run] = [linesOf(text), withoutPadding(linesOf(rule))];
  if (indexesOfLines(lines, run).length > 0 || passagesIn(normalizeLines(lines), run, inParagraph).length > 0)
    return "intact";
  return editedLineOf(lines, rule) === undefined ? "gone" : "edited";
}

/** The indexes at which a run of lines stands, whatever its indentation, spacing and list markers are now. */
export function indexesOfLines(lines: string[], run: string[]): number[] {
  if (run.length === 0) return [];
  const keys = lines.map(keyOf);
  const wanted = run.map(keyOf);
  return keys.flatMap((_, at) => (wanted.every((key, offset) => keys[at + offset] === key) ? at : []));
}

export function withoutPadding(lines: string[]): string[] {
  const hasContent = (line: string): boolean => !isBlank(line);
  return lines.slice(lines.findIndex(hasContent), lines.findLastIndex(hasContent) + 1);
}

/** The index of the line that a rule, or a part of it, seems to have become. */
export function editedLineOf(lines: string[], rule: string): number | undefined {
  const own = unwrapped(linesOf(rule)).map(({ text }) => text);
  const candidates = [...unwrapped(lines), ...lines.map((text, index) => ({ text, index }))];
  const [tag = ""] = tagsIn(rule);
  const citedPart = own.find((text) => tagsIn(text).includes(tag)) ?? "";
  const likeCited = similarityTo(citedPart);
  // A corrected line may have become part of a long paragraph, so the words before the citation count by themselves.
  const leadingUpToTag = (text: string): string =>
    text.slice(0, text.indexOf(tag)).slice(-withoutTags(citedPart).length);
  const isCited = (text: string): boolean =>
    tagsIn(text).includes(tag) && Math.max(likeCited(text), likeCited(leadingUpToTag(text))) >= ALIKE_WITH_TAG;
  const longest = own
    .sort((a, b) => b.length - a.length)
    .slice(0, PARAGRAPHS_COMPARED)
    .map(similarityTo);
  const isAlike = (text: string): boolean => longest.some((similarity) => similarity(text) >= ALIKE_WITHOUT_TAG);
  const found = candidates.find(({ text }) => isCited(text)) ?? candidates.find(({ text }) => isAlike(text));
  return found?.index ?? lineWithWordsOf(lines, rule);
}

/** The index of the line at which all of a rule's words stand, with or without its citation, amid any other text. */
export function lineWithWordsOf(lines: string[], rule: string): number | undefined {
  const { content } = normalizeLines(linesOf(withoutTags(rule)));
  const normalized = normalizeLines(lines);
  const offset = content.length < MIN_TELLING_LENGTH ? -1 : normalized.content.indexOf(content);
  return offset < 0 ? undefined : lineAt(normalized, offset);
}

function contextOf(lines: string[], at: number, count: number): LineEdit["context"] {
  const normalized = normalizeLines(lines);
  const [from = 0, to = 0] = [normalized.starts[at], normalized.starts[at + count]];
  const belowWords = from > 0 ? lineAt(normalized, from - 1) + 1 : 0;
  const gap = Math.max(0, at - belowWords - Number(isUnderline(lines, belowWords)));
  return { above: contextAbove(normalized.content, from), below: contextBelow(normalized.content, to), gap };
}

/** A hash of the nearest line that is not blank, and of its distance. */
function anchorOf(outwards: string[]): string {
  const distance = outwards.findIndex((line) => !isBlank(line));
  return hashOf(`${distance < 0 ? outwards.length : distance}:${outwards[distance]?.trim() ?? ""}`, ANCHOR_LENGTH);
}

function keyOf(line: string): string {
  return line.replace(LIST_MARKER, "- ").replace(/\s+/g, " ").trim();
}
