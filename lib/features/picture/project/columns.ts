// The project's time axis. Each session gets a column of the same width, since a problem can only recur in a session:
// a quiet fortnight says nothing, and ten sessions without it say a lot.

import { sumOf } from "../../../util/collections.ts";
import { count, day, dayAndTime } from "../../../util/format.ts";
import type { Summary } from "../../patterns/findings.ts";
import { type Content, html } from "../markup.ts";
import { across } from "../shapes.ts";

/** In percent: the room kept at each end for a lesson's flag, and the widest bar. */
const MARGIN = 2;
const WIDEST_BAR = 2.4;
const TICKS = 5;

export interface Columns {
  /** Oldest first. */
  sessions: Summary[];
  width: number;
  centreOf(sessionId: string): number | undefined;
  /** Between the sessions that began before a moment and those that began after it. */
  edgeAt(at: number): number;
}

export function columnsOf(sessions: Summary[]): Columns {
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
export function dayTicks({ sessions, centreOf }: Columns): Content {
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
export function sessionBars({ sessions, width, centreOf }: Columns): Content {
  const callsIn = ({ turns }: Summary): number => sumOf(turns, ({ calls }) => calls);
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

export function sessionLabel({ id, startedAt }: Summary): string {
  return `${dayAndTime(startedAt)}, session ${id}`;
}
