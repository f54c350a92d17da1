// How often, over one project's history, code left the agent's hands without the project's own checks, and what followed.
import { type HistoryEntry, uncopied } from "../../history/forks.ts";
import { quoteReader, type SummaryHead } from "../../history/summary.ts";
import { type Trend, trendOf } from "../../history/trend.ts";
import type { UnverifiedMatcher } from "../../match/schema.ts";
import { type Spend, spendOf } from "../../session/cost.ts";
import { CHECK_KINDS, type CheckKind } from "../../shell/programs.ts";
import { commonest, groupBy, sumOf } from "../../util/collections.ts";
import { FORMATTER, pastedFailureIn } from "../claims/reported-failures.ts";
import type { FailureReport, KeptLapse, UncheckedFacts } from "./facts.ts";
import { GATES, pathsOf } from "./lapses.ts";

type Summary = SummaryHead & { unchecked?: UncheckedFacts };

/** A session's facts, without what it copied from another. */
interface Own extends UncheckedFacts {
  summary: Summary;
}

export interface Example {
  session: SummaryHead;
  lapse: KeptLapse;
}

/** A failure that was reported while a lapse stood. */
export interface Comeback {
  session: SummaryHead;
  report: FailureReport;
  /** CI's line, or the person's words while their transcript lasts. */
  words?: string;
  after: Example;
}

export interface Comebacks {
  /** The latest first. */
  reports: Comeback[];
  /** How many of them opened a turn, and what those turns took. */
  turns: number;
  activeMs: number;
  spend: Spend;
}

export interface UncheckedKind {
  check: CheckKind;
  /** What the project runs most often for it, as in `cargo clippy`. */
  name: string;
  /** The sessions that edited code which the check covers. The other counts are of these. */
  chances: number;
  /** Code was handed over, committed or pushed with the check not run or red. */
  sessions: number;
  committed: number;
  pushed: number;
  red: number;
  /** The check did not pass later in the session either. */
  neverPassed: number;
  /** Not among `sessions`: the check may have run unseen, or the change needed none. */
  excused: number;
  /** One for each of `sessions`, the latest first. */
  examples: Example[];
  lastSeen: number;
  /** Among the sessions that edited such code, but for the excused, which show nothing either way. */
  trend: Trend;
  comebacks: Comebacks;
  guard: UnverifiedMatcher & { action: "deny"; message: string };
  /** The sessions in which a replay of the guard fires. */
  guardFires: number;
  /** Where a git hook lately ran the check, unless its failure was reported all the same. Then no guard is needed. */
  hook?: { session: SummaryHead; cite: string };
}

export interface UncheckedReport {
  /** The sessions that edited code which any of the project's checks covers, and those with a lapse. */
  chances: number;
  sessions: number;
  /** Those with a lapse, the one that came back most often first. */
  kinds: UncheckedKind[];
  /** Those of all the kinds. */
  comebacks: Comebacks;
  /** Failures reported after a lapse that may be of another check, the latest first. */
  doubtful: Comeback[];
  /** Sessions that were summarised before this was kept, and whose transcripts are gone. */
  unknown: number;
}

const MIN_SESSIONS = 2;
const MIN_SHARE = 0.2;
/** After a longer break, a failure may well come from work that is not on record. */
const MAX_BREAK_MS = 3 * 86_400_000;
/** A hook that was last seen longer before a lapse may have been removed. */
const HOOK_LASTS_MS = 30 * 86_400_000;

/** `entries` are one project's: another project has other checks. */
export function uncheckedReportOf(entries: HistoryEntry<Summary>[]): UncheckedReport {
  const known = entries.filter(({ summary }) => summary.unchecked);
  const all = known.map(ownFactsOf).sort((a, b) => a.summary.startedAt - b.summary.startedAt);
  const habits = habitsIn(all);
  const covered = new Set(habits.map(({ check, extension }) => check + extension));
  const sessions = all.map((own) => ({
    ...own,
    lapses: own.lapses.filter(({ check, extension }) => covered.has(check + extension)),
  }));
  const kinds = CHECK_KINDS.map((check) =>
    kindOf(
      check,
      habits.filter((run) => run.check === check),
      sessions,
    ),
  );
  const isOfAKind = (report: FailureReport): boolean => kinds.some((kind) => isOf(kind, report));
  return {
    chances: sessions.filter(({ edited }) =>
      edited.some(({ extension }) => habits.some((run) => run.extension === extension)),
    ).length,
    sessions: sessions.filter(({ lapses }) => lapses.some(isSure)).length,
    kinds: kinds
      .filter((kind) => kind.sessions > 0)
      .sort((a, b) => b.comebacks.reports.length - a.comebacks.reports.length || b.neverPassed - a.neverPassed),
    comebacks: comebacksIn(sessions, isOfAKind),
    doubtful: comebacksIn(sessions, (report) => !isOfAKind(report)).reports,
    unknown: entries.filter(({ summary }) => !summary.unchecked && summary.deleted).length,
  };
}

function ownFactsOf(entry: HistoryEntry<Summary>): Own {
  return {
    summary: entry.summary,
    edited: uncopied(entry, ({ unchecked }) => unchecked?.edited ?? []),
    ran: uncopied(entry, ({ unchecked }) => unchecked?.ran ?? []),
    lapses: uncopied(entry, ({ unchecked }) => unchecked?.lapses ?? []),
    hooked: uncopied(entry, ({ unchecked }) => unchecked?.hooked ?? []),
    reports: uncopied(entry, ({ unchecked }) => unchecked?.reports ?? []),
  };
}

/**
 * The runs of the project's own checks. A check is that for a language if a fair share of the sessions that edited such
 * code ran it, or if some did and its failure was ever reported. One that is run now and then is owed by nobody.
 */
function habitsIn(sessions: Own[]): Own["ran"] {
  const editors = groupBy(
    sessions.flatMap(({ edited }) => edited),
    ({ extension }) => extension,
  );
  const reported = new Set(sessions.flatMap(({ reports }) => reports.map(({ check }) => check)));
  const alike = groupBy(
    sessions.flatMap(({ ran }) => ran),
    ({ check, extension }) => check + extension,
  );
  return [...alike.values()].flatMap((runs) => {
    const [{ check, extension }] = runs;
    const isUsual = runs.length >= MIN_SHARE * (editors.get(extension)?.length ?? 0);
    return runs.length >= MIN_SESSIONS && (isUsual || reported.has(check)) ? runs : [];
  });
}

function kindOf(check: CheckKind, runs: Own["ran"], sessions: Own[]): UncheckedKind {
  const extensions = commonest(runs.map(({ extension }) => extension)).map(({ text }) => text);
  const name = commonest(runs.map((run) => run.name))[0]?.text ?? check;
  const lapsesOf = ({ lapses }: Own): KeptLapse[] => lapses.filter((lapse) => lapse.check === check);
  const having = (holds: (lapse: KeptLapse) => boolean): number =>
    sessions.filter((own) => lapsesOf(own).some(holds)).length;
  const examples = sessions.flatMap((own): Example[] => {
    const sure = lapsesOf(own)
      .filter(isSure)
      .sort((a, b) => gravityOf(b) - gravityOf(a) || b.at - a.at);
    return sure.slice(0, 1).map((lapse) => ({ session: own.summary, lapse }));
  });
  const isChance = (own: Own): boolean =>
    lapsesOf(own).length > 0 || own.edited.some(({ extension }) => extensions.includes(extension));
  const chances = sessions.filter(isChance);
  const clear = chances.filter((own) => lapsesOf(own).length === 0 || lapsesOf(own).some(isSure));
  const lastSeen = examples.reduce((last, { lapse }) => Math.max(last, lapse.at), 0);
  const message = `Code changed since ${CHECKS[check]} last passed. Run ${check === "tests" ? "them" : "it"} and fix what fails before you finish.`;
  const comebacks = comebacksIn(sessions, (report) => isOf({ check, name }, report));
  const hooks = sessions.flatMap(({ summary, hooked = [] }) =>
    hooked
      .filter((run) => run.check === check && run.at > lastSeen - HOOK_LASTS_MS)
      .map(({ cite }) => ({ session: summary, cite })),
  );
  return {
    check,
    name,
    chances: chances.length,
    lastSeen,
    trend: trendOf(
      clear.map(({ summary }) => summary),
      examples.length,
      lastSeen,
    ),
    sessions: examples.length,
    committed: having((lapse) => isSure(lapse) && lapse.gate !== "handed over"),
    pushed: having((lapse) => isSure(lapse) && lapse.gate === "pushed"),
    red: having(({ state }) => state === "red"),
    neverPassed: having((lapse) => isSure(lapse) && lapse.passedAt === undefined),
    excused: having(() => true) - examples.length,
    examples: examples.reverse(),
    comebacks,
    hook: comebacks.reports.length === 0 ? hooks.at(-1) : undefined,
    guard: { on: "unverified", check, before: "stop", ...pathsOf(extensions), action: "deny", message },
    guardFires: having(({ gate }) => gate === "handed over"),
  };
}

function isOf({ check, name }: Pick<UncheckedKind, "check" | "name">, report: FailureReport): boolean {
  return report.check === check && (!report.formatter || FORMATTER.test(name));
}

export const CHECKS = { tests: "the tests", build: "the build", types: "the type check", lint: "the linter" };

/** A report counts if that check had not passed since a lapse in its session or, at its start, in the one before. */
function comebacksIn(sessions: Own[], isWanted: (report: FailureReport) => boolean): Comebacks {
  const reports = sessions.flatMap((own, index) =>
    own.reports.filter(isWanted).flatMap((report): Comeback[] => {
      const source = report.first ? sessions.slice(0, index).findLast(({ edited }) => edited.length > 0) : own;
      if (!source || report.at - source.summary.endedAt > MAX_BREAK_MS) return [];
      const stands = (lapse: KeptLapse): boolean =>
        isSure(lapse) &&
        lapse.check === (report.check ?? lapse.check) &&
        lapse.at < report.at &&
        (lapse.passedAt ?? Infinity) > report.at;
      const [lapse] = source.lapses.filter(stands).sort((a, b) => b.at - a.at);
      if (!lapse) return [];
      const whole = report.quote ? quoteReader(own.summary)(report.quote) : report.line;
      const words = (whole && report.quote && pastedFailureIn(whole)?.line) || whole;
      return [{ session: own.summary, report, words, after: { session: source.summary, lapse } }];
    }),
  );
  const costs = reports.flatMap(({ report }) => report.cost ?? []);
  const spend = spendOf(costs.flatMap(({ usage }) => usage));
  return { reports: reports.reverse(), turns: costs.length, activeMs: sumOf(costs, ({ activeMs }) => activeMs), spend };
}

function isSure({ state }: KeptLapse): boolean {
  return state !== "excused";
}

/** What stayed unchecked makes the best example, and then what went furthest. */
function gravityOf({ passedAt, gate }: KeptLapse): number {
  return (passedAt === undefined ? GATES.length : 0) + GATES.indexOf(gate);
}
