// Finds the patterns: groups the incidents that share a symptom across sessions, tells whether each group still
// happens, and ranks the groups by what fixing each would save.
import { type Trend, trendOf } from "../../history/trend.ts";
import { type Spend, spendOf, sumSpends } from "../../session/cost.ts";
import { commonest, compareText, flatMap, groupBy, sumOf } from "../../util/collections.ts";
import { splitFinding } from "./cause-key.ts";
import type { Incident, IncidentKind, PatternSession, Symptom } from "./facts.ts";
import { sharedWording } from "./wording.ts";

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

/** One session is never a pattern. */
const MIN_SESSIONS = 2;
/** A line that passing runs print is noise, unless they do so in less than this share of the sessions where it failed. */
const NOISE_SHARE = 0.15;
/** How much less each later cause line of an output counts than the one before it. */
const LATER_LINE_WEIGHT = 0.85;

export interface Pattern extends Group, Trend {
  kind: IncidentKind;
  /** The commonest wording of what its occurrences share. */
  cause: string;
  sessions: PatternSession[];
  firstSeen: number;
  lastSeen: number;
  lostMs: number;
  lost: Spend;
  /** A linter's findings in different files, or plans and edits that were turned down in ordinary review. */
  routine: boolean;
  /** What was tried, the commonest first. */
  subjects: { text: string; times: number }[];
  score: number;
}

export interface Occurrence {
  session: PatternSession;
  incident: Incident;
  /** The one of its symptoms that it shares with its group. */
  symptom: Symptom;
}

interface Group {
  key: string;
  /** In the order they happened. */
  occurrences: Occurrence[];
}

/** `sessions` must be distinct. `peersOf` gives the sessions that could have had a problem which these had. */
export function findPatterns(
  sessions: PatternSession[],
  peersOf: (affected: PatternSession[]) => PatternSession[] = () => sessions,
): Pattern[] {
  return groupIncidents(sessions)
    .map((group) => patternOf(group, peersOf))
    .sort((a, b) => b.score - a.score || compareText(a.key, b.key));
}

/** Each incident joins one group at most, so nothing is counted twice. */
export function groupIncidents(sessions: PatternSession[]): Group[] {
  const harmless = groupBy(
    flatMap(sessions, (session) => session.harmless),
    (key) => key,
  );
  const isNoise = (key: string, all: Occurrence[]): boolean =>
    (harmless.get(key)?.length ?? 0) >= NOISE_SHARE * sessionsOf(all).length;
  const byKey = [...groupBy(flatMap(sessions, occurrencesIn), ({ symptom }) => symptom.key)];
  const noise = new Set(byKey.flatMap(([key, all]) => (isNoise(key, all) ? key : [])));
  const candidates = byKey
    .filter(([key, all]) => all.length >= MIN_SESSIONS && !noise.has(key) && isSharedCause(all))
    .map(([key, all]) => ({ key, all, weight: weightOf(all, noise) }))
    .sort((a, b) => b.weight - a.weight || compareText(a.key, b.key));
  const taken = new Set<Incident>();
  const groups: Group[] = [];
  for (const { key, all } of candidates) {
    const occurrences = all.filter(({ incident }) => !taken.has(incident));
    if (sessionsOf(occurrences).length < MIN_SESSIONS) continue;
    for (const { incident } of occurrences) taken.add(incident);
    groups.push({ key, occurrences: occurrences.sort((a, b) => a.incident.at - b.incident.at) });
  }
  return groups;
}

export function sessionsOf(occurrences: Occurrence[]): PatternSession[] {
  return [...new Set(occurrences.map(({ session }) => session))];
}

function occurrencesIn(session: PatternSession): Occurrence[] {
  return flatMap(session.incidents, (incident) => incident.signs.map((symptom) => ({ session, incident, symptom })));
}

/** Missing files that share a folder have one cause only if some call found the folder itself missing. */
function isSharedCause(occurrences: Occurrence[]): boolean {
  return occurrences.some(({ incident, symptom }) => incident.kind !== "missing-path" || symptom === incident.signs[0]);
}

function weightOf(occurrences: Occurrence[], noise: Set<string>): number {
  const best = new Map<PatternSession, number>();
  for (const { session, incident, symptom } of occurrences) {
    const weight = symptom.vague
      ? 0
      : LATER_LINE_WEIGHT ** incident.signs.filter(({ key }) => !noise.has(key)).indexOf(symptom);
    best.set(session, Math.max(weight, best.get(session) ?? 0));
  }
  return sumOf(best.values(), (weight) => weight);
}

function patternOf(group: Group, peersOf: (affected: PatternSession[]) => PatternSession[]): Pattern {
  const { occurrences } = group;
  const incidents = occurrences.map(({ incident }) => incident);
  const sessions = sessionsOf(occurrences);
  const kind = incidents[0]?.kind ?? "failure";
  const lastSeen = incidents.at(-1)?.at ?? 0;
  const trend = trendOf(peersOf(sessions), sessions.length, lastSeen);
  return {
    ...group,
    ...trend,
    kind,
    cause: causeOf(kind, occurrences),
    sessions,
    firstSeen: incidents[0]?.at ?? 0,
    lastSeen,
    lostMs: sumOf(incidents, ({ lostMs }) => lostMs),
    lost: sumSpends(incidents.map(lostOn)),
    routine: routineWeight(kind, occurrences) < 1,
    subjects: commonest(incidents.map(({ subject }) => subject).filter(Boolean)),
    score: minutesAtStake(kind, occurrences) * WEIGHT_OF_STATUS[trend.status],
  };
}

/** An older summary of a deleted transcript has only the dollars. */
function lostOn({ lostUsage, lostUsd }: Incident): Spend {
  return lostUsage?.length ? spendOf(lostUsage) : { ...spendOf([]), usd: lostUsd };
}

function causeOf(kind: IncidentKind, occurrences: Occurrence[]): string {
  const bySession = groupBy(occurrences.toReversed(), ({ session }) => session);
  const lines = flatMap([...bySession.values()], (own) => [...new Set(own.map(({ symptom }) => symptom.shown))]);
  return kind === "failure" || kind === "slip" ? sharedWording(lines) : (commonest(lines)[0]?.text ?? "");
}

function minutesAtStake(kind: IncidentKind, occurrences: Occurrence[]): number {
  const measured = new Map<PatternSession, number>();
  for (const { session, incident } of occurrences) {
    measured.set(session, (measured.get(session) ?? 0) + incident.lostMs / MINUTE_MS);
  }
  const minutes = [...measured.values()].map(
    (lost) => MINUTES_PER_SESSION[kind] + Math.min(lost, MAX_MINUTES_PER_SESSION),
  );
  return sumOf(minutes, (lost) => lost) * routineWeight(kind, occurrences);
}

function routineWeight(kind: IncidentKind, occurrences: Occurrence[]): number {
  if (kind === "refused" || kind === "interrupted") return occurrences[0]?.symptom.vague ? REVIEW_WEIGHT : 1;
  if (kind !== "failure") return 1;
  const files = new Set(occurrences.flatMap(({ symptom }) => splitFinding(symptom.shown).file ?? []));
  return files.size > 1 && occurrences.every(({ incident }) => incident.check) ? FINDING_WEIGHT : 1;
}
