// A git hook, as `instructions` and `gaps` show it.
import * as z from "zod";
import type { GitHook } from "../../instructions/git-hooks.ts";
import { code } from "../../output/markdown.ts";

const MAX_RUNS = 300;

export const gitHookSchema = z.object({
  name: z.string(),
  runs: z.array(z.string()),
  file: z.string(),
  installed: z.boolean(),
});

/** `path` is its file, ready to print. */
export function gitHookLine({ name, runs, installed }: GitHook, path: string): string {
  const does = runs.length ? `runs ${code(runs.join("; "), MAX_RUNS)}` : "is there";
  return `Git hook ${code(name)} ${does} · ${path}${installed ? "" : " · **no sign that it is installed** in this clone"}`;
}
