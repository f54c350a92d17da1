// The timeline in a session's picture: turns, a lane of steps for each thread, findings and cost, over active time.

import type { Agent, Call, Interval, Session, Step, Thread, Turn } from "../../session/model.ts";
import { callsOf, failedOrBlocked } from "../../session/query.ts";
import { activeTime, endOfStep } from "../../session/time.ts";
import { clock, day, duration } from "../../util/format.ts";
import { excerpt } from "../../util/text.ts";
import type { Backtrack } from "../backtrack/backtrack.ts";
import { citeOf } from "../backtrack/describe.ts";
import type { BacktrackReport } from "../backtrack/report.ts";
import { costChart } from "./cost-chart.ts";
import { across, type Content, html, icon, legendItems, marker, type Span } from "./html.ts";
import { backtrackTitle, type Finding, knownEndingOf, shownPartOf } from "./session-findings.ts";
import { type Scale, scaleOf } from "./time-scale.ts";

const MAX_AGENT_NAME = 80;
/** Each doubling of the width shows the ticks halfway between the last ones. */
const TICKS = 128;
const SECONDS_MATTER_UNDER_MS = 2 * 3_600_000;

const MAX_TURN_LABEL = 140;
const MAX_TOOLTIP = 100;
/** The gap between two steps: a share of its width, up to a percentage of the timeline's. */
const GAP_SHARE = 0.2;
const WIDEST_GAP = 0.2;
/** In pixels: a label's widest character, and the space around it. */
const CHARACTER_WIDTH = 7.5;
const LABEL_MARGIN = 8;
/** A prompt cut shorter than this says nothing. */
const MIN_TURN_LABEL = 8;

/** A step takes the look of the first row that one of its calls fits. */
const STEP_LOOKS: { look: string; legend: string; fits(call: Call): boolean }[] = [
  { look: "failed", legend: "failed or blocked", fits: failedOrBlocked },
  { look: "edit", legend: "edit", fits: ({ kind }) => kind === "edit" },
  { look: "run", legend: "command", fits: ({ kind }) => kind === "shell" },
];

export function sessionTimeline(report: BacktrackReport, findings: Finding[]): Content {
  const { session, backtracks } = report;
  if (session.active.length === 0)
    return html`<p class="card empty">No times were recorded, so there is no timeline.</p>`;
  const scale = scaleOf(session.active);
  const lane = (thread: Thread): Content => {
    const own = backtracks.filter((backtrack) => backtrack.thread === thread);
    return laneMarks(session, thread, own, scale);
  };
  const markers = (...kinds: Finding["kind"][]): Content[] =>
    findings
      .filter(({ kind }) => kinds.includes(kind))
      .map(
        ({ kind, place, part, title, cite }) =>
          html`<g data-cite="${cite}" data-part="${part.order}">${marker(kind, scale.x(place.at), `${cite} ${title}`)}</g>`,
      );
  const [interventions, unverified, loose] = [markers("person"), markers("claim", "bypass"), markers("loose-end")];
  const nameOf = agentNames(session);
  const cost = costChart(report, scale);
  return html`<section class="card timeline" aria-label="Timeline">
    <div class="toolbar">
      <ul class="legend">${legend(findings)}</ul>
      <div class="zoom">
        <button type="button" data-key="-" aria-label="Zoom out">−</button>
        <button type="button" data-key="0" aria-label="Show the whole session" id="zoom">1×</button>
        <button type="button" data-key="+" aria-label="Zoom in">+</button>
      </div>
    </div>
    <div id="chart" tabindex="0" role="group" aria-label="Steps over time. The arrow keys move between them.">
      <div id="rows">
        ${row("turns", "Turns", turnMarks(session, scale))}
        <div class="lanes">
          <svg class="overlay behind" aria-hidden="true">${scale.folds.map((wait) => fold(wait, scale))}</svg>
          ${interventions.length > 0 && row("marks", "Person", interventions)}
          ${row("lane main", "Main agent", lane(session.main))}
          ${unverified.length > 0 && row("marks", "Unverified", unverified)}
          ${loose.length > 0 && row("marks", "Loose ends", loose)}
          ${session.agents.map((agent) => row("lane", agentLink(agent, nameOf(agent)), lane(agent)))}
          <svg class="overlay" aria-hidden="true"><line id="cursor" y2="100%"/></svg>
        </div>
        <div class="foot">
          ${scale.folds.length > 0 && row("idle", "Idle", waits(scale))}
          ${cost && row("cost", html`${cost.name} <small>${cost.total}</small>`, cost.marks)}
          ${row("axis", "", ticks(session, scale))}
        </div>
      </div>
    </div>
  </section>`;
}

function row(kind: string, name: Content, marks: Content): Content {
  return html`<div class="row ${kind}">
    <div class="name">${name}</div><svg class="plot" aria-hidden="true">${marks}</svg>
  </div>`;
}

function agentLink({ steps, startedAt }: Agent, name: string): Content {
  return html`<a href="${steps[0]?.cite ?? startedAt}" title="${name}" tabindex="-1">↳ ${name}</a>`;
}

/** The attribute that shows a label only once the plot is so wide, in pixels, that it fits into `room` percent. */
function ifRoom(characters: number, room: number, margin = LABEL_MARGIN): Content {
  const pixels = characters * CHARACTER_WIDTH + margin;
  return html`data-needs="${Math.ceil((100 * pixels) / Math.max(room, 0.001))}"`;
}

export function agentNames(session: Session): (agent: Agent) => string {
  const tasks = new Map(callsOf(session).map(({ id, description, subject }) => [id, description ?? subject]));
  return ({ id, callId = "", brief }) => excerpt(tasks.get(callId) || brief || id, MAX_AGENT_NAME);
}

function legend(findings: Finding[]): Content {
  const has = (kind: Finding["kind"]): boolean => findings.some((finding) => finding.kind === kind);
  return legendItems([
    ...STEP_LOOKS.map(({ look, legend }) => [icon("step", look), legend]),
    [icon("step", "other"), "other"],
    has("backtrack") && [icon("backtrack"), "backtrack"],
    has("person") && [icon("person"), "intervention"],
    has("claim") && [icon("claim"), "unsupported claim"],
    has("bypass") && [icon("bypass"), "bypass"],
    has("loose-end") && [icon("loose-end"), "loose end"],
  ]);
}

function fold(wait: Interval, scale: Scale): Content {
  return html`<rect class="fold" ${across(spanOf(wait, scale))} height="100%"/>`;
}

/** How long each fold was. It has a row of its own, so that it covers no step. */
function waits(scale: Scale): Content {
  return scale.folds.map((wait, index) => {
    const length = duration(wait.to - wait.from);
    const [x, next] = [scale.x(wait.to), scale.x(scale.folds[index + 1]?.from ?? Infinity)];
    return html`<g class="wait"><title>Idle for ${length}</title>${fold(wait, scale)}
      <text x="${x}%" dx="4" y="50%" ${ifRoom(length.length, next - x)}>${length}</text>
    </g>`;
  });
}

function ticks(session: Session, scale: Scale): Content {
  const severalDays = day(session.startedAt) !== day(session.endedAt);
  const precise = activeTime(session) < SECONDS_MATTER_UNDER_MS;
  return Array.from({ length: TICKS }, (_, index) => {
    const x = (index / TICKS) * 100;
    const at = scale.timeAt(x);
    // `index & -index` is the largest power of two that divides the index.
    const room = ((index & -index || TICKS) / TICKS) * 100;
    const label = `${severalDays ? `${day(at).slice(5)} ` : ""}${clock(at).slice(0, precise ? 8 : 5)}`;
    return html`<svg class="tick" ${ifRoom(label.length, room)} x="${x}%"><line y2="5"/><text x="4" y="15">${label}</text></svg>`;
  });
}

function spanOf({ from, to }: Interval, scale: Scale): Span {
  return { from: scale.x(from), to: scale.x(to) };
}

function turnMarks({ turns }: Session, scale: Scale): Content {
  return turns.map(({ cite, at, text, steps, rewound, own }: Turn, index) => {
    const last = steps.at(-1);
    const span = spanOf({ from: at, to: turns[index + 1]?.at ?? (last ? endOfStep(last) : at) }, scale);
    const label = `${rewound ? "(rewound) " : ""}${excerpt(text, MAX_TURN_LABEL)}`;
    const room = span.to - span.from;
    // An inner svg clips the label to its turn.
    return html`<svg class="turn ${(rewound || own) && "aside"}" data-cite="${cite}" ${across(span)} height="100%">
      <title>${cite} ${label}</title><rect width="100%" height="100%"/><line y2="100%"/>
      <text x="6" y="50%" ${ifRoom(cite.length, room)}><tspan class="number">${cite}</tspan>
        <tspan ${ifRoom(cite.length + MIN_TURN_LABEL, room)}>${label}</tspan></text>
    </svg>`;
  });
}

/** A thread's steps over its backtracks. A step reaches from the end of what came before it to its last result. */
function laneMarks(session: Session, thread: Thread, backtracks: Backtrack[], scale: Scale): Content {
  const prompts = new Map(session.turns.map(({ turn, at }) => [turn, at]));
  const spans = new Map<string, Span>();
  const bars = thread.steps.map((step, index) => {
    const previous = thread.steps[index - 1];
    const asked = step.agentId ? undefined : prompts.get(step.turn);
    const since = previous && previous.turn === step.turn ? endOfStep(previous) : (asked ?? step.at);
    const { from, to } = spanOf({ from: Math.min(since, step.at), to: endOfStep(step) }, scale);
    spans.set(step.cite, { from, to });
    return html`<rect class="step ${lookOf(step)}" data-cite="${step.cite}" y="30%" height="52%"
      ${across({ from, to: to - Math.min(WIDEST_GAP, (to - from) * GAP_SHARE) })}><title>${tooltipOf(step)}</title></rect>`;
  });
  const starts = backtracks.map(({ attempts: [first] }) => spans.get(first.cite)?.from ?? 0);
  const bands = backtracks.map((backtrack, index) => {
    const from = starts[index] ?? 0;
    const room = (starts[index + 1] ?? Infinity) - from;
    const ending = knownEndingOf(session, backtrack);
    return html`<g class="band ${ending}" data-cite="${citeOf(backtrack)}" data-part="${shownPartOf(backtrack).order}">
      <title>${backtrackTitle(backtrack)}${ending && `, ${ending}`}</title>
      <rect ${across({ from, to: spans.get(backtrack.last.cite)?.to ?? from })} height="100%" rx="3"/>
      <text x="${from}%" dx="3" y="11" ${ifRoom(String(backtrack.number).length, room, 2)}>${backtrack.number}</text>
    </g>`;
  });
  return [bands, bars];
}

function lookOf({ calls }: Step): string {
  return STEP_LOOKS.find(({ fits }) => calls.some(fits))?.look ?? "other";
}

function tooltipOf({ cite, calls, remarks }: Step): string {
  const call = calls.find(failedOrBlocked) ?? calls[0];
  return `${cite} ${excerpt(call ? `${call.tool} ${call.subject}` : (remarks.at(-1)?.text ?? ""), MAX_TOOLTIP)}`;
}
