// Lays out instruction files in which each text can be told from every other, to see which of them reach the model.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { slugOf } from "../../../lib/clients/claude/transcripts.ts";
import type { InstructionFile } from "../../../lib/clients/instruction-rules.ts";
import { workspace } from "../../support/workspace.ts";

/** Each file's text. `~` in it becomes a word that is found nowhere else, and `-> x` makes it a link. */
export type Layout = Record<string, string>;

export interface Setup {
  /** The folder that the session starts in. */
  start?: string;
  /** Where to add a git worktree. */
  worktree?: string;
  env?: Record<string, string>;
}

export const skill = (name: string, more = "") => `---\nname: ${name}\ndescription: ~\n${more}---\nBody\n`;

export const marksIn = (text: string) => [...new Set(text.match(/MARK_\w+/g))].sort();

export const loadedText = ({ text, linesLoaded }: InstructionFile) => text.split("\n").slice(0, linesLoaded).join("\n");

/** A workspace whose `project` is the start folder. `write` still takes paths from the top. */
export function layOut(layout: Layout, { start = ".", worktree, env }: Setup = {}) {
  const space = workspace();
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: space.project,
      env: space.env,
      stdio: "ignore",
    });
  git("init");
  if (worktree) {
    git("commit", "--allow-empty", "-m", "Start");
    git("worktree", "add", worktree);
  }
  for (const [name, text] of Object.entries(layout)) {
    const path = name.replace("MEMORY/", `../.claude/projects/${slugOf(space.project)}/memory/`);
    let marks = 0;
    const mark = () => `MARK_${name.replace(/\W/g, "_")}_${++marks}`;
    mkdirSync(dirname(join(space.project, path)), { recursive: true });
    if (text.startsWith("-> ")) symlinkSync(text.slice(3), join(space.project, path));
    else space.write(path, text.replaceAll("~", mark).replaceAll("$PROJECT", space.project));
  }
  const cwd = join(space.project, start);
  mkdirSync(cwd, { recursive: true });
  const allEnv = { ...space.env, ...env };
  return { ...space, project: cwd, env: allEnv, host: { ...space.host, cwd, env: allEnv } };
}
