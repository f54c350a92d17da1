// Each client is given the variable that it would inherit from the other, whose session holds work too.
import { expect, test } from "vitest";
import { LAUNCHER, workspace } from "../support/workspace.ts";
import * as claude from "./support/client.ts";
import * as codex from "./support/codex.ts";

const LAST = `'${process.execPath}' '${LAUNCHER}' backtrack --last --json`;

test("--last is the session of the inner client, either way round", async () => {
  const shop = workspace();
  const inside = (outer: object) => ({ ...shop, env: { ...shop.env, ...outer } });
  const first = await claude.converse(shop, "Look", { replies: [claude.bash("ls")], answer: "yes" });

  const second = await codex.converse(inside({ CLAUDE_CODE_SESSION_ID: first.sessionId }), "Look", {
    replies: [codex.shell("ls"), codex.call("exec_command", { cmd: LAST, yield_time_ms: 30_000 })],
  });
  expect(second.results.at(-1)).toMatch(new RegExp(`"id": ?"${second.sessionId}"`));

  const third = await claude.converse(inside({ CODEX_THREAD_ID: second.sessionId }), "Look", {
    replies: [claude.bash("ls"), claude.bash(LAST)],
    answer: "yes",
  });
  expect(third.results.at(-1)?.text).toMatch(new RegExp(`"id": ?"${third.sessionId}"`));
});
