// Tokens and dollars, summed over responses, steps or a session. Summaries keep tokens and never dollars, so that a
// price which becomes known later reaches the whole history.
import * as z from "zod";
import { excerpt } from "../util/text.ts";
import type { Session, Step, Usage } from "./model.ts";
import { type Billed, missingRateOf, priceNameOf, priceOf } from "./prices.ts";
import { stepsOf } from "./query.ts";
import { tokenCount } from "./recorded-cost.ts";

export interface Spend {
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number };
  /** Of the responses whose cost is known; null when there were responses and none is, or none has its usage recorded. */
  usd: number | null;
  /** Models with neither a price nor a total from the client. Their tokens are counted, their cost is not. */
  unpriced: string[];
  unpricedTokens?: number;
  /** The part of `usd` that is a share of the client's own total, and the models for want of whose prices it is. */
  recorded?: { usd: number; models: string[] };
  /** Surcharges without a rate, which make `usd` a lower bound. */
  missingRates?: string[];
}

/** The total of responses that are priced alike. */
export type UsageTotal = Billed;

/** The prompt sizes above which some vendor charges more. */
const TIER_STARTS = [128_000, 200_000, 272_000];
const DAY_MS = 86_400_000;
const MAX_NAME = 200;
/** With more of its tokens unpriced, dollars say too little of a whole to rank its parts by. */
const MOST_UNPRICED = 0.02;

export function spendOf(usages: Billed[]): Spend {
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const spend: Spend = { tokens, usd: usages.length ? null : 0, unpriced: [] };
  for (const usage of usages) {
    addTokens(tokens, usage);
    const price = priceOf(usage);
    const usd = price ?? usage.recordedUsd;
    if (usd === undefined) {
      spend.unpriced = including(spend.unpriced, priceNameOf(usage));
      spend.unpricedTokens = (spend.unpricedTokens ?? 0) + tokenCount(usage);
      continue;
    }
    spend.usd = (spend.usd ?? 0) + usd;
    if (price === undefined) {
      const { usd: before = 0, models } = spend.recorded ?? {};
      spend.recorded = { usd: before + usd, models: including(models, priceNameOf(usage)) };
    }
    const missing = missingRateOf(usage);
    if (missing) spend.missingRates = including(spend.missingRates, missing);
  }
  return spend;
}

export function spendOfSteps(steps: Step[], overhead: Usage[] = []): Spend {
  const usages = [...usagesOf(steps), ...overhead];
  const spend = spendOf(usages);
  if (steps.length > 0 && usages.length === 0) spend.usd = null;
  return spend;
}

export function spendOfSession(session: Session): Spend {
  return spendOfSteps(stepsOf(session), session.overhead);
}

export function sumSpends(spends: Spend[]): Spend {
  const sum = spendOf([]);
  for (const { tokens, usd, unpriced, unpricedTokens, recorded, missingRates } of spends) {
    addTokens(sum.tokens, tokens);
    sum.usd = usd === null || sum.usd === null ? usd || sum.usd || null : sum.usd + usd;
    sum.unpriced = unpriced.reduce(including, sum.unpriced);
    if (unpricedTokens) sum.unpricedTokens = (sum.unpricedTokens ?? 0) + unpricedTokens;
    if (missingRates) sum.missingRates = missingRates.reduce(including, sum.missingRates ?? []);
    if (recorded) {
      const { usd: before = 0, models = [] } = sum.recorded ?? {};
      sum.recorded = { usd: before + recorded.usd, models: recorded.models.reduce(including, models) };
    }
  }
  return sum;
}

export function totalTokens({ tokens }: Spend): number {
  return tokenCount(tokens);
}

/** Whether enough of it has a cost for its parts to be compared in dollars. */
export function isPriced(spend: Spend): boolean {
  return Boolean(spend.usd) && (spend.unpricedTokens ?? 0) <= MOST_UNPRICED * totalTokens(spend);
}

/** From 0 to 1: by dollars where both are priced, else by tokens. */
export function shareOf(part: Spend, whole: Spend): number {
  if (isPriced(part) && isPriced(whole)) return (part.usd ?? 0) / (whole.usd ?? 1);
  return totalTokens(part) / (totalTokens(whole) || 1);
}

/** What to store of these steps' cost, or of a `share` of it. `spendOf` prices it. */
export function usageTotalsOf(steps: Step[], share = 1): UsageTotal[] {
  const totals = sumUsages(usagesOf(steps));
  return share === 1 ? totals : totals.map((total) => scaled(total, share));
}

/** One total for each model, mode, price tier and day. */
export function sumUsages(usages: Billed[]): UsageTotal[] {
  const totals = new Map<string, UsageTotal>();
  for (const usage of usages) {
    const key = pricingKeyOf(usage);
    const total = totals.get(key) ?? emptyTotalLike(usage);
    totals.set(key, total);
    addTokens(total, usage);
    total.cacheWrite1h += usage.cacheWrite1h;
    if (usage.webSearches) total.webSearches = (total.webSearches ?? 0) + usage.webSearches;
    if (usage.recordedUsd !== undefined) total.recordedUsd = (total.recordedUsd ?? 0) + usage.recordedUsd;
  }
  return [...totals.values()];
}

/** The same for responses that are priced alike, whatever the prices turn out to be. */
export function pricingKeyOf(usage: Billed): string {
  return `${priceNameOf(usage)} ${tierOf(usage)} ${Math.floor(usage.at / DAY_MS)} ${usage.recordedUsd === undefined}`;
}

export function emptyTotalLike(usage: Billed): UsageTotal {
  const { at, fast, geography, serviceTier } = usage;
  const [model, prompt] = [excerpt(usage.model, MAX_NAME), tierOf(usage)];
  return {
    model,
    at,
    prompt,
    fast,
    geography,
    serviceTier,
    input: 0,
    output: 0,
    cacheRead: 0,
    cacheWrite: 0,
    cacheWrite1h: 0,
  };
}

/** A stored format: add optional fields freely, and change none. */
export function usageTotalsSchema() {
  const amount = z.number();
  return z.array(
    z.object({
      ...{ input: amount, output: amount, cacheRead: amount, cacheWrite: amount, cacheWrite1h: amount },
      model: z.string(),
      at: z.number(),
      prompt: amount.optional(),
      fast: z.boolean().optional(),
      geography: z.string().optional(),
      serviceTier: z.string().optional(),
      webSearches: amount.optional(),
      recordedUsd: amount.optional(),
    }),
  );
}

/** The least prompt size of its price tier. */
function tierOf(usage: Billed): number {
  const prompt = usage.prompt ?? (usage.summed ? 0 : tokenCount(usage) - usage.output);
  return (TIER_STARTS.findLast((start) => prompt > start) ?? -1) + 1;
}

function scaled(total: UsageTotal, share: number): UsageTotal {
  const { webSearches, recordedUsd } = total;
  const part = {
    ...total,
    webSearches: webSearches && webSearches * share,
    recordedUsd: recordedUsd && recordedUsd * share,
  };
  for (const kind of ["input", "output", "cacheRead", "cacheWrite", "cacheWrite1h"] as const) {
    part[kind] = Math.round(total[kind] * share);
  }
  return part;
}

function addTokens(sum: Spend["tokens"], tokens: Spend["tokens"]): void {
  sum.input += tokens.input;
  sum.output += tokens.output;
  sum.cacheRead += tokens.cacheRead;
  sum.cacheWrite += tokens.cacheWrite;
}

function usagesOf(steps: Step[]): Usage[] {
  return steps.map((step) => step.usage).filter((usage) => usage !== undefined);
}

function including(names: string[] = [], name: string): string[] {
  return names.includes(name) ? names : [...names, name];
}
