// What an output about one session says of the project's other sessions.

import type { Call } from "../../session/model.ts";
import { count, number } from "../../util/format.ts";

/** One session set against the project's others. The patterns feature works it out. */
export interface Comparison {
  /** How many other sessions with work in them it was compared with. */
  sessions: number;
  /** How many of those no longer have a transcript. */
  deleted: number;
  /** Recent transcripts that were left unread, to save the wait. `afteraction patterns` reads them. */
  unread: number;
  /** The project has older sessions than those that were looked at. */
  hasOlder: boolean;
  /** Of those sessions together. */
  usual: { calls: number; backtracks: number };
  /** In how many of them the cause of one of these calls' failure was seen too: the most for any of the calls. */
  seenIn(calls: Call[]): number;
}

/** A rate over fewer sessions is no habit. */
const MIN_SESSIONS_FOR_A_RATE = 3;

export function seenElsewhere(history: Comparison | undefined, calls: Call[]): string | undefined {
  const sessions = history?.seenIn(calls);
  return sessions ? `Seen in ${count(sessions, "other session")}.` : undefined;
}

/** Backtracks per 100 calls in the other sessions. */
export function usualRate(history: Comparison | undefined): number | undefined {
  if (!history?.usual.calls || history.sessions < MIN_SESSIONS_FOR_A_RATE) return undefined;
  return (history.usual.backtracks / history.usual.calls) * 100;
}

export function usualRateText(history: Comparison | undefined): string | undefined {
  const rate = usualRate(history);
  return rate === undefined ? undefined : `This project's usual rate is ${rate.toFixed(1)} backtracks per 100 calls.`;
}

/** How much of the project's history a session was compared with, for the coverage line. */
export function historyGap(history: Comparison | undefined): string | undefined {
  const { sessions = 0, unread = 0, deleted = 0, hasOlder } = history ?? {};
  const gone = deleted ? `, ${number(deleted)} with no transcript any more` : "";
  const compared = `Compared with ${count(sessions, hasOlder ? "recent session" : "other session")} of this project${gone}.`;
  const waiting = `${count(unread, "transcript")} left unread, to save the wait: \`afteraction patterns\` reads all.`;
  return [sessions > 0 && compared, unread > 0 && waiting].filter(Boolean).join(" ") || undefined;
}
