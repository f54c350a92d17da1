// A lesson holds the lines that it changed. Where those are private, git is told to leave the lesson out.
import { join } from "node:path";
import { linesOf, terminated } from "../../instructions/patch/lines.ts";
import { isPrivate } from "../../instructions/patch/place.ts";
import { textOf } from "../../store/files.ts";
import { LESSONS_FOLDER } from "../../store/lesson-folder.ts";
import type { Write } from "../../store/transaction.ts";
import type { Lesson } from "../lesson.ts";

/** The list ignores itself, since a lesson's name gives away its summary. */
const HEADER = "# Lessons that hold lines of your own files, and stay on this machine.\n/.gitignore\n";

export function isUnshared({ edits, rules }: Lesson): boolean {
  return [...edits, ...rules].some(({ file }) => isPrivate(file));
}

/** The write, if any, that lists the private ones of the lessons that land, and unlists one that is undone. */
export function planIgnoring(checkout: string, landed: Lesson[], undone?: Lesson): Write[] {
  const file = join(checkout, LESSONS_FOLDER, ".gitignore");
  const entryOf = ({ id }: Lesson): string => `/${id}.md`;
  const old = linesOf(textOf(file) ?? HEADER);
  const kept = old.filter((line) => !undone || line.trim() !== entryOf(undone));
  const fresh = landed.filter(isUnshared).map(entryOf);
  if (fresh.length === 0 && kept.length === old.length) return [];
  const content = [...kept, ...fresh].map((line) => terminated(line, "\n")).join("");
  return [{ file, content: content === HEADER ? undefined : content }];
}
