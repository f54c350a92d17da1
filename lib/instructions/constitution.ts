// A project's constitution. There is no fixed format, so it is read by its headings, labels and lists.
import { join } from "node:path";
import type { List, Nodes, RootContent } from "mdast";
import { readFileText, statOf, whyUnread } from "../util/files.ts";
import { parseMarkdown, type Section, sectionsOf, spanOf, wordsOf } from "./markdown.ts";

/** From the checkout's root. The first that exists is the constitution. */
export const CONSTITUTION_FILES = [
  ".wrangler/governance/CONSTITUTION.md",
  ".wrangler/CONSTITUTION.md",
  ".specify/memory/constitution.md",
  "CONSTITUTION.md",
];

export interface Clause {
  line: number;
  text: string;
}

export interface Constitution {
  file: string;
  principles: (Clause & { title: string })[];
  antiPatterns: Clause[];
  questions: Clause[];
  /** The headings of whatever else it says. */
  otherSections: Clause[];
  /** Why it gives no principles. */
  problem?: string;
}

const PRINCIPLES = /principles|tenets|articles|原則|原则/i;
const ANTI_PATTERNS = /anti[- ]?patterns?|アンチパターン|反模式/i;
const DECISIONS = /decision|questions|判断|意思決定|决策/i;
const ABOUT_ITSELF =
  /^[\d.\s]*(?:governance|amendment|evolution|version|changelog|history|examples?|preamble|contents|table of)/i;
const PLACEHOLDER = /\[[^\]]{0,40}PRINCIPLE[^\]]{0,40}\]/i;
const MAX_TITLE = 80;

export function constitutionOf(checkout: string): Constitution | undefined {
  const file = CONSTITUTION_FILES.map((name) => join(checkout, name)).find((path) => statOf(path)?.isFile());
  if (!file) return undefined;
  const read = readFileText(file);
  const text = read?.text ?? "";
  const tree = parseMarkdown(text);
  const sections = sectionsOf(text);
  const blocks = tree.children.filter(({ type }) => type !== "heading" && type !== "html" && type !== "code");
  const found = principlesIn(sections, blocks);
  const principles = found.filter(({ title }) => !PLACEHOLDER.test(title));
  const lines = new Set(found.map(({ line }) => line));
  const empty = found.length ? "it is a template that was never filled in" : "it holds no headings, lists or text";
  return {
    file,
    principles,
    antiPatterns: principles.length ? labelled(ANTI_PATTERNS, sections, blocks) : [],
    questions: labelled(DECISIONS, sections, blocks).filter(({ text }) => /[?？]/.test(text)),
    otherSections: sections
      .filter((section) => !lines.has(section.line) && !isLabel(section.title) && !PRINCIPLES.test(section.title))
      .filter((section) => section.depth > 1 && ownBlocks(section, blocks).length > 0)
      .map(({ line, title }) => ({ line, text: title })),
    problem: principles.length ? undefined : read ? empty : `it was not read (${whyUnread(file) ?? "unreadable"})`,
  };
}

function isLabel(title: string): boolean {
  return ANTI_PATTERNS.test(title) || DECISIONS.test(title);
}

/** The subsections or items under a heading that says "principles"; else every section; else every item or paragraph. */
function principlesIn(sections: Section[], blocks: RootContent[]): Constitution["principles"] {
  const ofSection = (section: Section): Clause & { title: string } => {
    const text = blocksBetween(section.headingEnd, section.end, blocks).flatMap(itemsOf).map(wordsOf).join(" ");
    return { title: section.title, line: section.line, text };
  };
  const aside = sections.filter(({ title, depth }) => depth > 1 && (ABOUT_ITSELF.test(title) || isLabel(title)));
  const rules = sections.filter(({ start }) => !aside.some((outer) => start >= outer.start && start < outer.end));
  const headed = rules.findLast(({ title, depth }) => PRINCIPLES.test(title) && depth <= 2);
  const inner = headed ? sections.filter(({ start }) => start > headed.start && start < headed.end) : [];
  const children = inner.filter(({ depth, title }) => depth === inner[0]?.depth && !ANTI_PATTERNS.test(title));
  const named = headed?.depth === 1 ? children.filter((section) => rules.includes(section)) : children;
  if (named.length) return named.map(ofSection);
  const listed = headed ? ownBlocks(headed, blocks).filter(isList) : [];
  if (listed.length) return listed.flatMap(itemsOf).map(ofItem);
  // A top heading that spans the whole text is its title.
  const [first] = sections;
  const title = first?.depth === 1 && first.end === sections.at(-1)?.end ? first : undefined;
  const worded = rules.filter((section) => section !== title && ownBlocks(section, blocks).length > 0);
  if (worded.length) return worded.map(ofSection);
  const rest = title ? ownBlocks(title, blocks) : blocks;
  return (rest.some(isList) ? rest.filter(isList) : rest).flatMap(itemsOf).map(ofItem);
}

function ofItem(node: Nodes): Clause & { title: string } {
  const { line, text } = clauseOf(node);
  const [title = ""] = text.slice(0, MAX_TITLE).split(/[:：]|\. | [—–-] /);
  return { title, line, text };
}

/** The items of the lists that a heading, a paragraph or a list item introduces with these words. */
function labelled(words: RegExp, sections: Section[], blocks: RootContent[]): Clause[] {
  const introduces = (node?: Nodes): boolean =>
    node?.type === "paragraph" && words.test(wordsOf(node).slice(0, MAX_TITLE));
  const underHeadings = sections
    .filter(({ title, depth }) => depth > 1 && words.test(title))
    .flatMap(({ headingEnd, end }) => {
      const inside = blocksBetween(headingEnd, end, blocks);
      return inside.some(isList) ? inside.filter(isList) : inside;
    });
  const afterLabels = blocks.filter((node, index) => isList(node) && introduces(blocks[index - 1]));
  const inItems = blocks.flatMap(itemsOf).flatMap((node): Nodes[] => {
    if (node.type === "listItem" && introduces(node.children[0]) && node.children.some(isList))
      return node.children.filter(isList);
    const [label = "", rest] = wordsOf(node).split(/[:：]/, 2);
    return rest?.trim() && label.length < MAX_TITLE / 2 && words.test(label) ? [node] : [];
  });
  const items = new Set([...underHeadings, ...afterLabels, ...inItems].flatMap(itemsOf));
  return [...items].map(clauseOf).sort((a, b) => a.line - b.line);
}

function isList(node: Nodes): node is List {
  return node.type === "list";
}

function itemsOf(node: Nodes): Nodes[] {
  return isList(node) ? node.children : [node];
}

function clauseOf(node: Nodes): Clause {
  const parts = node.type === "listItem" ? node.children.flatMap(itemsOf) : [node];
  return { line: node.position?.start.line ?? 1, text: parts.map(wordsOf).join(" ") };
}

function ownBlocks({ headingEnd, ownEnd }: Section, blocks: RootContent[]): RootContent[] {
  return blocksBetween(headingEnd, ownEnd, blocks);
}

function blocksBetween(from: number, to: number, blocks: RootContent[]): RootContent[] {
  return blocks.filter((node) => spanOf(node).start >= from && spanOf(node).start < to);
}
