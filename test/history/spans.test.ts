import { expect, it } from "vitest";
import { spansOf } from "../../lib/history/spans.ts";

it("finds words that stand in pieces, and not words that are absent", () => {
  const chunk = Buffer.from('{"text":"Why is this slow? <paste>größe: 12 s in the basket query</paste> Be brief."}');
  const words = "Why is this slow? größe: 12 s in the basket query Be brief.";
  const spans = spansOf(Buffer.from(words), chunk)!;
  expect(Buffer.concat(spans.map((span) => chunk.subarray(...span))).toString()).toBe(words);
  expect(spansOf(Buffer.from("Zebra"), chunk)).toBeUndefined();
});
