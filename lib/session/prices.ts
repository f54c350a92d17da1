// Each model's prices: the user's own, else those over time in the data bundled with @pydantic/genai-prices. Loading
// that package takes a third of a short run, so it is loaded only for a model that has not been looked up before.
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type * as Library from "@pydantic/genai-prices";
import { readChecked, stampOf, writeChecked } from "../util/checked-file.ts";
import type { Config } from "../util/config.ts";
import type { Usage } from "./model.ts";
import { modelNameOf } from "./model-name.ts";

const LIBRARY = "@pydantic/genai-prices";
/** The few prices that change with the hour are taken at noon, UTC. */
const NOON_MS = 12 * 3_600_000;
/** Transcripts can name any number of models. */
const MAX_KEPT = 200;

/** Oldest first. Empty for an unknown model. */
type Schedule = { from: number; prices: Library.ModelPrice }[];

export type Rates = NonNullable<Config["prices"]>[string];

/** One response, a part of one, or the total of several that are priced alike. */
export interface Billed extends Usage {
  /** The prompt size that decides the price tier, where the tokens themselves do not show it. */
  prompt?: number;
}

const require = createRequire(import.meta.url);
let file: string | undefined;
let schedules: Map<string, Schedule> | undefined;
let given = new Map<string, Rates>();

/** In dollars, or undefined where neither the user nor the bundled data gives the price. */
export function priceOf(usage: Billed): number | undefined {
  const rates = ratesOf(usage);
  if (!rates) return undefined;
  const write = rates.cache_write ?? rates.input;
  const perMillion =
    usage.input * rates.input +
    usage.output * rates.output +
    usage.cacheRead * rates.cache_read +
    (usage.cacheWrite - usage.cacheWrite1h) * write +
    usage.cacheWrite1h * (rates.cache_write_1h ?? write);
  return perMillion / 1e6 + (usage.webSearches ?? 0) * (rates.web_search ?? 0);
}

/** What `priceOf` had no rate for and left out, which makes its answer a lower bound. */
export function missingRateOf(usage: Billed): string | undefined {
  const rates = given.size > 0 || usage.geography || usage.webSearches ? ratesOf(usage) : undefined;
  if (!rates) return undefined;
  if (usage.geography && !givenFor(priceNameOf(usage))) return priceNameOf(usage);
  if (usage.webSearches && rates.web_search === undefined) return "web_search";
  if (usage.cacheWrite > usage.cacheWrite1h && rates.cache_write === undefined) return "cache_write";
  return usage.cacheWrite1h > 0 && rates.cache_write_1h === undefined ? "cache_write_1h" : undefined;
}

/** The name under which a price is asked for and given: `claude-opus-4-6`, or `claude-opus-4-6 (fast)`. */
export function priceNameOf({ model, fast, serviceTier, geography }: Usage): string {
  if (!fast && !serviceTier && !geography) return modelNameOf(model);
  return `${modelNameOf(model)} (${[fast && "fast", serviceTier, geography].filter(Boolean).join(", ")})`;
}

/** The user's own prices, which come before the bundled ones. */
export function setUserPrices(prices: Config["prices"]): void {
  given = new Map(Object.entries(prices ?? {}).map(([name, rates]) => [modelNameOf(name), rates]));
}

function ratesOf(usage: Billed): Rates | undefined {
  const own = givenFor(priceNameOf(usage));
  // Fast mode and service tiers cost a multiple or a fraction of the standard rate. A region adds a little to it.
  if (own || usage.fast || usage.serviceTier) return own;
  const model = modelNameOf(usage.model);
  return givenFor(model) ?? listRatesOf(model, usage);
}

/** A name without a date stands for every dated version too. */
function givenFor(name: string): Rates | undefined {
  return given.size > 0 ? (given.get(name) ?? given.get(name.replace(/-\d{4}-?\d\d-?\d\d\b/, ""))) : undefined;
}

function listRatesOf(model: string, usage: Billed): Rates | undefined {
  const schedule = scheduleOf(model);
  const prices = (schedule.findLast(({ from }) => usage.at >= from) ?? schedule[0])?.prices;
  if (!prices) return undefined;
  // A long prompt moves the whole response to a higher tier.
  const prompt = usage.prompt ?? (usage.summed ? 0 : usage.input + usage.cacheRead + usage.cacheWrite);
  const rate = (key: string): number | undefined => {
    const price = prices[key];
    return typeof price === "object"
      ? (price.tiers.findLast(({ start }) => prompt > start)?.price ?? price.base)
      : price;
  };
  const input = rate("input_mtok");
  if (input === undefined) return undefined;
  const write = rate("cache_write_mtok") ?? input;
  const searches = rate("web_searches_kcount");
  return {
    input,
    output: rate("output_mtok") ?? 0,
    cache_read: rate("cache_read_mtok") ?? input,
    cache_write: write,
    cache_write_1h: rate("cache_write_1h_mtok") ?? write,
    web_search: searches === undefined ? undefined : searches / 1000,
  };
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
