// Every recording against what the script that drove the client knew.
import { describe, expect, it } from "vitest";
import { readTranscript } from "../../lib/clients/catalog.ts";
import { spendOfSession } from "../../lib/session/cost.ts";
import { callsOf, stepsOf } from "../../lib/session/query.ts";
import { recording, scenariosOf } from "../support/recordings.ts";

const OUTCOMES: Record<string, string> = {
  ok: "ok",
  poll: "ok",
  fail: "failed",
  masked: "failed",
  "fail-background": "failed",
  benign: "probe",
  // It moved to the background, and a notice later told of its end.
  timeout: "ok",
  killed: "unfinished",
  interrupted: "interrupted",
  cancelled: "cancelled",
  "denied:rule": "blocked",
  "denied:hook": "blocked",
  "denied:mode": "blocked",
  "denied:no-prompt": "blocked",
};

const HUMAN_KINDS: Record<string, string> = {
  prompt: "prompt",
  "prompt-queued": "prompt",
  "prompt-queued-midturn": "mid-turn",
  "slash-command": "command",
  "denial-feedback": "feedback",
  "approval-feedback": "feedback",
  answer: "answer",
  "local-command": "builtin",
  "bash-input": "shell",
  "prompt-blocked-by-hook": "blocked",
};

/** What the record itself cannot show. */
function expectedOutcome(client: string, { outcome, input }: { outcome: string; input: unknown }) {
  const given = JSON.stringify(input);
  if (client === "codex" && outcome === "denied:user" && given.includes("Begin Patch")) return "interrupted";
  return OUTCOMES[outcome] ?? "refused";
}

describe.each(["claude", "codex"] as const)("%s", (client) => {
  describe.each(scenariosOf(client))("%s", (scenario) => {
    const { files, truth: readTruth } = recording(client, scenario);
    const truth = readTruth();
    const sessions = files.map((file) => readTranscript({ client, file, id: "", bytes: 0, modifiedAt: 0 })!);
    // A fork repeats its parent's records.
    const distinct = <Item extends { uuid: string }>(items: Item[], key = (item: Item) => item.uuid) => [
      ...new Map(items.map((item) => [key(item), item])).values(),
    ];
    const calls = distinct(sessions.flatMap(callsOf), ({ id }) => id);
    const events = (kind: string) =>
      distinct(sessions.flatMap((session) => session.events)).filter((e) => e.kind === kind);

    it("has every call, and no other, with its outcome and thread", () => {
      const partsOf = (id: string) => calls.filter((call) => call.id.split(".")[0] === id);
      const read = truth.calls.map(({ id }: any) => {
        const parts = partsOf(id);
        const { outcome, agentId } = parts.find((call) => call.outcome !== "ok") ?? parts[0]!;
        return { id, outcome, inMain: agentId === undefined };
      });
      expect(read).toEqual(
        truth.calls.map((call: any) => ({
          id: call.id,
          outcome: expectedOutcome(client, call),
          inMain: call.lane === "main",
        })),
      );
      expect(truth.calls.flatMap(({ id }: any) => partsOf(id))).toHaveLength(calls.length);
    });

    it("has what the person typed, and nothing else, as theirs", () => {
      const line = ({ kind, text }: { kind: string; text: string }) => `${kind}: ${text}`;
      const typed = [...truth.humanPrompts, ...truth.otherHumanInput].map(({ kind, text }) =>
        line({ kind: HUMAN_KINDS[kind]!, text }),
      );
      const read = distinct(
        sessions.flatMap(({ human }) => human),
        ({ uuid, text }) => uuid + text,
      ).map(line);
      // Not every built-in command leaves a record.
      const recorded = (text: string) => !text.startsWith("builtin") || read.includes(text);
      expect(read.filter((text) => text !== "builtin: /exit").sort()).toEqual(typed.filter(recorded).sort());
    });

    it("counts each interrupt, rewind and compaction once", () => {
      const refusedPatches = truth.calls.filter(
        (call: any) => call.outcome === "denied:user" && expectedOutcome(client, call) === "interrupted",
      );
      expect(events("interrupt")).toHaveLength(truth.interrupts.length + refusedPatches.length);
      expect(events("rewind")).toHaveLength(truth.rewinds ?? 0);
      expect(events("compaction")).toHaveLength(truth.compactions ?? 0);
    });

    it("has one step for each reply, with the tokens that were served", () => {
      const steps = distinct(sessions.flatMap(stepsOf));
      const served = truth.replies.filter(({ lane, completed }: any) => completed && /^(?:main|sub)/.test(lane));
      const line = (usage: any) => [usage.input, usage.output, usage.cacheRead].join();
      const read = steps.map(({ usage }) => line(usage));
      expect(read).toEqual(expect.arrayContaining(served.map(({ usage }: any) => line(usage))));
      const summaries = client === "codex" ? (truth.compactions ?? 0) : 0;
      expect(read.length - served.length).toBeLessThanOrEqual(summaries + (truth.tokens.unfinished?.replies ?? 0));
    });

    it("leaves nothing unread", () => {
      for (const { coverage } of sessions) expect([coverage.damaged, coverage.unknown]).toEqual([0, {}]);
    });
  });
});

it.each([
  ["claude", "j1-compact"],
  ["codex", "g-compact-code"],
] as const)("counts what a compaction cost in %s", (client, scenario) => {
  const { session, truth } = recording(client, scenario);
  const { conversation, compact } = truth().tokens;
  expect(spendOfSession(session()).tokens.output).toBe(conversation.output + compact.output);
});
