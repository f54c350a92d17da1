// The sections that are figures and tables alone.

import { blocks, bullets, table } from "../../../output/markdown.ts";
import { pathCode, spendText } from "../../../output/session-frame.ts";
import { groupBy } from "../../../util/collections.ts";
import { count, dollars, duration, firstFew, number, percent } from "../../../util/format.ts";
import { BACKTRACK_TYPES } from "../detect/backtrack.ts";
import { faultOfCall } from "../explain/diagnosis.ts";
import type { ToolRecord } from "../explain/reliability.ts";
import type { BacktrackReport } from "../explain/report.ts";
import { ADVICE, FRAGILE_ADVICE } from "./advice.ts";
import { callText, causeOf, citesOf, toolName } from "./phrases.ts";

const MAX_ROWS = 12;

function moreRows(rows: number, what: string): string | false {
  return rows > MAX_ROWS && `${count(rows - MAX_ROWS, `more ${what}`)} in \`--json\`.`;
}

function sessionSpend({ session, totals: { spend } }: BacktrackReport): string {
  const own =
    spend.unpriced.length && session.recordedCost ? `; the client's own total is ${dollars(session.recordedCost)}` : "";
  return `${spendText(spend)}${own}`;
}

export function summaryOf(report: BacktrackReport): string {
  const { episodes, waste, totals, hotFiles } = report;
  const types = BACKTRACK_TYPES.map((type) => `${waste.byType[type]} ${type}`);
  const time = `${duration(waste.activeMs)}, ${percent(waste.shareOfTime)} of ${duration(totals.activeMs)} active`;
  return bullets([
    `Backtracks: ${number(episodes.length)} (${types.join(", ")})`,
    `Wasted attempts: ${number(waste.attempts)} of ${count(totals.calls, "call")}`,
    `Time backtracking: ${totals.activeMs ? time : "not recorded"}`,
    `Files affected: ${number(hotFiles.length)}`,
    `Spent in backtracks: ${waste.spend ? spendText(waste.spend) : "not recorded"}`,
    `Spent in the whole session: ${sessionSpend(report)}`,
  ]);
}

export function cleanSummaryOf(report: BacktrackReport): string {
  const { session, totals, notRetried } = report;
  const files = totals.filesModified.map((file) => pathCode(session, file));
  const time = `${duration(totals.activeMs)} active, ${duration(session.endedAt - session.startedAt)} from start to end`;
  const examples = notRetried
    .slice(-3)
    .map((call) => `${call.cite} ${callText(session, call, 70)}: ${causeOf(call, 140)}`);
  return blocks(
    bullets([
      `Duration: ${session.startedAt ? time : "not recorded"}`,
      `Tool calls: ${number(totals.calls)}`,
      `Failure rate: ${percent(totals.failures / (totals.calls || 1))} (${number(totals.failures)} failed)`,
      `Files modified: ${files.length ? `${number(files.length)} (${firstFew(files, 5)})` : "none"}`,
      `Spent: ${sessionSpend(report)}`,
    ]),
    notRetried.length > 0 &&
      `${count(notRetried.length, "call")} failed without a retry, which is no backtrack${notRetried.length > 3 ? "; the last three" : ""}:\n` +
        bullets(examples),
  );
}

export function severityText({ severity, episodes, waste, totals }: BacktrackReport): string {
  const byCount = `${count(episodes.length, "backtrack")} (${severity?.byCount} by count)`;
  const byTime = totals.activeMs
    ? `${percent(waste.shareOfTime)} of active time (${severity?.byTime} by time)`
    : "no time on record";
  return `**${severity?.level}**: ${byCount} and ${byTime}, which is ${waste.per100Calls} per 100 calls over ${count(totals.calls, "call")}.`;
}

export function hotFilesText({ session, hotFiles }: BacktrackReport): string {
  if (hotFiles.length === 0) return "No backtrack touched a file, so none is fragile.";
  const rows = hotFiles
    .slice(0, MAX_ROWS)
    .map(({ file, backtracks, types, attempts }) => [
      pathCode(session, file),
      `${backtracks.length} (no. ${firstFew(backtracks.map(String), 5)})`,
      types.join(", "),
      attempts,
    ]);
  const fragile = hotFiles.filter((hot) => hot.fragile).map(({ file }) => pathCode(session, file));
  return blocks(
    table(["File", "Backtracks", "Types", "Attempts"], rows),
    moreRows(hotFiles.length, "file"),
    fragile.length
      ? `**Fragile** (two or more backtracks): ${firstFew(fragile, 5)}. ${FRAGILE_ADVICE}`
      : "No file is fragile: none is in two or more backtracks.",
  );
}

export function toolsText({ session, tools, notRetried }: BacktrackReport): string {
  const shown = tools.slice(0, MAX_ROWS);
  const rows = shown.map((record) => [
    toolName(record),
    number(record.calls),
    record.failures,
    percent(record.rate),
    record.backtracks,
  ]);
  const callouts = shown.filter(({ unreliable }) => unreliable).map(calloutOf);
  return blocks(
    table(["Tool", "Calls", "Failures", "Rate", "Backtracks"], rows),
    moreRows(tools.length, "tool"),
    callouts.length ? bullets(callouts) : "No tool failed in more than 20% of its calls.",
    !session.imported &&
      "Probes and refused, blocked, interrupted or cancelled calls are not failures." +
        (notRetried.length ? ` Failures in no backtrack: ${firstFew(citesOf(notRetried), 5)}.` : ""),
  );
}

function calloutOf(record: ToolRecord): string {
  const causes = [...groupBy(record.failed, faultOfCall)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, 3)
    .map(([fault, calls]) => `${ADVICE[fault].short} (${firstFew(citesOf(calls), 2)})`);
  const likely = causes.length ? ` Likely causes: ${causes.join("; ")}.` : "";
  return `**${toolName(record)}** is over 20%, with ${record.failures} of ${count(record.calls, "call")} failing.${likely}`;
}
