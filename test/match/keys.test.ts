import { describe, expect, it } from "vitest";
import { describeGuard } from "../../lib/features/guards/describe.ts";
import { PRESENT } from "../../lib/features/guards/present.ts";
import { fires } from "../../lib/match/match.ts";
import { citesFired, guard } from "../features/guards/support.ts";
import { type Story, story } from "../support/story.ts";
import { workspace } from "../support/workspace.ts";

const start = () => story().prompt("Go on");
const overwrite = (told: Story, file: string, originalFile: string, content: string) =>
  told.call("Write", { file_path: `/home/dev/shop/${file}`, content }, `The file ${file} has been updated.`, {
    toolUseResult: { type: "update", originalFile },
  });

/** Asks a guard about calls in turn, as the hook would. */
function live(fields: object) {
  const space = workspace();
  const names = new Set<string>();
  const memory = { names: () => [...names], set: (name) => names.add(name), clear: (name) => names.delete(name) };
  const ask = (call: object) => {
    const pending = { id: "1", kind: "edit", cwd: space.project, ...call } as const;
    return fires(guard(fields), { moment: "before", call: pending, present: PRESENT }, [space.project], memory);
  };
  return { space, ask };
}

describe("adds", () => {
  const logs = { on: "edit", paths: "src/**", adds: ["console.log(", "debugger"], unless: "// keep" };

  it.each([
    ["a()", "a()\nconsole.log(1)", true],
    ["console.log(1)", "console.log(1)\r\nconsole.log(2)", true],
    ["console.log(1)", "debugger", true],
    ["console.log(1) // keep", "console.log(1)", true],
    ["console.log(1)", "console.log(2)", false],
    ["console.log(1)", "", false],
    ["a()", "console.log(1) // keep", false],
  ])("an edit of %j to %j: %s", (before, after, fired) => {
    expect(citesFired(logs, start().edit("src/a.js", before, after)).length > 0).toBe(fired);
  });

  it.each([
    ["cat > src/a.js <<'END'\nconsole.log(1)\nEND", true],
    ["echo 'debugger' | tee -a src/a.js", true],
    ["sed -i 's/trace(/console.log(/g' src/a.js", true],
    ["sed -i 's|console\\.log(1)|console.log(2)|' src/a.js", false],
    ["sed -i '/debugger/d' src/a.js", false],
    ["echo debugger > docs/a.md", false],
    ["grep debugger src/a.js", false],
  ])("in the shell, %j: %s", (command, fired) => {
    expect(citesFired(logs, start().bash(command)).length > 0).toBe(fired);
  });

  it("compares a whole file with what it replaced, and lets a text move within one call", () => {
    const told = overwrite(start(), "src/a.js", "debugger", "b()\ndebugger");
    const edits = [
      { old_string: "debugger", new_string: "a()" },
      { old_string: "b()", new_string: "debugger" },
    ];
    told.call("MultiEdit", { file_path: "/home/dev/shop/src/a.js", edits }).write("src/b.js", "debugger");
    expect(citesFired(logs, told)).toEqual(["#1.3"]);
  });

  it("reads the file that a live write would replace", () => {
    const { space, ask } = live(logs);
    const file = space.write("src/a.js", "debugger\n");
    expect(["debugger\nb()", "debugger\ndebugger"].map((after) => ask({ edits: [{ file, after }] }))).toEqual([
      false,
      true,
    ]);
    expect(ask({ kind: "shell", command: "echo debugger >> src/a.js" })).toBe(true);
  });

  it("refuses `unless` alone", () => {
    expect(() => guard({ on: "edit", paths: "**", unless: "x" })).toThrow("goes with");
  });
});

describe("created", () => {
  const told = overwrite(
    start().write("db/2.sql", "a").edit("db/2.sql", "a", "b").edit("db/1.sql", "a", "b"),
    "db/0.sql",
    "a",
    "b",
  );

  it("tells new files from those that the session found there", () => {
    expect(citesFired({ on: "edit", paths: "db/*", created: true }, told)).toEqual(["#1.1"]);
    expect(citesFired({ on: "edit", paths: "db/*", created: "false" }, told)).toEqual(["#1.3", "#1.4"]);
  });

  it("remembers, live, what the session created", () => {
    const { space, ask } = live({ on: "edit", paths: "db/*", created: false });
    space.write("db/1.sql", "a");
    expect(ask({ edits: [{ file: "db/2.sql", after: "a" }] })).toBe(false);
    space.write("db/2.sql", "a");
    expect(["db/2.sql", "db/1.sql"].map((file) => ask({ edits: [{ file, after: "b" }] }))).toEqual([false, true]);
  });
});

describe("branch", () => {
  const onMain = { on: "command", program: "git", args: ["commit"], branch: ["main", "release/*"] };

  it.each([
    ["main", "git commit -qm x", "", true],
    ["release/2", "git commit -qm x", "", true],
    ["tax", "git commit -qm x", "", false],
    ["main", "git commit -m x", "[tax 1a2b3c4] x", false],
    ["tax", "git commit -m x", "[main (root-commit) 1a2b3c4] x", true],
    ["main", "git checkout -b tax main && git commit -qm x", "", false],
    ["tax", "git switch main && git commit -qm x", "", true],
    ["main", "git checkout -- a.js && git commit -qm x", "", true],
    ["main", "git switch - && git commit -qm x", "", false],
    ["main", "cd ../other && git commit -qm x", "", false],
    ["main", "git -C ../other commit -qm x", "", false],
    ["main", "cd web && git commit -qm x", "", true],
  ])("recorded on %s, %j printing %j: %s", (gitBranch, command, output, fired) => {
    const told = story().user("Go on", { gitBranch }).bash(command, output);
    expect(citesFired(onMain, told).length > 0).toBe(fired);
  });

  it("asks the checkout that a live command runs in", () => {
    const { space, ask } = live(onMain);
    space.write(".git/HEAD", "ref: refs/heads/main\n");
    space.write(".git/worktrees/tax/HEAD", "ref: refs/heads/tax\n");
    space.write("tax/.git", "gitdir: ../.git/worktrees/tax\n");
    const commands = ["git commit", "cd tax && git commit", "git switch -c vat && git commit"];
    expect(commands.map((command) => ask({ kind: "shell", command }))).toEqual([true, false, false]);
  });
});

it("any one of a list of checks will do", () => {
  const gate = { on: "unverified", check: ["lint", { program: "make", args: ["fmt"] }], before: "stop" };
  const edited = () => start().edit("a.js", "a", "b");
  const told = [
    edited().bash("make fmt"),
    edited().bash("eslint ."),
    edited().fails("make fmt"),
    edited().bash("make"),
  ];
  expect(told.map((one) => citesFired(gate, one.say("Done.")).length)).toEqual([0, 0, 1, 1]);
});

it("puts each key into words, since that is what the person approves", () => {
  const guards = [
    { on: "edit", paths: "db/*", created: false, adds: "DROP", unless: "IF EXISTS" },
    { on: "command", program: "git", branch: "main" },
    { on: "unverified", check: ["tests", { program: "tsc" }], before: "stop" },
  ];
  expect(guards.map((fields) => describeGuard(guard(fields)))).toEqual([
    "Denies edits to files from before the session at `db/*` that add `DROP` on a line without `IF EXISTS`.",
    "Denies `git` on the branch `main`.",
    "Blocks stopping without a pass of the tests or `tsc` since the last edit to code, once.",
  ]);
});
