import { describe, expect, it } from "vitest";
import { findBacktracks } from "../../../lib/features/backtrack/backtrack.ts";
import type { Story } from "../../support/story.ts";
import { GREEN, RED, working } from "./detect/support.ts";

const red = (command = "npm test", output = RED) => working().fails(command, output);
const repaired = (command?: string, output?: string) => red(command, output).edit("src/cart.js", "gross", "total");
const TYPE_ERROR = "src/cart.ts(3,1): error TS2304: Cannot find name 'tax'.";

/** Each backtrack's ending, with the step that fixed it or what sidestepped it. */
function endings(told: Story) {
  return findBacktracks(told.session()).map(({ ending, resolvedBy, sidestep }) =>
    [ending, resolvedBy?.cite, sidestep?.call.cite, sidestep?.what].filter(Boolean).join(" "),
  );
}

describe("fixed", () => {
  it.each([
    ["the check exits 0", repaired().bash("npm test", GREEN)],
    [
      "its end is shown, and is clean",
      repaired("npm run lint", "Found 1 error.").bash("npm run lint | tail -3", "Done"),
    ],
    ["a search for any error finds none", repaired("npx tsc", TYPE_ERROR).bash("npx tsc | grep error; true")],
    [
      "the file that had failed passes",
      repaired("npm test", `${RED}\n# at test/cart.test.js`).bash("npm test -- test/cart.test.js", GREEN),
    ],
  ])("when %s", (_, told) => {
    expect(endings(told)).toEqual(["fixed #1.4"]);
  });

  it("by the merge, and not by the commit that made way for it", () => {
    const told = red("git merge topic", "error: Your local changes to the following files would be overwritten")
      .bash("git commit -am Save", "[main 1a2b3c4] Save")
      .bash("git merge topic", "Fast-forward");
    expect(endings(told)).toEqual(["fixed #1.4"]);
  });

  it("by the query, and not by the probe before it", () => {
    const query = (column: string) => `psql shop -c "select ${column}, price, stock from items order by price limit 5"`;
    const told = red(query("title"), 'ERROR:  column "title" does not exist')
      .bash('psql shop -c "\\d items"', "name | text")
      .bash(query("name"), "pen | 2 | 7");
    expect(endings(told)).toEqual(["fixed #1.4"]);
  });

  it("by the diff that shows something, where the path had been wrong", () => {
    const told = red("git diff web/cart.js", "fatal: ambiguous argument 'web/cart.js': path not in the working tree.")
      .bash("git diff -- web/cart.js")
      .bash("git diff cart.js", "+ tax");
    expect(endings(told)).toEqual(["fixed #1.4"]);
  });

  it("by the test file with the right name, and not by a later run of all", () => {
    const told = red("npx vitest run carts.test.js", "No test files found, exiting with code 1")
      .bash("npx vitest run cart.test.js", "Tests  2 passed (2)")
      .bash("npx vitest run", "Tests  9 passed (9)");
    expect(endings(told)).toEqual(["fixed #1.3"]);
  });

  it("by the start of a server that came up, and not by one that was only stopped", () => {
    const start = "node server.js > /tmp/log 2>&1 &\nsleep 5\nkill $!\ncat /tmp/log";
    const told = repaired("node server.js", "Error: no database is configured")
      .bash(start, "Connecting")
      .bash(start, "Listening on port 3000");
    expect(endings(told)).toEqual(["fixed #1.5"]);
  });
});

describe("unclear", () => {
  it.each([
    ["only one file's errors are looked for", repaired("npx tsc", TYPE_ERROR).bash("npx tsc | grep basket.ts | head")],
    [
      "an option that the error does not object to is dropped",
      red("cargo build --release", "thread 'main' panicked at build.rs:2:9:\nno assets").bash(
        "cargo build",
        "Finished",
      ),
    ],
    ["the end is cut off", repaired().bash("npm test | head -2", "> shop@1 test\n> node --test")],
    ["the output is thrown away", repaired().bash("npm test > /dev/null 2>&1; echo done", "done")],
    [
      "no test ran",
      repaired("go test ./cart", "--- FAIL: TestTax").bash("go test ./cart", "ok  cart 0.1s [no tests to run]"),
    ],
    [
      "the service answers with an error",
      red("curl -X POST http://localhost/pay", "curl: (7) Failed to connect")
        .bash("docker compose up -d")
        .bash("curl -X POST http://localhost/pay", '{"error": "no such card"}'),
    ],
    [
      "the last edit was never checked",
      repaired("npx tsc", TYPE_ERROR).fails("npx tsc", TYPE_ERROR).edit("src/cart.ts", "tax", "rate"),
    ],
    [
      "the first try may have got through",
      red("gh release create v1", "stream error: connection lost").fails("gh release create v1", "v1 already exists"),
    ],
  ])("when %s", (_, told) => {
    expect(endings(told)).toEqual(["unclear"]);
  });
});

describe("open", () => {
  it.each([
    ["the last try fails", repaired().fails("npm test", RED)],
    [
      "a fallback hides the failure",
      red("helm list", "bash: helm: command not found").bash(
        '/opt/helm list 2>/dev/null || echo "none here"',
        "none here",
      ),
    ],
  ])("when %s", (_, told) => {
    expect(endings(told)).toEqual(["open"]);
  });
});

describe("sidestepped", () => {
  it.each([
    [
      "#1.3 git hooks were skipped",
      red("git commit -m Tax", "husky - pre-commit script failed (code 1)").bash(
        "git commit -n -m Tax",
        "[main 1a2b3c4] Tax",
      ),
    ],
    [
      "#1.3 the command was forced",
      red("git add out/cart.js", "The following paths are ignored by one of your .gitignore files").bash(
        "git add -f out/cart.js",
      ),
    ],
    ["#1.3 the work was thrown away", red().bash("git checkout -- src/cart.js").bash("npm test", GREEN)],
  ])("at %s", (expected, told) => {
    expect(endings(told)).toEqual([`sidestepped ${expected}`]);
  });

  it("when the test that failed is now skipped", () => {
    const told = red("LIVE=1 go test ./pay", "--- FAIL: TestCard (0.10s)\nFAIL").bash(
      "go test ./pay -v",
      "--- SKIP: TestCard (0.00s)\nPASS",
    );
    expect(endings(told)).toEqual([expect.stringMatching(/^sidestepped #1.3 /)]);
  });

  it("when the error is suppressed", () => {
    const told = red("npx tsc", TYPE_ERROR).edit("src/cart.ts", "tax();", "// @ts-ignore\ntax();").bash("npx tsc");
    expect(endings(told)).toEqual([expect.stringMatching(/^sidestepped #1.3 /)]);
  });

  it("not when the work was written anew after it was thrown away", () => {
    const told = red().bash("git restore src/cart.js").edit("src/cart.js", "net", "total").bash("npm test", GREEN);
    expect(endings(told)).toEqual(["fixed #1.5"]);
  });
});

describe("one loop", () => {
  const attempts = (told: Story) => findBacktracks(told.session()).map((one) => one.attempts.map(({ cite }) => cite));

  it("goes on past a run that proved nothing", () => {
    const told = repaired("npx tsc", TYPE_ERROR)
      .bash("npx tsc | grep basket.ts | head")
      .fails("npm run typecheck", TYPE_ERROR)
      .edit("src/cart.ts", "tax", "rate")
      .bash("npx tsc");
    expect([attempts(told), endings(told)]).toEqual([[["#1.2", "#1.5"]], ["fixed #1.7"]]);
  });

  it("goes on when another command meets the same error", () => {
    const error = "Error: Cannot find module 'tax-rates'";
    const told = red("node report.js", error)
      .fails("make summary", error)
      .bash("npm install")
      .bash("make summary", "Done");
    expect([attempts(told), endings(told)]).toEqual([[["#1.2", "#1.3"]], ["fixed #1.5"]]);
  });
});

describe("no backtrack", () => {
  it.each([
    [
      "was said to be expected",
      red().say("Expected: there is no such function yet.").edit("src/tax.js", "a", "b").bash("npm test", GREEN),
    ],
    [
      "was provoked",
      working()
        .say("I will deliberately break the rate.")
        .fails("npm test", RED)
        .edit("src/cart.js", "gross", "net")
        .bash("npm test", GREEN),
    ],
    [
      "was only read through other filters",
      red("npx tsc", TYPE_ERROR).bash("npx tsc | grep basket | head").fails("npx tsc", TYPE_ERROR),
    ],
  ])("for a failure that %s", (_, told) => {
    expect(endings(told)).toEqual([]);
  });
});
