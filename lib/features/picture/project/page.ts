// The picture of a project: recurring problems over its sessions, and the lessons that were meant to end them.
import { basename } from "node:path";
import { count, day, number } from "../../../util/format.ts";
import { NO_EXPERIMENT } from "../../lessons/verdict/markdown.ts";
import type { Review } from "../../lessons/verdict/review.ts";
import { closing } from "../../patterns/markdown.ts";
import type { PatternReport } from "../../patterns/report.ts";
import { type Content, dotted, html } from "../markup.ts";
import { type Figure, pageText, tally } from "../page.ts";
import { prose } from "../prose.ts";
import { icon } from "../shapes.ts";
import { type Columns, columnsOf, dayTicks, sessionBars } from "./columns.ts";
import { cells, endedLessonRow, lessonRow, patternRow } from "./rows.ts";

const MAX_PATTERNS = 40;

export function projectPage(report: PatternReport, review: Review): string {
  const { checkout, sessions, patterns } = report;
  const { standings, ended, unreadable } = review;
  const columns = columnsOf(sessions);
  const dated = sessions.filter(({ startedAt }) => startedAt > 0);
  const days = new Set([dated[0], dated.at(-1)].flatMap((session) => (session ? day(session.startedAt) : [])));
  const lessons = [
    ...standings.map((standing) => lessonRow(standing, columns)),
    ...ended.map((lesson) => endedLessonRow(lesson, columns)),
  ];
  const problems = patterns.slice(0, MAX_PATTERNS).map((pattern) => patternRow(report, pattern, columns));
  const cut = [
    patterns.length > MAX_PATTERNS &&
      `${count(patterns.length - MAX_PATTERNS, "lesser pattern")} left out; \`afteraction patterns --json\` has all.`,
    unreadable.length > 0 &&
      `${count(unreadable.length, "lesson file")} could not be read; \`afteraction lessons\` says why.`,
    standings.length > 0 && NO_EXPERIMENT,
  ];
  return pageText({
    title: `What keeps going wrong in ${basename(checkout)}`,
    subtitle: dotted(html`<code>${checkout}</code>`, [...days].join(" to ")),
    figures: figuresOf(report, review),
    main: html`<section class="card" aria-label="Problems and lessons over time">
      <div class="toolbar"><ul class="legend">${legend(standings.length > 0)}</ul><span class="quiet">Open a row for its evidence</span></div>
      <div class="chart">
        <div class="row axis">${cells({ name: "", marks: dayTicks(columns) })}</div>
        <div class="row sessions">${cells({ name: "Sessions", facts: "A column each, in order; the height is its calls", marks: sessionBars(columns) })}</div>
        ${group("Lessons", lessons, "No lesson has landed yet. `/patterns` and `/retro` propose some.")}
        ${group("Recurring problems", problems, "No problem was seen in more than one session.")}
        <svg class="overlay" aria-hidden="true">${landings(review, columns)}</svg>
      </div>
    </section>`,
    coverage: prose(closing(report, cut)),
    styles: ["project.css"],
  });
}

function group(heading: string, rows: Content[], whenEmpty: string): Content {
  return html`<h2>${heading}</h2>${rows.length ? rows : html`<p class="none">${prose(whenEmpty)}</p>`}`;
}

function landings({ standings }: Review, { edgeAt }: Columns): Content {
  const edges = new Set(standings.map(({ lesson }) => edgeAt(Date.parse(lesson.landed))));
  return [...edges].map((x) => html`<line x1="${x}%" x2="${x}%" y2="100%"/>`);
}

function legend(hasLessons: boolean): Content {
  const entries = [
    [icon("step", "backtrack"), "wasted attempts"],
    [icon("dot", "backtrack"), "seen in a session; larger is more often"],
    hasLessons && [icon("lesson"), "lesson landed"],
    hasLessons && [icon("dot", "failed"), "happened again"],
    hasLessons && [icon("dot", "stopped"), "stopped by a guard"],
  ];
  return entries.map((entry) => entry && html`<li>${entry}</li>`);
}

function figuresOf({ sessions, totals, patterns }: PatternReport, { standings }: Review): Figure[] {
  const ongoing = patterns.filter(({ status }) => status === "ongoing").length;
  const working = standings.filter(({ verdict }) => verdict.name === "working").length;
  return [
    tally(sessions.length, "session"),
    tally(totals.backtracks, "backtrack"),
    tally(patterns.length, "recurring problem", "backtrack"),
    { value: number(ongoing), label: "still happening", tone: ongoing ? "failed" : undefined },
    standings.length
      ? {
          value: `${number(working)} of ${number(standings.length)}`,
          label: "lessons working",
          tone: working ? "good" : undefined,
        }
      : tally(0, "lesson"),
  ];
}
