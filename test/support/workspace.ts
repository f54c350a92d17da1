import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { slugOf } from "../../lib/clients/claude/transcripts.ts";
import type { Host } from "../../lib/util/host.ts";
import { SCRATCH, scratchFolder } from "./scratch.ts";
import type { Story } from "./story.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const LAUNCHER = join(ROOT, "bin", "afteraction");

export { scratchFolder };

export type Workspace = ReturnType<typeof workspace>;

/** A home folder with one git project in it, and nothing of the machine's own. */
export function workspace(projectName = "shop") {
  const home = scratchFolder();
  const project = join(home, projectName);
  const config = join(home, ".claude");
  mkdirSync(join(project, ".git"), { recursive: true });
  const env = {
    PATH: process.env.PATH,
    TZ: "UTC",
    HOME: home,
    CLAUDE_CONFIG_DIR: config,
    CODEX_HOME: join(home, ".codex"),
    // Shared within a test file, so that each script is compiled once.
    XDG_CACHE_HOME: join(SCRATCH, "cache"),
  };
  const host: Host = { cwd: project, home, env, now: Date.parse("2026-04-01T00:00:00Z") };
  return {
    home,
    project,
    config,
    env,
    host,
    /** Files the story where Claude Code would. Give the story `cwd: project`. */
    add: (story: Story, folder = project) => story.save(join(config, "projects", slugOf(folder), `${story.id}.jsonl`)),
    write(path: string, content: string | Uint8Array) {
      const file = join(project, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      return file;
    },
    read: (path: string) => readFileSync(join(project, path), "utf8"),
    run(args: string[], options: { input?: string | Buffer; cwd?: string; env?: Record<string, string> } = {}) {
      const { status, stdout, stderr } = spawnSync(process.execPath, [LAUNCHER, ...args], {
        cwd: options.cwd ?? project,
        env: { ...env, ...options.env },
        input: options.input ?? "",
        encoding: "utf8",
        maxBuffer: 1 << 28,
      });
      return { status, stdout, stderr };
    },
  };
}
