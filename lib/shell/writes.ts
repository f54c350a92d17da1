// Where each part of a command line runs, and which files it says that it writes.
import { posix } from "node:path";
import { writesFile } from "./roles.ts";
import { type Segment, wordSet } from "./segment.ts";

export interface Write {
  segment: Segment;
  /** Joined to the folder that the segment runs in. */
  file: string;
  /** The agent chose the text, as with `sed -i` or `cat >`. Otherwise it is some program's output, such as a log. */
  byHand: boolean;
}

const WRITES_GIVEN_TEXT = wordSet("cat echo printf sed awk jq yq");
/** The options that make each edit in place, and those that give its script, as the next word or in their own. */
const EDITORS = new Map([
  ["sed", { inPlace: /^(?:-[bnrsuzE]{0,4}i|--in-place)/, script: /^(?:-[bnrsuzE]{0,4}[ef]|--expression|--file\b)/ }],
  ["perl", { inPlace: /^-[\dalnpsw]{0,8}i/, script: /^-[\dalnpsw]{0,8}[eE]/ }],
]);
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
    const copies = segment.program === "tee" ? segment.args.filter((arg) => !/^(?:-|\/dev\/)/.test(arg)) : [];
    const outputs = segment.writesTo && writesFile(segment) ? [...copies, segment.writesTo] : copies;
    return [...editedInPlace(segment).map((path) => write(path, true)), ...outputs.map((path) => write(path, byHand))];
  });
}

function mayWrite(segment: Segment): boolean {
  return writesFile(segment) || segment.program === "tee" || EDITORS.has(segment.program);
}

function givesText(segment: Segment, previous: Segment | undefined): boolean {
  if (segment.before === "|") return previous?.before !== "|" && WRITES_GIVEN_TEXT.has(previous?.program ?? "");
  return WRITES_GIVEN_TEXT.has(segment.program) || segment.program === "tee";
}

function editedInPlace({ program, args }: Segment): string[] {
  const editor = EDITORS.get(program);
  if (!editor || !args.some((arg) => editor.inPlace.test(arg))) return [];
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
  const route = routeOf(segments, start);
  return new Map(segments.map((segment, at) => [segment, route[at] ?? start]));
}

/** A folder from which the line would have come to `end`. One that it left by `..` has the name `_`. */
export function startFolderOf(segments: Segment[], end: string): string {
  let folder = end;
  for (const name of (routeOf(segments, ".").at(-1) ?? ".").split("/").reverse()) {
    if (name === "..") folder = posix.join(folder, "_");
    else if (name === posix.basename(folder)) folder = posix.dirname(folder);
    // It moved in a subshell, or not at all.
    else if (name !== "" && name !== ".") return end;
  }
  return folder;
}

/** The folder that the line starts in, then the one that it is in after each segment. */
function routeOf(segments: Segment[], start: string): string[] {
  const route = [start];
  const pushed: string[] = [];
  let folder = start;
  let previous = UNKNOWN_FOLDER;
  for (const { program, args } of segments) {
    if (/^(?:cd|pushd|popd|set-location)$/i.test(program)) {
      const target = args.at(-1) ?? "~";
      const named = target === "-" ? previous : pathIn(folder, target);
      if (program === "pushd") pushed.push(folder);
      previous = folder;
      folder = program === "popd" ? (pushed.pop() ?? UNKNOWN_FOLDER) : named;
    }
    route.push(folder);
  }
  return route;
}

/** A path from the home folder or a variable stays as written, and so lies in no folder that is known. */
export function pathIn(folder: string, path: string): string {
  return /^(?:[\\/~$]|\w:)/.test(path) ? path : posix.join(folder, path);
}
