import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { readSession, readTranscript } from "../../../lib/clients/catalog.ts";
import { resolveTarget } from "../../../lib/clients/target.ts";
import { SUMMARISER } from "../../../lib/features/patterns/summariser.ts";
import { listingOf, transcriptsIn } from "../../../lib/history/scope.ts";
import { readHistory } from "../../../lib/history/walk.ts";
import type { Session } from "../../../lib/session/model.ts";
import { rollout, threadId } from "../../support/rollout.ts";
import { workspace } from "../../support/workspace.ts";

const LATER = "2026-03-05T10:00:00Z";
const turnsOf = ({ turns }: Session) => turns.map(({ cite, text, rewound }) => `${cite} ${text}${rewound ? " ✗" : ""}`);
const lines = (records: object[], first = 0) =>
  records.map((record, at) => `${JSON.stringify({ ...record, ordinal: first + at })}\n`).join("");

function machine() {
  const space = workspace();
  return { ...space, codexHome: join(space.home, ".codex") };
}

describe("a thread whose second prompt was edited", () => {
  function edited() {
    const { host, project, codexHome } = machine();
    const before = rollout({ cwd: project }).prompt("Test it").exec("npm test").event("task_complete");
    const kept = before.records.length;
    const first = before.prompt("Lnit it").exec("ls").event("task_complete").save(codexHome);
    writeFileSync(first, lines(before.records));
    const meta = { id: before.id, history_base: { thread_id: before.id, end_ordinal_exclusive: kept } };
    const after = rollout({ cwd: project, start: LATER, prefix: "later", meta }).prompt("Lint it").exec("npm run lint");
    const second = join(codexHome, `sessions/2026/03/05/rollout-2026-03-05T10-00-00-${before.id}_${after.id}.jsonl`);
    mkdirSync(dirname(second));
    writeFileSync(second, lines(after.records, kept));
    return { host, codexHome, id: before.id, first, second };
  }

  test("is one session, however it is named", () => {
    const { host, codexHome, id, first, second } = edited();
    expect(transcriptsIn({}, host)).toMatchObject([{ id, file: first }]);
    expect(transcriptsIn({ from: codexHome }, host)).toMatchObject([{ id, file: first }]);
    for (const target of [id, id.slice(0, 8), first, second, undefined]) {
      expect(turnsOf(resolveTarget(target, host).session)).toEqual(["#1 Test it", "#2 Lnit it ✗", "#3 Lint it"]);
    }
  });

  test("is summarised again when its later file grows", () => {
    const { host, second } = edited();
    const linesRead = () => readHistory({}, host, SUMMARISER).sessions.map(({ summary }) => summary.coverage.lines);
    const [before = 0] = linesRead();
    appendFileSync(second, lines([{ type: "world_state", payload: {} }]));
    expect(linesRead()).toEqual([before + 1]);
  });

  test("says so when its first file is gone", () => {
    const { first, second } = edited();
    rmSync(first);
    expect(readSession(second).coverage.warnings.join()).toContain("earlier turns are missing");
  });
});

test("a fork holds only its own turns, under the numbers that they have in its file", () => {
  const parent = rollout().prompt("Test it").exec("npm test").tokens(500).event("task_complete");
  const fork = rollout({ start: LATER, prefix: "fork", meta: { forked_from_id: parent.id } });
  fork.records.push(...parent.records);
  const session = fork.prompt("Lint it").exec("npm run lint").tokens(30).session();
  expect(turnsOf(session)).toEqual(["#2 Lint it"]);
  expect(session.main.steps.map(({ usage }) => usage?.input)).toEqual([30]);
});

test("an import counts only for what was added to it, or once its original is gone", () => {
  const { host, project, codexHome } = machine();
  const told = rollout({ cwd: project }).event("task_started", { turn_id: "external-import-turn-1" });
  told.event("user_message", { message: "Test it" }).say("Done.").event("task_complete").save(codexHome);
  const source_path = join(codexHome, "original.jsonl");
  const records = [{ source_path, imported_thread_id: told.id }];
  writeFileSync(join(codexHome, "external_agent_session_imports.json"), JSON.stringify({ records }));
  const listed = () =>
    transcriptsIn({}, host).map((transcript) => readTranscript(transcript)?.turns.map(({ text }) => text));

  expect(listed()).toEqual([["Test it"]]);
  writeFileSync(source_path, "");
  expect(listingOf({}, host)).toEqual({ transcripts: [], leftOut: { copies: 1, delegated: 0, unread: 0 } });
  told.prompt("Lint it").exec("npm run lint").save(codexHome);
  expect(listed()).toEqual([["Lint it"]]);
});

test("threads that are no sessions are counted", () => {
  const { host, project: cwd, codexHome } = machine();
  const parent = rollout({ cwd }).prompt("Go");
  parent.save(codexHome);
  const others = [
    { source: { subagent: "review" }, parent_thread_id: parent.id },
    { source: { subagent: "review" }, parent_thread_id: threadId(LATER) },
    { source: { subagent: { other: "guardian" } }, parent_thread_id: parent.id },
  ];
  for (const [at, meta] of others.entries()) rollout({ cwd, meta, start: `2026-03-02T11:0${at}:00Z` }).save(codexHome);
  expect(listingOf({}, host).leftOut).toEqual({ delegated: 1, unread: 2, copies: 0 });
});

test("a thread has the last name that the index gives it", () => {
  const { codexHome } = machine();
  const told = rollout().prompt("Go");
  const file = told.save(codexHome);
  const names = ["Draft", "Totals"].map((thread_name) => ({ id: told.id, thread_name }));
  writeFileSync(join(codexHome, "session_index.jsonl"), lines(names));
  expect(readSession(file).title).toBe("Totals");
});

test("reads a host tool's failure, a Stop hook's block and an API error", () => {
  const session = rollout()
    .prompt("Look it up")
    .call("lookup", {}, "No such order")
    .item("DynamicToolCall", { id: "call-1", success: false })
    .item("HookPrompt", { fragments: [{ text: "Run the tests first" }] })
    .item("ImageView")
    .event("error", { message: "Overloaded" })
    .event("task_complete", { error: { message: "Overloaded" } })
    .prompt("Again")
    .event("task_complete", { error: { message: "Over quota" } })
    .session();
  expect(session.main.calls[0]?.outcome).toBe("failed");
  expect(session.events.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    "hook-feedback Run the tests first",
    "api-error Overloaded",
    "api-error Over quota",
  ]);
  expect(session.coverage.unknown).toEqual({});
});
