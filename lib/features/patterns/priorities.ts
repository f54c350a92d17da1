// What is most worth changing, of themes, unchecked work, avoidable costs and recurring failures together.
// Each is scored as a share of the history, so that the order is the same for ten sessions and for a thousand.
import { type Trend, trendOf } from "../../history/trend.ts";
import { type Spend, shareOf } from "../../session/cost.ts";
import { listOf } from "../../util/collections.ts";
import { themeCalled } from "../said/memory.ts";
import type { Said } from "../said/messages.ts";
import type { CountedTheme } from "../said/themes.ts";
import type { AvoidableCost } from "../spend/avoidable.ts";
import type { UncheckedKind, UncheckedReport } from "../unchecked/report.ts";
import type { IncidentKind, PatternSession } from "./facts.ts";
import { isCheapSlip, type ReportedPattern } from "./reported.ts";

export const RANKING =
  "Ranked by the share of sessions in which you had to step in: a cost (as a share of the spend), a bypass or an " +
  "unsupported claim counts half, a chore or what passed without you a quarter, and what was not seen for two weeks half again. " +
  "A theme that still happens comes before a smaller, quiet one.";

const STEPPED_IN = 1;
/** Doing otherwise has a cost too, and a bypass may have been asked for. */
const DOUBTFUL = 0.5;
const UNNOTICED = 0.25;
const WEIGHT_OF_KIND: Partial<Record<IncidentKind, number>> = {
  refused: STEPPED_IN,
  interrupted: STEPPED_IN,
  bypass: DOUBTFUL,
  claim: DOUBTFUL,
};
const FADED = 0.5;
/** A few quiet sessions on one busy day do not make a problem old. */
const FADES_AFTER_MS = 14 * 86_400_000;

const LEADING = 3;
/** One session is never a pattern. */
const MIN_SESSIONS = 2;
/** A smaller share of the spend is not worth a change of habit. */
const LEAST_SHARE = 0.02;
/** A failure that the agent gets past alone is worth a rule once it reaches any of these. */
const NOTABLE = { sessions: 5, shareOfSessions: 0.1, lostMs: 5 * 60_000 };

/** What the report needs of a lesson that is in force, so that it does not propose the same again. */
export interface LandedLesson {
  id: string;
  landedAt: number;
  /** Its watch and its guard. */
  matchers: { on: string; theme?: string; check?: unknown; contains?: string | string[] }[];
}

export type Subject =
  | { source: "theme"; theme: CountedTheme }
  | { source: "unchecked"; check: UncheckedKind }
  | { source: "cost"; cost: AvoidableCost }
  | { source: "pattern"; pattern: ReportedPattern };

export type Priority = Subject &
  Trend & {
    /** Orders them, and is never shown. */
    score: number;
    lastSeen: number;
    /** The lesson that was meant to end it. */
    lesson?: LandedLesson;
  };

export interface Findings {
  sessions: PatternSession[];
  said: Said;
  themes: CountedTheme[];
  unchecked?: UncheckedReport;
  costs: AvoidableCost[];
  patterns: ReportedPattern[];
}

/** At most three, the weightiest first. What has stopped, or has not come back since its lesson, is never among them. */
export function prioritiesOf(findings: Findings, total: Spend, lessons: LandedLesson[]): Priority[] {
  const { themes, unchecked, costs, patterns, sessions } = findings;
  const inThemes = new Set(themes.flatMap((theme) => theme.patterns));
  const ranked = [
    ...themes.filter((theme) => theme.sessions.length >= MIN_SESSIONS).map((theme) => ofTheme(theme, sessions)),
    ...(unchecked?.kinds ?? [])
      .filter((kind) => kind.sessions >= MIN_SESSIONS && !kind.hook)
      .map((kind) => ofCheck(kind, sessions)),
    ...costs.filter(isWorthChanging).map((cost) => ofCost(cost, sessions)),
    ...patterns
      .filter((pattern) => !inThemes.has(pattern.id) && isWorthARule(pattern, sessions))
      .map((pattern) => ofPattern(pattern, sessions, total)),
  ]
    .map((one) => ({
      ...one,
      score: one.score * freshnessOf(one, sessions.at(-1)?.endedAt ?? 0),
      lesson: lessonFor(one, lessons, findings.said),
    }))
    .filter(({ score, lesson, lastSeen }) => score > 0 && (!lesson || lesson.landedAt < lastSeen))
    .sort((a, b) => b.score - a.score);
  return withLiveThemesFirst(ranked).filter(isFirstOfItsSort).slice(0, LEADING);
}

export function isWorthChanging({ sessions, share, waitedMs }: AvoidableCost): boolean {
  return sessions >= MIN_SESSIONS && (share >= LEAST_SHARE || waitedMs > 0);
}

export function isWorthARule(pattern: ReportedPattern, all: PatternSession[]): boolean {
  const { kind, routine, sessions, lostMs } = pattern;
  if (routine || isCheapSlip(pattern)) return false;
  const isCommon = sessions.length >= Math.min(NOTABLE.sessions, NOTABLE.shareOfSessions * all.length);
  return kind in WEIGHT_OF_KIND || isCommon || lostMs >= NOTABLE.lostMs;
}

export function lessonFor(subject: Subject, lessons: LandedLesson[], { memory }: Said): LandedLesson | undefined {
  const covers = ({ on, theme = "", check, contains }: LandedLesson["matchers"][number]): boolean => {
    if (subject.source === "theme") return themeCalled(memory.themes, theme)?.name === subject.theme.name;
    if (subject.source === "unchecked") return on === "unverified" && check === subject.check.check;
    if (subject.source === "cost" || contains === undefined) return false;
    return listOf(contains).every((phrase) => subject.pattern.cause.includes(phrase));
  };
  return lessons.find(({ matchers }) => matchers.some(covers));
}

function freshnessOf({ status, lastSeen }: Priority, latest: number): number {
  if (status === "stopped") return 0;
  return status === "unclear" && latest - lastSeen > FADES_AFTER_MS ? FADED : 1;
}

/** A theme that still happens moves up before any that was in fewer sessions and has been quiet. */
function withLiveThemesFirst(ranked: Priority[]): Priority[] {
  const passes = (one: Priority, other: Priority): boolean =>
    one.source === "theme" &&
    other.source === "theme" &&
    one.status === "ongoing" &&
    other.status !== "ongoing" &&
    one.theme.sessions.length > other.theme.sessions.length;
  const order: Priority[] = [];
  for (const one of ranked) {
    const passed = order.findIndex((other) => passes(one, other));
    order.splice(passed < 0 ? order.length : passed, 0, one);
  }
  return order;
}

/** Costs, chores and unchecked work take one place each at most, which leaves room for what the person corrects. */
function isFirstOfItsSort(priority: Priority, index: number, all: Priority[]): boolean {
  const sortOf = (one: Priority): string | undefined => {
    if (one.source === "theme") return one.theme.kind === "chore" ? "chore" : undefined;
    return one.source === "pattern" ? undefined : one.source;
  };
  return !sortOf(priority) || all.findIndex((other) => sortOf(other) === sortOf(priority)) === index;
}

function ofTheme(theme: CountedTheme, all: PatternSession[]): Priority {
  const { kind, patterns, occurrences, sessions, status, sessionsSince, lastSeen } = theme;
  const typed = occurrences.filter(({ message }) => message || patterns.length === 0);
  const steppedIn = kind === "chore" ? 0 : new Set(typed.map(({ session }) => session)).size;
  const score = shareOfSessions(steppedIn, sessions.length - steppedIn, all);
  return { source: "theme", theme, status, sessionsSince, lastSeen, score };
}

function ofCheck(check: UncheckedKind, all: PatternSession[]): Priority {
  const reported = new Set(check.comebacks.reports.map(({ after }) => after.session.id)).size;
  const score = shareOfSessions(reported, Math.max(0, check.neverPassed - reported), all);
  return { source: "unchecked", check, ...check.trend, lastSeen: check.lastSeen, score };
}

function ofCost(cost: AvoidableCost, all: PatternSession[]): Priority {
  const lastSeen = cost.cases.reduce((last, { at }) => Math.max(last, at), 0);
  const score = cost.waitedMs > 0 ? shareOfSessions(0, cost.sessions, all) : DOUBTFUL * cost.share;
  return { source: "cost", cost, ...trendOf(all, cost.sessions, lastSeen), lastSeen, score };
}

function ofPattern(pattern: ReportedPattern, all: PatternSession[], total: Spend): Priority {
  const { kind, sessions, lost, status, sessionsSince, lastSeen } = pattern;
  const ofSessions = ((WEIGHT_OF_KIND[kind] ?? UNNOTICED) * sessions.length) / all.length;
  const score = Math.max(ofSessions, DOUBTFUL * shareOf(lost, total));
  return { source: "pattern", pattern, status, sessionsSince, lastSeen, score };
}

function shareOfSessions(steppedIn: number, others: number, all: PatternSession[]): number {
  return (STEPPED_IN * steppedIn + UNNOTICED * others) / Math.max(1, all.length);
}
