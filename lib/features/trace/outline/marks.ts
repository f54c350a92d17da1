import { code } from "../../../output/markdown.ts";
import { byCite } from "../../../session/places.ts";
import { count } from "../../../util/format.ts";
import type { Outline, Tally } from "./outline.ts";
import type { Spike } from "./spikes.ts";

const MAX_MARKS = 8;

/** What the analyses found at a step or a turn, in a few words each. */
export type Marks = (cite: string) => string[];

export function marksOf({ backtracks, claims, bypasses, spikes, commits }: Outline): Marks {
  const marks = [
    ...backtracks.flatMap(({ type, attempts: [first], resolvedBy }) => {
      if (type === "iteration_struggle") return { cite: first.cite, text: "**rework begins**" };
      return resolvedBy ? { cite: resolvedBy.cite, text: `**resolves ${first.cite}**` } : [];
    }),
    ...claims.map(({ cite, status, kind }) => ({ cite, text: `**${status} claim (${kind})**` })),
    ...bypasses.map(({ call }) => ({ cite: call.cite, text: "**bypassed a check**" })),
    ...spikes.map((spike) => ({ cite: spike.cite, text: spikeLabel(spike) })),
    ...commits.map(({ call, hash = "" }) => ({ cite: call.cite, text: `committed ${code(hash)}`.trim() })),
  ];
  const at = byCite(marks, ({ cite }) => cite);
  return (cite) => [...new Set(at(cite).map(({ text }) => text))].slice(0, MAX_MARKS);
}

function spikeLabel({ times }: Spike): string {
  return `**cost spike** (${Math.round(times)}× the median)`;
}

/** The counts that are not zero. */
export function troubleCounts({ failed, refused, blocked, interrupts }: Tally): string[] {
  const counts = [
    failed && `${count(failed, "call")} failed`,
    refused && `${count(refused, "call")} refused`,
    blocked && `${count(blocked, "call")} blocked`,
    interrupts && count(interrupts, "interrupt"),
  ];
  return counts.filter((text) => typeof text === "string");
}
