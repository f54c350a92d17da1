// The report's short sections: progress, checks, costs, and the list that stands for the details in a brief report.
import { costText } from "../../output/cost.ts";
import { blocks, bullets, code } from "../../output/markdown.ts";
import { isPriced } from "../../session/cost.ts";
import { count, day } from "../../util/format.ts";
import { avoidableText } from "../spend/describe.ts";
import { uncheckedMarkdown } from "../unchecked/markdown.ts";
import { CHECKS, type UncheckedKind } from "../unchecked/report.ts";
import { subjectText } from "./opening.ts";
import { isWorthARule, isWorthChanging, lessonFor, type Subject } from "./priorities.ts";
import { type Contrast, ENOUGH_SESSIONS, type Measure, MONTH_DAYS, type Rate } from "./progress.ts";
import type { PatternReport } from "./report.ts";

const MAX_FAILURES = 3;

const MEASURED: Record<Measure, string> = {
  corrections: "corrections, reminders and work sent back per 100 messages",
  backtracks: "backtracks per 100 calls",
};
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

export function checksMarkdown({ unchecked, priorities, lessons, said }: PatternReport): string | undefined {
  const inPlaceOfGuard = (check: UncheckedKind): string | undefined => {
    const lesson = lessonFor({ source: "unchecked", check }, lessons, said);
    if (lesson)
      return `The lesson ${code(lesson.id)} of ${day(lesson.landedAt)} is about ${CHECKS[check.check]}: \`/lessons\` says whether it works.`;
    const leads = priorities.some((one) => one.source === "unchecked" && one.check === check);
    return leads ? `The guard for ${CHECKS[check.check]} is above.` : undefined;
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
