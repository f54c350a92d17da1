// Replacing or removing text that stands once in a file. The edit covers the lines that the text touches.
import type { Nodes } from "mdast";
import { clean, clip, phrasePattern } from "../../util/text.ts";
import { UserError } from "../../util/user-error.ts";
import { allBlocksIn, sectionsOf } from "../markdown.ts";
import { findSection, noSuchSection } from "./add.ts";
import { type Edited, editLines } from "./edit.ts";
import { isBlank, lineEndOf, lineIndexAt, linesOf, withLf, withoutLineEnd } from "./lines.ts";
import { LIST_MARKER, normalizeLines, passagesIn, prefixOf, similarityTo } from "./normalize.ts";
import { pastWrappedTag, withoutTags, withTagInBlock } from "./tag.ts";

const MAX_LINE_SHOWN = 200;
const MAX_PLACES_SHOWN = 8;
const CLOSE_ENOUGH = 0.4;

/** Text found in a file, and what else stands on its first and last line. */
interface Found {
  at: number;
  count: number;
  before: string;
  after: string;
}

export function replaceText(text: string, old: string, replacement: string, tag: string, section?: string): Edited {
  const { at, count, before, after } = find(text, old, section);
  // An agent often quotes a rule with its bullet and writes the new one without, or the other way round.
  const marker = isBlank(before) && !LIST_MARKER.test(replacement) ? (LIST_MARKER.exec(old)?.[0] ?? "") : "";
  const words = before && before.replace(LIST_MARKER, "") === "" ? replacement.replace(LIST_MARKER, "") : replacement;
  const lines = withoutTags(before + marker + indentedLike(before, words) + after).split("\n");
  // Where a citation can stand depends on what the new text ends in, not the old.
  const untagged = editLines(text, at, count, lines).text;
  const block = blockOn(untagged, at + lines.length);
  const runOn = block?.type === "paragraph" ? runOnLines(untagged, at + lines.length, block) : [];
  return editLines(text, at, count + runOn.length, withTagInBlock([...lines, ...runOn], tag, block));
}

export function removeText(text: string, old: string, section?: string): Edited {
  const { at, count, before, after } = find(text, old, section);
  const rest = before.endsWith(" ") && /^(?:[ .,;]|$)/.test(after) ? before.slice(0, -1) + after : before + after;
  const isLeftEmpty = /^[\s>.*_`]*$/.test(withoutTags(before.replace(LIST_MARKER, "") + after));
  if (!isLeftEmpty) return editLines(text, at, count, [before ? rest : rest.trimStart()]);
  return removeLines(text, at, count);
}

/** Removes whole lines, and one of the two blank lines that they stood between. */
export function removeLines(text: string, at: number, count: number): Edited {
  const lines = linesOf(text);
  const stoodAlone = at > 0 && isBlank(lines[at - 1]) && isBlank(lines[at + count]);
  const from = stoodAlone ? at - 1 : at;
  let to = at + count;
  // A CR above and an LF below would join into one line end.
  while (lineEndOf(lines[from - 1]) === "\r" && lines[to] === "\n") to++;
  return editLines(text, from, to - from, []);
}

/** YAML takes away the indentation that all lines share, and without it the later ones would leave their list. */
function indentedLike(firstLine: string, text: string): string {
  const indent = /^[ \t]*/.exec(firstLine)?.[0] ?? "";
  const hasIt = text.split("\n").every((line, index) => index === 0 || line === "" || line.startsWith(indent));
  return hasIt ? text : text.replace(/\n(?=.)/g, `\n${indent}`);
}

function find(original: string, wanted: string, sectionName?: string): Found {
  const text = withLf(original);
  const sections = sectionName === undefined ? [] : sectionsOf(text);
  const scope = sectionName === undefined ? { start: 0, end: text.length } : findSection(sections, sectionName);
  if (!scope) throw noSuchSection(sections, sectionName ?? "");
  const matches = matchesOf(text.slice(scope.start, scope.end), wanted);
  const [match] = matches;
  if (!match) throw new UserError(notFound(text, wanted, sectionName));
  if (matches.length > 1) {
    const lines = matches.slice(0, MAX_PLACES_SHOWN).map(({ start }) => lineIndexAt(text, scope.start + start) + 1);
    throw new UserError(
      `"${clip(clean(wanted), MAX_LINE_SHOWN)}" occurs ${matches.length} times (lines ${lines.join(", ")}). ` +
        "Quote more of the one you mean, or name its `section`; each place needs a change of its own.",
    );
  }
  const [start, end] = [scope.start + match.start, scope.start + match.end];
  const at = lineIndexAt(text, start);
  const endOfLine = (offset: number): number => `${text}\n`.indexOf("\n", offset);
  const lineEnd = endOfLine(pastWrappedTag(text, endOfLine(end)));
  return {
    at,
    count: lineIndexAt(text, lineEnd) - at + 1,
    before: text.slice(text.lastIndexOf("\n", start) + 1, start),
    after: text.slice(end, lineEnd),
  };
}

/** Where a text stands, however it is wrapped and indented. Places where it is not part of a longer word come first. */
function matchesOf(text: string, wanted: string): { start: number; end: number }[] {
  const matches = [...text.matchAll(new RegExp(phrasePattern(wanted), "g"))].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
  const splitsWord = (offset: number): boolean => offset > 0 && /^\w\w$/.test(text.slice(offset - 1, offset + 1));
  const whole = matches.filter(({ start, end }) => !splitsWord(start) && !splitsWord(end));
  return [whole, matches].find((found) => found.length > 0) ?? restyledMatchesOf(text, wanted);
}

/** Whole lines, or a rule with its citation, in another style of Markdown. Failing that, the rule without its citation. */
function restyledMatchesOf(text: string, wanted: string): { start: number; end: number }[] {
  const lines = linesOf(text);
  const normalized = normalizeLines(lines);
  const cited = passagesIn(normalized, linesOf(wanted), true);
  const offsetOf = (index: number): number => lines.slice(0, index).join("").length;
  const quotesPrefix = /[#>]/.test(prefixOf(linesOf(wanted)[0] ?? ""));
  return (cited.length ? cited : passagesIn(normalized, linesOf(withoutTags(wanted)))).map(
    ({ at, count, before, after }) => ({
      start: offsetOf(at) + (quotesPrefix && before === prefixOf(lines[at] ?? "") ? 0 : before.length),
      end: offsetOf(at + count - 1) + withoutLineEnd(lines[at + count - 1] ?? "").length - after.length,
    }),
  );
}

function notFound(text: string, wanted: string, section?: string): string {
  const similarity = similarityTo(wanted);
  const lines = text.split("\n").map((line, index) => ({ line, number: index + 1, score: similarity(line) }));
  const [closest] = lines.filter(({ score }) => score >= CLOSE_ENOUGH).sort((a, b) => b.score - a.score);
  const where = section === undefined ? "in it" : `under "${section}"`;
  const advice = closest
    ? `The closest is line ${closest.number}: ${clip(clean(closest.line.trim()), MAX_LINE_SHOWN)}`
    : "Read the file and copy the text as it stands.";
  return `"${clip(clean(wanted), MAX_LINE_SHOWN)}" is not ${where}. ${advice}`;
}

/** The paragraph, code block or other leaf block on a line. None in front matter. */
function blockOn(text: string, line: number): Nodes | undefined {
  for (const node of allBlocksIn(text)) {
    const { start, end } = node.position ?? {};
    if (!start || !end || start.line > line) break;
    if (["paragraph", "code", "heading", "html"].includes(node.type) && line <= end.line) return node;
  }
  return undefined;
}

/** The lines that finish a wrapped sentence, so that the citation does not land in the middle of it. */
function runOnLines(text: string, from: number, paragraph: Nodes): string[] {
  const lines = linesOf(text).slice(from - 1, paragraph.position?.end.line);
  const ended = lines.findIndex(
    (line, index) => /[.!?)]\s*$/.test(line) || !/^\s*\p{Ll}/u.test(lines[index + 1] ?? ""),
  );
  return lines.slice(1, ended + 1).map(withoutLineEnd);
}
