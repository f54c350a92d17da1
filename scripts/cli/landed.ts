// The project's lessons, for a report that must not propose again what has landed.
import { projectOf } from "../../lib/clients/project.ts";
import type { LandedLesson } from "../../lib/features/patterns/priorities.ts";
import type { Host } from "../../lib/util/host.ts";
import { lessonIdsIn } from "../../lib/util/lesson-folder.ts";

export async function landedLessons(host: Host): Promise<LandedLesson[]> {
  const { checkout } = projectOf(host.cwd);
  if (lessonIdsIn(checkout).length === 0) return [];
  // What reads lessons takes a while to load.
  const { listLessons } = await import("../../lib/features/lessons/lesson-file.ts");
  const { isInForce } = await import("../../lib/features/lessons/lesson.ts");
  return listLessons(checkout)
    .lessons.filter(isInForce)
    .map(({ id, landed, watch, guard }) => ({
      id,
      landedAt: Date.parse(landed),
      matchers: [watch, guard].filter((matcher) => matcher !== undefined),
    }));
}
