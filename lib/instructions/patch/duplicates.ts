// Whether the instructions already say what a new rule says.
import { nodesIn, parseMarkdown, spanOf } from "../markdown.ts";
import { linesWhere, type Match, type Searchable } from "../search.ts";
import { gistOf, likenessTo } from "./likeness.ts";

const NEAR = 0.6;
const MAX_NEAR = 3;
const SENTENCE_END = /(?<=[.!]) |(?<=。)/;

/** The line at which a text already has every paragraph of the rule. Code and comments are no rules. */
export function duplicateIn(text: string, rule: string): number | undefined {
  const lineOf = new Map<string, number>();
  for (const { words, line } of paragraphsOf(text).reverse()) {
    for (const [index, part] of words.split("\n").entries()) {
      for (const sentence of [part, ...part.split(SENTENCE_END)]) lineOf.set(gistOf(sentence), line + index);
    }
    // A sentence may be wrapped, and so may the citation that follows it.
    const whole = gistOf(words);
    for (const sentence of whole.split(SENTENCE_END).map(gistOf)) if (!lineOf.has(sentence)) lineOf.set(sentence, line);
    lineOf.set(whole, line);
  }
  const lines = paragraphsOf(rule).map(({ words }) => lineOf.get(gistOf(words)));
  return lines.includes(undefined) ? undefined : lines[0];
}

/** The lines that share most of their words with the rule, the closest first. */
export function nearDuplicates(files: Searchable[], rule: string): Match[] {
  const likeness = likenessTo(rule);
  return linesWhere(files, (line) => likeness(line) >= NEAR)
    .sort((a, b) => likeness(b.text) - likeness(a.text))
    .slice(0, MAX_NEAR);
}

function paragraphsOf(text: string): { words: string; line: number }[] {
  return [...nodesIn(parseMarkdown(text))]
    .filter((node) => node.type === "paragraph")
    .map((node) => ({
      words: text.slice(spanOf(node).start, spanOf(node).end).replace(/\n[ \t>]+/g, "\n"),
      line: node.position?.start.line ?? 1,
    }));
}
