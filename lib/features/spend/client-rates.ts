// The rates that a client used, worked out from its own totals. Each total is an equation in the rates, so with more
// totals than rates there is either one exact solution or none. They are offered to the user, and never applied.
import type { UsageTotal } from "../../session/cost.ts";
import { modelNameOf } from "../../session/model-name.ts";
import type { Rates } from "../../session/prices.ts";
import { flatMap, sumOf } from "../../util/collections.ts";
import type { SpendSession } from "./ledger.ts";

export interface FittedRates {
  model: string;
  /** How many of the client's totals they give exactly. */
  totals: number;
  rates: Partial<Rates>;
}

/** Older ones may be from before a change of price. */
const LATEST_TOTALS = 12;
const TOLERANCE_USD = 1e-6;

/** What each rate is multiplied by. */
const AMOUNTS: [keyof Rates, (total: UsageTotal) => number][] = [
  ["input", ({ input }) => input / 1e6],
  ["output", ({ output }) => output / 1e6],
  ["cache_read", ({ cacheRead }) => cacheRead / 1e6],
  ["cache_write", ({ cacheWrite, cacheWrite1h }) => (cacheWrite - cacheWrite1h) / 1e6],
  ["cache_write_1h", ({ cacheWrite1h }) => cacheWrite1h / 1e6],
  ["web_search", ({ webSearches = 0 }) => webSearches],
];

export function fittedRatesOf(sessions: SpendSession[], models: string[]): FittedRates[] {
  const recorded = models.length ? flatMap(sessions, ({ spend }) => spend?.recorded ?? []) : [];
  return [...new Set(models)].flatMap((model) => {
    const own = recorded.filter((total) => total.recordedUsd && modelNameOf(total.model) === model);
    // A copy of a total confirms nothing.
    const distinct = [...new Map(own.map((total) => [total.recordedUsd, total])).values()];
    const totals = distinct.sort((a, b) => a.at - b.at).slice(-LATEST_TOTALS);
    const rates = exactRates(totals);
    return rates ? [{ model, totals: totals.length, rates }] : [];
  });
}

function exactRates(totals: UsageTotal[]): Partial<Rates> | undefined {
  const used = AMOUNTS.filter(([, amountOf]) => totals.some((total) => amountOf(total) > 0));
  if (totals.length <= used.length) return undefined;
  const equations = totals.map((total) => [...used.map(([, amountOf]) => amountOf(total)), total.recordedUsd ?? 0]);
  const solution = solve(equations, used.length)?.map((rate) => Number(rate.toFixed(4)));
  if (!solution?.length || solution.some((rate) => rate < 0)) return undefined;
  const errorOf = (row: number[]): number =>
    sumOf(solution.entries(), ([index, rate]) => rate * (row[index] ?? 0)) - (row.at(-1) ?? 0);
  if (equations.some((row) => Math.abs(errorOf(row)) > TOLERANCE_USD)) return undefined;
  return Object.fromEntries(used.map(([name], index) => [name, solution[index]]));
}

/** Gauss-Jordan elimination. Undefined where the equations leave an unknown open. */
function solve(equations: number[][], unknowns: number): number[] | undefined {
  let [solved, left]: [number[][], number[][]] = [[], equations];
  for (let column = 0; column < unknowns; column++) {
    const at = (row: number[]): number => row[column] ?? 0;
    const [largest = [], ...others] = left.toSorted((a, b) => Math.abs(at(b)) - Math.abs(at(a)));
    if (Math.abs(at(largest)) < 1e-9) return undefined;
    const pivot = largest.map((value) => value / at(largest));
    const reduced = (row: number[]): number[] => row.map((value, index) => value - at(row) * (pivot[index] ?? 0));
    [solved, left] = [[...solved.map(reduced), pivot], others.map(reduced)];
  }
  return solved.map((row) => row.at(-1) ?? 0);
}
