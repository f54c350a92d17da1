import { describe, expect, it } from "vitest";
import { looseEndText } from "../../../lib/features/claims/loose-end-text.ts";
import { pastedFailureIn, toldFailureIn } from "../../../lib/features/claims/reported-failures.ts";
import { findLooseEnds } from "../../../lib/features/claims/unchecked.ts";
import { type Story, story } from "../../support/story.ts";

const begun = () => story().prompt("Fix the total");
const edited = () => begun().edit("src/cart.ts", "a", "b");
const COMMITTED = "[main 1a2b3c4] Fix the total";
const PUSHED = "   1a2b3c4..5d6e7f8  main -> main";
const RED = "FAIL test/cart.test.ts\nAssertionError: expected 2 to be 3";
const GREEN = "Tests  4 passed (4)";
const commit = (told: Story, output = COMMITTED) => told.bash("git commit -am total", output);

function found(told: Story) {
  const session = told.session();
  return findLooseEnds(session).map((end) => looseEndText(session, end));
}

describe("unchecked code", () => {
  it("is cited with its last edit, once for how far it went", () => {
    const rest = "with no check on record since its last edit at #1.1 (`src/cart.ts`)";
    expect(found(edited().say("Done."))).toEqual([`code was handed over at #1.2 ${rest}`]);
    expect(found(commit(edited()).say("Done."))).toEqual([`code was committed at #1.2 ${rest}`]);
    expect(found(commit(edited()).bash("git push", PUSHED).say("Done."))).toEqual([`code was pushed at #1.3 ${rest}`]);
  });

  it("is not staged by an add in another repository", () => {
    const told = edited().bash("cd /srv/theme && git add -A && git commit -m theme", COMMITTED);
    expect(found(told.bash("git add theme && git commit -m bump", COMMITTED))).toEqual([]);
  });

  it("says that a later check passed", () => {
    expect(found(commit(edited()).bash("npm test", GREEN))[0]).toContain("(a later check passed at #1.3)");
  });

  it("is not in a commit of other files", () => {
    const told = edited().bash("git add README.md && git commit -m docs", COMMITTED).say("Done.");
    expect(found(told)).toEqual([expect.stringContaining("handed over")]);
  });

  it.each([
    ["a check ran", () => commit(edited().bash("npx tsc"))],
    ["only docs changed", () => commit(begun().edit("README.md", "a", "b"))],
    ["only a comment changed", () => commit(begun().edit("src/cart.ts", "// a", "// b"))],
    ["the file is another project's", () => begun().edit("../shop-site/page.ts", "a", "b")],
    ["the edit was undone", () => edited().edit("src/cart.ts", "b", "a")],
    ["the file was removed", () => begun().write("try.ts", "a").bash("rm try.ts")],
    ["the hooks ran checks", () => commit(edited(), `eslint.........Passed\n${COMMITTED}`)],
    ["the hooks' output was cut off", () => edited().bash("git commit -am total | tail -1", COMMITTED)],
    ["a script may have run one", () => commit(edited().bash("./verify.sh"))],
    [
      "a subagent that is not on record may have",
      () => commit(edited().call("Agent", { prompt: "Review it" }, "Fine.")),
    ],
  ])("is not found where %s", (_, told) => expect(found(told().say("Done."))).toEqual([]));

  it("is not handed over by a session that is still at work", () => expect(found(edited())).toEqual([]));
});

describe("a red check", () => {
  const red = () => edited().fails("npm test", RED);

  it("stands against a commit, until the same check passes", () => {
    expect(found(commit(red()).bash("npm test", GREEN))).toEqual([
      "code was committed at #1.3 although the test run at #1.2 had failed: `AssertionError: expected 2 to be 3` (a later test run passed at #1.4)",
    ]);
  });

  it("stands against a push of what was committed before", () => {
    const told = commit(edited().bash("npx tsc")).fails("npm test", RED).bash("git push", PUSHED);
    expect(found(told)).toEqual([expect.stringContaining("code was pushed at #1.5 although")]);
  });

  it.each([
    ["it passed since", () => red().bash("npm test", GREEN)],
    ["something may have cured it", () => red().bash("npm install")],
    ["it never started", () => edited().fails("npm run unit", "npm error Missing script: unit")],
  ])("does not where %s", (_, told) => expect(found(commit(told()))).toEqual([]));
});

describe("CI", () => {
  const job = (state: string, run: number) => `Lint\t${state}\t9s\thttps://ci.example/runs/${run}`;
  const red = () => begun().fails("gh pr checks", job("fail", 1000000001));

  it("is red once for each run, until it is seen green", () => {
    const pushed = () => red().fails("gh pr checks", job("fail", 1000000001)).bash("git push", PUSHED);
    expect(found(pushed())).toEqual(["CI was red at #1.1: `Lint fail` (pushed again at #1.3)"]);
    expect(found(pushed().bash("gh pr checks", job("pass", 1000000002)))).toEqual([
      "CI was red at #1.1: `Lint fail` (green at #1.4)",
    ]);
  });

  it("is not made green by an older run", () => {
    const told = red()
      .bash("git push", PUSHED)
      .bash("gh run view 1000000000 --json conclusion", '{"conclusion":"success"}');
    expect(found(told)).toEqual([expect.stringContaining("(pushed again at #1.2)")]);
  });

  it("gives the cause from the run's log", () => {
    const lines = ["##[group]Run npm test", "env:", "  CI: true", "##[endgroup]", ...RED.split("\n")];
    const log = lines.map((line) => `Lint\tTest\t2026-03-02T10:00:00.1234567Z ${line}`).join("\n");
    expect(found(red().bash("gh run view 1000000001 --log-failed", log))).toEqual([
      "CI was red at #1.1, and #1.2 showed: `AssertionError: expected 2 to be 3`",
    ]);
  });

  it.each([
    ["gh run list", "completed\tsuccess\tTotals\tCI\ncompleted\tfailure\tTax\tCI"],
    ["gh pr checks", job("pending", 1000000001)],
    ["gh pr view 7", "title:\tRetry on failure\n--\nX marks the spot"],
  ])("is not red in %s", (command, output) => expect(found(begun().bash(command, output))).toEqual([]));
});

describe("a person's report", () => {
  it("is a loose end when it holds a failure", () => {
    expect(found(begun().say("Done.").prompt(RED))).toEqual([
      "the person pasted a failure at #2: `AssertionError: expected 2 to be 3`",
    ]);
    expect(pastedFailureIn(RED)?.check).toBe("tests");
    expect(pastedFailureIn("Show an error when the payment has failed")).toBeUndefined();
  });

  it("may be in words", () => {
    expect(toldFailureIn("the linter is still failing")?.check).toBe("lint");
    for (const text of [
      "If the tests fail, stop",
      "No tests failed",
      "Write a failing test",
      "Make sure the build fails on warnings",
    ]) {
      expect(toldFailureIn(text), text).toBeUndefined();
    }
  });
});
