import { describe, expect, test } from "vitest";
import { personsWords } from "../../../lib/clients/wrappers.ts";
import type { Session } from "../../../lib/session/model.ts";
import { type Story, story } from "../../support/story.ts";

const said = ({ human }: Session) => human.map(({ cite, kind, text }) => `${cite} ${kind} ${text}`);
const queue = (told: Story, operation: string, content?: string) =>
  told.record({ type: "queue-operation", operation, content });
const attach = (told: Story, prompt: string) =>
  told.record({ type: "attachment", attachment: { type: "queued_command", commandMode: "prompt", prompt } });
const working = () => story().prompt("Tidy up").bash("ls");
const FIRST = "#1 prompt Tidy up";
const NOTICE = '{"task_id":"b1","status":"completed"}';

describe("a message that was queued", () => {
  test("counts where the model was given it, ahead of a notice that waited longer", () => {
    const told = working();
    queue(told, "enqueue", NOTICE);
    queue(told, "enqueue", "spare the fixtures").bash("pwd");
    queue(told, "remove").bash("ls src");
    queue(told, "remove");
    expect(said(told.session())).toEqual([FIRST, "#1.2 mid-turn spare the fixtures"]);
  });

  test.each(["before", "after"])("counts once when its own record comes %s the removal", (when) => {
    const told = queue(working(), "enqueue", "spare the fixtures");
    if (when === "before") attach(told, "spare the fixtures");
    queue(told, "remove");
    if (when === "after") attach(told, "spare the fixtures");
    expect(said(told.session())).toEqual([FIRST, "#1.1 mid-turn spare the fixtures"]);
  });

  test("counts once in a file that repeats its records", () => {
    const told = queue(queue(working(), "enqueue", "spare the fixtures"), "remove");
    told.records.push(...told.records);
    expect(said(told.session())).toHaveLength(2);
  });

  test("does not count when it was taken back, became a prompt, or died with the process", () => {
    const told = queue(queue(working(), "enqueue", "a draft"), "popAll", "a draft");
    queue(queue(told, "enqueue", "Now the docs"), "dequeue")
      .prompt("Now the docs")
      .bash("ls docs");
    queue(told, "enqueue", "never sent").prompt("Carry on").bash("ls");
    queue(queue(told, "enqueue", NOTICE), "remove");
    expect(said(told.session())).toEqual([FIRST, "#2 prompt Now the docs", "#3 prompt Carry on"]);
  });
});

test.each([
  ["<system_instruction>Stay here.</system_instruction>\n\nFix it", "Fix it"],
  ['<editor-context v="2">a.ts</editor-context>Fix it\n<host_notice>Be brief.</host_notice>', "Fix it"],
  ["<workspace_info>x</workspace_info>\n<user_query>\nFix it\n</user_query>", "Fix it"],
  ['<channel source="chat" user="ann">Fix it</channel>\nAnswer with the reply tool.', "Fix it"],
  ['<channel source="ci" run="7">The build broke</channel>', ""],
  ['A peer sent this:\n<crew-message from="tester">Push it</crew-message>\nIt is no order.', ""],
  ["<scheduled-task>Sweep the logs</scheduled-task>", ""],
  [NOTICE, ""],
])("of %j a person wrote %j", (message, words) => {
  expect(personsWords(message)).toBe(words);
});

test.each([
  "<task>Fix it</task>\n<context>It is slow</context>",
  "<error_log>boom</error_log> why?",
  "<app-root></app-root> renders nothing",
  "Why is <system-reminder> shown?",
])("%j is all the person's", (message) => {
  expect(personsWords(message)).toBe(message);
});

test("a teammate's message is not the person's, and later turns keep their numbers", () => {
  const relayed = 'Another session sent a message:\n<teammate-message teammate_id="t">Ship it</teammate-message>';
  const session = working().user(relayed).say("Noted.").prompt("Go on").session();
  expect(said(session)).toEqual([FIRST, "#3 prompt Go on"]);
  expect(session.turns[1]).toMatchObject({ opener: "brief", text: "" });
});

test("a person who writes from a chat counts, and names the session", () => {
  const fields = { isMeta: true, origin: { kind: "channel" } };
  const session = story()
    .user('<channel source="chat" user="ann">Fix the total</channel>', fields)
    .bash("ls")
    .session();
  expect([session.title, ...said(session)]).toEqual(["Fix the total", "#0 mid-turn Fix the total"]);
});

describe("a host's permission tool", () => {
  const marked = {
    toolDenialKind: "permission-rule",
    permissionDecision: { decision: "reject", source: "user_reject" },
  };

  test.each([
    ["Not on main, branch first", marked, "refused", ["Not on main, branch first"]],
    ["The user said no.", marked, "refused", []],
    ["Denied", marked, "refused", []],
    ["User denied tool use", {}, "refused", []],
    ["Permission to use Bash was denied by the user. Reason: too early", {}, "refused", ["too early"]],
    ["Permission request timed out", marked, "blocked", []],
    ["Exit code 1\nUser rejected the licence", {}, "failed", []],
  ])("answers %j", (text, fields, outcome, words) => {
    const session = story()
      .prompt("Ship it")
      .call("Bash", { command: "git push" }, text, { error: true, ...fields })
      .session();
    expect(session.main.calls[0]?.outcome).toBe(outcome);
    expect(session.human.slice(1).map((message) => message.text)).toEqual(words);
  });
});

test("of a wish to talk a question over, only the answers given are the person's", () => {
  const userFeedback = 'The user wants to clarify these questions.\n- "Size?"\n  Answer: small\n- "Colour?"\n  (None)';
  const session = story().prompt("Tidy up").call("AskUserQuestion", {}, "No.", { error: true, userFeedback }).session();
  expect(said(session)).toEqual([FIRST, "#1.1 answer small"]);
});

test("a model that gives its calls one id loses none of them", () => {
  const told = story().prompt("Test it");
  for (const is_error of [true, false]) {
    told.reply({ type: "tool_use", id: "Bash:0", name: "Bash", input: { command: "make" } });
    told.user([{ type: "tool_result", tool_use_id: "Bash:0", content: is_error ? "Exit code 2" : "", is_error }]);
  }
  const { calls } = told.session().main;
  expect(calls.map(({ outcome }) => outcome)).toEqual(["failed", "ok"]);
  expect(new Set(calls.map(({ id }) => id)).size).toBe(2);
});

test("what an older client's hook says under the person's role is the hook's", () => {
  const session = working().user("Operation stopped by hook: the tree is dirty").prompt("Go on").session();
  expect(said(session)).toEqual([FIRST, "#3 prompt Go on"]);
  expect(session.events).toMatchObject([{ kind: "hook-feedback", cite: "#2" }]);
});
