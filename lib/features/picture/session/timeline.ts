import type { Agent, Session, Thread } from "../../../session/model.ts";
import { callsOf } from "../../../session/query.ts";
import { activeTime } from "../../../session/time.ts";
import { clock, day, duration } from "../../../util/format.ts";
import { excerpt } from "../../../util/text.ts";
import type { BacktrackReport } from "../../backtrack/explain/report.ts";
import { type Content, html } from "../markup.ts";
import { across, icon, marker } from "../shapes.ts";
import { costChart } from "./cost.ts";
import type { Finding } from "./findings.ts";
import { laneMarks, STEP_LOOKS, turnMarks } from "./lanes.ts";
import { type Scale, scaleOf } from "./scale.ts";

const MAX_AGENT_NAME = 80;
/** Each doubling of the zoom shows the ticks halfway between the last ones. */
const TICKS = 128;
const TICKS_UNZOOMED = 8;
/** The width, in percent, from which a fold has room to say how long it was. */
const LABELLED_FOLD = 0.8;
const SECONDS_MATTER_UNDER_MS = 2 * 3_600_000;

export function timeline(report: BacktrackReport, findings: Finding[]): Content {
  const { session, episodes } = report;
  if (session.active.length === 0)
    return html`<p class="card empty">No times were recorded, so there is no timeline.</p>`;
  const scale = scaleOf(session.active);
  const lane = (thread: Thread): Content => {
    const own = episodes.filter((episode) => episode.thread === thread);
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
  const entries = [
    ...STEP_LOOKS.map(({ look, legend }) => [icon("step", look), legend]),
    [icon("step", "other"), "other"],
    has("backtrack") && [icon("backtrack"), "backtrack"],
    has("person") && [icon("person"), "intervention"],
    has("claim") && [icon("claim"), "unsupported claim"],
    has("bypass") && [icon("bypass"), "bypass"],
    scale.folds.length > 0 && [icon("step", "fold"), "idle, folded"],
  ];
  return entries.map((entry) => entry && html`<li>${entry}</li>`);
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
    const fromZoom = Math.max(1, TICKS / TICKS_UNZOOMED / (index & -index || TICKS));
    const label = `${severalDays ? `${day(at).slice(5)} ` : ""}${clock(at).slice(0, precise ? 8 : 5)}`;
    return html`<svg class="tick" data-from-zoom="${fromZoom}" x="${x}%"><line y2="5"/><text x="4" y="15">${label}</text></svg>`;
  });
}
