// What an output about one session says of the project's other sessions.
import type { History } from "../history/context.ts";
import type { Call } from "../session/model.ts";
import { count } from "../text/format.ts";

/** A rate over fewer sessions is no habit. */
const MIN_SESSIONS_FOR_A_RATE = 3;

export function seenElsewhere(history: History | undefined, calls: Call[]): string | undefined {
  const sessions = history?.seenIn(calls);
  return sessions ? `Seen in ${count(sessions, "other session")}.` : undefined;
}

/** Backtracks per 100 calls in the other sessions. */
export function usualRate(history: History | undefined): number | undefined {
  if (!history?.usual.calls || history.sessions < MIN_SESSIONS_FOR_A_RATE) return undefined;
  return (history.usual.backtracks / history.usual.calls) * 100;
}

export function usualRateText(history: History | undefined): string | undefined {
  const rate = usualRate(history);
  return rate === undefined ? undefined : `This project's usual rate is ${rate.toFixed(1)} backtracks per 100 calls.`;
}

/** How much of the project's history a session was compared with, for the coverage line. */
export function historyGap(history: History | undefined): string | undefined {
  const { sessions = 0, unread = 0, hasOlder } = history ?? {};
  const compared = `Compared with ${count(sessions, hasOlder ? "recent session" : "other session")} of this project.`;
  const waiting = `${count(unread, "transcript")} left unread, to save the wait: \`afteraction patterns\` reads all.`;
  return [sessions > 0 && compared, unread > 0 && waiting].filter(Boolean).join(" ") || undefined;
}
