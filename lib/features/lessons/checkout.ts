// Without git nothing marks a project's root, and the agent's shell may have moved to a folder below it.

import { projectOf } from "../../clients/project.ts";
import { foldersDownTo, isWithin, realPath } from "../../util/files/files.ts";
import { lessonIdsIn } from "../../util/files/lesson-folder.ts";
import type { Host } from "../../util/host.ts";

/**
 * Where lessons are kept: the git checkout. Without one, it is the nearest folder short of the home folder that has
 * lessons or in which the session started, and else the current folder.
 */
export function checkoutOf({ cwd, home }: Host, startedIn?: string): string {
  const { checkout, isRepository } = projectOf(cwd);
  if (isRepository) return checkout;
  const start = startedIn && realPath(startedIn);
  const folders = foldersDownTo(checkout).filter((folder) => !isWithin(folder, realPath(home)));
  return folders.findLast((folder) => folder === start || lessonIdsIn(folder).length > 0) ?? checkout;
}
