// Changing a lesson in its file. Only what changed is touched: other fields, comments and notes are someone else's.
import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isScalar, type Pair, parseDocument, type YAMLMap } from "yaml";
import { lineEndOf, linesOf, withLf } from "../../instructions/patch/lines.ts";
import { lessonParts } from "../../util/lesson-folder.ts";
import type { Lesson } from "./lesson.ts";

// JSON strings keep every line end and stray byte, whatever git or an editor does to the file's own lines.
export const YAML_STYLE = {
  defaultStringType: "QUOTE_DOUBLE",
  defaultKeyType: "PLAIN",
  doubleQuotedAsJSON: true,
  aliasDuplicateObjects: false,
  lineWidth: 0,
} as const;

const ENDED_NOTICE = /^No\s+longer\s+in\s+force:\s+see\s+\[[\w-]+\]\([\w-]+\.md\)\.(?:\r?\n){0,2}/m;
const TITLE = /^\s*(?:# .*\r?\n\r?\n|(?:.+\r?\n)+=+\r?\n\r?\n)?/;

export function endedNotice(successor: string): string {
  return `No longer in force: see [${successor}](${successor}.md).`;
}

/** The text of a file that holds the lesson `before`, made to hold `after`. */
export function rewrittenLesson(text: string, before: Lesson, after: Lesson): string {
  const { opening = "", head = "", closing = "", account = "" } = lessonParts(text) ?? {};
  const end = lineEndOf(linesOf(text)[0]) ?? "\n";
  const document: Document = parseDocument(withLf(head), { intAsBigInt: true });
  const { guard: _guard, ...rest } = before;
  // The guard moves as it is written, between the top and `ended`.
  if (before.guard && !after.guard && after.ended?.guard) {
    const ended = { ...after.ended, guard: undefined };
    update(document, [], rest, { ...after, ended });
    moveGuard(document.contents, document.get("ended"));
    update(document, ["ended", "guard"], before.guard, after.ended.guard);
  } else if (!before.guard && before.ended?.guard && after.guard) {
    moveGuard(document.get("ended"), document.contents);
    update(document, [], { ...before, guard: before.ended.guard, ended: { ...before.ended, guard: undefined } }, after);
  } else update(document, [], before, after);
  const fresh = document.toString(YAML_STYLE).replace(/(?<=^guard: )\{[^\n]*\}$/m, compactJson);
  const body = before.ended?.lesson === after.ended?.lesson ? account : withNotice(account, after, end);
  return opening + fresh.replaceAll("\n", end) + (body && !lineEndOf(closing) ? closing + end : closing) + body;
}

function update(document: Document, path: (string | number)[], before: unknown, after: unknown): void {
  if (isDeepStrictEqual(before, after)) return;
  if (after === undefined) document.deleteIn(path);
  else if (isCollection(before) && isCollection(after) && (path.length === 0 || document.hasIn(path))) {
    // Last first, so that deleting an item does not move those still to be looked at.
    const dropped = Object.keys(before).filter((key) => !(key in after));
    for (const key of [...Object.keys(after), ...dropped.reverse()]) {
      update(document, [...path, Array.isArray(after) ? Number(key) : key], before[key], after[key]);
    }
  } else {
    const old = document.getIn(path, true);
    const node = document.createNode(after, YAML_STYLE);
    if (isScalar(old)) Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
    document.setIn(path, node);
  }
}

function isCollection(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function moveGuard(from: unknown, to: unknown): void {
  if (!isMap(from) || !isMap(to)) return;
  const indexIn = (map: YAMLMap, name: string): number =>
    map.items.findIndex(({ key }: Pair) => (isScalar(key) ? key.value : key) === name);
  const moved = from.items.splice(indexIn(from, "guard"), 1);
  const rules = indexIn(to, "rules");
  to.items.splice(rules < 0 ? to.items.length : rules, 0, ...moved);
}

/** A guard that was written as JSON stays as it was written. */
function compactJson(flow: string): string {
  try {
    return JSON.stringify(JSON.parse(flow));
  } catch {
    return flow;
  }
}

function withNotice(account: string, { ended }: Lesson, end: string): string {
  const without = account.replace(ENDED_NOTICE, "");
  return ended ? without.replace(TITLE, (title) => title + endedNotice(ended.lesson) + end + end) : without;
}
