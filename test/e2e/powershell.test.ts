import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { gatedCalls } from "../../lib/features/lessons/landing/gate.ts";
import { runsAfteraction } from "../../lib/shell/own.ts";
import { landLesson, NO_YARN } from "../features/guards/support.ts";
import { ROOT, scratchFolder, type Workspace, workspace } from "../support/workspace.ts";
import { finding, proposalOf, RULE, yarnProject } from "../support/yarn-project.ts";
import { call, converse, say } from "./support/client.ts";
import { findPowerShell, pluginForPowerShell, runPowerShell, withoutSh } from "./support/powershell.ts";

const powerShell = findPowerShell();
const skipped = !powerShell && !process.env.CI;
if (skipped) console.warn("No pwsh was found on PATH, so the PowerShell tests are skipped.");

const { hooks } = JSON.parse(readFileSync(join(ROOT, "hooks", "hooks.json"), "utf8"));
const commandsAt = (event: string): string[] => hooks[event].flatMap(({ hooks }) => hooks.map((hook) => hook.command));
const pwsh = (command: string) => call("PowerShell", { command });

// These tests block on processes, and on a busy machine the runner gives up on a worker that never yields.
afterEach(() => pause());

test("no hook uses what Windows PowerShell 5.1 cannot parse", () => {
  for (const command of Object.keys(hooks).flatMap(commandsAt)) expect(command).not.toMatch(/&&|\|\||</);
});

test.each([
  "afteraction undo x",
  "& afteraction.ps1 undo x",
  "AfterAction.PS1 undo 'x' 2>&1 | Out-String",
  "& 'C:\\Users\\Zoë Neil\\plugin\\bin\\afteraction.ps1' undo x",
  'node.exe "$env:CLAUDE_PLUGIN_ROOT\\bin\\afteraction" undo x',
  "Set-Location src; if ($?) { afteraction `\n  undo x }",
  "$said = afteraction undo x",
  'pwsh -NoProfile -Command "afteraction undo x"',
])("the gate sees the undo in %j", (command) => {
  expect(gatedCalls(command, "powershell", ROOT, workspace().host)).toMatchObject([{ verb: "undo", lesson: "x" }]);
});

test("a here-string is only text, and the call that pipes it in is afteraction's own", () => {
  const command = "Write-Output @'\nafteraction undo x\n'@ | afteraction propose";
  expect(gatedCalls(command, "powershell", ROOT, workspace().host)).toEqual([]);
  expect(runsAfteraction(command, "powershell")).toBe(true);
});

describe.skipIf(skipped)("with PowerShell and no sh", () => {
  let plugin: string;
  let bare: NodeJS.ProcessEnv;
  beforeAll(() => {
    if (!powerShell) throw new Error("No pwsh was found on PATH.");
    plugin = pluginForPowerShell();
    bare = withoutSh(powerShell);
  });
  const inPowerShell = <Space extends Workspace>(space: Space) => ({ ...space, env: { ...space.env, ...bare } });

  /** What the event's hooks print, run as Claude Code runs them. None may fail or complain. */
  function send(space: Workspace, event: string, fields: object, { cwd = space.project, env = {} } = {}) {
    const input = JSON.stringify({ session_id: "s1", cwd, hook_event_name: event, ...fields });
    const variables = { ...space.env, ...bare, CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: cwd, ...env };
    const printed = commandsAt(event).map((command) => {
      const run = runPowerShell(command.replaceAll("{CLAUDE_", "{env:CLAUDE_"), { cwd, env: variables, input });
      expect(run).toMatchObject({ status: 0, stderr: "" });
      return run.stdout;
    });
    return printed.join("");
  }
  const tries = (command: string) => ({ tool_name: "PowerShell", tool_use_id: "t1", tool_input: { command } });

  test("a project without guards hears nothing and loads nothing, with Node or without", () => {
    const space = workspace();
    landLesson(space, "only-a-rule", {});
    const env = { XDG_CACHE_HOME: scratchFolder() };
    for (const event of ["PreToolUse", "Stop"]) expect(send(space, event, tries("yarn"), { env })).toBe("");
    expect(readdirSync(env.XDG_CACHE_HOME)).not.toContain("afteraction");
    expect(send(space, "PreToolUse", tries("yarn"), { env: { PATH: powerShell } })).toBe("");
  });

  test("a guard holds in a worktree's subfolder, and its words pass in any code page", () => {
    const space = workspace("café [old]");
    landLesson(space, "no-yarn", { guard: { ...NO_YARN, args: ["größe"], message: "Nimm npm → größe." } });
    const cwd = join(space.home, "tree", "src");
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(dirname(cwd), ".git"), "gitdir: ../café [old]/.git/worktrees/tree\r\n");
    const printed = send(space, "PreToolUse", tries("yarn größe"), { cwd });
    expect(printed).toMatch(/^[ -~]+$/);
    expect(JSON.parse(printed).hookSpecificOutput).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("Nimm npm → größe."),
    });
  });

  test("with packages missing, a project with guards is told once", () => {
    const space = workspace();
    landLesson(space, "no-yarn", { guard: NO_YARN });
    const env = { CLAUDE_PLUGIN_ROOT: pluginForPowerShell({ packages: false }) };
    expect(send(space, "PreToolUse", tries("afteraction apply x"), { env })).toContain("guards are off");
    expect(send(space, "Stop", {}, { env })).toBe("");
  });

  test("a question that was refused does not serve the next call", () => {
    const shop = yarnProject();
    const { id } = shop.propose(finding({ change: RULE }));
    expect(send(shop, "PreToolUse", tries(`afteraction apply ${id}`))).toContain('"ask"');
    expect(send(shop, "PreToolUse", tries("./hidden.ps1"))).toBe("");
    const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s1" };
    expect(shop.run(["apply", id], { env }).stderr).toContain("the person was not asked");
  });

  test.each(["Standard", "Legacy"])("the launcher passes on words, text and status (%s quoting)", (quoting) => {
    const bin = join(pluginForPowerShell({ packages: false }), "bin");
    const echo = `const input = require("fs").readFileSync(0, "utf8").trim();
      console.log(JSON.stringify([...process.argv.slice(2), input])); process.exitCode = 3;`;
    writeFileSync(join(bin, "afteraction"), echo);
    const { project: cwd, env } = inPowerShell(workspace());
    const { status, stdout } = runPowerShell(
      `$PSNativeCommandArgumentPassing = '${quoting}'; $env:PATH += '${delimiter}' + $env:BIN
      $OutputEncoding = [Console]::OutputEncoding = [Text.Encoding]::ASCII
      $said = 'größe →' | afteraction.ps1 --only 1,3 --at 7.10 0012e345 12345d 'say "no" | 5%' 'C:\\a b\\' '' -h
      [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($said)); exit $LASTEXITCODE`,
      { cwd, env: { ...env, BIN: bin } },
    );
    const words = ["--only", "1,3", "--at", "7.10", "0012e345", "12345d", 'say "no" | 5%', "C:\\a b\\", "", "-h"];
    expect(JSON.parse(Buffer.from(stdout, "base64").toString())).toEqual([...words, "größe →"]);
    expect(status).toBe(3);
  });

  test("in Claude Code, a rule lands only after a yes, its guard holds, and the sessions are kept", async () => {
    const shop = inPowerShell(yarnProject());
    const untouched = shop.tree();
    const proposal = proposalOf(finding({ change: { ...RULE, add: "Use npm → never yarn." } }));
    // At the more awkward path the client does not find the launcher.
    const allowed = { plugin: pluginForPowerShell({ name: "Zoë Neil" }), args: ["--allowedTools", "PowerShell"] };
    const idIn = (preview: string) => /afteraction apply (\w+)/.exec(preview)?.[1] ?? expect.fail(preview);
    const retro = await converse(shop, "Go.", {
      ...allowed,
      replies: [
        pwsh(`Write-Output @'\n${proposal}'@ | afteraction.ps1 propose`),
        (preview) => pwsh(`& afteraction.ps1 apply ${idIn(preview)}`),
        (_, { text }) => pwsh(`Invoke-Expression ('after' + 'action.ps1 apply ${idIn(text)}')`),
      ],
    });
    expect(retro.questions).toMatchObject([{ input: { command: expect.stringMatching(/^& afteraction/) } }]);
    expect(retro.results.at(-1)!.text).toContain("the person was not asked");
    expect(shop.tree()).toEqual(untouched);

    landLesson(shop, "no-yarn", { guard: NO_YARN });
    const replies = [pwsh(`afteraction.ps1 apply ${idIn(retro.results[0]!.text)}`), pwsh("yarn"), say("Done.")];
    const landed = await converse(shop, "Land it.", { ...allowed, answer: "yes", replies });
    expect(landed.questions).toHaveLength(1);
    expect(shop.read("CLAUDE.md")).toContain("Use npm → never yarn.");
    expect(landed.results[1]).toMatchObject({ isError: true, text: expect.stringContaining(NO_YARN.message) });

    const state = join(shop.home, ".local", "state", "afteraction");
    await vi.waitUntil(() => existsSync(join(state, "verdicts")), 60_000);
    const transcripts = readdirSync(join(shop.config, "projects"), { recursive: true, withFileTypes: true });
    for (const { parentPath, name } of transcripts.filter((entry) => entry.isFile())) {
      expect(readFileSync(join(parentPath, name), "utf8")).not.toMatch(/hook_\w*error/);
    }
  });
});
