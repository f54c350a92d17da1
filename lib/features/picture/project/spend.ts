// The section on money: by week or month, by session, and what a change of habit bears on.
import { costText, shareText } from "../../../output/cost.ts";
import { bullets } from "../../../output/markdown.ts";
import { isPriced, shareOf, sumSpends, totalTokens } from "../../../session/cost.ts";
import { count, duration, roughly } from "../../../util/format.ts";
import { subjectText } from "../../patterns/opening.ts";
import { isWorthChanging } from "../../patterns/priorities.ts";
import type { PatternReport } from "../../patterns/report.ts";
import type { AvoidableCost } from "../../spend/avoidable.ts";
import type { Slice, SpendReport, Stretch } from "../../spend/report.ts";
import { type Content, dotted, html, icon, pill, prose } from "../html.ts";
import { shortDay } from "./columns.ts";
import { topicIdOf } from "./findings.ts";
import type { Example, Section, Topic } from "./topic.ts";

const MAX_PERIODS = 12;
const COSTLIEST_TURNS = 10;

export function spendSection(report: PatternReport): Section {
  const { spend, costs } = report;
  const { total, activeMs } = spend;
  const title = "Where the money and time went";
  if (totalTokens(total) === 0) return { title, lead: "No token usage is recorded.", topics: [] };
  const basis = total.recorded ? "going by the client's own totals" : "at API prices, whatever your plan charges";
  return {
    title,
    lead: `These sessions took ${duration(activeMs)} of active time and ${costText(total)}${total.usd ? `, ${basis}` : ""}.`,
    chart: periodChart(spend),
    legend: [[icon("step", "good"), "a session, as high as its cost"]],
    topics: [
      sessionsTopic(spend),
      turnsTopic(spend),
      ...costs.filter(isWorthChanging).map((cost) => costTopic(report, cost)),
    ],
  };
}

function periodChart({ byWeek, byMonth, total }: SpendReport): Content {
  const weeks = withQuietOnes(byWeek, (date) => date.setUTCDate(date.getUTCDate() + 7));
  const isWeekly = weeks.length <= MAX_PERIODS;
  const all = isWeekly ? weeks : withQuietOnes(byMonth, (date) => date.setUTCMonth(date.getUTCMonth() + 1));
  const periods = all.slice(-MAX_PERIODS);
  const most = Math.max(...periods.map(({ slice }) => (slice ? shareOf(slice.spend, total) : 0)));
  const bars = periods.map(({ name, slice }) => {
    const height = slice ? Math.max(1.5, (100 * shareOf(slice.spend, total)) / most || 0) : 0;
    return html`<li>
      <svg aria-hidden="true"><rect class="bar good" width="100%" y="${100 - height}%" height="${height}%"/></svg>
      <strong>${slice ? costText(slice.spend) : "–"}</strong>
      <span>${isWeekly ? `week of ${shortDay(name)}` : name}</span><span>${count(slice?.sessions ?? 0, "session")}</span>
    </li>`;
  });
  return periods.length > 1 && html`<ol class="periods" aria-label="Spend over time">${bars}</ol>`;
}

/** Every period from the first slice to the last. `advance` moves a date on by one. */
function withQuietOnes(slices: Slice[], advance: (date: Date) => void): { name: string; slice?: Slice }[] {
  const [first = "", last = ""] = [slices[0]?.name, slices.at(-1)?.name];
  const periods = [];
  for (const date = new Date(first); date <= new Date(last); advance(date)) {
    const name = date.toISOString().slice(0, first.length);
    periods.push({ name, slice: slices.find((slice) => slice.name === name) });
  }
  return periods;
}

function stretchExample({ session, cite, at, spend, activeMs, context }: Stretch): Example {
  const says = dotted(costText(spend), duration(activeMs), context > 0 && `context up to ${roughly(context)}`);
  return { session: session.id, cite: cite ?? `#${session.spend?.blocks[0]?.turn ?? 1}`, at, says, tone: "good" };
}

function sessionsTopic({ sessions, total }: SpendReport): Topic {
  const [costliest] = sessions;
  const most = (costliest && shareOf(costliest.spend, total)) || 1;
  return {
    id: "sessions",
    name: "Each session",
    facts: costliest && `The costliest took ${costText(costliest.spend, total)}`,
    marks: [],
    about: "The costliest first, each with how it began.",
    examples: sessions.map((one) => ({ ...stretchExample(one), height: shareOf(one.spend, total) / most })),
  };
}

function turnsTopic({ turns, total }: SpendReport): Topic {
  const costliest = turns.slice(0, COSTLIEST_TURNS);
  return {
    id: "turns",
    name: "The costliest turns",
    facts: `${count(costliest.length, "turn")} took ${costText(sumSpends(costliest.map(({ spend }) => spend)), total)}`,
    about: "Each with the subagents that it started, the costliest first.",
    examples: costliest.map(stretchExample),
  };
}

function costTopic(report: PatternReport, cost: AvoidableCost): Topic {
  const subject = { source: "cost", cost } as const;
  const text = subjectText(report, subject);
  const { waitedMs, spend, share, cases } = cost;
  return {
    id: topicIdOf(report, subject),
    name: prose(text.title),
    facts: dotted(text.count, waitedMs > 0 ? `waited ${duration(waitedMs)}` : costText(spend)),
    state:
      share > 0 &&
      pill(
        "backtrack",
        `${shareText(share)} of ${isPriced(spend) && isPriced(report.spend.total) ? "the spend" : "the tokens"}`,
      ),
    about: bullets([`${text.cost}.`, `**Fix:** ${text.fix}`]),
    examples: cases.map(({ session, cite, at, what }) => ({
      session: session.id,
      cite,
      at,
      says: what,
      tone: "backtrack",
    })),
  };
}
