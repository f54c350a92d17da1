// Finding lines that afteraction wrote in a file that people and formatters have edited since.
import { LIST_MARKER, likenessTo } from "./likeness.ts";
import { isBlank, linesOf } from "./lines.ts";
import { tagsIn, withoutTags } from "./tag.ts";
import { lineAt, passagesIn, unwrapped, wordingOf } from "./wording.ts";

/** A line that kept its citation is the same rule with far fewer words in common than one that lost it. */
const ALIKE_WITH_TAG = 0.3;
const ALIKE_WITHOUT_TAG = 0.75;
const PARAGRAPHS_COMPARED = 5;
/** Fewer characters turn up in other sentences by chance. */
const MIN_TELLING_LENGTH = 20;

/** A restyled rule is intact. `inParagraph` is for corrected lines, which are only a part of their paragraph. */
export function findRule(text: string, rule: string, inParagraph = true): "intact" | "edited" | "gone" {
  const [lines, run] = [linesOf(text), withoutPadding(linesOf(rule))];
  if (placesOf(lines, run).length > 0 || passagesIn(wordingOf(lines), run, inParagraph).length > 0) return "intact";
  return editedLineOf(lines, rule) === undefined ? "gone" : "edited";
}

/** The indexes at which a run of lines stands, whatever its indentation, spacing and list markers are now. */
export function placesOf(lines: string[], run: string[]): number[] {
  if (run.length === 0) return [];
  const keys = lines.map(keyOf);
  const wanted = run.map(keyOf);
  return keys.flatMap((_, at) => (wanted.every((key, offset) => keys[at + offset] === key) ? at : []));
}

export function withoutPadding(lines: string[]): string[] {
  const says = (line: string): boolean => !isBlank(line);
  return lines.slice(lines.findIndex(says), lines.findLastIndex(says) + 1);
}

/** The index of the line that a rule, or a part of it, seems to have become. */
export function editedLineOf(lines: string[], rule: string): number | undefined {
  const own = unwrapped(linesOf(rule)).map(({ text }) => text);
  const candidates = [...unwrapped(lines), ...lines.map((text, index) => ({ text, index }))];
  const [tag = ""] = tagsIn(rule);
  const citedPart = own.find((text) => tagsIn(text).includes(tag)) ?? "";
  const likeCited = likenessTo(citedPart);
  // A corrected line may have become part of a long paragraph, so the words before the citation count by themselves.
  const leadingUpToTag = (text: string): string =>
    text.slice(0, text.indexOf(tag)).slice(-withoutTags(citedPart).length);
  const isCited = (text: string): boolean =>
    tagsIn(text).includes(tag) && Math.max(likeCited(text), likeCited(leadingUpToTag(text))) >= ALIKE_WITH_TAG;
  const longest = own.sort(byLength).slice(0, PARAGRAPHS_COMPARED).map(likenessTo);
  const isAlike = (text: string): boolean => longest.some((likeness) => likeness(text) >= ALIKE_WITHOUT_TAG);
  const found = candidates.find(({ text }) => isCited(text)) ?? candidates.find(({ text }) => isAlike(text));
  return found?.index ?? lineWithWordsOf(lines, rule);
}

/** The index of the line at which all of a rule's words stand, with or without its citation, amid any other text. */
export function lineWithWordsOf(lines: string[], rule: string): number | undefined {
  const { said } = wordingOf(linesOf(withoutTags(rule)));
  const wording = wordingOf(lines);
  const offset = said.length < MIN_TELLING_LENGTH ? -1 : wording.said.indexOf(said);
  return offset < 0 ? undefined : lineAt(wording, offset);
}

function byLength(a: string, b: string): number {
  return b.length - a.length;
}

function keyOf(line: string): string {
  return line.replace(LIST_MARKER, "- ").replace(/\s+/g, " ").trim();
}
