// A section of the project's page: a row for each topic, which opens to its examples and their evidence.
import { shortId } from "../../../session/query.ts";
import { groupBy } from "../../../util/collections.ts";
import { count, day } from "../../../util/format.ts";
import { across, type Content, html, icon, legendItems, prose } from "../html.ts";
import type { Columns } from "./columns.ts";
import type { Evidence } from "./evidence.ts";
import { addressOf, dotsOf, type Example, examplesByWorth, type Section, type Topic } from "./topic.ts";

export interface Drawing {
  columns: Columns;
  evidence: Evidence;
  /** A line through every row wherever a lesson landed. */
  landings: Content;
}

const ROWS_SHOWN = 7;
const SMALLEST_DOT = 4.5;
const LARGEST_DOT = 8;
/** In pixels, between the dots of one session. */
const STACKED = 11;
/** In percent. */
const WIDEST_BAR = 3;

export function sectionCard({ title, lead, chart, legend = [], topics }: Section, drawing: Drawing): Content {
  const rows = topics.map((topic) => topicRow(topic, drawing));
  const rest = rows.length > ROWS_SHOWN + 1 ? rows.splice(ROWS_SHOWN) : [];
  const axis = html`<div class="row axis"><ul class="legend">${legendItems(legend)}</ul>${plot(drawing.columns.ticks)}</div>`;
  return html`<section class="card">
    <div class="lead"><h2>${title}</h2><p>${prose(lead)}</p></div>
    ${chart}${rows.length > 0 && axis}${rows}
    ${rest.length > 0 && html`<details class="rest"><summary>${rest.length} more</summary>${rest}</details>`}
  </section>`;
}

/** Markdown in which a code span such as `19ce1f4c #7.3` leads to that example of the topic. */
export function topicProse(markdown: string, topic: Topic): Content {
  const listed = examplesByWorth(topic);
  return prose(markdown, (text) => {
    const example = listed.find((one) => placeName(one) === text);
    return example && addressOf(topic, example);
  });
}

function placeName({ session, cite }: Example): string {
  return `${shortId({ id: session })} ${cite}`;
}

function plot(marks: Content): Content {
  return html`<span class="plot"><svg aria-hidden="true">${marks}</svg></span>`;
}

function topicRow(topic: Topic, { columns, evidence, landings }: Drawing): Content {
  const { id, name, facts, state, about, examples, marks } = topic;
  const worthy = new Set(examplesByWorth(topic));
  const unlisted = examples.length - worthy.size;
  const items = examples
    .filter((example) => worthy.has(example))
    .map(
      (example) => html`<li><a href="${addressOf(topic, example)}" data-place="${evidence.idOf(example)}">
        <small>${icon("dot", example.tone)} ${example.at > 0 && `${day(example.at)} · `}${placeName(example)}</small>
        <span>${example.says}</span>
      </a></li>`,
    );
  const dots = [...groupBy(dotsOf(topic), ([{ session }]) => session).values()].map((stack) =>
    stack.map((group, index) => dot(topic, group, (index - (stack.length - 1) / 2) * STACKED, columns)),
  );
  return html`<details class="topic" id="${id}">
    <summary class="row">
      <span class="name"><span>${name}</span><small>${facts}</small></span>
      ${plot([landings, marks ?? track("", 0, 100), dots])}<span class="state">${state}</span>
    </summary>
    <div class="about">${topicProse(about, topic)}</div>
    ${
      items.length > 0 &&
      html`<div class="evidence">
        <ol class="examples">${items}${unlisted > 0 && html`<li class="gap">${count(unlisted, "other")} in the same sessions</li>`}</ol>
        <div class="exchange" tabindex="0" role="region" aria-label="Exchange"></div>
      </div>`
    }
  </details>`;
}

export function track(tone: string, from: number, to: number): Content {
  return html`<line class="track ${tone}" x1="${from}%" x2="${to}%" y1="50%" y2="50%"/>`;
}

/** The keyboard reaches the same places through the list. */
function dot(
  topic: Topic,
  [first, ...others]: [Example, ...Example[]],
  shift: number,
  { centreOf, width }: Columns,
): Content {
  const { session, at, tone, height } = first;
  const x = centreOf(session);
  if (x === undefined) return false;
  const radius = Math.min(LARGEST_DOT, SMALLEST_DOT * Math.cbrt(others.length + 1));
  const half = Math.min(WIDEST_BAR, width * 0.75) / 2;
  const top = 90 - Math.max(4, 80 * (height ?? 0));
  const shape =
    height === undefined
      ? html`<circle class="dot ${tone}" cx="${x}%" cy="50%" r="${radius}" transform="translate(0 ${shift})"/>`
      : html`<rect class="bar ${tone}" ${across({ from: x - half, to: x + half })} y="${top}%" height="${90 - top}%"/>`;
  const more = others.length > 0 && `, and ${others.length} more in that session`;
  return html`<a href="${addressOf(topic, first)}" tabindex="-1"><title>${day(at)}, ${placeName(first)}${more}</title>${shape}</a>`;
}
