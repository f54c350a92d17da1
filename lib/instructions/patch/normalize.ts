// Comparing Markdown by its content, without all that a formatter may change: where a passage stands in a restyled
// text, and how similar two rules are.
import { firstIndexWhere } from "../../util/collections.ts";
import { parseMarkdown, wordsOf } from "../markdown.ts";
import { isBlank, withoutLineEnd } from "./lines.ts";
import { tagsIn, withoutTags } from "./tag.ts";

/** Indentation and the marks of quotations, lists and headings. */
const PREFIX = /^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])(?=\s|$)){0,200}(?:#{1,6}(?:[ \t]+|$))?/;
const FENCE = /^(?:```+[^`]*$|~~~)/;
/** A divider, a heading's underline, or the row below a table's head. */
const DIVIDER = /^[-=_*|:\s]*$/;
const UNDERLINE = /^ {0,3}(?:=+|-+)\s*$/;
/** Spacing, emphasis, escapes and table bars, and the punctuation that formatters change in code and front matter. */
const STYLE = /[\s*_`\\|'",;:()]+|<(?=https?:|[\w.+-]{1,64}@)|(?<=(?:https?:|@)[^\s<>]{1,2000})>/g;
const ENTITY = /&#?\w{1,32};/g;

/** A text's lines, and their content joined into one string. */
export interface Normalized {
  lines: string[];
  content: string;
  /** Where each line starts in `content`, and then where the last one ends. */
  starts: number[];
}

/** Where a passage stands: `count` lines from the index `at`, which may hold other text before and after it. */
export interface Passage {
  at: number;
  count: number;
  /** On its first line, its prefix included. */
  before: string;
  after: string;
  /** Its ends in `Normalized.content`. */
  from: number;
  to: number;
}

export const LIST_MARKER = /^\s{0,40}(?:[-*+]|\d{1,9}[.)])\s+/;
// Scripts written without spaces are compared character by character.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}])+`, "gu");

export function prefixOf(line: string): string {
  return PREFIX.exec(withoutLineEnd(line))?.[0] ?? "";
}

/** A line without its markup and spacing. Joined, these are the same however a text is wrapped and styled. */
export function lineContent(line: string): string {
  const prefix = prefixOf(line);
  const body = line.slice(prefix.length).trimEnd();
  if (FENCE.test(body) || DIVIDER.test(body)) return "";
  return withoutStyle(prefix.includes("#") ? body.replace(/[.!]?(?: #{1,6})?$/, "") : body);
}

export function normalizeLines(lines: string[]): Normalized {
  const parts = lines.map(lineContent);
  const starts = [0];
  for (const part of parts) starts.push((starts.at(-1) ?? 0) + part.length);
  return { lines, content: parts.join(""), starts };
}

/** The depth of the heading that starts on a line, in either style. Infinity for any other line. */
export function headingDepthAt(lines: string[], index: number): number {
  const line = lines[index] ?? "";
  if (isUnderline(lines, index + 1)) return lines[index + 1]?.includes("=") ? 1 : 2;
  return /^#{1,6}(?=\s)/.exec(line)?.[0].length ?? Infinity;
}

export function isUnderline(lines: string[], index: number): boolean {
  const title = lines[index - 1] ?? "";
  return UNDERLINE.test(lines[index] ?? "") && prefixOf(title) === "" && lineContent(title) !== "";
}

/** Whether a line only carries on the paragraph of the line above it. */
export function continuesParagraph(lines: string[], index: number): boolean {
  const [above = "", line = ""] = [lines[index - 1], lines[index]];
  const isProse = (text: string): boolean =>
    lineContent(text) !== "" && !prefixOf(text).includes("#") && !/^\s*(?:\||<!--)/.test(text);
  return /^[\s>]*$/.test(prefixOf(line)) && isProse(line) && isProse(above);
}

/** Each paragraph on one line, with the index at which it starts. */
export function unwrapped(lines: string[]): { text: string; index: number }[] {
  const paragraphs: { text: string; index: number }[] = [];
  for (const [index, line] of lines.entries()) {
    const open = continuesParagraph(lines, index) ? paragraphs.at(-1) : undefined;
    if (open) open.text += ` ${line.slice(prefixOf(line).length).trimEnd()}`;
    else paragraphs.push({ text: line.trimEnd(), index });
  }
  return paragraphs;
}

/**
 * Each place with the same content as `wanted`, on lines of its own. With `inParagraph`, a passage that ends in a
 * citation may also share its lines, as it does once the paragraph around it has been rewrapped.
 */
export function passagesIn(normalized: Normalized, wanted: string[], inParagraph = false): Passage[] {
  const { content } = normalizeLines(wanted);
  const first = wanted.find((line) => !isBlank(line)) ?? "";
  const opensBlock = /[^\s>]/.test(prefixOf(first));
  const mayShare = inParagraph && tagsIn(wanted.join("")).length > 0;
  const passages: Passage[] = [];
  for (let from = content ? normalized.content.indexOf(content) : -1; from >= 0; ) {
    const to = from + content.length;
    const [at, last] = [lineAt(normalized, from), lineAt(normalized, to - 1)];
    const [startsLine, endsLine] = [normalized.starts[at] === from, normalized.starts[last + 1] === to];
    const startFits = opensBlock ? startsLine && !continuesParagraph(normalized.lines, at) : startsLine || mayShare;
    const passage = startFits && (endsLine || mayShare) ? passageAt(normalized, from, to, wanted) : undefined;
    if (passage) passages.push(passage);
    from = normalized.content.indexOf(content, passage ? to : from + 1);
  }
  return passages;
}

/** The index of the line that holds an offset of the content. */
export function lineAt({ starts }: Normalized, offset: number): number {
  const next = firstIndexWhere(starts, (start) => start > offset);
  return Math.max(0, Math.min(next, starts.length - 1) - 1);
}

/** Each word of a line after its prefix, with the columns and the offsets in `content` at which it starts and ends. */
export function wordsOn(
  normalized: Normalized,
  index: number,
): { start: number; end: number; from: number; to: number }[] {
  const line = normalized.lines[index] ?? "";
  const prefix = prefixOf(line).length;
  let offset = normalized.starts[index] ?? 0;
  return [...line.slice(prefix).matchAll(/\S+/g)].map(({ 0: word, index: column }) => {
    const from = offset;
    offset += withoutStyle(word).length;
    return { start: prefix + column, end: prefix + column + word.length, from, to: offset };
  });
}

/** A rule without its list marker, emphasis, escapes, case, full stop and citation. */
export function comparableRule(rule: string): string {
  const words = withoutTags(rule)
    .replace(LIST_MARKER, "")
    .normalize()
    .toLowerCase()
    .replace(/[`*\\]|(?<![\p{L}\p{N}])_{1,3}|_{1,3}(?![\p{L}\p{N}])/gu, "");
  return words
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[.!。]$/, "");
}

/** Only a text's words, in lower case, with a space around each: the same however it is wrapped, numbered or styled. */
export function plainWords(text: string): string {
  const unnumbered = withoutTags(text).replace(/^[ \t>]{0,80}\d{1,9}[.)](?=\s)/gm, "");
  return ` ${unnumbered.normalize().toLowerCase().match(WORD)?.join(" ") ?? ""} `;
}

/** Scores texts by the share of words that they have in common with this rule, from 0 to 1. */
export function similarityTo(rule: string): (other: string) => number {
  const words = new Set(comparableRule(rule).match(WORD));
  return (other) => {
    const others = [...new Set(comparableRule(other).match(WORD))];
    const shared = others.filter((word) => words.has(word)).length;
    return shared && (2 * shared) / (words.size + others.length);
  };
}

function withoutStyle(text: string): string {
  return text.replace(ENTITY, (entity) => wordsOf(parseMarkdown(entity))).replace(STYLE, "");
}

/** Undefined when an end lies inside a word. */
function passageAt(normalized: Normalized, from: number, to: number, wanted: string[]): Passage | undefined {
  const { lines, starts } = normalized;
  const [first, last] = [lineAt(normalized, from), lineAt(normalized, to - 1)];
  const [head, tail] = [lines[first] ?? "", withoutLineEnd(lines[last] ?? "")];
  const start =
    starts[first] === from
      ? prefixOf(head).length
      : wordsOn(normalized, first).findLast((word) => word.from === from)?.start;
  const end = starts[last + 1] === to ? tail.length : wordsOn(normalized, last).find((word) => word.to === to)?.end;
  if (start === undefined || end === undefined) return undefined;
  // The fences and dividers at its ends have no content, but belong to it.
  const hasContent = (line: string): boolean => lineContent(line) !== "";
  const at = pastMarkup(lines, first, -1, wanted.slice(0, wanted.findIndex(hasContent)).reverse());
  const closing = wanted.slice(wanted.findLastIndex(hasContent) + 1);
  const fencesIn = (some: string[]): number => some.filter((line) => markupOf(line) === "fence").length;
  const gainedFence = closing.every(isBlank) && (fencesIn(lines.slice(at, last + 1)) - fencesIn(wanted)) % 2 !== 0;
  const until = pastMarkup(lines, last, 1, gainedFence ? ["```"] : closing);
  const before = at === first ? head.slice(0, start) : "";
  return { at, count: until - at + 1, before, after: until === last ? tail.slice(end) : "", from, to };
}

function markupOf(line: string): "fence" | "divider" | undefined {
  if (isBlank(line) || lineContent(line) !== "") return undefined;
  return FENCE.test(line.slice(prefixOf(line).length)) ? "fence" : "divider";
}

/** The index reached by going up or down over lines of the same kinds of markup as the given ones. */
function pastMarkup(lines: string[], index: number, step: 1 | -1, markup: string[]): number {
  let reached = index;
  for (const kind of markup.flatMap((line) => markupOf(line) ?? [])) {
    let next = reached + step;
    while (lines[next] !== undefined && isBlank(lines[next])) next += step;
    if (markupOf(lines[next] ?? "") === kind) reached = next;
  }
  return reached;
}
