// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are JavaScript
import { describe, expect, it } from "vitest";
import { callsInScript } from "../../../lib/clients/codex/script-parser.ts";
import { recording } from "../../support/recordings.ts";
import { rollout } from "../../support/rollout.ts";
import { citesOf, outcomesOf } from "../support.ts";

const run = (cmd: string) => `text(await tools.exec_command({ cmd: ${JSON.stringify(cmd)} }));\n`;
const PATCH = 'await tools.apply_patch("*** Begin Patch\\n*** Add File: a.js\\n+a\\n*** End Patch");\n';
const result = (exit_code: number, output = "") => JSON.stringify({ exit_code, output });

describe("a script's source", () => {
  it.each([
    ["tools.exec_command({ \"cmd\": 'ls' })", "ls", true],
    ['const cmd = "ls"; await tools.exec_command({ cmd })', "ls", true],
    ['const dir = "src"; tools["exec_command"]({ cmd: `ls ${dir}` + " -a" })', "ls src -a", true],
    ['const note = "a b"; tools.exec_command({ cmd: "echo " + JSON.stringify(note) })', 'echo "a b"', true],
    ["tools.exec_command({ cmd: String.raw`grep '\\d'` })", "grep '\\d'", true],
    ['names.map((name) => tools.exec_command({ cmd: "cat " + name }))', "cat ${name}", false],
    ['if (red) await tools.exec_command({ cmd: "ls" })', "ls", false],
    ['let cmd = "ls"; cmd = "pwd"; tools.exec_command({ cmd })', "${cmd}", false],
  ])("%s", (source, cmd, certain) => {
    expect(callsInScript(source)).toEqual([{ tool: "exec_command", input: { cmd }, certain }]);
  });

  it("shows no call in a comment or a string", () => {
    expect(callsInScript('// tools.exec_command({ cmd: "ls" })\ntext("tools.apply_patch(1)")')).toEqual([]);
  });

  it("is not parsed past its limit", () => {
    const names = Array.from({ length: 3000 }, (_, at) => `const v${at} = 1;`).join("");
    expect(callsInScript(run("ls") + names)).toEqual([]);
  });

  it("survives deep nesting and text that doubles on every line", () => {
    expect(callsInScript(`${"[".repeat(100_000)}${"]".repeat(100_000)}`)).toEqual([]);
    const doubling = Array.from({ length: 60 }, (_, at) => `const v${at + 1} = v${at} + v${at};`).join("");
    expect(callsInScript(`const v0 = "ab"; ${doubling} tools.exec_command({ cmd: v60 })`)).toEqual([]);
  });
});

describe("with items", () => {
  const asked = () =>
    rollout()
      .task()
      .item("UserMessage", { content: [{ text: "Go" }] });
  const ended = (command: string, exit_code: number) => ({
    id: `exec-${command}`,
    command: ["/bin/bash", "-lc", command],
    exit_code,
    aggregated_output: exit_code ? "broken" : "",
  });

  it("shows a failure that the script did not print", () => {
    const session = recording("codex", "h-script-batch-code").session();
    expect(outcomesOf(session).slice(0, 3)).toEqual(["ls src: ok", "npm run lint: failed", "cat README.md: ok"]);
    expect(session.main.calls.map(({ id }) => id.slice(-6))).toEqual(["0001.1", "0001.2", "0001.3", "7c0002"]);
  });

  it("has each run of a loop, and none of a branch that was not taken", () => {
    const source = `for (const name of names) await tools.exec_command({ cmd: "make " + name }); if (no) ${run("ls")}`;
    const told = asked().begin("exec", source);
    told.item("CommandExecution", ended("make a", 0)).item("CommandExecution", ended("make b", 2)).printed("completed");
    expect(outcomesOf(told.session())).toEqual(["make a: ok", "make b: failed"]);
  });

  it("takes a computed patch from its item", () => {
    const changes = { "/home/dev/shop/a.js": { unified_diff: "@@ -1 +1 @@\n-a\n+b" } };
    const told = asked().begin("exec", "await tools.apply_patch(build())");
    told.item("FileChange", { id: "exec-1", changes, status: "completed" }).printed("completed");
    expect(told.session().main.calls).toMatchObject([{ outcome: "ok", edits: [{ before: "a", after: "b" }] }]);
  });

  it("settles a command that ends turns later at the step that started it", () => {
    const told = asked().script(run("make")).event("task_complete").prompt("And?").script(run("ls"), result(0));
    const session = told.item("CommandExecution", ended("make", 2)).session();
    expect(outcomesOf(session)).toEqual(["make: failed", "ls: ok"]);
    expect(citesOf(session.main.calls)).toEqual(["#1.1", "#2.1"]);
  });

  it("does not give a command's item to the next run of the same command", () => {
    const told = asked().begin("exec", run("make")).item("CommandExecution", ended("make", 2)).printed("completed");
    told.begin("exec", run("make")).item("CommandExecution", ended("make", 0)).printed("completed");
    expect(outcomesOf(told.session())).toEqual(["make: failed", "make: ok"]);
  });
});

describe("without items", () => {
  const asked = () => rollout().prompt("Go").tokens(10);

  it("gives each call the result printed in its place", () => {
    const session = asked()
      .script(run("make") + PATCH + run("ls"), result(2, "broken"), result(0))
      .session();
    expect(outcomesOf(session)).toEqual(["make: failed", "/home/dev/shop/a.js: ok", "ls: ok"]);
    expect(session.coverage.warnings).toEqual([]);
  });

  it("judges by the output where no exit code was printed, and says so", () => {
    const session = asked()
      .script(run("npm test") + run("ls"), "# pass 0\n# fail 1", "a.js")
      .session();
    expect(outcomesOf(session)).toEqual(["npm test: failed", "ls: ok"]);
    expect(session.main.calls.map(({ exitUnknown }) => exitUnknown)).toEqual([true, true]);
    expect(session.coverage.warnings).toEqual([expect.stringContaining("did not print their commands' exit codes")]);
  });

  it("blames no command for output that could be any of theirs", () => {
    const session = asked()
      .script(run("npm test") + run("cat old.log"), "# pass 0\n# fail 1")
      .session();
    expect(outcomesOf(session)).toEqual(["npm test: unfinished", "cat old.log: unfinished"]);
  });

  it("blames the call that threw, and cancels those after it", () => {
    const told = asked().begin("exec", run("ls") + PATCH + run("npm test"));
    told.printed("failed", result(0), "Script error:\napply_patch verification failed: Failed to find expected lines");
    expect(outcomesOf(told.session())).toEqual(["ls: ok", "/home/dev/shop/a.js: failed", "npm test: cancelled"]);
  });

  it("blames the script for an error of its own", () => {
    const told = asked().begin("exec", `${run("ls")}oops()`);
    const { calls } = told.printed("failed", result(0), "Script error:\nReferenceError: oops").session().main;
    expect(calls.map(({ tool, outcome }) => `${tool}: ${outcome}`)).toEqual(["exec_command: ok", "exec: failed"]);
  });

  it("follows a script that outlives its call through the waits for it", () => {
    const told = asked().begin("exec", run("make")).printed("running with cell ID 4");
    told.begin("wait", { cell_id: "4" }).printed("running with cell ID 4");
    told.begin("wait", { cell_id: "4" }).printed("completed", result(2, "broken"));
    expect(outcomesOf(told.session())).toEqual(["make: failed", "wait: ok", "wait: ok"]);
  });
});
