// What Markdown says, apart from all that a formatter may change, and where a passage stands in a restyled text.
import { parseMarkdown, wordsOf } from "../markdown.ts";
import { bare, isBlank } from "./lines.ts";
import { tagsIn, withoutTags } from "./tag.ts";

/** Indentation and the marks of quotations, lists and headings. */
const LEAD = /^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])(?=\s|$)){0,200}(?:#{1,6}(?:[ \t]+|$))?/;
const FENCE = /^(?:```+[^`]*$|~~~)/;
/** A divider, a heading's underline, or the row below a table's head. */
const DIVIDER = /^[-=_*|:\s]*$/;
const UNDERLINE = /^ {0,3}(?:=+|-+)\s*$/;
/** Spacing, emphasis, escapes and table bars, and the punctuation that formatters change in code and front matter. */
const STYLE = /[\s*_`\\|'",;:()]+|<(?=https?:|[\w.+-]{1,64}@)|(?<=(?:https?:|@)[^\s<>]{1,2000})>/g;
const ENTITY = /&#?\w{1,32};/g;

/** A text's lines with what they say, joined. */
export interface Wording {
  lines: string[];
  said: string;
  /** Where each line starts in `said`, and then where the last one ends. */
  starts: number[];
}

/** Where a passage stands: `count` lines from the index `at`, which may hold other text before and after it. */
export interface Passage {
  at: number;
  count: number;
  /** On its first line, the lead included. */
  before: string;
  after: string;
  /** Its ends in `Wording.said`. */
  from: number;
  to: number;
}

export function leadOf(line: string): string {
  return LEAD.exec(bare(line))?.[0] ?? "";
}

/** What one line says. Joined, the lines of a text say the same however it is wrapped and styled. */
export function saidBy(line: string): string {
  const lead = leadOf(line);
  const body = line.slice(lead.length).trimEnd();
  if (FENCE.test(body) || DIVIDER.test(body)) return "";
  return withoutStyle(lead.includes("#") ? body.replace(/[.!]?(?: #{1,6})?$/, "") : body);
}

function withoutStyle(text: string): string {
  return text.replace(ENTITY, (entity) => wordsOf(parseMarkdown(entity))).replace(STYLE, "");
}

export function wordingOf(lines: string[]): Wording {
  const parts = lines.map(saidBy);
  const starts = [0];
  for (const part of parts) starts.push((starts.at(-1) ?? 0) + part.length);
  return { lines, said: parts.join(""), starts };
}

/** The depth of the heading that starts on a line, in either style. Infinity for any other line. */
export function headingDepthAt(lines: string[], index: number): number {
  const line = lines[index] ?? "";
  if (isUnderline(lines, index + 1)) return lines[index + 1]?.includes("=") ? 1 : 2;
  return /^#{1,6}(?=\s)/.exec(line)?.[0].length ?? Infinity;
}

export function isUnderline(lines: string[], index: number): boolean {
  const title = lines[index - 1] ?? "";
  return UNDERLINE.test(lines[index] ?? "") && leadOf(title) === "" && saidBy(title) !== "";
}

/** Whether a line only carries on the paragraph of the line above it. */
export function continuesParagraph(lines: string[], index: number): boolean {
  const [above = "", line = ""] = [lines[index - 1], lines[index]];
  const isProse = (text: string): boolean =>
    saidBy(text) !== "" && !leadOf(text).includes("#") && !/^\s*(?:\||<!--)/.test(text);
  return /^[\s>]*$/.test(leadOf(line)) && isProse(line) && isProse(above);
}

/** Each paragraph on one line, with the index at which it starts. */
export function unwrapped(lines: string[]): { text: string; index: number }[] {
  const paragraphs: { text: string; index: number }[] = [];
  for (const [index, line] of lines.entries()) {
    const open = continuesParagraph(lines, index) ? paragraphs.at(-1) : undefined;
    if (open) open.text += ` ${line.slice(leadOf(line).length).trimEnd()}`;
    else paragraphs.push({ text: line.trimEnd(), index });
  }
  return paragraphs;
}

/**
 * Each place that says what `wanted` says, on lines of its own. With `inParagraph`, a passage that ends in a citation
 * may also share its lines, as it does once the paragraph around it has been rewrapped.
 */
export function passagesIn(wording: Wording, wanted: string[], inParagraph = false): Passage[] {
  const { said } = wordingOf(wanted);
  const first = wanted.find((line) => !isBlank(line)) ?? "";
  const opensBlock = /[^\s>]/.test(leadOf(first));
  const mayShare = inParagraph && tagsIn(wanted.join("")).length > 0;
  const passages: Passage[] = [];
  for (let from = said ? wording.said.indexOf(said) : -1; from >= 0; ) {
    const to = from + said.length;
    const [at, last] = [lineAt(wording, from), lineAt(wording, to - 1)];
    const [startsLine, endsLine] = [wording.starts[at] === from, wording.starts[last + 1] === to];
    const startFits = opensBlock ? startsLine && !continuesParagraph(wording.lines, at) : startsLine || mayShare;
    const passage = startFits && (endsLine || mayShare) ? passageAt(wording, from, to, wanted) : undefined;
    if (passage) passages.push(passage);
    from = wording.said.indexOf(said, passage ? to : from + 1);
  }
  return passages;
}

/** The index of the line that says the character at an offset. */
export function lineAt({ starts }: Wording, offset: number): number {
  let [low, high] = [0, starts.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low;
}

/** Each word of a line after its lead, with the columns and the offsets in `said` at which it starts and ends. */
export function wordsOn(wording: Wording, index: number): { start: number; end: number; from: number; to: number }[] {
  const line = wording.lines[index] ?? "";
  const lead = leadOf(line).length;
  let offset = wording.starts[index] ?? 0;
  return [...line.slice(lead).matchAll(/\S+/g)].map(({ 0: word, index: column }) => {
    const from = offset;
    offset += withoutStyle(word).length;
    return { start: lead + column, end: lead + column + word.length, from, to: offset };
  });
}

/** Undefined when an end lies inside a word. */
function passageAt(wording: Wording, from: number, to: number, wanted: string[]): Passage | undefined {
  const { lines, starts } = wording;
  const [first, last] = [lineAt(wording, from), lineAt(wording, to - 1)];
  const [head, tail] = [lines[first] ?? "", bare(lines[last] ?? "")];
  const start =
    starts[first] === from
      ? leadOf(head).length
      : wordsOn(wording, first).findLast((word) => word.from === from)?.start;
  const end = starts[last + 1] === to ? tail.length : wordsOn(wording, last).find((word) => word.to === to)?.end;
  if (start === undefined || end === undefined) return undefined;
  // The fences and dividers at its ends say nothing, and are its own all the same.
  const says = (line: string): boolean => saidBy(line) !== "";
  const at = pastMarkup(lines, first, -1, wanted.slice(0, wanted.findIndex(says)).reverse());
  const closing = wanted.slice(wanted.findLastIndex(says) + 1);
  const fencesIn = (some: string[]): number => some.filter((line) => markupOf(line) === "fence").length;
  const gainedFence = closing.every(isBlank) && (fencesIn(lines.slice(at, last + 1)) - fencesIn(wanted)) % 2 !== 0;
  const until = pastMarkup(lines, last, 1, gainedFence ? ["```"] : closing);
  const before = at === first ? head.slice(0, start) : "";
  return { at, count: until - at + 1, before, after: until === last ? tail.slice(end) : "", from, to };
}

function markupOf(line: string): "fence" | "divider" | undefined {
  if (isBlank(line) || saidBy(line) !== "") return undefined;
  return FENCE.test(line.slice(leadOf(line).length)) ? "fence" : "divider";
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

// How alike two rules are, by their words.

export const LIST_MARKER = /^\s{0,40}(?:[-*+]|\d{1,9}[.)])\s+/;
// Scripts written without spaces are compared character by character.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}])+`, "gu");

/** What a rule says, without its list marker, emphasis, escapes, case, full stop and citation. */
export function gistOf(rule: string): string {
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

/** A measure of texts against this one: the share of their words that they have in common, from 0 to 1. */
export function likenessTo(rule: string): (other: string) => number {
  const words = new Set(gistOf(rule).match(WORD));
  return (other) => {
    const others = [...new Set(gistOf(other).match(WORD))];
    const shared = others.filter((word) => words.has(word)).length;
    return shared && (2 * shared) / (words.size + others.length);
  };
}
