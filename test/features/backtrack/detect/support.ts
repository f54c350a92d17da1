import { findBacktracks } from "../../../../lib/features/backtrack/backtrack.ts";
import type { Call } from "../../../../lib/session/model.ts";
import { type Story, story } from "../../../support/story.ts";

export const RED = "not ok 1 - adds tax\n# fail 1";
export const GREEN = "# pass 1\n# fail 0";

/** A session in which the agent has made one change: call 1. */
export const working = () => story().prompt("Add the tax").edit("src/cart.js", "net", "gross");

const numberOf = (call?: Call) => call?.id.split("-")[1] ?? "none";

/** Each backtrack as `type attempts → resolving call`, with calls counted from 1. */
export function found(told: Story, loose = false) {
  return findBacktracks(told.session(), { loose }).map(
    ({ type, attempts, resolvedBy }) => `${type} ${attempts.map(numberOf)} → ${numberOf(resolvedBy)}`,
  );
}

/** The calls that each backtrack counts as spent on it. */
export function spent(told: Story) {
  return findBacktracks(told.session()).map(({ calls }) => calls.map(numberOf).join());
}

/** Calls that are made in one step and all fail. */
export function failTogether(told: Story, ...calls: [tool: string, input: object, error: string][]) {
  told.reply(...calls.map(([name, input], at) => ({ type: "tool_use", id: `both-p${at + 1}`, name, input })));
  for (const [at, [, , content]] of calls.entries()) {
    told.user([{ type: "tool_result", tool_use_id: `both-p${at + 1}`, content, is_error: true }]);
  }
  return told;
}
