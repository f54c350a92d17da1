// The sessions on record, as guards meet them.

import { readTranscript } from "../../clients/catalog.ts";
import { checkoutsOf, projectOf } from "../../clients/project.ts";
import type { HistoryEntry } from "../../history/forks.ts";
import { transcriptBehind } from "../../history/summary.ts";
import type { History } from "../../history/walk.ts";
import { branchOf } from "../../match/branch.ts";
import { matchesSegment } from "../../match/command.ts";
import { firesIn as firesAt, type Moment, momentsIn } from "../../match/moments.ts";
import { pathWithin } from "../../match/paths.ts";
import type { Matcher } from "../../match/schema.ts";
import type { Placed, Session } from "../../session/model.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { once } from "../../util/memoize.ts";

import { holdsNewWork, isNewIn } from "../patterns/fork-work.ts";
import type { SessionSummary } from "../patterns/summariser.ts";

export type { Fire } from "../../match/moments.ts";

/** A session as guards meet it. */
export interface Recording {
  session: Session;
  checkouts: string[];
  moments: Moment[];
  /** Set where `session` was rebuilt from its kept calls. Gives undefined once the transcript is gone. */
  whole?(): Recording | undefined;
}

/** A recording from the project's history, which knows what it copied from an earlier session. */
export interface PastSession extends Recording {
  claims: SessionSummary["claims"];
  /** False for what a fork copied. */
  isNew(place: Placed): boolean;
  /** It holds a call that is new and not afteraction's own. */
  holdsWork: boolean;
  /** Its transcript is gone. */
  deleted?: boolean;
}

export function recordingOf(session: Session, checkouts: string[]): Recording {
  // It ran in a worktree that git has forgotten, or on another machine.
  const { cwd } = session;
  const elsewhere = cwd && pathWithin(`${cwd}/`, checkouts) === undefined ? [projectOf(cwd).checkout] : [];
  return {
    session,
    checkouts: [...checkouts, ...elsewhere],
    moments: momentsIn(session),
  };
}

/**
 * Reads each session's calls, and gives undefined where it cannot. `commands` is faster, and is enough only for
 * matchers that look at nothing else.
 */
export function pastSessionReader(
  history: History<SessionSummary>,
  part?: "calls" | "commands",
): (entry: HistoryEntry<SessionSummary>) => PastSession | undefined {
  const checkouts = history.project ? checkoutsOf(history.project) : [];
  return (entry) => {
    const session = history.callsOf(entry.summary, part);
    if (!session) return undefined;
    const isNew = isNewIn(history, entry);
    const holdsWork = holdsNewWork(history, entry, isNew);
    const whole = once(() => {
      const read = entry.summary.deleted ? undefined : readTranscript(transcriptBehind(entry.summary));
      return read && recordingOf(read, checkouts);
    });
    const { claims, deleted } = entry.summary;
    return { ...recordingOf(session, checkouts), claims, isNew, holdsWork, deleted, whole };
  };
}

/** The transcript is opened only where the matcher needs it and the kept calls leave a match possible. */
export function firesIn(matcher: Matcher, recording: Recording): Moment[] {
  const outline = outlineOf(matcher);
  if (!outline || !recording.whole) return firesAt(matcher, recording);
  const whole = firesAt(outline, recording).length > 0 && recording.whole();
  return whole ? firesAt(matcher, whole) : [];
}

/** False where the matcher may have fired and the record can no longer show it, or never could. */
export function canJudge(matcher: Matcher, recording: Recording): boolean {
  const outline = outlineOf(matcher);
  if (!outline || firesAt(outline, recording).length === 0) return true;
  const whole = recording.whole ? recording.whole() : recording;
  if (!whole || outline.on !== "command") return whole !== undefined;
  return firesAt(outline, whole).every(
    ({ call }) => !call || segmentsIn(call).every((part) => !matchesSegment(outline, part) || branchOf(part, call)),
  );
}

export function needsTranscript(matcher: Matcher): boolean {
  return outlineOf(matcher) !== undefined;
}

/** The matcher without the keys that kept calls cannot answer. Undefined if it has none of them. */
function outlineOf(matcher: Matcher): Matcher | undefined {
  if (matcher.on === "command") return matcher.branch ? { ...matcher, branch: undefined } : undefined;
  if (matcher.on !== "edit" || (matcher.adds ?? matcher.created) === undefined) return undefined;
  return { on: "edit", paths: matcher.paths, except: matcher.except };
}
