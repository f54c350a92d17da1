// What an output about one session says of the project's other sessions.

import type { Call } from "../../session/model.ts";
import { count, number } from "../../util/format.ts";

/** One session set against the project's others. The patterns feature works it out. */
export interface Comparison {
  /** How many other sessions with work in them it was compared with. */
  sessions: number;
  /** How many of those no longer have a transcript. */
  deleted: number;
  /** Recent transcripts that were left unread, to save time. While there are any, nothing is compared. */
  unread: number;
  /** Those that could not be opened. */
  unreadable?: number;
  /** The project has older sessions than those that were looked at. */
  hasOlder: boolean;
  /** Of those sessions together. */
  usual: { calls: number; backtracks: number };
  /** In how many of them the cause of one of these calls' failure was seen too: the most for any of the calls. */
  seenIn(calls: Call[]): number;
}

/** With fewer sessions, their rate says nothing about what is usual. */
const MIN_SESSIONS_FOR_A_RATE = 3;

export function seenElsewhere(comparison: Comparison | undefined, calls: Call[]): string | undefined {
  const sessions = comparison?.seenIn(calls);
  return sessions ? `Seen in ${count(sessions, "other session")}.` : undefined;
}

/** Backtracks per 100 calls in the other sessions. */
export function usualRate(comparison: Comparison | undefined): number | undefined {
  if (!comparison?.usual.calls || comparison.sessions < MIN_SESSIONS_FOR_A_RATE) return undefined;
  return (comparison.usual.backtracks / comparison.usual.calls) * 100;
}

export function usualRateText(comparison: Comparison | undefined): string | undefined {
  const rate = usualRate(comparison);
  return rate === undefined ? undefined : `This project's usual rate is ${rate.toFixed(1)} backtracks per 100 calls.`;
}

/** How much of the project's history a session was compared with, for the coverage line. */
export function historyGap(comparison: Comparison | undefined): string | undefined {
  const { sessions = 0, unread = 0, unreadable = 0, deleted = 0, hasOlder } = comparison ?? {};
  if (unread > 0)
    return `Not compared with this project's other sessions: ${count(unread, "transcript")} left unread, to save time. \`afteraction patterns\` reads all.`;
  const gone = deleted ? `, ${number(deleted)} with no transcript any more` : "";
  const compared = `Compared with ${count(sessions, hasOlder ? "recent session" : "other session")} of this project${gone}.`;
  const skipped = `${count(unreadable, "other transcript")} could not be opened.`;
  return [sessions > 0 && compared, unreadable > 0 && skipped].filter(Boolean).join(" ") || undefined;
}
