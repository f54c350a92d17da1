// The picture of a project: what is most worth changing, and then each kind of finding over its sessions.
import { basename } from "node:path";
import { costText } from "../../../output/cost.ts";
import { totalTokens } from "../../../session/cost.ts";
import { count, day, number } from "../../../util/format.ts";
import type { Review, Standing } from "../../lessons/verdict/review.ts";
import { closing } from "../../patterns/markdown.ts";
import { priorityText } from "../../patterns/opening.ts";
import { RANKING } from "../../patterns/priorities.ts";
import type { PatternReport } from "../../patterns/report.ts";
import { progressMarkdown } from "../../patterns/sections.ts";
import { type Content, dotted, html, prose } from "../html.ts";
import { countFigure, type Figure, pageText } from "../page.ts";
import { columnsOf } from "./columns.ts";
import { evidenceFor, type SessionOpener } from "./evidence.ts";
import { problemsSection, themesSection, topicIdOf, uncheckedSection } from "./findings.ts";
import { landingLines, lessonsSection } from "./lessons.ts";
import { type Audit, rulesSection } from "./rules.ts";
import { sectionCard, topicProse } from "./section.ts";
import { spendSection } from "./spend.ts";
import { type Section, statusPill, type Topic } from "./topic.ts";

interface Project {
  report: PatternReport;
  /** Absent if it needs the themes and they cannot be read. */
  review?: Review;
  audit?: Audit;
  /** Which of the remembered files cannot be read. */
  unreadable?: { themes?: boolean; audit?: boolean };
}

export function projectPage({ report, review, audit, unreadable }: Project, open: SessionOpener): string {
  const { checkout, sessions } = report;
  const columns = columnsOf(sessions);
  const times = sessions
    .flatMap(({ startedAt, endedAt }) => [startedAt, endedAt])
    .filter(Boolean)
    .sort((a, b) => a - b);
  const days = new Set([...times.slice(0, 1), ...times.slice(-1)].map(day));
  const sections = [
    review ? lessonsSection(review, columns) : leftOut({ title: "Lessons, and whether they worked" }, "themes"),
    unreadable?.themes ? leftOut(themesSection(report), "themes") : themesSection(report),
    uncheckedSection(report),
    unreadable?.audit ? leftOut(rulesSection(audit), "audit") : rulesSection(audit),
    problemsSection(report),
    spendSection(report),
  ].sort((a, b) => Number(a.topics.length === 0) - Number(b.topics.length === 0));
  const topics = sections.flatMap((section) => section.topics);
  const evidence = evidenceFor(topics, open);
  const drawing = { columns, evidence, landings: review ? landingLines(review, columns) : [] };
  const cut = [
    evidence.leftOut > 0 &&
      `The exchange is left out for ${count(evidence.leftOut, "example")}, to keep the file small.`,
  ];
  return pageText({
    title: `What keeps going wrong in ${basename(checkout)}`,
    subtitle: dotted([...days].join(" to "), "Each session is a column. Click a row or a dot for its evidence."),
    figures: figuresOf(report, review?.standings ?? []),
    main: html`<p class="notice"><strong>This page quotes your messages</strong>, with commands, paths and code. Known kinds
        of secret are redacted. Read it before you share it.</p>
      ${priorities(report, topics)}${progress(report)}
      ${sections.map((section) => sectionCard(section, drawing))}${evidence.template}`,
    coverage: prose(closing(report, cut)),
    styles: ["project.css", "exchange.css"],
    scripts: ["exchange.js", "project.js"],
  });
}

function leftOut({ title }: { title: string }, file: string): Section {
  return { title, lead: `Left out, since the project's ${file} file cannot be read.`, topics: [] };
}

function figuresOf({ sessions, totals, patterns, spend }: PatternReport, standings: Standing[]): Figure[] {
  const ongoing = patterns.filter(({ status }) => status === "ongoing").length;
  const working = standings.filter(({ verdict }) => verdict.name === "working").length;
  const lessons: Figure = {
    value: `${number(working)} of ${number(standings.length)}`,
    label: "lessons working",
    tone: working ? "good" : undefined,
  };
  return [
    { value: number(sessions.length), label: `${sessions.length === 1 ? "session" : "sessions"} with work` },
    ...(totalTokens(spend.total) ? [{ value: costText(spend.total), label: "spent" }] : []),
    countFigure(totals.backtracks, "backtrack"),
    countFigure(patterns.length, "recurring problem", "backtrack"),
    { value: number(ongoing), label: "of them ongoing", tone: ongoing ? "failed" : undefined },
    ...(standings.length ? [lessons] : []),
  ];
}

function priorities(report: PatternReport, topics: Topic[]): Content {
  const cards = report.priorities.map((priority) => {
    const { title, count: counted, cost, quote, fix } = priorityText(report, priority);
    const topic = topics.find(({ id }) => id === topicIdOf(report, priority));
    return (
      topic &&
      html`<li class="card">
        <h3>${prose(title)}</h3>
        <p class="quiet">${prose([counted, cost].filter(Boolean).join(". "))}.</p>
        ${quote && html`<blockquote>${topicProse(quote, topic)}</blockquote>`}
        <p class="fix"><strong>Fix:</strong> ${prose(fix)}</p>
        <p class="last"><a href="#${topic.id}">See the evidence</a>${statusPill(priority)}</p>
      </li>`
    );
  });
  return (
    cards.length > 0 &&
    html`<section class="priorities"><h2>Most worth changing</h2><ol>${cards}</ol>
      ${cards.length > 1 && html`<p class="quiet">${RANKING}</p>`}
    </section>`
  );
}

/** Only where there is enough to compare. */
function progress(report: PatternReport): Content {
  const { byMonth, byModel } = report.progress;
  const markdown = byMonth.measures.length + byModel.measures.length > 0 && progressMarkdown(report);
  return (
    markdown &&
    html`<section class="card lead"><h2>Is it getting better?</h2>${prose(markdown.replace(/^#.*/, ""))}</section>`
  );
}
