import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { lessonsMarkdown } from "../../../../lib/features/lessons/verdict/markdown.ts";
import { reviewLessons } from "../../../../lib/features/lessons/verdict/review.ts";
import { signed } from "../../../../lib/session/guard-signature.ts";
import { LESSONS_FOLDER } from "../../../../lib/util/lesson-folder.ts";
import { type Story, story } from "../../../support/story.ts";
import { workspace } from "../../../support/workspace.ts";
import { landLesson, NO_YARN } from "../../guards/support.ts";

const RULE = "- Use npm, not yarn. (afteraction:19ce1f4c #2)";
const LESSON = {
  summary: "Used yarn in an npm project",
  watch: { on: "command", program: "yarn" },
  before: { sessions: 40, chances: 31, failed: 6 },
  rules: [{ file: "CLAUDE.md", how: "added", text: RULE }],
  receipts: [{ session: "19ce1f4c", client: "claude", at: "#2", uuid: "u", quote: "use npm, not yarn", exchange: [] }],
};

function project(fields = {}) {
  const space = workspace();
  space.write("CLAUDE.md", `# Shop\n\n${RULE}\n`);
  // These stories lie in the past, and none of their transcripts has expired.
  space.write(".claude/settings.json", '{ "cleanupPeriodDays": 36500 }');
  landLesson(space, "use-npm", { ...LESSON, ...fields });
  let sessions = 0;
  return {
    ...space,
    sessions(times: number, plot: (session: Story) => Story, start?: string) {
      for (let made = 0; made < times; made++) {
        const id = `${String(++sessions).padStart(4, "0")}0000-aaaa`;
        space.add(plot(story({ id, cwd: space.project, start }).prompt("Go")));
      }
    },
    standing: () => reviewLessons(space.host).standings[0],
  };
}

describe("afteraction lessons", () => {
  it("counts only the sessions that began since and had the chance", () => {
    const space = project();
    space.sessions(5, (s) => s.bash("npm ci"));
    space.sessions(2, (s) => s.bash("git status"));
    space.sessions(1, (s) => s.wait(7200).bash("yarn"), "2026-02-28T23:00:00Z");
    const { stdout } = space.run(["lessons"]);
    expect(stdout).toContain("**too early** (6 of 31 before, 0 of 5 since; about 14 more needed)");
    expect(stdout).toContain("Receipt: `19ce1f4c #2` `use npm, not yarn`");
    expect(stdout).toContain("costs about 12 tokens");
    expect(stdout).toContain("before-and-after count and no experiment");
    expect(stdout).not.toContain("Next step");
    const { kind, lessons } = JSON.parse(space.run(["lessons", "use", "--json"]).stdout);
    expect(kind).toBe("afteraction.lessons/1");
    expect(lessons).toMatchObject([
      { verdict: "too early", more_needed: 14, since: { sessions: 7, chances: 5, failed: 0 } },
    ]);
  });

  it("counts stopped attempts apart, and a way around the guard as a failure", () => {
    const space = project({ guard: { ...NO_YARN, args: ["install"] } });
    const denial = `PreToolUse:Bash hook error: ${signed("use-npm", "Use npm ci.")}`;
    const stopped = (s: Story) => s.call("Bash", { command: "yarn install" }, denial, { error: true });
    space.sessions(2, (s) => stopped(s).bash("npm ci"));
    space.sessions(1, (s) => stopped(s).bash("yarn"));
    const { since, stopped: attempts, relapses } = space.standing();
    expect(since).toEqual({ sessions: 3, chances: 3, failed: 1 });
    expect([attempts.length, relapses.map(({ cite }) => cite)]).toEqual([3, ["#1.2"]]);
  });

  it("drafts a guard for a rule that keeps being broken, which propose accepts", () => {
    const space = project();
    space.sessions(2, (s) => s.fails("yarn install"));
    const { stdout } = space.run(["lessons"]);
    expect(stdout).toContain("**not working** (6 of 31 before, 2 of 2 since)");
    const draft = /```yaml\n([^`]+)```/.exec(stdout)![1].replace("<what to do instead>", "Use npm ci.");
    const { findings, coverage } = JSON.parse(space.run(["propose", "--json"], { input: draft }).stdout);
    expect(findings[0].replay).toMatchObject({ fires: 2, on_failed: 2 });
    expect(coverage.files).toBe(2);
  });

  it("drafts no guard where the one in force fires on every relapse", () => {
    const space = project({ guard: NO_YARN });
    space.sessions(2, (s) => s.bash("yarn"));
    expect(space.standing()).toMatchObject({ verdict: { name: "not working" }, next: undefined });
    expect(space.run(["lessons"]).stdout).toContain("so it was not running there");
    landLesson(space, "use-npm", { ...LESSON, guard: { ...NO_YARN, action: "ask" } });
    expect(space.standing().next?.step).toBe("retire");
  });

  it("offers to retire a rule that has long applied to nothing", () => {
    const space = project();
    space.sessions(29, (s) => s.bash("git status"));
    expect(space.standing()).toMatchObject({ verdict: { name: "no chance to fail yet" }, next: undefined });
    space.sessions(1, (s) => s.bash("git status"));
    expect(space.standing().next?.step).toBe("retire");
  });

  it("notices a rule that was edited or removed by hand", () => {
    const space = project();
    space.write("CLAUDE.md", RULE.replace("not yarn", "and never yarn"));
    expect(space.standing()).toMatchObject({ rules: [{ state: "edited" }], next: undefined });
    space.write("CLAUDE.md", "# Shop\n");
    expect(space.standing()).toMatchObject({ rules: [{ state: "gone" }], tokens: 0, next: { step: "retire" } });
  });

  it("offers to reword a rule that names a missing script, and lists such lines of others", () => {
    const text = "- Install with `./scripts/setup.sh`.";
    const space = project({ rules: [{ file: "CLAUDE.md", how: "added", text }] });
    space.write("CLAUDE.md", `${text}\n- Totals are in \`src/total.ts\`.\n`);
    const { stdout } = space.run(["lessons"]);
    expect(stdout).toContain("Next step: reword");
    expect(stdout).toContain("`CLAUDE.md:2`: no path `src/total.ts`");
  });

  it("lets a gap's status follow its lesson", () => {
    const space = project({ gap: "yarn-2026-03-01" });
    const ledger = ".wrangler/cache/gap-patterns.json";
    space.write(ledger, JSON.stringify([{ id: "yarn-2026-03-01", status: "PENDING", owner: "ana" }]));
    const entry = () => [space.run(["lessons"]).status, JSON.parse(space.read(ledger))[0]];
    expect(entry()).toMatchObject([0, { status: "PENDING" }]);
    space.sessions(19, (s) => s.bash("npm ci"));
    expect(entry()).toMatchObject([0, { status: "FIXED", owner: "ana" }]);
  });

  it("keeps a verdict when the transcripts behind it are deleted", () => {
    const space = project();
    space.sessions(19, (s) => s.bash("npm ci"));
    expect(space.standing().verdict.name).toBe("working");
    rmSync(space.config, { recursive: true });
    space.sessions(1, (s) => s.bash("npm ci"), "2026-03-20T10:00:00Z");
    expect(space.standing()).toMatchObject({ verdict: { name: "working" }, since: { chances: 20, failed: 0 } });
    expect(space.run(["lessons"]).stdout).toContain("with no transcript any more: 19 sessions.");
    landLesson(space, "use-npm", { ...LESSON, watch: { on: "command", program: "pnpm" } });
    expect(space.standing().since.chances).toBe(20);
  });

  it("does not count a deleted session's failure again in its fork", () => {
    const space = project();
    const told = story({ id: "0001aaaa-aaaa", cwd: space.project }).prompt("Go").bash("yarn");
    const original = space.add(told);
    writeFileSync(
      space.add(story({ id: "f0f0f0f0-aaaa" })),
      told.bash("npm ci").text().replaceAll(told.id, "f0f0f0f0-aaaa"),
    );
    expect(space.standing().since).toEqual({ sessions: 2, chances: 2, failed: 1 });
    rmSync(original);
    expect(space.standing().since).toEqual({ sessions: 2, chances: 2, failed: 1 });
  });

  it("takes a gap's status back for a relapse, and never for a lack of sessions", () => {
    const space = project({ gap: "yarn-2026-03-01" });
    const ledger = ".wrangler/cache/gap-patterns.json";
    space.write(ledger, JSON.stringify([{ id: "yarn-2026-03-01", status: "FIXED" }]));
    const status = () => space.run(["lessons"]).status || JSON.parse(space.read(ledger))[0].status;
    expect(status()).toBe("FIXED");
    space.sessions(1, (s) => s.bash("yarn"));
    expect(status()).toBe("PENDING");
  });

  it("reports what it cannot read or measure, and says where to start", () => {
    const space = workspace();
    expect(space.run(["lessons"]).stdout).toContain("No lesson is in force. `/retro`");
    space.write(`${LESSONS_FOLDER}/torn.md`, "---\nformat: [\n---\n");
    landLesson(space, "be-brief", {});
    const { stdout } = space.run(["lessons"]);
    expect(stdout).toMatch(/cannot be read\n\n- `.*torn\.md`/);
    expect(stdout).toContain("**not measurable** (it names nothing to watch for)");
    expect(space.run(["lessons", "nope"])).toMatchObject({ status: 1, stderr: expect.stringContaining("no lesson") });
  });

  it("divides a long list into pages", () => {
    const space = project();
    for (let index = 0; index < 100; index++) landLesson(space, `lesson-${index}`, LESSON);
    const text = lessonsMarkdown(reviewLessons(space.host), { ledgerNotes: [] });
    expect(text.length).toBeLessThan(25_000);
    expect(text).toContain("--page 2");
  });
});
