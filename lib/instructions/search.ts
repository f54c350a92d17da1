import { sectionsOf } from "./markdown.ts";

/** An instruction file, a skill, or what a transcript recorded of one. */
export interface Searchable {
  file: string;
  text: string;
}

export interface Match {
  file: string;
  /** Counts from 1. */
  line: number;
  /** The whole line, trimmed. */
  text: string;
  /** The heading that it stands under. */
  section?: string;
}

/** The lines that pass a test, in the order of the files. */
export function linesWhere(files: Searchable[], test: (line: string) => boolean): Match[] {
  return files.flatMap(({ file, text }) => {
    const lines = text.split(/\r\n|[\r\n]/);
    const hits = lines.flatMap((line, index) => (test(line) ? { file, line: index + 1, text: line.trim() } : []));
    const sections = hits.length ? sectionsOf(text) : [];
    let next = 0;
    return hits.map((hit) => {
      while ((sections[next]?.line ?? Infinity) <= hit.line) next++;
      return { ...hit, section: sections[next - 1]?.title };
    });
  });
}

/** The lines that hold a phrase, whatever its case, spacing and emphasis. */
export function searchInstructions(files: Searchable[], phrase: string): Match[] {
  const wanted = plain(phrase);
  return wanted ? linesWhere(files, (line) => plain(line).includes(wanted)) : [];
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
