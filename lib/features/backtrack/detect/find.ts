import type { Session } from "../../../session/model.ts";
import { threadsOf } from "../../../session/query.ts";
import type { Backtrack } from "./backtrack.ts";
import { looseBacktracks } from "./loose.ts";
import { retriesIn } from "./retries.ts";
import { strugglesIn } from "./struggles.ts";
import { type Timeline, timelineOf } from "./timeline.ts";

/** A session's backtracks, thread by thread, each thread's in the order they began. `loose` applies the classic rules. */
export function findBacktracks(session: Session, { loose = false }: { loose?: boolean } = {}): Backtrack[] {
  if (session.imported) return session.imported.backtracks;
  return threadsOf(session).flatMap((thread) => {
    const timeline = timelineOf(session, thread);
    const found = loose ? looseBacktracks(timeline.calls) : backtracksIn(timeline);
    return found.sort((a, b) => a.attempts[0].order - b.attempts[0].order);
  });
}

function backtracksIn(timeline: Timeline): Backtrack[] {
  const retries = retriesIn(timeline);
  return [...retries, ...strugglesIn(timeline, retries)];
}
