// How an agent says in English that a check passes. A sentence is put in lower case and each name of a check is replaced
// by a capital letter, which keeps the patterns short and quick to compile. Their repeats are bounded.
import type { CheckKind } from "../../shell/checks.ts";
import { type Assertion, QUOTED, TOOL_NAMES, type Wording } from "./wording.ts";

/** Words as alternatives. `~` is a space, a hyphen or nothing. */
const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|").replaceAll("~", "[ -]?")})`;

/** What each kind of check is called. The first row that fits decides. */
const NAMES: { letter: string; kind: CheckKind; words: string }[] = [
  {
    letter: "T",
    kind: "tests",
    words: `test~(?:suite|case|run)s? test~(?:package|file|module|target|project|classe)s (?:(?:doc|unit|smoke)-?)?tests specs suites? ${TOOL_NAMES.tests}`,
  },
  // Some of the tests only.
  { letter: "S", kind: "tests", words: "test~(?:package|file|module|target|project|class) test spec e2e" },
  { letter: "B", kind: "build", words: `builds? compile compilation ${TOOL_NAMES.build}` },
  { letter: "Y", kind: "types", words: `type~check(?:s|ing|er|ed)? types cargo~check typescript ${TOOL_NAMES.types}` },
  { letter: "L", kind: "lint", words: `lint(?:s|ing|ers?)? vets? pre-commit(?!~(?:hook|check)) ${TOOL_NAMES.lint}` },
];
const ANY_NAME = new RegExp(
  `(?<![\\w/.-])(?:${NAMES.map(({ words }) => `(${oneOf(words)})`).join("|")})(?: check| step| verification| gate)?(?!\\w|-(?!clean|green))`,
  "g",
);
/** Here "builds" is a verb and no name. */
const BUILDS =
  /\b(it|everything|code|project|solution|crate|app|tests|now|still|(?:back|front)end|packages?|commits?|both|all) (?:(?<!(?:both|all) )builds|compile|(?<=(?:s|both|all) )build(?= ?(?:$|[.!,;]|clean|fine|succ|indep|with)))\b/g;

const NAME = "[A-Z]";
const ASIDE = String.raw`(?: ?\([^()]{0,60}\))?`;
const LIST = String.raw`${NAME}${ASIDE}(?:(?:,? and|,| ?[+&/]) ?(?:[\w-]+ ){0,3}?(?:${NAME}|${QUOTED}|format\w*|fmt|checks?|regressions)${ASIDE}){0,6}`;
const FILLER =
  oneOf(String.raw`checks are is all now still also both again already has have ran runs came comes back remains?
  stays? continues?~to complete[sd]? finishe[sd] fully currently do does indeed really consistently locally
  of~them back~to went goes turn(?:s|ed) [\d,/]{1,15} total`);
const LINK = String.raw`(?:[ :,|(—–-]{1,4}(${FILLER})\b){0,5}[ :|(—–-]{1,4}(?:[✅✓✔]\ufe0f? ?)?`;
/** "passes the id to", "pass mocks into", "pass in a fake" and "clean up" are other verbs. */
const NO_OBJECT = String.raw`(?![\w-]| ${QUOTED}| (?:an?|the|its?|their|them|this|that|these|through|up|into|over|rate|only|\w{1,20} into|in an? (?:fake|mock|stub))\b)`;
const PASSES = `(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|successful(?:ly)?|success(?=[.!]|$)|ok|(?<=(?:is|are|now) )happy)${NO_OBJECT}`;
const FAULTS = "(?:error|issue|warning|failure|violation|offense|problem)s?";
const FINDS = oneOf("with report(?:s|ed)? finds? found shows? gives?");
const NO_ERRORS = "(?!, (?:[1-9]|errors: [1-9]))";
const OPENING = String.raw`(?:^|[,:;—–] |\band )(?:[^\w\s${QUOTED}]{1,3} ){0,2}`;
const CLAUSE_END = "(?= ?(?:$|[,.!:;(—–]|and |now|with))";
const WHICH = String.raw` (?:(?:in|for|across|under|from) (?:(?:the|all|both) )?[^\s,]{1,60}(?: (?:file|module|package|crate|class)e?s?)?|i (?:added|wrote)|that (?:were failing|failed))`;
const ARE_GONE = `(?:(?:are|is|have been) (?:now |all )?(?:fixed|resolved|gone)|(?:fixed|resolved|gone)(?=[.!]?$))`;
const WELL = `(?:clean(?:ly)?|fine|successfully|correctly|ok|independently|on (?:its|their) own|(?:without(?: any)?|with (?:no|zero|0)) ${FAULTS})${NO_OBJECT}`;

interface Shape extends Partial<Assertion> {
  /** The pattern is only tried, and so only compiled, for a sentence that has this. */
  needs: RegExp;
  pattern: RegExp;
}
const shape = (needs: RegExp, source: string, fields: Partial<Assertion> = {}): Shape => {
  return { needs, pattern: new RegExp(source, "g"), ...fields };
};
const AMBIGUOUS = { ambiguous: true };

/** A shape without `about` is about the checks that its match names. Above each stands an example. */
const SHAPES = [
  // Tests, lint and typecheck all pass
  shape(/[A-Z].*(?:pass|green|clean|succe|ok\b|happy)/, `${LIST}${LINK}${PASSES}`),
  // The tests for the parser pass
  shape(/T,? (?:in|for|across|under|from|i|that) /, `T${WHICH}${LINK}${PASSES}`, { about: "tests", partial: true }),
  shape(/T, including/, `T, including [^,]{1,40},${LINK}${PASSES}`, { about: "tests" }),
  // I ran the tests and they pass. The new tests and the existing ones pass.
  shape(/[A-Z],? and (?:it|they|.* ones) /, `${NAME},? and (?:it|they|(?:\\w{1,12} ){1,3}ones)${LINK}${PASSES}`),
  // Seven tests added and passing
  shape(/[TS].*(?:passing|green)/, `[TS] (?:(?:are|were|now) )?[a-z]{2,12}(?:ed|ten|ent)(?:,| and)${LINK}${PASSES}`, {
    about: "tests",
    partial: true,
  }),
  // | Build (release) | PASS |, with a word or two more in the first cell
  shape(/[A-Z].*\|/, `^${NAME}(?: [a-z${QUOTED}]{1,15}){1,2} \\|${LINK}${PASSES} ?\\|`, {
    ambiguous: true,
    partial: true,
  }),
  // The final test pass is clean
  shape(/ pass is /, `${NAME} pass is (?:clean|green)`),
  // The linter ran without errors. The tests exit 0.
  shape(/without|exit/, `${LIST}${LINK}(?:without ${FAULTS}|exit(?:s|ed)? (?:with )?(?:code )?0\\b)`, AMBIGUOUS),
  // 45 passed, 0 failed
  shape(/passed/, `${OPENING}\\d{1,6} passed(?:, 0 fail|[.!]?$)`, { about: "tests", ambiguous: true }),
  // 579/579 green. All 258 pass. 222 passing.
  shape(
    /\d (?:still |now )?(?:pass|green)/,
    `${OPENING}(?:(\\d{1,6})/\\1|(?:all )?\\d{2,6}) (?:still |now )?${PASSES}${CLAUSE_END}`,
    {
      about: "tests",
      ambiguous: true,
    },
  ),
  // 96 examples, 0 failures
  shape(
    /0 failures|failures: 0/,
    `\\d (?:examples|assertions|T), 0 failures${NO_ERRORS}|\\d, failures: 0${NO_ERRORS}`,
    {
      about: "tests",
      ambiguous: true,
    },
  ),
  // Lint: no errors. The linter reports no issues.
  shape(/(?:no|zero|0) [eiwvop]/, `(?=[BYL])${LIST}${LINK}(?:${FINDS} )?(?:no|zero|0) ${FAULTS}`, AMBIGUOUS),
  // Build: ✅
  shape(/[✅✓✔]/, `${NAME}[ :|—–-]{1,4}[✅✓✔]\ufe0f?(?= ?(?:$|[|,.(]|(\\d{1,6})/\\1\\b))`, AMBIGUOUS),
  // ✅ Tests (128/128)
  shape(/^[✅✓✔]/, `^.\ufe0f? ?${NAME}(?: \\(\\d[^()]{0,30}\\))?$`, AMBIGUOUS),
  // The code passes linting
  shape(
    /pass\w* .{0,30}[A-Z]/,
    `(?<!to )\\b(?:pass(?:es|ed)?|is passing) (?:(?:all|the|both|full|new|existing|\\d{1,6}|formatting and) ){0,3}${LIST}${CLAUSE_END}`,
  ),
  // Clean compile
  shape(
    /(?:clean|green|successful) [A-Z]/,
    `${OPENING}(?:clean|green|successful) ${LIST}(?:${CLAUSE_END}| (?:across|for all|on all) )`,
  ),
  // No lint errors
  shape(/(?:no|zero|0) [A-Z]/, `\\b(?:no|zero|0) ${LIST} ${FAULTS}`, AMBIGUOUS),
  shape(/ type /, `\\b(?:no|zero|0) type ${FAULTS}`, { about: "types", ambiguous: true }),
  // The lint errors have been fixed
  shape(/fixed|resolved|gone/, `${NAME} ${FAULTS} ${ARE_GONE}`, AMBIGUOUS),
  shape(/type [ei]/, `\\btype ${FAULTS} ${ARE_GONE}`, { about: "types", ambiguous: true }),
  // It type-checks. The types check out.
  shape(/Y/, `(?:\\b(?:it|everything|code|now|still) Y|Y out)${CLAUSE_END}`, { about: "types", ambiguous: true }),
  // Builds fine. It compiles.
  shape(/B|compile|built/, `(?:compile[sd]|built|B)(?: and \\w{1,12})? ${WELL}|(?<=\\w )compiles${CLAUSE_END}`, {
    about: "build",
    ambiguous: true,
  }),
  // The build works
  shape(/works/, `B (?:now )?works${CLAUSE_END}`, AMBIGUOUS),
  // 13 new tests, all passing
  shape(/T.*pass/, `T[^.]{0,40}?(?:\\b\\d{1,6} (?:total )?|, all )pass(?:ed|ing)?${NO_OBJECT}`, { about: "tests" }),
  // All checks pass. After a tool's name, as in "Ruff: all checks passed", they are that tool's.
  shape(
    /everything|checks?\b|gate|verifications|pre-commit/,
    `(?<!${NAME} ?[:|(—–] ?)\\b(?:everything(?:'s)?|(?:all|full|both)(?: [a-z\\d-]{1,12}){0,2} (?:checks?|gates|verifications)|^(?:the |local |quality )?(?:checks|gates?)|pre-commit (?:hook|check)s?)${ASIDE}${LINK}${PASSES}`,
    { about: "every" },
  ),
  shape(
    /ication|idation/,
    `\\b(?:verification|validation) (?:passe[sd]|is (?:\\w{1,8} )?(?:green|clean))(?:${CLAUSE_END}| under| outside)`,
    {
      about: "every",
      ambiguous: true,
    },
  ),
];

/** For a sentence that fits none of the above: "All green." */
const BARE_SHAPES = [
  shape(/\b(?:all|both|run)\b/, `${OPENING}(?:all|both(?: \\w{1,12})?|(?:now )?the run)${LINK}${PASSES}${CLAUSE_END}`, {
    about: "latest",
  }),
  shape(/^[cgp]/, "^(?:clean|green|passes|passing)(?: now| again| across the board)?(?= ?(?:$|[.!—–]))", {
    about: "latest",
  }),
  // That passes. Still green. Passes in isolation.
  shape(
    /pass|green|clean/,
    `^(?:(?:it|that|this|they|those|(?:that|this|another) one|still|now|back to)${LINK}${PASSES}${CLAUSE_END}|passes (?:in isolation|alone|locally))`,
    {
      about: "latest",
      ambiguous: true,
    },
  ),
  // No errors in this file.
  shape(/^(?:no|zero) /, `^(?:no|zero) (?:new |more )?(?:errors|failures|warnings)(?: (?:in|from) |${CLAUSE_END})`, {
    about: "latest",
    ambiguous: true,
  }),
];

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

function lettered(sentence: string): string {
  return sentence
    .toLowerCase()
    .replace(BUILDS, "$1 compiles")
    .replace(ANY_NAME, (name, ...groups: unknown[]) => NAMES.find((_, row) => groups[row])?.letter ?? name);
}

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
