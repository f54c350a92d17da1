// What a command does, in a form that is the same however it is spelled: `python3 -m pytest -q` is `pytest`.

import { memoize, memoizeLatest } from "../util/memoize.ts";
import { argumentsOf } from "./arguments.ts";
import { type Program, programNamed, type Role } from "./programs.ts";
import { type Invocation, MAX_MEMOIZED_SEGMENTS, programName } from "./segment.ts";

export interface Action {
  /** The program with its subcommand, task or script: `git commit`, `npm test`, `python seed.py`. */
  name: string;
  program: string;
  /** Its subcommand, task or script. */
  verb?: string;
  /** The verb is a task that the project defines. */
  isTask: boolean;
  /** The rest of its arguments that are neither options nor their values. */
  operands: string[];
  row: Program;
}

/** Far more programs inside one another than anyone writes. */
const MAX_INNER = 4;

export const actionOf = memoizeLatest(MAX_MEMOIZED_SEGMENTS, describe);

function describe(invocation: Invocation): Action {
  const [first, ...others] = innerInvocations(invocation);
  const { row, name, task, inner, operands: all } = argumentsOf(invocation);
  const isCutOff = others.length + 1 === MAX_INNER;
  if (first && inner?.how === "module" && !isCutOff) return actionOf(first);
  const [program = "", ...subcommands] = name;
  const operands = all.filter((operand) => operand !== "-");
  const script = inner?.how === "script" ? programName(operands.shift() ?? "") : undefined;
  // `pnpm turbo run build` is a build.
  const delegated = first && task !== undefined && isTaskRunner(first.program) ? argumentsOf(first) : undefined;
  const verb = delegated?.task ?? task ?? script ?? (subcommands.join(" ") || undefined);
  return {
    name: verb ? `${program} ${verb}` : program,
    program,
    verb,
    isTask: task !== undefined,
    operands: delegated?.operands ?? operands,
    row,
  };
}

/**
 * The programs that a command runs besides its own, outermost first: a module (`python -m pip`), a script
 * (`bash deploy.sh`) or an installed program (`pnpm prisma`). Wrappers are not among them: a segment has shed those.
 */
export const innerInvocations = memoize((invocation: Invocation): Invocation[] => {
  const found: Invocation[] = [];
  for (let outer = innerOf(invocation); outer && found.length < MAX_INNER; outer = innerOf(outer)) found.push(outer);
  return found;
});

function innerOf(invocation: Invocation): Invocation | undefined {
  const { row, inner } = argumentsOf(invocation);
  if (!inner || inner.how === "wrapped") return undefined;
  const { args, dialect } = invocation;
  const program = programName(inner.path);
  return inner.how !== "task" || mayBeInstalled(program, row)
    ? { program, args: args.slice(inner.at + 1), dialect }
    : undefined;
}

/** `pnpm test` and `pnpm make` run a task, and not the system's program of that name. */
function mayBeInstalled(name: string, runner: Program): boolean {
  const { files, check, roles, wraps, evaluates } = programNamed(name);
  if (files) return files === runner.files;
  return check !== undefined || (roles.length === 0 && !wraps && !evaluates);
}

export function hasRole(invocation: Invocation, role: Role): boolean {
  return actionOf(invocation).row.roles.includes(role);
}

export function isTaskRunner(program: string): boolean {
  return programNamed(program).tasks !== undefined;
}

/** The arguments that are neither options nor their values, as written and with the subcommands. */
export function operandsOf(invocation: Invocation): string[] {
  return argumentsOf(invocation).words.flatMap(({ text, part }) => (part === "value" ? [] : text));
}
