import { describe, expect, it } from "vitest";
import { spendOf, spendOfSession } from "../../lib/session/cost.ts";
import { activeTime } from "../../lib/session/time.ts";
import { story } from "../support/story.ts";

describe("active time", () => {
  it("leaves out the wait for the next prompt", () => {
    expect(activeTime(story().prompt("a").say("done").wait(90).prompt("b").say("done").session())).toBe(4000);
  });

  it("leaves out the wait before a person's /compact", () => {
    const compact = { type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "manual" } };
    expect(activeTime(story().prompt("a").say("done").wait(200).record(compact).session())).toBe(2000);
  });

  it("counts at most five minutes of one gap", () => {
    expect(activeTime(story().prompt("a").wait(3600).say("done").session())).toBe(300_000);
  });

  it("counts overlapping stretches once", () => {
    const active = [
      { from: 0, to: 100 },
      { from: 200, to: 300 },
    ];
    expect(
      activeTime({ active }, [
        { from: 50, to: 220 },
        { from: 90, to: 250 },
      ]),
    ).toBe(100);
  });
});

describe("cost", () => {
  const usage = { at: Date.parse("2026-03-02"), input: 1000, output: 2000, cacheRead: 50_000, cacheWrite: 4000 };

  it("prices each kind of token at its own rate", () => {
    const { usd } = spendOf([{ ...usage, cacheWrite1h: 1000, model: "claude-opus-4-6" }]);
    expect(usd).toBeCloseTo((1000 * 5 + 2000 * 25 + 50_000 * 0.5 + 3000 * 6.25 + 1000 * 10) / 1e6, 9);
  });

  it("is unknown, not zero, where no usage was recorded", () => {
    const session = story().prompt("Go").bash("ls").session();
    for (const step of session.main.steps) step.usage = undefined;
    expect(spendOfSession(session)).toMatchObject({ usd: null, unpriced: [] });
    expect(spendOfSession(story().prompt("Go").session()).usd).toBe(0);
  });

  it("calls an unknown model unpriced, never free", () => {
    const spend = spendOfSession(story({ model: "homemade-1" }).prompt("a").say("done").session());
    expect(spend).toMatchObject({ usd: null, unpriced: ["homemade-1"], tokens: { output: 200 } });
  });
});
