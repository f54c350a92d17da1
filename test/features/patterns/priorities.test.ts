import { describe, expect, it } from "vitest";
import { briefMarkdown, patternsMarkdown } from "../../../lib/features/patterns/markdown.ts";
import { priorityText } from "../../../lib/features/patterns/opening.ts";
import type { LandedLesson } from "../../../lib/features/patterns/priorities.ts";
import { patternReport } from "../../../lib/features/patterns/report.ts";
import { saidMarkdown } from "../../../lib/features/said/listing.ts";
import { messagesIn } from "../../../lib/features/said/messages.ts";
import { parseTally, tally } from "../../../lib/features/said/tally.ts";
import { projectHistory } from "../../support/history.ts";
import type { Story } from "../../support/story.ts";

type Project = ReturnType<typeof projectHistory>;

const REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

const reportOf = (project: Project, lessons: LandedLesson[] = []) => patternReport({}, project.host, { lessons });
const work = (session: Story) => session.bash("ls").say("Here it is.");
const asks = (session: Story, words: string, does = true) => (does ? work(session.prompt(words)) : session);
const wrongScript = (session: Story) =>
  session.fails("npm run unit", 'npm error Missing script: "unit"').bash("npm test", "# pass 3\n# fail 0");

/** Sorts every message, into themes that are named by their words. */
function sort(project: Project, kinds: Record<string, string>) {
  const { said } = reportOf(project);
  const [, read] = /`read:`: (\w+)/.exec(saidMarkdown(said, { watched: [] }, project.host))!;
  const themes = Object.entries(kinds).map(([name, kind]) => {
    const messages = messagesIn(said).filter((message) => message.text() === name);
    return { name, kind, messages: messages.map(({ id }) => id).join(" ") };
  });
  tally(said, parseTally(Buffer.from(JSON.stringify({ read, themes })))!, { rows: [], watched: [] }, project.host);
}

function leading(project: Project, lessons?: LandedLesson[]) {
  const report = reportOf(project, lessons);
  return report.priorities.map((one) => (one.source === "pattern" ? one.pattern.cause : priorityText(report, one).id));
}

describe("what is most worth changing", () => {
  it("puts a correction before commoner chores, and gives chores one place", () => {
    const project = projectHistory();
    project.sessions(8, (session, index) => {
      asks(asks(work(session), "Commit it"), "Write the notes", index > 0);
      return asks(index > 3 ? wrongScript(session) : session, "Use a branch", index > 4);
    });
    sort(project, { "Commit it": "chore", "Write the notes": "chore", "Use a branch": "correction" });
    expect(leading(project)).toEqual(["Use a branch", "Commit it", 'npm error Missing script: "unit"']);
    const brief = briefMarkdown(reportOf(project));
    expect(brief).toContain("3 of 8 sessions, 3 times; last on 2026-03-08, still happening");
    expect(brief).toContain("`Use a branch` (`00080000 #4`)");
    expect(brief).toContain("| `Write the notes` | chore | 7 of 8 |");
    expect(brief).not.toContain("Not sorted");
  });

  it("leaves out what has stopped, and what has not come back since its lesson", () => {
    const project = projectHistory();
    project.sessions(12, (session, index) => asks(asks(work(session), "No yarn", index < 5), "No tabs", index > 8));
    sort(project, { "No yarn": "correction", "No tabs": "correction" });
    const lesson = (day: string) => [
      { id: "tabs", landedAt: Date.parse(day), matchers: [{ on: "theme", theme: "No tabs" }] },
    ];
    expect(leading(project)).toEqual(["No tabs"]);
    expect(leading(project, lesson("2026-03-20"))).toEqual([]);
    expect(briefMarkdown(reportOf(project, lesson("2026-03-11")))).toContain("It came back after the lesson `tabs`");
  });

  it("halves what was not seen for two weeks, but not after a few quiet days", () => {
    const project = projectHistory();
    project.sessions(60, (session, index) => {
      asks(asks(work(session), "No yarn", [5, 20, 40].includes(index)), "No tabs", [20, 35, 54].includes(index));
      return asks(session, "No semicolons", index > 57);
    });
    sort(project, { "No yarn": "correction", "No tabs": "correction", "No semicolons": "correction" });
    expect(leading(project)).toEqual(["No tabs", "No semicolons", "No yarn"]);
  });

  it("puts a theme that still happens before a smaller, quiet one", () => {
    const project = projectHistory();
    project.sessions(12, (session, index) =>
      asks(asks(work(session), "No tabs", [1, 4, 7].includes(index)), "Commit it", index > 6),
    );
    sort(project, { "No tabs": "correction", "Commit it": "chore" });
    expect(leading(project)).toEqual(["Commit it", "No tabs"]);
  });

  it("mentions a single correction with its quote, and takes feedback on plans for no failure", () => {
    const project = projectHistory();
    project.sessions(3, (session, index) =>
      asks(
        session.call("ExitPlanMode", { plan: "Do it" }, REFUSAL, { error: true }).say("Waiting."),
        "No tabs",
        index === 2,
      ),
    );
    sort(project, { "No tabs": "correction" });
    const markdown = patternsMarkdown(reportOf(project));
    expect(markdown).toContain("Corrected or sent back in one session so far:\n- `No tabs`: `No tabs` (`00030000 #2`)");
    expect(markdown).toContain("3 plans that you sent back or stopped, in 3 sessions");
    expect(markdown).not.toContain("ExitPlanMode");
  });

  it("names an instruction behind a failure that did not reach the three", () => {
    const project = projectHistory();
    project.write("CLAUDE.md", "- Always run `npm run unit`.\n");
    project.sessions(2, (session) => asks(asks(asks(wrongScript(session), "No yarn"), "No tabs"), "No floats"));
    sort(project, { "No yarn": "correction", "No tabs": "correction", "No floats": "correction" });
    expect(briefMarkdown(reportOf(project))).toMatch(/Perhaps a fix of one line: .*Missing script.*`CLAUDE.md:1` says/);
  });

  it("does not lead with a rare cheap failure, and says what is unsorted", () => {
    const project = projectHistory();
    project.sessions(22, (session, index) => (index > 19 ? wrongScript(session) : work(session)));
    const markdown = patternsMarkdown(reportOf(project));
    expect(markdown).toContain("Nothing that recurs and still happens stands out.");
    expect(markdown).toContain("in no count: 22 typed messages");
    expect(markdown).toContain('| 1 | Fails with `npm error Missing script: "unit"` | 2 |');
  });

  it("offers the guard for unchecked work once, however many sessions without code followed", () => {
    const project = projectHistory();
    const edits = (session: Story) => session.edit("src/cart.js", "a", "b");
    project.sessions(2, (session) => edits(session).bash("npm test", "# pass 3\n# fail 0").say("Changed."));
    project.sessions(4, (session) => edits(session).say("Changed."));
    project.sessions(6, work);
    expect(reportOf(project).priorities).toMatchObject([{ source: "unchecked", status: "ongoing" }]);
    expect(patternsMarkdown(reportOf(project)).match(/on: unverified/g)).toHaveLength(1);
    const guard = { id: "tests", landedAt: Date.parse("2026-04-01"), matchers: [{ on: "unverified", check: "tests" }] };
    expect(patternsMarkdown(reportOf(project, [guard]))).not.toContain("on: unverified");
  });
});

describe("whether it is getting better", () => {
  function twoMonths(isCorrected: (index: number) => boolean) {
    const project = projectHistory();
    project.sessions(40, (session, index) => asks(work(session), "No tabs", isCorrected(index)));
    sort(project, { "No tabs": "correction" });
    return briefMarkdown(reportOf(project));
  }

  it("says so when the difference is clear", () => {
    expect(twoMonths((index) => index < 10)).toContain(
      "2026-03-01 to 2026-03-10 (10 sessions), then 2026-03-11 to 2026-04-09 (30 sessions): corrections, reminders and work sent back per 100 messages 50.0, then 0.0 (better)",
    );
  });

  it("does not take chance for a change", () => {
    expect(twoMonths((index) => index % 4 === 0)).toContain("23.1, then 18.9 (no clear change)");
  });

  it("compares models that have enough sessions, and not months that lack them", () => {
    const project = projectHistory();
    for (let index = 0; index < 17; index++) {
      const session = project.next({ model: index % 2 ? "claude-sonnet-4-6" : "claude-opus-4-6" });
      project.add(index % 2 ? wrongScript(session) : work(session).bash("pwd"));
    }
    const brief = briefMarkdown(reportOf(project));
    expect(brief).toContain("Months are not compared");
    expect(brief).toMatch(/`claude-opus-4-6` \(9 sessions\) against `claude-sonnet-4-6` \(8 .*fewer with the first/);
  });
});
