// Every lesson of a checkout, with what the sessions since it landed say about it. The project is not written.

import { projectOf } from "../../../clients/project.ts";
import type { Progress } from "../../../history/scope.ts";
import type { InstructionFile, Unread } from "../../../instructions/files.ts";
import { distinctUnread, instructionsOf } from "../../../instructions/loaded.ts";
import type { Coverage } from "../../../session/model.ts";
import { sumOf } from "../../../util/collections.ts";
import { realPath } from "../../../util/files.ts";
import type { Host } from "../../../util/host.ts";
import type { GapStatus } from "../ledger/gap.ts";
import { isInForce, type Lesson } from "../lesson.ts";
import { checkoutOf, type Lessons, listLessons } from "../lesson-file.ts";
import type { Occurrence, SessionCount } from "./counts.ts";
import { type NextStep, nextStepOf } from "./next-step.ts";
import { type RuleStanding, standingOfRule } from "./rules.ts";
import { countSince } from "./since.ts";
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
  /** Set where sessions since it landed may have been deleted unseen: from this time on, none was. */
  completeFrom?: number;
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
  /** Instruction files and folders in which no stale line was looked for. */
  unread: Unread[];
  coverage: Coverage;
}

export function reviewLessons(host: Host, onProgress?: Progress): Review {
  const { checkout } = projectOf(checkoutOf(host));
  const { lessons, unreadable } = listLessons(checkout);
  const { counted, coverage } = countSince(lessons.filter(isInForce), { ...host, cwd: checkout }, onProgress);
  const { files, unread } = filesOfBothClients({ ...host, cwd: checkout });
  const staleLines = findStaleLines(files, checkout, unread);
  const standings = counted.map(({ lesson, sessions, completeFrom }): Standing => {
    const tally = tallyOf(lesson, sessions);
    const complete =
      completeFrom === undefined ? undefined : totalOf(sessions.filter(({ startedAt }) => startedAt >= completeFrom));
    const verdict = verdictOf(lesson.watch && lesson.before, tally.since, complete);
    const rules = lesson.rules.map((rule) => standingOfRule(rule, staleLines, checkout, host));
    const tokens = rules.reduce((sum, rule) => sum + rule.tokens, 0);
    const standing = { ...tally, verdict, completeFrom, rules, tokens };
    return { ...standing, next: nextStepOf(standing) };
  });
  return { checkout, standings, ended: lessons.filter(({ ended }) => ended), unreadable, staleLines, unread, coverage };
}

function tallyOf(lesson: Lesson, sessions: SessionCount[]): Tally {
  const listed = (field: "relapse" | "stopped"): Occurrence[] =>
    sessions.flatMap((session) => session[field] ?? []).sort((a, b) => a.at - b.at);
  return { lesson, since: totalOf(sessions), relapses: listed("relapse"), stopped: listed("stopped") };
}

function totalOf(sessions: SessionCount[]): Baseline {
  const total = (field: keyof Baseline): number => sumOf(sessions, ({ counts }) => counts[field]);
  return { sessions: total("sessions"), chances: total("chances"), failed: total("failed") };
}

function filesOfBothClients(host: Host): { files: InstructionFile[]; unread: Unread[] } {
  const both = (["claude", "codex"] as const).map((client) => instructionsOf(host, client));
  const files = both.flatMap((one) => one.files);
  return {
    files: [...new Map(files.toReversed().map((file) => [realPath(file.file), file])).values()].reverse(),
    unread: distinctUnread(both.flatMap(({ unread }) => unread)),
  };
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
