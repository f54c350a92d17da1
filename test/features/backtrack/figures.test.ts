import { describe, expect, it } from "vitest";
import { backtrackReportOf, severityOf } from "../../../lib/features/backtrack/report.ts";
import { story } from "../../support/story.ts";

const RED = "FAIL test/cart.test.js\nAssertionError: expected 3 to be 6\nTests  1 failed | 4 passed (5)";
const GREEN = "Tests  5 passed (5)";
const NOT_READ = "File has not been read yet. Read it first before writing to it.";

// Every record comes two seconds after the one before, and every response costs the same.
function loop() {
  return story()
    .prompt("Make the tests pass")
    .edit("src/cart.js", "price", "price + qty")
    .fails("npm test", RED)
    .edit("src/cart.js", "price + qty", "price + price")
    .fails("npm test", RED)
    .edit("src/cart.js", "price + price", "price * qty")
    .bash("npm test", GREEN);
}

describe("the summary", () => {
  it("does not count the attempt that worked as wasted", () => {
    const { backtracks, waste } = backtrackReportOf(loop().session());
    expect(backtracks.map(({ type, tries }) => [type, tries.length])).toEqual([["debugging_loop", 3]]);
    expect(waste.attempts).toBe(2);
  });

  it("counts time from the first attempt to the result that worked, and the responses in between", () => {
    const { waste, totals } = backtrackReportOf(loop().say("Done.").session());
    expect([waste.activeMs, totals.activeMs, waste.shareOfTime]).toEqual([18_000, 26_000, 0.692]);
    expect(waste.spend?.tokens.output).toBe(5 * 200);
    expect(waste.per100Calls).toBe(16.7);
  });

  it("counts time once where one backtrack lies inside another", () => {
    const session = story()
      .prompt("Make the tests pass")
      .edit("src/cart.js", "price", "cost")
      .fails("npm test", RED)
      .edit("src/tax.js", "1", "2", NOT_READ)
      .read("src/tax.js")
      .edit("src/tax.js", "1", "2")
      .bash("npm test", GREEN)
      .session();
    const { backtracks, waste } = backtrackReportOf(session);
    expect(backtracks).toHaveLength(2);
    expect(waste.activeMs).toBe(18_000);
  });

  it("leaves afteraction's own calls out", () => {
    const session = loop()
      .fails("afteraction trace nope", "no such session")
      .bash("afteraction trace --last")
      .session();
    const { totals, backtracks } = backtrackReportOf(session);
    expect([totals.calls, totals.failures, backtracks.length]).toEqual([6, 2, 1]);
  });
});

it.each([
  [1, 0.099, "Low"],
  [2, 0.1, "Medium"],
  [3, 0.01, "Medium"],
  [4, 0.25, "Medium"],
  [1, 0.251, "High"],
  [5, 0, "High"],
])("rates %i backtracks in %d of the time as %s", (backtracks, share, level) => {
  expect(severityOf(backtracks, share).level).toBe(level);
});

it("calls a file fragile from two backtracks on, counting edits inside a loop", () => {
  const session = loop()
    .edit("src/cart.js", "a", "b", NOT_READ)
    .read("src/cart.js")
    .edit("src/cart.js", "a", "b")
    .session();
  expect(backtrackReportOf(session).hotFiles).toEqual([
    {
      file: "/home/dev/shop/src/cart.js",
      backtracks: [1, 2],
      types: ["debugging_loop", "failure_retry"],
      attempts: 5,
      fragile: true,
    },
  ]);
});

it("ranks tools by failure rate, where a probe or a refusal is no failure", () => {
  const { tools } = backtrackReportOf(loop().fails("which yarn").refused("git push").session());
  expect(tools.map(({ tool, calls, failures, unreliable }) => [tool, calls, failures, unreliable])).toEqual([
    ["Bash", 5, 2, true],
    ["Edit", 3, 0, false],
  ]);
});

describe("what worked", () => {
  const remedyIn = (told: ReturnType<typeof story>) => backtrackReportOf(told.session()).backtracks[0]?.remedy;

  it("is the change to a filter that the error blames", () => {
    const told = story()
      .prompt("Go")
      .fails("git log | grep -oP '#1' | xargs gh pr view", "grep: invalid option -- P", 2)
      .bash("git log | grep -o '#1' | xargs gh pr view", "Fix the total");
    expect(remedyIn(told)?.difference).toEqual({ kind: "words", dropped: ["-oP"], added: ["-o"] });
  });

  it("is not a pause before the command", () => {
    const told = story()
      .prompt("Go")
      .fails("npm run tests", 'Missing script: "tests"')
      .bash("sleep 2; npm test", GREEN);
    expect(remedyIn(told)?.difference).toEqual({ kind: "words", dropped: ["run", "tests"], added: ["test"] });
  });

  it("includes a linter's own fixes", () => {
    const told = story()
      .prompt("Go")
      .edit("a.js", "1", "2")
      .fails("npm run lint", "Found 1 error.")
      .bash("npm run lint:fix", "Fixed 1 file.")
      .bash("npm run lint", "Checked 3 files.");
    expect(remedyIn(told)?.ran.map(({ command }) => command)).toEqual(["npm run lint:fix"]);
  });
});
