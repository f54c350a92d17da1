// Taking an edit back. In an untouched file that restores every byte; in an edited or restyled one it keeps the rest.
import {
  anchorAbove,
  anchorBelow,
  contextAbove,
  contextBelow,
  editedLineOf,
  type Heading,
  type LineEdit,
  lineWithWordsOf,
  placesOf,
  spliced,
  withoutPadding,
} from "./edit.ts";
import { bare, endOf, isBlank, LINE_END, linesOf, onlyLineEnd } from "./lines.ts";
import { tagsIn, withoutTags } from "./tag.ts";
import {
  continuesParagraph,
  headingDepthAt,
  isUnderline,
  leadOf,
  lineAt,
  type Passage,
  passagesIn,
  saidBy,
  type Wording,
  wordingOf,
  wordsOn,
} from "./wording.ts";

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

/** How many of a place's two neighbours are still the recorded ones. The one above tells its section, and counts double. */
type Anchored<Place> = Place & { anchors: number };

const BOTH_ANCHORS = 3;
const BULLET = /^[-*+][ \t]+$/;

export function revertEdit(text: string, edit: LineEdit): Reverted {
  const lines = linesOf(text);
  const wording = wordingOf(lines);
  const removed = linesOf(asNowWritten(edit, text));
  if (edit.added === "") return putBack(wording, removed, edit);
  const added = linesOf(edit.added);
  const core = withoutPadding(added);
  // A lone line without a citation, among strangers, may be someone else's that reads the same.
  const isKnown = (anchors: number): boolean => anchors > 0 || core.length > 1 || tagsIn(edit.added).length > 0;
  // What someone wrote on at the end of a rule would be left to the item above.
  const runsOn = ({ at, count }: Span): boolean =>
    removed.length === 0 && /^\s/.test(lines[at + count] ?? "") && continuesParagraph(lines, at + count);
  const isOurs = (place: Anchored<Span>): boolean => isKnown(place.anchors) && !runsOn(place);
  const spot = bestSpot(wording, added, edit);
  const passage = bestPassage(wording, copiesOf(wording, edit), edit);
  if (spot && isOurs(spot) && spot.anchors >= (passage?.anchors ?? 0)) {
    const span = removed.length || isBlank(added[0]) || isBlank(added.at(-1)) ? spot : withSpareBlank(lines, spot);
    const fresh = withLead(removed, leadOf(added[0] ?? ""), leadOf(lines[spot.at] ?? ""));
    return { state: "reverted", text: replaced(lines, span, fresh) };
  }
  if (passage && isOurs(passage))
    return { state: "reverted", text: withPassageReverted(lines, passage, removed, core) };
  const isRestored = findsAgain(wording, removed);
  // A correction that only added words holds the old ones, and one that only cut words is held by them.
  const hasOwnWords = !wordingOf(removed).said.includes(wordingOf(linesOf(withoutTags(edit.added))).said);
  const index = isRestored ? hasOwnWords && lineWithWordsOf(lines, edit.added) : editedLineOf(lines, edit.added);
  return typeof index === "number" ? { state: "edited", line: index + 1 } : { state: "gone" };
}

/** Reverts the further copies that someone made of an edit's text. Its citation shows them to be the edit's. */
export function revertCopies(text: string, edit: LineEdit): string {
  if (tagsIn(edit.added).length === 0) return text;
  const [removed, core] = [linesOf(asNowWritten(edit, text)), withoutPadding(linesOf(edit.added))];
  let result = text;
  for (let left = copiesOf(wordingOf(linesOf(text)), edit).length; left > 0; left--) {
    const lines = linesOf(result);
    const copy = copiesOf(wordingOf(lines), edit).at(-1);
    if (copy) result = withPassageReverted(lines, copy, removed, core);
  }
  return result;
}

/** Where a heading that was made to hold rules stands, with the blank line above it, once nothing stands under it. */
export function emptyHeadingIn(text: string, heading: Heading): Span | undefined {
  const lines = linesOf(text);
  const run = linesOf(heading.lines);
  const depth = headingDepthAt(run, run.length - 1);
  const exact = placesOf(lines, run).at(-1);
  const title =
    exact === undefined
      ? passagesIn(wordingOf(lines), run).findLast(({ at }) => headingDepthAt(lines, at) === depth)?.at
      : exact + run.length - 1;
  if (title === undefined || depth === Infinity) return undefined;
  const at = run.length > 1 && title > 0 && isBlank(lines[title - 1]) ? title - 1 : title;
  const end = title + (isUnderline(lines, title + 1) ? 2 : 1);
  const next = lines.findIndex((line, index) => index >= end && !isBlank(line));
  const opensSection = next < 0 || headingDepthAt(lines, next) <= depth;
  return opensSection || anchorBelow(lines, end) === heading.below ? { at, count: end - at } : undefined;
}

export function withoutEmptyHeading(text: string, heading: Heading): string {
  const span = emptyHeadingIn(text, heading);
  return span ? replaced(linesOf(text), span, []) : text;
}

/** Where the edit's text stands, other than as a part of the text that it replaced. */
function copiesOf(wording: Wording, { added, removed }: LineEdit): Passage[] {
  const old = passagesIn(wording, linesOf(removed), true);
  const isRestyling = wordingOf(linesOf(added)).said === wordingOf(linesOf(removed)).said;
  return passagesIn(wording, linesOf(added), removed !== "").filter(
    ({ from, to }) => isRestyling || !old.some((other) => other.from <= from && to <= other.to),
  );
}

/** Whether removed lines stand in the text again, also as a part of a rewrapped paragraph. */
function findsAgain(wording: Wording, removed: string[]): boolean {
  const run = withoutPadding(removed);
  const found = placesOf(wording.lines, run).length > 0 || passagesIn(wording, run, true).length > 0;
  return found || lineWithWordsOf(wording.lines, run.join("")) !== undefined;
}

function withPassageReverted(lines: string[], passage: Passage, removed: string[], added: string[]): string {
  const { at, count, before, after } = passage;
  if (removed.length === 0) {
    const span = { at, count: count + Number(isUnderline(lines, at + count)) };
    return replaced(lines, withSpareBlank(lines, span), []);
  }
  const [first = "", ...rest] = withLead(removed, leadOf(added[0] ?? ""), leadOf(lines[at] ?? ""));
  const startsLine = before.length <= leadOf(lines[at] ?? "").length;
  const fresh = [startsLine ? first : before + first.slice(leadOf(first).length), ...rest];
  const last = bare(fresh.at(-1) ?? "") + after + (endOf(lines[at + count - 1]) ?? "");
  return replaced(lines, passage, fresh.with(-1, last));
}

/** Recorded lines with the bullet, number or indentation that a formatter has since given to their place. */
function withLead(lines: string[], then: string, now: string): string[] {
  if (then === now) return lines;
  const indentOf = (lead: string): string => lead.replace(/[^\s>]/g, " ");
  const isHeading = `${then}${now}`.includes("#");
  return lines.map((line, index) => {
    if (leadOf(line) === then && (index === 0 || (!isHeading && /[^\s>]/.test(then)))) {
      return now + line.slice(then.length);
    }
    const isInside = index > 0 && !isHeading && !isBlank(line) && line.startsWith(indentOf(then));
    return isInside ? indentOf(now) + line.slice(then.length) : line;
  });
}

/** Lines that stand between blank lines take one of them along. */
function withSpareBlank(lines: string[], { at, count }: Span): Span {
  if (!isBlank(lines[at - 1]) || !isBlank(lines[at + count])) return { at, count };
  return at > 0 ? { at: at - 1, count: count + 1 } : { at, count };
}

function putBack(wording: Wording, removed: string[], edit: LineEdit): Reverted {
  const { lines } = wording;
  const gaps = Array.from({ length: lines.length + 1 }, (_, at) => ({ at, count: 0 }));
  const gap = bestOf(gaps, edit, (span) => lineAnchors(lines, span, edit)) ?? { at: 0, count: 0, anchors: 0 };
  if (gap.anchors === BOTH_ANCHORS) return { state: "reverted", text: replaced(lines, gap, removed) };
  if (isBack(wording, withoutPadding(removed), edit)) return { state: "gone" };
  const fresh = withFilesBullet(removed, lines);
  const seam = edit.context && bestOf(seamsOf(wording), edit, ({ from }) => contextAnchors(wording, from, from, edit));
  if (seam && seam.anchors > gap.anchors) return { state: "reverted", text: insertedAt(wording, seam, fresh, edit) };
  // A line number alone is no reason to split a paragraph or a heading.
  while (!gap.anchors && (continuesParagraph(lines, gap.at) || isUnderline(lines, gap.at))) gap.at++;
  return { state: gap.anchors ? "reverted" : "adrift", text: replaced(lines, gap, fresh) };
}

function isBack(wording: Wording, run: string[], edit: LineEdit): boolean {
  const { said } = wordingOf(run);
  for (let from = said ? wording.said.indexOf(said) : -1; from >= 0; from = wording.said.indexOf(said, from + 1)) {
    if (contextAnchors(wording, from, from + said.length, edit) === BOTH_ANCHORS) return true;
  }
  return Boolean(
    bestSpot(wording, run, edit)?.anchors || bestPassage(wording, passagesIn(wording, run), edit)?.anchors,
  );
}

/** A place between two words. `column` is 0 where the later one opens its line. */
interface Seam extends Span {
  from: number;
  column: number;
}

function seamsOf(wording: Wording): Seam[] {
  const { lines, starts, said } = wording;
  const seams = lines.flatMap((_, at) =>
    wordsOn(wording, at)
      .filter(({ from, to }) => from < to && from < (starts[at + 1] ?? 0))
      .map(({ from, start }, index) => ({ at, count: 0, from, column: index ? start : 0 })),
  );
  return [...seams, { at: lines.length, count: 0, from: said.length, column: 0 }];
}

function insertedAt(wording: Wording, seam: Anchored<Seam>, removed: string[], edit: LineEdit): string {
  const { lines } = wording;
  const line = lines[seam.at] ?? "";
  const words = removed.map((one) => one.slice(leadOf(one).length).trim()).join(" ");
  if (seam.column > 0 && seam.anchors === BOTH_ANCHORS) {
    return replaced(lines, { ...seam, count: 1 }, [`${line.slice(0, seam.column)}${words} ${line.slice(seam.column)}`]);
  }
  const limit = seam.column > 0 ? seam.at + 1 : seam.at;
  let at = seam.from > 0 ? lineAt(wording, seam.from - 1) + 1 : 0;
  if (isUnderline(lines, at)) at++;
  // The blank lines that formatters put below a heading stay right below it.
  const isBelowHeading = headingDepthAt(lines, at - 1) < Infinity || isUnderline(lines, at - 1);
  const skipped = Math.max(edit.context?.gap ?? 0, Number(isBelowHeading && !isBlank(removed[0])));
  return replaced(lines, { at: Math.min(at + skipped, limit), count: 0 }, removed);
}

/** Another bullet would start a list of its own. */
function withFilesBullet(removed: string[], lines: string[]): string[] {
  const then = leadOf(withoutPadding(removed)[0] ?? "");
  const bullets = lines.filter((line) => saidBy(line) !== "").map(leadOf);
  const now = bullets.find((lead) => BULLET.test(lead));
  return now && BULLET.test(then) && !bullets.includes(then) ? withLead(removed, then, now) : removed;
}

function bestSpot(wording: Wording, run: string[], edit: LineEdit): Anchored<Span> | undefined {
  const { lines, starts } = wording;
  const spans = placesOf(lines, run).map((at) => ({ at, count: run.length }));
  return bestOf(spans, edit, (span) => {
    const [from = 0, to = 0] = [starts[span.at], starts[span.at + span.count]];
    return Math.max(lineAnchors(lines, span, edit), contextAnchors(wording, from, to, edit));
  });
}

function bestPassage(wording: Wording, passages: Passage[], edit: LineEdit): Anchored<Passage> | undefined {
  return bestOf(passages, edit, (passage) =>
    Math.max(lineAnchors(wording.lines, passage, edit), contextAnchors(wording, passage.from, passage.to, edit)),
  );
}

function bestOf<Place extends Span>(
  places: Place[],
  edit: LineEdit,
  anchorsOf: (place: Place) => number,
): Anchored<Place> | undefined {
  const distance = ({ at }: Span): number => Math.abs(at + 1 - edit.line);
  const anchored = places.map((place) => ({ ...place, anchors: anchorsOf(place) }));
  return anchored.sort((a, b) => b.anchors - a.anchors || distance(a) - distance(b))[0];
}

function lineAnchors(lines: string[], { at, count }: Span, edit: LineEdit): number {
  return 2 * Number(anchorAbove(lines, at) === edit.above) + Number(anchorBelow(lines, at + count) === edit.below);
}

function contextAnchors({ said }: Wording, from: number, to: number, { context }: LineEdit): number {
  if (!context) return 0;
  return 2 * Number(contextAbove(said, from) === context.above) + Number(contextBelow(said, to) === context.below);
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

// The blank lines that a rule brought with it also part the rules that were added right below it from the text around.

/**
 * For taking back `first` while `next` stays: both edits, with the blank lines that `next` needs made its own.
 * Undefined when it needs none, as when it does not stand right below.
 */
export function handOverPadding<Edit extends LineEdit>(
  text: string,
  first: Edit,
  next: Edit,
): [Edit, Edit] | undefined {
  if (first.removed !== "" || next.removed !== "") return undefined;
  const [added, below] = [linesOf(first.added), linesOf(next.added)];
  const rule = withoutPadding(added);
  const start = added.findIndex((line) => !isBlank(line));
  const [lead, trail] = [added.slice(0, start), added.slice(start + rule.length)];
  const given = isBlank(below[0]) ? [] : lead;
  if (given.length + trail.length === 0) return undefined;
  const lines = linesOf(text);
  // A formatter may have rewrapped the next rule and left this one as it was.
  const isRightBelow = (at: number): boolean =>
    passagesIn(wordingOf(lines), below).some((passage) => passage.at === at + lead.length + rule.length);
  const isUntouched = placesOf(lines, [...lead, ...rule, ...below, ...trail]).length > 0;
  if (!isUntouched && !placesOf(lines, [...lead, ...rule]).some(isRightBelow)) return undefined;
  return [
    { ...first, added: [...lead.slice(given.length), ...rule].join("") },
    {
      ...next,
      added: [...given, ...below, ...trail].join(""),
      above: first.above,
      below: trail.length ? first.below : next.below,
    },
  ];
}
