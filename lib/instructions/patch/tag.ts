// The citation that ends a rule, `(afteraction:<session-id> #7.3)`: finding it, and adding it without breaking markup.
// A formatter may break the line at its space, and put backslashes in it.
import type { Nodes } from "mdast";

const BREAK = String.raw`[ \t]{0,2}(?:\r\n?|\n)[ \t>]{0,80}`;
const TAG = new RegExp(String.raw`\(afteraction\\?:([^\s()]{1,200})(?:${BREAK}|[ >]{1,80})\\?(#[^\s()]{1,200})\)`, "g");
const TAG_WITH_PREFIX = new RegExp(String.raw`(?:(?<=\S)${BREAK}|(?: {1,2}#| {1,2}//| {2}--)? ?)${TAG.source}`, "g");

/** How a comment starts, by a fence's language. */
const COMMENTS: [RegExp, string][] = [
  [/^(?:(?:ba|z|fi)?sh|shell|console|powershell|pwsh|py(?:thon)?|ruby|rb|elixir|ya?ml|toml)$/i, "#"],
  [/^(?:[jt]s|javascript|typescript|go|rust|rs|java|kotlin|swift|c|cpp|csharp|cs|php|jsonc)$/i, "//"],
  [/^(?:sql|lua|haskell)$/i, "--"],
];
const FENCE = /^\s*(?:```|~~~)/;
const CONTINUED = /[\\`]\s*$/;
const TABLE_ROW = /^\s*\|.*\|\s*$/;
const MARKUP = /^\s*(?:```|~~~|---|===|[|<#])|^(?: {4}|\t)(?!\s*[-*+] )/;

export function tagOf(session: string, at: string): string {
  return `(afteraction:${session} ${at})`;
}

/** As they were written, whatever a formatter has made of them. */
export function tagsIn(text: string): string[] {
  return [...text.matchAll(TAG)].map(([, session = "", at = ""]) => tagOf(session, at).replaceAll("\\", ""));
}

export function withoutTags(text: string): string {
  return text.replace(TAG_WITH_PREFIX, "");
}

/** The end of a citation that wrapping has carried past an offset, or else that offset. */
export function pastWrappedTag(text: string, offset: number): number {
  const tag = [...text.matchAll(TAG_WITH_PREFIX)].findLast(({ index }) => index <= offset);
  return Math.max(offset, tag ? tag.index + tag[0].length : 0);
}

/** For added text: ends the last line in the tag, or gives the tag a line of its own. */
export function withTag(lines: string[], tag: string): string[] {
  return MARKUP.test(lines.at(-1) ?? "") ? [...lines, "", tag] : endingIn(lines, lines.length - 1, ` ${tag}`);
}

/** For rewritten lines, which end in the given block. Headings, front matter and code without comments get no tag. */
export function withTagInBlock(lines: string[], tag: string, block?: Nodes): string[] {
  const last = lines.at(-1) ?? "";
  if (block?.type === "code") {
    const comment = COMMENTS.find(([languages]) => languages.test(block.lang ?? ""))?.[1];
    const at = lines.length - (FENCE.test(last) ? 2 : 1);
    const line = lines[at] ?? "";
    return comment && line.trim() && !CONTINUED.test(line) ? endingIn(lines, at, `  ${comment} ${tag}`) : lines;
  }
  // Rules often stand between tags such as <important>.
  const isBetweenTags = block?.type === "html" && !block.value.startsWith("<!--") && !/>\s*$/.test(last);
  if (block?.type !== "paragraph" && !isBetweenTags) return lines;
  if (!TABLE_ROW.test(last)) return endingIn(lines, lines.length - 1, ` ${tag}`);
  const bar = last.lastIndexOf("|");
  return lines.with(-1, `${last.slice(0, bar).trimEnd()} ${tag} ${last.slice(bar)}`);
}

/** Spaces at the end of the line stay there: two of them are a line break. */
function endingIn(lines: string[], at: number, ending: string): string[] {
  const line = lines[at] ?? "";
  const words = line.trimEnd();
  return lines.with(at, words + ending + line.slice(words.length));
}
