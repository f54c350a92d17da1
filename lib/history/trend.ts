// Whether something that happened in some sessions still happens.

/** A problem seen in one of this many latest sessions is still happening. */
const RECENT_SESSIONS = 3;
/** Many sessions on one busy day are no quiet spell: it takes this long, and longer to be an end. */
const QUIET_MS = 2 * 86_400_000;
const ENDED_MS = 5 * 86_400_000;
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
  const quietMs = sessions.reduce((longest, { startedAt }) => Math.max(longest, startedAt - lastSeen), 0);
  if (sessionsSince < RECENT_SESSIONS || quietMs < QUIET_MS) return { status: "ongoing", sessionsSince };
  const rate = affected / (sessions.length - sessionsSince + 1);
  const hasEnded = quietMs >= ENDED_MS && (1 - rate) ** sessionsSince < UNLIKELY;
  return { status: hasEnded ? "stopped" : "unclear", sessionsSince };
}
