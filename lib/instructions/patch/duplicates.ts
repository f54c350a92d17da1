// Whether the instructions already hold a rule or a similar one, and where it has been moved or copied to.
import { codingAgents } from "../../clients/registry.ts";

import { realPath } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { instructionsOf } from "../loaded.ts";
import { allBlocksIn, spanOf } from "../markdown.ts";
import { linesWhere, type Match, type Searchable } from "../search.ts";
import { type Statement, statementsIn } from "../statements.ts";
import { linesOf } from "./lines.ts";
import { comparableRule, normalizeLines, passagesIn, similarityTo } from "./normalize.ts";
import { paraphraseScores } from "./paraphrase.ts";
import { tagsIn, withoutTags } from "./tag.ts";

const NEAR = 0.6;
const MAX_NEAR = 3;
const SENTENCE_END = /(?<=[.!]) |(?<=。)/;

interface Copy {
  file: string;
  line: number;
  /** Without its citation, it may have been there before the lesson. */
  cited: boolean;
}

/** The line at which a text already has every paragraph of the rule. Code and comments are no rules. */
export function duplicateIn(text: string, rule: string): number | undefined {
  const wanted = [...paragraphsOf(rule)].map(({ words }) => comparableRule(words));
  // Most rules are new, and this spares parsing the file.
  const lettersOf = (words: string): string => words.replace(/[^\p{L}]+/gu, "");
  const letters = lettersOf(comparableRule(text));
  if (!wanted.every((comparable) => letters.includes(lettersOf(comparable)))) return undefined;
  const lineOf = new Map<string, number>();
  const note = (passage: string, line: number): void => {
    for (const comparable of [passage, ...passage.split(SENTENCE_END)].map(comparableRule)) {
      if (wanted.includes(comparable) && !lineOf.has(comparable)) lineOf.set(comparable, line);
    }
  };
  for (const { words, line } of paragraphsOf(text)) {
    for (const [index, part] of words.split("\n").entries()) note(part, line + index);
    // A sentence may be wrapped, and so may the citation that follows it.
    note(withoutTags(words).replace(/\s+/g, " "), line);
  }
  const lines = wanted.map((comparable) => lineOf.get(comparable));
  return lines.includes(undefined) ? undefined : lines[0];
}

/** The lines that share most of their words with the rule, then the rules that say it in other words, the closest first. */
export function nearDuplicates(files: Searchable[], rule: string): Match[] {
  const similarity = similarityTo(rule);
  const alike = linesWhere(files, (line) => similarity(line) >= NEAR, true).sort(
    (a, b) => similarity(b.text) - similarity(a.text),
  );
  const isListed = ({ file, line, endLine }: Match & Statement): boolean =>
    alike.some((match) => match.file === file && match.line >= line && match.line <= endLine);
  const reworded = paraphrasesIn(files, rule).filter((match) => !isListed(match));
  return [...alike, ...reworded.map(({ file, line, text, section }) => ({ file, line, text, section }))].slice(
    0,
    MAX_NEAR,
  );
}

/** The directives that say what one of the rule's statements says, the closest first. */
export function paraphrasesIn(files: Searchable[], rule: string): (Match & Statement)[] {
  const all = files.flatMap(({ file, text }) => statementsIn(text).map((statement) => ({ ...statement, file })));
  const scores = paraphraseScores(
    statementsIn(rule).map(({ text }) => text),
    all.map(({ text }) => text),
  );
  return all
    .map((statement, index) => ({ statement, score: scores[index] ?? 0 }))
    .filter(({ statement, score }) => statement.directive && score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ statement }) => statement);
}

/** What any client loads in the checkout, each file once. Plugins' files are not the user's. */
export function filesWithRules(checkout: string, host: Host, including = { skills: true }): Searchable[] {
  const found = codingAgents().flatMap(({ id }) => {
    const { files, skills } = instructionsOf({ ...host, cwd: checkout }, id);
    return [...files, ...skills.filter(({ scope }) => including.skills && scope !== "plugin")];
  });
  return [...new Map(found.toReversed().map((one) => [realPath(one.file), one])).values()].reverse();
}

/** At most one for each file, those with the rule's citation first. */
export function copiesIn(files: Searchable[], rule: string): Copy[] {
  const copies = files.flatMap(({ file, text }) => {
    const normalized = normalizeLines(linesOf(text));
    const [passage] = tagsIn(rule).length ? passagesIn(normalized, linesOf(rule), true) : [];
    const line = passage ? passage.at + 1 : duplicateIn(text, rule);
    return line ? { file, line, cited: passage !== undefined } : [];
  });
  return copies.sort((a, b) => Number(b.cited) - Number(a.cited));
}

function* paragraphsOf(text: string): Generator<{ words: string; line: number }> {
  for (const node of allBlocksIn(text)) {
    if (node.type !== "paragraph") continue;
    const words = text.slice(spanOf(node).start, spanOf(node).end).replace(/\n[ \t>]+/g, "\n");
    yield { words, line: node.position?.start.line ?? 1 };
  }
}
