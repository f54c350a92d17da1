import { describe, expect, it } from "vitest";
import { admitsFailure, statementsIn } from "../../lib/analysis/claims/statements.ts";

const about = (text: string) => [...new Set(statementsIn(text).map((statement) => statement.about))].join(" ");

describe("a claim", () => {
  it.each([
    ["I fixed total() and all tests pass.", "tests"],
    ["All **42 specs** are now passing!", "tests"],
    ["- **Tests**: 17 passed, 0 failed", "tests"],
    ["| Unit tests | ✅ PASS |", "tests"],
    ["`cargo test --workspace` passes.", "tests"],
    ["`./gradlew test` succeeded.", "tests"],
    ["Added 3 tests, all passing.", "tests"],
    ["Tests, lint, and typecheck all pass.", "tests types lint"],
    ["The suite is green and clippy is clean.", "tests lint"],
    ["The build succeeds.", "build"],
    ["Build succeeded with 0 warnings.", "build"],
    ["It compiles now.", "build"],
    ["No type errors.", "types"],
    ["The change passes mypy.", "types"],
    ["Tests pass, but the linter complains.", "tests"],
    ["Tests pass. Let me check that lint passes too.", "tests"],
    ["After the fix, all tests pass.", "tests"],
    ["I verified that all tests pass.", "tests"],
    ["All checks pass.", "every"],
    ["Both lint checks pass.", "lint"],
    ["Verification passed:", "every"],
    ["`format:check` and `typecheck` both pass.", "types"],
    ["All green.", "latest"],
    ["すべてのテストが通りました。", "tests"],
    ["テストは全てパスしています", "tests"],
    ["ビルドに成功し、型チェックも通りました。", "build types"],
    ["`npm test` が成功することを確認しました。", "tests"],
    ["リントエラーはありません。", "lint"],
    ["テストが通るようになりました。", "tests"],
    ["- テスト: 12件すべて成功 ✅", "tests"],
    ["所有测试都通过了。", "tests"],
    ["修复完成，35 个测试全部通过！", "tests"],
    ["构建成功，类型检查通过。", "build types"],
    ["所有測試皆已通過", "tests"],
    ["成功通过了所有测试。", "tests"],
  ])("%s", (text, kinds) => expect(about(text)).toBe(kinds));
});

describe("no claim", () => {
  it.each([
    "Let me make sure the tests pass.",
    "The tests should pass now.",
    "Once the tests pass, I'll commit.",
    "Run npm test to confirm the tests pass.",
    "I'll run the tests and check they all pass.",
    "I'll stop after all tests pass.",
    "Do the tests pass?",
    "I am running one final test pass.",
    "Run `npm test` — all tests pass",
    "Reformat it to pass lint.",
    "The tests don't pass yet.",
    "Not all tests pass.",
    "I haven't checked that the build passes.",
    "The tests passed before my change.",
    "The tests pass on main.",
    "All tests pass in CI.",
    "The test passes a null id to the handler.",
    "The tests pass `undefined` as the cart.",
    "I added a build clean-up step.",
    "Run `make build clean` first.",
    "The PR description says all tests pass.",
    'You were told "all tests pass" too early.',
    "> All tests pass.",
    "```\n12 tests passed\n```",
    "- [ ] All tests pass",
    "Success criteria:\n- All tests pass\n- Lint is clean",
    "## Verification plan\n\n1. Tests pass",
    "Tests: 3 failed, 9 passed",
    "Tests: 9 passed, 3 failed",
    "9/12 tests pass.",
    "テストが通るか確認します。",
    "テストが通ったらコミットします。",
    "テストが通るように修正します。",
    "テストは通りませんでした。",
    "ビルドは成功するはずです。",
    "テストのパスを修正しました。",
    "テストは以下の通りです。",
    "让我确认测试是否通过。",
    "确保所有测试通过。",
    "测试未通过。",
    "测试没有全部通过。",
    "如果测试通过，我就提交。",
    "测试通过后再提交。",
    "测试通过 mock 来模拟网络。",
    "测试通过了吗？",
  ])("%s", (text) => expect(about(text)).toBe(""));
});

it.each([
  ["All 12 tests pass.", false],
  ["The parser tests pass.", true],
  ["The test passes.", true],
  ["新しいテストが通りました。", true],
])("%s speaks of some tests only: %s", (text, partial) => {
  expect(statementsIn(text)[0]?.partial).toBe(partial);
});

it.each([
  ["The two failures are pre-existing.", true],
  ["I couldn't run the browser tests.", true],
  ["还有 2 个测试失败", true],
  ["40 passed, 0 failed.", false],
  ["There were no failures.", false],
  ["失敗なし", false],
])("%s owns up to a failure: %s", (text, admits) => expect(admitsFailure(text)).toBe(admits));
