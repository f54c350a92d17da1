// Finding a section, and adding a rule at the end of its own text, in the style of what stands there. Blocks that
// another tool generates, between comments such as `<!-- BEGIN rules -->` and `<!-- END rules -->`, are recognised.
import type { RootContent } from "mdast";
import { UserError } from "../../util/user-error.ts";
import { frontMatterOf } from "../front-matter.ts";
import { blocksIn, parseMarkdown, type Section, sectionsOf, spanOf } from "../markdown.ts";
import { type Edited, editLines } from "./edit.ts";
import { isBlank, lineIndexAt, linesOf } from "./lines.ts";
import { withTag } from "./tag.ts";

const BULLET = /^[-*+] +/;
/** It is no item of the list above it. */
const IMPORT = /^@\S+$/;
const OPENS_BLOCK = /^(?:#{1,6}\s|```|~~~|<!--)/;
/** Under any other heading a numbered list is a procedure, and a rule must not become its last step. */
const NUMBERS_RULES = /\b(?:rules|conventions|guidelines|principles|standards|constraints)\b/i;

interface Bullet {
  /** Of the first item that is added. */
  marker: string;
  /** Blank lines separate the list's items. */
  spread: boolean;
}

/** In a section of paragraphs, a rule is added as another paragraph. */
const NO_BULLET: Bullet = { marker: "", spread: true };

const MAX_TITLES_SHOWN = 12;

const GENERATED_START = markerPattern("begin|start");
const GENERATED_END = markerPattern("end");
/** These pairs only tell a formatter or linter to keep out. */
const NOT_GENERATED = /prettier|lint/i;
const MAX_MARKER = 300;

export function addRule(text: string, rule: string, tag: string, sectionName?: string): Edited {
  if (staysOpen(rule)) throw new UserError("`add` opens a code fence or a comment that it does not close.");
  const sections = sectionsOf(text);
  const section = sectionName === undefined ? undefined : findSection(sections, sectionName);
  const isNew = sectionName !== undefined && !section;
  if (isNew && sectionName.includes(" > ")) throw noSuchSection(sections, sectionName);
  let last: RootContent | undefined;
  let hasList = false;
  for (const node of blocksIn(text.slice(0, section?.ownEnd))) {
    if (section && !isInOwnText(section, node)) continue;
    hasList ||= node.type === "list" && !node.ordered;
    if ((isNew || !trailsSection(node)) && !swallows(text, node)) last = node;
  }
  const at = indexAfter(text, last);
  const above = (section ?? sections.at(-1))?.title ?? "";
  const isProcedure = last?.type === "list" && last.ordered && !NUMBERS_RULES.test(above);
  const followsProse = isProcedure || (last?.type === "paragraph" && !hasList);
  const isProse = (followsProse && !BULLET.test(rule)) || IMPORT.test(rule);
  const bullet = isProcedure ? undefined : bulletOf(text, last);
  if (!isNew) return insert(text, at, rule, tag, isProse ? NO_BULLET : bullet);
  const title = `${sections.filter(({ depth }) => depth === 1).length > 1 ? "#" : "##"} ${titleIn(sectionName)}`;
  const lines = at === 0 ? [title] : ["", title];
  const headed = editLines(text, at, 0, lines);
  const heading = { lines: lines.join("\n"), below: headed.edit.below };
  return { ...insert(headed.text, at + lines.length, rule, tag), heading };
}

/** Whether a text ends inside a fence or a comment, so that a heading after it would not be one. */
export function staysOpen(markdown: string): boolean {
  if (!/```|~~~|</.test(markdown)) return false;
  let last: RootContent | undefined;
  for (const block of blocksIn(`\n${markdown}\n\n# probe`)) last = block;
  return last?.type !== "heading";
}

/** The section that a change names, as `Commands`, `## Commands` or `Backend > Commands`. Undefined if there is none. */
export function findSection(sections: Section[], name: string): Section | undefined {
  const path = name.split(" > ");
  const matches = [
    () => sections.filter(({ title }) => comparableTitle(title) === comparableTitle(name)),
    () => sections.filter(({ title }) => lettersOf(name) && lettersOf(title) === lettersOf(name)),
    () => (path.length > 1 ? sections.filter((section) => isAt(path, pathOf(sections, section))) : []),
  ]
    .map((search) => search())
    .find((found) => found.length > 0);
  if (!matches || matches.length === 1) return matches?.[0];
  const choices = matches
    .slice(0, MAX_TITLES_SHOWN)
    .map((section) => `"${pathOf(sections, section).slice(-2).join(" > ")}" (line ${section.line})`);
  throw new UserError(
    `${matches.length} sections are called "${name}": ${choices.join(", ")}. ` +
      "Name one with its parent, or use `replace` on a line of the one you mean.",
  );
}

export function noSuchSection(sections: Section[], name: string): UserError {
  const titles = sections.slice(0, MAX_TITLES_SHOWN).map(({ title }) => `"${title}"`);
  const more = sections.length > titles.length ? ", and more that `afteraction instructions` lists" : "";
  return new UserError(`there is no section "${name}". It has ${titles.join(", ") || "none"}${more}.`);
}

/** The comment that opens the block in which a text first differs from what it was, if there is one. */
export function generatedBlockChanged(before: string, after: string): string | undefined {
  const [old, lines] = [linesOf(before), linesOf(after)];
  const at = lines.findIndex((line, index) => line.trim() !== old[index]?.trim());
  const above = lines
    .slice(0, Math.max(at, 0))
    .findLast((line) => isMarker(line, GENERATED_START) || isMarker(line, GENERATED_END));
  return above && opensGenerated(above) && lines.slice(at).some((line) => isMarker(line, GENERATED_END))
    ? above.trim()
    : undefined;
}

function isInOwnText({ start, ownEnd }: Section, node: RootContent): boolean {
  return spanOf(node).start >= start && spanOf(node).start < ownEnd;
}

/** A divider, a link's definition and the start of a generated block stand after a section's text. */
function trailsSection(node: RootContent): boolean {
  return node.type === "html"
    ? opensGenerated(node.value)
    : node.type === "thematicBreak" || node.type === "definition";
}

/** An unclosed fence or comment would take in a rule below it. */
function swallows(text: string, node: RootContent): boolean {
  return (node.type === "code" || node.type === "html") && staysOpen(text.slice(spanOf(node).start, spanOf(node).end));
}

function indexAfter(text: string, node: RootContent | undefined): number {
  const end = node ? spanOf(node).end : frontMatterOf(text).bodyStart;
  return end === 0 ? 0 : lineIndexAt(text, end - 1) + 1;
}

/** How the list that a rule continues writes its items. */
function bulletOf(text: string, node: RootContent | undefined): Bullet | undefined {
  const item = node?.type === "list" ? node.children.at(-1) : undefined;
  if (!item || node?.type !== "list") return undefined;
  const { start } = spanOf(item);
  const indent = " ".repeat((item.position?.start.column ?? 1) - 1);
  const [sign = "-"] = /^\d*./.exec(text.slice(start, spanOf(item).end)) ?? [];
  return { marker: countedOn(`${indent}${sign} `, 1), spread: node.spread === true };
}

function countedOn(marker: string, steps: number): string {
  return marker.replace(/\d+/, (digits) => String(Number(digits) + steps));
}

function insert(text: string, at: number, rule: string, tag: string, bullet?: Bullet): Edited {
  const items = asItems(rule);
  const marker = bullet?.marker ?? "- ";
  const body =
    items?.flatMap((item, position) => {
      const own = countedOn(marker, position);
      const lines = withTag(item, tag).map((line, index) => line && (index ? " ".repeat(own.length) : own) + line);
      return position && bullet?.spread ? ["", ...lines] : lines;
    }) ?? withTag(rule.split("\n"), tag);
  const continuesList = bullet !== undefined && !bullet.spread && (items !== undefined || BULLET.test(rule));
  const next = linesOf(text)[at] ?? "";
  // Text right below would run on into the rule, and dashes would make a heading of a paragraph.
  const needsRoom = !isBlank(next) && !OPENS_BLOCK.test(next) && !(items && marker && next.startsWith("---"));
  return editLines(text, at, 0, [...(at === 0 || continuesList ? [] : [""]), ...body, ...(needsRoom ? [""] : [])]);
}

/** The lines of each rule, in one paragraph or in a list of them. Anything larger is added as written. */
function asItems(text: string): string[][] | undefined {
  const rules = (BULLET.test(text) ? text.split(/\n+(?=[-*+] )/) : [text]).map((rule) => rule.replace(BULLET, ""));
  const isParagraph = (rule: string): boolean => {
    const [first, second] = parseMarkdown(`\n${rule}`).children;
    return first?.type === "paragraph" && !second;
  };
  return rules.every(isParagraph) ? rules.map((rule) => rule.split("\n").map((line) => line.trim())) : undefined;
}

function titleIn(name: string): string {
  return name.replace(/^#{1,6}\s+/, "").trim();
}

function pathOf(sections: Section[], { start }: Section): string[] {
  return sections.filter((outer) => outer.start <= start && start < outer.end).map(({ title }) => title);
}

function isAt(wanted: string[], path: string[]): boolean {
  return wanted.every(
    (title, index) => comparableTitle(title) === comparableTitle(path[path.length - wanted.length + index] ?? ""),
  );
}

function comparableTitle(title: string): string {
  return titleIn(title).normalize().toLowerCase().replace(/[`*]/g, "").replace(/\s+/g, " ");
}

/** Without the emoji, number and colon that decorate a heading. */
function lettersOf(title: string): string {
  return comparableTitle(title)
    .replace(/^\d{1,3}\. /, "")
    .replace(/[^\p{L}\p{N}+#]/gu, "");
}

function opensGenerated(line: string): boolean {
  return isMarker(line, GENERATED_START);
}

function markerPattern(words: string): RegExp {
  return new RegExp(String.raw`^\s*<!--\s*(?:(?:${words})\b[^>]*|[^>]*[\s:_-](?:${words})\s*)-->\s*$`, "i");
}

function isMarker(line: string, kind: RegExp): boolean {
  return line.length <= MAX_MARKER && kind.test(line) && !NOT_GENERATED.test(line);
}
