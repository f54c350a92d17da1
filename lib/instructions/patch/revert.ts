// Taking an edit back. In an untouched file that restores every byte; in an edited one it keeps the other edits.
import { anchorAbove, anchorBelow, type Heading, type LineEdit, spliced } from "./edit.ts";
import { editedLineOf, placesOf, withoutPadding } from "./find-rule.ts";
import { bare, endOf, isBlank, LINE_END, linesOf, onlyLineEnd } from "./lines.ts";
import { tagsIn } from "./tag.ts";

type Reverted =
  /** `adrift`: its neighbours are gone, so the removed lines went back by line number. */
  | { state: "reverted" | "adrift"; text: string }
  /** Someone has taken it back already. */
  | { state: "gone" }
  /** Someone has made its text their own, at this line. */
  | { state: "edited"; line: number };

/** Some lines, by the index of the first. */
interface Span {
  at: number;
  count: number;
}

interface Spot extends Span {
  /** How many of its two neighbours are still the recorded ones. The one above tells its section, and counts double. */
  anchors: number;
}

const BOTH_ANCHORS = 3;

export function revertEdit(text: string, edit: LineEdit): Reverted {
  const lines = linesOf(text);
  const removed = linesOf(asNowWritten(edit, text));
  if (edit.added === "") return putBack(lines, removed, edit);
  const added = linesOf(edit.added);
  const core = withoutPadding(added);
  const spot = bestSpot(lines, added, edit) ?? bestSpot(lines, core, edit);
  // A lone line without a citation, among strangers, may be someone else's that reads the same.
  if (spot && (spot.anchors > 0 || core.length > 1 || tagsIn(edit.added).length > 0)) {
    return { state: "reverted", text: replaced(lines, spot, removed) };
  }
  const isRestored = placesOf(lines, withoutPadding(removed)).length > 0;
  const index = isRestored ? undefined : editedLineOf(lines, edit.added);
  return index === undefined ? { state: "gone" } : { state: "edited", line: index + 1 };
}

/** Where a heading that was made to hold rules stands, with the blank line above it, once nothing stands under it. */
export function emptyHeadingIn(text: string, heading: Heading): Span | undefined {
  const lines = linesOf(text);
  const run = linesOf(heading.lines);
  const depthOf = (line: string): number => /^#{1,6}(?=\s)/.exec(line)?.[0].length ?? Infinity;
  const at = placesOf(lines, run).at(-1);
  if (at === undefined || depthOf(run.at(-1) ?? "") === Infinity) return undefined;
  const next = lines.slice(at + run.length).find((line) => !isBlank(line));
  const opensSection = next === undefined || depthOf(next) <= depthOf(run.at(-1) ?? "");
  return opensSection || anchorBelow(lines, at + run.length) === heading.below ? { at, count: run.length } : undefined;
}

export function withoutEmptyHeading(text: string, heading: Heading): string {
  const span = emptyHeadingIn(text, heading);
  return span ? replaced(linesOf(text), span, []) : text;
}

function putBack(lines: string[], removed: string[], edit: LineEdit): Reverted {
  const gaps = Array.from({ length: lines.length + 1 }, (_, at) => at);
  const gap = bestOf(lines, gaps, 0, edit) ?? { at: 0, count: 0, anchors: 0 };
  if (gap.anchors < BOTH_ANCHORS && bestSpot(lines, withoutPadding(removed), edit)?.anchors) return { state: "gone" };
  return { state: gap.anchors ? "reverted" : "adrift", text: replaced(lines, gap, removed) };
}

function bestSpot(lines: string[], run: string[], edit: LineEdit): Spot | undefined {
  return bestOf(lines, placesOf(lines, run), run.length, edit);
}

function bestOf(lines: string[], places: number[], count: number, edit: LineEdit): Spot | undefined {
  const spots = places.map((at) => {
    const anchors =
      2 * Number(anchorAbove(lines, at) === edit.above) + Number(anchorBelow(lines, at + count) === edit.below);
    return { at, count, anchors };
  });
  const distance = ({ at }: Spot): number => Math.abs(at + 1 - edit.line);
  return spots.sort((a, b) => b.anchors - a.anchors || distance(a) - distance(b))[0];
}

function replaced(lines: string[], { at, count }: Span, fresh: string[]): string {
  const text = spliced(lines, at, count, fresh);
  // Lines added to a file without a final line end gave one to the line above them.
  const tookOpenEnd = count > 0 && fresh.length === 0 && !endOf(lines[at + count - 1]);
  return tookOpenEnd ? bare(text) : text;
}

function asNowWritten({ removed, line_end: then }: LineEdit, text: string): string {
  const now = onlyLineEnd(text);
  return then && now && then !== now ? removed.replace(LINE_END, now) : removed;
}
