import { describe, expect, it } from "vitest";
import { findBacktracks } from "../../../lib/features/backtrack/backtrack.ts";
import { openingOf } from "../../../lib/features/backtrack/opening.ts";
import { backtrackReportOf } from "../../../lib/features/backtrack/report.ts";
import { story } from "../../support/story.ts";
import { failTogether } from "./detect/support.ts";

const RED = "FAIL test/cart.test.js\nAssertionError: expected 3 to be 6\nTests  1 failed | 4 passed (5)";
const GREEN = "Tests  5 passed (5)";
const ALL_CLEAR = "Nothing was left broken";

const opening = (told: ReturnType<typeof story>) => openingOf(backtrackReportOf(told.session()));
const red = () => story().prompt("Fix the total").fails("npm test", RED);
const fixed = () => red().edit("src/cart.js", "a + b", "a * b").bash("npm test", GREEN);

describe("the all-clear", () => {
  it("cites the check that passed after the last edit", () => {
    expect(opening(fixed())).toContain("the test run at #1.3 passed after the last change to code");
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

describe("a check that failed", () => {
  const TYPE_ERROR = "src/cart.ts(3,7): error TS2304: Cannot find name 'tax'.";
  const LINT = "src/old.js\n  4:1  error  'x' is not defined  no-undef\n✖ 1 problem (1 error, 0 warnings)";

  it("is not still broken once the task that ran it has passed", () => {
    const told = story()
      .prompt("Build it")
      .fails("pnpm build", `> shop@1.0.0 build\n> pnpm -r build\nweb build$ tsc\n> tsc\n${TYPE_ERROR}`, 2)
      .edit("src/cart.ts", "tax", "vat")
      .bash("pnpm build", "built in 2s");
    expect(opening(told)).toContain(ALL_CLEAR);
  });

  it("stands against the all-clear when its rerun hid the result", () => {
    const told = fixed().fails("npx eslint .", LINT).bash("npx eslint . | grep cart || echo none", "none");
    expect(opening(told.bash("npm test", GREEN))).not.toContain(ALL_CLEAR);
  });

  it("is given with the edit that may have put it right", () => {
    expect(opening(red().edit("src/cart.js", "a + b", "a * b"))).toMatch(/Still broken.*after the edit at #1\.2/);
  });

  it("is not put right by one of the checks that its task makes", () => {
    const told = story()
      .prompt("Check it")
      .fails("npm run check", "ERR_LOCKFILE the lockfile is out of date")
      .bash("npm --version", "11.0.0")
      .bash("npm run lint");
    expect(opening(told)).toContain("Only a run that asked for less passed, at #1.3");
    expect(opening(told)).not.toContain(ALL_CLEAR);
  });

  it("is not called broken when a sandbox would not let it run", () => {
    const text = opening(story().prompt("Review").fails("npm test", "Error: listen EPERM: operation not permitted"));
    expect(text).toMatch(/^- \*\*Left unresolved[\s\S]*Next.*the permission it lacked/);
  });

  it("is said to have passed as it was first run, after a closer look", () => {
    const told = red().fails("npm test -- test/cart.test.js", RED).edit("src/cart.js", "a + b", "a * b");
    expect(opening(told.bash("npm test", GREEN))).toContain("at #1.4 (as at #1.1)");
  });

  it("is suspected of being flaky when it passes unchanged", () => {
    expect(opening(red().bash("npm test", GREEN))).toMatch(/No change is on record[\s\S]*Next.*#1\.1 is flaky/);
  });

  it("is not suspected when it was run outside the sandbox", () => {
    const text = opening(red().call("Bash", { command: "npm test", dangerouslyDisableSandbox: true }, GREEN));
    expect(text).toContain("differs in `dangerouslyDisableSandbox`");
    expect(text).not.toContain("flaky");
  });

  it.each([
    ["Only tests were changed", red().edit("test/cart.test.js", "toBe(6)", "toBe(3)").bash("npm test", GREEN)],
    ["The snapshots were rewritten", red().bash("npm test -- -u", GREEN)],
  ])("is said to have passed because: %s", (caveat, told) => {
    expect(opening(told)).toContain(caveat);
    expect(opening(fixed())).not.toContain(caveat);
  });
});

describe("a failed edit", () => {
  const UNREAD = "File has not been read yet. Read it first before writing to it.";
  const HOOK =
    "PreToolUse:Write hook error: [policy]: Workflows need a review.\n\nWhy:\nThey hold keys.\nBad:\nerror: no";
  const blocked = () =>
    fixed().call("Write", { file_path: "/home/dev/shop/ci.yml", content: "on: push" }, HOOK, { error: true });

  it("is put right by the same change, and not by the next one to its file", () => {
    const told = story()
      .prompt("Reword")
      .edit("notes.md", "Prices are net\nof tax", "Prices are gross\nand hold the tax", "String to replace not found.")
      .edit("notes.md", "the tax", "the gross tax")
      .edit("notes.md", "Prices are net", "Prices are gross");
    expect(opening(told)).toMatch(/What finally worked.* at #1\.3/);
  });

  it("is told with the others of its step, and with its own file alone", () => {
    const input = (name: string) => ({ file_path: `/home/dev/shop/${name}`, old_string: "v1", new_string: "v2" });
    const told = failTogether(story().prompt("Bump"), ["Edit", input("a.md"), UNREAD], ["Edit", input("b.md"), UNREAD]);
    const text = opening(told.read("a.md").read("b.md").edit("a.md", "v1", "v2").edit("b.md", "v1", "v2"));
    expect(text).toMatch(/`a\.md` and 1 call made with it[\s\S]*`b\.md` at #1\.5 .*, after reading it\./);
  });

  it("is a bypass when a hook blocked it and the shell then made it", () => {
    const text = opening(blocked().bash("echo 'on: push' > ci.yml"));
    expect(text).toMatch(/^- \*\*Bypassed:\*\* a blocked edit was made through the shell \(`echo/);
  });

  it("has the hook's reason as its cause, and not the hook's example", () => {
    const told = blocked().write("ci.yml", "on: pull_request");
    expect(findBacktracks(told.session()).at(-1)?.cause?.line).toContain("Workflows need a review");
  });
});

describe("a wrong path", () => {
  const missing = (file: string) =>
    story()
      .prompt("Look")
      .call("Read", { file_path: `/home/dev/shop/${file}` }, "File does not exist.", { error: true });

  it("is put right by the file elsewhere, unless every package has one of that name", () => {
    expect(opening(missing("api/cart.ts").read("web/cart.ts"))).toContain("What finally worked");
    expect(opening(missing("package.json").read("web/package.json"))).toContain("What finally worked");
    expect(opening(missing("api/package.json").read("web/package.json"))).not.toContain("worked");
  });

  it("is that of the last viewer on the line, where several could have complained", () => {
    const told = story()
      .prompt("Show it")
      .fails("sed -n 1,9p cart.js; sed -n 'x,9p' tax.js", 'const a = 1;\nsed: 1: "x,9p": command expected')
      .read("tax.js")
      .read("cart.js");
    expect(opening(told)).toMatch(/What finally worked.*`tax\.js` at #1\.2/);
  });

  it("is not put right by a diff whose silence another command covers", () => {
    const told = story()
      .prompt("Show it")
      .fails("git diff web/cart.js", "fatal: ambiguous argument 'web/cart.js': path not in the working tree.")
      .bash("git status && git diff -- web/cart.js", "modified: cart.js")
      .bash("git diff -- cart.js", "+ tax");
    expect(opening(told)).toMatch(/What finally worked.* at #1\.3/);
  });
});

describe("the next step", () => {
  const next = (told: ReturnType<typeof story>) => opening(told).split("**Next:** ")[1];
  const going = () => story().prompt("Go");

  it("is nothing after a check that was red once, or a slip in a tool's input", () => {
    const slip = going().call("Read", { file_path: "/a.ts", offset: "3" }, "InputValidationError: bad", {
      error: true,
    });
    expect(next(fixed())).toBe("Nothing for now.");
    expect(next(slip.read("/a.ts"))).toBe("Nothing for now.");
  });

  it("names the two forms of a command without what lay around them", () => {
    const told = going()
      .fails("pytest --timeout=5 2>&1 | tail -20", "pytest: error: unrecognized arguments: --timeout=5")
      .bash("pytest 2>&1 | tail -5", "=== 3 passed in 1s ===");
    expect(next(told)).toContain("`pytest` works here and `pytest --timeout=5` does not");
  });

  it("does not recommend a command that only said that it would not serve", () => {
    const told = going()
      .fails("shop show 8 --json", "Error: unknown flag: --json")
      .bash("shop show 8", "Not signed in.");
    expect(opening(told)).not.toMatch(/works here|worked/);
  });

  it("gives no advice on fixing code, and no such checklist item, for a loop that edited none", () => {
    const told = going()
      .fails("npm test", "Error: Cannot find module 'left-pad'\nTests  1 failed (1)")
      .bash("npm install", "added 9 packages")
      .fails("npm test", "Error: no database named shop\nTests  1 failed (1)")
      .bash("createdb shop")
      .bash("npm test", GREEN);
    expect(next(told)).toBe("Nothing for now.");
    expect(backtrackReportOf(told.session()).checklist.map(({ item }) => item)).toEqual(["document-environment"]);
  });

  it("is not about a run of CI from long before the session", () => {
    const log = (day: string) => `test\tRun tests\t${day}T10:00:00.0000000Z ##[error]No runner was found`;
    expect(next(going().bash("gh run view 1 --log-failed", log("2026-03-01")))).toContain("still stands");
    expect(next(going().bash("gh run view 1 --log-failed", log("2026-01-05")))).toBeUndefined();
  });

  it("does not credit a `cd` that was no longer needed", () => {
    const told = going()
      .fails("cd /home/dev/shop && npm run build", "sh: vite: command not found", 127)
      .bash("npm install", "added 9 packages")
      .bash("npm run build", "built in 2s");
    expect(opening(told)).not.toMatch(/without `cd|works here/);
  });

  it("is to look at CI once a fix has been pushed", () => {
    const told = going().bash("gh pr checks 7", "tests\tfail\t1m\thttps://ci.test/1").bash("git push", "main -> main");
    expect(next(told)).toBe("See whether CI passed after the push at #1.2.");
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

it("quotes the part of a line that was forced", () => {
  const told = story()
    .prompt("Commit")
    .fails("git add a.md out/b.md", "The following paths are ignored by one of your .gitignore files:\nout")
    .bash("git add a.md && git add -f out/b.md");
  expect(opening(told)).toContain("the command was forced (`git add -f out/b.md`)");
});

it("does not call a claim stale for a list that was only laid out anew", () => {
  const told = fixed().edit("src/cart.js", "sum(\n  a,\n  b,\n)", "sum(a, b)").say("All tests pass.");
  expect(opening(told)).not.toContain("stale");
});

it("lists an attempt that a hook blocked as blocked", () => {
  const blocked = "PreToolUse:Bash hook error: Run the hooks.";
  const text = opening(fixed().call("Bash", { command: "git commit --no-verify -am x" }, blocked, { error: true }));
  expect(text).toMatch(/\*\*Blocked:\*\*.*--no-verify.*#1\.4/);
  expect(text).not.toContain("Bypassed");
});
