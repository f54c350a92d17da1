import type { Spend } from "../../../session/cost.ts";

/** A turn or a step that cost far more than the session's others and changed no file. */
export interface Spike {
  of: "turn" | "step";
  cite: string;
  turn: number;
  spend: Spend;
  /** How many times the median it cost. */
  times: number;
}

interface Costed extends Pick<Spike, "cite" | "turn" | "spend"> {
  edited: boolean;
}

/** Both must be reached: in a cheap session a multiple of the median is still small change. */
const THRESHOLDS = { turn: { times: 3, usd: 0.5 }, step: { times: 5, usd: 0.25 } };
/** Fewer have no usual cost. */
const MIN_COMPARED = 3;

export function spikesAmong(of: Spike["of"], costed: Costed[]): Spike[] {
  const costs = costed.flatMap(({ spend }) => weightOf(spend) || []).sort((a, b) => a - b);
  if (costs.length < MIN_COMPARED) return [];
  const median = ((costs[(costs.length - 1) >> 1] ?? 0) + (costs[costs.length >> 1] ?? 0)) / 2;
  const least = Math.max(THRESHOLDS[of].usd, THRESHOLDS[of].times * median);
  return costed.flatMap(({ cite, turn, spend, edited }) =>
    !edited && weightOf(spend) >= least ? { of, cite, turn, spend, times: weightOf(spend) / median } : [],
  );
}

/** Tokens without a price are weighed at typical prices, to compare them with each other. That figure is never shown. */
function weightOf({ usd, tokens }: Spend): number {
  return usd ?? (tokens.input * 5 + tokens.cacheWrite * 6.25 + tokens.cacheRead * 0.5 + tokens.output * 25) / 1e6;
}
