import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";
import type { Usage } from "./model.ts";

const DAY_MS = 86_400_000;
const pricesByModelAndDay = new Map<string, ModelPrice | undefined>();

/** The list price of one response in dollars, or undefined for a model that the bundled data does not know. */
export function priceOf(usage: Usage): number | undefined {
  const prices = pricesFor(usage);
  if (!prices) return undefined;
  // A long prompt moves the whole response to a higher tier.
  const prompt = usage.input + usage.cacheRead + usage.cacheWrite;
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

// The library searches all its models on every call, which is too slow to do for each response.
function pricesFor({ model, at }: Usage): ModelPrice | undefined {
  const key = `${model} ${Math.floor(at / DAY_MS)}`;
  if (!pricesByModelAndDay.has(key)) {
    pricesByModelAndDay.set(key, calcPrice({}, model, { timestamp: new Date(at) })?.model_price);
  }
  return pricesByModelAndDay.get(key);
}
