// Approval in Codex, where a hook cannot ask.
import { expect, test } from "vitest";
import { parseHookInput } from "../../../../lib/clients/hooks.ts";
import { applyProposal } from "../../../../lib/features/lessons/landing/apply.ts";
import { hearReply, holdForReply } from "../../../../lib/features/lessons/landing/reply.ts";
import { finding, RULE, yarnProject } from "../../../support/yarn-project.ts";

const NOT_ASKED = "the person was not asked";

function waiting() {
  const shop = yarnProject();
  const host = { ...shop.host, now: Date.now() };
  const style = finding({ summary: "Wordy", change: { file: "CLAUDE.md", section: "Style", add: "Be terse." } });
  const id = shop.propose(finding({ change: RULE }), style).id!;
  return {
    id,
    host,
    type: (text: string) => hearReply(text.replace("ID", id), "t1", host),
    gate: (only?: string) => holdForReply([{ verb: "apply", cwd: shop.project, proposal: id, only }], "t1", host),
    apply: (only?: number[], thread = "t1") =>
      applyProposal(id, only, { ...host, env: { ...host.env, CODEX_THREAD_ID: thread } }).lessons.length,
  };
}

test.each(["approve ID", " `Approve ID 1, 2`.\r\n", "approved ID 2 and 1", "approve ID --only 1,2"])(
  "%j approves both findings, and the person is shown what that means",
  async (text) => {
    const { type, gate, apply } = waiting();
    expect((await type(text)).notice).toMatch(/^Approved: .*findings 1, 2.*Be terse/s);
    expect(await gate()).toEqual({});
    expect(apply()).toBe(2);
  },
);

test.each(["yes", "approve ID?", "don't approve ID", "approve ID but reword it", "approve ID 1", "approve ID 3"])(
  "%j does not approve them, though they wait",
  async (text) => {
    const { type, gate, apply } = waiting();
    await gate();
    await type(text);
    expect(() => apply()).toThrow(NOT_ASKED);
  },
);

test("the word alone approves what was stopped last, in that thread, and nothing before a stop", async () => {
  const { type, gate, apply } = waiting();
  expect(await type("approve")).toEqual({});
  await gate();
  expect(await gate("2")).toMatchObject({
    objection: { decision: "deny" },
    notice: expect.stringMatching(/land finding 2.*\+ .*Be terse.*Reply `approve`/s),
  });
  expect(() => apply([2])).toThrow(NOT_ASKED);
  await type("approve");
  expect(() => apply()).toThrow(NOT_ASKED);
  expect(() => apply([2], "t2")).toThrow(NOT_ASKED);
  expect(apply([2])).toBe(1);
});

test("a question and an approval each end with the next message, and an approval after an hour", async () => {
  const { host, type, gate, apply } = waiting();
  await gate();
  await type("What does it change?");
  await type("approve");
  expect(() => apply()).toThrow(NOT_ASKED);
  await type("approve ID");
  await type("Wait.");
  expect(() => apply()).toThrow(NOT_ASKED);
  await type("approve ID");
  host.now += 2 * 3600_000;
  expect(() => apply()).toThrow(NOT_ASKED);
});

test("a mistyped proposal is named, and a hidden call cannot be approved", async () => {
  const { host, type } = waiting();
  expect((await type("approve 0123456789ab")).notice).toMatch(/Nothing is approved.*No proposal 0123456789ab/);
  expect((await holdForReply([{ verb: "unclear" }], "t1", host)).objection?.decision).toBe("deny");
  expect(await type("approve")).toEqual({});
});

test("a prompt that an agent wrote is not the person's", () => {
  const typed = (fields = {}, env = {}) => {
    const payload = { hook_event_name: "UserPromptSubmit", turn_id: "u", prompt: "approve", ...fields };
    return parseHookInput(JSON.stringify(payload), env)?.typed;
  };
  expect([typed(), typed({ agent_id: "t2" }), typed({}, { CODEX_THREAD_ID: "t0" })]).toEqual([
    "approve",
    undefined,
    undefined,
  ]);
});
