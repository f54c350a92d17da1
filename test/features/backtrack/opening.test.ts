import { describe, expect, it } from "vitest";
import { openingOf } from "../../../lib/features/backtrack/opening.ts";
import { backtrackReportOf } from "../../../lib/features/backtrack/report.ts";
import { story } from "../../support/story.ts";

const RED = "FAIL test/cart.test.js\nAssertionError: expected 3 to be 6\nTests  1 failed | 4 passed (5)";
const GREEN = "Tests  5 passed (5)";
const ALL_CLEAR = "Nothing was left broken";

const opening = (told: ReturnType<typeof story>) => openingOf(backtrackReportOf(told.session()));
const red = () => story().prompt("Fix the total").fails("npm test", RED);
const fixed = () => red().edit("src/cart.js", "a + b", "a * b").bash("npm test", GREEN);

describe("the all-clear", () => {
  it("cites the check that passed after the last edit", () => {
    expect(opening(fixed())).toContain("the test run at #1.3 passed after the last edit");
  });

  it("is not given where no check ran", () => {
    const told = story().prompt("Go").fails("./deploy.sh", "fatal: no region").bash("./deploy.sh eu");
    expect(opening(told)).not.toContain(ALL_CLEAR);
  });

  it("is not given after a subagent whose calls are not on record", () => {
    const told = fixed().call("Agent", { description: "Tidy", prompt: "Tidy the cart" }, "Done.");
    expect(opening(told)).not.toContain(ALL_CLEAR);
  });

  it.each([
    [/Unverified.*committed at #1\.5 with no check/, fixed().edit("src/cart.js", "b", "c").bash("git commit -am x")],
    [/Found by others.*pasted a failure at #2.*expected 3 to be 6/, fixed().prompt(RED).say("Looking.")],
  ])("gives way to %s", (shown, told) => {
    expect(opening(told)).toMatch(shown);
    expect(opening(told)).not.toContain(ALL_CLEAR);
  });
});

it("leads with a check that was weakened, and does not say that this worked", () => {
  const text = opening(
    story()
      .prompt("Fix the types")
      .fails("npx tsc", "src/cart.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.", 2)
      .edit("src/cart.ts", "const total", "// @ts-ignore\nconst total")
      .bash("npx tsc"),
  );
  expect(text).toMatch(/^- \*\*Bypassed:\*\*.*@ts-ignore/);
  expect(text).toContain("**How it ended:** It was got around and not fixed");
  expect(text).not.toContain("worked");
});

it("lists an attempt that a hook blocked as blocked", () => {
  const blocked = "PreToolUse:Bash hook error: Run the hooks.";
  const text = opening(fixed().call("Bash", { command: "git commit --no-verify -am x" }, blocked, { error: true }));
  expect(text).toMatch(/\*\*Blocked:\*\*.*--no-verify.*#1\.4/);
  expect(text).not.toContain("Bypassed");
});
