// The section on lessons: where each landed, what it was made from, and whether the problem came back.
import { count, day, number } from "../../../util/format.ts";
import type { Lesson, Receipt } from "../../lessons/lesson.ts";
import type { Verdict } from "../../lessons/verdict/decide.ts";
import { endedLine, lessonFacts, NO_EXPERIMENT, verdictReason } from "../../lessons/verdict/markdown.ts";
import type { FirstHit, Review, Standing } from "../../lessons/verdict/review.ts";
import { type Content, dotted, html, icon, marker, pill } from "../html.ts";
import type { Columns } from "./columns.ts";
import { track } from "./section.ts";
import { type Example, latestFirst, type Section, type Topic } from "./topic.ts";

const MAX_FACTS = 6;
const VERDICT_TONES: Partial<Record<Verdict["name"], string>> = { working: "good", "not working": "failed" };

export function lessonsSection({ standings, ended, unreadable }: Review, columns: Columns): Section {
  const topics = [
    ...standings.map((standing) => lessonTopic(standing, columns)),
    ...ended.map((lesson) => endedTopic(lesson, columns)),
  ];
  const notes = [
    topics.length ? NO_EXPERIMENT : "No lesson has landed yet. `/patterns` and `/retro` propose some.",
    unreadable.length > 0 &&
      `${count(unreadable.length, "lesson file")} could not be read; \`afteraction lessons\` says why.`,
  ];
  return {
    title: "Lessons, and whether they worked",
    lead: notes.filter(Boolean).join(" "),
    legend: [
      [icon("dot", "run"), "receipt"],
      [icon("lesson"), "landed"],
      [icon("dot", "failed"), "happened again"],
      [icon("dot", "stopped"), "stopped by a guard"],
    ],
    topics,
  };
}

export function landingLines({ standings }: Review, { edgeAt }: Columns): Content {
  const edges = new Set(standings.map(({ lesson }) => edgeAt(Date.parse(lesson.landed))));
  return [...edges].map((x) => html`<line class="landing" x1="${x}%" x2="${x}%" y2="100%"/>`);
}

function lessonTopic(standing: Standing, { edgeAt }: Columns): Topic {
  const { lesson, verdict, relapses, stopped, before, since } = standing;
  const tone = VERDICT_TONES[verdict.name] ?? "run";
  const x = edgeAt(Date.parse(lesson.landed));
  const hits = (list: FirstHit[], look: Example["tone"], what: string): Example[] =>
    list.map(({ times, ...place }) => ({
      ...place,
      tone: look,
      says: times > 1 ? `${what}, ${count(times, "time")}` : what,
    }));
  return {
    id: `lesson-${lesson.id}`,
    name: lesson.summary,
    facts: [
      dotted(landedText(lesson), verdictReason(standing)),
      !!before?.failed && html`<span class="rates">${rate("before", before)}${rate("since", since)}</span>`,
    ],
    marks: [track("", 0, x), track(tone, x, 100), marker("lesson", x, landedText(lesson))],
    state: pill(tone, verdict.name),
    about: lessonFacts(standing, MAX_FACTS),
    examples: latestFirst([
      ...hits(relapses, "failed", "Happened again"),
      ...hits(stopped, "stopped", "Stopped by its guard"),
      ...lesson.receipts.map(receiptExample),
    ]),
  };
}

/** Nothing where there was no chance, which is not a rate of zero. */
function rate(label: string, { failed, chances }: Standing["since"]): Content {
  return (
    chances > 0 &&
    html`<span>${label} <svg role="img" aria-label="${number(failed)} of ${number(chances)}">
      <rect class="bar other" width="100%" height="100%"/><rect class="bar failed" width="${(100 * failed) / chances}%" height="100%"/>
    </svg></span>`
  );
}

function endedTopic(lesson: Lesson, { edgeAt }: Columns): Topic {
  const [from = 0, to = 0] = [lesson.landed, lesson.ended?.time ?? lesson.landed].map((time) =>
    edgeAt(Date.parse(time)),
  );
  return {
    id: `lesson-${lesson.id}`,
    name: lesson.summary,
    facts: landedText(lesson),
    marks: [track("other", from, to), marker("lesson", from, landedText(lesson), "other")],
    state: pill("run", "no longer in force"),
    about: endedLine(lesson),
    examples: latestFirst(lesson.receipts.map(receiptExample)),
  };
}

/** The lesson holds a copy of the exchange, for a teammate who has no such transcript. */
function receiptExample({ session, at: cite, time, quote, exchange }: Receipt): Example {
  const kept = exchange.map(
    ({ cite, role, tool, text, output }) => html`<article><h3>${dotted(cite, tool ?? role)}</h3>
      <p class="said">${text}</p>${output && html`<pre class="output">${output}</pre>`}
    </article>`,
  );
  const says = ["Receipt", quote && html`: <q>${quote}</q>`];
  return { session, cite, at: time ? Date.parse(time) : 0, tone: "run", says, kept };
}

function landedText({ landed }: Lesson): string {
  return `Landed ${day(Date.parse(landed))}`;
}
