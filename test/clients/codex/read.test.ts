import { basename, join } from "node:path";
import { describe, expect, it } from "vitest";
import { readSession } from "../../../lib/clients/catalog.ts";
import { spendOfSession } from "../../../lib/session/cost.ts";
import { callsOf, filesEdited } from "../../../lib/session/query.ts";
import { recording } from "../../support/recordings.ts";
import { commandOutput, rollout } from "../../support/rollout.ts";
import { story } from "../../support/story.ts";
import { scratchFolder } from "../../support/workspace.ts";
import { citesOf, outcomesOf } from "../support.ts";

const asked = (options = {}) => rollout(options).prompt("Fix the total");
const onlyCall = (told: ReturnType<typeof rollout>) => told.session().main.calls[0]!;

describe("commands", () => {
  it.each([
    ["exec_command", { cmd: "npm test" }, "npm test", "bash"],
    ["shell_command", { command: "npm test" }, "npm test", "bash"],
    ["shell", { command: ["/bin/zsh", "-lc", "npm test | tail"] }, "npm test | tail", "bash"],
    ["shell", { command: ["rg", "-n", "it's here", "src"] }, "rg -n 'it'\\''s here' src", "bash"],
    ["shell", { command: ["C:\\bin\\pwsh.exe", "-NoProfile", "-Command", "Get-Item a"] }, "Get-Item a", "powershell"],
  ])("%s %j reads as typed", (tool, input, command, dialect) => {
    expect(onlyCall(asked().call(tool, input))).toMatchObject({ kind: "shell", subject: command, command, dialect });
  });

  it.each([
    commandOutput("make: no rule", 2),
    `Command: /bin/zsh -lc make\n${commandOutput("make: no rule", 2)}`,
    "Exit code: 2\nWall time: 0 seconds\nOutput:\nmake: no rule",
    JSON.stringify({ output: "make: no rule", metadata: { exit_code: 2 } }),
  ])("finds the exit code in %j", (output) => {
    const call = onlyCall(asked().call("exec_command", { cmd: "make" }, output));
    expect(call).toMatchObject({ outcome: "failed", exitCode: 2, output: "make: no rule" });
  });

  it("does not take a status that a command printed for its own", () => {
    expect(onlyCall(asked().exec("cat run.log", commandOutput("aborted by user", 1))).outcome).toBe("ok");
  });

  it.each([
    ["exec command rejected by user", "refused", undefined],
    [
      'exec_command failed for `rm -r a`: CreateProcess { message: "Rejected(\\"rejected by user\\")" }',
      "refused",
      undefined,
    ],
    ['exec_command failed for `rm -r a`: CreateProcess { message: "Rejected(\\"Too risky\\")" }', "blocked", "mode"],
    ["exec_command failed: `rm -r a` rejected: blocked by policy", "blocked", "rule"],
    ["Command blocked by PreToolUse hook: not here", "blocked", "hook"],
    ["failed to parse function arguments: missing field `cmd`", "failed", "bad-input"],
    ["aborted by user after 3.0s", "interrupted", undefined],
  ])("%s is %s", (output, outcome, reason) => {
    const call = onlyCall(asked().call("exec_command", { cmd: "rm -r a" }, output));
    expect([call.outcome, call.reason]).toEqual([outcome, reason]);
  });

  it("shows a rejection's reason without the client's quoting", () => {
    const quoted = String.raw`exec_command failed for X: CreateProcess { message: "Rejected(\"Too risky.\\nAsk first.\")" }`;
    const call = onlyCall(asked().call("exec_command", { cmd: "X" }, quoted));
    expect(call.output).toBe("exec_command failed for X:\nToo risky.\nAsk first.");
  });

  it("gives a long command the outcome and output that later polls saw", () => {
    const session = asked()
      .exec("make", "one\n", "77")
      .call("write_stdin", { session_id: 77, chars: "" }, commandOutput("two\n", "77"))
      .call("write_stdin", { session_id: 77, chars: "" }, commandOutput("three\n", 2))
      .session();
    expect(outcomesOf(session)).toEqual(["make: failed", "write_stdin: ok", "write_stdin: ok"]);
    expect(session.main.calls[0]).toMatchObject({ background: true, output: "one\ntwo\nthree\n" });
  });

  it("does not call a server failed that the agent stopped itself", () => {
    const told = asked().exec("npm run dev", "ready", "77");
    told.call("write_stdin", { session_id: 77, chars: "\u0003" }, commandOutput("^C", 130));
    expect(onlyCall(told).outcome).toBe("unfinished");
  });

  it("marks a call to afteraction as its own", () => {
    expect(onlyCall(asked().exec("afteraction backtrack --last")).own).toBe(true);
  });

  it("takes an MCP tool's failure from its event", () => {
    const told = asked()
      .response("function_call", { call_id: "m", namespace: "mcp__tracker", name: "close", arguments: "{}" })
      .event("mcp_tool_call_end", {
        call_id: "m",
        result: { Ok: { isError: true, content: [{ text: "No such issue" }] } },
      })
      .output("No such issue", "m");
    expect(onlyCall(told)).toMatchObject({ tool: "mcp__tracker__close", outcome: "failed", output: "No such issue" });
  });
});

describe("patches", () => {
  const threeFiles = [
    "*** Update File: src/cart.js\n*** Move to: src/basket.js\n@@ total\n keep\n-old\n+new\n@@\n-gone",
    "*** Add File: /tmp/notes.md\n+one\n+two",
    "*** Delete File: old.js",
  ].join("\n");

  it("become one edit for each hunk, with full paths", () => {
    expect(onlyCall(asked().patch(threeFiles)).edits).toEqual([
      { file: "/home/dev/shop/src/basket.js", before: "keep\nold", after: "keep\nnew" },
      { file: "/home/dev/shop/src/basket.js", before: "gone", after: "" },
      { file: "/tmp/notes.md", after: "one\ntwo" },
      { file: "/home/dev/shop/old.js", after: "" },
    ]);
  });

  it("fail at the file that the error names, and then change nothing", () => {
    const error = "apply_patch verification failed: Failed to read /home/dev/shop/old.js: No such file";
    const call = onlyCall(asked().patch(threeFiles, error));
    expect(call).toMatchObject({ outcome: "failed", reason: "file-not-found", file: "/home/dev/shop/old.js" });
    expect(filesEdited([call])).toEqual([]);
  });

  it.each([
    [["apply_patch", "*** Begin Patch\n*** Add File: src/a.js\n+a\n*** End Patch"]],
    [["bash", "-lc", "cd src && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.js\n+a\n*** End Patch\nEOF"]],
  ])("are edits when they go through the shell as %j", (command) => {
    const call = onlyCall(asked().call("shell", { command }));
    expect(call).toMatchObject({ kind: "edit", edits: [{ file: "/home/dev/shop/src/a.js", after: "a" }] });
  });

  it("keep Windows paths and PowerShell on any system", () => {
    const context = "<environment_context>\n<shell>powershell</shell>\n</environment_context>";
    const { calls } = asked({ cwd: "C:\\Users\\Zoë\\my shop" })
      .response("message", { role: "user", content: [{ text: context }] })
      .patch("*** Add File: src/a.js\r\n+a")
      .exec("npm test")
      .session().main;
    expect(calls).toMatchObject([{ file: "C:\\Users\\Zoë\\my shop\\src\\a.js" }, { dialect: "powershell" }]);
  });
});

describe("turns and steps", () => {
  it("puts calls that were made together into one step", () => {
    const session = asked()
      .say("Looking")
      .begin("exec_command", { cmd: "ls" })
      .begin("exec_command", { cmd: "pwd" })
      .output(commandOutput(""), "call-1")
      .output(commandOutput(""), "call-2")
      .exec("date")
      .session();
    expect(citesOf(session.main.calls)).toEqual(["#1.1", "#1.1", "#1.2"]);
  });

  it("opens no turn for a message sent while a task runs", () => {
    const session = asked().exec("ls").event("user_message", { message: "Not there" }).exec("pwd").session();
    expect(session.human.at(-1)).toMatchObject({ kind: "mid-turn", cite: "#1.1", text: "Not there" });
    expect(session.turns).toHaveLength(1);
  });

  it("takes only the person's words for theirs", () => {
    const answer = JSON.stringify({ answers: { rounding: { answers: ["Half up"] } } });
    const { human, turns } = rollout()
      .response("message", { role: "user", content: [{ text: "<turn_aborted>Stopped</turn_aborted>" }] })
      .prompt("# Context from my IDE setup:\n\n## Active file: a.js\n\n## My request for Codex:\nPlan it")
      .call("request_user_input", {}, answer)
      .prompt("PLEASE IMPLEMENT THIS PLAN:\n# Round")
      .event("entered_review_mode", { user_facing_hint: "current changes" })
      .prompt("Review the current code changes")
      .event("exited_review_mode")
      .session();
    expect(human.map(({ text }) => text)).toEqual(["Plan it", "Half up", "/review current changes"]);
    expect(turns.map(({ opener }) => opener)).toEqual(["prompt", "plan", "command"]);
  });

  it("marks the turns that were rolled back", () => {
    const told = asked().prompt("Two").prompt("Three").event("thread_rolled_back", { num_turns: 1 });
    const { turns } = told.prompt("Four").event("thread_rolled_back", { num_turns: 2 }).session();
    expect(turns.map(({ rewound }) => rewound === true)).toEqual([false, true, true, true]);
  });

  it("knows its title, its origin and what the model was given", () => {
    const instructions = "# AGENTS.md instructions for /home/dev/shop\n\n<INSTRUCTIONS>\nUse npm.\n</INSTRUCTIONS>";
    const skills = "## Skills\n### Available skills\n- deploy: Ships it\n### How to use skills\n- Discovery: Look";
    const session = asked({ meta: { forked_from_id: "earlier" } })
      .response("message", { role: "user", content: [{ text: instructions }, { text: skills }] })
      .event("thread_name_updated", { thread_name: "Totals" })
      .session();
    expect(session).toMatchObject({ title: "Totals", forkedFrom: "earlier" });
    expect(session.context).toEqual({
      instructions: [{ file: "/home/dev/shop/AGENTS.md", scope: "Project", content: "Use npm." }],
      skills: ["deploy"],
    });
  });
});

describe("usage", () => {
  it("counts a repeated total once, and input without what was cached", () => {
    const told = asked().exec("ls").tokens(1000, 600, 50);
    told.records.push(told.records.at(-1)!);
    expect(spendOfSession(told.session()).tokens).toEqual({ input: 400, output: 50, cacheRead: 600, cacheWrite: 0 });
  });

  it("finds its step when it is written before the response", () => {
    const { steps } = asked().tokens(10).exec("ls").tokens(20).say("Done").session().main;
    expect(steps.map(({ usage }) => usage?.input)).toEqual([10, 20]);
  });

  it("leaves a parent's spend out of a fork", () => {
    const { session, truth } = recording("codex", "f-resume-fork-code");
    const output = ["7c04", "8b08"].map((id) => spendOfSession(session(id)).tokens.output);
    expect(output[0]! + output[1]!).toBe(truth().tokens.conversation.output);
  });
});

describe("other threads", () => {
  function family() {
    const home = scratchFolder();
    const parent = asked().exec("ls").tokens(100);
    const inherited = [...parent.records];
    const meta = (subagent: unknown) => ({ source: { subagent }, parent_thread_id: parent.id });
    const child = rollout({ start: "2026-03-02T10:00:30Z", prefix: "child", meta: meta({ thread_spawn: {} }) });
    child.records.push(...inherited);
    child.task().response("agent_message", { content: [{ text: "Run the tests" }] });
    child.exec("npm test", "1 failing", 1).tokens(7);
    parent.begin("spawn_agent", { task_name: "tests" });
    parent.event("sub_agent_activity", { event_id: "call-2", agent_thread_id: child.id }).output("{}");
    const judge = rollout({ start: "2026-03-02T10:00:40Z", prefix: "judge", meta: meta({ other: "guardian" }) });
    judge.prompt("Assess this").exec("cat a.js").save(home);
    return { home, parent, child };
  }

  it("reads a subagent into its parent, without the history it inherited", () => {
    const { home, parent, child } = family();
    child.save(home, "archived_sessions");
    const session = readSession(parent.save(home));
    expect(session.agents).toMatchObject([{ id: child.id, callId: "call-2", brief: "Run the tests" }]);
    expect(callsOf(session).at(-1)).toMatchObject({ cite: `#1.2/${child.id}.1`, outcome: "failed" });
    expect(outcomesOf(session)).toHaveLength(3);
    expect(spendOfSession(session).tokens.input).toBe(107);
    expect(session.human).toHaveLength(1);
  });

  it.each(["2026/03/01", "2026/03/03"])("finds a subagent that another time zone filed under %s", (day) => {
    const { home, parent, child } = family();
    child.save(home, `sessions/${day}`);
    expect(readSession(parent.save(home)).agents).toMatchObject([{ id: child.id }]);
  });

  it("finds a subagent of a session that was resumed weeks later", () => {
    const { home, parent } = family();
    const source = { subagent: { thread_spawn: { parent_thread_id: parent.id } } };
    const late = rollout({ start: "2026-04-20T10:00:00Z", prefix: "late", meta: { source } });
    late.task().exec("ls").save(home, "sessions/2026/04/20");
    parent.records.push(...rollout({ start: "2026-04-20T10:00:00Z" }).prompt("Go on").records.slice(1));
    expect(readSession(parent.save(home)).agents).toMatchObject([{ id: late.id }]);
  });

  it("says so when a subagent's file is gone", () => {
    const { home, parent } = family();
    expect(readSession(parent.save(home)).coverage.warnings).toEqual([expect.stringContaining("1 subagent left no")]);
  });

  it("reads a subagent on its own as no person's session", () => {
    const { parent, child } = family();
    const session = child.session();
    expect(session).toMatchObject({ parentId: parent.id, human: [], turns: [{ opener: "brief" }] });
    expect(outcomesOf(session)).toEqual(["npm test: failed"]);
  });

  it("hangs a reviewer on the step that reports its findings", () => {
    const home = scratchFolder();
    const parent = asked()
      .exec("ls")
      .tokens(10)
      .event("entered_review_mode")
      .say("One finding")
      .event("exited_review_mode");
    const meta = { source: { subagent: "review" }, parent_thread_id: parent.id };
    rollout({ start: "2026-03-02T10:00:07.500Z", prefix: "review", meta }).prompt("Review").exec("git diff").save(home);
    expect(readSession(parent.save(home))).toMatchObject({
      agents: [{ startedAt: "#2.1" }],
      coverage: { warnings: [] },
    });
  });
});

it("goes by its records for a Claude Code transcript that is named like a rollout", () => {
  const file = join(scratchFolder(), basename(asked().save()));
  expect(readSession(story().prompt("Go").bash("ls").save(file)).client).toBe("claude");
});
