// Guards name paths from the project's root, so that they hold in every worktree and on every machine.
import { basename, dirname, isAbsolute, join, posix } from "node:path";
import type { Call } from "../session/model.ts";
import { realPath, statOf } from "../store/files.ts";
import { listOf } from "./list.ts";
import type { PathPattern } from "./schema.ts";
import { matchesPath } from "./wildcard.ts";

/** Where Claude Code makes its worktrees. git forgets one when it is removed; the transcripts do not. */
const NESTED_WORKTREE = /^\.claude\/worktrees\/[^/]+\//;
/** No file system takes a longer path. */
const MAX_PATH = 4096;

/** The files that a call edits, each relative to the innermost of `checkouts` that holds it. Others are left out. */
export function pathsEdited({ edits = [], cwd }: Pick<Call, "edits" | "cwd">, checkouts: string[]): string[] {
  const files = [...new Set(edits.map(({ file }) => file))].filter((file) => file.length <= MAX_PATH);
  return files.flatMap((file) => {
    const absolute = /^(?:[\\/]|[A-Za-z]:)/.test(file) ? file : `${cwd ?? checkouts[0]}/${file}`;
    return pathWithin(absolute, checkouts) ?? pathWithin(throughLinks(absolute), checkouts) ?? [];
  });
}

export function pathWithin(file: string, checkouts: string[]): string | undefined {
  const path = withSlashes(file);
  const roots = checkouts.map((checkout) => withSlashes(`${checkout}/`)).filter((root) => path.startsWith(root));
  if (roots.length === 0) return undefined;
  return path.slice(Math.max(...roots.map((root) => root.length))).replace(NESTED_WORKTREE, "");
}

function withSlashes(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/"));
}

/** The real path of a file that may not exist yet. */
function throughLinks(file: string): string {
  if (!isAbsolute(file) || file === dirname(file)) return file;
  return statOf(file) ? realPath(file) : join(throughLinks(dirname(file)), basename(file));
}

export function coversPath({ paths = "**", except }: PathPattern, path: string): boolean {
  const matches = (glob: string): boolean => matchesPath(glob, path);
  return listOf(paths).some(matches) && !listOf(except).some(matches);
}
