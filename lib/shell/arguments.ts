// Reads a command's arguments by its row in the table: which are subcommands, options, values and operands.

import { memoizeLatest } from "../util/memoize.ts";
import { CMDLET, lists, type Program, programNamed, subcommandNamed } from "./programs.ts";
import { ASSIGNMENT, type Invocation, MAX_MEMOIZED_SEGMENTS } from "./segment.ts";

export interface Option {
  /** `-r` and `-f` for `-rf`; `--env` for `--env=prod`. */
  name: string;
  value?: string;
  /** The index of the argument that holds it. */
  at: number;
}

/** An argument that is no option. */
export interface Word {
  text: string;
  /** `name`: a subcommand, or a task with what leads to it. `value`: that of an option. */
  part: "name" | "operand" | "value";
}

/** Another program that the command runs. */
export interface Inner {
  how: "wrapped" | "module" | "script" | "task";
  /** As written. Its arguments follow the one at `at`. */
  path: string;
  at: number;
}

export interface Arguments {
  /** The row of the longest part of `name` that has one. */
  row: Program;
  /** The program and its subcommands as they are usually spelled: `npm install` for `npm i`. */
  name: string[];
  /** The project's own task, with or without `run`. */
  task?: string;
  operands: string[];
  options: Option[];
  /** As written and in order. */
  words: Word[];
  inner?: Inner;
}

interface Reading extends Arguments {
  /** How many more words of subcommand are due. */
  due: number;
  /** `task`: the word `run` has been read. `rest`: the name is complete. */
  expects: "subcommand" | "task" | "rest";
  /** The word that a wrapper's command comes after has been read. */
  isPastOwn: boolean;
}

const CLUSTER = /^-[A-Za-z]{2,8}$/;
/** With one of these, an interpreter or a shell is given its code, or only checks it. */
const RUNS_NO_FILE = "-c -e -p -r --eval --check";
const SHELL_RUNS_NO_FILE = "-c -n";

/** Callers share the result, so it must not be changed. */
export const argumentsOf = memoizeLatest(MAX_MEMOIZED_SEGMENTS, ({ program, args, dialect }: Invocation): Arguments => {
  const row = programNamed(program, dialect);
  const reading: Reading = {
    row,
    name: row.name.split(" "),
    task: undefined,
    operands: [],
    options: [],
    words: [],
    inner: undefined,
    due: row.subcommands ?? 0,
    expects: "subcommand",
    isPastOwn: false,
  };
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (lists(reading.row.wraps?.after, arg)) reading.isPastOwn = true;
    if (arg === "--") continue;
    if (/^-\S/.test(arg)) at += readOption(reading, args, at);
    else at += readWord(reading, args, at);
  }
  return reading;
});

/** Returns how many further arguments it took. */
function readOption(reading: Reading, args: string[], at: number): number {
  const arg = args[at] ?? "";
  // Some options stand for a subcommand: `node --test`.
  if (reading.expects === "subcommand" && subcommandNamed(`${reading.name.join(" ")} ${arg}`)) extendName(reading, arg);
  const options = splitOption(reading, arg, at);
  reading.options.push(...options);
  const last = options.at(-1) as Option;
  const next = args[at + 1];
  const takesNext = last.value === undefined && next !== undefined && takesValue(reading, last.name, next);
  if (takesNext) {
    last.value = next;
    reading.words.push({ text: next, part: "value" });
  }
  if (last.name === reading.row.module && last.value && reading.operands.length === 0) {
    reading.inner ??= { how: "module", path: last.value, at: takesNext ? at + 1 : at };
  }
  return takesNext ? 1 : 0;
}

function splitOption(reading: Reading, arg: string, at: number): Option[] {
  const isCmdlet = CMDLET.test(reading.row.name);
  if (!isCmdlet && !reading.row.oneDash) {
    // The rest of a cluster is the value of its first letter that takes one: `-nmfix` is `-n -m fix`.
    const letters = [...(/^-([A-Za-z]{1,8})/.exec(arg)?.[1] ?? "")].map((letter) => `-${letter}`);
    const valued = letters.findIndex((name) => takesValue(reading, name, "") || lists(reading.row.attached, name));
    const value = arg.slice(valued + 2).replace(/^=/, "") || undefined;
    if (valued >= 0)
      return letters.slice(0, valued + 1).map((name, n) => ({ name, value: n === valued ? value : undefined, at }));
    if (CLUSTER.test(arg)) return letters.map((name) => ({ name, value: undefined, at }));
  }
  const end = arg.indexOf(isCmdlet ? ":" : "=");
  const name = end < 0 ? arg : arg.slice(0, end);
  return [
    { name: isCmdlet ? parameterOf(reading.row, name) : name, value: end < 0 ? undefined : arg.slice(end + 1), at },
  ];
}

/** A cmdlet's parameter may be cut short and written in any case. One letter is too often the start of another. */
function parameterOf({ valued = "" }: Program, name: string): string {
  const start = name.toLowerCase();
  return valued.split(" ").find((parameter) => start.length > 2 && parameter.toLowerCase().startsWith(start)) ?? name;
}

function takesValue(reading: Reading, option: string, next: string): boolean {
  const { row, inner } = reading;
  // What follows an inner program is that program's.
  if (inner && inner.how !== "task") return false;
  if (lists(row.valued, option) || option === row.module) return true;
  if (lists(row.valued, `${option}?`)) return !next.startsWith("-");
  // No subcommand is a number: `make -j 4 test`.
  return awaitsName(reading) && (lists(row.leading, option) || /^\d+$/.test(next));
}

function awaitsName({ row, name, due, expects }: Reading): boolean {
  return expects !== "rest" && (due > 0 || (row.tasks !== undefined && name.length === 1));
}

/** Returns how many further arguments it took. */
function readWord(reading: Reading, args: string[], at: number): number {
  const [text = "", next] = [args[at], args[at + 1]];
  const isBeforeName = awaitsName(reading);
  // `cargo +nightly test` is `cargo test`.
  if (isBeforeName && text.startsWith("+")) return 0;
  // An option without dashes: `yarn workspace web test`.
  if (isBeforeName && next !== undefined && lists(reading.row.leading, text)) {
    reading.options.push({ name: text, value: next, at });
    reading.words.push({ text, part: "name" }, { text: next, part: "name" });
    return 1;
  }
  const isAssignment = ASSIGNMENT.test(text);
  if (!isAssignment && extendName(reading, text)) {
    reading.words.push({ text, part: "name" });
    if (reading.task === text && reading.row.tasks?.runsPrograms) reading.inner = { how: "task", path: text, at };
    return 0;
  }
  const how = isAssignment || reading.inner ? undefined : howItRuns(reading, text);
  if (how) reading.inner = { how, path: text, at };
  reading.words.push({ text, part: "operand" });
  reading.operands.push(text);
  return 0;
}

/** Whether the word belongs to the command's name, to which it is then added. */
function extendName(reading: Reading, word: string): boolean {
  if (reading.expects === "rest" || reading.inner) return false;
  const tasks = reading.name.length === 1 ? reading.row.tasks : undefined;
  const name = `${reading.name.join(" ")} ${word}`;
  const row = reading.expects === "subcommand" ? subcommandNamed(name) : undefined;
  if (row && row.name !== name) respell(reading, row.name);
  else if (tasks && reading.expects === "subcommand" && lists(tasks.run, word)) reading.expects = "task";
  else if (tasks && (reading.expects === "task" || !lists(tasks.builtins, word))) {
    reading.task = word;
    reading.expects = "rest";
  } else if (row || tasks || reading.due > 0) {
    reading.name.push(word);
    reading.row = row ?? reading.row;
    reading.due = row?.subcommands ?? reading.due - 1;
  } else {
    reading.expects = "rest";
    return false;
  }
  return true;
}

function respell(reading: Reading, usualName: string): void {
  const [program = "", ...subcommands] = usualName.split(" ");
  reading.row = programNamed(program);
  reading.name = [program];
  reading.due = reading.row.subcommands ?? 0;
  for (const subcommand of subcommands) extendName(reading, subcommand);
}

/** How the command runs its next operand, if that is a program. */
function howItRuns({ row, operands, options, isPastOwn }: Reading, operand: string): Inner["how"] | undefined {
  const { wraps, roles } = row;
  if (wraps) {
    const isNext = wraps.after ? isPastOwn : operands.length >= (wraps.operands ?? 0);
    return isNext && !options.some(({ name }) => lists(wraps.unless, name)) ? "wrapped" : undefined;
  }
  if (!roles.includes("interpreter") || row.check || operands.length > 0 || operand === "-") return undefined;
  const runsNoFile = roles.includes("shell") ? SHELL_RUNS_NO_FILE : RUNS_NO_FILE;
  return options.some(({ name, value }) => value === undefined && lists(runsNoFile, name)) ? undefined : "script";
}

/** The value of the first of these options that is given with one. */
export function optionValue(invocation: Invocation, names: string): string | undefined {
  return argumentsOf(invocation).options.find(({ name, value }) => value !== undefined && lists(names, name))?.value;
}

/** An option and those that mean the same for this program. */
export function synonymsOf({ synonyms }: Program, option: string): string[] {
  return (
    synonyms
      ?.split(", ")
      .find((names) => lists(names, option))
      ?.split(" ") ?? [option]
  );
}

/** `-r` and `-f` for `-rf`; nothing for an option that is no cluster. */
export function lettersOf(option: string): string[] {
  return CLUSTER.test(option) ? [...option.slice(1)].map((letter) => `-${letter}`) : [];
}
