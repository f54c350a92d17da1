// Rebuilds of the prompt cache: responses that paid to cache again a context which had not shrunk.
import { flatMap } from "../util/collections.ts";
import type { Session, Step, Thread, Tokens, Usage } from "./model.ts";
import { type Billed, priceOf } from "./prices.ts";
import { threadsOf } from "./query.ts";
import { endOfStep } from "./time.ts";

export const REBUILD_CAUSES = ["pause", "model-switch", "other"] as const;

export interface Rebuild {
  step: Step;
  cause: (typeof REBUILD_CAUSES)[number];
  /** Written to the cache again: what the response before had in its context, and this one did not read from there. */
  tokens: number;
  /** Those tokens as they were billed. */
  rewritten: Billed;
  /** Since the response before. */
  pauseMs: number;
  /** The agent spent the pause waiting for a call, a subagent or the API, and not for the next prompt. */
  midTurn: boolean;
  /** What writing them cost beyond reading them from the cache. Null where the model has no known price. */
  addedUsd: number | null;
}

const LEAST_TOKENS = 20_000;
const CACHE_LIFE_MS = 5 * 60_000;
const LONG_CACHE_LIFE_MS = 60 * 60_000;

/** The whole prompt of one response. */
export function contextOf({ input, cacheRead, cacheWrite }: Tokens): number {
  return input + cacheRead + cacheWrite;
}

export function rebuildsIn(session: Session): Rebuild[] {
  return flatMap(threadsOf(session), rebuildsOfThread);
}

export function rebuildsOfThread({ steps }: Pick<Thread, "steps">): Rebuild[] {
  const rebuilds: Rebuild[] = [];
  let last: { step: Step; usage: Usage } | undefined;
  let life = CACHE_LIFE_MS;
  for (const step of steps) {
    const { usage } = step;
    if (!usage || usage.summed || contextOf(usage) === 0) continue;
    if (last && isRebuild(usage, contextOf(last.usage))) {
      const tokens = Math.min(usage.cacheWrite, contextOf(last.usage) - usage.cacheRead);
      const { model, at, fast, geography, serviceTier } = usage;
      const written = { cacheWrite: tokens, cacheWrite1h: Math.min(tokens, usage.cacheWrite1h) };
      const pricing = { model, at, fast, geography, serviceTier, prompt: contextOf(usage) };
      const rewritten = { ...pricing, input: 0, output: 0, cacheRead: 0, ...written };
      const pauseMs = Math.max(0, step.at - last.step.at);
      rebuilds.push({
        step,
        cause: usage.model !== last.usage.model ? "model-switch" : pauseMs > life ? "pause" : "other",
        tokens,
        rewritten,
        pauseMs,
        midTurn: step.number > 1 || endOfStep(last.step) - last.step.at > pauseMs / 2,
        addedUsd: addedUsdOf(rewritten),
      });
    }
    if (usage.cacheWrite > 0) life = usage.cacheWrite1h > 0 ? LONG_CACHE_LIFE_MS : CACHE_LIFE_MS;
    last = { step, usage };
  }
  return rebuilds;
}

function isRebuild(usage: Usage, before: number): boolean {
  return usage.cacheRead < before / 2 && contextOf(usage) >= 0.8 * before && usage.cacheWrite >= LEAST_TOKENS;
}

/** What these tokens cost beyond reading them from the cache. Null where the model has no known price. */
export function addedUsdOf(rewritten: Billed): number | null {
  const paid = priceOf(rewritten);
  const ifCached = priceOf({ ...rewritten, cacheRead: rewritten.cacheWrite, cacheWrite: 0, cacheWrite1h: 0 });
  return paid === undefined || ifCached === undefined ? null : paid - ifCached;
}
