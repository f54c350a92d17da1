import { expect, it, vi } from "vitest";
import { memoizeLatest, once } from "../../lib/util/memoize.ts";

it("always knows the latest half of what it may hold, and never more than all of it", () => {
  const compute = vi.fn((text) => ({ text }));
  const remembered = memoizeLatest(10, compute);
  for (let latest = 0; latest < 40; latest++) {
    for (let back = 0; back <= Math.min(latest, 4); back++) remembered(String(latest - back));
    expect(compute).toHaveBeenCalledTimes(latest + 1);
  }
  expect(remembered("29")).toEqual({ text: "29" });
  expect(compute).toHaveBeenCalledTimes(41);
});

it("works a value out when it is first asked for, and not again", () => {
  const compute = vi.fn(() => ({}));
  const value = once(compute);
  expect(compute).not.toHaveBeenCalled();
  expect(value()).toBe(value());
});
