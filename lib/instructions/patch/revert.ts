// Reverting an edit. In an untouched file that restores every byte; in an edited or restyled one it keeps the rest.
import {
  anchorAbove,
  anchorBelow,
  contextAbove,
  contextBelow,
  editedLineOf,
  type Heading,
  indexesOfLines,
  type LineEdit,
  lineWithWordsOf,
  spliced,
  withoutPadding,
} from "./edit.ts";
import { isBlank, LINE_END, lineEndOf, linesOf, onlyLineEnd, withoutLineEnd } from "./lines.ts";
import {
  continuesParagraph,
  headingDepthAt,
  isUnderline,
  lineAt,
  lineContent,
  type Normalized,
  normalizeLines,
  type Passage,
  passagesIn,
  prefixOf,
  wordsOn,
} from "./normalize.ts";
import { tagsIn, withoutTags } from "./tag.ts";

type Reverted =
  /** `adrift`: its neighbours are gone, so the removed lines went back by line number. */
  | { state: "reverted" | "adrift"; text: string }
  /** Someone has reverted it already. */
  | { state: "gone" }
  /** Someone has edited its text, at this line. */
  | { state: "edited"; line: number };

/** Some lines, by the index of the first. */
interface Span {
  at: number;
  count: number;
}

/** Scores a place by its recorded neighbours that are still there: 2 for the one above (its section), 1 for below. */
type Anchored<Place> = Place & { anchors: number };

const BOTH_ANCHORS = 3;
const BULLET = /^[-*+][ \t]+$/;

/** A place between two words. `column` is 0 where the later one opens its line. */
interface WordBoundary extends Span {
  from: number;
  column: number;
}

export function revertEdit(text: string, edit: LineEdit): Reverted {
  const lines = linesOf(text);
  const normalized = normalizeLines(lines);
  const removed = linesOf(withCurrentLineEnds(edit, text));
  if (edit.added === "") return putBack(normalized, removed, edit);
  const added = linesOf(edit.added);
  const core = withoutPadding(added);
  // A single line without a citation, whose neighbours have changed, may be someone else's that reads the same.
  const isKnown = (anchors: number): boolean => anchors > 0 || core.length > 1 || tagsIn(edit.added).length > 0;
  // Text that someone appended to the rule would end up attached to the item above.
  const runsOn = ({ at, count }: Span): boolean =>
    removed.length === 0 && /^\s/.test(lines[at + count] ?? "") && continuesParagraph(lines, at + count);
  const isOurs = (place: Anchored<Span>): boolean => isKnown(place.anchors) && !runsOn(place);
  const exact = bestExactMatch(normalized, added, edit);
  const passage = bestPassage(normalized, occurrencesOf(normalized, edit), edit);
  if (exact && isOurs(exact) && exact.anchors >= (passage?.anchors ?? 0)) {
    const span = removed.length || isBlank(added[0]) || isBlank(added.at(-1)) ? exact : withSpareBlank(lines, exact);
    const replacement = withPrefix(removed, prefixOf(added[0] ?? ""), prefixOf(lines[exact.at] ?? ""));
    return { state: "reverted", text: replaced(lines, span, replacement) };
  }
  if (passage && isOurs(passage))
    return { state: "reverted", text: withPassageReverted(lines, passage, removed, core) };
  const isRestored = isPresent(normalized, removed);
  // A correction that only added words holds the old ones, and one that only cut words is held by them.
  const hasOwnWords = !normalizeLines(removed).content.includes(
    normalizeLines(linesOf(withoutTags(edit.added))).content,
  );
  const index = isRestored ? hasOwnWords && lineWithWordsOf(lines, edit.added) : editedLineOf(lines, edit.added);
  return typeof index === "number" ? { state: "edited", line: index + 1 } : { state: "gone" };
}

/** Reverts the further copies that someone made of an edit's text. Its citation shows them to be the edit's. */
export function revertCopies(text: string, edit: LineEdit): string {
  if (tagsIn(edit.added).length === 0) return text;
  const [removed, core] = [linesOf(withCurrentLineEnds(edit, text)), withoutPadding(linesOf(edit.added))];
  let result = text;
  for (let left = occurrencesOf(normalizeLines(linesOf(text)), edit).length; left > 0; left--) {
    const lines = linesOf(result);
    const copy = occurrencesOf(normalizeLines(lines), edit).at(-1);
    if (copy) result = withPassageReverted(lines, copy, removed, core);
  }
  return result;
}

/** Where a heading that was made to hold rules stands, with the blank line above it, once nothing stands under it. */
export function emptyHeadingIn(text: string, heading: Heading): Span | undefined {
  const lines = linesOf(text);
  const run = linesOf(heading.lines);
  const depth = headingDepthAt(run, run.length - 1);
  const exact = indexesOfLines(lines, run).at(-1);
  const title =
    exact === undefined
      ? passagesIn(normalizeLines(lines), run).findLast(({ at }) => headingDepthAt(lines, at) === depth)?.at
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

/**
 * The blank lines that came with a rule also separate a rule added right below it from the text around. For reverting
 * `first` while `next` stays, this gives both edits with those lines moved to `next`.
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
    passagesIn(normalizeLines(lines), below).some((passage) => passage.at === at + lead.length + rule.length);
  const isUntouched = indexesOfLines(lines, [...lead, ...rule, ...below, ...trail]).length > 0;
  if (!isUntouched && !indexesOfLines(lines, [...lead, ...rule]).some(isRightBelow)) return undefined;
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

/** Where the edit's text stands, other than as a part of the text that it replaced. */
function occurrencesOf(normalized: Normalized, { added, removed }: LineEdit): Passage[] {
  const old = passagesIn(normalized, linesOf(removed), true);
  const isRestyling = normalizeLines(linesOf(added)).content === normalizeLines(linesOf(removed)).content;
  return passagesIn(normalized, linesOf(added), removed !== "").filter(
    ({ from, to }) => isRestyling || !old.some((other) => other.from <= from && to <= other.to),
  );
}

/** Whether removed lines stand in the text again, also as a part of a rewrapped paragraph. */
function isPresent(normalized: Normalized, removed: string[]): boolean {
  const run = withoutPadding(removed);
  const found = indexesOfLines(normalized.lines, run).length > 0 || passagesIn(normalized, run, true).length > 0;
  return found || lineWithWordsOf(normalized.lines, run.join("")) !== undefined;
}

function withPassageReverted(lines: string[], passage: Passage, removed: string[], added: string[]): string {
  const { at, count, before, after } = passage;
  if (removed.length === 0) {
    const span = { at, count: count + Number(isUnderline(lines, at + count)) };
    return replaced(lines, withSpareBlank(lines, span), []);
  }
  const [first = "", ...rest] = withPrefix(removed, prefixOf(added[0] ?? ""), prefixOf(lines[at] ?? ""));
  const startsLine = before.length <= prefixOf(lines[at] ?? "").length;
  const replacement = [startsLine ? first : before + first.slice(prefixOf(first).length), ...rest];
  const last = withoutLineEnd(replacement.at(-1) ?? "") + after + (lineEndOf(lines[at + count - 1]) ?? "");
  return replaced(lines, passage, replacement.with(-1, last));
}

/** Recorded lines with the bullet, number or indentation that a formatter has since given to their place. */
function withPrefix(lines: string[], then: string, now: string): string[] {
  if (then === now) return lines;
  const indentOf = (prefix: string): string => prefix.replace(/[^\s>]/g, " ");
  const isHeading = `${then}${now}`.includes("#");
  return lines.map((line, index) => {
    if (prefixOf(line) === then && (index === 0 || (!isHeading && /[^\s>]/.test(then)))) {
      return now + line.slice(then.length);
    }
    const isInside = index > 0 && !isHeading && !isBlank(line) && line.startsWith(indentOf(then));
    return isInside ? indentOf(now) + line.slice(then.length) : line;
  });
}

/** Widens a span between two blank lines by one of them, so that removing it leaves only one. */
function withSpareBlank(lines: string[], { at, count }: Span): Span {
  if (!isBlank(lines[at - 1]) || !isBlank(lines[at + count])) return { at, count };
  return at > 0 ? { at: at - 1, count: count + 1 } : { at, count };
}

/** Reverts an edit that only removed lines. */
function putBack(normalized: Normalized, removed: string[], edit: LineEdit): Reverted {
  const { lines } = normalized;
  const gaps = Array.from({ length: lines.length + 1 }, (_, at) => ({ at, count: 0 }));
  const gap = bestOf(gaps, edit, (span) => lineAnchors(lines, span, edit)) ?? { at: 0, count: 0, anchors: 0 };
  if (gap.anchors === BOTH_ANCHORS) return { state: "reverted", text: replaced(lines, gap, removed) };
  if (isBack(normalized, withoutPadding(removed), edit)) return { state: "gone" };
  const replacement = withFilesBullet(removed, lines);
  const boundary =
    edit.context &&
    bestOf(wordBoundaries(normalized), edit, ({ from }) => contextAnchors(normalized, from, from, edit));
  if (boundary && boundary.anchors > gap.anchors)
    return { state: "reverted", text: insertedAt(normalized, boundary, replacement, edit) };
  // A line number alone is no reason to split a paragraph or a heading.
  while (!gap.anchors && (continuesParagraph(lines, gap.at) || isUnderline(lines, gap.at))) gap.at++;
  return { state: gap.anchors ? "reverted" : "adrift", text: replaced(lines, gap, replacement) };
}

/** Whether the removed lines already stand between their old neighbours. */
function isBack(normalized: Normalized, run: string[], edit: LineEdit): boolean {
  const { content } = normalizeLines(run);
  let from = content ? normalized.content.indexOf(content) : -1;
  while (from >= 0) {
    if (contextAnchors(normalized, from, from + content.length, edit) === BOTH_ANCHORS) return true;
    from = normalized.content.indexOf(content, from + 1);
  }
  return Boolean(
    bestExactMatch(normalized, run, edit)?.anchors ||
      bestPassage(normalized, passagesIn(normalized, run), edit)?.anchors,
  );
}

function wordBoundaries(normalized: Normalized): WordBoundary[] {
  const { lines, starts, content } = normalized;
  const boundaries = lines.flatMap((_, at) =>
    wordsOn(normalized, at)
      .filter(({ from, to }) => from < to && from < (starts[at + 1] ?? 0))
      .map(({ from, start }, index) => ({ at, count: 0, from, column: index ? start : 0 })),
  );
  return [...boundaries, { at: lines.length, count: 0, from: content.length, column: 0 }];
}

function insertedAt(
  normalized: Normalized,
  boundary: Anchored<WordBoundary>,
  removed: string[],
  edit: LineEdit,
): string {
  const { lines } = normalized;
  const line = lines[boundary.at] ?? "";
  const words = removed.map((one) => one.slice(prefixOf(one).length).trim()).join(" ");
  if (boundary.column > 0 && boundary.anchors === BOTH_ANCHORS) {
    return replaced(lines, { ...boundary, count: 1 }, [
      `${line.slice(0, boundary.column)}${words} ${line.slice(boundary.column)}`,
    ]);
  }
  const limit = boundary.column > 0 ? boundary.at + 1 : boundary.at;
  let at = boundary.from > 0 ? lineAt(normalized, boundary.from - 1) + 1 : 0;
  if (isUnderline(lines, at)) at++;
  // The blank lines that formatters put below a heading stay right below it.
  const isBelowHeading = headingDepthAt(lines, at - 1) < Infinity || isUnderline(lines, at - 1);
  const skipped = Math.max(edit.context?.gap ?? 0, Number(isBelowHeading && !isBlank(removed[0])));
  return replaced(lines, { at: Math.min(at + skipped, limit), count: 0 }, removed);
}

/** Another bullet would start a list of its own. */
function withFilesBullet(removed: string[], lines: string[]): string[] {
  const then = prefixOf(withoutPadding(removed)[0] ?? "");
  const bullets = lines.filter((line) => lineContent(line) !== "").map(prefixOf);
  const now = bullets.find((prefix) => BULLET.test(prefix));
  return now && BULLET.test(then) && !bullets.includes(then) ? withPrefix(removed, then, now) : removed;
}

function bestExactMatch(normalized: Normalized, run: string[], edit: LineEdit): Anchored<Span> | undefined {
  const { lines, starts } = normalized;
  const spans = indexesOfLines(lines, run).map((at) => ({ at, count: run.length }));
  return bestOf(spans, edit, (span) => {
    const [from = 0, to = 0] = [starts[span.at], starts[span.at + span.count]];
    return Math.max(lineAnchors(lines, span, edit), contextAnchors(normalized, from, to, edit));
  });
}

function bestPassage(normalized: Normalized, passages: Passage[], edit: LineEdit): Anchored<Passage> | undefined {
  return bestOf(passages, edit, (passage) =>
    Math.max(lineAnchors(normalized.lines, passage, edit), contextAnchors(normalized, passage.from, passage.to, edit)),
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

function contextAnchors({ content }: Normalized, from: number, to: number, { context }: LineEdit): number {
  if (!context) return 0;
  return (
    2 * Number(contextAbove(content, from) === context.above) + Number(contextBelow(content, to) === context.below)
  );
}

function replaced(lines: string[], { at, count }: Span, replacement: string[]): string {
  const text = spliced(lines, at, count, replacement);
  // Lines added to a file without a final line end gave one to the line above them.
  const tookOpenEnd = count > 0 && replacement.length === 0 && !lineEndOf(lines[at + count - 1]);
  return tookOpenEnd ? withoutLineEnd(text) : text;
}

function withCurrentLineEnds({ removed, line_end: then }: LineEdit, text: string): string {
  const now = onlyLineEnd(text);
  return then && now && then !== now ? removed.replace(LINE_END, now) : removed;
}
