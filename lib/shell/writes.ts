// Where each part of a command line runs, and which files it says that it writes.
import { posix } from "node:path";
import { actionOf, hasRole } from "./action.ts";
import { argumentsOf, optionValue } from "./arguments.ts";
import { CMDLET } from "./programs.ts";
import { editsInPlace, writesFile } from "./roles.ts";
import type { Segment, Subshell } from "./segment.ts";
import { stateIn } from "./segments.ts";

export interface Write {
  segment: Segment;
  /** Joined to the folder that the segment runs in. */
  file: string;
  /** The agent chose the text, as with `sed -i` or `cat >`. Otherwise it is some program's output, such as a log. */
  byHand: boolean;
}

/** Where a shell is, and where `cd -` and `popd` would take it. */
interface Location {
  folder: string;
  previous: string;
  pushed?: { folder: string; below?: Location["pushed"] };
}

/** The parameters by which a cmdlet is given a path. */
const PATH_PARAMETERS = "-Path -LiteralPath -FilePath";
/** Where a line goes back to a folder that an earlier call left. */
const UNKNOWN_FOLDER = "$OLDPWD";

export function writesIn(segments: Segment[], start: string): Write[] {
  if (!segments.some(mayWrite)) return [];
  const folders = foldersOf(segments, start);
  return segments.flatMap((segment, index) => {
    const write = (path: string, byHand: boolean): Write => {
      return { segment, file: pathIn(folders.get(segment) ?? start, path), byHand };
    };
    const byHand = givesText(segment, segments[index - 1]);
    const copies = hasRole(segment, "tee") ? pathsGivenTo(segment).filter((path) => !path.startsWith("/dev/")) : [];
    const outputs = segment.writesTo && writesFile(segment) ? [...copies, segment.writesTo] : copies;
    return [...editedInPlace(segment).map((path) => write(path, true)), ...outputs.map((path) => write(path, byHand))];
  });
}

function mayWrite(segment: Segment): boolean {
  return writesFile(segment) || hasRole(segment, "tee") || editsInPlace(segment);
}

/** A cmdlet takes one path, and its other operands are something else. */
function pathsGivenTo(segment: Segment): string[] {
  const { row, operands } = actionOf(segment);
  if (!CMDLET.test(row.name)) return operands;
  const path = optionValue(segment, PATH_PARAMETERS) ?? operands[0];
  return path === undefined ? [] : [path];
}

function givesText(segment: Segment, previous: Segment | undefined): boolean {
  if (segment.before === "|") return previous !== undefined && previous.before !== "|" && hasRole(previous, "text");
  return hasRole(segment, "text") || hasRole(segment, "tee");
}

function editedInPlace(segment: Segment): string[] {
  const { args } = segment;
  const editor = actionOf(segment).row.edits;
  if (!editor || !editsInPlace(segment)) return [];
  const operands = args.filter((arg, at) => {
    const previous = args[at - 1] ?? "";
    // On macOS the backup's suffix is a word of its own.
    const isSuffix = previous === "-i" && /^(?:\.\w+)?$/.test(arg);
    return !arg.startsWith("-") && !isSuffix && editor.script.exec(previous)?.[0] !== previous;
  });
  const hasScript = args.some((arg) => editor.script.test(arg));
  return operands.slice(hasScript ? 0 : 1);
}

/** The folder that each segment runs in. */
export function foldersOf(segments: Segment[], start: string): Map<Segment, string> {
  return follow(segments, start).folders;
}

/** A folder from which the line would have come to `end`. One that it left by `..` has the name `_`. */
export function startFolderOf(segments: Segment[], end: string): string {
  let folder = end;
  for (const name of follow(segments, ".").end.split("/").reverse()) {
    if (name === "..") folder = posix.join(folder, "_");
    else if (name === posix.basename(folder)) folder = posix.dirname(folder);
    // The `cd` failed, or named a folder that is not known.
    else if (name !== "" && name !== ".") return end;
  }
  return folder;
}

/** Follows the line's changes of folder. `end` is where its own shell is afterwards. */
function follow(segments: Segment[], start: string): { folders: Map<Segment, string>; end: string } {
  const first: Location = { folder: start, previous: UNKNOWN_FOLDER };
  const locations = new Map<Subshell | undefined, Location>();
  const folders = new Map<Segment, string>();
  for (const segment of segments) {
    const location = stateIn(segment.subshell, locations) ?? first;
    folders.set(segment, location.folder);
    locations.set(segment.subshell, locationAfter(segment, location));
  }
  return { folders, end: (locations.get(undefined) ?? first).folder };
}

function locationAfter(segment: Segment, location: Location): Location {
  const { folder, previous, pushed } = location;
  if (hasRole(segment, "popd"))
    return { folder: pushed?.folder ?? UNKNOWN_FOLDER, previous: folder, pushed: pushed?.below };
  const pushes = hasRole(segment, "pushd");
  if (!pushes && !hasRole(segment, "cd")) return location;
  const isWindows = segment.dialect === "powershell";
  // The last, since cmd's `/d` stands before the folder.
  const target = optionValue(segment, PATH_PARAMETERS) ?? argumentsOf(segment).operands.at(-1);
  // Without a folder, Bash's `pushd` swaps the top two and PowerShell's stays.
  if (pushes && target === undefined && !isWindows) {
    return { folder: pushed?.folder ?? UNKNOWN_FOLDER, previous: folder, pushed: { folder, below: pushed?.below } };
  }
  const path = target ?? (pushes ? "." : "~");
  return {
    folder:
      path === "-" ? previous : pathIn(folder, isWindows && !/^\w:/.test(path) ? path.replaceAll("\\", "/") : path),
    previous: folder,
    pushed: pushes ? { folder, below: pushed } : pushed,
  };
}

/** A path from the home folder or a variable stays as written, and so lies in no folder that is known. */
function pathIn(folder: string, path: string): string {
  return /^(?:[\\/~$]|\w:)/.test(path) ? path : posix.join(folder, path);
}
