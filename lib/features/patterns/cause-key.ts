// Reduces a line of output to a key that stays the same when its cause recurs. The key keeps what was missing or
// wrong, and drops where it happened and how long it took.
import { kindOf, type LineKind } from "../../shell/cause-lines.ts";

const MAX_KEY = 160;
/** A sentence with this many fixed words says the same whatever names stand in it. */
const WORDS_OF_A_TEMPLATE = 6;
/** A line with fewer words, such as "Permission denied", means little without the program that printed it. */
const WORDS_OF_A_SENTENCE = 3;

export const SHELL_SIGNATURE = /^(?:\(eval\)|(?:\/[\w/]{1,30}\/)?(?:ba|z|da)?sh)(?:: ?(?:line )?\d+)?: /;
export const PANIC_HEADING = /^thread '.{1,200}' (?:\(\d+\) )?panicked at \S+ /;

/** What stands before the message: a task's name, a time, a bullet, the shell's or a thread's name, a request. */
const PREFIXES = [
  /^(?:\[[^\]]{1,40}\]:? ){1,4}/,
  /^\d{4}[-/]\d\d[-/]\d\d[ T][\d:.,]{5,20}Z? /,
  /^[^\p{L}\p{N}"'`/.~([]{1,12} /u,
  SHELL_SIGNATURE,
  PANIC_HEADING,
  /^.{0,120}\b[A-Za-z]+ "https?:\/\/[^"]+": (?=\S+ \S+ \S)/,
];

/** `src/a.ts:3:9:` or `src/a.ts(3,9):`, which opens a compiler's or a linter's finding. */
const LOCATION = /^(?:at )?(?:[A-Z]:)?[^\s:()]{1,300}\.\w{1,10}(?::\d+(?::\d+)?:?|\(\d+,\d+\):) (?:- )?/;

/** A heading that names only a file, before the message. */
const HEADING = /^(?:at )?\S{1,300}\.\w{1,10} (?:\w{1,20} )?[×✖] /;

/** Where rustc and Ruff put the place. */
const TRAILING_LOCATION = / --> (\S+?)(?::\d+)*…?$/;

/** The shell or Git found no file for an argument. Whichever it was, the habit behind it is the same. */
const UNMATCHED_ARGUMENT = /(?<=^no matches found): .*|(?<=\bpathspec) '.*?'(?= did not match)/;

/** A file that a message says something about, which is the same thing to say of any other. */
const STRUCK_FILE =
  /(?<!\S)(?!\w+:\/\/)[^\s"'`]{1,300}[\\/][^\s"'`]{0,300}\.[a-z]{1,5}(?::\d+)*:?(?!\S)|(?<= in|reformat:) [\w.-]{1,100}\.[a-z]{1,5}$/g;

/** A class of compile error that names nothing, such as "mismatched types". Any slip in new code gives one. */
const NAMELESS_ERROR = /^error(?:\[\w+\]| [A-Z]+\d+): (?:\w+ ){1,2}\w+\.?$/;

/** In such a sentence the name is the cause. */
const NAMES_WHAT_IS_WRONG =
  /does not match|not found|no such|not exist|cannot find|can't find|could not (?:find|resolve)|unable to (?:find|resolve)|no module|not (?:defined|installed|recognized|set)|did not match|no match|undefined|unknown|unrecogni[sz]ed|unexpected|missing/i;

const VARYING_PARTS: [RegExp, string][] = [
  [
    / (?:imported )?(?:from|in|at) ["'`(]?[^\s"'`]{0,300}[\\/][^\s"'`]{0,300}\.\w{1,10}(?:[:\d"'`).,]|$)[:\d"'`).,]{0,20}(?= |$)/g,
    "",
  ],
  [/ (?:from|in|at) ["'`]?[^\s"'`]{0,300}[\\/][^\s"'`]{0,300}…$/, ""],
  [/(?:\/private)?\/(?:tmp|var\/folders)\/[^\s"'`:]{0,300}\d[^\s"'`:]{0,300}/g, "<temp>"],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]{0,63}\d)[\da-f]{7,64}\b/gi, "<id>"],
  [/(?<!\S)\S{0,300}\/<id>[^\s:]{0,300}/g, "<temp>"],
  [/ ?[[(]?\b\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|sec|seconds)\b[\])]?/g, ""],
  [/(?<=\bID:? )\S+/g, "<id>"],
  // An HTTP status is a cause; other numbers are counts, sizes and places.
  [/(?<![A-Za-z\d])(?!(?<=(?:status|code|HTTP|error):? )[45]\d\d\b)\d+(?:[.,:]\d+)*/g, "N"],
];

/** What follows such words is an example, and no part of the cause. */
const LISTED_EXAMPLES = /(\bfollowing (?!issue|error|reason|problem)[^:]{1,80}):.*/;

const NAME = /(?<!\w)(?:'[^']{1,200}'|"[^"]{1,200}"|`[^`]{1,200}`)|(?<!\S)(?!-)\S{0,200}\w[-/_.]\w\S{0,200}/g;
const NAMED_THING =
  /\b(branch|worktree|container) (?!(?:is|has|named|name|not|of|to)\b)[\w./-]{1,200}(?= (?:has|is|does|already)\b)/g;

/** A line made of these alone says that something failed, and not why. */
const GENERIC_WORDS = new Set(
  `a an and are as at be been between but by did do due during for from has have in is it not of on one or out see some
  than that the there this to total was were while with above below more most previous recent last following
  error errors err warning warnings fatal panic exception unhandled uncaught traceback call stack problem problems issue issues
  fail fails failed failing failure failures pass passed passing skipped pending todo ok found emitted occurred aborted aborting
  test tests spec specs suite suites case cases doctest doctests example examples file files check checks checked running run
  assert assertion assertionerror assertionfailederror expect expected received actual got want left right equal strictly deeply values
  tobe toequal tostrictequal tocontain tomatch true false null nil none
  exit exited exiting code status non zero returned finished completed command script task process job step target recipe
  build built compilation compile compiling lint make npm pnpm yarn elifecycle lifecycle husky lefthook hook pre commit push
  validation execution result summary details output log fix fixes fixable applying these before committing n`.split(
    /\s+/,
  ),
);

const NO_CAUSE = new Set<LineKind | undefined>(["summary", "noise", "passed-tests"]);

interface Context {
  /** The program that was run. */
  program: string;
  /** The run was a check, whose findings differ in nothing but their names. */
  check: boolean;
}

/** The key of a cause line, or undefined for a line that names no cause. Paths in it must be relative already. */
export function causeKeyOf(line: string, { program, check }: Context): string | undefined {
  if (NO_CAUSE.has(kindOf(line.replace(/^at /, "")))) return undefined;
  let text = line.replace(/\s+/g, " ");
  for (const prefix of PREFIXES) text = text.replace(prefix, "");
  const located = LOCATION.test(text) || TRAILING_LOCATION.test(text);
  text = splitFinding(text).message.replace(UNMATCHED_ARGUMENT, "");
  if (text !== line && kindOf(text) === "summary") return undefined;
  if (!NAMES_WHAT_IS_WRONG.test(text)) text = text.replace(STRUCK_FILE, "").replace(/ in ?$/, "");
  for (const [varying, fixed] of VARYING_PARTS) text = text.replace(varying, fixed);
  if (NAMELESS_ERROR.test(text) || saysOnlyThatItFailed(text)) return undefined;
  const template = text.replace(NAMED_THING, "$1 *").replace(NAME, "*");
  const namesMatter = check || located || NAMES_WHAT_IS_WRONG.test(text);
  if (!namesMatter && splitIntoWords(template).length >= WORDS_OF_A_TEMPLATE) text = template;
  if (splitIntoWords(text).length < WORDS_OF_A_SENTENCE && !located && !NAMES_WHAT_IS_WRONG.test(text))
    text = `${program}: ${text}`;
  return text.replace(LISTED_EXAMPLES, "$1").trim().slice(0, MAX_KEY);
}

/** The file that a finding opens or ends with, and what is left without it. */
export function splitFinding(line: string): { file?: string; message: string } {
  const trailing = TRAILING_LOCATION.exec(line);
  if (trailing) return { file: trailing[1], message: line.slice(0, trailing.index) };
  const message = line.replace(LOCATION, "").replace(HEADING, "");
  return { file: message === line ? undefined : /^(?:at )?((?:[A-Z]:)?[^\s:(]+)/.exec(line)?.[1], message };
}

export function isGenericWord(word: string): boolean {
  return GENERIC_WORDS.has(word.toLowerCase());
}

function saysOnlyThatItFailed(text: string): boolean {
  // The name of the script or target that failed is no cause either, nor is the kind of comparison that a test made.
  const unnamed = text.replace(
    /\b(?:script|task|target|recipe|command) ["'`][^"'`]{1,200}["'`]|\*\*\* \[.{1,200}\]|(?<=\))(?:\.\w+)+|(?<=(?:expected|received):? )undefined/gi,
    "",
  );
  return !NAMES_WHAT_IS_WRONG.test(unnamed) && splitIntoWords(unnamed).every(isGenericWord);
}

function splitIntoWords(text: string): string[] {
  return text.match(/\p{L}[\p{L}\d]*/gu) ?? [];
}
