// The project's time axis. Each session gets a column of the same width, since a problem can only recur in a session.
import type { Session } from "../../../session/model.ts";
import { day } from "../../../util/format.ts";
import { type Content, html } from "../html.ts";

/** In percent: the room kept at each end for a lesson's flag. */
const MARGIN = 2;
const TICKS = 5;

export interface Columns {
  width: number;
  centreOf(sessionId: string): number | undefined;
  /** Between the sessions that began before a moment and those that began after it. */
  edgeAt(at: number): number;
  ticks: Content;
}

/** `sessions` come oldest first. */
export function columnsOf(sessions: Pick<Session, "id" | "startedAt">[]): Columns {
  const width = (100 - 2 * MARGIN) / (sessions.length || 1);
  const centreAt = (index: number): number => MARGIN + (index + 0.5) * width;
  const centres = new Map(sessions.map(({ id }, index) => [id, centreAt(index)]));
  const spread = Array.from({ length: TICKS }, (_, tick) => Math.round((tick / (TICKS - 1)) * (sessions.length - 1)));
  const dates = spread.map((index) => sessions[index]?.startedAt).map((at) => (at ? day(at) : undefined));
  const ticks = spread.map((index, tick) => {
    const date = dates[tick];
    if (!date || dates.indexOf(date) < tick) return false;
    const x = centreAt(index);
    // A narrow chart leaves out the minor ones.
    return html`<g class="${tick % 2 === 1 && sessions.length > TICKS && "minor"}">
      <text x="${x}%" y="58%" text-anchor="middle">${shortDay(date)}</text>
      <line class="tick" x1="${x}%" x2="${x}%" y1="76%" y2="100%"/>
    </g>`;
  });
  return {
    width,
    centreOf: (id) => centres.get(id),
    edgeAt: (at) => MARGIN + sessions.filter(({ startedAt }) => startedAt < at).length * width,
    ticks,
  };
}

/** `Feb 14` for `2026-02-14`. */
export function shortDay(date: string): string {
  return new Date(date).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });
}
