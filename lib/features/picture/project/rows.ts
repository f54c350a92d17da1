// One row of the project's chart for each recurring problem and each lesson. A row opens to show its evidence.

import { groupBy } from "../../../util/collections.ts";
import { count, day, number } from "../../../util/format.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import type { Verdict } from "../../lessons/verdict/decide.ts";
import { endedLine, lessonFacts, verdictReason } from "../../lessons/verdict/markdown.ts";
import type { Occurrence, Standing } from "../../lessons/verdict/review.ts";
import { examplesOf, headlineOf } from "../../patterns/describe.ts";
import { entryMarkdown, lossText, NOW } from "../../patterns/markdown.ts";
import type { PatternReport, ReportedPattern } from "../../patterns/report.ts";
import { type Content, dotted, html } from "../markup.ts";
import { prose } from "../prose.ts";
import { marker } from "../shapes.ts";
import { type Columns, sessionLabel } from "./columns.ts";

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

export function cells({ name, facts, marks, state }: Cells): Content {
  return html`<span class="name"><span>${name}</span><small>${facts}</small></span>
    <svg class="plot" aria-hidden="true">${marks}</svg><span class="state">${state}</span>`;
}

function row(head: Cells, markdown: string): Content {
  return html`<details><summary class="row">${cells(head)}</summary><div class="evidence">${prose(markdown)}</div></details>`;
}

function pill(tone: string, words: string): Content {
  return html`<span class="pill ${tone}">${words}</span>`;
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

export function patternRow(report: PatternReport, pattern: ReportedPattern, { centreOf }: Columns): Content {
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

export function lessonRow(standing: Standing, { centreOf, edgeAt }: Columns): Content {
  const { lesson, verdict, relapses, stopped } = standing;
  const tone = VERDICT_TONES[verdict.name] ?? "run";
  const x = edgeAt(Date.parse(lesson.landed));
  const dots = (occurrences: Occurrence[], look: string, what: string): Content =>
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

export function endedLessonRow(lesson: Lesson, { edgeAt }: Columns): Content {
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
