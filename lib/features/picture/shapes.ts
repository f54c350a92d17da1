// Marks on a chart. Positions are percentages in attributes, since the page's policy forbids inline styles.
import { type Content, html } from "./markup.ts";

const OUTLINES = {
  backtrack: "M-6 -4h12v8h-12z",
  person: "M-5.5 -4.5h11L0 5.5z",
  claim: "M0 -6L6 0L0 6L-6 0z",
  bypass: "M-5 -3l2 -2l3 3l3 -3l2 2l-3 3l3 3l-2 2l-3 -3l-3 3l-2 -2l3 -3z",
  lesson: "M-1 7v-14h9l-2.5 3.5l2.5 3.5h-7v7z",
  dot: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0z",
  step: "M-4 -5h8v10h-8z",
};
export type Shape = keyof typeof OUTLINES;

export interface Span {
  from: number;
  to: number;
}

/** The attributes that stretch an element from one percentage of the width to another. */
export function across({ from, to }: Span): Content {
  return html`x="${from}%" width="${Math.max(0, to - from)}%"`;
}

/** A shape that keeps its size however wide the chart is. */
export function marker(shape: Shape, x: number, tooltip: string, tone: string = shape): Content {
  return html`<svg class="marker ${tone}" x="${x}%" y="50%"><title>${tooltip}</title><path d="${OUTLINES[shape]}"/></svg>`;
}

export function icon(shape: Shape, tone: string = shape): Content {
  return html`<svg class="icon ${tone}" viewBox="-7 -7 15 14" aria-hidden="true"><path d="${OUTLINES[shape]}"/></svg>`;
}
