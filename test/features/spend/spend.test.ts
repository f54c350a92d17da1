import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { SUMMARISER } from "../../../lib/features/patterns/summariser.ts";
import { avoidableCostsOf } from "../../../lib/features/spend/avoidable.ts";
import { spendReportJson } from "../../../lib/features/spend/json.ts";
import { spendMarkdown } from "../../../lib/features/spend/markdown.ts";
import { historySpend, sessionSpend } from "../../../lib/features/spend/subject.ts";
import { spendOfSession, totalTokens } from "../../../lib/session/cost.ts";
import { rebuildsIn } from "../../../lib/session/rebuilds.ts";
import { sumOf } from "../../../lib/util/collections.ts";
import { forkOf, projectHistory } from "../../support/history.ts";
import { type Story, story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

const HOUR = 3600;
let replies = 0;

/** A reply with these thousands of tokens read from the cache and written to it, and a thousand of output. */
function reply(told: Story, read: number, written: number, { model = "claude-opus-4-6", forAnHour = false } = {}) {
  const usage = {
    input_tokens: 0,
    output_tokens: 1000,
    cache_read_input_tokens: read * 1000,
    cache_creation_input_tokens: written * 1000,
    cache_creation: { ephemeral_1h_input_tokens: forAnHour ? written * 1000 : 0 },
  };
  const message = {
    id: `msg_${++replies}`,
    role: "assistant",
    model,
    content: [{ type: "text", text: "Done." }],
    usage,
  };
  return told.record({ type: "assistant", message });
}

/** Starts with 20k tokens, grows to 100k, and is taken up again after two hours. */
function withBreak(told: Story) {
  reply(reply(told, 0, 20), 20, 80);
  return reply(told.wait(2 * HOUR).prompt("One more thing"), 0, 101);
}

const subjectOf = (told: Story) => sessionSpend({ session: told.session(), chosen: "named" });
const spendIn = (project: ReturnType<typeof projectHistory>, scope = {}) =>
  historySpend(scope, project.host, SUMMARISER);

describe("a rebuild", () => {
  const causeAfter = (seconds: number, read: number, written: number, first = {}, second = {}) => {
    const told = reply(story().prompt("Go"), 0, 100, first).wait(seconds).prompt("On");
    return rebuildsIn(reply(told, read, written, second).session())[0]?.cause;
  };

  it("follows a pause that outlasted the cache", () => {
    expect(causeAfter(600, 0, 100)).toBe("pause");
    expect(causeAfter(600, 0, 100, { forAnHour: true })).toBe("other");
    expect(causeAfter(2 * HOUR, 0, 100, { forAnHour: true })).toBe("pause");
  });

  it("follows a switch of model", () => {
    expect(causeAfter(5, 0, 100, {}, { model: "claude-sonnet-4-6" })).toBe("model-switch");
  });

  it("is neither a large new input nor a compacted context", () => {
    expect([causeAfter(5, 100, 90), causeAfter(600, 0, 40)]).toEqual([undefined, undefined]);
  });
});

describe("one session", () => {
  it("has parts that add up to its cost", () => {
    const told = withBreak(story().prompt("Go"));
    reply(reply(told, 101, 149), 250, 0);
    const { report } = subjectOf(told);
    const tokens = report.parts.map(({ name, spend }) => [name, Math.round(totalTokens(spend) / 1000)]);
    expect(Object.fromEntries(tokens)).toMatchObject({
      start: 80,
      "new-input": 80 + 1 + 149,
      "rebuild-pause": 100,
      context: 81 + 180,
      "long-context": 50,
      output: 5,
    });
    expect(sumOf(report.parts, ({ spend }) => spend.usd!)).toBeCloseTo(spendOfSession(told.session()).usd!, 9);
    expect(avoidableCostsOf(report).map(({ id }) => id)).toEqual(["rebuild-after-break", "long-context"]);
  });

  it("cites a rebuild with what it cost beyond reading the cache", () => {
    const text = spendMarkdown(subjectOf(withBreak(story().prompt("Go"))), workspace().host);
    expect(text).toContain("$0.57 more than reading the cache would have");
    expect(text).toContain("- #2.1: $0.63 to cache 100k tokens again after 2h 0m");
  });

  it("lists stalls by command, redacted", () => {
    const command = "grep ghp_0123456789abcdefghijABCDEFGHIJ012345 notes.txt";
    const told = story().prompt("Go").reply({ type: "tool_use", id: "use", name: "Bash", input: { command } });
    told.wait(958).user([{ type: "tool_result", tool_use_id: "use", content: "found" }]);
    const text = spendMarkdown(subjectOf(told), workspace().host);
    expect(text).toContain("| `grep` | 1 | 16m 0s | #1.1");
    expect(text).not.toContain("0123456789abcdefghij");
  });
});

describe("a history", () => {
  it("counts what a fork copied once, and still counts a deleted transcript", () => {
    const project = projectHistory();
    const original = withBreak(project.next());
    const file = project.add(original);
    const alone = spendIn(project).report.total.usd!;
    project.add(
      reply(forkOf(original, "f0000000-0000-4000-8000-000000000000", project.project).prompt("Again"), 101, 0),
    );
    const before = spendIn(project).report;
    expect(before.total.usd).toBeCloseTo(alone + 0.101 * 0.5 + 0.025, 9);
    expect(before.rebuilds).toHaveLength(1);
    rmSync(file);
    const after = spendIn(project);
    expect([after.report.total.usd, after.coverage.deleted]).toEqual([before.total.usd, 1]);
  });

  it("splits by week, and leaves out what came before --since", () => {
    const project = projectHistory();
    project.sessions(3, (told) => reply(told, 0, 20));
    const weeks = spendIn(project).report.byWeek.map(({ name, sessions }) => `${name} ${sessions}`);
    expect(weeks).toEqual(["2026-02-23 1", "2026-03-02 2"]);
    expect(spendIn(project, { since: Date.parse("2026-03-03") }).report.sessions).toHaveLength(1);
  });

  it("takes a price that is given after it was indexed", () => {
    const project = projectHistory();
    project.session((told) => reply(told, 0, 20, { model: "homemade-1" }));
    expect(project.run(["spend"]).stdout).toContain('"homemade-1": { input: ?');
    mkdirSync(join(project.home, ".config/afteraction"), { recursive: true });
    const prices = "prices:\n  homemade-1: { input: 1, output: 100, cache_read: 1, cache_write: 50 }\n";
    writeFileSync(join(project.home, ".config/afteraction/config.yaml"), prices);
    expect(JSON.parse(project.run(["spend", "--json"]).stdout).total_usd).toBe(1.1);
  });
});

describe("a model that only the client can price", () => {
  function recorded(sessions: number, surcharge = 0) {
    const project = projectHistory();
    project.sessions(sessions, (told, index) => {
      const [read, written] = [10 * index, 20 + index * index];
      const costUSD = (read * 0.3 + written * 7 + 30) / 1000 + (index === 1 ? surcharge : 0);
      const tokens = {
        outputTokens: 1000,
        cacheReadInputTokens: read * 1000,
        cacheCreationInputTokens: written * 1000,
      };
      const modelUsage = { "homemade-1": { inputTokens: 0, ...tokens, costUSD } };
      return reply(told, read, written, { model: "homemade-1" }).record({
        type: "cost-state",
        totalCostUSD: costUSD,
        modelUsage,
      });
    });
    return spendIn(project);
  }

  it("has the client's total, which is not split among the parts", () => {
    const { total_usd, parts } = JSON.parse(spendReportJson(recorded(1)));
    expect(total_usd).toBe(0.17);
    expect(parts.filter(({ usd }: { usd: number }) => usd)).toMatchObject([{ name: "unsplit", usd: 0.17 }]);
  });

  it("is offered the rates that give the client's totals exactly, and no others", () => {
    expect(recorded(4).report.fittedRates[0]?.rates).toEqual({ output: 30, cache_read: 0.3, cache_write: 7 });
    expect(recorded(3).report.fittedRates).toEqual([]);
    expect(recorded(4, 0.01).report.fittedRates).toEqual([]);
  });
});
