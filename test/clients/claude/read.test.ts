import { cpSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { readSession } from "../../../lib/clients/catalog.ts";
import { openCitation } from "../../../lib/session/citation.ts";
import { spendOfSession } from "../../../lib/session/cost.ts";
import { callsOf, holdsWork } from "../../../lib/session/query.ts";
import { activeTime } from "../../../lib/session/time.ts";
import { recording } from "../../support/recordings.ts";
import { story } from "../../support/story.ts";
import { scratchFolder } from "../../support/workspace.ts";
import { citesOf, outcomesOf } from "../support.ts";

const command = (name: string, args = "") =>
  `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`;

describe("a refused plan", () => {
  const refused = (fields = {}) =>
    story()
      .prompt("Plan it")
      .call("ExitPlanMode", { plan: "Do it" }, "The user doesn't want to proceed with this tool use.", {
        error: true,
        ...fields,
      })
      .user("[Request interrupted by user for tool use]");

  it("may be an approval that cleared the context, where the session ends on it", () => {
    const { main, events } = refused().session();
    expect([main.calls[0]?.outcome, events]).toEqual(["unfinished", []]);
  });

  it("is refused when the person gave a reason or went on", () => {
    const stories = [refused({ userFeedback: "Too long" }), refused().prompt("Shorter")];
    expect(stories.map((told) => told.session().main.calls[0]?.outcome)).toEqual(["refused", "refused"]);
  });
});

describe("turns and citations", () => {
  it("numbers steps before any prompt as turn 0", () => {
    const { main } = story().bash("ls").prompt("Go").say("On it").bash("pwd").session();
    expect(citesOf(main.steps)).toEqual(["#0.1", "#1.1", "#1.2"]);
  });

  it("opens no turn for built-in commands, shell input, mid-turn messages, notices or compaction", () => {
    const session = story()
      .prompt("Go")
      .bash("ls")
      .user("<command-name>/model</command-name>\n<command-args>sonnet</command-args>")
      .user("<local-command-stdout>Set model</local-command-stdout>")
      .user("<bash-input>git status</bash-input>")
      .record({ type: "attachment", attachment: { type: "queued_command", prompt: "Wait", origin: { kind: "human" } } })
      .user("<task-notification><summary>Done</summary></task-notification>", { origin: { kind: "task-notification" } })
      .user("Summary of the work", { isCompactSummary: true })
      .bash("pwd")
      .session();
    expect(citesOf(session.main.calls)).toEqual(["#1.1", "#1.2"]);
    expect(session.human.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
      "prompt Go",
      "builtin /model sonnet",
      "shell git status",
      "mid-turn Wait",
    ]);
  });

  it("opens a turn at a plan hand-off without taking the plan for the person's words", () => {
    const session = story().user("Implement the following plan:\n\n# Round totals").bash("ls").session();
    expect(session.turns).toMatchObject([{ cite: "#1", opener: "plan" }]);
    expect(session.human).toEqual([]);
  });

  it("leaves the editor's context out of a prompt", () => {
    const text = "<ide_opened_file>The user opened cart.js</ide_opened_file>\nWhy is this slow?";
    expect(story().prompt(text).say("It is not.").session().human[0]?.text).toBe("Why is this slow?");
  });

  it("keeps the number of a rewound turn and marks it", () => {
    const { turns } = recording("claude", "k3-rewind").session();
    expect(turns.map(({ cite, rewound }) => [cite, rewound])).toEqual([
      ["#1", undefined],
      ["#2", true],
      ["#3", undefined],
    ]);
  });

  it("takes a prompt that was stopped before any reply for an interrupt, not a rewind", () => {
    const { turns } = recording("claude", "g-interrupts").session();
    expect(turns).toHaveLength(7);
    expect(turns.filter(({ rewound }) => rewound)).toEqual([]);
  });

  it("puts parallel calls into one step", () => {
    const { session, truth } = recording("claude", "f-parallel");
    const steps = session().main.calls.map(({ cite }) => cite);
    expect(new Set(steps).size).toBe(new Set(truth().calls.map(({ messageId }: any) => messageId)).size);
    expect(new Set(steps).size).toBeLessThan(steps.length);
  });

  it("counts a repeated record once", () => {
    const told = story().prompt("Go").bash("ls");
    told.record({ type: "attachment", attachment: { type: "queued_command", prompt: "Wait", commandMode: "prompt" } });
    told.records.push(...told.records);
    const session = told.session();
    expect([session.human.length, session.main.steps.length]).toEqual([2, 1]);
  });
});

describe("results that only words tell apart", () => {
  it.each([
    ["2.1.40", "<tool_use_error>Sibling tool call errored</tool_use_error>", "cancelled"],
    ["2.1.40", "Cancelled: parallel tool call Bash(ls) errored", "cancelled"],
    ["2.1.40", "Run the formatter before you commit.", "blocked"],
    ["2.1.40", "Exit code 2\nmake: no rule", "failed"],
    ["2.1.40", "spawn E2BIG", "failed"],
    ["2.1.40", 'Working directory "/tmp/gone" no longer exists', "failed"],
    ["2.0.5", "please use the other branch", "refused"],
    ["2.0.5", "make: no rule to make target", "failed"],
    ["1.0.60", "Some tests did not pass", "failed"],
  ])("in %s, %s is %s", (version, text, outcome) => {
    const session = story({ version }).prompt("Go").call("Bash", { command: "make" }, text, { error: true }).session();
    expect(outcomesOf(session)).toEqual([`make: ${outcome}`]);
  });

  it.each([
    ["Declined at the prompt.", { toolDenialByPerson: true }, []],
    ["Permission for this tool use was denied. Try another way.", {}, []],
    ["Permission for this tool use was denied. The user said:\nNot on main", {}, ["Not on main"]],
  ])("takes only the person's own words from the refusal %j", (text, fields, words) => {
    const told = story().call("Bash", { command: "make" }, text, { error: true, ...fields });
    const session = told.session();
    expect([outcomesOf(session), session.human.map(({ text }) => text)]).toEqual([["make: refused"], words]);
  });

  it("is not misled by a field's value that names something built into objects", () => {
    const fields = { error: true, toolCallEnded: "constructor", toolResultFileRefusal: { reason: "toString" } };
    const [call] = story().prompt("Go").call("Read", { file_path: "/a" }, "Nope", fields).session().main.calls;
    expect([call?.outcome, call?.reason]).toEqual(["failed", undefined]);
  });
});

describe("subagents", () => {
  const copyOf = (scenario: string) => {
    const { folder, file } = recording("claude", scenario);
    const copy = scratchFolder();
    cpSync(folder, copy, { recursive: true });
    const moved = file.replace(folder, copy);
    return { file: moved, sideFolder: moved.replace(/\.jsonl$/, "") };
  };

  it.each([
    ["inline", "v1.0.51", "b43302bf"],
    ["beside the session", "v2.0.77", "188392bc"],
    ["in the session's folder", "i1-subagent-foreground", ""],
    ["in the background", "i2-subagent-background", ""],
  ])("hangs one that lies %s on the step that started it", (_, scenario, id) => {
    const session = recording("claude", scenario).session(id);
    const start = session.main.calls.find(({ kind }) => kind === "agent")!;
    expect(session.agents).toMatchObject([{ callId: start.id, startedAt: start.cite, brief: start.input.prompt }]);
    const [agent] = session.agents;
    const cite = `${start.cite}/${agent!.id}.1`;
    expect(openCitation(session, cite).steps).toEqual([agent!.steps[0]]);
  });

  it("finds one that lies under another project's folder", () => {
    const { file, sideFolder } = copyOf("i1-subagent-foreground");
    const elsewhere = join(dirname(dirname(file)), "-home-dev-other");
    mkdirSync(elsewhere);
    renameSync(sideFolder, join(elsewhere, basename(sideFolder)));
    expect(readSession(file).agents).toHaveLength(1);
  });

  it("says so when one's file is gone", () => {
    const { file, sideFolder } = copyOf("i1-subagent-foreground");
    rmSync(sideFolder, { recursive: true });
    const { coverage, inputs } = readSession(file);
    expect(coverage.warnings).toEqual([expect.stringContaining("1 subagent left no transcript")]);
    expect(inputs).toContain(join(sideFolder, "subagents"));
  });

  it("reads the session although one's file is a folder", () => {
    const { file, sideFolder } = copyOf("i1-subagent-foreground");
    for (const name of readdirSync(join(sideFolder, "subagents"))) {
      rmSync(join(sideFolder, "subagents", name));
      mkdirSync(join(sideFolder, "subagents", name));
    }
    expect(readSession(file).coverage.warnings).toHaveLength(1);
  });

  it("takes one's calls from the parent's progress records when there is no file", () => {
    const inner = story({ id: "1a1a1a1a" }).fails("npm test", "1 failing");
    const told = story()
      .prompt("Go")
      .reply({ type: "tool_use", id: "task", name: "Task", input: { prompt: "Test" } });
    for (const message of inner.records) {
      told.record({
        type: "progress",
        parentToolUseID: "task",
        data: { type: "agent_progress", agentId: "a7", message },
      });
    }
    expect(told.session().agents[0]?.calls).toMatchObject([{ cite: "#1.1/a7.1", outcome: "failed" }]);
  });

  it.each(["", "a b/c.d", "\n# Heading"])("keeps the id %j out of citations", (id) => {
    const told = story().prompt("Go").say("Delegating");
    const inner = story({ id: "1a1a1a1a" }).bash("ls").records;
    Object.assign(inner[0]!, { uuid: id, agentId: id, isSidechain: true });
    told.records.push(inner[0]!);
    told.record({ type: "progress", data: { type: "agent_progress", agentId: id, message: inner[1] } });
    const session = told.session();
    expect([citesOf(callsOf(session)), session.coverage.damaged]).toEqual([["#1.1/inline1.1"], 1]);
  });

  it("does not take a warm-up for delegated work, with or without its brief", () => {
    const told = story()
      .prompt("Go")
      .reply({ type: "tool_use", id: "task", name: "Task", input: { prompt: "Test" } });
    const file = told.save();
    for (const [agentId, warmUp] of [
      ["a1", story().user("Warmup").say("Ready")],
      ["a2", story().say("Ready")],
    ] as const) {
      for (const record of warmUp.records) Object.assign(record, { isSidechain: true, agentId });
      warmUp.save(join(dirname(file), `agent-${agentId}.jsonl`));
    }
    const session = readSession(file);
    expect(session.agents).toEqual([]);
    expect(spendOfSession(session).tokens.output).toBe(600);
  });
});

describe("a session's identity", () => {
  it("knows both kinds of fork", () => {
    const { files } = recording("claude", "k2-fork");
    const sessions = files.map((file) => readSession(file));
    const [parent, ...others] = sessions.filter(({ forkedFrom }) => !forkedFrom);
    expect(others).toEqual([]);
    expect(sessions.flatMap(({ forkedFrom }) => forkedFrom ?? [])).toEqual([parent!.id, parent!.id]);
  });

  it("does not take a session after /clear for a fork", () => {
    const { files } = recording("claude", "j2-clear");
    expect(files.map((file) => readSession(file).forkedFrom)).toEqual([undefined, undefined]);
  });

  it("keeps its recorded id under another file name", () => {
    const told = story().prompt("Go").bash("ls");
    expect(readSession(told.save(join(scratchFolder(), "bad day (copy).jsonl"))).id).toBe(told.id);
  });

  it("prefers the title that the person gave, and ignores another session's summary", () => {
    const told = story().prompt("Go").bash("ls");
    told.records.push({ type: "summary", summary: "Something else", leafUuid: "elsewhere" });
    expect(told.session().title).toBeUndefined();
    told.records.push({ type: "custom-title", customTitle: "Mine" }, { type: "ai-title", aiTitle: "Generated" });
    expect(told.session().title).toBe("Mine");
  });
});

describe("active time", () => {
  it("leaves out the wait for a prompt and caps a gap at five minutes", () => {
    const session = story().prompt("Go").say("Done").wait(3600).prompt("More").wait(3600).say("Done").session();
    expect(activeTime(session)).toBe(2000 + 300_000);
  });

  it("is not moved by a time that is out of range", () => {
    const told = story().prompt("Go").say("One").say("Two");
    Object.assign(told.records[1]!, { timestamp: "+275760-09-13T00:00:00.000Z" });
    const session = told.session();
    expect([activeTime(session), session.endedAt - session.startedAt]).toEqual([4000, 4000]);
  });
});

describe("afteraction's own turns", () => {
  const retro = () =>
    story()
      .prompt(command("afteraction:retro", "--last"))
      .bash("afteraction trace --last")
      .read("CLAUDE.md")
      .call("AskUserQuestion", { questions: [] });

  it("are numbered, marked and hold no work", () => {
    const session = retro().session();
    expect(session.turns).toMatchObject([{ cite: "#1", own: true, text: "/afteraction:retro --last" }]);
    expect(holdsWork(session)).toBe(false);
  });

  it("do not hide an edit or a test run made in them, nor the next turn's reads", () => {
    const session = retro().edit("a.js", "a", "b").bash("npm test").prompt("Go on").read("a.js").session();
    expect(callsOf(session).flatMap(({ own, tool }) => (own ? [] : tool))).toEqual(["Edit", "Bash", "Read"]);
  });
});
