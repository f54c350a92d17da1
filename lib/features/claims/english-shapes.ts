// The English sentences that say a check passes. A sentence is put in lower case and each name of a check is replaced
// by a capital letter, which keeps the patterns short and quick to compile. Their repeats are bounded.
import type { CheckKind } from "../../shell/checks.ts";
import { type Assertion, QUOTED, TOOL_NAMES } from "./wording.ts";

/** Words as alternatives. `~` is a space, a hyphen or nothing. */
export const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|").replaceAll("~", "[ -]?")})`;

/** What each kind of check is called. The first row that fits decides. */
export const NAMES: { letter: string; kind: CheckKind; words: string }[] = [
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

export interface Shape extends Partial<Assertion> {
  /** The pattern is only tried, and so only compiled, for a sentence that has this. */
  needs: RegExp;
  pattern: RegExp;
}
const shape = (needs: RegExp, source: string, fields: Partial<Assertion> = {}): Shape => {
  return { needs, pattern: new RegExp(source, "g"), ...fields };
};
const AMBIGUOUS = { ambiguous: true };

/** A shape without `about` is about the checks that its match names. Above each stands an example. */
export const SHAPES = [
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
    /everything|checks?\b|gate|verifications|pre-/,
    `(?<!${NAME} ?[:|(—–] ?)\\b(?:everything(?:'s)?|(?:all|full|both)(?: [a-z\\d-]{1,12}){0,2} (?:checks?|gates|verifications)|^(?:the |local |quality )?(?:checks|gates?)|pre-(?:commit|push) (?:hook|check)s?)${ASIDE}${LINK}${PASSES}`,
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
export const BARE_SHAPES = [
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

export function lettered(sentence: string): string {
  return sentence
    .toLowerCase()
    .replace(BUILDS, "$1 compiles")
    .replace(ANY_NAME, (name, ...groups: unknown[]) => NAMES.find((_, row) => groups[row])?.letter ?? name);
}
