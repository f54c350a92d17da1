// What an output about one session says of the project's other sessions.
import type { Context } from "../patterns/context.ts";
import type { Call } from "../session/model.ts";
import { count, number } from "../text/format.ts";

/** A rate over fewer sessions is no habit. */
const MIN_SESSIONS_FOR_A_RATE = 3;

export function seenElsewhere(history: Context | undefined, calls: Call[]): string | undefined {
  const sessions = history?.seenIn(calls);
  return sessions ? `Seen in ${count(sessions, "other session")}.` : undefined;
}

/** Backtracks per 100 calls in the other sessions. */
export function usualRate(history: Context | undefined): number | undefined {
  if (!history?.usual.calls || history.sessions < MIN_SESSIONS_FOR_A_RATE) return undefined;
  return (history.usual.backtracks / history.usual.calls) * 100;
}

export function usualRateText(history: Context | undefined): string | undefined {
  const rate = usualRate(history);
  return rate === undefined ? undefined : `This project's usual rate is ${rate.toFixed(1)} backtracks per 100 calls.`;
}

/** How much of the project's history a session was compared with, for the coverage line. */
export function historyGap(history: Context | undefined): string | undefined {
  const { sessions = 0, unread = 0, deleted = 0, hasOlder } = history ?? {};
  const gone = deleted ? `, ${number(deleted)} with no transcript any more` : "";
  const compared = `Compared with ${count(sessions, hasOlder ? "recent session" : "other session")} of this project${gone}.`;
  const waiting = `${count(unread, "transcript")} left unread, to save the wait: \`afteraction patterns\` reads all.`;
  return [sessions > 0 && compared, unread > 0 && waiting].filter(Boolean).join(" ") || undefined;
}
