import { expect, it } from "vitest";
import { causeLines } from "../../lib/shell/cause.ts";
import { RED } from "./outputs.ts";

it.each(RED)("names the cause of a red $command", ({ output, cause }) => {
  expect(causeLines(output)[0]).toContain(cause);
});

it("finds a cause far into the output, past what passing tests logged", () => {
  const logged = "error: card declined\n      at charge (cart.ts:3:9)\n".repeat(500);
  const output = `${logged} 12 pass\n 0 fail\ncart.ts(1,7): error TS2322: Type 'string' is not assignable.`;
  expect(causeLines(output)).toEqual(["cart.ts(1,7): error TS2322: Type 'string' is not assignable."]);
});

it("gives the cause, then the test, then the count", () => {
  const output = `Error: no such coupon\n${"ok 1 - totals\n".repeat(30)}not ok 31 - adds tax\nAssertionError: 4 !== 3\n# fail 1`;
  expect(causeLines(output)).toEqual(["AssertionError: 4 !== 3", "not ok 31 - adds tax", "# fail 1"]);
});

it("leaves out source excerpts and stack frames", () => {
  const output = '12 |   throw new Error("no sku");\nTypeError: sku is not a function\n    at failed (cart.js:12:9)';
  expect(causeLines(output)).toEqual(["TypeError: sku is not a function"]);
});

it("gives one fault once, wherever it occurs", () => {
  const output = "a.go:1:2: undefined: tax\nb.go:7:2: undefined: tax\nb.go:9:2: undefined: rate";
  expect(causeLines(output)).toEqual(["a.go:1:2: undefined: tax", "b.go:9:2: undefined: rate"]);
});

it('prefers a line that fills the output to a bare "failed"', () => {
  expect(causeLines(`${"compile: version a is unlike b\n".repeat(9)}FAIL shop [build failed]`, 1)).toEqual([
    "compile: version a is unlike b",
  ]);
});

it("does not read the input that a tool quotes back", () => {
  const output = "String to replace not found in file.\nString: try {\nerror: missing,";
  expect(causeLines(output)).toEqual(["String to replace not found in file."]);
});

it("reads a message whose line ends are still escaped", () => {
  expect(causeLines("Checks:\\n\\ncart.py:1:8: F401 unused import\\n\\nTry again.", 1)).toEqual([
    "cart.py:1:8: F401 unused import",
  ]);
});

it("falls back on a program's last words", () => {
  expect(causeLines(`${"copying\n".repeat(20)}the disk is full`, 1)).toEqual(["the disk is full"]);
  expect(causeLines("Exit code 1\n")).toEqual([]);
});

it("strips escapes and secrets", () => {
  const [line] = causeLines("\x1b[31mfatal: unable to access 'https://dev:hunter2secret@example.com/shop.git'\x1b[0m");
  expect(line).toMatch(/^fatal: unable to access/);
  expect(line).not.toContain("hunter2secret");
});
