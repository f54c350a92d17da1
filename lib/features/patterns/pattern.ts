// Recurring problems, ranked by what fixing each would save.
import { commonest, compareText, sumOf } from "../../util/collections.ts";
import { type Group, groupIncidents, type Occurrence, sessionsOf } from "./group.ts";
import { splitFinding } from "./signature.ts";
import type { IncidentKind, Summary } from "./summary.ts";
import { type Trend, trendOf } from "./trend.ts";

const MINUTE_MS = 60_000;

/**
 * What one affected session costs beyond its measured time, in minutes: a person's attention, the context that the
 * error fills, the risk of unchecked work. These weights only order the report, and are never shown as time lost.
 */
const MINUTES_PER_SESSION: Record<IncidentKind, number> = {
  bypass: 6,
  claim: 4,
  failure: 2,
  "missing-path": 1,
  blocked: 2,
  refused: 1.5,
  interrupted: 1,
  slip: 0.2,
};
/** One long struggle must not outweigh a problem that many sessions meet. */
const MAX_MINUTES_PER_SESSION = 5;
/** Any linter has findings, so sessions that share one in different files share little. */
const FINDING_WEIGHT = 0.4;
/** Turning down some plan or some edit is ordinary review. */
const REVIEW_WEIGHT = 0.1;
const WEIGHT_OF_STATUS: Record<Trend["status"], number> = { ongoing: 1, unclear: 0.8, stopped: 0.5 };

export interface Pattern extends Group, Trend {
  kind: IncidentKind;
  /** The commonest wording of what its occurrences share. */
  cause: string;
  sessions: Summary[];
  firstSeen: number;
  lastSeen: number;
  lostMs: number;
  /** Of the occurrences whose model has a price; null when none has. */
  lostUsd: number | null;
  unpriced: number;
  /** What was tried, the commonest first. */
  subjects: { text: string; times: number }[];
  score: number;
}

/** `sessions` must be distinct. `peersOf` gives the sessions that could have had a problem which these had. */
export function findPatterns(
  sessions: Summary[],
  peersOf: (affected: Summary[]) => Summary[] = () => sessions,
): Pattern[] {
  return groupIncidents(sessions)
    .map((group) => patternOf(group, peersOf))
    .sort((a, b) => b.score - a.score || compareText(a.key, b.key));
}

function patternOf(group: Group, peersOf: (affected: Summary[]) => Summary[]): Pattern {
  const { occurrences } = group;
  const incidents = occurrences.map(({ incident }) => incident);
  const sessions = sessionsOf(occurrences);
  const kind = incidents[0]?.kind ?? "failure";
  const lastSeen = incidents.at(-1)?.at ?? 0;
  const trend = trendOf(peersOf(sessions), sessions.length, lastSeen);
  const prices = incidents.map(({ lostUsd }) => lostUsd).filter((usd) => usd !== null);
  return {
    ...group,
    ...trend,
    kind,
    cause: causeOf(kind, occurrences),
    sessions,
    firstSeen: incidents[0]?.at ?? 0,
    lastSeen,
    lostMs: sumOf(incidents, ({ lostMs }) => lostMs),
    lostUsd: prices.length ? sumOf(prices, (usd) => usd) : null,
    unpriced: incidents.length - prices.length,
    subjects: commonest(incidents.map(({ subject }) => subject).filter(Boolean)),
    score: minutesAtStake(kind, occurrences) * WEIGHT_OF_STATUS[trend.status],
  };
}

function causeOf(kind: IncidentKind, occurrences: Occurrence[]): string {
  const wordings = commonest(occurrences.map(({ sign }) => sign.shown).reverse()).map(({ text }) => text);
  const findings = kind === "failure" ? wordings.map(splitFinding) : [];
  // One of several files would read as the culprit.
  const isInSeveralFiles = new Set(findings.map(({ file }) => file)).size > 1;
  return (isInSeveralFiles && findings[0]?.message) || wordings[0] || "";
}

function minutesAtStake(kind: IncidentKind, occurrences: Occurrence[]): number {
  const measured = new Map<Summary, number>();
  for (const { session, incident } of occurrences) {
    measured.set(session, (measured.get(session) ?? 0) + incident.lostMs / MINUTE_MS);
  }
  const minutes = [...measured.values()].map(
    (lost) => MINUTES_PER_SESSION[kind] + Math.min(lost, MAX_MINUTES_PER_SESSION),
  );
  return sumOf(minutes, (lost) => lost) * routineWeight(kind, occurrences);
}

function routineWeight(kind: IncidentKind, occurrences: Occurrence[]): number {
  if (kind === "refused" || kind === "interrupted") return occurrences[0]?.sign.vague ? REVIEW_WEIGHT : 1;
  if (kind !== "failure") return 1;
  const lines = new Set(occurrences.map(({ sign }) => sign.shown));
  const files = new Set([...lines].map((line) => /^(?:at )?([^\s:(]{1,300})[:(]\d/.exec(line)?.[1]));
  return files.size > 1 && !files.has(undefined) ? FINDING_WEIGHT : 1;
}
