// Where lessons lie, and the one field that a hook reads without a YAML parser. Must stay light to import.
import { join } from "node:path";
import { namesIn, statOf, textOf } from "./files.ts";

export const LESSONS_FOLDER = ".claude/afteraction/lessons";
export const LESSON_ID = /^[a-z0-9][a-z0-9-]{0,79}$/;
/** A lesson can come with a cloned repository, so its size is not ours to trust. */
export const MAX_LESSON_BYTES = 1_000_000;

export function lessonPath(checkout: string, id: string): string {
  return join(checkout, LESSONS_FOLDER, `${id}.md`);
}

export function lessonIdsIn(checkout: string): string[] {
  return namesIn(join(checkout, LESSONS_FOLDER))
    .flatMap((name) => (name.endsWith(".md") ? name.slice(0, -".md".length) : []))
    .filter((id) => LESSON_ID.test(id))
    .sort();
}

/** The text between a lesson's `---` lines. Undefined when it has none, is too large or is no regular file. */
export function lessonHead(file: string): string | undefined {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > MAX_LESSON_BYTES) return undefined;
  const text = (textOf(file) ?? "").replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const end = text.indexOf("\n---\n", 3);
  return text.startsWith("---\n") && end >= 0 ? text.slice("---\n".length, end + 1) : undefined;
}

/** What follows `guard:` on its line: JSON, unless someone changed it. Only a guard in force has that line. */
export function guardLine(head: string): string | undefined {
  return /(?:^|\n)guard:([^\n]*)/.exec(head)?.[1]?.trim();
}
