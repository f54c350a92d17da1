// Splits a command line into its simple commands, and takes the wrappers off each.
import { flatMap } from "../util/collections.ts";
import { memoizeLatest } from "../util/memoize.ts";
import { argumentsOf, optionValue } from "./arguments.ts";
import { bashSegments } from "./bash.ts";
import { powershellSegments } from "./powershell.ts";
import { lists } from "./programs.ts";
import { ASSIGNMENT, type Dialect, plainSegment, programName, type Segment, type Subshell } from "./segment.ts";

export type { Dialect, Invocation, Segment } from "./segment.ts";

/** Far more wrappers and shells around one command than anyone writes. */
const MAX_LAYERS = 12;
/** The Bash parser reads the inside of a substitution again for each one around it. */
const MAX_NESTING = 40;
/** The same commands come up again and again, and each is asked about by several analyses. */
const MAX_MEMOIZED = 3200;
export const MAX_MEMOIZED_LENGTH = 20_000;
/** Bounds what each segment of a long script carries. */
const MAX_EXPORTS = 50;

const memoized = {
  bash: memoizeLatest(MAX_MEMOIZED, (command) => split(command, "bash")),
  powershell: memoizeLatest(MAX_MEMOIZED, (command) => split(command, "powershell")),
};

/**
 * The simple commands of a command line in the order written, each without its wrappers. Never throws.
 * Callers share the result, so it must not be changed.
 */
export function segmentsOf(command: string, dialect: Dialect = "bash"): Segment[] {
  return command.length <= MAX_MEMOIZED_LENGTH ? memoized[dialect](command) : split(command, dialect);
}

/** Those of a tool call's command line. A call without one has none. */
export function segmentsIn({ command, dialect }: { command?: string; dialect?: Dialect }): Segment[] {
  return command ? segmentsOf(command, dialect) : [];
}

function split(command: string, dialect: Dialect): Segment[] {
  const segments = flatMap(parse(command, dialect), innermost);
  if (/export|\$env:|\bset /i.test(command)) passExportsOn(segments);
  return segments;
}

/** PowerShell's reader keeps no tree, so it also serves for Bash that is nested beyond reason. */
function parse(command: string, dialect: Dialect, subshell?: Subshell): Segment[] {
  try {
    if (dialect === "bash" && !isTooDeep(command)) return bashSegments(command, { subshell });
    return powershellSegments(command, { dialect, subshell });
  } catch {
    // The stack overflowed. Its words are all that can be told.
    return [plainSegment(command.trim().split(/\s+/), command)];
  }
}

function isTooDeep(command: string): boolean {
  if (command.length <= 2 * MAX_NESTING) return false;
  let depth = 0;
  for (const [bracket] of command.matchAll(/[$<>][({]|[)}]/g)) {
    depth = Math.max(0, depth + (bracket.length === 2 ? 1 : -1));
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

function innermost(segment: Segment): Segment[] {
  if (segment.wrappers.length >= MAX_LAYERS) return [segment];
  const evaluated = evaluatedBy(segment);
  if (evaluated.length > 0) return flatMap(evaluated, innermost);
  const { inner, row } = argumentsOf(segment);
  if (inner?.how === "wrapped") return innermost(unwrap(segment, inner.at, segment.args.slice(inner.at)));
  return row.executes ? [segment, ...flatMap(executedBy(segment, row.executes), innermost)] : [segment];
}

/** The command `words`, which a wrapper runs. `start` is where it stands among the wrapper's arguments. */
function unwrap(wrapper: Segment, start: number, [path = "", ...args]: string[]): Segment {
  const { program, dialect } = wrapper;
  return {
    ...wrapper,
    // `npx prettier@3` runs `prettier`.
    program: programName(path).replace(/(?<=.)@[\w.^~-]*$/, ""),
    path,
    args,
    wrappers: [...wrapper.wrappers, { program, args: wrapper.args, dialect }],
    env: [...wrapper.env, ...wrapper.args.slice(0, start).filter((arg) => ASSIGNMENT.test(arg))],
  };
}

/** The commands that `find -exec` and its like run. `{}` becomes a path that stands for what is found. */
function executedBy(finder: Segment, options: string): Segment[] {
  const { args } = finder;
  const folder = finder.program === "find" && !/^[-(!]/.test(args[0] ?? "") ? args[0] : ".";
  const found = `${folder}/${args.find((_, at) => /^-i?name$/.test(args[at - 1] ?? "")) ?? "*"}`;
  const commands: { start: number; words: string[] }[] = [];
  let words: string[] | undefined;
  for (const [at, arg] of args.entries()) {
    if (arg === ";" || arg === "+") words = undefined;
    else if (words) words.push(arg === "{}" ? found : arg);
    else if (lists(options, arg) && commands.length < MAX_LAYERS) {
      words = [];
      commands.push({ start: at, words });
    }
  }
  const inside = { before: undefined, after: undefined, writesTo: undefined, captured: true };
  return commands.map(({ start, words }) => ({
    ...unwrap(finder, start, words),
    ...inside,
    subshell: { parent: finder.subshell },
  }));
}

/** The commands of the line that a segment is given as text, as in `bash -lc '…'`. */
function evaluatedBy(segment: Segment): Segment[] {
  const line = lineGivenTo(segment);
  if (line === undefined) return [];
  const { evaluates, name } = argumentsOf(segment).row;
  const { program, args, dialect, wrappers, env, before, after, writesTo, captured, asked, background } = segment;
  const subshell = evaluates?.sameShell ? segment.subshell : { parent: segment.subshell };
  return parse(line, name === "Start-Process" ? "powershell" : (evaluates?.dialect ?? "bash"), subshell).map(
    (part) => ({
      ...part,
      wrappers: [...wrappers, { program, args, dialect }],
      env: [...env, ...part.env],
      before: part.before ?? (part.captured ? undefined : before),
      after: part.after ?? (part.captured ? undefined : after),
      writesTo: part.writesTo ?? writesTo,
      captured: part.captured ?? captured,
      asked: part.asked ?? asked,
      background: part.background ?? background,
    }),
  );
}

function lineGivenTo(segment: Segment): string | undefined {
  const { row, options, operands, inner } = argumentsOf(segment);
  const { args } = segment;
  if (row.roles.includes("shell")) {
    if (inner || options.some(({ name }) => name === "-n")) return undefined;
    if (options.some(({ name }) => name === "-c")) return operands[0];
    return operands.every((operand) => operand === "-") ? segment.input : undefined;
  }
  if (row.name === "Start-Process") {
    const given = [optionValue(segment, "-FilePath") ?? [], optionValue(segment, "-ArgumentList") ?? []].flat();
    const [file, ...rest] = optionValue(segment, "-FilePath") ? [...given, ...operands] : [...operands, ...given];
    return file && `& '${file}' ${rest.join(" ").replaceAll(",", " ")}`;
  }
  if (!row.evaluates) return undefined;
  const { option, dialect } = row.evaluates;
  if (!option) return operands[0] && args.slice(args.indexOf(operands[0])).join(" ");
  const isWindows = dialect === "powershell";
  const at = args.findIndex((arg) => (isWindows ? lists(option.toLowerCase(), arg.toLowerCase()) : lists(option, arg)));
  if (at < 0 || (inner?.how === "wrapped" && inner.at < at)) return undefined;
  if (!isWindows) return args[at + 1];
  // These take all the rest as the line. In cmd, a lone `&` joins two commands.
  const line = args.slice(at + 1).join(" ");
  return row.name === "cmd" ? line.replaceAll(" & ", "; ") : line;
}

/** Adds what `export A=1`, PowerShell's `$env:A = 1` and cmd's `set A=1` set to the later commands of their shell. */
function passExportsOn(segments: Segment[]): void {
  const exported = new Map<Subshell | undefined, string[]>();
  for (const segment of segments) {
    const { program, args, dialect, env, subshell } = segment;
    const inherited = stateIn(subshell, exported) ?? [];
    const isWindows = dialect === "powershell";
    const given = program === (isWindows ? "set" : "export") ? args : isWindows && program === "" ? env : [];
    const set = given.filter((arg) => ASSIGNMENT.test(arg));
    const unset = program === "unset" ? args : set;
    if (unset.length > 0) exported.set(subshell, [...without(inherited, unset), ...set].slice(-MAX_EXPORTS));
    else if (inherited.length > 0) segment.env = [...without(inherited, env), ...env];
  }
}

function without(variables: string[], others: string[]): string[] {
  const names = new Set(others.map((other) => other.split("=", 1)[0]));
  return variables.filter((variable) => !names.has(variable.split("=", 1)[0]));
}

/** What a shell has set, or else the nearest one that it descends from. The line's own shell is under `undefined`. */
export function stateIn<State>(
  subshell: Subshell | undefined,
  states: Map<Subshell | undefined, State>,
): State | undefined {
  let shell = subshell;
  while (shell && !states.has(shell)) shell = shell.parent;
  return states.get(shell);
}
