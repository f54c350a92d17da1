// The things that an instruction file says, one by one, and which of them tell the agent what to do.
import type { Nodes } from "mdast";
import { memoizeLatest } from "../util/memoize.ts";
import { allBlocksIn, sectionsOf, spanOf, withoutComments } from "./markdown.ts";
import { lineContent, prefixOf } from "./patch/normalize.ts";
import { withoutTags } from "./patch/tag.ts";

/** A list item, a paragraph, a table's row or a command of a shell example. */
export interface Statement {
  /** Its first and last, counting from 1. */
  line: number;
  endLine: number;
  /** On one line, without its list marker and citation. */
  text: string;
  /** The heading that it stands under. */
  section?: string;
  /** It is worded as an order, or is listed under one. The wording is all that this goes by. */
  directive: boolean;
}

type Part = Pick<Statement, "line" | "endLine" | "text">;

export const FIRM =
  /\b(?:always|never|must|do not|don['’]t|important|critical|required|forbidden)\b|必ず|禁止|必须|不要|始终/i;
const OBLIGING =
  /\b(?:should|mandatory|requirement|prefer(?:red)?|avoid|make sure|ensure|instead of|not allowed|(?:before|after) (?:you|every|each|any|committing|pushing|merging))\b|ください/i;
const VERBS =
  "use|run|keep|add|write|follow|check|update|put|place|ask|include|create|make|call|read|return|document|remove|" +
  "verify|wrap|pass|set|commit|leave|treat|stop|wait|only";
/** At the start of a sentence or clause. A verb that a colon follows is a label, as in "Run: make". */
const IMPERATIVE = new RegExp(String.raw`(?:^|[.!:;,—–] |\s- )(?:${VERBS}) (?!\w+:)|^no `, "i");
const RULE_SECTION = /\b(?:rules?|conventions?|style|standards?|guidelines?|polic(?:y|ies)|constraints?|don['’]?ts)\b/i;
const SHELL = /^(?:(?:ba|z|fi)?sh|shell|console|powershell|pwsh)$/i;
const ONLY_MARKUP = /^(?:<[^<>]*>|@\S+|\*\*[^*]*\*\*:?)$/;
const FILES_KEPT = 32;

export const statementsIn = memoizeLatest(FILES_KEPT, (whole: string): Statement[] => {
  const sections = sectionsOf(whole);
  const text = withoutComments(whole);
  const statements: Statement[] = [];
  let [next, orderedUntil] = [0, 0];
  let previous: Nodes | undefined;
  for (const node of allBlocksIn(text)) {
    const { start, end } = spanOf(node);
    while ((sections[next]?.start ?? Infinity) <= start) next++;
    const { title, depth = 0 } = sections[next - 1] ?? {};
    const lead = statements.at(-1);
    const isLedIn = previous?.type === "paragraph" && lead?.directive && /[:：]\**$/.test(lead.text);
    const isUnderRules = depth > 1 && (RULE_SECTION.test(title ?? "") || FIRM.test(title ?? ""));
    const isGroup = node.type === "list" || node.type === "code";
    if ((isGroup && isLedIn) || (node.type === "list" && isUnderRules)) orderedUntil = Math.max(orderedUntil, end);
    if (node.type !== "text") previous = node;
    for (const part of partsOf(node, text.slice(start, end))) {
      const words = withoutTags(part.text).replace(/\s+/g, " ").trim();
      const isLabel = ONLY_MARKUP.test(words) && !FIRM.test(words);
      if (isLabel || !/\p{L}/u.test(lineContent(words))) continue;
      const directive = start < orderedUntil || (node.type === "code" ? FIRM.test(words) : isOrder(words));
      statements.push({ ...part, text: words, section: title, directive });
    }
  }
  return statements;
});

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?]\**)(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=。)/).filter((sentence) => sentence.trim());
}

export function isOrder(text: string): boolean {
  const prose = text.replace(/`[^`]*`/g, "CODE").replace(/[*_]/g, "");
  return FIRM.test(prose) || OBLIGING.test(prose) || IMPERATIVE.test(prose);
}

function partsOf(node: Nodes, source: string): Part[] {
  if (node.type !== "paragraph" && node.type !== "heading" && node.type !== "html" && node.type !== "code") return [];
  const first = node.position?.start.line ?? 1;
  const written = source.split(/\r\n?|\n/);
  const lines = written.map((text, index) => ({ line: first + index, endLine: first + index, text }));
  if (node.type === "code") {
    const isCommand = ({ text }: { text: string }): boolean =>
      !/^\s*(?:```|~~~)/.test(text) && (!text.trimStart().startsWith("#") || FIRM.test(text));
    return SHELL.test(node.lang ?? "") ? joinContinued(lines.filter(isCommand)) : [];
  }
  const bare = lines.map((one) => ({ ...one, text: one.text.slice(prefixOf(one.text).length) }));
  if (node.type === "heading")
    return /\b(?:always|never|must|do not|don['’]t) \S/i.test(source) ? bare.slice(0, 1) : [];
  // Rules often stand between tags such as <important>.
  if (node.type === "html") return bare;
  const divider = written.findIndex((text) => /^[\s|:-]*$/.test(text) && text.includes("|"));
  if (divider > 0) return [...bare.slice(0, divider - 1), ...bare.slice(divider + 1)];
  return [{ line: first, endLine: first + written.length - 1, text: source.replace(/[\r\n]+[ \t>]*/g, " ") }];
}

/** A line that ends in a backslash goes on in the next. */
function joinContinued(lines: Part[]): Part[] {
  const commands: Part[] = [];
  for (const next of lines) {
    const open = commands.at(-1);
    if (!open?.text.endsWith("\\")) commands.push(next);
    else Object.assign(open, { endLine: next.endLine, text: `${open.text.slice(0, -1)} ${next.text}` });
  }
  return commands;
}
