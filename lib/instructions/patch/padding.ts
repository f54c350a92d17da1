// The blank lines that a rule brought with it also part the rules that were added right below it from the text around.
import type { LineEdit } from "./edit.ts";
import { placesOf, withoutPadding } from "./find-rule.ts";
import { isBlank, linesOf } from "./lines.ts";
import { passagesIn, wordingOf } from "./wording.ts";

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
