// The report's short sections: progress, themes, costs, and the list that stands for the details in a brief report.
import { costText } from "../../output/cost.ts";
import { blocks, bullets, code, table } from "../../output/markdown.ts";
import { isPriced, totalTokens } from "../../session/cost.ts";
import { count, day, duration, number } from "../../util/format.ts";
import { COST_CAVEAT } from "../said/describe.ts";
import { MAX_THEME_NAME } from "../said/memory.ts";
import type { CountedTheme } from "../said/themes.ts";
import { avoidableText } from "../spend/describe.ts";
import { firesText, uncheckedMarkdown } from "../unchecked/markdown.ts";
import { CHECKS, type UncheckedKind } from "../unchecked/report.ts";
import { NOW } from "./describe.ts";
import { subjectText, themeQuote } from "./opening.ts";
import { isWorthARule, isWorthChanging, lessonFor, type Subject } from "./priorities.ts";
import { type Contrast, ENOUGH_SESSIONS, type Measure, MONTH_DAYS, type Rate } from "./progress.ts";
import type { PatternReport } from "./report.ts";

const MAX_THEMES = 40;
const MAX_QUOTED = 16;
const MAX_QUOTE = 110;
const MAX_FAILURES = 3;

const MEASURED: Record<Measure, string> = {
  corrections: "corrections, reminders and work sent back per 100 messages",
  backtracks: "backtracks per 100 calls",
};
const FIX_NAMES = { rule: "rule", command: "command", guard: "rule or guard" };
const OVER_TIME = { lower: "better", higher: "worse", unclear: "no clear change" };
const OF_MODELS = { lower: "fewer with the second", higher: "fewer with the first", unclear: "no clear difference" };

export function progressMarkdown({ progress: { byMonth, byModel }, sessions }: PatternReport): string | false {
  const [before, latest] = byMonth.sides.map(({ name, sessions }) => `${name} (${count(sessions, "session")})`);
  const models = byModel.sides.map(({ name, sessions }) => `${code(name)} (${count(sessions, "session")})`);
  const months = byMonth.measures.length
    ? `${before}, then ${latest}: ${measuresText(byMonth, ", then", OVER_TIME)}.`
    : `Months are not compared: that takes ${ENOUGH_SESSIONS} sessions in the latest ${MONTH_DAYS} days of work and ${ENOUGH_SESSIONS} in the ${MONTH_DAYS} before.`;
  const ofModels = byModel.measures.length
    ? `${models.join(" against ")}, on different tasks: ${measuresText(byModel, " against", OF_MODELS)}.`
    : `Models are not compared: that takes two with ${ENOUGH_SESSIONS} sessions each.`;
  return sessions.length > 1 && blocks("## Is it getting better?", bullets([months, ofModels]));
}

function measuresText({ measures }: Contrast, joint: string, verdicts: typeof OVER_TIME): string {
  const per100 = ({ times, outOf }: Rate): string => ((100 * times) / outOf).toFixed(1);
  return measures
    .map(
      ({ measure, rates, change }) =>
        `${MEASURED[measure]} ${rates.map(per100).join(`${joint} `)} (${verdicts[change]})`,
    )
    .join("; ");
}

export function themesMarkdown(report: PatternReport, { quotes }: { quotes: boolean }): string | false {
  const recurring = report.themes.filter(({ sessions }) => sessions.length > 1);
  const rows = recurring.slice(0, MAX_THEMES).map((theme, rank) => {
    const quote = rank < MAX_QUOTED ? themeQuote(theme, MAX_QUOTE) : undefined;
    return [...themeCells(report, theme), ...(quotes ? [quote ?? ""] : [])];
  });
  const others = report.themes.length - rows.length;
  const notes = [
    "Sessions are out of all in which you typed, with work or without.",
    recurring.some(({ unchecked }) => unchecked > 0) && "With ≥, some were not sorted for that theme.",
    COST_CAVEAT,
    others > 0 && `\`afteraction tally\` lists ${count(others, "rarer theme")} too.`,
  ];
  const header = [
    "Theme",
    "Kind",
    "Sessions",
    "Times",
    "Its turns",
    "Now",
    "Fix",
    ...(quotes ? ["As you put it"] : []),
  ];
  return rows.length > 0 && blocks("## What you keep saying", table(header, rows), notes.filter(Boolean).join(" "));
}

function themeCells({ lessons, said }: PatternReport, theme: CountedTheme): string[] {
  const { name, kind = "", sessions, outOf, unchecked, occurrences, ms, spend, status, fix } = theme;
  const lesson = lessonFor({ source: "theme", theme }, lessons, said);
  return [
    code(name, MAX_THEME_NAME),
    kind,
    `${unchecked > 0 ? "≥" : ""}${number(sessions.length)} of ${number(outOf)}`,
    number(occurrences.length),
    totalTokens(spend) > 0 ? `${duration(ms)}, ${costText(spend)}` : "",
    NOW[status],
    lesson ? "has a lesson" : FIX_NAMES[fix],
  ];
}

export function checksMarkdown({ unchecked, priorities, lessons, said }: PatternReport): string | undefined {
  const inPlaceOfGuard = (check: UncheckedKind): string | undefined => {
    const lesson = lessonFor({ source: "unchecked", check }, lessons, said);
    if (lesson)
      return `The lesson ${code(lesson.id)} of ${day(lesson.landedAt)} is about ${CHECKS[check.check]}: \`/lessons\` says whether it works.`;
    const leads = priorities.some((one) => one.source === "unchecked" && one.check === check);
    return leads ? `The guard above ${firesText(check)}.` : undefined;
  };
  return unchecked && uncheckedMarkdown(unchecked, inPlaceOfGuard);
}

export function costsMarkdown({ costs, spend: { total } }: PatternReport): string | false {
  const lines = costs.filter(isWorthChanging).map((cost) => `${cost.title}: ${avoidableText(cost, total)}.`);
  return (
    lines.length > 0 &&
    blocks(
      "## Where money and time went",
      `These sessions took ${costText(total)}${isPriced(total) ? " if paid by the token" : ""}. A change would save only a part of what follows; \`afteraction spend\` has the cases and what avoids them.`,
      bullets(lines),
    )
  );
}

/** What did not lead the report and is no theme, a line each. */
export function restMarkdown(report: PatternReport): string | false {
  const { unchecked, costs, patterns, priorities } = report;
  const ongoing = patterns.filter((pattern) => pattern.status === "ongoing" && isWorthARule(pattern, report.sessions));
  const subjects: Subject[] = [
    ...(unchecked?.kinds ?? [])
      .filter(({ sessions }) => sessions > 1)
      .slice(0, 1)
      .map((check) => ({ source: "unchecked" as const, check })),
    ...costs
      .filter(isWorthChanging)
      .slice(0, 1)
      .map((cost) => ({ source: "cost" as const, cost })),
    ...ongoing.slice(0, MAX_FAILURES).map((pattern) => ({ source: "pattern" as const, pattern })),
  ];
  const leading = new Set(priorities.map((priority) => subjectText(report, priority).title));
  const lines = subjects.flatMap((subject) => {
    const { id, title, count: counted, cost } = subjectText(report, subject);
    const name = subject.source === "pattern" ? `${title} (id ${id})` : title;
    return leading.has(title) ? [] : `${name}: ${[counted, cost].filter(Boolean).join(". ")}.`;
  });
  return lines.length > 0 && blocks("## Also", bullets(lines));
}
