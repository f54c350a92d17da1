// The structure of a Markdown file. Offsets and lines count in the text as given, byte order mark and front matter
// included, so that a file can be patched in place and is never written out from its tree.
import type { Nodes, Root } from "mdast";
import { remark } from "remark";
import { frontMatterOf } from "./front-matter.ts";

export interface Section {
  /** The heading's words, without its markup. */
  title: string;
  depth: number;
  /** Of the heading, counting from 1. */
  line: number;
  /** Where the heading starts and ends. */
  start: number;
  headingEnd: number;
  /** Where the next heading of any depth starts, or the text ends. */
  ownEnd: number;
  /** As `ownEnd`, but past its subsections. */
  end: number;
}

export function parseMarkdown(text: string): Root {
  const { bodyStart } = frontMatterOf(text);
  const tree = remark().parse(text.slice(bodyStart));
  const linesBefore = text.slice(0, bodyStart).split("\n").length - 1;
  for (const node of bodyStart ? nodesIn(tree) : []) {
    if (!node.position) continue;
    for (const edge of ["start", "end"] as const) {
      const { line, column, offset = 0 } = node.position[edge];
      node.position[edge] = { line: line + linesBefore, column, offset: offset + bodyStart };
    }
  }
  return tree;
}

/** A node and everything in it, in the order of the text. */
export function* nodesIn(root: Nodes): Generator<Nodes> {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    if ("children" in node) for (const child of node.children.toReversed()) waiting.push(child);
  }
}

export function spanOf({ position }: Nodes): { start: number; end: number } {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

/** What a node says, without its markup. */
export function wordsOf(node: Nodes): string {
  const words = [...nodesIn(node)].map((inner) => ("value" in inner && inner.type !== "html" ? inner.value : ""));
  return words.join("").replace(/\s+/g, " ").trim();
}

/** A `#` in a fence, a quotation or a list opens no section. */
export function sectionsOf(text: string, tree = parseMarkdown(text)): Section[] {
  const sections: Section[] = [];
  let open: Section[] = [];
  for (const node of tree.children) {
    if (node.type !== "heading") continue;
    const { start, end } = spanOf(node);
    const previous = sections.at(-1);
    if (previous) previous.ownEnd = start;
    for (const outer of open) if (outer.depth >= node.depth) outer.end = start;
    const line = node.position?.start.line ?? 1;
    const toTheEnd = { ownEnd: text.length, end: text.length };
    const section = { title: wordsOf(node), depth: node.depth, line, start, headingEnd: end, ...toTheEnd };
    open = open.filter((outer) => outer.depth < node.depth).concat(section);
    sections.push(section);
  }
  return sections;
}

/** The text with the comments that stand on their own lines blanked, as Claude Code drops them. Offsets stay. */
export function withoutComments(text: string): string {
  if (!text.includes("<!--")) return text;
  const pieces: string[] = [];
  let done = 0;
  for (const node of parseMarkdown(text).children) {
    if (node.type !== "html" || !node.value.trimStart().startsWith("<!--") || !node.value.includes("-->")) continue;
    const { start } = spanOf(node);
    const end = text.indexOf("-->", start) + "-->".length;
    pieces.push(text.slice(done, start), text.slice(start, end).replace(/[^\r\n]/g, " "));
    done = end;
  }
  return pieces.join("") + text.slice(done);
}
