// Finds the lines of instruction files that hold a phrase, and ranks them.
import { allBlocksIn, sectionsOf } from "./markdown.ts";
import { unwrapped } from "./patch/normalize.ts";
import { FIRM } from "./statements.ts";

/** A longer paragraph is not taken for one rule. */
const MAX_WRAPPED_LINES = 20;

/** An instruction file, a skill, or what a transcript recorded of one. */
export interface Searchable {
  file: string;
  text: string;
}

export interface Match {
  file: string;
  /** Counts from 1. */
  line: number;
  /** The whole line, trimmed, or the lines of a paragraph that only matches as a whole. */
  text: string;
  /** The heading that it stands under. */
  section?: string;
}

const ADVISING = /\b(?:use|run|prefer|avoid|should|only|before|after|instead)\b|ください|使用/i;
const HEADING_OR_ROW = /^(?:#{1,6} |\|)/;

/** The lines that pass a test, in the order of the files. With `unwrap`, a wrapped paragraph may pass as one line. */
export function linesWhere(files: Searchable[], test: (line: string) => boolean, unwrap = false): Match[] {
  return files.flatMap(({ file, text }) => {
    const lines = text.split(/\r\n|[\r\n]/);
    const hitAt = (index: number, found: string): Match => ({ file, line: index + 1, text: found.trim() });
    const paragraphs = unwrap ? unwrapped(lines) : lines.map((line, index) => ({ text: line, index }));
    const hits = paragraphs.flatMap(({ text: whole, index }, position) => {
      const own = lines.slice(index, paragraphs[position + 1]?.index);
      const single = own.flatMap((line, offset) => (test(line) ? hitAt(index + offset, line) : []));
      const isWrapped = single.length === 0 && own.length > 1 && own.length <= MAX_WRAPPED_LINES && test(whole);
      return isWrapped ? hitAt(index, own.join("\n")) : single;
    });
    const sections = hits.length ? sectionsOf(text) : [];
    let next = 0;
    return hits.map((hit) => {
      while ((sections[next]?.line ?? Infinity) <= hit.line) next++;
      return { ...hit, section: sections[next - 1]?.title };
    });
  });
}

/** The lines that hold a phrase, whatever its case, wrapping and emphasis. */
export function searchInstructions(files: Searchable[], phrase: string): Match[] {
  const wanted = plain(phrase);
  return wanted ? linesWhere(files, (line) => plain(line).includes(wanted), true) : [];
}

/** As `searchInstructions`, but `go` is not found in `going`. */
export function searchWholeWords(files: Searchable[], phrase: string): Match[] {
  return spaced(phrase).trim() ? linesWhere(files, (line) => holdsWholeWords(line, phrase)) : [];
}

/** The lines that hold every word of a phrase, in any order. */
export function searchWords(files: Searchable[], phrase: string): Match[] {
  const words = plain(phrase).split(" ").filter(Boolean);
  return words.length ? linesWhere(files, (line) => words.every((word) => plain(line).includes(word))) : [];
}

/** A rule comes before a remark, and a remark before an example. Lines of the same rank keep their order. */
export function rankMatches<Found extends Match>(matches: Found[], files: Searchable[], phrase: string): Found[] {
  const matched = new Set(matches.map(({ file }) => file));
  const examples = new Map(
    files.filter(({ file }) => matched.has(file)).map(({ file, text }) => [file, codeLinesIn(text)]),
  );
  const weightOf = ({ file, line, text }: Match): number => {
    if (examples.get(file)?.has(line)) return 0;
    if (FIRM.test(text)) return 4;
    return HEADING_OR_ROW.test(text) ? 1 : ADVISING.test(text) ? 3 : 2;
  };
  return matches
    .map((match) => ({ match, whole: Number(holdsWholeWords(match.text, phrase)), weight: weightOf(match) }))
    .sort((a, b) => b.whole - a.whole || b.weight - a.weight)
    .map(({ match }) => match);
}

function holdsWholeWords(line: string, phrase: string): boolean {
  return spaced(line).includes(spaced(phrase));
}

function plain(text: string): string {
  return text.normalize().toLowerCase().replace(/[`*]/g, "").replace(/\s+/g, " ").trim();
}

function spaced(text: string): string {
  const words = plain(text).replace(/[^\p{L}\p{N}]+/gu, " ");
  return ` ${words.trim()} `;
}

function codeLinesIn(text: string): Set<number> {
  const lines = new Set<number>();
  for (const { type, position } of allBlocksIn(text)) {
    if (type !== "code" || !position) continue;
    for (let line = position.start.line; line <= position.end.line; line++) lines.add(line);
  }
  return lines;
}
