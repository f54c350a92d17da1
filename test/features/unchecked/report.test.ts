import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { transcriptAt } from "../../../lib/clients/listing.ts";
import { firesIn, recordingOf } from "../../../lib/features/guards/recording.ts";
import { guardSchema } from "../../../lib/features/guards/schema.ts";
import { uncheckedFactsOf, uncheckedSchema } from "../../../lib/features/unchecked/facts.ts";
import { uncheckedJson, uncheckedJsonSchema } from "../../../lib/features/unchecked/json.ts";
import { guardYaml, uncheckedMarkdown } from "../../../lib/features/unchecked/markdown.ts";
import { uncheckedReportOf } from "../../../lib/features/unchecked/report.ts";
import { withOriginals } from "../../../lib/history/forks.ts";
import { summaryOf } from "../../../lib/history/summary.ts";
import type { Quoter } from "../../../lib/session/marks.ts";
import type { Session } from "../../../lib/session/model.ts";
import { type Story, story } from "../../support/story.ts";

const SUMMARISER = {
  factsOf: (session: Session, quote: Quoter) => ({ unchecked: uncheckedFactsOf(session, quote) }),
  schema: () => z.object({ unchecked: uncheckedSchema() }),
  workerScript: "",
};

const on = (day: number) =>
  story({ id: `0000000${day}-0000-4000-8000-000000000001`, start: `2026-03-0${day}T10:00:00Z` });
const edited = (day: number, file = "src/cart.ts") => on(day).prompt("Fix the total").edit(file, "a", "b");
const linted = (day: number) => edited(day).bash("npx eslint .").say("Done.");
const skipped = (day: number) => edited(day).say("Done.");

function reportOf(...stories: Story[]) {
  const summaries = stories.flatMap((told) => {
    const session = told.session();
    return transcriptAt(session.client, session.file, session.id).map((transcript) =>
      summaryOf(session, { transcript, folders: [], readAt: 0 }, SUMMARISER),
    );
  });
  return uncheckedReportOf(withOriginals(summaries));
}

describe("work that was not checked", () => {
  const history = () => [
    linted(1),
    linted(2),
    skipped(3),
    edited(4).bash("git commit -am total && git push", "[main 1a2b3c4] total").bash("npx eslint .").say("Done."),
    edited(5).fails("npx eslint .", "✖ 1 problem (1 error, 0 warnings)").say("Done."),
    edited(6).call("Agent", { prompt: "Review it" }, "Fine.").say("Done."),
    edited(7, "README.md").say("Done."),
    edited(8, "tools/seed.py").say("Done."),
  ];

  it("is counted for the project's own checks, in the code that they cover", () => {
    const report = reportOf(...history());
    expect(report.kinds).toMatchObject([
      {
        check: "lint",
        name: "eslint",
        chances: 6,
        sessions: 3,
        committed: 1,
        pushed: 1,
        red: 1,
        neverPassed: 2,
        excused: 1,
      },
    ]);
    expect(uncheckedMarkdown(report)).toContain("In 3 of 6 sessions that changed code");
    expect(uncheckedJsonSchema.parse(uncheckedJson(report)).checks[0]?.examples[0]).toMatchObject({
      cite: "#1.3",
      state: "red",
    });
  });

  it("offers a valid guard that fires where it says", () => {
    const [kind] = reportOf(...history()).kinds;
    const guard = guardSchema.parse(parse(kind ? guardYaml(kind) : "").guard);
    const fired = history().filter(
      (told) => firesIn(guard, recordingOf(told.session(), ["/home/dev/shop"])).length > 0,
    );
    expect([kind?.guardFires, fired.length]).toEqual([3, 3]);
  });

  it("does not count a session in which a default task may have run the check", () => {
    expect(reportOf(linted(1), linted(2), edited(3).bash("make").say("Done.")).kinds).toEqual([]);
  });

  it("does not count a check that one session ran", () => {
    expect(uncheckedMarkdown(reportOf(linted(1), skipped(2), skipped(3)))).toContain("Not measurable");
  });

  it("says why the guard's replay has another count", () => {
    const delegated = edited(5).call("Agent", { prompt: "Review it" }, "Fine.").say("Done.");
    const markdown = uncheckedMarkdown(reportOf(linted(1), linted(2), skipped(3), skipped(4), delegated));
    expect(markdown).toContain("it fires in 3 of the 5 sessions, not 2: ");
    expect(markdown).toContain("with the linter not run since the last edit");
  });

  it.each(["> node --test\n# pass 3\n# fail 0", "Unit tests..........Passed"])(
    "offers no guard for a check that a git hook runs: %j",
    (shown) => {
      const tested = (day: number) => edited(day).bash("npm test", "# pass 3\n# fail 0").say("Done.");
      const pushed = on(5).prompt("Push it").bash("git push", `${shown}\n   1a2b3c4..5d6e7f8  main -> main`);
      const markdown = uncheckedMarkdown(reportOf(tested(1), tested(2), skipped(3), skipped(4), pushed));
      expect(markdown).toContain("a git hook was seen to run: the tests (00000005 #1.1)");
      expect(markdown).not.toContain("on: unverified");
    },
  );

  it("counts what a fork copied once", () => {
    const [original, fork] = [skipped(3), on(4)];
    fork.records.push(...original.records.map((record) => ({ ...record, sessionId: fork.id })));
    expect(reportOf(linted(1), linted(2), original, fork.prompt("Thanks").say("Welcome.")).kinds).toMatchObject([
      { sessions: 1, chances: 3 },
    ]);
  });
});

describe("a failure that comes back", () => {
  const comebacks = (...stories: Story[]) => reportOf(linted(1), linted(2), ...stories).comebacks;
  const fixing = (told: Story, words = "lint is failing") => told.prompt(words).bash("npx eslint .").say("Fixed.");

  it("is found in the same session, with the person's words and the turn's cost", () => {
    const { reports, turns, activeMs, spend } = comebacks(fixing(skipped(3)));
    expect(reports).toMatchObject([
      { words: "lint is failing", report: { cite: "#2" }, after: { lapse: { cite: "#1.2" } } },
    ]);
    expect([turns, activeMs, spend.tokens.output]).toEqual([1, 6000, 400]);
  });

  it("is found at the start of the next session, unless that is long after", () => {
    const looking = (day: number) =>
      on(day).prompt("Look at the PR").fails("gh pr checks", "Lint\tfail\t9s\t").say("Red.");
    expect(comebacks(skipped(3), looking(4)).reports).toMatchObject([{ report: { by: "ci" } }]);
    expect(comebacks(skipped(3), looking(9)).reports).toEqual([]);
  });

  it("is not blamed on a lapse of another check, or on one that was made good", () => {
    expect(comebacks(fixing(skipped(3), "the tests are failing")).reports).toEqual([]);
    expect(comebacks(fixing(fixing(skipped(3), "Lint it"))).reports).toEqual([]);
  });

  it("is left out where it does not name its check", () => {
    const report = reportOf(linted(1), linted(2), skipped(3), fixing(skipped(4), "CI is failing"));
    expect(report.comebacks.reports).toEqual([]);
    expect(uncheckedMarkdown(report)).toContain("1 reported failure that may be of another check (00000004 #2)");
  });

  it("is cited where its line stands, and is not the linter's if a formatter found it", () => {
    const red = (step: string) =>
      skipped(3)
        .prompt("Look at the PR")
        .fails("gh pr checks", "Lint\tfail\t9s\t")
        .bash("gh run view --log-failed", `Lint\t${step}\t2026-03-03T10:00:00.000Z ##[error]src/cart.ts is untidy`);
    expect(comebacks(red("Run eslint")).reports).toMatchObject([
      { words: "src/cart.ts is untidy", report: { cite: "#2.2" } },
    ]);
    expect(comebacks(red("Check formatting")).reports).toEqual([]);
  });

  it("keeps none of the person's words", () => {
    const facts = uncheckedFactsOf(fixing(skipped(3)).session(), ({ cite }) => ({
      cite,
      message: 1,
      characters: [0, 15],
    }));
    expect(JSON.stringify(uncheckedSchema().parse(facts))).not.toContain("failing");
  });
});
