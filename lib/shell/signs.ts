// What tools print when they fail and when they pass. A row must not fit what a passing run may log, such as `0 failed`
// or `Error: expected`. Rows are matched against the start of each line, without its indent.
import { stripEscapes } from "../text/clean.ts";
import type { CheckKind } from "./runners.ts";

/** `compile` is a compiler's complaint, which any kind of check can end in. `task` is a task runner's. */
export type Sign = Exclude<CheckKind, "build"> | "compile" | "task" | "crash";

const FAILING: Record<Sign, RegExp[]> = {
  tests: [
    /(?:--- )?FAIL(?:ED)?(?::|\s|$)/, // go, jest, vitest, pytest, unittest
    /(?:Tests?|Test Files|Test Suites):? .{0,40}\b[1-9]\d* failed/, // jest, vitest, pest
    /(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)*(?: in \d|$)(?<!errors?)/, // pytest, playwright
    /[1-9]\d* (?:fail|failing)$|\(fail\) /, // bun, mocha
    /[#ℹ] fail [1-9]|not ok \d+ (?!.*# TODO)|✖ failing tests/, // node, TAP
    /ERROR (?:collecting |\S+\.py\b)|!+ Interrupted: \d+ errors? /, // pytest
    /test result: FAILED|test \S+ \.\.\. FAILED|error: test failed/, // cargo
    /(?:\[\w+\] +)?Tests run: \d+, +Failures: (?:[1-9]|0, Errors: [1-9])|\d+ tests completed, [1-9]/, // JUnit, Gradle
    /Failed! +- Failed:|Test Run Failed|Test summary: .{0,20}failed: [1-9]/, // dotnet
    /(?:\d+ \w+, )+(?:[1-9]\d* failures?|0 failures, [1-9]\d* (?:errors?|invalid))/, // RSpec, Minitest, ExUnit, bats
    /\d+\) (?:doc)?test .{1,200} \([A-Z][\w.]+\)$/, // ExUnit
    /(?:FAILURES|ERRORS)!|Tests: \d+, Assertions: \d+, (?:Errors|Failures): [1-9]/, // PHPUnit
    /\d+% tests passed, [1-9]|The following tests FAILED|\[ {2}FAILED {2}\]/, // CTest, GoogleTest
    /Tests Passed: \d+, Failed: [1-9]/, // Pester
    /\S+::\S+ (?:FAILED|ERROR)\b|E {3,}(?:assert |\w+Error: )|● .{1,200} › /, // one test of pytest or jest
    /\*\* TEST FAILED \*\*|Executed \d+ tests?, with [1-9]|\S+ \+\d+.{0,20}: Some tests failed/, // XCTest, Dart
    /✘ Test run with .{1,60} failed/, // Swift Testing
    /(?:(?:Results?|Summary|Total|RESULTS?)\b.{0,60}|\d+ passed[,;|] +)\b[1-9]\d* failed|(?:Tests )?[Ff]ailed: +[1-9]\d*$/, // home-made runners
    /[\w.-]{1,40}: FAIL code \d|evaluation failed :\(|Summary \[.{1,12}\] .{0,60}\b[1-9]\d* failed/, // tox, nextest
    /No test files found|No tests found, exiting with code 1|ERROR: (?:file or directory )?not found: /,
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
  ],
  types: [
    /Found [1-9]\d* (?:errors? in |diagnostics?)|[1-9]\d* errors?, \d+ warnings?/, // tsc, mypy, ty, pyright
    /\S+:\d+:\d+ - error\b|\S+\.exs?:\d+(?::\d+)?:[a-z_]+\b|svelte-check found [1-9]/,
    /Total errors: [1-9]\d*, Skipped: 0|\[ERROR\] Found [1-9]\d* error|[1-9]\d* errors? found/, // Dialyzer, PHPStan, Psalm
  ],
  lint: [
    /✖ \d+ problems? \([1-9]|\d+:\d+ +error {2}|ESLint found too many warnings/,
    /Found [1-9]\d* errors?\.$|Found \d+ errors? \(\d+ fixed, [1-9]|Found \d+ warnings? and [1-9]/, // Biome, Ruff, oxlint
    /. Some (?:errors|warnings) were emitted|\[warn\] Code style issues/, // Biome, Prettier
    /\S+\.pyi?:\d+:\d+: [A-Z]+\d{3,4}\b|[Ww]ould reformat|\d+ files? would be reformatted/, // flake8, pylint, Black
    /[1-9]\d* issues:$|Diff in \S+[: ]/, // golangci-lint, rustfmt
    /\d+ files? inspected, [1-9]\d* offenses? detected$|FOUND [1-9]\d* ERRORS?/, // RuboCop, PHPCS
    /error [•-] .{1,300}\.dart:\d|[1-9]\d* issues? found\./, // Dart
    /\d+ mods\/funs, found [1-9]|.{1,70}\.{5}Failed$|In \S+ line \d+:$/, // Credo, pre-commit, ShellCheck
  ],
  task: [
    /npm (?:ERR!|error) |ELIFECYCLE|ERR_PNPM_|error Command failed with exit code|error: script ".{1,80}" exited/,
    /g?make(?:\[\d+\])?: \*\*\* |error: Recipe \S+ failed|task: Failed to run task|rake aborted!/,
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
    /ok {2}\s*\S+\s+(?:\d|\(cached)|PASS$|OK(?: \(.{1,80}\))?$|test result: ok\.|Passed! +- |100% tests passed/,
    /(?:Tests?:? +|=+ )?(?:\d+ skipped, )?[1-9]\d* (?:passed|passing)\b|0 fail$|[#ℹ] fail 0/,
    /(?:\d+ \w+, )+0 failures|(?:\[\w+\] +)?Tests run: \d+, Failures: 0, Errors: 0|Tests Passed: \d+, Failed: 0/,
    /✔ Test run with .{1,60} passed|ok \| \d+ passed/,
    /(?:\[INFO\] )?BUILD SUCCESS|congratulations :\)|Summary \[.{1,12}\] \d+ tests? run: \d+ passed/,
  ],
  build: [
    /(?:\[INFO\] )?BUILD SUCCESS|Build succeeded|Finished \S+ (?:profile|\[)|Generated \S+ app$|\[100%\] Built target/,
    /(?:✓ )?(?:built in \d|Compiled successfully)|webpack .{0,40}compiled successfully/,
  ],
  types: [
    /Success: no issues|0 errors, |Found 0 errors|All checks passed|\[OK\] No errors|done \(passed successfully\)|Finished \S+ profile/,
  ],
  lint: [
    /All checks passed|0 issues\.|No issues found!|All matched files use|Checked \d+ files? in |Finished \S+ profile|Found 0 warnings and 0/,
    /\d+ files? inspected, no offenses|\d+ mods\/funs, found no issues|✖ \d+ problems? \(0 errors|✔ No ESLint/,
  ],
};

/** A summary stands at either end of a long output, so its middle is not read. */
const READ_OF_EACH_END = 40_000;
/**
 * The indent, and the label that a task runner puts before each line: `[lint] `, `web:test: `, `web test: `. The rows
 * are tried after the whole indent alone. The label is captured only because V8 then compiles the rows once, and
 * not again for each way past it.
 */
const LINE_START = String.raw`^[ \t]{0,16}(?!(?<![ \t]{16})[ \t])(\[[a-z][\w:.-]{0,40}\] {1,8}|[\w@/.-]{1,60}[: ](?:test|build|lint|typecheck)[\w:-]{0,20}: {1,8})?`;

const compiled = new Map<RegExp[], RegExp>();

function anyOf(rows: RegExp[]): RegExp {
  const pattern = compiled.get(rows) ?? new RegExp(`${LINE_START}(?:${rows.map((row) => row.source).join("|")})`, "m");
  compiled.set(rows, pattern);
  return pattern;
}

/** An output as the signs are looked for in it. */
export function readable(output: string): string {
  if (output.length <= 2 * READ_OF_EACH_END) return stripEscapes(output);
  return stripEscapes(`${output.slice(0, READ_OF_EACH_END)}\n${output.slice(-READ_OF_EACH_END)}`);
}

export function showsFailure(text: string, ...signs: Sign[]): boolean {
  return signs.some((sign) => anyOf(FAILING[sign]).test(text));
}

/** Whether a check got as far as finding something wrong with the code. */
export function showsRedCheck(text: string): boolean {
  return showsFailure(text, "tests", "compile", "types", "lint");
}

export function showsPass(text: string, kind: CheckKind): boolean {
  return anyOf(PASSING[kind]).test(text);
}
