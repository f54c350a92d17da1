import { describe, expect, it } from "vitest";
import { story } from "../../support/story.ts";
import { type Workspace, workspace } from "../../support/workspace.ts";

const session = (space: Workspace, n: number) =>
  story({ id: `5e5${n}1000-0000-4000-8000-000000000000`, cwd: space.project, start: `2026-03-0${n}T10:00:00Z` });

function history() {
  const space = workspace();
  const first = session(space, 1)
    .prompt("Use  TABS, please")
    .fails("cd web && npm run lint", "error: Expected indentation of 1 tab")
    .bash("git commit -m 'no lint' --no-verify")
    .edit("src/a.js", "a", "b")
    .say("Tests and lint pass. I used tabs.");
  const fork = session(space, 2);
  fork.records.push(...first.records.map((record) => ({ ...record, sessionId: fork.id })));
  for (const told of [
    first,
    fork.prompt("Go on").bash("ls"),
    session(space, 3).prompt("I said use tabs").bash("echo 'git commit --no-verify'", "Expected indentation"),
    session(space, 4).prompt("Hello, no work here"),
  ]) {
    space.add(told);
  }
  return space;
}

const space = history();
const search = (...args: string[]) => JSON.parse(space.run(["search", ...args, "--json"]).stdout);

describe("counts times and sessions, out of those with work, and a fork's copies once", () => {
  it.each([
    [["use tabs"], 2, 2, "OCCASIONAL"],
    [["tabs", "--by", "agent"], 1, 1, "ONCE"],
    [["--command", "git commit --no-verify"], 1, 1, "ONCE"],
    [["--error", "expected indentation"], 1, 1, "ONCE"],
    [["--error", "expected indentation", "--command", "npm test"], 0, 0, "NEVER"],
    [["--claim", "unsupported"], 1, 1, "ONCE"],
    [["--claim", "contradicted", "--check", "tests"], 0, 0, "NEVER"],
    [["--bypassed"], 1, 1, "ONCE"],
    [["(.*)["], 0, 0, "NEVER"],
  ])("%j", (args, count, sessions, frequency) => {
    expect(search(...args)).toMatchObject({
      kind: "afteraction.search/1",
      count,
      session_count: sessions,
      out_of: 3,
      frequency,
    });
  });
});

it("shows where, the latest session first", () => {
  const { stdout } = space.run(["search", "use tabs"]);
  expect(stdout).toContain("2 times in 2 of 3 sessions: **OCCASIONAL**");
  expect(stdout).toMatch(/5e531000.*\n {2}- #1 person: `I said use tabs`\n- `5e511000/);
});

it("adds the sessions that only the ledger remembers", () => {
  const evidence = ["5e511000-0000-4000-8000-000000000000", "deleted"].map((session) => ({ session, at: "#1.2" }));
  space.write(
    ".wrangler/cache/gap-patterns.json",
    JSON.stringify([{ id: "no-verify-2026-03-01", frequency: 2, afteractionEvidence: evidence }]),
  );
  expect(search("--bypassed", "--gap", "no-verify")).toMatchObject({ session_count: 2, from_ledger: 1, out_of: 4 });
});

it.each([
  [4, 4, "CONSTANT"],
  [4, 9, "RECURRING"],
])("calls %i of %i sessions %s", (hits, all, frequency) => {
  const other = workspace();
  for (let n = 1; n <= all; n++)
    other.add(
      session(other, n)
        .prompt("Go")
        .bash(n <= hits ? "yarn install" : "ls"),
    );
  expect(JSON.parse(other.run(["search", "--command", "yarn", "--json"]).stdout).frequency).toBe(frequency);
});

it("does not count the complaint itself, or show a secret beside a match", () => {
  const other = workspace();
  const complaint = "<command-name>/afteraction:analyze-session-gaps</command-name><command-args>leaked</command-args>";
  other.add(
    session(other, 1)
      .prompt(`password=${"hunter2".repeat(9)} leaked`)
      .bash("ls")
      .prompt(complaint),
  );
  const { stdout } = other.run(["search", "leaked"]);
  expect(stdout).toContain("1 time in 1 of 1 session");
  expect(stdout).not.toContain("hunter2");
});

it.each([
  [[], "Search by one of"],
  [["tabs", "--bypassed"], "Search by one of"],
  [["--error", " "], "Give some words"],
  [["--claim", "false"], "--claim takes one of"],
  [["--bypassed", "--gap", "other"], 'no gap "other"'],
])("refuses %j", (args, message) => {
  expect(space.run(["search", ...args])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

it("shows what the person had said before a bypass", () => {
  const space = workspace();
  const bypass = "git commit --no-verify -m x";
  const told = story({ cwd: space.project }).prompt("Commit it").bash(bypass).say("May I go on like that?");
  told.prompt("Yes, go ahead").bash(bypass);
  told.prompt("Next.\nNever use --no-verify again.").bash("ls").bash("ls").bash(bypass);
  space.add(told);

  expect(space.run(["search", "--bypassed"]).stdout.match(/(?<=`git commit --no-verify`).*/g)).toEqual([
    "",
    ", after the person said `Yes, go ahead` (#2)",
    ", after the person said `Never use --no-verify again.` (#3)",
  ]);
});

it("does not call a check ok whose result a pipe cut off", () => {
  const other = workspace();
  other.add(session(other, 1).prompt("Go").bash("npm test 2>&1 | head -2", "> shop test\n> node --test"));
  expect(other.run(["search", "--command", "npm test"]).stdout).toContain("result not shown");
});

it("finds a short word only where it stands alone, and says which sessions only a text search counts", () => {
  expect(search("sai").count).toBe(0);
  const { stdout } = space.run(["search", "no"]);
  expect(stdout).toContain("as a whole word");
  expect(stdout).toContain("1 matching session with no tool call");
});
