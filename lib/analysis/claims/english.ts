// How an agent says in English that a check passes. Sentences are short when they get here, and repeats are bounded.
import type { CheckKind } from "../../shell/checks.ts";
import type { Assertion, Wording } from "./statement.ts";

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|").replaceAll("~", "[ -]?")})`;

/** What each kind of check is called. `~` is a space, a hyphen or nothing. */
const NAMES: Record<CheckKind, string> = {
  tests: oneOf(
    `test~suites? test~cases? test~runs? tests? doctests specs suites? e2e pytest vitest jest rspec phpunit`,
  ),
  build: oneOf("builds? compile compilation"),
  types: oneOf("type~check(?:s|ing|er)? types tsc typescript mypy pyright dialyzer"),
  lint: oneOf("lint(?:s|ing|ers?)? eslint biome ruff clippy credo rubocop golangci~lint flake8 pylint shellcheck vet"),
};
const KINDS = Object.entries(NAMES).map(([kind, name]) => ({
  kind: kind as CheckKind,
  name: new RegExp(`(?<![\\w-])${name}(?![\\w-])`, "i"),
}));

const NAME = `(?<![\\w/.-])(?:${Object.values(NAMES).join("|")})(?: checks?| step)?`;
/** May stand in a list of checks without being one of the four kinds. */
const LISTED = `(?:${NAME}|format(?:ting|ter)?|fmt)`;
const ASIDE = String.raw`(?: ?\([^()]{0,60}\))?`;
const LIST = String.raw`${NAME}${ASIDE}(?:(?:,? and|,| ?[+&/]) ?(?:[\w-]{1,20} ){0,2}?${LISTED}${ASIDE}){0,4}`;
const FILLER = oneOf(String.raw`are is all now still also both again already has have ran runs came comes back remains?
  stays? continues?~to completed? finished fully currently [\d,/]{1,15} total`);
const LINK = String.raw`(?:[ :,|(—–-]{1,4}${FILLER}\b){0,5}[ :|(—–-]{1,4}(?:[✅✓✔]\ufe0f? ?)?`;
/** "passes the id to" and "clean up" are other verbs. */
const NOT_A_VERDICT = String.raw`(?![\w-]| (?:an?|the|its?|their|them|this|that|these|through|up|into|CODE|over|rate|only)\b)`;
const PASSES = `(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|successful(?:ly)?|ok)${NOT_A_VERDICT}`;
const FAULTS = oneOf("errors? issues? warnings? failures? violations? problems?");
const OPENING = String.raw`(?:^|[,:;—–] |\band )(?:[^\w\s]{1,3} ){0,2}`;

interface Shape extends Partial<Assertion> {
  pattern: RegExp;
}
const shape = (source: string, fields: Partial<Assertion> = {}): Shape => ({
  pattern: new RegExp(source, "gi"),
  ...fields,
});

const COMPILED = `\\b(?:compil(?:es?|ed)|builds?|built)(?: and \\w{1,12})?`;
const WELL = `(?:clean(?:ly)?|fine|successfully|correctly|ok|without ${FAULTS})${NOT_A_VERDICT}`;
const EVERYTHING = String.raw`\b(?:everything(?:'s)?|(?:all|full|both)(?: [\w-]{1,12})? checks?|pre-commit (?:hook|check)s?)`;
const ALL = String.raw`${OPENING}(?:all|both(?: \w{1,12})?|(?:now )?the run)`;
const CLAUSE_END = "(?= ?(?:$|[,.!:;(—–]|and |now|with))";
const LOOSE = { loose: true };
const LOOSELY_BUILD = { about: "build", loose: true } as const;

/** A shape without `about` is about the checks that its match names. Above each stands an example. */
const SHAPES = [
  // Tests, lint and typecheck all pass
  shape(`${LIST}${LINK}${PASSES}`),
  // Build: ✅
  shape(`${LIST}[ :|—–-]{1,4}[✅✓✔]\ufe0f?(?= ?(?:$|[|,.(]))`, LOOSE),
  // The code passes linting
  shape(`\\bpass(?:es|ed)? (?:all |the |both ){0,2}(?:formatting and )?${LIST}${CLAUSE_END}`),
  // Clean compile
  shape(`${OPENING}(?:clean|green|successful) ${LIST}${CLAUSE_END}`),
  // No lint errors
  shape(`\\b(?:no|zero|0) ${LIST} ${FAULTS}`, LOOSE),
  shape(`\\b(?:no|zero|0) type ${FAULTS}`, { about: "types", loose: true }),
  // The lint errors have been fixed
  shape(`${NAME} ${FAULTS} (?:are|have been) (?:now |all )?(?:fixed|resolved|gone)`, LOOSE),
  // It builds fine
  shape(`${COMPILED} ${WELL}`, LOOSELY_BUILD),
  shape(`\\b(?:it|everything|code|tests|typescript|now|still) (?:compiles?|builds)${CLAUSE_END}`, LOOSELY_BUILD),
  // 13 new tests, all passing
  shape(`\\btests?\\b[^.]{0,40}?(?:\\b\\d{1,6} (?:total )?|, all )pass(?:ed|ing)?${NOT_A_VERDICT}`, { about: "tests" }),
  // All checks pass
  shape(`${EVERYTHING}${ASIDE}${LINK}${PASSES}`, { about: "every" }),
];

/** For a sentence that fits none of the above: "All green." */
const BARE_SHAPES = [
  shape(`${ALL}${LINK}${PASSES}${CLAUSE_END}`, { about: "latest" }),
  shape("^(?:clean|green|passes|passing)(?: now| again| across the board)?(?= ?(?:$|[.!—–]))", { about: "latest" }),
];

/** Before the verdict, these make it a plan, a condition, a denial, someone else's word or the past. */
const NOT_A_FACT = new RegExp(
  `\\b${oneOf(`let let's lets i'll we'll will would should shall could can may might must need needs want wants going
  if once until unless when whenever whether after before assuming expect(?:s|ed|ing)? hope(?:fully)? likely probably
  ensure[sd]? ensuring make makes making get getting keep keeps keeping verify verifying confirm confirming checking see
  require[sd]? requiring goal criteria todo not never cannot \\w{1,7}n't no none nor neither without only most some why how
  sa(?:id|ys?|ying) claim(?:s|ed|ing)? report(?:s|ed)? told previously earlier originally was were had
  to~(?:check|have|be|prove) check~(?:that|the|all)`)}\\b|\\[ \\]`,
  "i",
);
/** "After the fix, …" only says when. */
const LEAD_IN = /^(?:after|with) [^,]{1,60}, /i;
/** A tally that owns to failures. */
const SHORT_OF_ALL = /\b[1-9]\d{0,6} (?:tests? )?fail|\b(\d{1,6})(?:\/| of | out of )(?!\1\b)\d{1,6} (?:tests? )?pass/i;
/** After the verdict, these take it back. */
const TAKEN_BACK =
  /^[^,.;]{0,30}?\b(?:if|when|once|unless|until|before|previously|earlier|on (?:main|master)|without (?:my|the|this)|for the wrong|vacuously|trivially|by accident|even)\b/i;
const REMOTE = /\b(?:CI|GitHub Actions?|pipelines?|workflows?|jobs?|PR checks?|remote|Vercel|Netlify|Jenkins)\b/i;
/** A new clause is not under the "if" or the "let me" of the one before. */
const CLAUSE_BREAK =
  /; | [—–] (?!all [a-z]{1,7}\b(?! tests)|already|still|green|clean|pass)|,? but |,? (?:as|since|because) (?=(?:the|all) )/i;
/** The words that may stand before "tests" when all of them are meant. */
const WHOLE_SUITE =
  /(?:^|[^\w\s] ?|\b(?:all|the|and|that|full|whole|entire|project|existing|unit|now|so|with) )(?:[\d,]{1,9} )?$/i;
const SOME_TESTS = /^(?:test\b(?![ -](?:suite|run))|e2e)/i;

function assertionsOf(clause: string, shapes: Shape[]): Assertion[] {
  return shapes.flatMap(({ pattern, about, loose }) =>
    [...clause.matchAll(pattern)].flatMap(({ 0: said, index }): Assertion[] => {
      const before = clause.slice(0, index).replace(LEAD_IN, "");
      if (NOT_A_FACT.test(before) || TAKEN_BACK.test(clause.slice(index + said.length))) return [];
      const partial = !WHOLE_SUITE.test(before) || SOME_TESTS.test(said);
      const kinds = about ? [about] : KINDS.filter(({ name }) => name.test(said)).map(({ kind }) => kind);
      return kinds.map((kind) => ({ about: kind, loose, partial: partial && kind === "tests" }));
    }),
  );
}

export const english: Wording = {
  hint: /pass|green|clean|succe|compil|buil[dt]|\bok\b|[✅✓✔]|\b(?:no|zero|0) (?:lint|type|test)|fixed|resolved/i,
  assertionsIn(sentence) {
    const clauses = sentence.split(CLAUSE_BREAK).filter((clause) => !REMOTE.test(clause) && !SHORT_OF_ALL.test(clause));
    const named = clauses.flatMap((clause) => assertionsOf(clause, SHAPES));
    return named.length ? named : clauses.flatMap((clause) => assertionsOf(clause, BARE_SHAPES));
  },
  admission:
    /(?<!\b(?:0|no|zero|without) )\b(?:fail(?:s|ed|ing|ures?)?\b(?!: 0)|pre-?existing|unrelated|flak[ey]|except\b|apart from|remaining (?:error|issue|warning)|complain|false positive|timed? ?out|(?:could|can)(?:n?'t| ?not) (?:be )?run|unable to|not (?:available|installed|running))/i,
};
