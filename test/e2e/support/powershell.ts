// A machine like Windows without Git Bash: PowerShell and Node are all that is on the PATH.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT, scratchFolder } from "../../support/workspace.ts";

const QUIET = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const FLAGS = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command"];

/** The program's own folder: what is on the PATH may be a wrapper that needs `sh`. Undefined without `pwsh`. */
export function findPowerShell(): string | undefined {
  const env = { ...QUIET, PATH: process.env.PATH, HOME: scratchFolder() };
  return spawnSync("pwsh", [...FLAGS, "$PSHOME"], { env, encoding: "utf8" }).stdout?.trim();
}

export function withoutSh(powerShell: string) {
  const bin = scratchFolder();
  symlinkSync(process.execPath, join(bin, "node"));
  return { ...QUIET, PATH: [powerShell, bin].join(delimiter), CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" };
}

export function runPowerShell(command: string, options: { cwd: string; env: NodeJS.ProcessEnv; input?: string }) {
  const { status, stdout, stderr } = spawnSync("pwsh", [...FLAGS, command], { ...options, encoding: "utf8" });
  return { status, stdout, stderr };
}

/** A copy of the plugin, at an awkward path, whose hooks ask for the shell that Windows without Git Bash gives them. */
export function pluginForPowerShell({ packages = true, name = "Zoë O'Neil [work] $1" } = {}) {
  const plugin = join(scratchFolder(), name);
  mkdirSync(plugin);
  for (const part of [
    ".claude-plugin",
    "bin",
    "codex",
    "commands",
    "hooks",
    "lib",
    "scripts",
    "skills",
    "package.json",
  ]) {
    cpSync(join(ROOT, part), join(plugin, part), { recursive: true });
  }
  if (packages) symlinkSync(join(ROOT, "node_modules"), join(plugin, "node_modules"));
  const file = join(plugin, "hooks", "hooks.json");
  const inPowerShell = (_: string, value: any) => (value.command ? { ...value, shell: "powershell" } : value);
  writeFileSync(file, JSON.stringify(JSON.parse(readFileSync(file, "utf8"), inPowerShell)));
  return plugin;
}
