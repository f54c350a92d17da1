// Headings, files and folders that were made only to hold what lessons add. Every lesson that uses one lists it, so
// that it goes with the last of them, in whatever order they are undone.

import type { Draft } from "../../../instructions/patch/draft.ts";
import { nameOf } from "../../../instructions/patch/place.ts";
import { emptyHeadingIn } from "../../../instructions/patch/revert.ts";
import { foldersDownTo, statOf } from "../../../util/files/files.ts";
import { missingFolders } from "../../../util/files/transaction.ts";
import type { Lesson } from "../lesson.ts";
import type { Patches } from "./patches.ts";

type Scaffold = Lesson["scaffold"];

export function scaffoldOf(
  patches: Patches,
  lessonFile: string,
  others: Lesson[],
  { checkout, host }: Draft,
): Scaffold {
  const files = [...patches.files];
  const paths = [...files.map(({ real }) => real), lessonFile];
  const name = (path: string): string => nameOf(path, checkout, host);
  const used = new Set([...paths.flatMap(foldersDownTo).map(name), ...files.map((file) => file.name)]);
  const holdsSomething = ({ path, heading }: Scaffold[number]): boolean =>
    !heading || !files.some((file) => file.name === path && emptyHeadingIn(file.original.text, heading));
  const shared = others
    .flatMap(({ scaffold }) => scaffold)
    .filter((part) => used.has(part.path) && holdsSomething(part));
  const made = paths.flatMap(missingFolders).map((folder) => ({ path: name(folder) }));
  const all: Scaffold = [...made, ...shared, ...patches.scaffold];
  return [...new Map(all.map((part) => [JSON.stringify(part), part])).values()];
}

/** Of the folders above some deleted files, those that a lesson lists. A lesson cannot name any other for removal. */
export function scaffoldFolders(scaffold: Scaffold, deleted: string[], { checkout, host }: Draft): string[] {
  const listed = new Set(scaffold.map(({ path }) => path));
  const folders = [...new Set(deleted.flatMap(foldersDownTo))];
  return folders.filter((folder) => listed.has(nameOf(folder, checkout, host)) && statOf(folder)?.isDirectory());
}
