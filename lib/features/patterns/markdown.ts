// `afteraction patterns` as Markdown: what is most worth changing, then each kind of finding.
import { costNote, costText } from "../../output/cost.ts";
import { blocks, code, DATA_NOTICE, largestThatFits, table } from "../../output/markdown.ts";
import { coverageLine } from "../../output/session-frame.ts";
import { unreadSentence } from "../../output/unread.ts";
import { sumSpends } from "../../session/cost.ts";
import { sumOf } from "../../util/collections.ts";
import { count, day, duration, number } from "../../util/format.ts";
import { memoize } from "../../util/memoize.ts";
import { examplesOf, headlineOf, lossText, NOW } from "./describe.ts";
import { entryMarkdown, rowDetailsMarkdown, talliesText } from "./entry.ts";
import { prioritiesMarkdown } from "./opening.ts";
import type { PatternReport } from "./report.ts";
import { isCheapSlip, isPlanFeedback, type ReportedPattern } from "./reported.ts";
import { checksMarkdown, costsMarkdown, progressMarkdown, restMarkdown } from "./sections.ts";
import { briefThemesMarkdown, themesMarkdown } from "./theme-table.ts";

const MAX_ROWS = 15;
const MAX_ENTRIES = 6;
const EXAMPLES_PER_ENTRY = 2;
const MAX_NAMED = 5;

export function patternsMarkdown(report: PatternReport): string {
  const rows = report.patterns.filter((pattern) => !isCheapSlip(pattern) && !isPlanFeedback(pattern));
  const entryOf = memoize((pattern: ReportedPattern) =>
    rowDetailsMarkdown(report, pattern, examplesOf(pattern, EXAMPLES_PER_ENTRY)),
  );
  const detailed = rows
    .slice(0, MAX_ROWS)
    .filter(({ status }) => status !== "stopped")
    .slice(0, MAX_ENTRIES);
  const top = blocks(
    ...heading(report),
    basesText(report),
    prioritiesMarkdown(report),
    progressMarkdown(report),
    themesMarkdown(report),
    checksMarkdown(report),
    costsMarkdown(report),
    "## Recurring failures",
    rows.length > 0 && overview(report, rows.slice(0, MAX_ROWS)),
    report.patterns.length === 0 && nothingRecurs(report),
    slipsText(report.patterns.filter(isCheapSlip)),
    assortedText(report),
    ...report.patterns.filter(isPlanFeedback).map(plansText),
  );
  return largestThatFits(detailed.length, (shown) =>
    blocks(
      top,
      ...detailed.slice(0, shown).map(entryOf),
      closing(report, [
        rows.length > MAX_ROWS && `${count(rows.length - MAX_ROWS, "lesser pattern")} left out; --json has all.`,
        rows.length > 0 &&
          "`afteraction patterns ID`, with the same options, shows every occurrence of one; `afteraction view SESSION --at 7.3` opens an example.",
      ]),
    ),
  );
}

/** For a second look: what leads, the themes, and a line for each other finding that still happens. */
export function briefMarkdown(report: PatternReport): string {
  return blocks(
    ...heading(report),
    basesText(report),
    prioritiesMarkdown(report, { brief: true }),
    progressMarkdown(report),
    briefThemesMarkdown(report),
    restMarkdown(report),
    closing(report, ["Without `--brief` there are details and examples."]),
  );
}

/** One pattern with its occurrences, the latest first. */
export function patternMarkdown(report: PatternReport, pattern: ReportedPattern): string {
  const latestFirst = pattern.occurrences.toReversed();
  return largestThatFits(latestFirst.length, (shown) =>
    blocks(
      ...heading(report),
      entryMarkdown(report, pattern, latestFirst.slice(0, shown), true),
      closing(report, [
        shown < latestFirst.length &&
          `${count(latestFirst.length - shown, "earlier occurrence")} left out; --json has all.`,
      ]),
    ),
  );
}

export function closing(
  { coverage, unreadable, idle, unreadInstructions, spend }: PatternReport,
  cut: (string | false)[],
): string {
  return coverageLine(coverage, [
    unreadable > 0 && `${count(unreadable, "transcript")} could not be opened.`,
    idle > 0 && `${count(idle, "transcript")} held no work, or only a copy or summary of it.`,
    unreadSentence(unreadInstructions),
    costNote(spend.total),
    ...cut,
  ]);
}

function heading({ scope, checkout, sessions, totals }: PatternReport): string[] {
  const where = scope.all ? "every project" : code(scope.from ?? checkout, 200);
  const times = sessions
    .flatMap(({ startedAt, endedAt }) => [startedAt, endedAt])
    .filter(Boolean)
    .sort((a, b) => a - b);
  const days = times.length ? [...new Set([day(times[0] ?? 0), day(times.at(-1) ?? 0)])].join(" to ") : "";
  const facts = [
    `${count(sessions.length, "session")} of ${where}${scope.since ? ` active since ${day(scope.since)}` : ""}`,
    days,
    count(totals.calls, "call"),
    count(totals.backtracks, "backtrack"),
  ];
  return ["# Recurring problems", facts.filter(Boolean).join(" · "), DATA_NOTICE];
}

/** Counts are out of different sessions, which is said once. */
function basesText({ themes, said, sessions, unchecked }: PatternReport): string | false {
  const typed = said.sessions.filter(({ toSort }) => toSort.length > 0).length;
  const bases = [
    themes.length > 0 && typed !== sessions.length && `themes out of the ${number(typed)} with a prompt`,
    unchecked?.sessions && `unchecked work out of the ${number(unchecked.chances)} that changed code`,
  ].filter(Boolean);
  return (
    bases.length > 0 &&
    `Failures are counted out of the ${count(sessions.length, "session")} with tool calls, ${bases.join(", and ")}.`
  );
}

function plansText({ sessions, occurrences, id }: ReportedPattern): string {
  return `Left out as ordinary review: ${count(occurrences.length, "plan")} that you sent back or stopped, in ${count(sessions.length, "session")} (id ${id}).`;
}

function overview({ sessions }: PatternReport, patterns: ReportedPattern[]): string {
  return table(
    ["#", "Problem", `Sessions of ${number(sessions.length)}`, "Times", "Lost", "Last seen", "Now", "Id"],
    patterns.map((pattern, index) => [
      index + 1,
      headlineOf(pattern, 70),
      number(pattern.sessions.length),
      number(pattern.occurrences.length),
      lossText(pattern),
      day(pattern.lastSeen),
      NOW[pattern.status],
      pattern.id,
    ]),
  );
}

function nothingRecurs({ sessions, scope }: PatternReport): string {
  if (sessions.length > 1) return "No failure was seen in more than one session.";
  const wider = scope.since ? "Try a longer --since." : "`afteraction backtrack` looks at a single one.";
  return `A pattern takes at least two sessions with work in them. ${wider}`;
}

function slipsText(slips: ReportedPattern[]): string | false {
  const times = sumOf(slips, ({ occurrences }) => occurrences.length);
  const lost = `${duration(sumOf(slips, ({ lostMs }) => lostMs))} and ${costText(sumSpends(slips.map((slip) => slip.lost)))}`;
  const named = slips.map(({ cause, occurrences }) => ({ text: code(cause, 40), times: occurrences.length }));
  return times > 0 && `${count(times, "slip")} with file tools lost ${lost} in all (${talliesText(named, 3)}).`;
}

function assortedText({ assorted }: PatternReport): string | false {
  const runs = sumOf(assorted, ({ times }) => times);
  const commands = assorted.map(({ text, times }) => ({ text: code(text, 60), times }));
  return (
    runs > 0 &&
    `Left out as normal work: ${count(runs, "failed check run")} whose cause did not recur (${talliesText(commands, MAX_NAMED)}).`
  );
}
