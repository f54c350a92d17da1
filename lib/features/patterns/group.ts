// Sorts incidents into groups with one cause. Each incident joins one group at most, so nothing is counted twice.
import { compareText, sumOf } from "../../util/collections.ts";
import type { Incident, Sign, Summary } from "./summary.ts";

/** One session is never a pattern. */
const MIN_SESSIONS = 2;
/** A line that passing runs print is noise, unless they do so in less than this share of the sessions where it failed. */
const NOISE_SHARE = 0.15;
/** How much less each later cause line of an output counts than the one before it. */
const LATER_LINE_WEIGHT = 0.85;

export interface Occurrence {
  session: Summary;
  incident: Incident;
  /** The one of its signs that it shares with its group. */
  sign: Sign;
}

export interface Group {
  key: string;
  /** In the order they happened. */
  occurrences: Occurrence[];
}

export function groupIncidents(sessions: Summary[]): Group[] {
  const harmless = sessionsByHarmlessKey(sessions);
  const isNoise = (key: string, all: Occurrence[]): boolean =>
    (harmless.get(key) ?? 0) >= NOISE_SHARE * sessionsOf(all).length;
  const byKey = [...occurrencesByKey(sessions)];
  const noise = new Set(byKey.flatMap(([key, all]) => (isNoise(key, all) ? key : [])));
  const candidates = byKey
    .filter(([key, all]) => all.length >= MIN_SESSIONS && !noise.has(key) && leadsSomewhere(all))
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

export function sessionsOf(occurrences: Occurrence[]): Summary[] {
  return [...new Set(occurrences.map(({ session }) => session))];
}

function occurrencesByKey(sessions: Summary[]): Map<string, Occurrence[]> {
  const byKey = new Map<string, Occurrence[]>();
  for (const session of sessions) {
    for (const incident of session.incidents) {
      for (const sign of incident.signs) {
        const all = byKey.get(sign.key) ?? [];
        all.push({ session, incident, sign });
        byKey.set(sign.key, all);
      }
    }
  }
  return byKey;
}

function sessionsByHarmlessKey(sessions: Summary[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { harmless } of sessions) for (const key of harmless) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Missing files that share a folder have one cause only if some call found the folder itself missing. */
function leadsSomewhere(occurrences: Occurrence[]): boolean {
  return occurrences.some(({ incident, sign }) => incident.kind !== "missing-path" || sign === incident.signs[0]);
}

function weightOf(occurrences: Occurrence[], noise: Set<string>): number {
  const best = new Map<Summary, number>();
  for (const { session, incident, sign } of occurrences) {
    const weight = sign.vague
      ? 0
      : LATER_LINE_WEIGHT ** incident.signs.filter(({ key }) => !noise.has(key)).indexOf(sign);
    best.set(session, Math.max(weight, best.get(session) ?? 0));
  }
  return sumOf(best.values(), (weight) => weight);
}
