import type { Usage } from "./model.ts";
import { scheduleOf } from "./price-schedules.ts";

/** The list price of one response in dollars, or undefined for a model that the bundled data does not know. */
export function priceOf(usage: Usage): number | undefined {
  const schedule = scheduleOf(usage.model);
  const prices = (schedule.findLast(({ from }) => usage.at >= from) ?? schedule[0])?.prices;
  if (!prices) return undefined;
  // A long prompt moves the whole response to a higher tier.
  const prompt = usage.summed ? 0 : usage.input + usage.cacheRead + usage.cacheWrite;
  const rate = (key: string): number | undefined => {
    const price = prices[key];
    return typeof price === "object"
      ? (price.tiers.findLast(({ start }) => prompt > start)?.price ?? price.base)
      : price;
  };
  const input = rate("input_mtok");
  if (input === undefined) return undefined;
  const write = rate("cache_write_mtok") ?? input;
  const perMillion =
    usage.input * input +
    usage.output * (rate("output_mtok") ?? 0) +
    usage.cacheRead * (rate("cache_read_mtok") ?? input) +
    (usage.cacheWrite - usage.cacheWrite1h) * write +
    usage.cacheWrite1h * (rate("cache_write_1h_mtok") ?? write);
  return perMillion / 1e6;
}
