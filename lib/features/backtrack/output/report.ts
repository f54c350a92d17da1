import { isMostlyUnread } from "../../../clients/reader.ts";
import type { Target } from "../../../clients/target.ts";
import { blocks, DATA_NOTICE, fitsBudget, largestThatFits } from "../../../output/markdown.ts";
import { coverageLine, sessionLine, targetWord } from "../../../output/session-frame.ts";
import { shortId } from "../../../session/query.ts";
import { count } from "../../../util/format.ts";
import type { Comparison } from "../comparison.ts";
import { historyGap, seenElsewhere, usualRateText } from "../comparison.ts";
import type { Episode } from "../explain/episode.ts";
import type { BacktrackReport } from "../explain/report.ts";
import { CLOSING_NOTE, DURATION_NOTE } from "./advice.ts";
import { checklistText } from "./checklist.ts";
import { detailOf } from "./details.ts";
import { cleanSummaryOf, hotFilesText, severityText, summaryOf, toolsText } from "./figures.ts";
import { openingOf } from "./opening.ts";
import { backtrackTable, narrowBacktrackTable } from "./table.ts";
import { timelineOf } from "./timeline.ts";

/** More than ever fit the budget. */
const MOST_DETAILED = 30;
/** The table narrows before the detail of this many is given up. */
const LEAST_DETAILED = 3;

export interface Subject {
  report: BacktrackReport;
  target: Target;
  history: Comparison;
}

interface Detail {
  episode: Episode;
  text: string;
  timeline: string;
}

export function backtrackMarkdown(subject: Subject): string {
  const { report, history } = subject;
  const { session, episodes, costliestFirst } = report;
  if (episodes.length === 0) return cleanReport(subject);
  const severity = isMostlyUnread(session)
    ? "Not rated: too little of this transcript was understood."
    : [severityText(report), !report.loose && usualRateText(history)].filter(Boolean).join(" ");
  const head = blocks(
    openingOf(report),
    heading(subject),
    "## Summary",
    summaryOf(report),
    "## Severity Assessment",
    severity,
  );
  const figures = blocks("## Hot Files", hotFilesText(report), "## Tool Reliability", toolsText(report));
  const checklist = checklistText(report);
  const table = blocks(backtrackTable(session, episodes), DURATION_NOTE);
  const details = detailsOf(subject, costliestFirst, head + table + figures + checklist);

  const whole = (rows: string, detailed: number, rowsLeftOut = 0): string => {
    const shown = details.slice(0, detailed).sort((a, b) => a.episode.number - b.episode.number);
    return blocks(
      head,
      "## Backtrack Details",
      rows,
      ...shown.map(({ text }) => text),
      figures,
      "## Timeline Context",
      ...shown.map(({ timeline }) => timeline),
      "## Prevention Checklist",
      checklist,
      CLOSING_NOTE,
      coverageLine(session.coverage, [
        rowsLeftOut > 0 && `The last ${count(rowsLeftOut, "row")} did not fit; \`--json\` has every backtrack.`,
        leftOutText(report, costliestFirst.slice(detailed)),
        historyGap(history),
      ]),
    );
  };
  const least = Math.min(LEAST_DETAILED, details.length);
  if (fitsBudget(whole(table, least))) return largestThatFits(details.length, (shown) => whole(table, shown));
  return largestThatFits(episodes.length, (shown) =>
    whole(narrowBacktrackTable(episodes.slice(0, shown)), least, episodes.length - shown),
  );
}

/** The detail and timeline of the chosen backtracks alone. */
export function detailsMarkdown(subject: Subject, chosen: Episode[]): string {
  const { report } = subject;
  const details = detailsOf(subject, chosen);
  return largestThatFits(details.length, (shown) =>
    blocks(
      heading(subject),
      backtrackTable(report.session, chosen.slice(0, shown)),
      ...details.slice(0, shown).flatMap(({ text, timeline }) => [text, timeline]),
      coverageLine(report.session.coverage, [leftOutText(report, chosen.slice(shown))]),
    ),
  );
}

/** Of the first episodes, until they are more than fits beside the `rest` of the report. */
function detailsOf({ report, history }: Subject, episodes: Episode[], rest = ""): Detail[] {
  const details: Detail[] = [];
  let all = rest;
  for (const episode of episodes.slice(0, MOST_DETAILED)) {
    if (details.length >= LEAST_DETAILED && !fitsBudget(all)) break;
    const text = detailOf(report, episode, seenElsewhere(history, episode.attempts));
    const timeline = timelineOf(report.session, episode);
    details.push({ episode, text, timeline });
    all += text + timeline;
  }
  return details;
}

function leftOutText({ session, loose }: BacktrackReport, rest: Episode[]): string | undefined {
  if (rest.length === 0) return undefined;
  const numbers = rest.slice(0, MOST_DETAILED).map(({ number }) => number);
  const command = `afteraction backtrack ${targetWord(session)}${loose ? " --loose" : ""} --detail ${numbers.join(",")}`;
  return `The detail of ${count(rest.length, "more backtrack")} did not fit: \`${command}\` shows the next.`;
}

function heading({ report: { session, loose }, target }: Subject): string {
  return blocks(
    `# Backtrack Analysis: ${shortId(session).replace(/[^\w-]/g, "_")}`,
    sessionLine(target),
    session.imported &&
      "**The detections are clens's**, since the transcript is gone. They were not checked against the evidence.",
    loose &&
      !session.imported &&
      "**These are the classic rules, unfiltered.** About half of what they report is no backtrack.",
    DATA_NOTICE,
  );
}

function cleanReport(subject: Subject): string {
  const { report } = subject;
  const { session } = report;
  const verdict = isMostlyUnread(session)
    ? "**No verdict:** too little of this transcript was understood to say whether it has backtracks."
    : report.totals.calls
      ? "**No backtracks were found.**"
      : "**No backtracks were found:** this session holds no tool calls.";
  return blocks(openingOf(report), heading(subject), verdict, cleanSummaryOf(report), coverageLine(session.coverage));
}
