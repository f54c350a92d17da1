// Writes a Claude Code transcript from its story:
//   story().prompt("Fix the total").fails("npm test", "1 failing").edit("src/cart.js", "a", "b").bash("npm test").session()
import { createHash } from "node:crypto";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readSession } from "../../lib/clients/catalog.ts";
import { scratchFolder } from "./workspace.ts";

export type Story = ReturnType<typeof story>;

const RECORD_GAP_MS = 2000;

let uuids = 0;

/** Distinct within a test file, and the same on every run. */
function nextUuid() {
  const hex = createHash("sha256").update(String(++uuids)).digest("hex");
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

/** Calls get the ids `<id's first 4>-1`, `-2`, …: by default `5e55-1`. Each call or remark is a step of its own. */
export function story({
  id = "5e551011-0000-4000-8000-000000000001",
  cwd = "/home/dev/shop",
  start = "2026-03-02T10:00:00Z",
  version = "2.1.358",
  model = "claude-opus-4-6",
} = {}) {
  const records: object[] = [];
  let now = Date.parse(start);
  let parentUuid: string | null = null;
  let calls = 0;

  const self = {
    id,
    records,
    /** Any record, with the usual envelope around it. */
    record(fields: object) {
      const uuid = nextUuid();
      const timestamp = new Date(now).toISOString();
      records.push({ parentUuid, isSidechain: false, uuid, timestamp, sessionId: id, cwd, version, ...fields });
      parentUuid = uuid;
      now += RECORD_GAP_MS;
      return self;
    },
    wait(seconds: number) {
      now += seconds * 1000;
      return self;
    },
    user: (content: unknown, fields = {}) =>
      self.record({ type: "user", message: { role: "user", content }, ...fields }),
    prompt: (text: string) => self.user(text, { origin: { kind: "human" } }),
    reply(...content: object[]) {
      const usage = { input_tokens: 100, output_tokens: 200, cache_read_input_tokens: 10_000 };
      const message = { id: `msg_${nextUuid()}`, role: "assistant", model, content, usage };
      return self.record({ type: "assistant", message });
    },
    say: (text: string) => self.reply({ type: "text", text }),
    think: (thinking: string) => self.reply({ type: "thinking", thinking }),
    /** A call and its result. `fields` go on the result's record. */
    call(name: string, input: object, output = "", { error = false, ...fields }: Record<string, unknown> = {}) {
      const callId = `${id.slice(0, 4)}-${++calls}`;
      self.reply({ type: "tool_use", id: callId, name, input });
      return self.user([{ type: "tool_result", tool_use_id: callId, content: output, is_error: error }], fields);
    },
    bash: (command: string, output = "") => self.call("Bash", { command }, output),
    fails: (command: string, output = "", exitCode = 1) =>
      self.call("Bash", { command }, `Exit code ${exitCode}\n${output}`, { error: true }),
    refused: (command: string, userFeedback?: string) =>
      self.call("Bash", { command }, "The user doesn't want to proceed with this tool use.", {
        error: true,
        toolDenialByPerson: true,
        userFeedback,
      }),
    read: (file: string, output = "") => self.call("Read", { file_path: resolve(cwd, file) }, output),
    write: (file: string, content: string) =>
      self.call("Write", { file_path: resolve(cwd, file), content }, "Written."),
    /** With `error`, the edit fails with that message. */
    edit: (file: string, before: string, after: string, error?: string) =>
      self.call(
        "Edit",
        { file_path: resolve(cwd, file), old_string: before, new_string: after },
        error ? `<tool_use_error>${error}</tool_use_error>` : "Updated.",
        { error: error !== undefined },
      ),
    text: () => records.map((record) => `${JSON.stringify(record)}\n`).join(""),
    save(file = join(scratchFolder(), `${id}.jsonl`)) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, self.text());
      // As the client would have left it. Files that a test writes in one instant would come in any order.
      utimesSync(file, new Date(now), new Date(now));
      return file;
    },
    session: () => readSession(self.save()),
  };
  return self;
}
