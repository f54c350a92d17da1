// Every lesson of a checkout, with what the sessions since it landed say about it. Only the cache is written.
import { visitHistory } from "../../guards/history.ts";
import type { Progress } from "../../history/job.ts";
import type { InstructionFile } from "../../instructions/file.ts";
import { instructionsOf } from "../../instructions/loaded.ts";
import type { Coverage } from "../../session/model.ts";
import { projectOf } from "../../sources/project.ts";
import { realPath } from "../../store/files.ts";
import type { Host } from "../../store/host.ts";
import { count } from "../../text/format.ts";
import { checkoutOf } from "../checkout.ts";
import type { GapStatus } from "../ledger/gap.ts";
import { isInForce, type Lesson } from "../lesson.ts";
import { type Lessons, listLessons } from "../lesson-file.ts";
import { type NextStep, nextStepOf } from "./next-step.ts";
import { type RuleStanding, standingOfRule } from "./rules.ts";
import { type Occurrence, type Sighting, sightingOf, withEarlier } from "./sightings.ts";
import { findStaleLines, type StaleLine } from "./stale/find.ts";
import { type Verdict, verdictOf } from "./verdict.ts";
import type { Baseline } from "./watch.ts";

export type { Occurrence };

interface Tally {
  lesson: Lesson;
  since: Baseline;
  /** Oldest first. */
  relapses: Occurrence[];
  stopped: Occurrence[];
}

export interface Standing extends Tally {
  verdict: Verdict;
  rules: RuleStanding[];
  tokens: number;
  next?: NextStep;
}

export interface Review {
  checkout: string;
  /** Those in force, oldest first. */
  standings: Standing[];
  /** Retired, or taken over by a later lesson. */
  ended: Lesson[];
  unreadable: Lessons["unreadable"];
  staleLines: StaleLine[];
  coverage: Coverage;
}

export function reviewLessons(host: Host, onProgress?: Progress): Review {
  const { root, checkout } = projectOf(checkoutOf(host));
  const { lessons, unreadable } = listLessons(checkout);
  const watched = lessons.filter(isInForce).map((lesson) => ({ lesson, fresh: [] as Sighting[] }));
  const since = Math.min(...watched.map(({ lesson }) => Date.parse(lesson.landed)));
  const coverage = visitHistory({ ...host, cwd: checkout }, { since, onProgress }, (visit) => {
    for (const { lesson, fresh } of watched) {
      const sighting = sightingOf(lesson, visit);
      if (sighting) fresh.push(sighting);
    }
  });
  const records = watched.map(({ lesson, fresh }) => ({ lesson, ...withEarlier(fresh, lesson, root, host) }));
  const deleted = new Set(records.flatMap(({ gone }) => gone.map(({ session }) => session))).size;
  if (deleted)
    coverage.warnings.push(`Counted by an earlier run, and no longer on record: ${count(deleted, "session")}.`);
  const staleLines = findStaleLines(filesOfBothClients({ ...host, cwd: checkout }), checkout);
  const standings = records.map(({ lesson, sightings }): Standing => {
    const tally = tallyOf(lesson, sightings);
    const rules = lesson.rules.map((rule) => standingOfRule(rule, staleLines, checkout, host));
    const tokens = rules.reduce((sum, rule) => sum + rule.tokens, 0);
    const standing = { ...tally, verdict: verdictOf(lesson.watch && lesson.before, tally.since), rules, tokens };
    return { ...standing, next: nextStepOf(standing) };
  });
  return { checkout, standings, ended: lessons.filter(({ ended }) => ended), unreadable, staleLines, coverage };
}

function tallyOf(lesson: Lesson, sightings: Sighting[]): Tally {
  const total = (field: keyof Baseline): number => sightings.reduce((sum, { counts }) => sum + counts[field], 0);
  const listed = (field: "relapse" | "stopped"): Occurrence[] =>
    sightings.flatMap((sighting) => sighting[field] ?? []).sort((a, b) => a.at - b.at);
  const since = { sessions: total("sessions"), chances: total("chances"), failed: total("failed") };
  return { lesson, since, relapses: listed("relapse"), stopped: listed("stopped") };
}

function filesOfBothClients(host: Host): InstructionFile[] {
  const files = (["claude", "codex"] as const).flatMap((client) => instructionsOf(host, client).files);
  return [...new Map(files.toReversed().map((file) => [realPath(file.file), file])).values()].reverse();
}

/**
 * The ledger status that each gap's newest lesson in force gives it. A mere lack of sessions changes none: the ledger is
 * shared, and the sessions behind its status may be a teammate's, or deleted.
 */
export function gapStatusesOf({ standings, ended }: Review): Map<string, GapStatus> {
  const statuses = new Map<string, GapStatus>();
  for (const { gap } of ended) if (gap) statuses.set(gap, "RETIRED");
  for (const { lesson, verdict, since } of standings) {
    if (!lesson.gap) continue;
    if (verdict.name === "working") statuses.set(lesson.gap, "FIXED");
    else if (verdict.name === "not working") statuses.set(lesson.gap, "NOT_FIXED");
    else if (since.failed > 0) statuses.set(lesson.gap, "PENDING");
    else statuses.delete(lesson.gap);
  }
  return statuses;
}
