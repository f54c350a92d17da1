// Whether something that happened in some sessions still happens.

/** A problem seen in one of this many latest sessions is still happening. */
const RECENT_SESSIONS = 3;
/** A quiet spell that would be this unlikely at the earlier rate is taken as an end. */
const UNLIKELY = 0.05;

export const STATUSES = ["ongoing", "unclear", "stopped"] as const;

export interface Trend {
  /** `unclear`: not seen lately, but it was rare enough for that to be chance. */
  status: (typeof STATUSES)[number];
  /** The sessions that began after it was last seen. */
  sessionsSince: number;
}

/** `sessions` are all that could have had the problem. */
export function trendOf(sessions: { startedAt: number }[], affected: number, lastSeen: number): Trend {
  const sessionsSince = sessions.filter(({ startedAt }) => startedAt > lastSeen).length;
  if (sessionsSince < RECENT_SESSIONS) return { status: "ongoing", sessionsSince };
  const rate = affected / (sessions.length - sessionsSince + 1);
  return { status: (1 - rate) ** sessionsSince < UNLIKELY ? "stopped" : "unclear", sessionsSince };
}
