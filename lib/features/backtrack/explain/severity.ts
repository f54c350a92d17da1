export const SEVERITIES = ["Low", "Medium", "High"] as const;
export type Level = (typeof SEVERITIES)[number];

export interface Severity {
  level: Level;
  byCount: Level;
  byTime: Level;
}

/** The higher of two readings: how many backtracks there were, and their share of active time. */
export function severityOf(backtracks: number, shareOfTime: number): Severity {
  const byCount = backtracks >= 5 ? "High" : backtracks >= 3 ? "Medium" : "Low";
  const byTime = shareOfTime > 0.25 ? "High" : shareOfTime >= 0.1 ? "Medium" : "Low";
  return { level: SEVERITIES.indexOf(byCount) > SEVERITIES.indexOf(byTime) ? byCount : byTime, byCount, byTime };
}
