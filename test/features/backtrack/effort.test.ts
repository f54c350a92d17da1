import { expect, it } from "vitest";
import { findBacktracks } from "../../../lib/features/backtrack/backtrack.ts";
import { aftermathOf } from "../../../lib/features/patterns/aftermath.ts";
import { classifyCall } from "../../../lib/features/patterns/incident.ts";
import type { Story } from "../../support/story.ts";
import { GREEN, RED, working } from "./detect/support.ts";

const only = (told: Story) => findBacktracks(told.session())[0]!;

/** A command that returns after some minutes. */
function slow(told: Story, command: string, minutes: number, content = "", is_error = false) {
  return told
    .reply({ type: "tool_use", id: "slow", name: "Bash", input: { command } })
    .wait(minutes * 60)
    .user([{ type: "tool_result", tool_use_id: "slow", content, is_error }]);
}

function aftermaths(told: Story) {
  const session = told.session();
  const failed = session.main.calls.filter(({ outcome }) => outcome === "failed");
  const classified = new Map(failed.map((call) => [call, classifyCall(session, call)]));
  return [...aftermathOf(session, classified, findBacktracks(session)).values()];
}

const stalled = () =>
  slow(working().fails("npm test", RED), "sed -i s/gross/total/ src/cart.js", 16).bash("npm test", GREEN);

function rebuilt() {
  const told = working().fails("npm test", RED).edit("src/cart.js", "gross", "total").bash("npm test", GREEN);
  const usages = told.records.flatMap((record) => (record as { message?: { usage?: object } }).message?.usage ?? []);
  for (const usage of usages) Object.assign(usage, { cache_read_input_tokens: 90_000 });
  Object.assign(usages[2]!, { cache_read_input_tokens: 0, cache_creation_input_tokens: 90_000 });
  return told;
}

it("keeps the wait for a one-line command apart", () => {
  const { activeMs, waits } = only(stalled());
  expect([activeMs, waits.stalledMs, waits.serverMs]).toEqual([8000, 962_000, 0]);
  expect(aftermaths(stalled())[0]?.lostMs).toBeLessThan(10_000);
});

it("keeps a dev server's running time apart", () => {
  const told = working().fails("npm run dev", "sh: vite: command not found").bash("npm install");
  const { activeMs, waits } = only(slow(told, "npm run dev", 2, "ready in 200 ms"));
  expect([activeMs, waits.stalledMs, waits.serverMs]).toEqual([8000, 0, 122_000]);
});

it("counts a slow test run", () => {
  const told = slow(working().fails("npm test", RED).edit("src/cart.js", "gross", "total"), "npm test", 1.5, GREEN);
  expect(only(told).activeMs).toBe(100_000);
});

it("keeps a rebuild of the prompt cache apart", () => {
  const { spend, waits } = only(rebuilt());
  expect([spend.tokens.cacheWrite, waits.rebuild.tokens.cacheWrite]).toEqual([0, 90_000]);
  expect(aftermaths(rebuilt())[0]?.lostUsd).toBeLessThan(waits.rebuild.usd! / 2);
});

it.each([
  ["a try that worked", (told: Story) => told.bash("npx tsc"), "#1.3"],
  [
    "a check that now runs",
    (told: Story) => told.fails("npx tsc", "a.ts(1,1): error TS2304: No name.").edit("a.ts", "1", "2").bash("npx tsc"),
    "#1.3",
  ],
  ["no try whose result is hidden", (told: Story) => told.bash("npx tsc > /dev/null; echo next", "next"), undefined],
  [
    "no try that fails as early",
    (told: Story) => told.fails("npx tsc --al", "error: unknown option '--al'"),
    undefined,
  ],
])("gives as getting past a fault %s", (_, next, cite) => {
  expect(aftermaths(next(working().fails("tsc", "sh: tsc: command not found")))[0]?.fix?.cite).toBe(cite);
});
