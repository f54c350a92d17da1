import { expect, it } from "vitest";
import { trendOf } from "../../lib/history/trend.ts";

const HOUR = 3_600_000;

it.each([
  [1, "ongoing"],
  [8, "unclear"],
  [24, "stopped"],
])("takes ten quiet sessions %i hours apart as %s", (hours, status) => {
  const sessions = Array.from({ length: 16 }, (_, index) => ({ startedAt: index * hours * HOUR }));
  expect(trendOf(sessions, 6, 5 * hours * HOUR)).toEqual({ status, sessionsSince: 10 });
});
