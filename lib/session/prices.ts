// Each model's prices over time, from the data bundled with @pydantic/genai-prices. Loading that package takes a third
// of a short run, so it is loaded only for a model that has not been looked up before.
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type * as Library from "@pydantic/genai-prices";
import { readChecked, stampOf, writeChecked } from "../util/checked-file.ts";
import type { Usage } from "./model.ts";

const LIBRARY = "@pydantic/genai-prices";
/** The few prices that change with the hour are taken at noon, UTC. */
const NOON_MS = 12 * 3_600_000;
/** Transcripts can name any number of models. */
const MAX_KEPT = 200;

/** Oldest first. Empty for an unknown model. */
type Schedule = { from: number; prices: Library.ModelPrice }[];

const require = createRequire(import.meta.url);
let file: string | undefined;
let schedules: Map<string, Schedule> | undefined;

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

/** Lets what is looked up last from one run to the next. Without this, nothing is read or written. */
export function keepPricesIn(cacheFolder: string): void {
  file = join(cacheFolder, "prices");
}

export function scheduleOf(model: string): Schedule {
  schedules ??= new Map(file ? readChecked<[string, Schedule][]>(file, version()) : []);
  let schedule = schedules.get(model);
  if (schedule) return schedule;
  schedule = lookUp(model);
  schedules.set(model, schedule);
  if (file && schedules.size <= MAX_KEPT) writeChecked(file, version(), JSON.stringify([...schedules]));
  return schedule;
}

function lookUp(model: string): Schedule {
  const { calcPrice } = require(LIBRARY) as typeof Library;
  const at = (time: number): Library.PriceCalculation | null =>
    calcPrice({}, model, { timestamp: new Date(time + NOON_MS) });
  const prices = at(0)?.model.prices;
  const changes = (Array.isArray(prices) ? prices : []).flatMap(({ constraint }) =>
    constraint?.type === "start_date" ? Date.parse(constraint.start_date) : [],
  );
  return [0, ...changes.sort((a, b) => a - b)].flatMap((from) => {
    const found = at(from);
    return found ? { from, prices: found.model_price } : [];
  });
}

/** Resolving the package's entry point takes milliseconds; finding its folder does not. */
function version(): string {
  const manifests = (require.resolve.paths(LIBRARY) ?? []).map((folder) => join(folder, LIBRARY, "package.json"));
  return [fileURLToPath(import.meta.url), ...manifests].map(stampOf).join();
}
