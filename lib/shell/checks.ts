// The tests, builds, type checks and lints in a command line, and how each came out.
import { flatMap } from "../util/collections.ts";
import { memoize, once } from "../util/memoize.ts";
import { actionOf, hasRole, innerInvocations } from "./action.ts";
import { judgeChecks, type Status } from "./check-status.ts";
import { type CheckKind, checkerNames, lists, programNamed } from "./programs.ts";
import { type Learnt, memoizeByRun, type Run } from "./run.ts";
import { type Dialect, type Invocation, type Segment, segmentsOf } from "./segments.ts";

export type { CheckKind } from "./programs.ts";

export interface Check {
  kind: CheckKind;
  /** The same however it was spelled: `go test`, `npm lint`, `pytest`. */
  name: string;
  segment: Segment;
  /** The files, packages and test names that it was narrowed to. */
  targets: string[];
  narrowed: boolean;
  /** It is one of several that a task such as `make check` makes or may make, so the task can fail without it. */
  presumed: boolean;
}

export interface CheckResult extends Check {
  status: Status;
}

/** Operands that narrow nothing. */
const EVERYTHING = /^(?:\.|\.\/|\.\/\.\.\.|all|run|check|analy[sz]e|discover|tests?\/?|spec\/?|src\/?|\w+=.*)$/;
/** The options by which runners customarily select tests. A task passes them on to a runner that the line does not name. */
const SELECTS = "-k -t -run --grep --filter --tests --only -Dtest --testNamePattern --test-name-pattern --package -pl";
const RUNS_NOTHING =
  /^(?:--help|-h|--version|--init|--list|--listTests|--list-tests|--listFiles|--markers|--fixtures|--collect-only|--co|--showConfig|--watch|-list|-version|-show[A-Za-z]+s)$/;
/** With one of these a formatter is a check. */
const CHANGES_NOTHING = /^(?:--check(?:-\w+)?|--verify-no-changes|--dry-run|--test)$/;

/** The words in the name of a project's own task or script. The first row that fits decides. */
const taskWords = once((): [RegExp, CheckKind[]][] => [
  [/ (?:watch|dev|serve|setup|clean|install|generate|harness|data|server) /, []],
  [new RegExp(` (?:typecheck|type check|check types|types|${checkerNames("types")}) `), ["types"]],
  [new RegExp(` (?:lint|vet|(?:fmt|format|spotless) check|check (?:fmt|format)|${checkerNames("lint")}) `), ["lint"]],
  [new RegExp(`^ t $| (?:tests?|specs?|unit|e2e|coverage|${checkerNames("tests")}) `), ["tests"]],
  [/ (?:build|compile|assemble) /, ["build"]],
  [/^ (?:check|ci|verify|validate|precommit|pre commit|qa)(?: all)? $/, ["tests", "types", "lint"]],
]);
const TEST_SCRIPT = /^(?:run[-_]?(?:all[-_])?tests?|tests?)\.\w+$|[._](?:test|spec)\.\w+$/;
const CHECK_SCRIPT = /^(lint|build|typecheck|check|ci)\.(?:sh|ps1)$/;

const SKIPS_TESTS = /skipTests|test\.skip|^-x$/;

/** A first operand that is a subcommand, and no file or customary folder. */
const SUBCOMMAND = /^(?!(?:src|lib|apps?|tests|docs|packages|scripts|source|content)$)[a-z][a-z:-]*$/;

/** Given a call's `learnt`, it knows the project's own checks too. */
export function checksIn(command: string, dialect?: Dialect, learnt?: Learnt): Check[] {
  return flatMap(segmentsOf(command, dialect), (segment) => checksAmong(learnt, segment));
}

/** By the table of programs and the names of tasks alone. Where there is a call, `checksAmong` knows more. */
export const checksOf = memoize((segment: Segment): Check[] => {
  const kinds = checkKindsOf(segment);
  const presumed = kinds.length > 1 && !runsGoals(segment);
  const made = kinds.map((kind) => ({ kind, presumed }));
  return describe(segment, made);
});

/** The checks that a segment makes, given the `learnt` of its call. */
export function checksAmong(learnt: Learnt | undefined, segment: Segment): Check[] {
  const made = learnt?.find(({ command }) => command === signatureOf(segment))?.checks;
  return made && !runsNothing(segment) ? describe(segment, made) : checksOf(segment);
}

/** What a project's check is known by: a task's name, or a program with its subcommand and any `--check`. */
export function signatureOf(invocation: Invocation): string {
  const { name, isTask, operands } = actionOf(invocation);
  if (isTask) return name;
  const subcommand = operands.slice(0, 1).filter((operand) => SUBCOMMAND.test(operand));
  return [name, ...subcommand, ...invocation.args.filter((arg) => CHANGES_NOTHING.test(arg))].join(" ");
}

export function runsNothing({ args }: Invocation): boolean {
  return args.some((arg) => RUNS_NOTHING.test(arg));
}

function describe(segment: Segment, made: Pick<Check, "kind" | "presumed">[]): Check[] {
  if (made.length === 0) return [];
  const { name, operands, row } = actionOf(segment);
  const own = row.check ? [] : signatureOf(segment).split(" ");
  const isTarget = (operand: string): boolean => !EVERYTHING.test(operand) && !own.includes(operand);
  const files = hasRole(segment, "goals") ? [] : operands.filter(isTarget);
  const targets = [...new Set([...files, ...selectedBy(segment)])];
  return made.map(({ kind, presumed }) => ({ kind, name, segment, targets, narrowed: targets.length > 0, presumed }));
}

function selectedBy(segment: Segment): string[] {
  const { selects = SELECTS } = actionOf(segment).row;
  return segment.args.flatMap((arg, at) => {
    const [option = "", value] = arg.split(/[=:](.*)/s);
    return lists(selects, option) ? (value ?? segment.args[at + 1] ?? []) : [];
  });
}

/** The kinds of check that a command makes. A catch-all task such as `make check` may make any of several. */
function checkKindsOf(invocation: Invocation): CheckKind[] {
  const { args } = invocation;
  if (runsNothing(invocation)) return [];
  const { name, program, verb, isTask, operands, row } = actionOf(invocation);
  if (isFormatter(name)) return args.some((arg) => CHANGES_NOTHING.test(arg)) ? ["lint"] : [];
  if (row.buildsOnly && args.includes(row.buildsOnly)) return ["build"];
  if (runsGoals(invocation) && verb) {
    return [...new Set([verb, ...operands].flatMap((goal) => kindsOfGoal(goal, invocation)))];
  }
  if (row.check) return [row.check];
  // A task or a script may be named after a tool: `npm run vitest`, `php artisan test`.
  const tool = isTask ? { program: verb ?? "", args: operands } : innerInvocations(invocation).at(-1);
  const kind = tool && actionOf(tool).row.check;
  if (kind) return [kind];
  if (isTask) return [...new Set(tasksOf(invocation).flatMap((task) => kindsInName(task.replace(/^.*\//, ""))))];
  if (row.tasks) return verb ? [] : kindsInName(row.tasks.byDefault ?? "");
  const script = verb && /\.\w{1,4}$/.test(verb) ? verb : program;
  return TEST_SCRIPT.test(script) ? ["tests"] : kindsInName(CHECK_SCRIPT.exec(script)?.[1] ?? "");
}

/** The project's tasks that a command names. `make` takes several. */
export function tasksOf(invocation: Invocation): string[] {
  const { isTask, verb = "", operands } = actionOf(invocation);
  if (!isTask) return [];
  return hasRole(invocation, "goals") ? [verb, ...operands.filter((operand) => !operand.includes("="))] : [verb];
}

/** Whether the action of this name rewrites the code's layout, unless it is asked only to check. */
export function isFormatter(name: string): boolean {
  return /^\S+ (?:fmt|format)$/.test(name) || programNamed(name).roles.includes("formatter");
}

/** Goals that the tool defines, as Maven's are. Those of `make` are the project's tasks. */
function runsGoals(invocation: Invocation): boolean {
  return hasRole(invocation, "goals") && !actionOf(invocation).row.tasks;
}

function kindsOfGoal(goal: string, invocation: Invocation): CheckKind[] {
  // A setting such as `ENABLE_TESTS=YES` is no goal.
  if (goal.includes("=")) return [];
  if (!lists(actionOf(invocation).row.buildsAndTests, goal)) return kindsInName(goal);
  return invocation.args.some((arg) => SKIPS_TESTS.test(arg)) ? ["build"] : ["build", "tests"];
}

/** The kinds of check that the name of a task speaks of: several for a catch-all such as `validate`. */
export function kindsInName(task: string): CheckKind[] {
  if (!task) return [];
  const words = ` ${task.replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z\d]+/g, " ").toLowerCase()} `;
  return taskWords().find(([pattern]) => pattern.test(words))?.[1] ?? [];
}

/** Callers share the result, so it must not be changed. */
export function checkResults(run: Run): CheckResult[] {
  const segments = segmentsOf(run.command, run.dialect);
  return segments.some((segment) => checksAmong(run.learnt, segment).length > 0) ? judged(run, segments) : [];
}

const judged = memoizeByRun((run, segments) => {
  const results = flatMap(segments, (segment) => checksAmong(run.learnt, segment)).map(unjudged);
  judgeChecks(results, segments, run);
  return results;
});

export function unjudged({ kind, name, segment, targets, narrowed, presumed }: Check): CheckResult {
  return { kind, name, segment, targets, narrowed, presumed, status: "unknown" };
}
