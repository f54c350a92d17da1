import { describe, expect, it } from "vitest";
import { fisherP, verdictOf } from "../../../../lib/features/lessons/verdict/decide.ts";

const rate = (failed: number, chances: number) => ({ failed, chances });

describe("the one-sided Fisher test", () => {
  it.each([
    ["the lady tasting tea, all right", rate(4, 4), rate(0, 4), 1 / 70],
    ["the lady tasting tea, one wrong", rate(3, 4), rate(1, 4), 17 / 70],
    ["Fisher's criminal twins", rate(10, 13), rate(2, 17), 0.0004651809],
    ["nothing since", rate(6, 31), rate(0, 0), 1],
    ["every time, before and since", rate(5, 5), rate(3, 3), 1],
  ])("gives the known value for %s", (_, before, since, p) => {
    expect(fisherP(before, since)).toBeCloseTo(p, 9);
  });

  it("agrees with exact arithmetic on counts whose binomials overflow a double", () => {
    const choose = (n: number, k: number) => {
      let ways = 1n;
      for (let step = 1; step <= k; step++) ways = (ways * BigInt(n - step + 1)) / BigInt(step);
      return ways;
    };
    let ways = 0n;
    for (let late = 0; late <= 280; late++) ways += choose(1000, late) * choose(2000, 880 - late);
    const exact = Number((ways * 10n ** 12n) / choose(3000, 880)) / 1e12;
    expect(fisherP(rate(600, 2000), rate(280, 1000))).toBeCloseTo(exact, 9);
  });
});

describe("a verdict", () => {
  it.each([
    [rate(6, 31), rate(0, 5), "too early", 14],
    [rate(6, 31), rate(0, 18), "too early", 1],
    [rate(6, 31), rate(0, 19), "working", undefined],
    [rate(24, 31), rate(2, 20), "working", undefined],
    // With 19, p is exactly 0.05.
    [rate(1, 1), rate(0, 19), "too early", 1],
    [rate(3, 3), rate(1, 1), "too early", 5],
    [rate(3, 3), rate(2, 2), "not working", undefined],
    [rate(6, 31), rate(2, 10), "not working", undefined],
    [rate(6, 31), rate(2, 30), "too early", 14],
    [rate(6, 31), rate(0, 0), "no chance to fail yet", undefined],
    [rate(0, 31), rate(0, 50), "not measurable", undefined],
    [undefined, rate(0, 50), "not measurable", undefined],
  ])("for %j before and %j since is %s", (before, since, name, needed) => {
    const verdict = verdictOf(before, since);
    expect([verdict.name, verdict.needed]).toEqual([name, needed]);
  });
});
