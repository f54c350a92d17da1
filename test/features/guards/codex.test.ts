// The guards on Codex's payloads, in the cases that its real client is not easily brought to.
import { expect, test } from "vitest";
import { parseHookInput } from "../../../lib/clients/hooks.ts";
import { enforceGuards } from "../../../lib/features/guards/enforce.ts";
import { rollout } from "../../support/rollout.ts";
import { workspace } from "../../support/workspace.ts";
import { guard, landLesson } from "./support.ts";

const PATCH = {
  tool_name: "apply_patch",
  tool_input: { command: "*** Begin Patch\n*** Add File: a.js\n+1\n*** End Patch" },
};
const TYPES = { tool_name: "Bash", tool_input: { command: "tsc" }, tool_response: "", tool_use_id: "c2" };
const CHECKED = { on: "unverified", check: "types", before: "stop" };

function guarded(fields: object) {
  const shop = workspace();
  landLesson(shop, "lesson", { guard: guard(fields) });
  const send = (event: string, more: object = {}) => {
    const payload = { hook_event_name: event, session_id: shop.home, turn_id: "u", cwd: shop.project, ...more };
    return enforceGuards(parseHookInput(JSON.stringify(payload))!, [shop.project], shop.host);
  };
  return { shop, send };
}

const ended = (fields: object) => rollout().item("CommandExecution", { id: "c2", ...fields });

test.each([
  ["exited with 0", true, () => ended({ exit_code: 0 }).save()],
  ["exited with 0 after a megabyte", true, () => ended({ aggregated_output: "\n".repeat(1e6), exit_code: 0 }).save()],
  ["exited with 2", false, () => ended({ exit_code: 2 }).save()],
  ["is only named in another's output", false, () => ended({ id: "c1", aggregated_output: "c2", exit_code: 0 }).save()],
  ["has no rollout", false, () => null],
])("a silent check that %s counts: %s", async (_, counts, transcript) => {
  const { send } = guarded(CHECKED);
  await send("PostToolUse", { ...PATCH, tool_response: "Exit code: 0\nOutput:\nSuccess." });
  await send("PostToolUse", { ...TYPES, transcript_path: transcript() });
  expect((await send("Stop")).objection === undefined).toBe(counts);
});

test("a patch that failed needs no check", async () => {
  const { send } = guarded(CHECKED);
  await send("PostToolUse", { ...PATCH, tool_response: "Exit code: 1\nOutput:\nFailed to write file" });
  expect((await send("Stop")).objection).toBeUndefined();
});

test("an ask guard tells the person what it stopped, also where their approval cannot be kept", async () => {
  const { shop, send } = guarded({ on: "edit", paths: ["a.js"], action: "ask" });
  const told = (text: RegExp) => ({ objection: { decision: "deny" }, notice: expect.stringMatching(text) });
  shop.write("../.local", "in the way");
  expect(await send("PreToolUse", PATCH)).toMatchObject(told(/Stopped: .*a\.js\nIt cannot be approved/));
  shop.host.env.XDG_STATE_HOME = `${shop.home}/state`;
  expect(await send("PreToolUse", PATCH)).toMatchObject(told(/other way\.\nStopped: .*a\.js\nReply `approve`/));
});
