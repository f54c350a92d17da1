// The timeline in a session's picture: turns, a lane of steps for each thread, findings and cost, over active time.

import { costText } from "../../output/cost.ts";
import { type Spend, spendOf, totalTokens } from "../../session/cost.ts";
import type { Agent, Call, Interval, Session, Step, Thread, Turn, Usage } from "../../session/model.ts";
import { callsOf, failedOrBlocked, stepsOf } from "../../session/query.ts";
import { activeTime, endOfStep } from "../../session/time.ts";
import { firstIndexWhere } from "../../util/collections.ts";
import { clock, day, duration, number } from "../../util/format.ts";
import { excerpt } from "../../util/text.ts";
import type { Backtrack } from "../backtrack/backtrack.ts";
import { citeOf } from "../backtrack/describe.ts";
import type { BacktrackReport } from "../backtrack/report.ts";
import { across, type Content, html, icon, legendItems, marker, type Span } from "./html.ts";
import { backtrackTitle, type Finding } from "./session-findings.ts";

const MAX_AGENT_NAME = 80;
/** Each doubling of the zoom shows the ticks halfway between the last ones. */
const TICKS = 128;
const TICKS_UNZOOMED = 8;
/** The width, in percent, from which a fold has room to say how long it was. */
const LABELLED_FOLD = 0.8;
const SECONDS_MATTER_UNDER_MS = 2 * 3_600_000;

/** As shares of the active time: the width of one folded wait, and of all together. */
const WIDEST_FOLD = 0.012;
const ALL_FOLDS = 0.12;

/** Where a moment lies. Active time is drawn to scale, and each long wait is folded to one small width. */
interface Scale {
  /** From 0 to 100. */
  x(at: number): number;
  /** The moment at a position. Within a wait, its end. */
  timeAt(x: number): number;
  folds: Interval[];
}

const MAX_TURN_LABEL = 140;
const MAX_TOOLTIP = 100;
/** The gap between two steps: a share of its width, up to a percentage of the timeline's. */
const GAP_SHARE = 0.2;
const WIDEST_GAP = 0.2;
/** In percent of the timeline, on a laptop's screen. */
const DIGIT_WIDTH = 0.8;

/** A step takes the look of the first row that one of its calls fits. */
const STEP_LOOKS: { look: string; legend: string; fits(call: Call): boolean }[] = [
  { look: "failed", legend: "failed or blocked", fits: failedOrBlocked },
  { look: "edit", legend: "edit", fits: ({ kind }) => kind === "edit" },
  { look: "run", legend: "command", fits: ({ kind }) => kind === "shell" },
];

interface CostChart {
  name: string;
  total: string;
  marks: Content;
}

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
        ({ kind, place, title, cite }) =>
          html`<g data-cite="${cite}">${marker(kind, scale.x(place.at), `${cite} ${title}`)}</g>`,
      );
  const [interventions, unverified] = [markers("person"), markers("claim", "bypass")];
  const nameOf = agentNames(session);
  const cost = costChart(report, scale);
  return html`<section class="card timeline" aria-label="Timeline">
    <div class="toolbar">
      <ul class="legend">${legend(findings, scale)}</ul>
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
          ${interventions.length > 0 && row("marks", "Person", interventions)}
          ${row("lane main", "Main agent", lane(session.main))}
          ${unverified.length > 0 && row("marks", "Unverified", unverified)}
          ${session.agents.map((agent) => row("lane", nameOf(agent), lane(agent)))}
          <svg class="overlay" aria-hidden="true">${folds(scale)}<line id="cursor" y2="100%"/></svg>
        </div>
        <div class="foot">
          ${cost && row("cost", html`${cost.name} <small>${cost.total}</small>`, cost.marks)}
          ${row("axis", "", ticks(session, scale))}
        </div>
      </div>
    </div>
  </section>`;
}

/** `active` is sorted, without overlaps, and not empty. */
export function scaleOf(active: Interval[]): Scale {
  const activeMs = activeTime({ active });
  const foldMs = activeMs * Math.min(WIDEST_FOLD, ALL_FOLDS / active.length);
  const folds: Interval[] = [];
  let width = 0;
  const pieces = active.map(({ from, to }, index) => {
    const wait = { from: active[index - 1]?.to ?? from, to: from };
    const lead = Math.min(foldMs, wait.to - wait.from);
    if (wait.to - wait.from > foldMs) folds.push(wait);
    const piece = { from, to, waitMs: wait.to - wait.from, lead, start: width + lead };
    width = piece.start + to - from;
    return piece;
  });
  return {
    folds,
    x(at) {
      const piece = pieces[firstIndexWhere(pieces, ({ to }) => to >= at)];
      if (!piece) return 100;
      const offset = at >= piece.from ? at - piece.from : ((at - piece.from) / (piece.waitMs || 1)) * piece.lead;
      return ((piece.start + offset) / width) * 100;
    },
    timeAt(x) {
      const offset = (x / 100) * width;
      const piece = pieces[firstIndexWhere(pieces, ({ start, from, to }) => start + to - from >= offset)];
      return piece ? piece.from + Math.max(0, offset - piece.start) : (active.at(-1)?.to ?? 0);
    },
  };
}

function row(kind: string, name: Content, marks: Content): Content {
  return html`<div class="row ${kind}">
    <div class="name" title="${typeof name === "string" && name}">${name}</div><svg class="plot" aria-hidden="true">${marks}</svg>
  </div>`;
}

function agentNames(session: Session): (agent: Agent) => string {
  const tasks = new Map(callsOf(session).map(({ id, description, subject }) => [id, description ?? subject]));
  return ({ id, callId = "", brief }) => `↳ ${excerpt(tasks.get(callId) || brief || id, MAX_AGENT_NAME)}`;
}

function legend(findings: Finding[], scale: Scale): Content {
  const has = (kind: Finding["kind"]): boolean => findings.some((finding) => finding.kind === kind);
  return legendItems([
    ...STEP_LOOKS.map(({ look, legend }) => [icon("step", look), legend]),
    [icon("step", "other"), "other"],
    has("backtrack") && [icon("backtrack"), "backtrack"],
    has("person") && [icon("person"), "intervention"],
    has("claim") && [icon("claim"), "unsupported claim"],
    has("bypass") && [icon("bypass"), "bypass"],
    scale.folds.length > 0 && [icon("step", "fold"), "idle, folded"],
  ]);
}

function folds({ folds, x }: Scale): Content {
  return folds.map((wait) => {
    const span = { from: x(wait.from), to: x(wait.to) };
    const length = duration(wait.to - wait.from);
    const label = html`<svg class="wait" x="${(span.from + span.to) / 2}%" y="50%"><text transform="rotate(-90)">${length}</text></svg>`;
    return html`<rect class="fold" ${across(span)} height="100%"><title>Idle for ${length}</title></rect>
      ${span.to - span.from >= LABELLED_FOLD && label}`;
  });
}

function ticks(session: Session, scale: Scale): Content {
  const severalDays = day(session.startedAt) !== day(session.endedAt);
  const precise = activeTime(session) < SECONDS_MATTER_UNDER_MS;
  return Array.from({ length: TICKS }, (_, index) => {
    const x = (index / TICKS) * 100;
    const at = scale.timeAt(x);
    // `index & -index` is the largest power of two that divides the index.
    const fromZoom = Math.max(1, TICKS / TICKS_UNZOOMED / (index & -index || TICKS));
    const label = `${severalDays ? `${day(at).slice(5)} ` : ""}${clock(at).slice(0, precise ? 8 : 5)}`;
    return html`<svg class="tick" data-from-zoom="${fromZoom}" x="${x}%"><line y2="5"/><text x="4" y="15">${label}</text></svg>`;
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
    // An inner svg clips the label to its turn.
    return html`<svg class="turn ${(rewound || own) && "aside"}" data-cite="${cite}" ${across(span)} height="100%">
      <title>${cite} ${label}</title><rect width="100%" height="100%"/><line y2="100%"/>
      <text x="6" y="50%"><tspan>${cite}</tspan> ${label}</text>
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
    // A number waits for the zoom at which it has room before the next one.
    const room = Math.max(Number.EPSILON, (starts[index + 1] ?? Infinity) - from);
    const fromZoom = Math.max(1, Math.ceil((String(backtrack.number).length * DIGIT_WIDTH) / room));
    return html`<g class="band" data-cite="${citeOf(backtrack)}"><title>${backtrackTitle(backtrack)}</title>
      <rect ${across({ from, to: spans.get(backtrack.last.cite)?.to ?? from })} height="100%" rx="3"/>
      <text x="${from}%" dx="3" y="11" data-from-zoom="${fromZoom}">${backtrack.number}</text>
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

/**
 * Cost as it accumulates, with the part that went into backtracks: in dollars, or in tokens where no model has a known
 * price. Undefined without usage for each response.
 */
function costChart({ session, totals, backtracks }: BacktrackReport, scale: Scale): CostChart | undefined {
  const priced = Boolean(totals.spend.usd);
  const amountOf = (spend: Spend): number => (priced ? (spend.usd ?? 0) : totalTokens(spend));
  const total = amountOf(totals.spend);
  if (!total || session.lacks?.stepUsage) return undefined;

  function area(tone: string, tooltip: string, usages: Usage[]): Content {
    let sum = 0;
    const corners = usages
      .toSorted((a, b) => a.at - b.at)
      .map((usage) => {
        sum += amountOf(spendOf([usage]));
        return html`H${scale.x(usage.at)}V${100 - (sum / total) * 100}`;
      });
    // It closes outside the picture, so that only its top is outlined.
    return (
      corners.length > 0 &&
      html`<path class="${tone}" d="M-1 110V100${corners}H101V110z"><title>${tooltip}</title></path>`
    );
  }

  const all = [...stepsOf(session).flatMap(({ usage }) => usage ?? []), ...session.overhead];
  const wasted = [...new Set(backtracks.flatMap(({ steps }) => steps.flatMap(({ usage }) => usage ?? [])))];
  return {
    name: priced ? "Cost" : "Tokens",
    total: priced ? costText(totals.spend) : number(total),
    marks: html`<svg viewBox="0 -6 100 106" preserveAspectRatio="none">
      ${area("spent", "Spent so far", all)}${area("wasted", "Spent in backtracks so far", wasted)}
    </svg>`,
  };
}
