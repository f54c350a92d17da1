import { sectionsOf } from "./markdown.ts";
import { unwrapped } from "./patch/wording.ts";

/** More lines without a break are no one rule. */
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

export function holdsWholeWords(line: string, phrase: string): boolean {
  return spaced(line).includes(spaced(phrase));
}

/** The lines that hold every word of a phrase, in any order. */
export function searchWords(files: Searchable[], phrase: string): Match[] {
  const words = plain(phrase).split(" ").filter(Boolean);
  return words.length ? linesWhere(files, (line) => words.every((word) => plain(line).includes(word))) : [];
}

function plain(text: string): string {
  return text.normalize().toLowerCase().replace(/[`*]/g, "").replace(/\s+/g, " ").trim();
}

function spaced(text: string): string {
  const words = plain(text).replace(/[^\p{L}\p{N}]+/gu, " ");
  return ` ${words.trim()} `;
}
