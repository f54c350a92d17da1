// What each session since a lesson landed showed of it. Claude Code deletes old transcripts, and a verdict must not
// shrink with them, so the sightings are kept in the cache: ids, citations and times, and no text.
import { join } from "node:path";
import type { Visit } from "../../guards/history.ts";
import type { Placed } from "../../session/model.ts";
import { digestOf } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { cacheFolder } from "../../store/own-folders.ts";
import { readSealed, writeSealed } from "../../store/sealed.ts";
import type { Lesson } from "../lesson.ts";
import { addSession, noSessions, observe } from "./observe.ts";
import type { Baseline } from "./watch.ts";

const FORMAT = "afteraction.sightings/1";
const NAME_DIGITS = 16;

/** The first in its session, with how many that session holds. */
export interface Occurrence {
  session: string;
  cite: string;
  at: number;
  times: number;
}

export interface Sighting {
  session: string;
  startedAt: number;
  /** What it adds to the counts since: each is 0 or 1. */
  counts: Baseline;
  relapse?: Occurrence;
  stopped?: Occurrence;
}

export function sightingOf(lesson: Lesson, visit: Visit): Sighting | undefined {
  const { id: session, startedAt, endedAt } = visit.session;
  const landed = Date.parse(lesson.landed);
  if (endedAt < landed) return undefined;
  const seen = observe(lesson, visit);
  const occurrenceOf = ([first, ...more]: Placed[]): Occurrence | undefined =>
    first && { session, cite: first.cite, at: first.at, times: 1 + more.length };
  const stopped = occurrenceOf(seen.stopped.filter(({ at }) => at >= landed));
  const sighting = { session, startedAt, counts: noSessions(), stopped };
  // A session that was under way has not read the rule, and is already among the counts from before.
  if (startedAt < landed) return sighting;
  addSession(sighting.counts, seen, visit);
  return { ...sighting, relapse: occurrenceOf(seen.failures) };
}

/** Keeps the fresh sightings for next time, and gives them with the earlier ones whose transcripts are `gone`. */
export function withEarlier(
  fresh: Sighting[],
  lesson: Lesson,
  project: string,
  host: Host,
): { sightings: Sighting[]; gone: Sighting[] } {
  // A lesson that watches for something else starts afresh.
  const key = JSON.stringify([project, lesson.id, lesson.landed, lesson.watch]);
  const file = join(cacheFolder(host), "verdicts", digestOf(key, NAME_DIGITS));
  const kept = new Map(readSealed<Sighting[]>(file, FORMAT)?.map((sighting) => [sighting.session, sighting]));
  const onRecord = new Set(fresh.map(({ session }) => session));
  const gone = [...kept.values()].filter(({ session }) => !onRecord.has(session));
  // A fork starts when its original did. With that gone, what it copied would count a second time.
  const goneStarts = new Set(gone.map(({ startedAt }) => startedAt));
  const current = fresh.map((now) => (goneStarts.has(now.startedAt) && kept.get(now.session)) || now);
  const sightings = [...gone, ...current];
  if (sightings.length > 0) writeSealed(file, FORMAT, JSON.stringify(sightings));
  return { sightings, gone };
}
