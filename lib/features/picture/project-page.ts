// The picture of a project: recurring problems over its sessions, and the lessons that were meant to end them.
import { basename } from "node:path";
import { groupBy, sumOf } from "../../util/collections.ts";
import { count, day, dayAndTime, number } from "../../util/format.ts";
import type { Lesson } from "../lessons/lesson.ts";
import type { Verdict } from "../lessons/verdict/decide.ts";
import { endedLine, lessonFacts, NO_EXPERIMENT, verdictReason } from "../lessons/verdict/markdown.ts";
import type { FirstHit, Review, Standing } from "../lessons/verdict/review.ts";
import { examplesOf, headlineOf } from "../patterns/describe.ts";
import type { PatternSession } from "../patterns/facts.ts";
import { closing, entryMarkdown, lossText, NOW } from "../patterns/markdown.ts";
import type { PatternReport, ReportedPattern } from "../patterns/report.ts";
import { across, type Content, dotted, html, icon, legendItems, marker, pill, prose } from "./html.ts";
import { countFigure, type Figure, pageText } from "./page.ts";

const MAX_PATTERNS = 40;

/** In percent: the room kept at each end for a lesson's flag, and the widest bar. */
const MARGIN = 2;
const WIDEST_BAR = 2.4;
const TICKS = 5;

/** The time axis. Each session gets a column of the same width, since a problem can only recur in a session. */
interface Columns {
  /** Oldest first. */
  sessions: PatternSession[];
  width: number;
  centreOf(sessionId: string): number | undefined;
  /** Between the sessions that began before a moment and those that began after it. */
  edgeAt(at: number): number;
}

const MAX_EXAMPLES = 6;
const MAX_HEADLINE = 200;
const SMALLEST_DOT = 5;
const LARGEST_DOT = 9;

const VERDICT_TONES: Partial<Record<Verdict["name"], string>> = { working: "good", "not working": "failed" };
const STATUS_TONES: Record<ReportedPattern["status"], string> = { ongoing: "failed", unclear: "run", stopped: "good" };

interface Cells {
  name: Content;
  facts?: Content;
  marks: Content;
  state?: Content;
}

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
    scripts: [],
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
  return legendItems([
    [icon("step", "backtrack"), "wasted attempts"],
    [icon("dot", "backtrack"), "seen in a session; larger is more often"],
    hasLessons && [icon("lesson"), "lesson landed"],
    hasLessons && [icon("dot", "failed"), "happened again"],
    hasLessons && [icon("dot", "stopped"), "stopped by a guard"],
  ]);
}

function figuresOf({ sessions, totals, patterns }: PatternReport, { standings }: Review): Figure[] {
  const ongoing = patterns.filter(({ status }) => status === "ongoing").length;
  const working = standings.filter(({ verdict }) => verdict.name === "working").length;
  return [
    countFigure(sessions.length, "session"),
    countFigure(totals.backtracks, "backtrack"),
    countFigure(patterns.length, "recurring problem", "backtrack"),
    { value: number(ongoing), label: "still happening", tone: ongoing ? "failed" : undefined },
    standings.length
      ? {
          value: `${number(working)} of ${number(standings.length)}`,
          label: "lessons working",
          tone: working ? "good" : undefined,
        }
      : countFigure(0, "lesson"),
  ];
}

function columnsOf(sessions: PatternSession[]): Columns {
  const width = (100 - 2 * MARGIN) / (sessions.length || 1);
  const centres = new Map(sessions.map(({ id }, index) => [id, MARGIN + (index + 0.5) * width]));
  return {
    sessions,
    width,
    centreOf: (id) => centres.get(id),
    edgeAt: (at) => MARGIN + sessions.filter(({ startedAt }) => startedAt < at).length * width,
  };
}

/** The days of the first session, the last, and a few evenly spread between them. */
function dayTicks({ sessions, centreOf }: Columns): Content {
  const spread = Array.from({ length: TICKS }, (_, tick) => Math.round((tick / (TICKS - 1)) * (sessions.length - 1)));
  return [...new Set(spread)].map((index) => {
    const session = sessions[index];
    if (!session?.startedAt) return false;
    const x = centreOf(session.id);
    return html`<text x="${x}%" y="60%" text-anchor="middle">${day(session.startedAt)}</text>
      <line class="tick" x1="${x}%" x2="${x}%" y1="78%" y2="100%"/>`;
  });
}

/** A bar for each session, as high as its calls, with those wasted in backtracks at its foot. */
function sessionBars({ sessions, width, centreOf }: Columns): Content {
  const callsIn = ({ turns }: PatternSession): number => sumOf(turns, ({ calls }) => calls);
  const most = sessions.reduce((most, session) => Math.max(most, callsIn(session)), 1);
  const half = Math.min(WIDEST_BAR, width * 0.7) / 2;
  return sessions.map((session) => {
    const calls = callsIn(session);
    const wasted = sumOf(session.turns, ({ wastedCalls }) => wastedCalls);
    const x = centreOf(session.id) ?? 0;
    const bar = (tone: string, value: number): Content => {
      const height = Math.max(2, (value / most) * 90);
      return html`<rect class="bar ${tone}" ${across({ from: x - half, to: x + half })} y="${100 - height}%" height="${height}%"/>`;
    };
    return html`<g><title>${sessionLabel(session)}: ${count(calls, "call")}, ${count(wasted, "wasted attempt")}</title>
      ${bar("other", calls)}${wasted > 0 && bar("backtrack", wasted)}
    </g>`;
  });
}

function sessionLabel({ id, startedAt }: PatternSession): string {
  return `${dayAndTime(startedAt)}, session ${id}`;
}

function cells({ name, facts, marks, state }: Cells): Content {
  return html`<span class="name"><span>${name}</span><small>${facts}</small></span>
    <svg class="plot" aria-hidden="true">${marks}</svg><span class="state">${state}</span>`;
}

/** A row of the chart, which opens to show its evidence. */
function row(head: Cells, markdown: string): Content {
  return html`<details><summary class="row">${cells(head)}</summary><div class="evidence">${prose(markdown)}</div></details>`;
}

function track(tone: string, from: number, to: number): Content {
  return html`<line class="track ${tone}" x1="${from}%" x2="${to}%" y1="50%" y2="50%"/>`;
}

function dot(tone: string, x: number | undefined, times: number, tooltip: string): Content {
  const radius = Math.min(LARGEST_DOT, SMALLEST_DOT * Math.cbrt(times));
  return (
    x !== undefined &&
    html`<circle class="dot ${tone}" cx="${x}%" cy="50%" r="${radius}"><title>${tooltip}</title></circle>`
  );
}

function patternRow(report: PatternReport, pattern: ReportedPattern, { centreOf }: Columns): Content {
  const { occurrences, sessions, status } = pattern;
  const dots = [...groupBy(occurrences, ({ session }) => session)].map(([session, { length }]) =>
    dot("backtrack", centreOf(session.id), length, `${sessionLabel(session)}: ${count(length, "time")}`),
  );
  const loss = lossText(pattern);
  const entry = entryMarkdown(report, pattern, examplesOf(pattern, MAX_EXAMPLES));
  return row(
    {
      name: prose(headlineOf(pattern, MAX_HEADLINE)),
      facts: dotted(count(sessions.length, "session"), count(occurrences.length, "time"), loss && `lost ${loss}`),
      marks: [track("", 0, 100), dots],
      state: pill(STATUS_TONES[status], NOW[status]),
    },
    entry.replace(/^#.*/, ""),
  );
}

function lessonRow(standing: Standing, { centreOf, edgeAt }: Columns): Content {
  const { lesson, verdict, relapses, stopped } = standing;
  const tone = VERDICT_TONES[verdict.name] ?? "run";
  const x = edgeAt(Date.parse(lesson.landed));
  const dots = (occurrences: FirstHit[], look: string, what: string): Content =>
    occurrences.map(({ session, cite, times }) =>
      dot(look, centreOf(session), times, `${what} in session ${session} at ${cite} (×${number(times)})`),
    );
  return row(
    {
      name: lesson.summary,
      facts: dotted(landedText(lesson), verdictReason(standing)),
      marks: [
        track(tone, x, 100),
        dots(stopped, "stopped", "Stopped by its guard"),
        dots(relapses, "failed", "Happened again"),
        marker("lesson", x, landedText(lesson)),
      ],
      state: pill(tone, verdict.name),
    },
    lessonFacts(standing, MAX_EXAMPLES),
  );
}

function endedLessonRow(lesson: Lesson, { edgeAt }: Columns): Content {
  const [from = 0, to = 0] = [lesson.landed, lesson.ended?.time ?? lesson.landed].map((time) =>
    edgeAt(Date.parse(time)),
  );
  const marks = [track("other", from, to), marker("lesson", from, landedText(lesson), "other")];
  return row(
    { name: lesson.summary, facts: landedText(lesson), marks, state: pill("run", "no longer in force") },
    endedLine(lesson),
  );
}

function landedText({ landed }: Lesson): string {
  return `Landed ${day(Date.parse(landed))}`;
}
