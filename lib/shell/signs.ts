// What tools print when they fail and when they pass. A runner's own wording stands in its row of the program table,
// and here is what several share. All are tried on any output, since a task hides which runner it starts.
// A pattern for failure must not fit what a passing run may log, such as `0 failed` or `Error: expected`. Patterns are
// matched against the start of each line, without its indent.
import { stripEscapes } from "../util/text.ts";
import { COLON, dotnetSummary, ERROR, errorCount, FATAL } from "./languages.ts";
import { type CheckKind, checkers } from "./programs.ts";

/** `compile` is a compiler's complaint, which any kind of check can end in. `task` is a task runner's. */
export type Sign = Exclude<CheckKind, "build"> | "compile" | "task" | "crash";

const FAILING: Record<Sign, RegExp[]> = {
  tests: [
    /(?:--- )?FAIL(?:ED)?(?::|\s|$)/, // go, jest, vitest, pytest, unittest
    /(?:Tests?|Test Files|Test Suites):? .{0,40}\b[1-9]\d* failed/, // jest, vitest, pest
    /(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)*(?: in \d|$)(?<!errors?)/, // pytest, playwright
    /[1-9]\d* (?:fail|failing)$/, // bun, mocha
    /not ok \d+ (?!.*# TODO)/, // TAP
    /(?:\d+ \w+, )+(?:[1-9]\d* failures?|0 failures, [1-9]\d* (?:errors?|invalid))/, // RSpec, Minitest, ExUnit, bats
    /(?:(?:Results?|Summary|Total|RESULTS?)\b.{0,60}|\d+ passed[,;|] +)\b[1-9]\d* failed|(?:Tests )?[Ff]ailed: +[1-9]\d*$/, // home-made runners
    new RegExp(dotnetSummary("[1-9]\\d*")),
  ],
  compile: [
    /(?:vet: )?\S+\.go:\d+:\d+: |go: (?:cannot|go\.mod file not found|updates to go\.mod needed)/,
    /FAIL\s+\S+ \[(?:build|setup) failed\]/, // go test
    /\S+:\d+(?::\d+)?: (?:fatal )?error\b/, // gcc, clang, javac, swift, mypy
    /.{0,300}\berror (?:TS|CS|FS|BC|MSB|NU|NETSDK|LNK|C)\d{3,5}:/, // tsc, .NET, MSVC
    /error: .{1,200}\n +--> |error(?:\[E\d+\]:|: could not compile|: aborting due to|: linking with)/, // rustc
    /[1-9]\d* errors?(?: generated\.)?$|collect2: error|.{0,200}: undefined reference to |ninja: build stopped|CMake Error/,
    /\[ERROR\] (?:COMPILATION ERROR|\S+:\[\d+,\d+\])|e: \S+\.kts?:/, // Maven, Kotlin
    /== Compilation error|Compilation failed due to warnings/, // Elixir
    /Failed to compile|Type error: |\*\* BUILD FAILED \*\*|error during build|✘ \[ERROR\]|ERROR in \S+|(?:> )?Build (?:error occurred|failed|FAILED)/,
    /(?:PHP )?Parse error: |ERROR: failed to (?:solve|build)/,
    new RegExp(`\\S+(?::\\d+(?::\\d+)?|\\(\\d+,\\d+\\))${COLON} ?(?:${ERROR}|${FATAL})(?: [A-Z]+\\d+)?${COLON}`),
    new RegExp(errorCount("[1-9]\\d*")),
  ],
  types: [
    /Found [1-9]\d* (?:errors? in |diagnostics?)|[1-9]\d* errors?, \d+ warnings?/, // tsc, mypy, ty, pyright
  ],
  lint: [/Found [1-9]\d* errors?\.$/], // Biome, Ruff
  task: [
    /npm (?:ERR!|error) |ELIFECYCLE|ERR_PNPM_|error Command failed with exit code|error: script ".{1,80}" exited/,
    /(?:g|mingw32-)?make(?:\[\d+\])?[ \u00a0]?[:：] ?\*\*\* |error: Recipe \S+ failed|task: Failed to run task|rake aborted!/,
    /(?:mise |\[\S+\] )?ERROR (?:task failed|no task|\S+ exited with)|ERROR +run failed|Script \S.{0,200} returned with error/,
    /(?:\[INFO\] )?BUILD FAIL(?:URE|ED)|FAILURE: Build failed|\[ERROR\] (?:Failed to execute goal|\[Help 1\])|\*\* \(Mix\) /,
  ],
  crash: [
    /Error response from daemon: |Cannot connect to the Docker daemon|ERROR: (?:Could not|No matching distribution)/,
    /psql:\S{1,200}:\d+: ERROR: |│ Error: |! +==> Fatal error occurred/, // psql, Terraform, TeX
    /Traceback \(most recent call last\):|(?:Syntax|Indentation|ModuleNotFound)Error: /,
    /File ".{1,300}", line \d+.{0,200}\n(?: .{0,300}\n){0,4}[\w.]{1,80}(?:Error|Exception)\b/, // a traceback's end
    /panic: |thread '.{1,200}panicked at |Segmentation fault|exit status [1-9]\d*$/,
    /Exception in thread "|Unhandled exception\. |(?:PHP )?Fatal error: |\*\* \([A-Z][\w.]*Error\) /,
    /Node\.js v\d+\.\d+\.\d+$|Error(?: \[ERR_\w+\])?: Cannot find (?:module|package)|\S+\.rb:\d+:in .{1,300}\([A-Z][\w:]+\)$/,
  ],
};

const PASSING: Record<CheckKind, RegExp[]> = {
  tests: [
    /PASS$|OK(?: \(.{1,80}\))?$|(?:\d+ \w+, )+0 failures|(?:\[INFO\] )?BUILD SUCCESS/,
    /(?:Tests?:? +|=+ )?(?:\d+ skipped, )?[1-9]\d* (?:passed|passing)\b/,
    new RegExp(dotnetSummary("0")),
  ],
  build: [/(?:\[INFO\] )?BUILD SUCCESS|(?:✓ )?(?:built in \d|Compiled successfully)/, new RegExp(errorCount("0"))],
  types: [/0 errors, |Found 0 errors/],
  lint: [],
};

/** The kind of check whose runners add their own wording to a sign. */
const KIND_OF_SIGN: Partial<Record<Sign, CheckKind>> = {
  tests: "tests",
  compile: "build",
  types: "types",
  lint: "lint",
};

/** A summary stands at either end of a long output, so its middle is not read. */
const READ_OF_EACH_END = 40_000;
/**
 * The indent, and the label that a task runner puts before each line: `[lint] `, `web:test: `, `web test: `. The patterns
 * are tried after the whole indent alone. The label is captured only because V8 then compiles them once, and
 * not again for each way past it.
 */
const LINE_START = String.raw`^[ \t]{0,16}(?!(?<![ \t]{16})[ \t])(\[[a-z][\w:.-]{0,40}\] {1,8}|[\w@/.-]{1,60}[: ](?:test|build|lint|typecheck)[\w:-]{0,20}: {1,8})?`;

const compiled = new Map<RegExp[], RegExp>();

function anyOf(shared: RegExp[], kind: CheckKind | undefined, column: "fails" | "passes"): RegExp {
  let pattern = compiled.get(shared);
  if (!pattern) {
    const own = kind ? checkers(kind).flatMap((row) => row[column] ?? []) : [];
    pattern = new RegExp(`${LINE_START}(?:${[...shared, ...own].map(({ source }) => source).join("|")})`, "m");
    compiled.set(shared, pattern);
  }
  return pattern;
}

/** An output as the signs are looked for in it. */
export function readable(output: string): string {
  if (output.length <= 2 * READ_OF_EACH_END) return stripEscapes(output);
  return stripEscapes(`${output.slice(0, READ_OF_EACH_END)}\n${output.slice(-READ_OF_EACH_END)}`);
}

export function showsFailure(text: string, ...signs: Sign[]): boolean {
  return signs.some((sign) => anyOf(FAILING[sign], KIND_OF_SIGN[sign], "fails").test(text));
}

/** Whether a check got as far as finding something wrong with the code. */
export function showsRedCheck(text: string): boolean {
  return showsFailure(text, "tests", "compile", "types", "lint");
}

export function showsPass(text: string, kind: CheckKind): boolean {
  return anyOf(PASSING[kind], kind, "passes").test(text);
}
