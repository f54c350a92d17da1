// Every lesson of a checkout, with what the sessions since it landed say about it. Nothing is written.
import { type Visit, visitHistory } from "../../guards/history.ts";
import type { InstructionFile } from "../../instructions/file.ts";
import { instructionsOf } from "../../instructions/loaded.ts";
import type { Coverage } from "../../session/model.ts";
import { projectOf } from "../../sources/project.ts";
import { realPath } from "../../store/files.ts";
import type { Host } from "../../store/host.ts";
import type { GapStatus } from "../ledger/gap.ts";
import { isInForce, type Lesson } from "../lesson.ts";
import { type Lessons, listLessons } from "../lesson-file.ts";
import { type NextStep, nextStepOf } from "./next-step.ts";
import { addSession, observe } from "./observe.ts";
import { type RuleStanding, standingOfRule } from "./rules.ts";
import { findStaleLines, type StaleLine } from "./stale/find.ts";
import { type Verdict, verdictOf } from "./verdict.ts";
import type { Baseline } from "./watch.ts";

/** The first in its session, with how many that session holds. */
export interface Occurrence {
  session: string;
  cite: string;
  at: number;
  times: number;
}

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

export function reviewLessons(host: Host): Review {
  const { checkout } = projectOf(host.cwd);
  const { lessons, unreadable } = listLessons(checkout);
  const tallies = lessons
    .filter(isInForce)
    .map((lesson): Tally => ({ lesson, since: { sessions: 0, chances: 0, failed: 0 }, relapses: [], stopped: [] }));
  const since = Math.min(...tallies.map(({ lesson }) => Date.parse(lesson.landed)));
  const coverage = visitHistory(host, { since }, (visit) => {
    for (const tally of tallies) addTo(tally, visit);
  });
  const staleLines = findStaleLines(filesOfBothClients({ ...host, cwd: checkout }), checkout);
  const standings = tallies.map((tally): Standing => {
    const rules = tally.lesson.rules.map((rule) => standingOfRule(rule, staleLines, checkout, host));
    const tokens = rules.reduce((sum, rule) => sum + rule.tokens, 0);
    const verdict = verdictOf(tally.lesson.watch && tally.lesson.before, tally.since);
    for (const occurrences of [tally.relapses, tally.stopped]) occurrences.sort((a, b) => a.at - b.at);
    const standing = { ...tally, verdict, rules, tokens };
    return { ...standing, next: nextStepOf(standing) };
  });
  return { checkout, standings, ended: lessons.filter(({ ended }) => ended), unreadable, staleLines, coverage };
}

function addTo({ lesson, since, relapses, stopped }: Tally, visit: Visit): void {
  const { session } = visit;
  const landed = Date.parse(lesson.landed);
  if (session.endedAt < landed) return;
  const seen = observe(lesson, visit);
  const occurrence = (places: typeof seen.failures): Occurrence[] =>
    places.slice(0, 1).map(({ cite, at }) => ({ session: session.id, cite, at, times: places.length }));
  stopped.push(...occurrence(seen.stopped.filter(({ at }) => at >= landed)));
  // A session that was under way has not read the rule, and is already among the counts from before.
  if (session.startedAt < landed) return;
  addSession(since, seen, visit);
  relapses.push(...occurrence(seen.failures));
}

function filesOfBothClients(host: Host): InstructionFile[] {
  const files = (["claude", "codex"] as const).flatMap((client) => instructionsOf(host, client).files);
  return [...new Map(files.toReversed().map((file) => [realPath(file.file), file])).values()].reverse();
}

/** The ledger status that each gap's newest lesson in force gives it. */
export function gapStatusesOf({ standings, ended }: Review): Map<string, GapStatus> {
  const statuses = new Map<string, GapStatus>();
  for (const { gap } of ended) if (gap) statuses.set(gap, "RETIRED");
  for (const { lesson, verdict } of standings) {
    const status = verdict.name === "working" ? "FIXED" : verdict.name === "not working" ? "NOT_FIXED" : "PENDING";
    if (lesson.gap) statuses.set(lesson.gap, status);
  }
  return statuses;
}
