// Tokens and dollars, summed over responses, steps or a session.
import type { Session, Step, Usage } from "./model.ts";
import { priceOf } from "./prices.ts";
import { stepsOf } from "./query.ts";

export interface Spend {
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number };
  /** Of the priced responses; null when there were responses and none is priced, or none has its usage recorded. */
  usd: number | null;
  /** Models without a known price. Their tokens are counted, their cost is not. */
  unpriced: string[];
}

export function spendOf(usages: Usage[]): Spend {
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const unpriced = new Set<string>();
  let usd: number | null = usages.length ? null : 0;
  for (const usage of usages) {
    tokens.input += usage.input;
    tokens.output += usage.output;
    tokens.cacheRead += usage.cacheRead;
    tokens.cacheWrite += usage.cacheWrite;
    const price = priceOf(usage);
    if (price === undefined) unpriced.add(usage.model);
    else usd = (usd ?? 0) + price;
  }
  return { tokens, usd, unpriced: [...unpriced] };
}

export function spendOfSteps(steps: Step[], overhead: Usage[] = []): Spend {
  const usages = [...steps.map((step) => step.usage).filter((usage) => usage !== undefined), ...overhead];
  const spend = spendOf(usages);
  if (steps.length > 0 && usages.length === 0) spend.usd = null;
  return spend;
}

export function spendOfSession(session: Session): Spend {
  return spendOfSteps(stepsOf(session), session.overhead);
}

export function totalTokens({ tokens }: Spend): number {
  return tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;
}
