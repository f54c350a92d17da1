// What task runners print of the commands that they start. It tells what a task was on the day that it ran.
import { actionOf, hasRole } from "./action.ts";
import { tasksOf } from "./checks.ts";
import { programNamed, type TaskSource } from "./programs.ts";
import type { Segment } from "./segment.ts";
import { readable } from "./signs.ts";
import type { Task } from "./task-files.ts";

/** Each gives a task's name and then its command. Only npm's is the whole task. */
const NAMING: Partial<Record<TaskSource, RegExp>> = {
  package: /^> (?:\S*@\S* )?([\w:.-]+)(?: [/A-Z].*)?\n> (.+)/gm,
  mise: /^\[([\w:.-]+)\] \$ (.+)/gm,
  taskfile: /^task: \[([\w:.-]+)\] (.+)/gm,
  deno: /^Task ([\w:.-]+) (.+)/gm,
};
/** Each gives only a command: Bun's and Yarn's, Poe's and Composer's. */
const BARE: Partial<Record<TaskSource, RegExp>> = {
  package: /^\$ (.+)/gm,
  pyproject: /^Poe => (.+)/gm,
  composer: /^> (.+)/gm,
};
/** make and just print a command as it stands. */
const MAY_BE_A_COMMAND = /^(?:\w+=\S* )*([a-z.][\w./+-]*)(?: [^\n]{1,300})?$/gm;
const MAX_ECHOES = 40;

/** The tasks that the output of a command line shows. */
export function echoedTasks(segments: Segment[], output: string): Task[] {
  const runners = segments.filter((segment) => actionOf(segment).isTask);
  const [first] = runners;
  if (!first || !output) return [];
  const text = readable(output).replaceAll("\r", "");
  const sources = new Set(runners.flatMap((runner) => sourceOf(runner) ?? []));
  const named = [...sources].flatMap((source) =>
    echoesOf(NAMING[source], text).map(
      ([, name = "", line = ""]): Task => ({ source, name, lines: [line], needs: [], partial: source !== "package" }),
    ),
  );
  const source = sourceOf(first);
  const [name, ...others] = runners.flatMap(tasksOf);
  // An echo without a name can be placed only where one task ran, and no file was shown.
  if (named.length > 0 || !source || !name || others.length > 0 || segments.some(showsFile)) return named;
  const isRecipe = source === "make" || source === "just";
  const lines = isRecipe ? recipeLines(text) : echoesOf(BARE[source], text).map(([, line = ""]) => line);
  // Bun's further echoes are those of the scripts that the first one names.
  const isWhole = source === "package" && first.after !== "|";
  return lines.length > 0
    ? [{ source, name, lines: isWhole ? lines.slice(0, 1) : lines, needs: [], partial: !isWhole }]
    : [];
}

/** The commands that the scripts of a git hook echoed. */
export function echoedCommands(output: string): string[] {
  const text = readable(output).replaceAll("\r", "");
  return [BARE.package, NAMING.package].flatMap((echo) => echoesOf(echo, text).map((match) => match.at(-1) ?? ""));
}

export function sourceOf(runner: Segment): TaskSource | undefined {
  return programNamed(actionOf(runner).program).tasks?.from;
}

function showsFile(segment: Segment): boolean {
  return segment.before !== "|" && hasRole(segment, "reader");
}

function echoesOf(echo: RegExp | undefined, text: string): RegExpExecArray[] {
  return echo ? [...text.matchAll(echo)].slice(0, MAX_ECHOES) : [];
}

/** The first line, and those that start with a program of the table or of the project. */
function recipeLines(text: string): string[] {
  return echoesOf(MAY_BE_A_COMMAND, text).flatMap(({ 0: line, 1: program = "", index }) => {
    const isKnown = program.startsWith("./") || "files" in programNamed(program);
    return index === 0 || isKnown ? line : [];
  });
}
