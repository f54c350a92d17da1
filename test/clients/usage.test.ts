import { expect, test } from "vitest";
import { rollout } from "../support/rollout.ts";
import { story } from "../support/story.ts";

test("keeps what changes a reply's price, and an advisor's tokens once", () => {
  const iterations = [{ type: "advisor_message", model: "adviser", input_tokens: 900, output_tokens: 9 }];
  const usage = { output_tokens: 5, speed: "fast", inference_geo: "us", server_tool_use: { web_search_requests: 2 } };
  const line = { type: "assistant", message: { id: "m1", content: "Hm.", usage: { ...usage, iterations } } };
  const session = story().prompt("Plan it").record(line).record(line).session();
  expect(session.main.steps[0]?.usage).toMatchObject({ fast: true, geography: "us", webSearches: 2 });
  expect(session.overhead).toMatchObject([{ model: "adviser", input: 900, output: 9 }]);
});

test.each([
  ["2026-03-02T09:59:00Z", true],
  ["2026-03-02T11:00:00Z", false],
])("a fork's total that began at %s takes in its original's: %s", (began, includesParent) => {
  const modelUsage = { opus: { costUSD: 2, outputTokens: 7 } };
  const { costRecord } = story()
    .user("Plan it", { forkedFrom: { sessionId: "original" } })
    .say("Done.")
    .record({ type: "cost-state", totalCostUSD: 2, startTime: Date.parse(began), modelUsage })
    .session();
  expect(costRecord).toMatchObject({ includesParent, byModel: [{ model: "opus", usd: 2, output: 7 }] });
});

test("follows Codex's service tier", () => {
  const told = rollout();
  for (const service_tier of ["priority", "default"]) {
    told.event("thread_settings_applied", { thread_settings: { service_tier } }).prompt("Go").say("Done.").tokens(9);
  }
  expect(told.session().main.steps.map(({ usage }) => usage?.serviceTier)).toEqual(["priority", undefined]);
});
