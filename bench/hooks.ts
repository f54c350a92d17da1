// What the guard hook adds to a tool call. It is started as Claude Code does it, from hooks/hooks.json.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../lib/util/files.ts";
import { count, number } from "../lib/util/format.ts";
import { type Process, runOnce, sideBySide } from "./measure.ts";
import { type Benchmark, ratioOf } from "./result.ts";
import { newSite, ROOT, type Site } from "./site.ts";

const GUARDS = 20;

interface Registrations {
  hooks: { PreToolUse: { hooks: { command: string }[] }[] };
}

function hookIn(site: Site): Process {
  const { hooks } = JSON.parse(readFileSync(join(ROOT, "hooks", "hooks.json"), "utf8")) as Registrations;
  const command = hooks.PreToolUse.flatMap((entry) => entry.hooks).find((hook) =>
    hook.command.includes("guards"),
  )?.command;
  if (!command) throw new Error("hooks/hooks.json registers no guard hook");
  const payload = {
    session_id: "bench",
    cwd: site.project,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: "git status --short && npm test 2>&1 | tail -20" },
  };
  const env = { CLAUDE_PROJECT_DIR: site.project, CLAUDE_PLUGIN_ROOT: ROOT };
  return { site, program: "sh", args: ["-c", command], input: JSON.stringify(payload), env };
}

function addGuards(site: Site): void {
  const folder = join(site.project, ".claude", "afteraction", "lessons");
  mkdirSync(folder, { recursive: true });
  for (let made = 0; made < GUARDS; made++) {
    const matcher =
      made % 4
        ? `on: command, program: ${made % 2 ? "git" : "npm"}, args: [task-${made}]`
        : `on: edit, paths: "gen${made}/**"`;
    writeFileSync(join(folder, `guard-${made}.md`), `---\nguard: { ${matcher}, action: deny, message: "No." }\n---\n`);
  }
}

export const unguardedHook: Benchmark = ({ scratch }) => {
  const site = newSite(scratch);
  const log = join(scratch, "starts");
  writeFileSync(join(scratch, "node"), `#!/bin/sh\nprintf x >> '${log}'\n`, { mode: 0o755 });
  const hook = { ...hookIn(site), site: { ...site, env: { ...site.env, PATH: `${scratch}:${site.env.PATH}` } } };
  const { ms } = runOnce(hook);
  const starts = textOf(log)?.length ?? 0;
  addGuards(site);
  runOnce(hook);
  if (!textOf(log)) throw new Error("The stand-in for Node was not started even with guards, so it shows nothing");
  const figure = count(starts, "Node process", "Node processes");
  return [{ work: "A hook without guards", figure, detail: `${number(ms)} ms`, target: "0", met: starts === 0 }];
};

export const guardedHook: Benchmark = ({ scratch, timing }) => {
  const site = newSite(scratch);
  addGuards(site);
  const measures = sideBySide(hookIn(site), { site, program: process.execPath, args: ["-e", "0"] }, timing);
  return [ratioOf(`A hook with ${GUARDS} guards, none of which matches`, measures, "`node -e 0`", 2)];
};
