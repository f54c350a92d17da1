// Guards name paths from the project's root, so that they hold in every worktree and on every machine.

import { basename, dirname, isAbsolute, join, posix, win32 } from "node:path";
import type { Call, Edit } from "../session/model.ts";
import { type Segment, segmentsIn } from "../shell/segments.ts";
import { writesIn } from "../shell/writes.ts";
import { groupBy, listOf } from "../util/collections.ts";
import { realPath, statOf } from "../util/files.ts";
import { ignoresCase, isWindowsPath, pathBelow } from "../util/paths.ts";
import type { PathPattern } from "./schema.ts";
import { matchesPath } from "./wildcard.ts";

/** Where Claude Code makes its worktrees. git forgets one when it is removed; the transcripts do not. */
const NESTED_WORKTREE = /^\.claude\/worktrees\/[^/]+\//;
/** No file system takes a longer path. */
const MAX_PATH = 4096;

type EditingCall = Pick<Call, "command" | "dialect" | "edits" | "cwd">;

export interface PathEdit {
  /** Relative to the innermost checkout that holds it. */
  path: string;
  /** With its folder. */
  file: string;
  /** What an edit tool changes in it. */
  edits?: Edit[];
  /** The part of a command line that makes it. Absent for an edit tool. */
  segment?: Segment;
  /** Its file system ignores the case of a name, as those of Windows and macOS do. */
  anyCase: boolean;
}

/** What a call edits within `checkouts`: with an edit tool, or by hand in the shell. */
export function editsIn(call: EditingCall, checkouts: string[]): PathEdit[] {
  const folder = call.cwd ?? checkouts[0] ?? "";
  const byTool = [...groupBy(call.edits ?? [], ({ file }) => file)].map(([file, edits]) => ({
    file: /^(?:[\\/]|[A-Za-z]:)/.test(file) ? file : `${folder}/${file}`,
    edits,
  }));
  const byHand = writesIn(segmentsIn(call), folder).filter((write) => write.byHand);
  return [...byTool, ...byHand].flatMap(({ file, segment, edits }: Omit<PathEdit, "path" | "anyCase">) => {
    if (file.length > MAX_PATH) return [];
    const place = placeOf(file, checkouts) ?? placeOf(throughLinks(file), checkouts);
    return place ? { ...place, file, segment, edits } : [];
  });
}

export function editsPath(pattern: PathPattern, call: EditingCall, checkouts: string[]): boolean {
  return editsIn(call, checkouts).some((edit) => coversPath(pattern, edit));
}

export function pathWithin(file: string, checkouts: string[]): string | undefined {
  return placeOf(file, checkouts)?.path;
}

export function coversPath({ paths = "**", except }: PathPattern, { path, anyCase }: PathEdit): boolean {
  const matches = (glob: string): boolean =>
    anyCase ? matchesPath(glob.toLowerCase(), path.toLowerCase()) : matchesPath(glob, path);
  return listOf(paths).some(matches) && !listOf(except).some(matches);
}

function placeOf(file: string, checkouts: string[]): Pick<PathEdit, "path" | "anyCase"> | undefined {
  const plain = normalised(file);
  const places = checkouts.flatMap((checkout) => {
    const path = pathBelow(normalised(checkout), plain)?.replaceAll("\\", "/");
    // The checkout itself is no file in it.
    if (path === undefined || (path === "" && !/[\\/]$/.test(plain))) return [];
    return { path, anyCase: ignoresCase(isWindowsPath(plain) ? plain : checkout) };
  });
  const [innermost] = places.sort((a, b) => a.path.length - b.path.length);
  return innermost && { ...innermost, path: innermost.path.replace(NESTED_WORKTREE, "") };
}

function normalised(path: string): string {
  return isWindowsPath(path) ? win32.normalize(path) : posix.normalize(path.replaceAll("\\", "/") || "/");
}

/** The real path of a file that may not exist yet. */
function throughLinks(file: string): string {
  if (!isAbsolute(file) || file === dirname(file)) return file;
  return statOf(file) ? realPath(file) : join(throughLinks(dirname(file)), basename(file));
}
