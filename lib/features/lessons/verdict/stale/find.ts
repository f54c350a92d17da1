// Instruction lines, ours or not, that name a path or a script which the project does not have.
import { join } from "node:path";
import type { InstructionFile, Unread } from "../../../../instructions/files.ts";
import { isWithin, statOf } from "../../../../util/files.ts";
import { type Mention, mentionsIn } from "./mentions.ts";
import { missingPaths } from "./paths.ts";
import { missingTaskTest } from "./tasks.ts";

/** A user's own files, and those above the project, speak of many projects. */
const ABOUT_THIS_PROJECT = new Set(["project", "local", "nested", "rule", "memory"]);
/** Each costs a few looks at the disk. The longest real files have a few hundred. */
const MAX_MENTIONS = 3000;

export interface StaleLine extends Mention {
  file: string;
  text: string;
}

/** Files that were not checked to their end are added to `unread`. */
export function findStaleLines(
  files: Pick<InstructionFile, "file" | "text" | "scope">[],
  checkout: string,
  unread: Unread[] = [],
): StaleLine[] {
  // In a sparse checkout, most of the project is not on the disk.
  if (statOf(join(checkout, ".git", "info", "sparse-checkout"))) return [];
  const all = files
    .filter(({ file, scope }) => ABOUT_THIS_PROJECT.has(scope) && (scope === "memory" || isWithin(checkout, file)))
    .flatMap(({ file, text }) => {
      const lines = text.split(/\r\n|[\r\n]/);
      return mentionsIn(text).map((mention) => ({ ...mention, file, text: lines[mention.line - 1]?.trim() ?? "" }));
    });
  const mentions = all.slice(0, MAX_MENTIONS);
  for (const file of new Set(all.slice(MAX_MENTIONS).map((mention) => mention.file))) {
    unread.push({ file, why: `past the first ${MAX_MENTIONS} paths and commands` });
  }
  const ofKind = (...kinds: Mention["kind"][]): StaleLine[] => mentions.filter(({ kind }) => kinds.includes(kind));
  const stale = new Set(missingPaths(ofKind("path", "file"), checkout));
  for (const kind of ["script", "make target", "just recipe"] as const) {
    const tasks = ofKind(kind);
    if (tasks.length === 0) continue;
    const isMissing = missingTaskTest(kind, checkout);
    for (const task of tasks) if (isMissing(task.name)) stale.add(task);
  }
  return mentions.filter((mention) => stale.has(mention));
}
