// Counts the sessions since each lesson landed: from their summaries, or from an earlier run where that still holds.

import type { Walked } from "../../../history/forks.ts";
import type { Progress } from "../../../history/scope.ts";
import { codeVersion } from "../../../history/store.ts";
import { coverageOf, readHistory } from "../../../history/walk.ts";
import type { Coverage } from "../../../session/model.ts";
import { checksumOf } from "../../../util/checked-file.ts";
import type { Host } from "../../../util/host.ts";
import { once } from "../../../util/memoize.ts";
import { type Visit, visitorOf } from "../../guards/history.ts";
import { type SessionSummary, SUMMARISER } from "../../patterns/summariser.ts";
import type { Lesson } from "../lesson.ts";
import { countOf, type KeptCounts, keptCountsIn, type SessionCount } from "./counts.ts";
import { canJudge, needsOutputs } from "./observe.ts";

export interface Counted {
  lesson: Lesson;
  sessions: SessionCount[];
  /** Set where sessions since it landed may be missing: from this time on, none is. */
  completeFrom?: number;
}

interface Counting extends Counted {
  kept: KeptCounts;
  version: string;
  /** When the sessions began of which only a count is left. */
  countOnlyStarts: Set<number>;
}

/** Also brings the project's kept summaries and counts up to date. */
export function countSince(
  lessons: Lesson[],
  host: Host,
  onProgress?: Progress,
): { counted: Counted[]; coverage: Coverage } {
  const history = lessons.length ? readHistory({}, host, SUMMARISER, { onProgress }) : undefined;
  if (!history?.project) return { counted: [], coverage: coverageOf([]) };
  const { unseen } = history;
  const keptFor = keptCountsIn(history.project, host);
  const summarised = new Set(history.sessions.map(({ summary }) => summary.id));
  const countOnly = new Set<string>();
  const countings = lessons.map((lesson): Counting => {
    const kept = keptFor(lesson);
    const sessions = [...kept.bySession.values()].filter(({ session }) => !summarised.has(session));
    for (const { session } of sessions) countOnly.add(session);
    const hasGap = unseen && unseen.until > Math.max(Date.parse(lesson.landed), kept.countedUntil);
    return {
      ...{ lesson, kept, sessions, completeFrom: hasGap ? unseen.noticedAt : undefined },
      version: checksumOf(codeVersion() + JSON.stringify(lesson.guard)),
      countOnlyStarts: new Set(sessions.map(({ startedAt }) => startedAt)),
    };
  });

  const earliest = Math.min(...lessons.map(({ landed }) => Date.parse(landed)));
  const recent = history.sessions.filter(
    ({ summary }) => Math.max(summary.source.modifiedAt, summary.endedAt) >= earliest,
  );
  const visitOf = visitorOf(history);
  for (const walked of recent) {
    const visit = once(() => visitOf(walked));
    for (const counting of countings) {
      if (walked.summary.endedAt >= Date.parse(counting.lesson.landed)) addSession(counting, walked, visit);
    }
  }
  for (const { kept, sessions } of countings) kept.save(sessions);
  const summaries = recent.map(({ summary }) => summary);
  return { counted: countings, coverage: coverageOf(summaries, history.unreadable, countOnly.size) };
}

function addSession(counting: Counting, walked: Walked<SessionSummary>, visitOf: () => Visit | undefined): void {
  const { lesson, kept, version, sessions } = counting;
  const { summary, originals } = walked;
  const source = checksumOf([summary, ...originals].map(({ id, coverage }) => `${id} ${coverage.bytes}`).join());
  const earlier = kept.bySession.get(summary.id);
  const isCurrent =
    earlier?.source === source && (earlier.version === version || (summary.deleted && needsOutputs(lesson.watch)));
  // A fork starts when its original did. With no summary of that, what it copied would count a second time.
  const lacksOriginal = counting.countOnlyStarts.has(summary.startedAt);
  if (earlier && (isCurrent || lacksOriginal)) return void sessions.push(earlier);
  const visit = visitOf();
  const count = visit && countOf(lesson, visit);
  if (count && (count.relapse || canJudge(lesson.watch, summary)))
    return void sessions.push({ ...count, source, version });
  if (earlier) sessions.push(earlier);
  // What is left of it cannot show that nothing went wrong.
  else counting.completeFrom = Math.max(counting.completeFrom ?? 0, summary.endedAt);
}
