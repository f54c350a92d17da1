// Writes a Codex rollout from its story, in the form of the clients that have no items (up to 0.145):
//   rollout().prompt("Fix the total").exec("npm test", "1 failing", 1).patch("*** Update File: a.js\n-a\n+b").session()
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readSession } from "../../lib/clients/catalog.ts";
import { scratchFolder } from "./workspace.ts";

const RECORD_GAP_MS = 1000;

/** An id as Codex makes them, which begins with the time. */
export function threadId(start: string, tail = "000000000001") {
  const time = Date.parse(start).toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-${tail}`;
}

/** What `exec_command` gives back. `status` is an exit code, or the id of a process that is still running. */
export function commandOutput(output: string, status: number | string = 0) {
  const state = typeof status === "number" ? `exited with code ${status}` : `running with session ID ${status}`;
  return `Chunk ID: a1b2c3\nWall time: 0.1 seconds\nProcess ${state}\nOriginal token count: 9\nOutput:\n${output}`;
}

/** Calls get the ids `call-1`, `call-2`, …, after `prefix` where one is given. `meta` goes into the opening record. */
export function rollout({ start = "2026-03-02T10:00:00Z", cwd = "/home/dev/shop", prefix = "call", meta = {} } = {}) {
  const id = threadId(start);
  const records: object[] = [];
  let now = Date.parse(start);
  let calls = 0;
  let total = 0;

  const self = {
    id,
    records,
    record(type: string, payload: object) {
      records.push({ timestamp: new Date(now).toISOString(), type, payload });
      now += RECORD_GAP_MS;
      return self;
    },
    event: (type: string, fields = {}) => self.record("event_msg", { type, ...fields }),
    item: (type: string, fields = {}) => self.event("item_completed", { item: { type, ...fields } }),
    response: (type: string, fields = {}) => self.record("response_item", { type, ...fields }),
    task: () => self.event("task_started", { turn_id: threadId(new Date(now).toISOString()) }),
    prompt: (message: string) => self.task().event("user_message", { message }),
    say: (text: string) => self.response("message", { role: "assistant", content: [{ type: "output_text", text }] }),
    /** One response's usage, with the running total that goes with it. */
    tokens(input_tokens: number, cached_input_tokens = 0, output_tokens = 0) {
      total += input_tokens;
      const last_token_usage = { input_tokens, cached_input_tokens, output_tokens };
      return self.event("token_count", { info: { total_token_usage: { input_tokens: total }, last_token_usage } });
    },
    begin: (name: string, input: object | string) =>
      typeof input === "string"
        ? self.response("custom_tool_call", { call_id: `${prefix}-${++calls}`, name, input })
        : self.response("function_call", { call_id: `${prefix}-${++calls}`, name, arguments: JSON.stringify(input) }),
    output: (output: unknown, call_id = `${prefix}-${calls}`) =>
      self.response("function_call_output", { call_id, output }),
    call: (name: string, input: object | string, output: unknown = "") => self.begin(name, input).output(output),
    exec: (cmd: string, output = "", status: number | string = 0) =>
      self.call("exec_command", { cmd }, commandOutput(output, status)),
    patch: (body: string, output = "Success. Updated the following files:") =>
      self.call("apply_patch", `*** Begin Patch\n${body}\n*** End Patch`, output),
    /** The end of a script, or of a wait for one, with each thing that it printed. */
    printed: (state: string, ...parts: string[]) =>
      self.output([`Script ${state}\nWall time 0.1 seconds\nOutput:\n`, ...parts].map((text) => ({ text }))),
    script: (source: string, ...parts: string[]) => self.begin("exec", source).printed("completed", ...parts),
    /** Files it where Codex would. */
    save(home = scratchFolder(), folder = "sessions/2026/03/02") {
      const file = join(home, folder, `rollout-${start.slice(0, 19).replaceAll(":", "-")}-${id}.jsonl`);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
      return file;
    },
    session: () => readSession(self.save()),
  };
  self.record("session_meta", { id, cwd, cli_version: "0.144.0", source: "cli", ...meta });
  return self.record("turn_context", { cwd, model: "gpt-5-codex" });
}
