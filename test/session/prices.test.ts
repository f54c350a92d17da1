import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calcPrice } from "@pydantic/genai-prices";
import { afterEach, describe, expect, it, vi } from "vitest";
import { costText } from "../../lib/output/cost.ts";
import { spendOf, spendOfSteps, sumSpends, sumUsages } from "../../lib/session/cost.ts";
import type { Usage } from "../../lib/session/model.ts";
import { priceOf, setUserPrices } from "../../lib/session/prices.ts";
import { shareRecordedCost } from "../../lib/session/recorded-cost.ts";
import { story } from "../support/story.ts";
import { scratchFolder } from "../support/workspace.ts";

const usage = { input: 300_000, output: 1000, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 };

it.each(["claude-opus-4-6", "claude-sonnet-4-5", "gpt-5", "o3"])(
  "prices %s as the library does, whatever the day",
  (model) => {
    for (const day of ["2025-05-01", "2026-02-10", "2026-12-01"]) {
      const timestamp = new Date(day);
      const expected = calcPrice({ input_tokens: 300_000, output_tokens: 1000 }, model, { timestamp })!.total_price;
      expect(priceOf({ ...usage, model, at: timestamp.getTime() })).toBeCloseTo(expected, 9);
    }
  },
);

it("keeps what it looked up for the next run, and ignores a damaged copy", async () => {
  const folder = scratchFolder();
  const nextRun = async () => {
    vi.resetModules();
    const { keepPricesIn, scheduleOf } = await import("../../lib/session/prices.ts");
    keepPricesIn(folder);
    return JSON.stringify(scheduleOf("claude-haiku-4-5"));
  };
  const first = await nextRun();
  const file = join(folder, "prices");
  expect(readFileSync(file, "utf8")).toContain(first);
  expect(await nextRun()).toBe(first);
  writeFileSync(file, readFileSync(file, "utf8").replace('"input_mtok":1', '"input_mtok":9'));
  expect(await nextRun()).toBe(first);
});

const reply = (fields: Partial<Usage> = {}): Usage => {
  return { ...usage, input: 100_000, output: 0, model: "claude-sonnet-4-5", at: Date.parse("2026-03-02"), ...fields };
};

afterEach(() => setUserPrices(undefined));

it.each([
  "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
  "anthropic.claude-sonnet-4-5-20250929-v1:0",
  "arn:aws:bedrock:eu-west-1:000000000000:inference-profile/eu.anthropic.claude-sonnet-4-5-20250929-v1:0",
  "claude-sonnet-4-5@20250929",
  "anthropic/claude-sonnet-4.5",
  "claude-sonnet-4-5[1m]",
])("prices %s as its model", (model) => {
  expect(priceOf(reply({ model }))).toBeCloseTo(0.3);
});

it("takes the user's price for a model's dated versions too", () => {
  setUserPrices({ "claude-sonnet-4-5": { input: 1, output: 5, cache_read: 0.1 } });
  expect(priceOf(reply({ model: "claude-sonnet-4-5-20250929" }))).toBeCloseTo(0.1);
});

describe("a rate that nobody gave", () => {
  it("leaves fast mode and service tiers unpriced, under a name that the user can price", () => {
    const usages = [reply({ fast: true }), reply({ serviceTier: "flex" })];
    expect(spendOf(usages)).toMatchObject({
      usd: null,
      unpriced: ["claude-sonnet-4-5 (fast)", "claude-sonnet-4-5 (flex)"],
    });
    setUserPrices({ "claude-sonnet-4-5 (fast)": { input: 20, output: 100, cache_read: 2 } });
    expect(spendOf(usages)).toMatchObject({ usd: 2, unpriced: ["claude-sonnet-4-5 (flex)"] });
  });

  it("makes a region's cost a lower bound", () => {
    expect(costText(spendOf([reply({ geography: "us" })]))).toBe("at least $0.30");
  });

  it("adds web searches only at a known rate", () => {
    expect(costText(spendOf([reply({ webSearches: 20 })]))).toBe("$0.50");
    setUserPrices({ "claude-sonnet-4-5": { input: 1, output: 5, cache_read: 0.1 } });
    expect(costText(spendOf([reply({ webSearches: 20 })]))).toBe("at least $0.10");
  });

  it("gives tokens, and their share, for an unknown model", () => {
    const part = spendOf([reply({ model: "homemade-1" })]);
    expect(costText(part, sumSpends([part, spendOf([reply({ input: 150_000 })])]))).toBe("100k tokens (40% of tokens)");
  });
});

it("prices stored totals as it prices their responses, in each tier", () => {
  const usages = [reply(), reply({ input: 150_000 }), reply({ input: 250_000 }), reply({ cacheRead: 5000 })];
  const totals = sumUsages(usages);
  expect(totals.length).toBeLessThan(usages.length);
  expect(spendOf(totals).usd).toBeCloseTo(spendOf(usages).usd!, 9);
});

describe("the client's own total", () => {
  function firstOfTwo({ model = "homemade-1", guessed = false, cacheRead = 20_000 }) {
    const session = story({ model }).prompt("Count").say("One.").say("Two.").session();
    const tokens = { input: 200, output: 400, cacheRead, cacheWrite: 0, cacheWrite1h: 0 };
    const byModel = [{ ...tokens, model: `${model}[1m]`, usd: 3, webSearches: 0 }];
    session.costRecord = { byModel, from: 0, until: Infinity, includesParent: false, guessed };
    shareRecordedCost(session);
    return costText(spendOfSteps(session.main.steps.slice(0, 1)));
  }

  it("is shared out by tokens", () => expect(firstOfTwo({})).toBe("about $1.50"));
  it("yields to a known price", () => expect(firstOfTwo({ model: "claude-opus-4-6" })).toBe("$0.01"));
  it("is not used where the client guessed", () => expect(firstOfTwo({ guessed: true })).toBe("10k tokens"));
  it("is not used where it lost responses", () => expect(firstOfTwo({ cacheRead: 9000 })).toBe("10k tokens"));
});
