// A lesson travels with its repository, but the user's own files do not. An empty file in the state folder shows that
// a lesson's edits to them were made on this machine, so that a stranger's lesson cannot "undo" text into them.
import { join } from "node:path";
import type { Draft } from "../../../instructions/patch/draft.ts";
import { userStateFolder } from "../../../util/files/own-folders.ts";
import { digestOf } from "../../../util/hash.ts";
import type { Lesson } from "../lesson.ts";

/** The marker's path. Undefined when the lesson touches none of the user's own files that the draft has open. */
export function undoMarkerOf({ id, edits }: Lesson, { files, host }: Draft): string | undefined {
  const personal = edits.filter((edit) => [...files.values()].some((file) => file.personal && file.name === edit.file));
  // Blank lines can pass from one lesson to another.
  const facts = edits.map(({ file, removed, added }) => [file, removed, added.trim()]);
  return personal.length ? join(userStateFolder(host), "landed", digestOf(JSON.stringify([id, facts]))) : undefined;
}
