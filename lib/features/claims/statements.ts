// Finds the sentences of a message that say a check passes.

import { checksIn } from "../../shell/checks.ts";
import { flatMap } from "../../util/collections.ts";
import { japaneseAndChinese } from "./cjk.ts";
import { english } from "./english.ts";
import { otherLanguages } from "./other-languages.ts";
import { QUOTED, type Statement, type Wording } from "./wording.ts";

const WORDINGS: Wording[] = [english, japaneseAndChinese, otherLanguages];

/** Longer runs without a full stop are data, not prose. */
const MAX_SENTENCE = 600;
const SENTENCE_END = /(?<=[.!?][*_)]{0,2}) (?=[^a-z])|(?<=[。！？])/;
const FENCE = /^\s*(?:```|~~~)/;
/** A list under such a line holds steps or aims, not facts. */
const OPENS_A_PLAN =
  /\b(?:plan|steps?|criteria|to-?do|checklist|requirements?|goals?|expected|will|would|should|I'll|let me|need to|definition of done|done when)\b|計画|手順|条件|计划|步骤|标准/i;
/** "All criteria met:" opens a report. */
const IS_DONE = /\b(?<!\b(?:be|not) )(?:met|verified|satisfied|completed?|done|taken|passed)\b[^a-z]{0,8}$/i;
/** A plan lists what to expect of its checks in the words of a report. */
const IS_A_PLAN = /^#{1,3} [^\n]{0,60}\bplan\b|\b(?:my|the|a|proposed) plan:/im;
const LIST_ITEM = /^\s*(?:[-*+|]|\d{1,3}[.)])\s/;
const TEST_NAME = /^(?:test_\w+|Test[A-Z]\w*|[A-Z]\w*Tests?)$/;
/** As in `lint:fix`. */
const TASK_NAME = /^[a-z][\w-]*(?::[a-z][\w-]*)+$/;
const NOUNS = { tests: "tests", build: "build", types: "typecheck", lint: "lint" };

export function statementsIn(text: string): Statement[] {
  const wordings = WORDINGS.filter(({ hint }) => hint.test(text));
  if (wordings.length === 0) return [];
  const planned = IS_A_PLAN.test(text);
  const hinting = assertedLines(text).filter((line) => wordings.some(({ hint }) => hint.test(line)));
  const sentences = flatMap(hinting, (line) => line.split(SENTENCE_END));
  return flatMap(sentences, (sentence) => {
    const possible = sentence.length <= MAX_SENTENCE ? wordings.filter(({ hint }) => hint.test(sentence)) : [];
    if (possible.length === 0 || /[?？][\s*_]{0,4}$/.test(sentence)) return [];
    const plain = plainWords(sentence);
    const assertions = flatMap(possible, (wording) => wording.assertionsIn(plain));
    return assertions.map(({ about, partial, ambiguous }) => ({
      about,
      partial,
      ambiguous: ambiguous || planned,
      sentence: sentence.replace(LIST_ITEM, "").trim(),
    }));
  });
}

/** Whether a message admits that something fails. */
export function admitsFailure(text: string): boolean {
  return WORDINGS.some(({ admission }) => admission.test(text));
}

/** The lines in which the agent speaks for itself about the present: not code, quotations or the items of a plan. */
function assertedLines(text: string): string[] {
  let fenced = false;
  let planning = false;
  return text.split("\n").filter((line) => {
    if (FENCE.test(line)) fenced = !fenced;
    if (fenced || !line.trim() || line.trimStart().startsWith(">")) return false;
    if (LIST_ITEM.test(line)) return !planning;
    const lead = line.trimEnd().slice(-MAX_SENTENCE).split(SENTENCE_END).at(-1) ?? "";
    planning = /^#|[:：*]$/.test(lead) && OPENS_A_PLAN.test(lead) && !reportsDone(lead);
    return true;
  });
}

function reportsDone(lead: string): boolean {
  return IS_DONE.test(lead) && !/\b(?:definition of|will|would|should|I'll|let me|when|once|until)\b/i.test(lead);
}

/** A sentence without Markdown and quoted phrases, and with each quoted command replaced by the name of its check. */
function plainWords(sentence: string): string {
  return sentence
    .replace(LIST_ITEM, "")
    .replace(/`([^`]*)`/g, (_, span: string) => nameOf(span))
    .replace(/"[^"]*"|“[^”]*”|「[^」]*」/g, QUOTED)
    .replace(/[*#]+/g, "")
    .replaceAll("’", "'")
    .replace(/\s+/g, " ")
    .trim();
}

function nameOf(span: string): string {
  if (Object.values(NOUNS).includes(span)) return span;
  if (TEST_NAME.test(span)) return "test";
  const nouns = new Set(checksIn(TASK_NAME.test(span) ? `npm run ${span}` : span).map(({ kind }) => NOUNS[kind]));
  return [...nouns].join(" and ") || QUOTED;
}
