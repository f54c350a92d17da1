import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calcPrice } from "@pydantic/genai-prices";
import { expect, it, vi } from "vitest";
import { priceOf } from "../../lib/session/prices.ts";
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
