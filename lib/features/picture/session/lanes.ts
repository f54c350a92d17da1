// The rows of the timeline that show turns and steps.

import type { Call, Interval, Session, Step, Thread, Turn } from "../../../session/model.ts";
import { endOfStep } from "../../../session/time.ts";
import { excerpt } from "../../../util/text.ts";
import type { Episode } from "../../backtrack/explain/episode.ts";
import { citeOf } from "../../backtrack/output/phrases.ts";
import { wentWrong } from "../../trace/outline/streaks.ts";
import { type Content, html } from "../markup.ts";
import { across, type Span } from "../shapes.ts";
import { backtrackTitle } from "./findings.ts";
import type { Scale } from "./scale.ts";

const MAX_TURN_LABEL = 140;
const MAX_TOOLTIP = 100;
/** What parts a step from the next: a share of its width, up to a percentage of the timeline's. */
const GAP_SHARE = 0.2;
const WIDEST_GAP = 0.2;
/** In percent of the timeline, on a laptop's screen. */
const DIGIT_WIDTH = 0.8;

/** A step takes the look of the first row that one of its calls fits. */
export const STEP_LOOKS: { look: string; legend: string; fits(call: Call): boolean }[] = [
  { look: "failed", legend: "failed or blocked", fits: wentWrong },
  { look: "edit", legend: "edit", fits: ({ kind }) => kind === "edit" },
  { look: "run", legend: "command", fits: ({ kind }) => kind === "shell" },
];

function spanOf({ from, to }: Interval, scale: Scale): Span {
  return { from: scale.x(from), to: scale.x(to) };
}

export function turnMarks({ turns }: Session, scale: Scale): Content {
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
export function laneMarks(session: Session, thread: Thread, episodes: Episode[], scale: Scale): Content {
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
  const starts = episodes.map(({ attempts: [first] }) => spans.get(first.cite)?.from ?? 0);
  const bands = episodes.map((episode, index) => {
    const from = starts[index] ?? 0;
    // A number waits for the zoom at which it has room before the next one.
    const room = Math.max(Number.EPSILON, (starts[index + 1] ?? Infinity) - from);
    const fromZoom = Math.max(1, Math.ceil((String(episode.number).length * DIGIT_WIDTH) / room));
    return html`<g class="band" data-cite="${citeOf(episode)}"><title>${backtrackTitle(episode)}</title>
      <rect ${across({ from, to: spans.get(episode.last.cite)?.to ?? from })} height="100%" rx="3"/>
      <text x="${from}%" dx="3" y="11" data-from-zoom="${fromZoom}">${episode.number}</text>
    </g>`;
  });
  return [bands, bars];
}

function lookOf({ calls }: Step): string {
  return STEP_LOOKS.find(({ fits }) => calls.some(fits))?.look ?? "other";
}

function tooltipOf({ cite, calls, remarks }: Step): string {
  const call = calls.find(wentWrong) ?? calls[0];
  return `${cite} ${excerpt(call ? `${call.tool} ${call.subject}` : (remarks.at(-1)?.text ?? ""), MAX_TOOLTIP)}`;
}
