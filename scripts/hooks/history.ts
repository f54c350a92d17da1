// Summarises a project's sessions and counts them for its lessons, before the client can delete their transcripts.
// Then works out the news for a later session's start.
// hooks/hook.cjs starts this detached. Its argument is a folder of the project.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { rememberProject } from "../../lib/clients/known-projects.ts";
import { checkoutsOf, homeOf, projectOf } from "../../lib/clients/project.ts";
import { isInForce } from "../../lib/features/lessons/lesson.ts";
import { listLessons } from "../../lib/features/lessons/lesson-file.ts";
import { countSince } from "../../lib/features/lessons/verdict/counts.ts";
import { follow, isFollowed } from "../../lib/features/news/follow.ts";
import { gatherNews } from "../../lib/features/news/gather.ts";
import { SUMMARISER } from "../../lib/features/patterns/summariser.ts";
import { readMemory } from "../../lib/features/said/memory.ts";
import { upgradeCache } from "../../lib/history/upgrade.ts";
import { readHistory } from "../../lib/history/walk.ts";
import { keepPricesIn } from "../../lib/session/prices.ts";
import { checksumOf } from "../../lib/util/hash.ts";
import { currentHost } from "../../lib/util/host.ts";
import { withLock } from "../../lib/util/lock.ts";
import { cacheFolder, tidyPrivateFiles } from "../../lib/util/private-files.ts";

const host = { ...currentHost(), cwd: process.argv[2] ?? process.cwd() };
const project = projectOf(host.cwd);
// A lesson may not have reached this worktree's branch yet.
const checkouts = new Set([project.checkout, ...checkoutsOf(project)]);
const inForce = [...checkouts].flatMap((checkout) => listLessons(checkout).lessons).filter(isInForce);
const lessons = [...new Map(inForce.toReversed().map((lesson) => [lesson.id, lesson])).values()];

// In a sandbox /patterns cannot note that it was run, but it leaves its themes.
if (lessons.length > 0 || isFollowed(project, host) || readMemory(project, host).round > 0) {
  if (lessons.length === 0) follow(project, host);
  tidyPrivateFiles(host);
  upgradeCache(host);
  rememberProject(project, host);
  keepPricesIn(cacheFolder(host));
  mkdirSync(cacheFolder(host), { recursive: true, mode: 0o700 });
  // Sessions that start together would all make the same first scan.
  withLock(join(cacheFolder(host), `scan-${checksumOf(homeOf(project))}`), () => {
    if (lessons.length > 0) countSince(lessons, host);
    else readHistory({}, host, SUMMARISER);
    gatherNews(project, host);
  });
}
