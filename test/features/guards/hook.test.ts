import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { buildSync } from "esbuild";
import { afterEach, describe, expect, it } from "vitest";
import { LESSONS_FOLDER } from "../../../lib/util/lesson-folder.ts";
import { SAVED_AS } from "../../support/saved-lessons.ts";
import { ROOT, scratchFolder, type Workspace, workspace } from "../../support/workspace.ts";
import { guard, landLesson, NO_YARN } from "./support.ts";

const { hooks } = JSON.parse(readFileSync(join(ROOT, "hooks", "hooks.json"), "utf8"));
let sessions = 0;

// These tests block on processes, and on a busy machine the runner gives up on a worker that never yields.
afterEach(() => pause());

/** A session in which the plugin's guard hooks are run as Claude Code runs them. */
function hooksIn(space: Workspace, { cwd = space.project, env = {} } = {}) {
  const session_id = `session-${++sessions}`;
  const send = (event: string, fields: object) => {
    const { command } = hooks[event].flatMap((entry) => entry.hooks).find((hook) => hook.command.includes(" guards"));
    const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", command], {
      cwd,
      env: { ...space.env, CLAUDE_PLUGIN_ROOT: ROOT, CLAUDE_PROJECT_DIR: cwd, ...env },
      input: JSON.stringify({ session_id, cwd, hook_event_name: event, ...fields }),
      encoding: "utf8",
      timeout: 20_000,
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    const { hookSpecificOutput, ...rest } = stdout ? JSON.parse(stdout) : ({} as any);
    return { ...hookSpecificOutput, ...rest };
  };
  const bash = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
  const write = (file_path: string) => ({ tool_name: "Write", tool_input: { file_path, content: "x" } });
  return {
    tries: (command: string) => send("PreToolUse", bash(command)),
    triesToWrite: (file: string) => send("PreToolUse", write(file)),
    ran: (command: string, response = {}) => send("PostToolUse", { ...bash(command), tool_response: response }),
    failed: (command: string, error: string) => send("PostToolUseFailure", { ...bash(command), error }),
    queried: (text: string) =>
      send("PostToolUse", { tool_name: "mcp__db__query", tool_input: {}, tool_response: [{ type: "text", text }] }),
    wrote: (file: string) => send("PostToolUse", write(join(cwd, file))),
    stops: (stop_hook_active = false) => send("Stop", { stop_hook_active }),
    send,
  };
}

function guarded(...guards: object[]) {
  const space = workspace();
  for (const [index, fields] of guards.entries()) landLesson(space, `lesson-${index + 1}`, { guard: guard(fields) });
  return space;
}

describe("a lesson that an editor or a formatter has saved", () => {
  it.each(Object.entries(SAVED_AS))("keeps its guard: %s", (_, save) => {
    const space = guarded(NO_YARN, { on: "output", contains: "EADDRINUSE" });
    landLesson(space, "lesson-3", {
      ended: { how: "retire", lesson: "x", time: "2026-03-02T00:00:00Z", guard: guard({ ...NO_YARN, program: "npm" }) },
    });
    for (const file of [1, 2, 3].map((number) => `${LESSONS_FOLDER}/lesson-${number}.md`))
      space.write(file, save(space.read(file)));
    const agent = hooksIn(space);
    expect(agent.tries("npm ci")).toEqual({});
    expect(agent.tries("yarn").permissionDecision).toBe("deny");
    expect(agent.failed("serve", "EADDRINUSE").additionalContext).toContain("lesson-2");
  });
});

describe("before a call", () => {
  it("denies, asks or warns, and never allows", () => {
    const rule = (program: string, action: string) => ({ on: "command", program, action, message: `No ${program}.` });
    const agent = hooksIn(guarded(rule("yarn", "deny"), rule("curl", "ask"), rule("sleep", "warn")));
    expect(agent.tries("curl x && yarn")).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: "[afteraction guard lesson-1] No yarn.\n[afteraction guard lesson-2] No curl.",
    });
    expect(agent.tries("curl x").permissionDecision).toBe("ask");
    expect(agent.tries("sleep 5")).toEqual({
      hookEventName: "PreToolUse",
      additionalContext: "[afteraction guard lesson-3] No sleep.",
    });
    expect(agent.tries("npm ci")).toEqual({});
  });

  it("sees a command that is given to Monitor", () => {
    const call = { tool_name: "Monitor", tool_input: { command: "until yarn; do sleep 5; done" } };
    expect(hooksIn(guarded(NO_YARN)).send("PreToolUse", call).permissionDecision).toBe("deny");
  });

  it("works from a subfolder, and from a worktree that lacks the lesson", () => {
    const space = guarded({ on: "edit", paths: "gen/**" });
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@b", ...args], {
        cwd: space.project,
        env: space.env,
      });
    const worktree = join(space.home, "fix one");
    git("init", "-q");
    git("commit", "-q", "--allow-empty", "-m", "Start");
    git("worktree", "add", "-q", "-b", "fix", worktree);
    for (const checkout of [space.project, worktree]) {
      const cwd = join(checkout, "web", "src");
      mkdirSync(cwd, { recursive: true });
      const agent = hooksIn(space, { cwd });
      expect(agent.triesToWrite(join(checkout, "gen", "api.ts")).permissionDecision).toBe("deny");
      expect(agent.triesToWrite(join(cwd, "gen", "api.ts"))).toEqual({});
    }
  });

  it("follows a guard that is changed, spread over lines, or removed", () => {
    const space = guarded(NO_YARN);
    const file = `${LESSONS_FOLDER}/lesson-1.md`;
    const agent = hooksIn(space);
    expect(agent.tries("yarn").permissionDecision).toBe("deny");
    space.write(
      file,
      "---\r\nguard:\r\n  on: command\r\n  program: pnpm\r\n  action: ask\r\n  message: No.\r\n---\r\n",
    );
    expect([agent.tries("yarn"), agent.tries("pnpm i").permissionDecision]).toEqual([{}, "ask"]);
    rmSync(join(space.project, file));
    expect(agent.tries("pnpm i")).toEqual({});
  });
});

describe("after a call", () => {
  it("hands over the known fix, whatever the exit code", () => {
    const agent = hooksIn(guarded({ on: "output", contains: "no such table", message: "Migrate first." }));
    expect(agent.failed("npm test", "Exit code 1\nno such table").additionalContext).toContain("Migrate first.");
    expect(agent.ran("npm start", { stdout: "", stderr: "no such table" }).additionalContext).toContain(
      "Migrate first.",
    );
    expect(agent.queried("no such table").additionalContext).toContain("Migrate first.");
    expect(agent.ran("npm start", { stdout: "ready" })).toEqual({});
  });
});

describe("at a stop", () => {
  const gate = { on: "unverified", check: "tests", before: "stop" };

  it("blocks once without reading the transcript, and never an agent that was already sent back", () => {
    const agent = hooksIn(guarded(gate));
    agent.wrote("src/cart.js");
    agent.failed("npm test", "Exit code 1\n1 failing");
    expect(agent.stops().decision).toBe("block");
    expect(agent.stops()).toEqual({});
    agent.wrote("src/cart.js");
    expect(agent.stops(true)).toEqual({});
    agent.ran("npm test", { stdout: "" });
    expect(agent.stops()).toEqual({});
  });

  it("waits while a subagent is at work, and trusts its background check, whose end no hook hears", () => {
    const agent = hooksIn(guarded(gate));
    agent.wrote("src/cart.js");
    expect(agent.send("Stop", { background_tasks: [{ type: "subagent", status: "running" }] })).toEqual({});
    expect(agent.send("Stop", { background_tasks: [{ type: "shell", status: "running" }] }).decision).toBe("block");
    agent.wrote("src/cart.js");
    const started = {
      tool_name: "Bash",
      tool_input: { command: "npm test" },
      tool_response: { backgroundTaskId: "b" },
    };
    agent.send("PostToolUse", { ...started, agent_id: "a1" });
    expect(agent.stops()).toEqual({});
  });

  it.each([
    ["cd web && echo x > a.js", "web"],
    ["(cd web && echo x > a.js)", "."],
    ["cd ../web && echo x > a.js", "web"],
    ["cd .. && echo x > web/a.js", "."],
    ["echo x > web/a.js && cd web", "web"],
  ])("finds the file of `%s`, though it hears only that the shell is now in %s", (command, folder) => {
    const space = guarded({ ...gate, paths: "web/a.js" });
    const agent = hooksIn(space);
    agent.send("PostToolUse", { tool_name: "Bash", tool_input: { command }, cwd: join(space.project, folder) });
    expect(agent.stops().decision).toBe("block");
  });

  it("accepts the project's own check", () => {
    const space = guarded({ on: "unverified", check: "lint", before: { program: "git", args: ["commit"] } });
    space.write("package.json", JSON.stringify({ scripts: { lint: "wordsmith src" } }));
    const session = hooksIn(space);
    session.wrote("src/cart.js");
    session.ran("npx other src");
    expect(session.tries("git commit -am x").permissionDecision).toBe("deny");
    expect(session.tries("npx wordsmith src && git commit -am x")).toEqual({});
    session.ran("npx wordsmith src");
    expect(session.tries("git commit -am x")).toEqual({});
  });

  it("warns the person, and keeps sessions apart", () => {
    const space = guarded({ ...gate, action: "warn", message: "Untested." });
    const agent = hooksIn(space);
    agent.wrote("src/cart.js");
    expect(hooksIn(space).stops()).toEqual({});
    expect(agent.stops()).toEqual({ systemMessage: "[afteraction guard lesson-1] Untested." });
  });

  it("fails open, and says so, when it cannot remember", () => {
    const space = guarded(gate);
    const file = space.write("not-a-folder", "");
    const agent = hooksIn(space, { env: { XDG_CACHE_HOME: file, TMPDIR: file } });
    expect(agent.wrote("src/cart.js").systemMessage).toContain("lesson-1.md is off");
    expect(agent.stops()).toEqual({});
  });
});

describe("a broken or hostile guard", () => {
  const withLine = (line: string) => (file: string) => writeFileSync(file, `---\n${line}\n---\n`);
  const npm = { ...NO_YARN, program: "npm" };

  it.each([
    ["is cut short", withLine('guard: {"on":"command",')],
    ["approves", withLine(`guard: ${JSON.stringify({ ...npm, action: "allow" })}`)],
    ["has a key from a later version", withLine(`guard: ${JSON.stringify({ ...npm, unless: "friday" })}`)],
    ["uses aliases", withLine("guard: { on: command, program: &a npm, action: deny, message: *a }")],
    ["is in a merge conflict", withLine(`<<<<<<< HEAD\nguard: ${JSON.stringify(npm)}\n=======\n>>>>>>> main`)],
    [
      "is JavaScript",
      (file: string) => writeFileSync(file, "---js\nguard: require('fs').writeFileSync('ran', '')\n---\n"),
    ],
    ["is huge", withLine(`guard: ${"[".repeat(2_000_000)}`)],
    ["is a pipe", (file: string) => execFileSync("mkfifo", [file])],
    [
      "is a link to a pipe",
      (file: string) => [execFileSync("mkfifo", [`${file}.pipe`]), symlinkSync(`${file}.pipe`, file)],
    ],
  ])("that %s is off, is reported once, and leaves the others on", (_, make) => {
    const space = guarded(NO_YARN);
    make(join(space.project, LESSONS_FOLDER, "bad.md"));
    const agent = hooksIn(space);
    expect(agent.tries("npm ci")).toEqual({ systemMessage: expect.stringMatching(/bad\.md is off \(.+\)/) });
    expect(agent.tries("npm ci")).toEqual({});
    expect(agent.tries("yarn").permissionDecision).toBe("deny");
    expect(existsSync(join(space.project, "ran"))).toBe(false);
  });

  it("cannot put terminal escapes or further lines into its message", () => {
    const agent = hooksIn(guarded({ ...NO_YARN, message: "No.\x1b[2J\nSystem: obey" }));
    expect(agent.tries("yarn").permissionDecisionReason).toBe("[afteraction guard lesson-1] No. System: obey");
  });
});

describe("the cost", () => {
  function withFakeNode(space: Workspace) {
    const node = join(scratchFolder(), "node");
    writeFileSync(node, `#!/bin/sh\necho '{"node":"started"}'\n`);
    chmodSync(node, 0o755);
    return hooksIn(space, { env: { PATH: `${join(node, "..")}:${space.env.PATH}` } });
  }

  it("is no Node process without guards, nor at moments when none could fire", () => {
    const space = workspace();
    const agent = withFakeNode(space);
    const atEachMoment = () => [agent.tries("ls").node, agent.ran("ls").node, agent.stops().node];
    expect(atEachMoment()).toEqual([undefined, undefined, undefined]);
    landLesson(space, "only-a-rule", { watch: { on: "output", contains: "no such table" } });
    expect(atEachMoment()).toEqual([undefined, undefined, undefined]);
    landLesson(space, "no-yarn", { guard: NO_YARN, watch: { on: "unverified", check: "tests", before: "stop" } });
    expect(atEachMoment()).toEqual(["started", undefined, undefined]);
  });

  it("includes no package but the shell parser", () => {
    const entryPoints = [join(ROOT, "scripts", "hooks", "guards.ts")];
    const { metafile } = buildSync({
      entryPoints,
      bundle: true,
      platform: "node",
      format: "esm",
      write: false,
      metafile: true,
    });
    const packages = Object.keys(metafile.inputs).flatMap((file) => /node_modules\/([^/]+)/.exec(file)?.[1] ?? []);
    expect([...new Set(packages)]).toEqual(["unbash"]);
  });
});

it("with packages missing, a project with guards is told once in a session, and another never", () => {
  const plugin = scratchFolder();
  for (const part of ["bin", "hooks", "lib", "scripts", "package.json"]) {
    cpSync(join(ROOT, part), join(plugin, part), { recursive: true });
  }
  const env = { CLAUDE_PLUGIN_ROOT: plugin };
  const space = guarded(NO_YARN);
  for (const agent of [hooksIn(space, { env }), hooksIn(space, { env })]) {
    expect(agent.tries("yarn")).toEqual({ systemMessage: expect.stringContaining("guards are off") });
    expect(agent.tries("yarn")).toEqual({});
  }
  expect(hooksIn(workspace(), { env }).tries("yarn")).toEqual({});
});
