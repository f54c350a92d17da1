// Makes the report for what the user asked about: one session, or a history.
import type { Target } from "../../clients/target.ts";
import { refuseIfEmpty, type Scope } from "../../history/scope.ts";
import type { Summariser } from "../../history/summary.ts";
import { coverageOf, readHistory, type WalkOptions } from "../../history/walk.ts";
import type { Coverage } from "../../session/model.ts";
import { commonest, flatMap } from "../../util/collections.ts";
import { count } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { type SpendFacts, spendFactsOf } from "./facts.ts";
import { type SpendReport, spendReportOf } from "./report.ts";

const MAX_WARNINGS = 4;

export interface SpendSubject {
  report: SpendReport;
  coverage: Coverage;
  /** One of these two is set. */
  target?: Target;
  scope?: Scope;
  /** The root of the one project in the scope. */
  project?: string;
}

export function sessionSpend(target: Target): SpendSubject {
  const { session } = target;
  const copied = session.forkedFrom ? ["This session is a fork, and what it copied is counted here."] : [];
  return {
    report: spendReportOf([{ ...session, spend: spendFactsOf(session) }]),
    coverage: { ...session.coverage, warnings: [...session.coverage.warnings, ...copied] },
    target,
  };
}

export function historySpend(
  scope: Scope,
  host: Host,
  summariser: Summariser<object & { spend?: SpendFacts }>,
  options?: WalkOptions,
): SpendSubject {
  const history = readHistory(scope, host, summariser, options);
  if (history.sessions.length === 0) refuseIfEmpty(scope, host);
  const summaries = history.sessions
    .map(({ summary }) => summary)
    .filter(({ endedAt }) => endedAt >= (scope.since ?? 0));
  const report = spendReportOf(summaries, scope.since);
  const coverage = coverageOf(summaries, history.unreadable, 0, history.leftOut);
  const ofCost = flatMap(summaries, (summary) => summary.coverage.warnings).filter((text) =>
    /\b(?:tokens|cost|usage)\b/.test(text),
  );
  for (const { text, times } of commonest(ofCost.map(withoutNumber)).slice(0, MAX_WARNINGS)) {
    coverage.warnings.push(`In ${count(times, "session")}: ${text}`);
  }
  if (report.uncounted) {
    coverage.warnings.push(
      `Not counted, since no usage was kept before the transcript went: ${count(report.uncounted, "session")}.`,
    );
  }
  return { report, coverage, scope, project: history.project?.root };
}

/** So that `1 subagent left…` and `4 subagents left…` are one warning. */
function withoutNumber(warning: string): string {
  return warning.replace(/^[\d,]+ (\w+?)s? /, "Some $1s ").replace(" its ", " their ");
}
