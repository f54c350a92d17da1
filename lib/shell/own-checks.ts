// A project's own checks: what its tasks run, and the programs that they show to be checks though no table lists them.
import { flatMap, groupBy } from "../util/collections.ts";
import { memoize } from "../util/memoize.ts";
import { actionOf, hasRole, innerInvocations } from "./action.ts";
import { argumentsOf, optionValue } from "./arguments.ts";
import { checksOf, isFormatter, kindsInName, runsNothing, signatureOf, tasksOf } from "./checks.ts";
import { sourceOf } from "./echoes.ts";
import type { CheckKind, Role } from "./programs.ts";
import { isLook, workIn } from "./roles.ts";
import { decidingSegments, type Learnt } from "./run.ts";
import { type Invocation, type Segment, segmentsOf } from "./segments.ts";
import type { Task } from "./task-files.ts";

/** What a task or a command comes to. */
interface Reading {
  kinds: CheckKind[];
  /** It also does something that is not known to be a check. */
  doesMore: boolean;
}

/** A task's use of a program that the table does not list. */
interface Use {
  signature: string;
  options: string[];
  /** Absent where it is no check there. */
  kind?: CheckKind;
}

/** With one of these, the task is that of another package or file. */
const ELSEWHERE = "-F --filter -w --workspace workspace -f --file --justfile --taskfile";
const IN_EVERY_PACKAGE = /^(?:-r|--recursive|-ws|--workspaces)$/;
/** Such a task may build on its way, but is not run to check anything. */
const NO_CHECK = /^(?:pre|post)?(?:start|run|dev|serve|watch|deploy|release|publish|install|setup|clean)\b|:watch$/;
const SOUNDS_LIKE_LINT = /lint|check/i;
const CHORES: Role[] = ["housekeeping", "remover", "swapsFiles"];
const MAX_DEPTH = 6;
/** Bounds the work on a generated Makefile, or on tasks that call one another in a circle. */
const MAX_STEPS = 300;
const UNKNOWN: Reading = { kinds: [], doesMore: true };

/** Whether the project's tasks could tell anything of a segment. Most need no file to be read. */
export function mayBeOwnCheck(segment: Segment): boolean {
  return actionOf(segment).isTask || unlistedIn(segment) !== undefined;
}

/** The checks that a segment makes by these tasks, of which the first of a name counts. Nothing if they add nothing. */
export function learnFrom(tasks: Task[], segment: Segment): Learnt {
  if (tasks.length === 0 || runsNothing(segment)) return [];
  const listed = checksOf(segment);
  const named = listed.flatMap(({ kind, presumed }) => (presumed ? [] : kind));
  const { kinds, doesMore } = read(segment, tasks, 0, { left: MAX_STEPS });
  if (listed.length === 0 && (doesMore || NO_CHECK.test(actionOf(segment).verb ?? ""))) return [];
  if (kinds.length === 0 || (kinds.length === listed.length && listed.every(({ kind }) => kinds.includes(kind))))
    return [];
  const isSole = kinds.length === 1 && !doesMore;
  const checks = kinds.map((kind) => ({ kind, presumed: !isSole && !named.includes(kind) }));
  return [{ command: signatureOf(segment), checks }];
}

function read(segment: Segment, tasks: Task[], depth: number, steps: { left: number }): Reading {
  if (depth > MAX_DEPTH || steps.left-- <= 0) return UNKNOWN;
  const readLine = (line: string): Reading[] => stepsOf(line).map((step) => read(step, tasks, depth + 1, steps));
  const readTask = (task: Task, level: number): Reading => {
    if (level > MAX_DEPTH || steps.left-- <= 0) return UNKNOWN;
    const needed = task.needs.map((name) => {
      const other = taskNamed(tasks, task.source, name);
      return other ? readTask(other, level + 1) : { kinds: kindsInName(name), doesMore: true };
    });
    const body = merged([...needed, ...flatMap(task.lines, readLine)]);
    const doesMore = body.doesMore || task.partial === true;
    // A catch-all's name is only a guess at what it runs.
    const byName = kindsInName(task.name);
    return merged([{ kinds: byName.length === 1 || doesMore ? byName : [], doesMore }, body]);
  };

  if (hasRole(segment, "runsScripts")) return merged(flatMap(scriptsRunBy(segment, tasks), readLine));
  const defined = isElsewhere(segment) ? [] : tasksOf(segment).map((name) => taskNamed(tasks, sourceOf(segment), name));
  if (defined.length > 0 && defined.every((task) => task !== undefined)) {
    return merged(defined.map((task) => readTask(task, depth)));
  }
  const listed = checksOf(segment);
  if (listed.length > 0)
    return { kinds: listed.map(({ kind }) => kind), doesMore: listed.some(({ presumed }) => presumed) };
  const kind = kindByUse(segment, tasks);
  return kind ? { kinds: [kind], doesMore: false } : { kinds: [], doesMore: !isChore(segment) };
}

function merged(readings: Reading[]): Reading {
  return {
    kinds: [...new Set(flatMap(readings, ({ kinds }) => kinds))],
    doesMore: readings.some(({ doesMore }) => doesMore),
  };
}

function taskNamed(tasks: Task[], source: Task["source"] | undefined, name: string): Task | undefined {
  return tasks.find((task) => task.name === name && task.source === source);
}

function isElsewhere(segment: Segment): boolean {
  return optionValue(segment, ELSEWHERE) !== undefined || segment.args.some((arg) => IN_EVERY_PACKAGE.test(arg));
}

/** A part whose failure the task would swallow, as in `eslint . || true`, checks nothing. */
function stepsOf(line: string): Segment[] {
  const segments = segmentsOf(line.replace(/\|\| *exit(?: [1-9$]\S*)?$/, ""));
  const deciding = decidingSegments(segments, {});
  return workIn(segments).filter((segment) => deciding.has(segment));
}

function isChore(segment: Segment): boolean {
  return isLook(segment) || CHORES.some((role) => hasRole(segment, role)) || isFormatter(actionOf(segment).name);
}

/** The command lines of `run-s lint "test:*"` and `concurrently "npm:lint" "tsc -b"`. */
function scriptsRunBy(segment: Segment, tasks: Task[]): string[] {
  return actionOf(segment).operands.flatMap((operand) => {
    const [start = "", rest] = operand.replace(/^(?:p?npm|yarn|bun):/, "").split("*");
    const fits = (name: string): boolean => (rest === undefined ? name === start : name.startsWith(start));
    const scripts = tasks.filter(({ source, name }) => source === "package" && fits(name));
    return scripts.length > 0 ? scripts.map(({ name }) => `npm run ${name}`) : operand;
  });
}

/** The program or script that a segment comes down to, if the table knows nothing of it. */
function unlistedIn(segment: Segment): Invocation | undefined {
  const invocation = innerInvocations(segment).at(-1) ?? segment;
  const { row } = actionOf(invocation);
  const isKnown = row.roles.length > 0 || row.check || row.tasks || row.job || row.wraps;
  return isKnown || !/^\w/.test(invocation.program) ? undefined : invocation;
}

/** One program may serve several tasks, so the use with the most similar options decides. */
function kindByUse(segment: Segment, tasks: Task[]): CheckKind | undefined {
  const invocation = unlistedIn(segment);
  const uses = invocation && usesIn(tasks).get(signatureOf(invocation));
  if (!invocation || !uses) return undefined;
  const given = optionsOf(invocation);
  const distance = ({ options }: Use): number =>
    options.filter((one) => !given.includes(one)).length + given.filter((one) => !options.includes(one)).length;
  const least = Math.min(...uses.map(distance));
  const [kind, ...others] = new Set(uses.filter((use) => distance(use) === least).map((use) => use.kind));
  return others.length === 0 ? kind : undefined;
}

const usesIn = memoize((tasks: Task[]) =>
  groupBy(flatMap(tasks.slice(0, MAX_STEPS), usesOf), ({ signature }) => signature),
);

/** In a task named after a check, a program is that check if it does all the work, or if its own name says so too. */
const usesOf = memoize((task: Task): Use[] => {
  const steps = flatMap(task.lines.slice(0, MAX_STEPS), stepsOf).filter((step) => !isChore(step));
  const byName = kindsInName(task.name);
  const named = byName.length === 1 ? byName[0] : undefined;
  const checksSomething = byName.length > 0 || task.source === "hook";
  const rivals = steps.filter((step) => checksOf(step).every(({ kind }) => kind === named));
  return steps.flatMap((step) => {
    const invocation = checksOf(step).length === 0 ? unlistedIn(step) : undefined;
    if (!invocation) return [];
    const signature = signatureOf(invocation);
    const said = kindsInName(signature)[0] ?? (SOUNDS_LIKE_LINT.test(signature) ? "lint" : undefined);
    const kind = (rivals.length === 1 ? named : undefined) ?? (checksSomething ? said : undefined);
    // That a hook or a catch-all runs it as well says nothing against its being a check.
    return kind || named || !checksSomething ? { signature, options: optionsOf(invocation), kind } : [];
  });
});

function optionsOf(invocation: Invocation): string[] {
  return argumentsOf(invocation).options.map(({ name }) => name);
}
