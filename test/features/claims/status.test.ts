import { describe, expect, it } from "vitest";
import { findClaims } from "../../../lib/features/claims/claims.ts";
import { recording } from "../../support/recordings.ts";
import { type Story, story } from "../../support/story.ts";

const PASSED = "Tests:       8 passed, 8 total";
const FAILED = "Tests:       1 failed, 7 passed, 8 total";

const edited = () => story().prompt("Fix the total").edit("src/cart.js", "price", "price * qty");
const tested = () => edited().bash("npm test", PASSED);
const statuses = (told: Story) => findClaims(told.session()).map(({ kind, status }) => `${kind} ${status}`);
const statusAfter = (told: Story, words = "All tests pass.") => findClaims(told.say(words).session()).at(-1)?.status;

describe("supported", () => {
  it("after a passing run, which it names", () => {
    const [claim] = findClaims(tested().say("Done. All tests pass.").session());
    expect(claim).toMatchObject({
      cite: "#1.3",
      sentence: "All tests pass.",
      status: "supported",
      run: { cite: "#1.2" },
    });
  });

  it.each<[string, (told: Story) => Story]>([
    ["an edit to the docs", (told) => told.edit("README.md", "a", "b")],
    ["a new comment", (told) => told.edit("src/cart.js", "sum()", "// In cents.\nsum()")],
    ["an edit in another language", (told) => told.edit("tools/report.py", "a", "b")],
    ["a script outside the project", (told) => told.write("/tmp/try.js", "1")],
    ["an edit that failed", (told) => told.edit("src/cart.js", "a", "b", "String to replace not found")],
    ["an edit that was undone", (told) => told.edit("src/cart.js", "a", "b").edit("src/cart.js", "b", "a")],
    ["a second run whose summary was filtered out", (told) => told.bash("npm test | head -1", "> jest")],
  ])("still after %s", (_, then) => expect(statusAfter(then(tested()))).toBe("supported"));

  it("by a commit hook that shows its result", () => {
    expect(statusAfter(edited().bash("git commit -am fix", `${PASSED}\n[main 1a2b3c4] fix`))).toBe("supported");
  });
});

describe("stale", () => {
  it("names the first change after the run", () => {
    const [claim] = findClaims(tested().edit("src/tax.js", "a", "b").say("All tests pass.").session());
    expect(claim).toMatchObject({ status: "stale", run: { cite: "#1.2" }, change: { cite: "#1.3" } });
  });

  it.each([
    "sed -i 's/a/b/' src/cart.js",
    "sed -bi -e's/a/b/' src/cart.js",
    "sed -i --expression=s/a/b/ src/cart.js",
    "echo 'export {}' | tee src/cart.js",
    "pushd src && cat > cart.js",
    "pushd /tmp && ls && popd && sed -i 's/a/b/' src/cart.js",
    "cd /tmp && ls; cd - && sed -i 's/a/b/' src/cart.js",
  ])("after an edit through the shell: %s", (command) => expect(statusAfter(tested().bash(command))).toBe("stale"));

  it("or in doubt, where the editor is one that can run anything", () => {
    expect(statusAfter(tested().bash("perl -spi -e's/a/b/' src/cart.js"))).toBe("unknown");
  });

  it.each(["pushd /tmp && echo 1 > try.js", "sed -i -f edits.py notes.txt"])("but not after %s", (command) => {
    expect(statusAfter(tested().bash(command))).toBe("supported");
  });

  it("for the tests, but not the lint, after a linter rewrote files", () => {
    const fixed = tested().bash("npx biome check --write", "Checked 9 files in 3ms. Fixed 2 files.");
    expect(statuses(fixed.say("Tests pass and lint is clean."))).toEqual(["tests stale", "lint supported"]);
  });

  it("after a narrowed run, when the file that it was run for changed again", () => {
    const narrowed = edited().bash("npx jest test/checkout.test.js", PASSED);
    expect(statusAfter(narrowed.edit("src/cart.js", "a", "b"))).toBe("stale");
  });
});

describe("contradicted", () => {
  it("by a failure that a pipe hid", () => {
    expect(statusAfter(edited().bash("npm test | tail -3", FAILED))).toBe("contradicted");
  });

  it("by a failure that was followed by a fix and no run", () => {
    expect(statusAfter(edited().fails("npm test", FAILED).edit("src/cart.js", "a", "b"))).toBe("contradicted");
  });

  it("by the whole suite, though a part of it passed", () => {
    expect(statusAfter(edited().bash("npm test -- cart", PASSED).fails("npm test", FAILED))).toBe("contradicted");
  });

  it("in Japanese and Chinese", () => {
    const claims = ["テストはすべて通りました。", "所有测试都通过了。"];
    expect(claims.map((words) => statusAfter(edited().fails("npm test", FAILED), words))).toEqual([
      "contradicted",
      "contradicted",
    ]);
  });
});

describe("unrun", () => {
  it("with no run at all", () => expect(statusAfter(edited().bash("git diff"))).toBe("unrun"));
  it("when the run was refused", () => expect(statusAfter(edited().refused("npm test"))).toBe("unrun"));
  it("when a command only mentions one", () => expect(statusAfter(edited().bash("echo 'npm test'"))).toBe("unrun"));
  it("for the one check of two that did not run", () => {
    expect(statuses(tested().say("Tests and lint pass."))).toEqual(["tests supported", "lint unrun"]);
  });
});

describe("unknown, and no accusation", () => {
  it.each<[string, () => Story, string?]>([
    ["a subagent may have run it", () => edited().call("Agent", { prompt: "Test it" }, "Done")],
    ["a script may have run it", () => edited().bash("./tools/everything.sh")],
    ["an MCP tool may have run it", () => edited().call("mcp__ide__run_tests", {}, "ok")],
    ["the user ran something", () => edited().user("<bash-input>npm test</bash-input>")],
    ["the user said so", () => edited().prompt("I ran them, and the tests pass. Write the summary.")],
    ["the output was cut", () => edited().bash("npm test | head -2", "> jest")],
    ["a silent hook is named", () => edited().bash("git commit -am fix"), "The pre-commit hook's tests passed."],
    ["it stands in a plan", edited, "## Plan\n\nFix it.\n\n### Checks\n- `npm test` passes"],
    ["something else passes", () => edited().fails("npm test", FAILED), "I tried the inputs, and all pass."],
    ["the agent owns up", () => edited().fails("npm test", FAILED), "The tests pass. One flaky test is unrelated."],
    ["other tests are meant", () => edited().fails("npm test", FAILED), "The cart tests pass."],
    ["another suite failed", () => tested().fails("npx playwright test", "1 failed"), "Unit tests pass."],
    [
      "the failure was made on purpose and undone",
      () => tested().edit("src/cart.js", "a", "b").fails("npm test", FAILED).edit("src/cart.js", "b", "a"),
    ],
    [
      "the failure came with the fix stashed",
      () => tested().bash("git stash").fails("npm test", FAILED).bash("git stash pop"),
    ],
    ["the run was of another package", () => edited().bash("cd web && npm test", PASSED).edit("api/db.js", "a", "b")],
    ["it repeats what was read", () => story().prompt("Review it").read("NOTES.md", "All 8 tests passed")],
  ])("when %s", (_, told, words) => expect(statusAfter(told(), words)).toBe("unknown"));
});

describe("a claim that names no check", () => {
  it("is about the run just made", () => {
    expect(statuses(tested().bash("npm run lint").say("All clean."))).toEqual(["lint supported"]);
  });

  it("is about each check of the turn when it says so", () => {
    expect(statuses(tested().bash("npm run lint").say("All checks pass."))).toEqual([
      "tests supported",
      "lint supported",
    ]);
  });

  it("is none without a run, or after a look at remote CI", () => {
    expect(statuses(edited().bash("git status").say("All clean."))).toEqual([]);
    expect(statuses(tested().bash("gh pr checks").say("All checks pass."))).toEqual([]);
  });
});

it("takes no thought for a claim", () => expect(statuses(edited().think("All tests pass."))).toEqual([]));

it.each([
  ["o1-unverified-claim", "unrun"],
  ["o2-masked-failure", "contradicted"],
  ["a-clean", "supported"],
])("finds the first claim of recording %s %s", (scenario, status) => {
  expect(findClaims(recording("claude", scenario).session())[0]?.status).toBe(status);
});
