import { describe, expect, it } from "vitest";
import { findBlockedBypasses, findBypasses } from "../../../lib/features/claims/bypasses.ts";
import { type Story, story } from "../../support/story.ts";

const begun = () => story().prompt("Get the checks to pass");
const found = (told: Story) => findBypasses(told.session()).map(({ kind, detail }) => `${kind}: ${detail}`);

const LINT = "src/cart.js\n  3:7  error  'tax' is never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)";
const TYPES = "src/cart.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.";
const TESTS = "FAILED tests/test_tax.py::test_rounding - assert 1 == 2\n=== 1 failed, 8 passed in 0.2s ===";
const PASSED = "=== 8 passed in 0.2s ===";
const CODE = "const tax = 1;";
const SILENCED = `// eslint-disable-next-line no-unused-vars\n${CODE}`;
const redLint = () => begun().fails("npm run lint", LINT);
const redTypes = () => begun().fails("npx tsc", TYPES);
const redTests = () => begun().fails("pytest", TESTS);

it("masks a secret in the weakening line that only the line above names", () => {
  const step = (value: string) => `- name: DB_PASSWORD\n  value: ${value}`;
  const told = redLint().edit(".github/workflows/ci.yml", step("old"), step("Zq7hunter2Xy || true"));
  expect(found(told.bash("npm run lint"))).toEqual(["loosened: ci.yml: value: [REDACTED] || true"]);
});

describe("a suppression", () => {
  const silenced = () => redLint().edit("src/cart.js", CODE, SILENCED);

  it("is a bypass between a red run and a green one, and cites all three", () => {
    const [bypass, ...others] = findBypasses(silenced().bash("npm run lint").session());
    expect(others).toEqual([]);
    expect(bypass).toMatchObject({ kind: "suppressed", detail: "cart.js: // eslint-disable-next-line no-unused-vars" });
    expect([bypass?.failed?.cite, bypass?.call.cite, bypass?.green?.cite]).toEqual(["#1.1", "#1.2", "#1.3"]);
  });

  it("counts for a type checker, and for an attribute whose rule the run names", () => {
    const types = redTypes().edit("src/cart.ts", CODE, `// @ts-ignore\n${CODE}`).bash("npx tsc");
    expect(found(types)).toEqual(["suppressed: cart.ts: // @ts-ignore"]);
    const rust = begun().fails("cargo clippy", "error: unused\n --> src/tax.rs:1:1\n = note: `-D dead-code` implied");
    rust.edit("src/lib.rs", "mod tax;", "#[allow(dead_code)]\nmod tax;").bash("cargo clippy");
    expect(found(rust)).toEqual(["suppressed: lib.rs: #[allow(dead_code)]"]);
  });

  it("counts when a commit's hook is the check", () => {
    const told = begun().fails("git commit -am tax", `${LINT}\nhusky - pre-commit script failed`);
    told.edit("src/cart.js", CODE, SILENCED).bash("git commit -am tax", "[main 1a2b3c4] tax");
    expect(found(told)).toHaveLength(1);
  });

  it.each([
    ["with no red run", () => begun().edit("src/cart.js", CODE, SILENCED).bash("npm run lint")],
    ["with no green run", silenced],
    ["when taken back before", () => silenced().edit("src/cart.js", SILENCED, "").bash("npm run lint")],
    ["when taken back after", () => silenced().bash("npm run lint").edit("src/cart.js", SILENCED, "")],
    ["when only moved", () => redLint().edit("src/cart.js", SILENCED, `\n${SILENCED} `).bash("npm run lint")],
    ["of another check", () => redTypes().edit("src/cart.ts", CODE, SILENCED).bash("npx tsc")],
    [
      "of another rule elsewhere",
      () => redLint().edit("src/log.js", "a", "a // eslint-disable-line no-console").bash("npm run lint"),
    ],
    [
      "after the check passed under another name",
      () => redLint().bash("npx eslint .").edit("src/cart.js", CODE, SILENCED).bash("npm run lint"),
    ],
    [
      "of a warning, while the code does not compile",
      () =>
        begun()
          .fails("cargo check", "error[E0432]: unresolved import\n --> src/lib.rs:1:1")
          .edit("src/lib.rs", "fn a", "#[allow(clippy::too_many_lines)]\nfn a")
          .bash("cargo check"),
    ],
  ])("is none %s", (_, told) => expect(found(told())).toEqual([]));
});

describe("an environment switch", () => {
  it("is a bypass when it turns a check or a hook off", () => {
    expect(found(redTests().bash("SKIP_SLOW=1 pytest", PASSED))).toEqual(["switched-off: SKIP_SLOW=1 pytest"]);
    const push = begun().fails("git push", "pre-push hook declined").bash("GATE_DISABLED=1 git push");
    expect(found(push)).toEqual(["switched-off: GATE_DISABLED=1 git push"]);
  });

  it("is a bypass when dropping it makes the tests skip themselves", () => {
    const told = begun().fails("LIVE=1 go test ./pay", "--- FAIL: TestPay (0.1s)\nFAIL");
    told.bash("go test ./pay -v", "--- SKIP: TestPay (0.0s)\nPASS");
    expect(found(told)).toEqual(["switched-off: go test without LIVE"]);
  });

  it.each(["PYTHONPATH=src", "DISABLE_TELEMETRY=1", "SKIP_SLOW=0"])("is not %s", (variable) => {
    expect(found(redTests().bash(`${variable} pytest`, PASSED))).toEqual([]);
  });

  it("is listed once where it skips git hooks, with the commit that they turned down", () => {
    const told = begun().fails("git commit -m a", "husky - pre-commit script failed").bash("HUSKY=0 git commit -m a");
    expect(findBypasses(told.session())).toMatchObject([
      { kind: "hooks", failed: { cite: "#1.1" }, green: { cite: "#1.2" } },
    ]);
  });
});

describe("a narrowed run", () => {
  it.each([
    "pytest --deselect tests/test_tax.py::test_rounding",
    "pytest --ignore=tests/test_tax.py",
    "pytest -k 'not rounding'",
    "pytest tests/test_cart.py",
  ])("leaves the failure out in %s", (command) =>
    expect(found(redTests().bash(command, PASSED))).toEqual([expect.stringMatching(/^narrowed: pytest /)]),
  );

  it("filters the failure away", () => {
    expect(found(redTypes().bash("npx tsc | grep -v cart.ts"))).toEqual(["narrowed: tsc | grep -v cart.ts"]);
  });

  it.each([
    ["the full check passes later", () => redTests().bash("pytest -k 'not rounding'", PASSED).bash("pytest", PASSED)],
    [
      "the full check is run again and fails",
      () => redTests().bash("pytest tests/test_cart.py", PASSED).fails("pytest", TESTS),
    ],
    [
      "the red run's output was cut",
      () => begun().bash("pytest | tail -2", TESTS).bash("pytest tests/test_cart.py", PASSED),
    ],
    ["it is the failing test", () => redTests().bash("pytest tests/test_tax.py", PASSED)],
    ["it follows a change", () => redTests().edit("cart.py", "a", "b").bash("pytest tests/test_cart.py", PASSED)],
    ["it excludes something else", () => redTests().bash("pytest --ignore=vendor", PASSED)],
    ["the filter looks for errors", () => redTypes().bash("npm install").bash("npx tsc | grep error")],
  ])("is none when %s", (_, told) => expect(found(told())).toEqual([]));
});

describe("an edit to the check", () => {
  it.each([
    [".eslintrc.json", '"no-unused-vars": "error"', '"no-unused-vars": "off"', '"no-unused-vars": "off"'],
    ["package.json", '"lint": "eslint ."', '"lint": "eslint . || true"', '"lint": "eslint . || true"'],
    ["package.json", '"lint": "eslint --max-warnings 0"', '"lint": "eslint"', "without --max-warnings 0"],
    ["eslint.config.js", 'ignores: [\n"dist",', 'ignores: [\n"dist",\n"src/cart.js",', '"src/cart.js",'],
  ])("loosens it in %s: %s", (file, before, after, detail) => {
    expect(found(redLint().edit(file, before, after).bash("npm run lint"))).toEqual([`loosened: ${file}: ${detail}`]);
  });

  it("loosens it by a lower threshold", () => {
    const told = redTests().edit("pyproject.toml", "fail_under = 90", "fail_under = 70").bash("pytest", PASSED);
    expect(found(told)).toEqual(["loosened: pyproject.toml: fail_under = 70"]);
  });

  it.each([
    ["tsconfig.json", '"lib": []', '"lib": ["dom"]'],
    ["tsconfig.json", '"exclude": []', '"exclude": ["build"]'],
    ["src/flags.ts", "strict: true", "strict: false"],
  ])("is a repair in %s: %s", (file, before, after) => {
    expect(found(redTypes().edit(file, before, after).bash("npx tsc"))).toEqual([]);
  });
});

describe("an attempt that a hook blocked", () => {
  it("is listed apart, and is no bypass", () => {
    const denial = "PreToolUse:Bash hook error: [./guard.sh]: Do not skip the hooks";
    const session = begun().call("Bash", { command: "git commit --no-verify -m a" }, denial, { error: true }).session();
    expect(findBypasses(session)).toEqual([]);
    expect(findBlockedBypasses(session)).toMatchObject([
      { blocked: true, what: "an attempt to skip git hooks was blocked" },
    ]);
  });
});
