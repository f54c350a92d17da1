// Whether a command line runs what a pattern names. It is judged by segment, so quoted text never counts.
import type { Call } from "../session/model.ts";
import { innerInvocations } from "../shell/action.ts";
import { type Arguments, argumentsOf, lettersOf, synonymsOf } from "../shell/arguments.ts";
import { CMDLET, programNamed, spellingsOf } from "../shell/programs.ts";
import { type Dialect, type Invocation, type Segment, segmentsIn, segmentsOf } from "../shell/segments.ts";
import { listOf } from "../util/collections.ts";
import { memoize, memoizeLatest } from "../util/memoize.ts";
import type { CommandPattern, WordPattern } from "./schema.ts";
import { matchesWord } from "./wildcard.ts";

/** Stands before a task in a command's canonical words, so that `npm run ci` is not `npm ci`. */
const TASK = "";
/** Enough for the patterns of all the guards that a hook may load. */
const MAX_PATTERNS = 2000;

/** PowerShell has aliases of its own, and `$'…'` can spell a letter by its code. */
const MAY_HIDE_A_NAME = /pwsh|powershell|\bcmd\b|\$'/;
const QUOTING = /\\\n|["'\\]/g;
const WILDCARD = "*";

type CommandLine = Pick<Call, "command" | "dialect">;

/** One of the programs that a segment runs, with those that it is run through. */
interface Layer {
  invocation: Invocation;
  via: Invocation[];
  env: string[];
}

export function runsCommand(pattern: CommandPattern, call: CommandLine): boolean {
  return mayRun(commandsOf(pattern), call) && segmentsIn(call).some((segment) => matchesSegment(pattern, segment));
}

export function matchesSegment(pattern: CommandPattern, segment: Segment): boolean {
  return layersOf(segment, pattern.exact).some((layer) =>
    listOf(pattern.program).some((program) => matchesLayer(pattern, program, layer)),
  );
}

/** Whether a pattern asks for more than a program and its arguments. */
export function hasConditions({ flags, env, via, except }: CommandPattern): boolean {
  return Boolean(flags ?? env ?? via ?? except);
}

/**
 * The segment that runs a command as a person would type it, such as `git push -f`. The program and its subcommands
 * must be the same, in any spelling. The other words may stand anywhere among its arguments.
 */
export function segmentRunning(typed: string, call: CommandLine): Segment | undefined {
  const [wanted] = segmentsOf(typed);
  if (!wanted || !mayRun([wanted], call)) return undefined;
  return segmentsIn(call).find((segment) => {
    const layers = layersOf(segment);
    const isRun = (asked: Invocation): boolean => layers.some((layer) => runsTyped(asked, layer));
    return (
      isRun(wanted) && wanted.wrappers.every(isRun) && wanted.env.every((variable) => segment.env.includes(variable))
    );
  });
}

/**
 * False only if no segment of the line can be any of these commands, in any spelling. It spares most lines of a
 * history the parser, which is most of the cost of matching.
 */
export function mayRun(commands: Invocation[], { command, dialect }: CommandLine): boolean {
  if (!command) return false;
  const written = command.toLowerCase();
  if (dialect === "powershell" || MAY_HIDE_A_NAME.test(written)) return true;
  const text = written.replace(QUOTING, "");
  return commands.some((one) => requiredWordsOf(one).every((words) => words.some((word) => text.includes(word))));
}

const readPattern = memoizeLatest(MAX_PATTERNS, (key): Arguments => argumentsOf(JSON.parse(key)));

const commandsOf = memoize(({ program, args = [] }: CommandPattern): Invocation[] =>
  listOf(program).map((one) => ({ program: one, args })),
);

function runsTyped(asked: Invocation, layer: Layer): boolean {
  const { inner } = argumentsOf(asked);
  const own = inner?.how === "wrapped" ? asked.args.slice(0, inner.at) : asked.args;
  const { words, options } = own === asked.args ? argumentsOf(asked) : argumentsOf({ ...asked, args: own });
  const args = words.flatMap(({ text, part }) => (part === "name" ? text : []));
  const exact = asked.args.length > args.length ? false : undefined;
  if (!matchesLayer({ program: asked.program, args, exact }, asked.program, layer)) return false;
  const { invocation } = layer;
  const given = [...invocation.args, ...argumentsOf(invocation).options.flatMap(({ value }) => value ?? [])];
  return (
    words.every(({ text, part }) => part === "name" || given.includes(text)) &&
    options.every(({ name, value }) => hasFlag(value === undefined ? name : `${name}=${value}`, invocation))
  );
}

/** `sudo npx jest` runs each of the three programs, and `python -m pip` and `pnpm prisma` both of their two. */
function layersOf(segment: Segment, exact?: boolean): Layer[] {
  const invocations = [...segment.wrappers, segment, ...(exact ? [] : innerInvocations(segment))];
  return invocations.map((invocation, depth) => ({ invocation, via: invocations.slice(0, depth), env: segment.env }));
}

function matchesLayer(pattern: CommandPattern, program: string, layer: Layer): boolean {
  const { invocation } = layer;
  if (!invocation.program) return false;
  const exact = pattern.exact ?? isAboutSpelling(pattern, program, invocation.dialect);
  const runs = ({ args = [] }: WordPattern): boolean =>
    runsAsWritten(program, args, invocation) || (!exact && runsInAnySpelling(program, args, invocation));
  const isExcepted = (exception: WordPattern): boolean =>
    (!exception.args?.length || runs(exception)) && meetsConditions(exception, layer, exact);
  return runs(pattern) && meetsConditions(pattern, layer, exact) && !listOf(pattern.except).some(isExcepted);
}

/** A rule against plain `python` or `docker-compose` mostly asks for `python3` or `docker compose`, which must pass. */
function isAboutSpelling(pattern: CommandPattern, program: string, dialect?: Dialect): boolean {
  if (hasConditions(pattern)) return false;
  const named = argumentsOfPattern(program, pattern.args ?? [], dialect);
  return named.row.variants !== undefined && canonicalWords(named).join(" ") === named.row.name;
}

function argumentsOfPattern(program: string, args: string[], dialect?: Dialect): Arguments {
  return readPattern(JSON.stringify({ program, args, dialect }));
}

function runsAsWritten(program: string, args: string[], invocation: Invocation): boolean {
  if (!matchesIn(invocation.dialect === "powershell", program, invocation.program)) return false;
  const { words, row } = argumentsOf(invocation);
  const anyCase = CMDLET.test(row.name);
  const operands = words.flatMap(({ text, part }) => (part === "value" ? [] : text));
  if (startsWith(operands, args, anyCase)) return true;

  // A pattern may also name an option's value where it stands: `compose prod.yml down` for `compose -f prod.yml down`.
  let next = 0;
  for (const [at, { text, part }] of words.entries()) {
    const arg = args[next] ?? "";
    if (matchesIn(anyCase, arg, text) && (part !== "value" || arg !== "*")) next++;
    else if (part !== "value") return false;
    // But a value that is no path does not pass for the subcommand: `make -C test build` is no `make test`.
    if (next === args.length)
      return part !== "value" || /[./]/.test(arg) || !takesNameAfter(argumentsOf(invocation), at);
  }
  return false;
}

function takesNameAfter({ row, name, task, words }: Arguments, at: number): boolean {
  const lacksName = name.length === 1 && task === undefined && Boolean(row.tasks ?? row.subcommands);
  return lacksName || words.slice(at).some(({ part }) => part === "name");
}

function runsInAnySpelling(program: string, args: string[], invocation: Invocation): boolean {
  const { dialect } = invocation;
  const [named, run] = [argumentsOfPattern(program, args, dialect), argumentsOf(invocation)];
  const [wanted, words] = [canonicalWords(named), canonicalWords(run)];
  // The canonical words leave out `workspace web` and a last `run`, and the pattern would be wider without them.
  if (named.options.length > 0 || (args.length > 0 && wanted.length === 1 && named.row.tasks)) return false;
  // `node --run lint` is `npm run lint`, and still no use of npm.
  if (wanted.length === 1 && args.length === 0) return programNamed(invocation.program, dialect).name === wanted[0];
  if (startsWith(words, wanted, CMDLET.test(run.row.name))) return true;
  const isGoal = (goal: string): boolean => goal === TASK || words.slice(1).some((word) => matchesWord(goal, word));
  return run.row.roles.includes("goals") && words[0] === wanted[0] && wanted.slice(1).every(isGoal);
}

/** The same for every spelling of a command: `npm t` and `npm run-script test`, `pip3 install` and `pip install`. */
function canonicalWords({ name, task, operands }: Arguments): string[] {
  return [...name, ...(task === undefined ? [] : [TASK, task]), ...operands];
}

function startsWith(words: string[], patterns: string[], anyCase: boolean): boolean {
  return (
    patterns.length <= words.length && patterns.every((pattern, at) => matchesIn(anyCase, pattern, words[at] ?? ""))
  );
}

function meetsConditions({ flags, env, via }: WordPattern, layer: Layer, exact: boolean): boolean {
  const { invocation } = layer;
  const isSet = (variable: string): boolean =>
    layer.env.some((given) => matchesVariable(variable, given, invocation.dialect));
  const isVia = (program: string): boolean =>
    layer.via.some((outer) => runsAsWritten(program, [], outer) || (!exact && isAliasOf(program, outer)));
  return (
    (!flags || listOf(flags).some((flag) => hasFlag(flag, invocation, exact))) &&
    (!env || listOf(env).some(isSet)) &&
    (!via || listOf(via).some(isVia))
  );
}

function isAliasOf(program: string, invocation: Invocation): boolean {
  const { name } = argumentsOfPattern(program, [], invocation.dialect);
  return startsWith(argumentsOf(invocation).name, name, false);
}

/** On Windows a variable's name has no case, and its value has. */
function matchesVariable(pattern: string, given: string, dialect?: Dialect): boolean {
  const fold = (variable: string): string => variable.replace(/^\w+/, (name) => name.toUpperCase());
  return dialect === "powershell" ? matchesWord(fold(pattern), fold(given)) : matchesWord(pattern, given);
}

/** `-rf` is also found as `-fr`, `-r -f` and `--recursive --force`, and `--env=prod` as `--env prod`. */
function hasFlag(flag: string, invocation: Invocation, exact = false): boolean {
  const { row, options } = argumentsOf(invocation);
  const { args } = invocation;
  const isCmdlet = CMDLET.test(row.name);
  const spellings = options.flatMap(({ name, value, at }) => {
    const names = exact ? [name] : synonymsOf(row, name);
    // Any option may be one that takes the next word as its value.
    const [written = "", next] = [args[at], args[at + 1]];
    const valued = (value ?? next) === undefined ? [] : names.map((other) => `${other}=${value ?? next}`);
    return [written, ...names, ...valued, ...(next === undefined ? [] : [`${written}=${next}`])];
  });
  const isGiven = (wanted: string): boolean =>
    spellings.some((given) => matchesIn(isCmdlet, wanted, given)) ||
    (isCmdlet && options.some(({ name }) => abbreviates(name, wanted)));
  const letters = lettersOf(flag);
  // A cmdlet's `-Force` is a word, while `rm -rf` stands for two parameters.
  const isCluster = letters.length > 0 && (!isCmdlet || flag.length === 3);
  return isGiven(flag) || (isCluster && letters.every(isGiven));
}

/** A cmdlet takes `-Rec` for `-Recurse`, and a pattern's `-r` means that parameter too. */
function abbreviates(given: string, wanted: string): boolean {
  const [a, b] = [given.toLowerCase(), wanted.toLowerCase()];
  return b.length === 2 ? a.startsWith(b) : b.length > 3 && b.startsWith(a);
}

function matchesIn(anyCase: boolean, pattern: string, word: string): boolean {
  return anyCase ? matchesWord(pattern.toLowerCase(), word.toLowerCase()) : matchesWord(pattern, word);
}

/** For each word of a command's canonical name, the words of which a line that runs it holds at least one. */
const requiredWordsOf = memoize((invocation: Invocation): string[][] => {
  if (invocation.program.includes(WILDCARD)) return [];
  const { name, task } = argumentsOf(invocation);
  const [program = ""] = name;
  const words = [...name, ...(task === undefined ? [] : [task])].filter((word) => !word.includes(WILDCARD));
  return words.map((word) => spellingsOf(program, word).map((one) => one.toLowerCase().replace(QUOTING, "")));
});
