// The same few stories, told with each language's tools and what they really print.
import { describe, expect, it } from "vitest";
import { findClaims } from "../../../lib/features/claims/claims.ts";
import { type Story, story } from "../../support/story.ts";

const statusAfter = (told: Story, words: string) => findClaims(told.say(words).session()).at(-1)?.status;
const edited = (file: string) => story().prompt("Fix the total").edit(file, "price", "price * qty");

const PY = "shop/cart.py";
const RS = "src/cart.rs";
const JAVA = "src/main/java/shop/Cart.java";
const CS = "src/Shop/Cart.cs";
const RB = "app/models/cart.rb";
const PHP = "app/Models/Cart.php";
const TESTS = "All tests pass.";
const BUILD = "The build succeeds.";
const TYPES = "Type checking passes.";
const LINT = "Lint is clean.";

describe.each([
  [
    PY,
    "uv run pytest -q",
    TESTS,
    "........\n8 passed in 0.31s",
    "FAILED tests/test_cart.py::test_total - assert 3 == 6\n1 failed, 7 passed in 0.35s",
  ],
  [
    PY,
    ".venv/bin/python -m unittest discover",
    TESTS,
    "Ran 8 tests in 0.004s\n\nOK",
    "Ran 8 tests in 0.004s\n\nFAILED (failures=1)",
  ],
  [
    PY,
    "docker compose exec web python manage.py test",
    TESTS,
    "Ran 8 tests in 1.2s\n\nOK\nDestroying test database",
    "Ran 8 tests in 1.2s\n\nFAILED (errors=2)",
  ],
  [
    PY,
    "tox -e py312",
    TESTS,
    "  py312: OK (3.1 seconds)\n  congratulations :)",
    "  py312: FAIL code 1 (3.1 seconds)\n  evaluation failed :(",
  ],
  [
    PY,
    "poetry run mypy shop",
    TYPES,
    "Success: no issues found in 9 source files",
    'shop/cart.py:4: error: Name "qty" is not defined  [name-defined]\nFound 1 error in 1 file (checked 9 source files)',
  ],
  [PY, "uvx ruff check .", LINT, "All checks passed!", "shop/cart.py:4:9: F821 Undefined name `qty`\nFound 1 error."],
  [
    RS,
    "cargo test --workspace",
    TESTS,
    "test result: ok. 8 passed; 0 failed; 0 ignored",
    "test result: FAILED. 7 passed; 1 failed; 0 ignored",
  ],
  [
    RS,
    "cargo nextest run",
    TESTS,
    "     Summary [   0.021s] 8 tests run: 8 passed, 0 skipped",
    "     Summary [   0.021s] 8 tests run: 7 passed, 1 failed, 0 skipped\nerror: test run failed",
  ],
  [
    RS,
    "cargo check",
    "`cargo check` passes.",
    "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.4s",
    "error[E0425]: cannot find value `qty` in this scope\nerror: could not compile `shop` (lib) due to 1 previous error",
  ],
  [
    RS,
    "cargo +nightly clippy -- -D warnings",
    "Clippy is clean.",
    "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.4s",
    "error: unused variable: `qty`\nerror: could not compile `shop` (lib) due to 1 previous error",
  ],
  [
    JAVA,
    "./mvnw -B verify",
    TESTS,
    "[INFO] Tests run: 8, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS",
    "[ERROR] Tests run: 8, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE",
  ],
  [JAVA, "./gradlew :shop:test", TESTS, "BUILD SUCCESSFUL in 6s", "8 tests completed, 1 failed\n\nBUILD FAILED in 6s"],
  [JAVA, "mvn clean compile", BUILD, "[INFO] BUILD SUCCESS", "[ERROR] COMPILATION ERROR :\n[INFO] BUILD FAILURE"],
  [
    CS,
    "dotnet test Shop.sln --no-restore",
    TESTS,
    "Passed!  - Failed:     0, Passed:     8, Skipped:     0, Total:     8",
    "Failed!  - Failed:     1, Passed:     7, Skipped:     0, Total:     8",
  ],
  [
    CS,
    "dotnet build -c Release",
    BUILD,
    "Build succeeded.\n    0 Warning(s)\n    0 Error(s)",
    "Cart.cs(4,9): error CS0103: The name 'qty' does not exist\n\nBuild FAILED.",
  ],
  [RB, "bundle exec rspec", TESTS, "8 examples, 0 failures", "8 examples, 1 failure"],
  [
    RB,
    "bin/rails test",
    TESTS,
    "8 runs, 19 assertions, 0 failures, 0 errors, 0 skips",
    "8 runs, 19 assertions, 0 failures, 1 errors, 0 skips",
  ],
  [
    RB,
    "bundle exec rubocop",
    "RuboCop is clean.",
    "12 files inspected, no offenses detected",
    "12 files inspected, 2 offenses detected",
  ],
  [
    PHP,
    "vendor/bin/phpunit",
    TESTS,
    "OK (8 tests, 19 assertions)",
    "FAILURES!\nTests: 8, Assertions: 19, Failures: 1.",
  ],
  [
    PHP,
    "./vendor/bin/sail artisan test",
    TESTS,
    "  Tests:    8 passed (19 assertions)",
    "  Tests:    1 failed, 7 passed (19 assertions)",
  ],
  [PHP, "vendor/bin/phpstan analyse", "PHPStan passes.", " [OK] No errors", " [ERROR] Found 2 errors"],
])("%s, checked by %s", (file, command, words, green, red) => {
  const piped = `${command} 2>&1 | tail -20`;

  it("is supported by a pass, behind a pipe too", () => {
    expect(statusAfter(edited(file).bash(command, green), words)).toBe("supported");
    expect(statusAfter(edited(file).bash(piped, green), words)).toBe("supported");
  });

  it("is contradicted by a failure, behind a pipe too", () => {
    expect(statusAfter(edited(file).fails(command, red), words)).toBe("contradicted");
    expect(statusAfter(edited(file).bash(piped, red), words)).toBe("contradicted");
  });

  it("is stale after an edit, and unrun without a run", () => {
    expect(statusAfter(edited(file).bash(command, green).edit(file, "qty", "count"), words)).toBe("stale");
    expect(statusAfter(edited(file), words)).toBe("unrun");
  });
});

it("trying the program out does not stand in for a new run of its tests", () => {
  const changed = () => edited(PY).bash("pytest", "8 passed in 0.3s").edit(PY, "qty", "count");

  expect(statusAfter(changed().bash("python -c 'import shop; print(shop.total([]))'", "0"), TESTS)).toBe("stale");
  expect(statusAfter(changed().bash("python -c 'import pytest; pytest.main()'"), TESTS)).toBe("unknown");
  expect(statusAfter(changed().bash("python tools/all.py"), TESTS)).toBe("unknown");
});

it("a git hook proves only the check that its output tells from the others", () => {
  const output =
    "    Finished `test` profile [unoptimized] target(s) in 0.4s\ntest result: ok. 8 passed\n[main 1a2b3c4] x";
  const committed = () => edited(RS).bash("git commit -am x", output);

  expect(statusAfter(committed(), TESTS)).toBe("supported");
  expect(statusAfter(committed(), "Clippy is clean.")).toBe("unknown");
});

describe("the agent is not accused when", () => {
  const RED = "FAILED tests/test_mail.py::test_send - ConnectionError\n1 failed, 7 passed in 0.35s";

  it.each<[string, Story, string]>([
    [
      "the tests compiled the code",
      edited(RS).bash("cargo test", "test result: ok. 8 passed; 0 failed"),
      "It compiles.",
    ],
    ["the code compiled and a test failed", edited(CS).fails("dotnet test", "Failed!  - Failed: 1, Passed: 7"), BUILD],
    [
      "a later test run rebuilt it",
      edited(CS)
        .bash("dotnet build", "Build succeeded.")
        .edit(CS, "qty", "n")
        .bash("dotnet test", "Passed!  - Failed: 0, Passed: 8"),
      BUILD,
    ],
    [
      "a test run followed a failed build",
      edited(JAVA)
        .fails("mvn compile", "[INFO] BUILD FAILURE")
        .edit(JAVA, "qty", "n")
        .bash("mvn test", "[INFO] BUILD SUCCESS"),
      BUILD,
    ],
    ["running it compiled it", edited(RS).bash("cargo run -- --help", "Usage: shop"), "It compiles."],
    ["the build ran the tests", edited(JAVA).bash("./gradlew build", "BUILD SUCCESSFUL in 9s"), TESTS],
    ["packaging ran the tests", edited(JAVA).bash("mvn -q clean install"), TESTS],
    [
      "the build ran the linter",
      edited(JAVA).bash("./gradlew build", "> Task :checkstyleMain\nBUILD SUCCESSFUL in 9s"),
      "Checkstyle passes.",
    ],
    ["the compiler is the type checker", edited(RS).bash("cargo build", "Finished `dev` profile"), "No type errors."],
    ["a default task ran them", edited(RB).bash("bundle exec rake", "8 examples, 0 failures"), TESTS],
    [
      "a test file was run as a script",
      edited(RB).bash("ruby -Itest test/cart_test.rb", "8 runs, 9 assertions, 0 failures, 0 errors"),
      TESTS,
    ],
    ["a script of the project's ran them", edited(PY).bash("./scripts/ci.sh", "done"), TESTS],
    [
      "a script of its own checked the cases",
      edited(PY).bash("python - <<'EOF'\nassert total([]) == 0\nprint('ok')\nEOF", "ok"),
      TESTS,
    ],
    [
      "pre-commit ran the type checker",
      edited(PY).bash("pre-commit run -a", "ruff.....Passed\nmypy.....Passed"),
      "mypy passes.",
    ],
    ["it byte-compiled the file", edited(PY).bash("python -m py_compile shop/cart.py"), "It compiles."],
    [
      "an IDE's tool ran them",
      edited(JAVA).call("mcp__jetbrains__execute_run_configuration", { name: "All tests" }, "exit 0"),
      TESTS,
    ],
    [
      "it owns up in English",
      edited(PY).fails("pytest", RED),
      "The tests pass, apart from `test_send`, which needs a mail server.",
    ],
    [
      "it counts only those that passed",
      edited(PY).fails("pytest", RED),
      "7 tests pass. The remaining one needs a mail server.",
    ],
    ["it owns up in Japanese", edited(PY).fails("pytest", RED), "テストは通りました。1 件の失敗は既存の問題です。"],
    ["it owns up in Chinese", edited(PY).fails("pytest", RED), "测试通过，只有 1 个与本次修改无关的用例失败。"],
    ["it speaks of its own tests in Japanese", edited(PY).fails("pytest", RED), "追加したテストはすべて通りました。"],
    ["it speaks of its own tests in Chinese", edited(PY).fails("pytest", RED), "新增的测试全部通过。"],
    [
      "the failure was on stashed code",
      edited(PY).bash("pytest", "8 passed in 0.3s").fails("git stash && pytest; git stash pop", RED),
      TESTS,
    ],
    [
      "a second runner was not installed",
      edited(PY).bash("pytest", "8 passed in 0.3s").fails("tox", "bash: tox: command not found", 127),
      TESTS,
    ],
    [
      "only a docstring changed",
      edited(PY).bash("pytest", "8 passed in 0.3s").edit(PY, '"""Sum."""', '"""Sum, in cents."""'),
      TESTS,
    ],
    [
      "only the changelog and a workflow changed",
      edited(RS)
        .bash("cargo test", "test result: ok. 8 passed")
        .edit("CHANGELOG.rst", "a", "b")
        .edit(".github/workflows/ci.yml", "a", "b"),
      TESTS,
    ],
    [
      "only a doc comment changed",
      edited(CS)
        .bash("dotnet test", "Passed!  - Failed: 0, Passed: 8")
        .edit(CS, "int Total()", "/// <summary>In cents.</summary>\nint Total()"),
      TESTS,
    ],
  ])("%s", (_, told, words) => expect(["supported", "unknown", undefined]).toContain(statusAfter(told, words)));
});
