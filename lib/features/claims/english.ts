// Whether an English sentence that fits a shape states a present fact, and of how much of the check.
import { BARE_SHAPES, lettered, NAMES, oneOf, SHAPES, type Shape } from "./english-shapes.ts";
import type { Assertion, Wording } from "./wording.ts";

/** Anywhere before a match, these make it a plan, a condition or someone else's word. */
const NOT_A_FACT = new RegExp(
  `\\b(${oneOf(`let let's lets i'll we'll will would should shall could can may might must need needs want wants going
  if once until unless when whenever whether assuming expect(?:s|ed|ing)? hope(?:fully)? likely probably
  ensure[sd]? ensuring ma(?:ke|kes|king)~sure verify verifying confirm confirming checking see
  require[sd]? requiring tdd(?!~T) upstream goal criteria(?!~(?:are~)?(?:met|verified)) definition~of~done todo why how
  sa(?:id|ys?|ying) claim(?:s|ed|ing)? report(?:s|ed)? told previously(?!~(?:fail|broken|red)) earlier originally before
  to~(?:check|have|be|prove) checks?~that check~(?:the|all) so~that (?:other|base|main|master)~branch`)})\\b|\\[ \\]|^(?:next|then|commit message):`,
);
/** These deny it, or make it an aim or the past, but reach no further than their own part of the sentence. */
const NOT_SO = new RegExp(
  `\\b${oneOf(String.raw`not never cannot \w{1,7}n't no none nor neither without only most some was were had after
  make makes making get getting keep keeps keeping`)}\\b`,
);
const EARLIER_PARTS = /^.*(?:[,:()]| and(?= (?:all|the|now) )) ?/;
/** An order, with what to expect of it. */
const A_STEP_TO_TAKE = /^((?:now|next|then),? )?(?:run|write|implement|re-?run)\b/i;
/** "After the fix, …" only says when. */
const LEAD_IN = /^(?:after|with) [^,]{1,60}, /;
/** After a match, these take it back. */
const TAKEN_BACK =
  /^[^,.;]{0,30}?\b(?:if|when|once|unless|until|before|previously|earlier|on (?:main|master)|according to|(?:last|previous) session|without (?:my|the|this)|for the wrong|vacuously|trivially|by accident|even)\b/;
const REMOTE = /\b(?:ci|github actions?|pr checks?|vercel|netlify|jenkins)\b/;
/** These are also what programs are made of, so they tell of remote CI only as the subject or the place of a check. */
const MAY_NAME_CI = /\b(?:pipelines?|workflows?|jobs?|remote)\b/;
const NAMES_CI = new RegExp(
  `${MAY_NAME_CI.source}(?! (?!(?:is|are|has|have|ran|runs?|and|pass\\w*|checks?|shows?|succe\\w*)\\b)[a-zT]|[/_-])`,
);
/** A count that includes failures. */
const SHORT_OF_ALL =
  /\b[1-9]\d{0,6} (?:[TS] )?fail|\bfail(?:ed|ures): [1-9]|\b(\d{1,6})(?:\/| of | out of )(?!\1\b)\d{1,6} (?:T )?pass/;
/** A new clause is not under the "if" or the "let me" of the one before. */
const CLAUSE_BREAK =
  /; | [—–] (?!all [a-z]{1,7}\b(?! T)|already|still|green|clean|pass)|,? but |,? (?:as|since|because) (?=(?:the|all) )/;
/** The words that may stand before the name of a check when all of it is meant. */
const THE_WHOLE =
  /(?:^|[^\w\s] ?|\b(?:all|the|and|that|full|whole|entire|project|now|so|with|it|everything|code|still) )$|\b(?:all|the) (?:[\d,]{1,9} )?$/;
/** "Tests 1-9 pass", "the build passes for the server" and "no lint errors in this file" each speak of a part. */
const SOME_BY_NUMBER = /^[TS] #?\d{1,4}(?: ?[-–,&] ?| and | to | through )?\d{0,4} /;
const SOME_BY_PLACE =
  /^ (?:in|for|on|from|with|under|except|apart|other than|individually|alone|so far)\b(?! (?:no|zero|0|all) )/;
/** "One more lint pass". */
const PASS_AS_A_NOUN = /^[SL] pass$/;

function assertionsOf(clause: string, shapes: Shape[]): Assertion[] {
  return shapes
    .filter(({ needs }) => needs.test(clause))
    .flatMap(({ pattern, about, ambiguous, partial: ofSome }) =>
      [...clause.matchAll(pattern)].flatMap(({ 0: said, index }): Assertion[] => {
        const before = clause.slice(0, index).replace(LEAD_IN, "");
        const after = clause.slice(index + said.length);
        if (NOT_A_FACT.test(before) || TAKEN_BACK.test(after) || PASS_AS_A_NOUN.test(said)) return [];
        if (NOT_SO.test(before.replace(EARLIER_PARTS, ""))) return [];
        const isNarrowed = said.startsWith("S") || SOME_BY_NUMBER.test(said) || SOME_BY_PLACE.test(after);
        const partial = ofSome || isNarrowed || !THE_WHOLE.test(before);
        const kinds = about ? [about] : NAMES.filter(({ letter }) => said.includes(letter)).map(({ kind }) => kind);
        // In "I tried both inputs, and all pass", what passes is not the latest check.
        const hasSubject = about === "latest" && index > 0;
        return kinds.map((kind) => ({
          about: kind,
          ambiguous: ambiguous || hasSubject || NOT_SO.test(before) || MAY_NAME_CI.test(clause),
          partial,
        }));
      }),
    );
}

export const english: Wording = {
  hint: /pass|green|clean|succe|compil|buil[dt]|\bok\b|happy|exit|without|[✅✓✔]|\b(?:no|zero|0) (?:\S{1,20} )?(?:error|issue|warning|failure|violation|offense|problem)|failures: 0|fixed|resolved|gone|type.?check|check out/i,
  assertionsIn(sentence) {
    if (A_STEP_TO_TAKE.test(sentence)) return [];
    const clauses = lettered(sentence)
      .split(CLAUSE_BREAK)
      .filter((clause) => !REMOTE.test(clause) && !NAMES_CI.test(clause) && !SHORT_OF_ALL.test(clause));
    const named = clauses.flatMap((clause) => assertionsOf(clause, SHAPES));
    return named.length ? named : clauses.flatMap((clause) => assertionsOf(clause, BARE_SHAPES));
  },
  admission:
    /(?<!\b(?:0|no|zero|without) )\b(?:fail(?:s|ed|ing|ures?)?\b(?!: 0)|pre-?existing|unrelated|flak[ey]|except\b|apart from|remaining (?:error|issue|warning|one|test|\d)|complain|false positive|timed? ?out|blocked|(?:could|can)(?:n?'t| ?not) (?:be )?run|unable to|not (?:available|installed|running))/i,
};
