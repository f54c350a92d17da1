// Finding lines that afteraction wrote in a file that people and formatters have edited since.
import { LIST_MARKER, likenessTo } from "./likeness.ts";
import { isBlank, linesOf } from "./lines.ts";
import { tagsIn } from "./tag.ts";

/** A line that kept its citation is the same rule with far fewer words in common than one that lost it. */
const ALIKE_WITH_TAG = 0.3;
const ALIKE_WITHOUT_TAG = 0.75;
const LINES_COMPARED = 5;

export function findRule(text: string, rule: string): "intact" | "edited" | "gone" {
  const lines = linesOf(text);
  if (placesOf(lines, withoutPadding(linesOf(rule))).length > 0) return "intact";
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
  const ruleLines = linesOf(rule);
  const [tag] = tagsIn(rule);
  const cited = likenessTo(ruleLines.find((line) => tag && line.includes(tag)) ?? "");
  const tagged = lines.findIndex((line) => tag && line.includes(tag) && cited(line) >= ALIKE_WITH_TAG);
  const longest = ruleLines.sort(byLength).slice(0, LINES_COMPARED).map(likenessTo);
  const isAlike = (line: string): boolean => longest.some((likeness) => likeness(line) >= ALIKE_WITHOUT_TAG);
  const index = tagged >= 0 ? tagged : lines.findIndex(isAlike);
  return index < 0 ? undefined : index;
}

function byLength(a: string, b: string): number {
  return b.length - a.length;
}

function keyOf(line: string): string {
  return line.replace(LIST_MARKER, "- ").replace(/\s+/g, " ").trim();
}
