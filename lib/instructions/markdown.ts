// The structure of a Markdown file. Offsets and lines count in the text as given, byte order mark and front matter
// included, so that a file can be patched in place and is never written out from its tree.
import type { Nodes, Root, RootContent } from "mdast";
import { remark } from "remark";
import { memoizeLatest } from "../util/memoize.ts";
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

/** The parser needs several hundred bytes for each character that it holds, so a long text is parsed in pieces. */
const PIECE_LENGTH = 8000;
/** A longer paragraph, quotation or list item is read as several. */
const MAX_BLOCK_LENGTH = 32_000;

/** One command asks about the same files several times. */
const FILES_KEPT = 32;

const INLINE_CONSTRUCTS = [
  ...["attention", "autolink", "characterEscape", "characterReference", "codeText", "hardBreakEscape", "htmlText"],
  ...["labelEnd", "labelStartImage", "labelStartLink"],
];
const INLINE_MARKUP = /[*_`<&[\\]/;

const PARSERS = {
  whole: remark().freeze(),
  blocks: remark()
    .data("micromarkExtensions", [{ disable: { null: INLINE_CONSTRUCTS } }])
    .freeze(),
};
type Depth = keyof typeof PARSERS;

/** The start of a line. */
interface Cut {
  offset: number;
  line: number;
}

/** A `#` in a fence, a quotation or a list opens no section. */
export const sectionsOf = memoizeLatest(FILES_KEPT, (text: string): Section[] => {
  const sections: Section[] = [];
  let open: Section[] = [];
  for (const node of blocksIn(text)) {
    if (node.type !== "heading") continue;
    const { start, end } = spanOf(node);
    const previous = sections.at(-1);
    if (previous) previous.ownEnd = start;
    for (const outer of open) if (outer.depth >= node.depth) outer.end = start;
    const line = node.position?.start.line ?? 1;
    const toTheEnd = { ownEnd: text.length, end: text.length };
    const source = text.slice(start, end);
    const title = wordsOf(INLINE_MARKUP.test(source) ? PARSERS.whole.parse(source) : node);
    const section = { title, depth: node.depth, line, start, headingEnd: end, ...toTheEnd };
    open = open.filter((outer) => outer.depth < node.depth).concat(section);
    sections.push(section);
  }
  return sections;
});

/** The text with the comments that stand on their own lines blanked. Offsets stay. */
export const withoutComments = memoizeLatest(FILES_KEPT, (text: string): string => {
  if (!text.includes("<!--")) return text;
  const pieces: string[] = [];
  let done = 0;
  for (const node of blocksIn(text)) {
    if (node.type !== "html" || !node.value.trimStart().startsWith("<!--") || !node.value.includes("-->")) continue;
    const { start } = spanOf(node);
    const end = text.indexOf("-->", start) + "-->".length;
    pieces.push(text.slice(done, start), text.slice(start, end).replace(/[^\r\n]/g, " "));
    done = end;
  }
  return pieces.join("") + text.slice(done);
});

/** The runs of plain text that hold an `@`, which can import a file. Code and comments are left out. */
export const proseWithAtSign = memoizeLatest(FILES_KEPT, (text: string): string[] => {
  const prose = new Set<string>();
  for (const block of blocksIn(text, "whole")) {
    for (const node of nodesIn(block)) if (node.type === "text" && node.value.includes("@")) prose.add(node.value);
  }
  return [...prose];
});

/** The whole tree, which takes much memory for a long text. `blocksIn` does not. */
export function parseMarkdown(text: string): Root {
  return { type: "root", children: [...blocksIn(text, "whole")] };
}

/**
 * The outermost blocks, one by one. A very long list comes as several. Unless they are asked for `whole`, emphasis,
 * links and code spans stay plain text, which is much quicker.
 */
export function* blocksIn(text: string, depth: Depth = "blocks"): Generator<RootContent> {
  const { bodyStart } = frontMatterOf(text);
  let start = { offset: bodyStart, line: text.slice(0, bodyStart).split("\n").length };
  let isInLooseList = false;
  for (let length = PIECE_LENGTH; start.offset < text.length; ) {
    const end = endOfLine(text, start.offset + length);
    const piece = parsePiece(text.slice(start.offset, end), start, depth);
    const [first] = piece.children;
    if (isInLooseList && first?.type === "list") first.spread = true;
    if (end === text.length) return yield* piece.children;
    const mustCut = length >= MAX_BLOCK_LENGTH;
    const cut = cutOf(piece, start.offset, mustCut) ?? (mustCut ? finishFence(first, text) : undefined);
    if (!cut) {
      length *= 4;
      continue;
    }
    dropFrom(piece, cut.offset);
    yield* piece.children;
    const last = piece.children.at(-1);
    isInLooseList = last?.type === "list" && last.spread === true && spanOf(last).end > cut.offset;
    [start, length] = [cut, PIECE_LENGTH];
  }
}

/** The blocks at every depth, and their plain text, in the order of the text. */
export function* allBlocksIn(text: string): Generator<Nodes> {
  for (const block of blocksIn(text)) yield* nodesIn(block);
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

function endOfLine(text: string, offset: number): number {
  const lineEnd = /\r\n?|\n/g;
  lineEnd.lastIndex = offset;
  return lineEnd.test(text) ? lineEnd.lastIndex : text.length;
}

function parsePiece(piece: string, start: Cut, depth: Depth): Root {
  const tree = PARSERS[depth].parse(piece);
  for (const { position } of start.offset ? nodesIn(tree) : []) {
    if (!position) continue;
    for (const edge of ["start", "end"] as const) {
      const { line, column, offset = 0 } = position[edge];
      position[edge] = { line: line + start.line - 1, column, offset: offset + start.offset };
    }
  }
  return tree;
}

/** Where the next piece starts: at the last block or list item, which may go on. Undefined if that is the first too. */
function cutOf(piece: Root, start: number, mustCut: boolean): Cut | undefined {
  for (let node: Nodes | undefined = piece.children.at(-1); node?.position; ) {
    const item: Nodes | undefined = node.type === "list" ? node.children.at(-1) : node;
    const { offset = 0, line = 1, column = 1 } = item?.position?.start ?? {};
    if (offset - column + 1 > start) return { offset: offset - column + 1, line };
    // The rest of a fence or a comment would read as Markdown.
    if (!mustCut || node.type === "code" || node.type === "html") return undefined;
    node = item?.type === "listItem" || item?.type === "blockquote" ? item.children.at(-1) : undefined;
  }
  const { offset = 0, line = 1 } = piece.position?.end ?? {};
  return { offset, line };
}

/** Extends a fence that outlasts its piece to its closing line, without parsing what lies between. */
function finishFence(node: Nodes | undefined, text: string): Cut | undefined {
  if (node?.type !== "code" || !node.position) return undefined;
  const { start } = spanOf(node);
  const inside = endOfLine(text, start);
  const fence = /^(?:`{3,}|~{3,})/.exec(text.slice(start, inside))?.[0];
  if (!fence) return undefined;
  const closing = new RegExp(String.raw`^ {0,3}${fence}+[ \t]*$`, "m").exec(text.slice(inside));
  const offset = closing ? inside + closing.index + closing[0].length : text.length;
  const line = node.position.start.line + (text.slice(start, offset).match(/\r\n?|\n/g)?.length ?? 0);
  node.value = text.slice(inside, closing ? inside + closing.index : undefined).trimEnd();
  node.position.end = { line, column: (closing?.[0].length ?? 0) + 1, offset };
  return { offset: endOfLine(text, offset), line: line + 1 };
}

function dropFrom(node: Nodes | undefined, offset: number): void {
  if (!node || !("children" in node)) return;
  node.children.length = node.children.findLastIndex((child) => spanOf(child).start < offset) + 1;
  dropFrom(node.children.at(-1), offset);
}
