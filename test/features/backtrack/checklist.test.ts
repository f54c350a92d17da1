import { expect, it } from "vitest";
import { backtrackReportOf } from "../../../lib/features/backtrack/report.ts";
import { story } from "../../support/story.ts";

const red = (got: number) => `FAIL test/cart.test.js\nAssertionError: expected ${got} to be 6\nTests  1 failed (5)`;
const GREEN = "Tests  5 passed (5)";
const NOT_READ = "File has not been read yet. Read it first before writing to it.";
const MISSED = "String to replace not found in file.";
const start = () => story().prompt("Go");

function loop(first: string, second: string, told = start()) {
  return told
    .fails("npm test", first)
    .edit("a.js", "2", "3")
    .fails("npm test", second)
    .edit("b.js", "2", "3")
    .bash("npm test", GREEN);
}

it.each([
  [["read-before-editing"], start().edit("a.js", "1", "2", NOT_READ).read("a.js").edit("a.js", "1", "2")],
  [
    ["verify-paths"],
    start()
      .call("Read", { file_path: "/home/dev/shop/cart.js" }, "File does not exist.", { error: true })
      .read("src/cart.js"),
  ],
  [
    ["re-read-after-failure"],
    start().edit("a.js", "1", "2", MISSED).edit("a.js", "1 ", "2", MISSED).read("a.js").edit("a.js", " 1", "2"),
  ],
  [
    ["check-command-syntax", "document-environment"],
    start().fails("npx vitest run --runInBand", "error: unknown option '--runInBand'").bash("npx vitest run", GREEN),
  ],
  [["re-read-after-failure"], loop(red(3), red(3))],
  [["test-incrementally"], loop(red(3), red(4))],
  [["test-incrementally", "check-command-syntax"], loop(red(3), "error: unknown option '--serial'")],
  [
    ["test-incrementally", "re-read-after-failure"],
    loop(
      red(3),
      red(3),
      ["a", "b", "c", "d"].reduce((told, name) => told.edit(`${name}.js`, "1", "2"), start()),
    ),
  ],
  [[], start().fails("npm test", red(3)).edit("a.js", "1", "2").bash("npm test", GREEN)],
])("selects %j and nothing else", (items, told) => {
  expect(backtrackReportOf(told.session()).checklist.map(({ item }) => item)).toEqual(items);
});
