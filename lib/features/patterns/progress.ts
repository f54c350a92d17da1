// Whether things are getting better: the latest month against the one before, and the two most used models.
import { modelNameOf } from "../../session/model-name.ts";
import { groupBy, sumOf } from "../../util/collections.ts";
import { day } from "../../util/format.ts";
import { isSorted, type Said } from "../said/messages.ts";
import type { SpendFacts } from "../spend/facts.ts";
import { PARTS } from "../spend/parts.ts";
import { totalsOf } from "./compare.ts";
import type { PatternSession } from "./facts.ts";

/** On each side of a comparison. */
export const ENOUGH_SESSIONS = 8;
export const MONTH_DAYS = 30;
const MONTH_MS = MONTH_DAYS * 86_400_000;
/** In standard errors. Chance alone gives a larger difference about one time in twenty. */
const CLEAR_DIFFERENCE = 2.1;

export const MEASURES = ["corrections", "backtracks"] as const;
export const CHANGES = ["lower", "higher", "unclear"] as const;
export type Measure = (typeof MEASURES)[number];

/** Corrections of all typed messages, or backtracks of all calls. */
export interface Rate {
  times: number;
  outOf: number;
}

export interface Contrast {
  /** Two spans of days, the earlier first, or two models, the more used first. There may be fewer. */
  sides: { name: string; sessions: number }[];
  /** Those with enough sessions on both sides. `change` is of the second side against the first. */
  measures: { measure: Measure; rates: [Rate, Rate]; change: (typeof CHANGES)[number] }[];
}

export interface Progress {
  byMonth: Contrast;
  byModel: Contrast;
}

interface Sample extends Partial<Record<Measure, Rate>> {
  startedAt: number;
  model?: string;
}

export function progressOf(sessions: (PatternSession & { spend?: SpendFacts })[], said: Said): Progress {
  const corrections = correctionRates(said);
  const samples = sessions
    .map((session): Sample => {
      const { backtracks, calls } = totalsOf([session]);
      return {
        startedAt: session.startedAt,
        model: session.spend && mainModelOf(session.spend),
        corrections: corrections.get(session.id),
        backtracks: { times: backtracks, outOf: calls },
      };
    })
    .sort((a, b) => a.startedAt - b.startedAt);
  // Counted back from the last session, so that neither a holiday nor the first of the month empties one side.
  const end = samples.at(-1)?.startedAt ?? 0;
  const byAge = groupBy(samples, ({ startedAt }) => Math.floor((end - startedAt) / MONTH_MS));
  const months = [1, 0].flatMap((age): [string, Sample[]][] => {
    const own = byAge.get(age);
    return own ? [[`${day(own[0].startedAt)} to ${day(own.at(-1)?.startedAt ?? end)}`, own]] : [];
  });
  const models = [...groupBy(samples, ({ model }) => model ?? "")]
    .filter(([model]) => model)
    .sort(([, a], [, b]) => b.length - a.length);
  return { byMonth: contrastOf(months), byModel: contrastOf(models.slice(0, 2)) };
}

/** A theme made in a later round is left out: older sessions were not sorted for it, so it would look like a rise. */
function correctionRates(said: Said): Map<string, Rate> {
  const corrective = said.memory.themes.filter(({ kind }) => kind && kind !== "chore" && kind !== "relay");
  if (corrective.length === 0) return new Map();
  const round = Math.min(...corrective.map((theme) => theme.round));
  const first = corrective.filter((theme) => theme.round === round);
  const keys = new Set(first.flatMap(({ messages }) => messages.map(({ key }) => key)));
  return new Map(
    said.sessions
      .filter((session) => isSorted(said, session, round))
      .map(({ id, toSort }) => [id, { times: toSort.filter((key) => keys.has(key)).length, outOf: toSort.length }]),
  );
}

/** The one that read the most tokens in the main thread. */
function mainModelOf({ blocks, pricings }: SpendFacts): string | undefined {
  const tokens = new Map<string, number>();
  for (const { rows } of blocks) {
    for (const [pricing, part, input, , cacheRead] of rows) {
      const model = pricings[pricing]?.model;
      if (model && PARTS[part] !== "subagents") tokens.set(model, (tokens.get(model) ?? 0) + input + cacheRead);
    }
  }
  const [most] = [...tokens].sort(([, a], [, b]) => b - a);
  return most && modelNameOf(most[0]);
}

function contrastOf(groups: [string, Sample[]][]): Contrast {
  const measures = MEASURES.flatMap((measure): Contrast["measures"] => {
    const [first = [], second = []] = groups.map(([, samples]) =>
      samples.flatMap((sample) => (sample[measure]?.outOf ? sample[measure] : [])),
    );
    if (Math.min(first.length, second.length) < ENOUGH_SESSIONS) return [];
    const [a, b] = [estimateOf(first), estimateOf(second)];
    const isClear = Math.abs(b.rate - a.rate) > CLEAR_DIFFERENCE * Math.sqrt(a.variance + b.variance);
    const direction = b.rate < a.rate ? "lower" : "higher";
    return [{ measure, rates: [a.total, b.total], change: isClear ? direction : "unclear" }];
  });
  return { sides: groups.map(([name, samples]) => ({ name, sessions: samples.length })), measures };
}

/** Trouble comes in runs, so the variance is that between sessions, and never less than that of independent events. */
function estimateOf(rates: Rate[]): { total: Rate; rate: number; variance: number } {
  const total = { times: sumOf(rates, ({ times }) => times), outOf: sumOf(rates, ({ outOf }) => outOf) };
  const rate = total.times / total.outOf;
  const spread = (sumOf(rates, ({ times, outOf }) => (times - rate * outOf) ** 2) * rates.length) / (rates.length - 1);
  return { total, rate, variance: Math.max(spread, total.times, 1) / total.outOf ** 2 };
}
