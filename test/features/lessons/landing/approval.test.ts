import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../support/workspace.ts";
import { finding, GUIDE, RULE, yarnProject } from "../../../support/yarn-project.ts";

const CLAUDE = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s1" };
const NOT_ASKED = "the person was not asked";

function waiting() {
  const shop = yarnProject();
  const style = finding({ summary: "Wordy", change: { file: "CLAUDE.md", section: "Style", add: "Be terse." } });
  const { id } = shop.propose(finding({ change: RULE }), style);
  const transcript = shop.write("../live.jsonl", "");
  function gate(command: string, fields = {}) {
    const call = { tool_name: "Bash", tool_use_id: "toolu_1", tool_input: { command } };
    const where = { session_id: "s1", cwd: shop.project, transcript_path: transcript };
    const input = JSON.stringify({ ...where, hook_event_name: "PreToolUse", ...call, ...fields });
    const { stdout } = spawnSync("sh", [join(ROOT, "hooks/filter.sh"), "gate"], {
      input,
      env: shop.env,
      encoding: "utf8",
    });
    return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  }
  const asAgent = (line: string, env: object = CLAUDE) => shop.run(line.split(" "), { env });
  return { shop, id, gate, asAgent, transcript };
}

test.each([CLAUDE, { CLAUDECODE: "1" }, { CODEX_THREAD_ID: "t1" }])("%j lands nothing unasked", (env) => {
  const { shop, id, asAgent } = waiting();
  const before = shop.tree();
  expect(asAgent(`apply ${id}`, env)).toMatchObject({ status: 1, stderr: expect.stringContaining(NOT_ASKED) });
  expect(shop.tree()).toEqual(before);
});

test("the refusal gives a command that works in the person's own terminal", () => {
  const { shop, id, asAgent } = waiting();
  const command = asAgent(`apply ${id} --only 1`).stderr.trim().split("\n").at(-1);
  expect(spawnSync("sh", ["-c", command], { env: shop.env, cwd: shop.home }).status).toBe(0);
  expect(shop.read("CLAUDE.md")).toMatch(/Use npm(?!.*terse)/s);
});

test("a yes is for the findings that were shown, in the session that asked", () => {
  const { shop, id, gate, asAgent } = waiting();
  expect(gate(`afteraction apply ${id} --only 1`)).toBe("ask");
  expect(asAgent(`apply ${id}`).stderr).toContain(NOT_ASKED);
  expect(asAgent(`apply ${id} --only 2`).stderr).toContain(NOT_ASKED);
  expect(asAgent(`apply ${id} --only 1`, { CLAUDE_CODE_SESSION_ID: "s2" }).stderr).toContain(NOT_ASKED);
  expect(asAgent(`apply ${id} --only 1`).status).toBe(0);
  expect(shop.read("CLAUDE.md")).toContain("Use npm");
});

test("after a no, the question serves no later command that hides the call", () => {
  const { id, gate, asAgent } = waiting();
  gate(`afteraction apply ${id}`);
  expect(gate("sh land.sh", { tool_use_id: "toolu_2" })).toBe("");
  expect(asAgent(`apply ${id}`).stderr).toContain(NOT_ASKED);
});

test("nor one that runs after the hooks were switched off", () => {
  const { id, gate, asAgent, transcript } = waiting();
  gate(`afteraction apply ${id}`);
  appendFileSync(transcript, JSON.stringify({ type: "tool_result", tool_use_id: "toolu_1", is_error: true }));
  expect(asAgent(`apply ${id}`).stderr).toContain(NOT_ASKED);
});

test("another session's calls leave a question open", () => {
  const { id, gate, asAgent } = waiting();
  gate(`afteraction apply ${id}`);
  gate("ls", { session_id: "s12" });
  expect(asAgent(`apply ${id}`).status).toBe(0);
});

test("Codex, which would run a call that a hook asks about, is told to stop it", () => {
  const { id, gate, asAgent } = waiting();
  expect(gate(`afteraction apply ${id}`, { turn_id: "t" })).toBe("deny");
  expect(asAgent(`apply ${id}`).stderr).toContain(NOT_ASKED);
});

test("undo needs a yes too, and one question can cover several", () => {
  const { shop, id, gate, asAgent } = waiting();
  const [first, second] = shop.apply(id).lessons.map((lesson) => lesson.id);
  expect(asAgent(`undo ${first}`).stderr).toContain(NOT_ASKED);
  gate(`afteraction undo ${first.slice(0, 9)} && afteraction undo ${second}`);
  expect(asAgent(`undo ${first} --keep-edited`).stderr).toContain(NOT_ASKED);
  expect([asAgent(`undo ${first}`).status, asAgent(`undo ${second}`).status]).toEqual([0, 0]);
  expect(shop.read("CLAUDE.md")).toBe(GUIDE);
});
