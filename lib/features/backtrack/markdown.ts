// The backtrack report in Markdown. It shows as many backtracks in detail as fit the output budget.
import { isMostlyUnread } from "../../clients/reader.ts";
import type { Target } from "../../clients/target.ts";
import { blocks, bullets, code, DATA_NOTICE, fitsBudget, largestThatFits, table } from "../../output/markdown.ts";
import { coverageLine, pathCode, sessionLine, spendText, targetWord } from "../../output/session-frame.ts";
import type { Session } from "../../session/model.ts";
import { shortId } from "../../session/query.ts";
import { gistOf } from "../../shell/segment.ts";
import { groupBy } from "../../util/collections.ts";
import { clock, count, day, duration, firstFew, number, percent } from "../../util/format.ts";
import { ADVICE, checklistText } from "./advice.ts";
import type { Backtrack } from "./backtrack.ts";
import { BACKTRACK_TYPES } from "./backtrack.ts";
import { type Comparison, historyGap, seenElsewhere, usualRateText } from "./comparison.ts";
import { callText, causeOf, citeOf, citesOf, toolName } from "./describe.ts";
import { deservesTimeline, detailText, timelineText } from "./details.ts";
import { faultOfCall } from "./diagnosis.ts";
import { openingOf } from "./opening.ts";
import type { BacktrackReport, ToolStats } from "./report.ts";

export interface ReportContext {
  report: BacktrackReport;
  target: Target;
  comparison: Comparison;
}

interface Detail {
  backtrack: Backtrack;
  text: string;
  timeline: string;
}

/** More details than this never fit the budget. */
const MAX_DETAILED = 30;
/** To keep this many details, the table is narrowed and then cut. */
const MIN_DETAILED = 3;
/** In the tables of files and of tools. */
const MAX_ROWS = 12;
const MAX_AIM_TEXT = 50;

const FRAGILE_ADVICE =
  "Read such a file afresh before each change and check it after each; if it is large or has unstated rules, split it or write them down.";

const DURATION_NOTE = "A duration leaves out waits, and other work that lay between the attempts.";

const CLOSING_NOTE =
  "_Detection is heuristic: it can miss a backtrack or count honest iteration as one. Causes are hypotheses; " +
  "`afteraction view SESSION --at CITATION` shows the exchange behind any citation._";

export function backtrackMarkdown(context: ReportContext): string {
  const { report, comparison } = context;
  const { session, backtracks, costliestFirst } = report;
  if (backtracks.length === 0) return cleanReport(context);
  const severity = isMostlyUnread(session)
    ? "Not rated: too little of this transcript was understood."
    : [severityText(report), !report.loose && usualRateText(comparison)].filter(Boolean).join(" ");
  const head = blocks(
    openingOf(report),
    heading(context),
    "## Summary",
    summaryText(report),
    "## Severity Assessment",
    severity,
  );
  const figures = blocks("## Hot Files", hotFilesText(report), "## Tool Reliability", toolsText(report));
  const checklist = checklistText(session, report.checklist);
  const table = blocks(backtrackTable(session, backtracks), DURATION_NOTE);
  const details = detailsOf(context, costliestFirst, head + table + figures + checklist);

  const whole = (rows: string, detailed: number, rowsLeftOut = 0): string => {
    const shown = details.slice(0, detailed).sort((a, b) => a.backtrack.number - b.backtrack.number);
    const told = shown.filter(({ backtrack }) => deservesTimeline(session, backtrack));
    const quick = shown.filter((detail) => !told.includes(detail)).map(({ backtrack }) => backtrack.number);
    return blocks(
      head,
      "## Backtrack Details",
      rows,
      ...shown.map(({ text }) => text),
      figures,
      "## Timeline Context",
      ...told.map(({ timeline }) => timeline),
      quick.length > 0 && `Quick retries, with no timeline: no. ${quick.join(", ")}. \`--detail N\` gives one.`,
      "## Prevention Checklist",
      checklist,
      CLOSING_NOTE,
      coverageLine(session.coverage, [
        rowsLeftOut > 0 && `The last ${count(rowsLeftOut, "row")} did not fit; \`--json\` has every backtrack.`,
        leftOutText(report, costliestFirst.slice(detailed)),
        historyGap(comparison),
      ]),
    );
  };
  const least = Math.min(MIN_DETAILED, details.length);
  if (fitsBudget(whole(table, least))) return largestThatFits(details.length, (shown) => whole(table, shown));
  return largestThatFits(backtracks.length, (shown) =>
    whole(narrowBacktrackTable(backtracks.slice(0, shown)), least, backtracks.length - shown),
  );
}

/** The detail and timeline of the chosen backtracks alone. */
export function detailsMarkdown(context: ReportContext, chosen: Backtrack[]): string {
  const { report } = context;
  const details = detailsOf(context, chosen);
  return largestThatFits(details.length, (shown) =>
    blocks(
      heading(context),
      backtrackTable(report.session, chosen.slice(0, shown)),
      ...details.slice(0, shown).flatMap(({ text, timeline }) => [text, timeline]),
      coverageLine(report.session.coverage, [leftOutText(report, chosen.slice(shown))]),
    ),
  );
}

/** The details of the first backtracks, until they no longer fit beside the `rest` of the report. */
function detailsOf({ report, comparison }: ReportContext, backtracks: Backtrack[], rest = ""): Detail[] {
  const details: Detail[] = [];
  let all = rest;
  for (const backtrack of backtracks.slice(0, MAX_DETAILED)) {
    if (details.length >= MIN_DETAILED && !fitsBudget(all)) break;
    const text = detailText(report, backtrack, seenElsewhere(comparison, backtrack.attempts));
    const timeline = timelineText(report.session, backtrack);
    details.push({ backtrack, text, timeline });
    all += text + timeline;
  }
  return details;
}

function leftOutText({ session, loose }: BacktrackReport, rest: Backtrack[]): string | undefined {
  if (rest.length === 0) return undefined;
  const numbers = rest.slice(0, MAX_DETAILED).map(({ number }) => number);
  const command = `afteraction backtrack ${targetWord(session)}${loose ? " --loose" : ""} --detail ${numbers.join(",")}`;
  return `The detail of ${count(rest.length, "more backtrack")} did not fit: \`${command}\` shows the next.`;
}

function heading({ report: { session, loose }, target }: ReportContext): string {
  return blocks(
    `# Backtrack Analysis: ${shortId(session).replace(/[^\w-]/g, "_")}`,
    sessionLine(target),
    session.reported &&
      `**The detections are ${session.reported.by}'s**, since the transcript is gone. They were not checked against the evidence.`,
    loose &&
      !session.reported &&
      "**These are the classic rules, unfiltered.** About half of what they report is no backtrack.",
    DATA_NOTICE,
  );
}

function cleanReport(context: ReportContext): string {
  const { report } = context;
  const { session } = report;
  const result = isMostlyUnread(session)
    ? "**Cannot tell:** too little of this transcript was understood to say whether it has backtracks."
    : report.totals.calls
      ? "**No backtracks were found.**"
      : "**No backtracks were found:** this session holds no tool calls.";
  return blocks(openingOf(report), heading(context), result, cleanSummaryText(report), coverageLine(session.coverage));
}

function moreRows(rows: number, what: string): string | false {
  return rows > MAX_ROWS && `${count(rows - MAX_ROWS, `more ${what}`)} in \`--json\`.`;
}

function summaryText(report: BacktrackReport): string {
  const { backtracks, waste, totals, hotFiles } = report;
  const types = BACKTRACK_TYPES.map((type) => `${waste.byType[type]} ${type}`);
  const time = `${duration(waste.activeMs)}, ${percent(waste.shareOfTime)} of ${duration(totals.activeMs)} active`;
  return bullets([
    `Backtracks: ${number(backtracks.length)} (${types.join(", ")})`,
    `Wasted attempts: ${number(waste.attempts)} of ${count(totals.calls, "call")}`,
    `Time backtracking: ${totals.activeMs ? time : "not recorded"}`,
    `Files affected: ${number(hotFiles.length)}`,
    `Spent in backtracks: ${waste.spend ? spendText(waste.spend) : "not recorded"}`,
    `Spent in the whole session: ${spendText(totals.spend)}`,
  ]);
}

function cleanSummaryText(report: BacktrackReport): string {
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
      `Spent: ${spendText(totals.spend)}`,
    ]),
    notRetried.length > 0 &&
      `${count(notRetried.length, "call")} failed without a retry, which is no backtrack${notRetried.length > 3 ? "; the last three" : ""}:\n` +
        bullets(examples),
  );
}

function severityText({ severity, backtracks, waste, totals }: BacktrackReport): string {
  const byCount = `${count(backtracks.length, "backtrack")} (${severity?.byCount} by count)`;
  const byTime = totals.activeMs
    ? `${duration(waste.activeMs)}, ${percent(waste.shareOfTime)} of active time (${severity?.byTime} by time)`
    : "no time on record";
  return `**${severity?.level}**: ${byCount} and ${byTime}, which is ${waste.per100Calls} per 100 calls over ${count(totals.calls, "call")}.`;
}

function hotFilesText({ session, hotFiles }: BacktrackReport): string {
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

function toolsText({ session, tools, notRetried }: BacktrackReport): string {
  const troubled = tools.filter(({ failures, backtracks }) => failures > 0 || backtracks > 0);
  const sound = tools.flatMap((tool) => (troubled.includes(tool) ? [] : `${toolName(tool)} (${number(tool.calls)})`));
  const shown = troubled.slice(0, MAX_ROWS);
  const rows = shown.map((record) => [
    toolName(record),
    number(record.calls),
    record.failures,
    percent(record.rate),
    record.backtracks,
  ]);
  const callouts = shown.filter(({ unreliable }) => unreliable).map(unreliableToolText);
  return blocks(
    rows.length > 0 && table(["Tool", "Calls", "Failures", "Rate", "Backtracks"], rows),
    moreRows(troubled.length, "tool"),
    sound.length > 0 && `Never failed: ${firstFew(sound, MAX_ROWS)}.`,
    callouts.length ? bullets(callouts) : "No tool failed in more than 20% of its calls.",
    !session.reported &&
      "Probes and refused, blocked, interrupted or cancelled calls are not failures." +
        (notRetried.length ? ` Failures in no backtrack: ${firstFew(citesOf(notRetried), 5)}.` : ""),
  );
}

function unreliableToolText(record: ToolStats): string {
  const causes = [...groupBy(record.failed, faultOfCall)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, 3)
    .map(([fault, calls]) => `${ADVICE[fault].short} (${firstFew(citesOf(calls), 2)})`);
  const likely = causes.length ? ` Likely causes: ${causes.join("; ")}.` : "";
  return `**${toolName(record)}** is over 20%, with ${record.failures} of ${count(record.calls, "call")} failing.${likely}`;
}

function backtrackTable(session: Session, backtracks: Backtrack[]): string {
  return table(
    ["No.", "Type", "Tool", "File or command", "Attempts", "Duration", "Time", "Citation"],
    backtracks.map((backtrack) => {
      const { number, type, attempts, file, tries, activeMs, last } = backtrack;
      const [first] = attempts;
      // A call with malformed input names nothing.
      const named = tries.map((call) => call.command ?? call.subject).find(Boolean);
      const aim = file ? pathCode(session, file) : code(gistOf(named ?? ""), MAX_AIM_TEXT);
      const times =
        first.at > 0
          ? [duration(activeMs), `${timeText(first.at, session.startedAt)}–${timeText(last.endedAt, first.at)}`]
          : ["not recorded", "not recorded"];
      return [number, type, toolName(first), aim, tries.length, ...times, citeOf(backtrack)];
    }),
  );
}

/** The time of day, with the date where it differs from that of `known`. */
function timeText(at: number, known: number): string {
  return day(at) === day(known) ? clock(at) : `${day(at)} ${clock(at)}`;
}

/** For more backtracks than `backtrackTable` has room for. */
function narrowBacktrackTable(backtracks: Backtrack[]): string {
  return table(
    ["No.", "Type", "Attempts", "Citation"],
    backtracks.map(({ number, type, tries, attempts }) => [number, type, tries.length, attempts[0].cite]),
  );
}
