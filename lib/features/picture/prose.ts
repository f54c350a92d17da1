// The Markdown outputs already word every finding. Their sentences are reused, so that the two never disagree.
import type { Nodes } from "mdast";
import { remark } from "remark";
import { parseCitation } from "../../session/citation.ts";
import { type Content, html } from "./markup.ts";

const parser = remark();
const MAYBE_CITATION = /(#\d[\w./-]{0,200}(?<=\d))/;

/** Lists, emphasis and code spans keep their form. Links, images and HTML in it are only text. */
export function prose(markdown: string): Content {
  return contentOf(parser.parse(markdown), (text) => text);
}

/** The same, with each citation a link that opens it on this page. */
export function linkedProse(markdown: string): Content {
  const linked = (part: string, index: number): Content => (index % 2 && parseCitation(part) ? citeLink(part) : part);
  return contentOf(parser.parse(markdown), (text) => text.split(MAYBE_CITATION).map(linked));
}

export function citeLink(cite: string): Content {
  return html`<a class="cite" href="${cite}">${cite}</a>`;
}

function contentOf(node: Nodes, words: (text: string) => Content): Content {
  if (node.type === "inlineCode") return html`<code>${node.value}</code>`;
  if ("value" in node) return words(node.value);
  const inner = "children" in node && node.children.map((child) => contentOf(child, words));
  if (node.type === "strong") return html`<strong>${inner}</strong>`;
  if (node.type === "list") return html`<ul>${inner}</ul>`;
  return node.type === "listItem" ? html`<li>${inner}</li>` : inner;
}
