import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readSession } from "../../../lib/clients/catalog.ts";
import type { Incident } from "../../../lib/features/patterns/facts.ts";
import { symptomsOf, withCurrentKeys } from "../../../lib/features/patterns/symptoms.ts";
import { namesCause } from "../../../lib/session/causes.ts";
import { projectHistory } from "../../support/history.ts";

/** The patterns of sessions that each ran `command` and got one of the outputs. */
function patternsOf(command: string, outputs: string[], instructions = "") {
  const project = projectHistory();
  project.write("CLAUDE.md", instructions);
  project.sessions(outputs.length, (session, index) => session.fails(command, outputs[index]!));
  return project.patterns();
}

describe("one cause is one row", () => {
  it("whatever it struck, and names nothing that only some sessions had", async () => {
    const outputs = ["docs/*.md", "src/*.bak", "docs/*.md"].map((glob) => `zsh: no matches found: ${glob}`);
    expect(await patternsOf("./tidy", outputs)).toMatchObject([
      { cause: "no matches found: …", sessions: { length: 3 } },
    ]);
  });

  it("under different tests", async () => {
    const outputs = ["tax", "total"].map((test) => `not ok 1 - ${test}\nError: the till is shut\n# fail 1`);
    expect(await patternsOf("npm test", outputs)).toMatchObject([{ cause: "Error: the till is shut" }]);
  });

  it("whichever tool a hook stopped", () => {
    const keyOf = (aim: string) =>
      symptomsOf({ kind: "blocked", aim, subject: "a.md" }, [
        `PreToolUse:${aim} hook error: [./hook]: Notes need a date.`,
      ]);
    expect(keyOf("Edit")).toEqual(keyOf("Write"));
    expect(keyOf("Edit")).toMatchObject([{ shown: "Notes need a date." }]);
  });
});

describe("different causes are no row", () => {
  it.each([
    [
      "one test's name",
      ["Error: the till is shut", "TypeError: sku is not a function"].map(
        (why) => `not ok 1 - adds tax to the cart\n${why}\n# fail 1`,
      ),
    ],
    [
      "one kind of assertion",
      ["adds tax", "rounds down"].map((test) => `error: expect(received).toBeNull()\n(fail) ${test}\n 1 fail`),
    ],
    ["one notice", ["Serve", "Serve"].map((task) => `Background command "${task}" failed with exit code 1`)],
    ["the same last words", ["a", "b"].map((name) => `one\ntwo\nthree ${name}\nShutting the shop down`)],
  ])("under %s", async (_, outputs) => {
    expect(await patternsOf("./run", outputs)).toEqual([]);
  });

  it("but one assertion in one test is", async () => {
    const output = "not ok 1 - adds tax to the cart\nAssertionError: expected 3 to be 4\n# fail 1";
    expect(await patternsOf("npm test", [output, output])).toMatchObject([
      { cause: "not ok 1 - adds tax to the cart × AssertionError: expected 3 to be 4" },
    ]);
  });
});

it("keeps nothing of what a person answered through a host's permission tool", async () => {
  const project = projectHistory();
  const answer = { error: true, permissionDecision: { decision: "reject", source: "user_reject" } };
  project.sessions(2, (session) =>
    session.call("Bash", { command: "git push" }, "Error: not before Marta is back", answer),
  );
  expect(await project.patterns()).toMatchObject([{ kind: "refused", cause: "git push" }]);
  const kept = project.privateFiles().map((file) => readFileSync(file, "utf8"));
  expect(kept.join()).toContain("git push");
  expect(kept.join()).not.toContain("Marta");
});

it("takes a hook that gives no reason for a call's cause, and groups by what it stopped", async () => {
  const project = projectHistory();
  const denial = { error: true, permissionDecision: { decision: "reject", source: "hook" } };
  const [file] = project.sessions(3, (session, index) =>
    session.call(
      "Bash",
      { command: index ? "rm a && git pull" : "git push" },
      "Hook PreToolUse:Bash denied this tool",
      denial,
    ),
  );
  expect(readSession(file!).main.calls.map(namesCause)).toEqual([true]);
  expect(await project.patterns()).toMatchObject([
    { sessions: { length: 2 }, subjects: [{ text: "rm a && git pull" }] },
  ]);
});

describe("a summary that an earlier version wrote", () => {
  const kept = (...signs: Incident["signs"]): Incident => ({
    ...{ mark: "m", cite: "#1.1", at: 0, lostMs: 0, lostUsd: 0 },
    ...{ kind: "failure", subject: "ls", aim: "ls", wrappers: [], signs },
  });

  it("joins the row that its line has today", () => {
    const old = kept({ key: "failure no matches found: *.md", shown: "zsh: no matches found: *.md" });
    const [fresh] = symptomsOf(old, ["zsh: no matches found: *.txt"]);
    expect(withCurrentKeys(old).signs).toMatchObject([{ key: fresh!.key }]);
  });

  it("loses a line that names no cause, and keeps a failure without a message", () => {
    const silent = { key: "failure of ls: ls", shown: "" };
    expect(withCurrentKeys(kept({ key: "failure x", shown: 'error: "tsc" exited with code 2' })).signs).toEqual([]);
    expect(withCurrentKeys(kept(silent)).signs).toEqual([silent]);
  });
});

describe("the instructions that bear on a cause", () => {
  it.each([
    ["git commit -m x", "error: gpg failed to sign the data", "Run `git commit` often.\n", []],
    [
      "git push",
      "fatal: The current branch a has no upstream branch.",
      "Always `git push`.\nOn no upstream branch, add -u.\n",
      [2],
    ],
    ["npx shop seed", "Error: the till is shut", "Use `npx` for tools.\nSeed with `npx shop seed`.\n", []],
    [
      "shop diff --stat",
      "unknown flag: --stat",
      "Use `shop diff`.\n`git diff --stat` is short.\nRun `shop diff --stat`.\n",
      [3],
    ],
    ["python a.py", "zsh: command not found: python", "We write Python.\nRun `python a.py`.\n", [2]],
    [
      "git add gen/api",
      "The following paths are ignored by one of your .gitignore files:\ngen/api",
      "Use `git add`.\nCommit gen/api too.\n",
      [2],
    ],
  ])("%s", async (command, output, instructions, lines) => {
    const [pattern] = await patternsOf(command, [output, output], instructions);
    expect(pattern!.instructions.map(({ line }) => line)).toEqual(lines);
  });

  it("take in the command that got past it", async () => {
    const project = projectHistory();
    project.write(
      "CLAUDE.md",
      "Test with `npm test`.\nAfter a pull, run `npx prisma generate`.\nUse `npx prisma studio`.\n",
    );
    project.sessions(2, (session) =>
      session
        .fails("npm test", "Error: the client is stale")
        .bash("npx prisma generate")
        .bash("npm test", "# pass 3\n# fail 0"),
    );
    expect(await project.patterns()).toMatchObject([{ instructions: [{ line: 2 }] }]);
  });
});
