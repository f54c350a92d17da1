// Codex takes `commandWindows` only on Windows, so here its payloads are handed to those commands directly.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { guard, landLesson } from "../features/guards/support.ts";
import { ROOT, workspace } from "../support/workspace.ts";
import { findPowerShell, pluginForPowerShell, runPowerShell, withoutSh } from "./support/powershell.ts";

const powerShell = findPowerShell();
const { hooks } = JSON.parse(readFileSync(join(ROOT, "codex", "hooks.json"), "utf8"));

test.skipIf(!powerShell)("with PowerShell and no sh, a call waits for the person's approval", () => {
  const shop = workspace();
  landLesson(shop, "ask", { guard: guard({ on: "command", program: "yarn", action: "ask" }) });
  const env = { ...shop.env, ...withoutSh(powerShell!), PLUGIN_ROOT: pluginForPowerShell() };
  function send(event: string, fields: object) {
    const input = JSON.stringify({
      hook_event_name: event,
      session_id: "t",
      turn_id: "u",
      cwd: shop.project,
      ...fields,
    });
    return runPowerShell(hooks[event].at(-1).hooks[0].commandWindows, { cwd: shop.project, env, input }).stdout;
  }
  const yarn = { tool_name: "Bash", tool_input: { command: "yarn" } };
  expect(send("PreToolUse", yarn)).toContain('"permissionDecision":"deny"');
  expect(send("UserPromptSubmit", { prompt: "approve" })).toContain("the person approved");
  expect(JSON.parse(send("PreToolUse", yarn)).hookSpecificOutput.permissionDecision).toBeUndefined();
});
