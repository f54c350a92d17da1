// The sessions on record, as guards meet them.

import { checkoutsOf, projectOf } from "../../clients/project.ts";
import type { HistoryEntry } from "../../history/forks.ts";
import type { History } from "../../history/walk.ts";
import { type Moment, momentsIn } from "../../match/moments.ts";
import { pathWithin } from "../../match/paths.ts";
import type { Placed, Session } from "../../session/model.ts";

import { holdsNewWork, isNewIn } from "../patterns/fork-work.ts";
import type { SessionSummary } from "../patterns/summariser.ts";

export { type Fire, firesIn } from "../../match/moments.ts";

/** A session as guards meet it. */
export interface Recording {
  session: Session;
  checkouts: string[];
  moments: Moment[];
}

/** A recording from the project's history, which knows what it copied from an earlier session. */
export interface PastSession extends Recording {
  claims: SessionSummary["claims"];
  /** False for what a fork copied. */
  isNew(place: Placed): boolean;
  /** It holds a call that is new and not afteraction's own. */
  holdsWork: boolean;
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
    return { ...recordingOf(session, checkouts), claims: entry.summary.claims, isNew, holdsWork };
  };
}
