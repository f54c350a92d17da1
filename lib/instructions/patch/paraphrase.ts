// Whether two rules say the same in other words. It goes by what a rewording keeps: the command or name that the rule
// is about, and the stems of its telling words. It cannot tell a rule from its opposite, which is as well worth showing.
import { sumOf } from "../../util/collections.ts";
import { isOrder, sentencesOf } from "../statements.ts";
import { withoutTags } from "./tag.ts";

/** Grammar, and the words that any rule could be put in. */
const FILLER = new Set(
  `a an the and or but if then so as of to in on at by for from with without into via is are be been being was it its this
  that these those there you your we our they them i all any every each some no not never always must should shall can
  cannot may will would do does don doesn t s have has had need needs make sure ensure please important critical required
  mandatory note remember use uses used using run runs running ran execute only also just first when whenever while which
  what where than instead rather prefer avoid e g etc otherwise because directly ever own one new`.split(/\s+/),
);
const SYNONYMS: Record<string, string> = Object.fromEntries(
  [
    "before prior ahead",
    "after once following",
    "edit modify change alter touch",
    "delete remove",
    "folder directory dir",
    "hand manual",
  ].flatMap((row) => row.split(" ").map((word, _, [first = ""]) => [stemOf(word), stemOf(first)])),
);
/** They say when, and two rules that share only these are about different things. */
const WEAK = new Set(["before", "after", "file", "code"].map(stemOf));

/** As in "**Tests:** …". */
const LABEL = /^\*\*[^*`]{1,30}(?::\*\*|\*\*:) /;

const MIN_SHARED = 2;
/** Of the shorter clause's weight, and of the longer one's. */
const MIN_OF_SHORTER = 0.75;
const MIN_OF_LONGER = 0.4;

interface Clause {
  terms: Set<string>;
  /** The terms of each code span. */
  names: string[][];
}

/** Scores each text against some rules, from 0, which is no paraphrase, to 1. A word counts for less the more texts have it. */
export function paraphraseScores(rules: string[], texts: string[]): number[] {
  const others = texts.map(clausesOf);
  const holders = new Map<string, number>();
  for (const clauses of others) {
    for (const term of new Set(clauses.flatMap(({ terms }) => [...terms])))
      holders.set(term, (holders.get(term) ?? 0) + 1);
  }
  const weightOf = (term: string): number => (WEAK.has(term) ? 0.5 : 1) / Math.log2(4 + (holders.get(term) ?? 0));
  const own = rules.flatMap(clausesOf);
  return others.map((clauses) =>
    Math.max(0, ...clauses.flatMap((other) => own.map((one) => scoreOf(one, other, weightOf)))),
  );
}

function scoreOf(a: Clause, b: Clause, weightOf: (term: string) => number): number {
  const shared = [...a.terms].filter((term) => b.terms.has(term));
  if (shared.filter((term) => !WEAK.has(term)).length < MIN_SHARED) return 0;
  if (!nameTheSame(a, b)) return 0;
  const [ofA = 0, ofB = 0] = [a, b].map(({ terms }) => sumOf(shared, weightOf) / sumOf(terms, weightOf));
  return Math.max(ofA, ofB) >= MIN_OF_SHORTER && Math.min(ofA, ofB) >= MIN_OF_LONGER ? (ofA + ofB) / 2 : 0;
}

/** "Run `lint` before committing" and "Run `test` before committing" are two rules. */
function nameTheSame(a: Clause, b: Clause): boolean {
  const [ofA, ofB] = [a.names.flat(), b.names.flat()];
  if (ofA.length && ofB.length)
    return ofA.every((term) => ofB.includes(term)) || ofB.every((term) => ofA.includes(term));
  // Prose calls `npm run lint` just "lint".
  const [named, prose] = ofA.length ? [a, b] : [b, a];
  return named.names.length === 0 || named.names.some((name) => prose.terms.has(name.at(-1) ?? ""));
}

/** The sentences that give an order, and their parts that do, since a reason or an aside often follows the rule itself. */
function clausesOf(text: string): Clause[] {
  const sentences = sentencesOf(withoutTags(text).replace(LABEL, ""));
  const orders = sentences.filter(isOrder);
  return (orders.length ? orders : sentences.slice(0, 1)).flatMap((sentence) => {
    const parts = sentence.replace(/\s\([^()]*\)/g, "").split(/[;:]\**\s| [—–-] |, (?:so|since|because|or|as) /);
    return [...new Set([sentence, ...(parts.length > 1 ? parts.filter(isOrder) : parts)])].map((part) => ({
      terms: new Set(termsOf(part)),
      names: [...part.matchAll(/`([^`]+)`/g)].map(([, name = ""]) => termsOf(name)).filter(({ length }) => length > 0),
    }));
  });
}

function termsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words
    .filter((word) => !FILLER.has(word))
    .map(stemOf)
    .map((stem) => (Object.hasOwn(SYNONYMS, stem) ? (SYNONYMS[stem] ?? stem) : stem));
}

/** Enough to join "commit", "commits" and "committing", or "validate" and "validation". */
function stemOf(word: string): string {
  return word.replace(/(?<=.{3})(?:ions?|ing|ied|ies|ed|es|ly|[esy])$/, "").replace(/(?<=.{2})(.)\1$/, "$1");
}
