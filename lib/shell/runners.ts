// Which commands are checks. To teach afteraction a tool, add its name here and what it prints to `signs.ts`.
import { type Action, actionOf, TASK_RUNNERS } from "./action.ts";
import type { Invocation } from "./segment.ts";

export type CheckKind = "tests" | "build" | "types" | "lint";

/** By program, or by program and subcommand. */
const TOOLS: Record<CheckKind, string> = {
  tests: `jest, vitest, mocha, ava, tap, jasmine, karma, node --test, tsx --test, playwright test, cypress run, ng test,
    pytest, unittest, nose2, tox, nox, go test, gotestsum, cargo test, cargo nextest, dotnet test, rspec, cucumber,
    rails test, phpunit, pest, paratest, mix test, ctest, bats, swift test, bazel test, flutter test, dart test,
    Invoke-Pester`,
  build: `go build, go install, cargo build, dotnet build, dotnet publish, msbuild, mix compile, javac, kotlinc, rustc,
    gcc, g++, cc, c++, clang, clang++, ninja, xcodebuild, swift build, zig build, bazel build, webpack, rollup, esbuild,
    tsup, vite build, next build, nuxt build, astro build, ng build, docker build, py_compile, compileall`,
  types: `tsc, tsgo, vue-tsc, svelte-check, astro check, mypy, pyright, basedpyright, ty, cargo check, mix dialyzer,
    phpstan, psalm, srb, steep, deno check`,
  lint: `eslint, oxlint, stylelint, prettier, biome check, biome lint, biome ci, next lint, ng lint, ruff check, flake8,
    pylint, black, isort, pre-commit, golangci-lint run, go vet, staticcheck, cargo clippy, rubocop, standardrb, phpcs,
    mix credo, checkstyle, ktlint, swiftlint, clang-tidy, cppcheck, shellcheck, markdownlint, yamllint, hadolint,
    actionlint, dart analyze, flutter analyze, Invoke-ScriptAnalyzer`,
};
const KIND_OF_TOOL = new Map(
  Object.entries(TOOLS).flatMap(([kind, tools]) =>
    tools.split(/,\s+/).map((tool) => [tool, kind as CheckKind] as const),
  ),
);

/** A formatter is a check only when it is asked to change nothing. */
export const FORMATTER = /^(?:prettier|black|isort|gofmt|rustfmt|pint|clang-format|\S+ (?:fmt|format))$/;
const CHANGES_NOTHING = /^(?:--check(?:-\w+)?|--verify-no-changes|--dry-run|--test)$/;

/** The words in the name of a project's own task or script. The first row that fits decides. */
const TASK_WORDS: [RegExp, CheckKind[]][] = [
  [/ (?:watch|dev|serve|setup|clean|install|generate|harness|data|server) /, []],
  [/ (?:typecheck|type check|check types|types|tsc|mypy|pyright|dialyzer) /, ["types"]],
  [
    / (?:lint|eslint|clippy|vet|credo|rubocop|checkstyle|(?:fmt|format|spotless) check|check (?:fmt|format)) /,
    ["lint"],
  ],
  [/^ t $| (?:tests?|specs?|unit|e2e|pytest|vitest|jest|coverage) /, ["tests"]],
  [/ (?:build|compile|assemble) /, ["build"]],
  [/^ (?:check|ci|verify|validate|precommit|pre commit|qa)(?: all)? $/, ["tests", "types", "lint"]],
];

/** The build tools of the JVM take several goals, and their later ones run the tests too. */
const WITH_GOALS = /^(?:mvn|gradle|sbt)$/;
const GOALS_WITH_TESTS = /^(?:package|install|verify|build)$/;
const SKIPS_TESTS = /skipTests|test\.skip|^-x$/;

const COMPILES_ONLY = new Map([
  ["go test", "-c"],
  ["cargo test", "--no-run"],
]);
const RUNS_NOTHING = /^(?:--help|-h|--version|--init|--list|--listTests|--collect-only|--co|--showConfig|--watch)$/;

/** The kinds of check that a command makes. A catch-all task such as `make check` may make any of several. */
export function checkKindsOf(invocation: Invocation): CheckKind[] {
  const { args } = invocation;
  if (args.some((arg) => RUNS_NOTHING.test(arg))) return [];
  const action = actionOf(invocation);
  const { name, program, verb, operands } = action;
  if (FORMATTER.test(name)) return args.some((arg) => CHANGES_NOTHING.test(arg)) ? ["lint"] : [];
  if (args.some((arg) => arg === COMPILES_ONLY.get(name))) return ["build"];
  if (program === "cmake") return args.includes("--build") ? ["build"] : [];
  if (program === "make" && !verb) return ["build"];
  if (WITH_GOALS.test(program))
    return [...new Set([verb ?? "", ...operands].flatMap((goal) => kindsOfGoal(goal, args)))];
  const kind = KIND_OF_TOOL.get(name) ?? KIND_OF_TOOL.get(program);
  return kind ? [kind] : kindsOfTask(action);
}

function kindsOfGoal(goal: string, args: string[]): CheckKind[] {
  if (!GOALS_WITH_TESTS.test(goal)) return kindsInName(goal);
  return args.some((arg) => SKIPS_TESTS.test(arg)) ? ["build"] : ["build", "tests"];
}

function kindsOfTask({ program, verb = "", operands }: Action): CheckKind[] {
  if (program === "npm" && verb === "ci") return [];
  if (TASK_RUNNERS.has(program) || program === "mix") {
    const tool = KIND_OF_TOOL.get(`${verb} ${operands[0]}`) ?? KIND_OF_TOOL.get(verb);
    return tool ? [tool] : kindsInName(verb.replace(/^.*\/|^deps\..*/, ""));
  }
  const script = /\.\w{1,4}$/.test(verb) || verb === "artisan" ? verb : program;
  if (/^(?:manage\.py|artisan)$/.test(script)) return operands[0] === "test" ? ["tests"] : [];
  if (/^(?:run[-_]?(?:all[-_])?tests?|tests?)\.\w+$|[._](?:test|spec)\.\w+$/.test(script)) return ["tests"];
  return /^(?:lint|build|typecheck|check|ci)\.(?:sh|ps1)$/.test(script)
    ? kindsInName(script.replace(/\.\w+$/, ""))
    : [];
}

function kindsInName(task: string): CheckKind[] {
  const words = ` ${task.replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z\d]+/g, " ").toLowerCase()} `;
  return TASK_WORDS.find(([pattern]) => pattern.test(words))?.[1] ?? [];
}
