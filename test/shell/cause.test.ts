import { expect, it } from "vitest";
import { causeLines, causesIn } from "../../lib/shell/cause.ts";
import { complaintsIn } from "../../lib/shell/complaints.ts";
import { segmentsOf } from "../../lib/shell/segments.ts";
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

it("puts an exception before the count of failures that follows it, unless a passing test may have logged it", () => {
  const thrown = "TypeError: sku is not a function\n    at total (cart.js:12:9)";
  expect(causeLines(`${thrown}\n1 failing`)).toEqual(["TypeError: sku is not a function", "1 failing"]);
  expect(causeLines(`${thrown}\n40 pass\n1 fail`)[0]).toBe("1 fail");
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

it.each([
  [
    "a workspace's verdict",
    '✗ Build failed in 90ms\nerror during build:\nRollup failed to resolve import "tax"\n ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  shop@1.0.0 build: `vite build`\nExit status 1',
    'failed to resolve import "tax"',
  ],
  [
    "a hook's verdict",
    "Licences......Failed\nERROR: cart.go lacks a header\nerror: failed to push some refs to 'shop'",
    "lacks a header",
  ],
  [
    "npm's details",
    "npm error syscall open\nnpm error errno -2\nnpm error enoent Could not read shop.json",
    "Could not read",
  ],
  [
    "a log's lower levels",
    "[INFO] cache file is missing, making one\n[FATAL] SHOP_KEY is empty\nFAIL\tshop/api\t0.2s",
    "SHOP_KEY",
  ],
  ["a component's log", "[Mailer] Missing key, mail is off\nPort 80 was denied to us\nCleaning up", "Port 80"],
  [
    "git status",
    "no changes added to commit\nerror: pathspec 'a.ts' did not match any file(s) known to git",
    "pathspec",
  ],
  ["advice", `There is no remote for this branch.\n${"Try this or that.\n".repeat(7)}git remote add NAME`, "no remote"],
  ["an outer error", "Error: Failed to open the shop\n\nCaused by:\n    the disk is read-only", "read-only"],
  ["a verdict on each package", `${"tool a does not match b\n".repeat(20)}FAIL shop [build failed]`, "does not match"],
  ["an exit status", "the ledger is out of balance\nexit status 1", "out of balance"],
  [
    "German",
    "gcc -c cart.c\ncart.c: In Funktion »main«:\ncart.c:3:5: Fehler: »tax« nicht deklariert\nmake: *** [Makefile:2: all] Fehler 1",
    "»tax«",
  ],
  ["French", "un\ndeux\nls: impossible d'accéder à 'cart': Aucun fichier ou dossier de ce nom\ntrois", "'cart'"],
  ["Chinese", "正在读取\n致命错误：不是 git 仓库\n完成\n再见", "git 仓库"],
])("finds the cause past %s", (_, output, cause) => {
  const { lines, rank } = causesIn(output, 3);
  expect(lines[0]).toContain(cause);
  expect(rank).toBeGreaterThan(0);
});

it.each([
  'Background command "Build the image" failed with exit code 1',
  'error: "tsc" exited with code 2',
  "Exit code: 1\n\nstdout:\n\nstderr:",
  "[Smoke] Results: 7 passed, 1 failed",
  "thread 'main' panicked at build.rs:9:1:\nweb build failed",
  "   Finished `dev` profile in 0.2s\n   Running `target/debug/shop`\n[shop] Connecting",
  "Hook PreToolUse:Bash denied this tool",
  "2 Fehler",
])("knows that %j names no cause", (output) => {
  expect(causesIn(output, 3)).toMatchObject({ rank: 0, named: 0 });
});

it.each([
  ["shop seed | tail", "bash: Zeile 1: shop: Kommando nicht gefunden.", "no-program"],
  ["git log | tail", "致命错误：不是 git 仓库", "error"],
])("hears a complaint about %s in another language", (command, output, kind) => {
  expect(complaintsIn(segmentsOf(command), output)).toMatchObject([{ kind }]);
});
