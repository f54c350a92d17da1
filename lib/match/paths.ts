// Guards name paths from the project's root, so that they hold in every worktree and on every machine.

import { basename, dirname, isAbsolute, join, posix } from "node:path";
import type { Call } from "../session/model.ts";
import { type Segment, segmentsIn } from "../shell/segments.ts";
import { writesIn } from "../shell/writes.ts";
import { listOf } from "../util/collections.ts";
import { realPath, statOf } from "../util/files.ts";

import type { PathPattern } from "./schema.ts";
import { matchesPath } from "./wildcard.ts";

/** Where Claude Code makes its worktrees. git forgets one when it is removed; the transcripts do not. */
const NESTED_WORKTREE = /^\.claude\/worktrees\/[^/]+\//;
/** No file system takes a longer path. */
const MAX_PATH = 4096;
const DRIVE = /^[A-Za-z]:/;

type EditingCall = Pick<Call, "command" | "dialect" | "edits" | "cwd">;

export interface PathEdit {
  /** Relative to the innermost checkout that holds it. */
  path: string;
  /** The part of a command line that makes it. Absent for an edit tool. */
  segment?: Segment;
  /** It is on a Windows drive, where the case of a name does not matter. */
  anyCase: boolean;
}

/** What a call edits within `checkouts`: with an edit tool, or by hand in the shell. */
export function editsIn(call: EditingCall, checkouts: string[]): PathEdit[] {
  const folder = call.cwd ?? checkouts[0] ?? "";
  const byTool = [...new Set(call.edits?.map(({ file }) => file))].map((file) => ({
    file: /^(?:[\\/]|[A-Za-z]:)/.test(file) ? file : `${folder}/${file}`,
    segment: undefined,
  }));
  const byHand = writesIn(segmentsIn(call), folder).filter((write) => write.byHand);
  return [...byTool, ...byHand].flatMap(({ file, segment }) => {
    if (file.length > MAX_PATH) return [];
    const path = pathWithin(file, checkouts) ?? pathWithin(throughLinks(file), checkouts);
    return path === undefined ? [] : { path, segment, anyCase: DRIVE.test(file) };
  });
}

export function editsPath(pattern: PathPattern, call: EditingCall, checkouts: string[]): boolean {
  return editsIn(call, checkouts).some((edit) => coversPath(pattern, edit));
}

export function pathWithin(file: string, checkouts: string[]): string | undefined {
  const path = withSlashes(file);
  const holds = (root: string): boolean =>
    DRIVE.test(root) ? path.toLowerCase().startsWith(root.toLowerCase()) : path.startsWith(root);
  const roots = checkouts.map((checkout) => withSlashes(`${checkout}/`)).filter(holds);
  if (roots.length === 0) return undefined;
  return path.slice(Math.max(...roots.map((root) => root.length))).replace(NESTED_WORKTREE, "");
}

export function coversPath({ paths = "**", except }: PathPattern, { path, anyCase }: PathEdit): boolean {
  const matches = (glob: string): boolean =>
    anyCase ? matchesPath(glob.toLowerCase(), path.toLowerCase()) : matchesPath(glob, path);
  return listOf(paths).some(matches) && !listOf(except).some(matches);
}

function withSlashes(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/"));
}

/** The real path of a file that may not exist yet. */
function throughLinks(file: string): string {
  if (!isAbsolute(file) || file === dirname(file)) return file;
  return statOf(file) ? realPath(file) : join(throughLinks(dirname(file)), basename(file));
}
