// Where lessons lie, and the one field that a hook reads without a YAML parser. Must stay light to import.
import { join } from "node:path";
import { MAX_BYTES, namesIn, readFileText, whyUnread } from "./files.ts";

export const LESSONS_FOLDER = ".claude/afteraction/lessons";
export const LESSON_ID = /^[a-z0-9][a-z0-9-]{0,79}$/;
/** A lesson can come with a cloned repository, so its size is not ours to trust. */
export const MAX_LESSON_BYTES = MAX_BYTES;
/** What reading the guard gives for YAML that turns out to have none in force. */
export const NO_GUARD = "it has no guard";

const OPENING = /^\s*---[ \t]*\r?\n/;
const CLOSING = /(?<=\n)(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
const GUARD_KEY = String.raw`(?:^|\n)["']?guard["']? *:`;

export function lessonPath(checkout: string, id: string): string {
  return join(checkout, LESSONS_FOLDER, `${id}.md`);
}

export function lessonIdsIn(checkout: string): string[] {
  return namesIn(join(checkout, LESSONS_FOLDER))
    .flatMap((name) => (name.endsWith(".md") ? name.slice(0, -".md".length) : []))
    .filter((id) => LESSON_ID.test(id))
    .sort();
}

/** Joined, they are the file's text. */
export interface LessonParts {
  opening: string;
  /** The YAML between the `---` lines. */
  head: string;
  closing: string;
  account: string;
}

export function lessonParts(text: string): LessonParts | undefined {
  const opening = OPENING.exec(text)?.[0];
  const closing = opening && CLOSING.exec(text.slice(opening.length));
  if (!opening || !closing) return undefined;
  const end = opening.length + closing.index;
  return {
    opening,
    head: text.slice(opening.length, end),
    closing: closing[0],
    account: text.slice(end + closing[0].length),
  };
}

/** A lesson's YAML, with `\n` line ends. Undefined when it has none, or the file was not read. */
export function lessonHead(file: string): string | undefined {
  return lessonParts(readFileText(file)?.text ?? "")?.head.replaceAll("\r\n", "\n");
}

/** Why `lessonHead` gave nothing. */
export function headProblem(file: string): string {
  const why = whyUnread(file);
  return why ? `it is ${why}` : "it has no front matter";
}

/** What follows `guard:` on its line: JSON, unless someone changed it. Only a guard in force has that line. */
export function guardLine(head: string): string | undefined {
  return new RegExp(`${GUARD_KEY}([^\\n]*)`).exec(head)?.[1]?.trim();
}

/** As little of a lesson's YAML as holds its guard in force. Undefined when it surely has none. */
export function guardYaml(head: string): string | undefined {
  // Where the fields are indented or stand between braces, only a parser can tell them apart.
  if (/^[ {]/.test(head.replace(/^(?:[ \t]*(?:#[^\n]*)?\n)*/, ""))) return head.includes("guard") ? head : undefined;
  // Its own line and those down to the next field, should someone have spread it out.
  return new RegExp(String.raw`${GUARD_KEY}[^\n]*(?:\n+[ \t}\]#][^\n]*)*`).exec(head)?.[0].trimStart();
}
