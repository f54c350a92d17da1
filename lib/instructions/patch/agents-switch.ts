// Claude Code reads AGENTS.md only while no CLAUDE.md says anything, unless that CLAUDE.md imports it.
import { basename, dirname } from "node:path";
import { realPath } from "../../store/files.ts";
import type { Host } from "../../store/host.ts";
import { CLAUDE_FILES } from "../claude-files.ts";
import { importsOf } from "../imports.ts";
import { instructionsOf } from "../loaded.ts";

/** The AGENTS.md files that are loaded now and would no longer be if the file at `path` held `after`. */
export function switchedOffBy(path: string, before: string, after: string, host: Host): string[] {
  if (!CLAUDE_FILES.includes(basename(path)) || after.trim() === "") return [];
  const folder = basename(dirname(path)) === ".claude" ? dirname(dirname(path)) : dirname(path);
  const real = realPath(path);
  const kept = new Set([real, ...importsOf(path, after, host.home).map(realPath)]);
  const dependsOnIt = (importedBy?: string): boolean =>
    importedBy === undefined ? before.trim() === "" : realPath(importedBy) === real;
  return instructionsOf({ ...host, cwd: folder })
    .files.filter(({ file, importedBy }) => basename(file) === "AGENTS.md" && dependsOnIt(importedBy))
    .map(({ file }) => file)
    .filter((file) => !kept.has(realPath(file)));
}
