// Building HTML: the `html` tag, which cleans, redacts and escapes every string put into it, Markdown as HTML, and the
// shapes on a chart. Positions are percentages in attributes, since the page's policy forbids inline styles.
import type { Nodes } from "mdast";
import { remark } from "remark";
import { parseCitation } from "../../session/citation.ts";
import { clean } from "../../util/text.ts";

/** A class, so that nothing parsed from a transcript can pass for one. */
export class Markup {
  readonly source: string;
  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | undefined | Content[];

type Addresser = (code: string) => string | undefined;

const parser = remark();
const MAYBE_CITATION = /(#\d[\w./-]{0,200}(?<=\d))/;

const OUTLINES = {
  backtrack: "M-6 -4h12v8h-12z",
  person: "M-5.5 -4.5h11L0 5.5z",
  claim: "M0 -6L6 0L0 6L-6 0z",
  bypass: "M-5 -3l2 -2l3 3l3 -3l2 2l-3 3l3 3l-2 2l-3 -3l-3 3l-2 -2l3 -3z",
  "loose-end": "M0 -6L6 5H-6zM0 -1.5L-2.3 2.8H2.3z",
  lesson: "M-1 7v-14h9l-2.5 3.5l2.5 3.5h-7v7z",
  dot: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0z",
  step: "M-4 -5h8v10h-8z",
};
type Shape = keyof typeof OUTLINES;

export interface Span {
  from: number;
  to: number;
}

/** Attribute values must stand in double quotes. The template's own line breaks and indentation are dropped. */
export function html(literals: TemplateStringsArray, ...values: Content[]): Markup {
  const parts = literals.map((literal, index) => literal.replace(/\n\s*/g, " ") + sourceOf(values[index]));
  return new Markup(parts.join(""));
}

/** The parts that are present, with a dot between them. */
export function dotted(...parts: Content[]): Content {
  return parts.filter(Boolean).map((part, index) => [index > 0 && " · ", part]);
}

/**
 * The Markdown outputs' sentences are reused, so that the two never disagree. Lists, emphasis and code spans keep their
 * form; links, images and HTML are only text. A code span is a link if `addressOf` knows where on this page it leads.
 */
export function prose(markdown: string, addressOf?: Addresser): Content {
  return contentOf(parser.parse(markdown), (text) => text, addressOf);
}

/** The same, with each citation a link that opens it on this page. */
export function linkedProse(markdown: string): Content {
  const linked = (part: string, index: number): Content => (index % 2 && parseCitation(part) ? citeLink(part) : part);
  return contentOf(parser.parse(markdown), (text) => text.split(MAYBE_CITATION).map(linked));
}

export function citeLink(cite: string): Content {
  return html`<a class="cite" href="${cite}">${cite}</a>`;
}

/** The attributes that stretch an element from one percentage of the width to another. */
export function across({ from, to }: Span): Content {
  return html`x="${from}%" width="${Math.max(0, to - from)}%"`;
}

/** A shape that keeps its size however wide the chart is. */
export function marker(shape: Shape, x: number, tooltip: string, tone: string = shape): Content {
  return html`<svg class="marker ${tone}" x="${x}%" y="50%"><title>${tooltip}</title><path d="${OUTLINES[shape]}"/></svg>`;
}

export function icon(shape: Shape, tone: string = shape): Content {
  return html`<svg class="icon ${tone}" viewBox="-7 -7 15 14" aria-hidden="true"><path d="${OUTLINES[shape]}"/></svg>`;
}

export function pill(tone: string, words: string): Content {
  return html`<span class="pill ${tone}">${words}</span>`;
}

/** The items of a legend, each an icon and its meaning. */
export function legendItems(entries: Content[]): Content {
  return entries.map((entry) => entry && html`<li>${entry}</li>`);
}

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (typeof content === "number") return String(Math.round(content * 1e4) / 1e4);
  return clean(content).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function contentOf(node: Nodes, words: (text: string) => Content, addressOf?: Addresser): Content {
  if (node.type === "inlineCode") {
    const address = addressOf?.(node.value);
    return address ? html`<a class="cite" href="${address}">${node.value}</a>` : html`<code>${node.value}</code>`;
  }
  if ("value" in node) return words(node.value);
  const inner = "children" in node && node.children.map((child) => contentOf(child, words, addressOf));
  if (node.type === "strong") return html`<strong>${inner}</strong>`;
  if (node.type === "list") return html`<ul>${inner}</ul>`;
  return node.type === "listItem" ? html`<li>${inner}</li>` : inner;
}
