// What `said` and `tally` both start from.
import { SUMMARISER } from "../../lib/features/patterns/summariser.ts";
import { type Said, saidIn, type Watched } from "../../lib/features/said/messages.ts";
import { refuseIfEmpty, type Scope } from "../../lib/history/scope.ts";
import { readHistory } from "../../lib/history/walk.ts";
import { progressOn } from "../../lib/output/progress.ts";
import type { Host } from "../../lib/util/host.ts";
import { lessonIdsIn } from "../../lib/util/lesson-folder.ts";

export async function readSaid(scope: Scope, host: Host): Promise<{ said: Said; watched: Watched[] }> {
  const progress = progressOn(process.stderr);
  const history = readHistory(scope, host, SUMMARISER, { onProgress: progress.show });
  progress.clear();
  const said = saidIn(history, scope, host);
  if (history.sessions.length + said.sessions.length === 0) refuseIfEmpty(scope, host);
  const checkout = said.project?.checkout;
  if (!checkout || lessonIdsIn(checkout).length === 0) return { said, watched: [] };
  // What reads lessons takes a while to load.
  const { watchedThemes } = await import("../../lib/features/lessons/verdict/theme-watch.ts");
  return { said, watched: watchedThemes(checkout) };
}
