// Whether a call makes an edit that a pattern names: by its path, by the text that it adds, and by whether the file is new.
import type { Call } from "../session/model.ts";
import { editsInPlace } from "../shell/roles.ts";
import { type Segment, segmentsIn } from "../shell/segments.ts";
import { listOf, sumOf } from "../util/collections.ts";
import { clean } from "../util/text.ts";
import { coversPath, editsIn, type PathEdit } from "./paths.ts";
import type { EditMatcher } from "./schema.ts";
import type { Memory, Present } from "./surroundings.ts";

/** Remembered, with the path, once the session has created a file. */
const CREATED = "created-";
/** A name in a guard's memory is a file's name. */
const MAX_NAME = 120;
const APPENDS = />>|(?:^|\s)(?:-a|--append|-Append|Add-Content)(?:\s|$)/;
/** `s/old/new/`, with any of the usual delimiters. */
const SUBSTITUTION = /(?:^|[;\s\d$/])s([/|#,@])((?:\\.|(?!\1)[^\\\n]){0,2000})\1((?:\\.|(?!\1)[^\\\n]){0,2000})\1/g;

type EditingCall = Pick<Call, "command" | "dialect" | "edits" | "cwd"> & Partial<Pick<Call, "outcome">>;

/** The part of a file that an edit touches, before and after. */
interface Change {
  before: string;
  after: string;
  /** It writes the whole file, and nothing on record says that there was one. */
  seemsNew?: boolean;
}

export function matchingEdits(
  matcher: EditMatcher,
  call: EditingCall,
  setting: { checkouts: string[]; memory: Memory; present?: Present },
): PathEdit[] {
  const { adds, created } = matcher;
  const { checkouts, memory, present } = setting;
  const covered = editsIn(call, checkouts).filter((edit) => coversPath(matcher, edit));
  if (adds === undefined && created === undefined) return covered;
  return covered.filter((edit) => {
    const changes = changesOf(edit, call);
    const isNew = present ? !present.exists(edit.file) : changes[0]?.seemsNew === true;
    const name = CREATED + Buffer.from(edit.path).toString("base64url").slice(-MAX_NAME);
    if (created === false && isNew && call.outcome !== "blocked" && call.outcome !== "refused") memory.set(name);
    if (created === true && !isNew) return false;
    if (created === false && (isNew || memory.names().includes(name))) return false;
    const known = changes.map((one) => (one.seemsNew && present ? { ...one, before: present.textOf(edit.file) } : one));
    return adds === undefined || addsText(matcher, known);
  });
}

/** The first line that holds one of the watched texts and was not there before, cleaned, to show what matched. */
export function addedLine(matcher: EditMatcher, edit: PathEdit, call: EditingCall): string | undefined {
  const changes = changesOf(edit, call);
  if (firstAdded(matcher, changes) === undefined) return undefined;
  // A secret may be known only by the lines around it, so they are masked together. The watched text may be in one.
  const masked = changes.map(({ before, after }) => ({ before: clean(before), after: clean(after) }));
  return firstAdded(matcher, masked) ?? "[REDACTED]";
}

function firstAdded(matcher: EditMatcher, changes: Change[]): string | undefined {
  const old = new Set(changes.flatMap(({ before }) => linesOf(before, matcher)));
  return changes
    .flatMap(({ after }) => linesOf(after, matcher))
    .find((line) => !old.has(line) && listOf(matcher.adds).some((text) => line.includes(text)));
}

function addsText(matcher: EditMatcher, changes: Change[]): boolean {
  const [before = [], after = []] = (["before", "after"] as const).map((side) =>
    changes.map((change) => linesOf(change[side], matcher).join("\n")),
  );
  const timesIn = (parts: string[], text: string): number => sumOf(parts, (part) => part.split(text).length - 1);
  return listOf(matcher.adds).some((text) => timesIn(after, text) > timesIn(before, text));
}

function linesOf(text: string, { unless }: EditMatcher): string[] {
  const excuses = listOf(unless);
  return text.split(/\r?\n/).filter((line) => !excuses.some((excuse) => line.includes(excuse)));
}

function changesOf({ segment, edits = [] }: PathEdit, call: EditingCall): Change[] {
  if (segment) return changesByHand(segment, segmentsIn(call));
  return edits.map(({ before, after, overwrote }) => ({
    before: before ?? overwrote ?? "",
    after,
    seemsNew: before === undefined && overwrote === undefined,
  }));
}

/** Only the text that the command line itself spells out is known. */
function changesByHand(segment: Segment, segments: Segment[]): Change[] {
  if (editsInPlace(segment)) {
    const literal = (text: string): string => text.replace(/\\(\W)/g, "$1");
    return segment.args
      .flatMap((arg) => [...arg.matchAll(SUBSTITUTION)])
      .map(([, , before = "", after = ""]) => ({ before: literal(before), after: literal(after) }));
  }
  const source = (segment.before === "|" && segments[segments.indexOf(segment) - 1]) || segment;
  const [firstLine = ""] = segment.text.split("\n", 1);
  return [{ before: "", after: source.input ?? source.args.join(" "), seemsNew: !APPENDS.test(firstLine) }];
}
