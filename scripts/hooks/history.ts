// Summarises a project's sessions and counts them for its lessons, before the client can delete their transcripts.
// hooks/history.sh starts this detached. Its argument is a folder of the project.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { upgradeCache } from "../../lib/history/upgrade.ts";
import { isInForce } from "../../lib/lessons/lesson.ts";
import { listLessons } from "../../lib/lessons/lesson-file.ts";
import { countSince } from "../../lib/lessons/verdict/since.ts";
import { keepPricesIn } from "../../lib/session/price-schedules.ts";
import { rememberProject } from "../../lib/sources/known-projects.ts";
import { checkoutsOf, homeOf, projectOf } from "../../lib/sources/project.ts";
import { checksumOf } from "../../lib/store/checked-file.ts";
import { currentHost } from "../../lib/store/host.ts";
import { withLock } from "../../lib/store/lock.ts";
import { cacheFolder } from "../../lib/store/own-folders.ts";
import { tidyPrivateFiles } from "../../lib/store/upkeep.ts";

const host = { ...currentHost(), cwd: process.argv[2] ?? process.cwd() };
const project = projectOf(host.cwd);
// A lesson may not have reached this worktree's branch yet.
const checkouts = new Set([project.checkout, ...checkoutsOf(project)]);
const inForce = [...checkouts].flatMap((checkout) => listLessons(checkout).lessons).filter(isInForce);
const lessons = [...new Map(inForce.toReversed().map((lesson) => [lesson.id, lesson])).values()];

if (lessons.length > 0) {
  tidyPrivateFiles(host);
  upgradeCache(host);
  rememberProject(project, host);
  keepPricesIn(cacheFolder(host));
  mkdirSync(cacheFolder(host), { recursive: true, mode: 0o700 });
  // Sessions that start together would all make the same first scan.
  withLock(join(cacheFolder(host), `scan-${checksumOf(homeOf(project))}`), () => countSince(lessons, host));
}
