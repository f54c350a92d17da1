// Everything that `afteraction patterns` reports, gathered from the summaries and the instruction files.

import type { Unread } from "../../clients/instruction-rules.ts";
import { projectOf } from "../../clients/project.ts";
import { type HistoryEntry, uncopied } from "../../history/forks.ts";
import { refuseIfEmpty, type Scope } from "../../history/scope.ts";
import { quoteReader } from "../../history/summary.ts";
import { coverageOf, readHistory, type WalkOptions } from "../../history/walk.ts";
import type { Coverage } from "../../session/model.ts";
import { commonest, flatMap } from "../../util/collections.ts";
import { count } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { excerpt } from "../../util/text.ts";
import type { Memory } from "../said/memory.ts";
import { messagesToSort, saidIn } from "../said/messages.ts";
import { countThemes } from "../said/themes.ts";
import { avoidableCostsOf } from "../spend/avoidable.ts";
import { type SpendReport, spendReportOf } from "../spend/report.ts";
import { uncheckedReportOf } from "../unchecked/report.ts";
import { incidentsOf, type Totals, totalsOf, withWork } from "./compare.ts";
import type { Incident, PatternSession, Trouble } from "./facts.ts";
import { findPatterns } from "./find.ts";
import { relativeExcerpt } from "./incident.ts";
import { instructionLinesFor } from "./instruction-mentions.ts";
import { type Findings, type LandedLesson, type Priority, prioritiesOf } from "./priorities.ts";
import { type Progress, progressOf } from "./progress.ts";
import { reportedPatterns } from "./reported.ts";
import { MAX_REACTION, type SessionSummary, SUMMARISER } from "./summariser.ts";

export type { ReportedPattern } from "./reported.ts";

const MAX_WARNINGS = 4;

/** `sessions` are those with work of their own, oldest first. `unchecked` is known only for one project. */
export interface PatternReport extends Findings {
  scope: Scope;
  /** The checkout that the command was run in. */
  checkout: string;
  totals: Totals;
  /** The three things most worth changing, or fewer. */
  priorities: Priority[];
  progress: Progress;
  spend: SpendReport;
  /** The typed messages that no tally has seen, and that can still be read. */
  unsorted: number;
  lessons: LandedLesson[];
  /** The failed check runs that belong to no pattern, by command. */
  assorted: { text: string; times: number }[];
  /** The latest first. It reads their words from the transcripts. */
  reactions(): (Message & { session: PatternSession })[];
  coverage: Coverage;
  /** What may mention a pattern all the same. */
  unreadInstructions: Unread[];
  /** Transcripts that could not be opened, and those that hold no work or only a copy of another's. */
  unreadable: number;
  idle: number;
}

export interface ReportOptions extends WalkOptions {
  lessons?: LandedLesson[];
  /** In place of those in the state folder. */
  themes?: Memory;
}

/** A person's message after trouble, as its transcript has it. */
interface Message {
  cite: string;
  at: number;
  after: Trouble;
  text: string;
}

export function patternReport(
  scope: Scope,
  host: Host,
  { lessons = [], themes, ...options }: ReportOptions = {},
): PatternReport {
  const history = readHistory(scope, host, SUMMARISER, options);
  if (history.sessions.length === 0) refuseIfEmpty(scope, host);
  const { since = 0, all } = scope;
  const recent = history.sessions.filter(({ summary }) => summary.endedAt >= since);
  const summaries = recent.map(({ summary }) => summary);
  const projects = all ? projectsOf(summaries) : undefined;
  const sessions = withWork(recent.map((entry) => ownPartOf(entry, since, projects?.get(entry.summary.cwd))));
  // A project's own problem has not stopped because the user moved on to another project.
  const peersOf = (affected: PatternSession[]): PatternSession[] => {
    const roots = new Set(affected.map(({ cwd }) => projects?.get(cwd)));
    return sessions.filter(({ cwd }) => roots.has(projects?.get(cwd)));
  };
  const patterns = findPatterns(sessions, projects && peersOf);
  const instructions = instructionLinesFor(patterns, host, projects);
  const grouped = new Set(flatMap(patterns, ({ occurrences }) => occurrences.map(({ incident }) => incident)));
  const ungrouped = flatMap(sessions, ({ incidents }) => incidents.filter((incident) => !grouped.has(incident)));
  const reported = reportedPatterns(patterns, instructions.mentions);
  const said = saidIn(history, scope, host, themes);
  const spend = spendReportOf(summaries, since);
  const findings: Findings = {
    sessions,
    said,
    patterns: reported,
    themes: countThemes(said, reported),
    unchecked: history.project && uncheckedReportOf(recent),
    costs: avoidableCostsOf(spend),
  };
  return {
    ...findings,
    scope,
    checkout: projectOf(host.cwd).checkout,
    totals: totalsOf(sessions),
    priorities: prioritiesOf(findings, spend.total, lessons),
    progress: progressOf(sessions, said),
    spend,
    unsorted: messagesToSort(said, []).length,
    lessons,
    assorted: commonest(ungrouped.filter(({ check, kind }) => check && kind === "failure").map(({ aim }) => aim)),
    reactions: () =>
      flatMap(sessions, (session) => session.messages().map((message) => ({ ...message, session }))).sort(
        (a, b) => b.at - a.at,
      ),
    coverage: withWarnings(coverageOf(summaries, 0, 0, history.leftOut), summaries),
    unreadInstructions: instructions.unread,
    unreadable: history.unreadable,
    idle: recent.length - sessions.length,
  };
}

/** The root of the project that each recorded folder belongs to. */
function projectsOf(summaries: PatternSession[]): Map<string | undefined, string> {
  const folders = new Set(summaries.flatMap(({ cwd }) => cwd ?? []));
  return new Map([...folders].map((folder) => [folder, projectOf(folder).root]));
}

/** Without what it copied and what came before `since`, and with the person's words where the transcript remains. */
function ownPartOf(
  entry: HistoryEntry<SessionSummary>,
  since: number,
  project?: string,
): PatternSession & Pick<SessionSummary, "spend"> & { messages(): Message[] } {
  const { summary } = entry;
  const read = quoteReader(summary);
  const isRecent = ({ at }: { at: number }): boolean => at >= since;
  const shown = (incident: Incident): Incident => {
    const words = incident.quote && read(incident.quote);
    const said = words && relativeExcerpt(summary, words);
    if (!project || incident.kind !== "missing-path") return { ...incident, said };
    // Across projects, the same relative path is not the same path.
    return {
      ...incident,
      said,
      signs: incident.signs.map((symptom) => ({ ...symptom, key: `${symptom.key} in ${project}` })),
    };
  };
  const reactions = uncopied(entry, (one) => one.reactions).filter(isRecent);
  return {
    ...summary,
    turns: uncopied(entry, (one) => one.turns),
    incidents: incidentsOf(entry).filter(isRecent).map(shown),
    messages: () =>
      reactions.flatMap(({ cite, at, after, quote }) => {
        const text = read(quote);
        return text ? { cite, at, after, text: excerpt(text, MAX_REACTION) } : [];
      }),
  };
}

function withWarnings(total: Coverage, summaries: SessionSummary[]): Coverage {
  const warnings = summaries.flatMap(({ coverage }) =>
    coverage.warnings.map((text) => text.replace(/^[\d,]+ (\w+?)s? /, "Some $1s ")),
  );
  const commonWarnings = commonest(warnings)
    .slice(0, MAX_WARNINGS)
    .map(({ text, times }) => `In ${count(times, "session")}: ${text}`);
  return { ...total, warnings: [...total.warnings, ...commonWarnings] };
}
