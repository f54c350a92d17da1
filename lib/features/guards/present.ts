// The disk as a live guard finds it. Only guards with `adds`, `created` or `branch` ask.
import { dirname, isAbsolute, join, resolve } from "node:path";
import { projectOf } from "../../clients/project.ts";
import type { Present } from "../../match/surroundings.ts";
import { readFileText, statOf } from "../../util/files.ts";

export const PRESENT: Present = {
  exists: (file) => statOf(file) !== undefined,
  textOf,
  branchIn(folder) {
    if (!isAbsolute(folder) || !statOf(folder)) return undefined;
    const marker = join(projectOf(folder).checkout, ".git");
    const pointer = /^gitdir: (.+)$/m.exec(textOf(marker))?.[1]?.trim();
    const head = join(pointer ? resolve(dirname(marker), pointer) : marker, "HEAD");
    return /^ref: refs\/heads\/(\S+)/.exec(textOf(head))?.[1];
  },
};

function textOf(file: string): string {
  return readFileText(file)?.text ?? "";
}
