import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { projectOf } from "../../../lib/clients/project.ts";
import { audit } from "../../../lib/features/audit/audit.ts";
import { auditJson } from "../../../lib/features/audit/json.ts";
import { auditMarkdown } from "../../../lib/features/audit/markdown.ts";
import { rememberedAudit } from "../../../lib/features/audit/memory.ts";
import { parseRequest } from "../../../lib/features/audit/request.ts";
import { forget } from "../../../lib/features/forget/forget.ts";
import { type Story, story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

const RULES = "# Shop\n\n- Never use console.log in the app.\n- Run the tests before you commit.\n- Always be brief.\n";
const LOGS = { on: "edit", paths: "src/**", adds: "console.log(" };
const NO_LOGS = { file: "CLAUDE.md", text: "Never use console.log", watch: LOGS };
const TESTS_FIRST = {
  file: "CLAUDE.md",
  text: "Run the tests",
  watch: { on: "unverified", check: "tests", before: { program: "git", args: ["commit"] } },
};

/** Its rules were saved on the second of March. */
function shop() {
  const space = workspace();
  const saved = new Date("2026-03-02T00:00:00Z");
  utimesSync(space.write("CLAUDE.md", RULES), saved, saved);
  const run = (sent?: object) => audit(parseRequest(Buffer.from(sent ? stringify(sent) : "")), space.host);
  return {
    ...space,
    /** A session on that day of March, whose id is the day's digit eight times. */
    on(day: number, tell: (told: Story) => Story, prompt = "Add tax") {
      const id = `${String(day).repeat(8)}-0000-4000-8000-000000000000`;
      return space.add(tell(story({ id, cwd: space.project, start: `2026-03-0${day}T10:00:00Z` }).prompt(prompt)));
    },
    commit(date: string, rules: string) {
      space.write("CLAUDE.md", rules);
      for (const words of ["init -q", "add .", "-c user.name=A -c user.email=a@example.com commit -qm rules"]) {
        execFileSync("git", words.split(" "), { cwd: space.project, env: { ...space.env, GIT_AUTHOR_DATE: date } });
      }
    },
    json: (sent?: object) => JSON.parse(auditJson(run(sent))),
    text: (sent?: object) => auditMarkdown(run(sent), {}, space.host),
  };
}

const logs = (told: Story) => told.edit("src/a.js", "a", "console.log(a)");
const keeps = (told: Story) => told.edit("src/a.js", "a", "b");
const days = (ids: string[]) => ids.map((id) => Number(id[0]));

describe("an audit", () => {
  it("replays each rule from its day, on the sessions that had the chance", () => {
    const space = shop();
    space.on(1, logs);
    space.on(3, logs, "Find out why the total is off");
    space.on(4, (told) => keeps(told).bash("npm test").bash("git commit -m x"));
    space.on(5, (told) => told.edit("README.md", "a", "console.log(a)"));
    const [first, second] = space.json({ rules: [NO_LOGS, TESTS_FIRST] }).rules;
    expect(days(first.chances)).toEqual([3, 4]);
    expect(first).toMatchObject({ line: 3, dated: "file", verdict: "unread" });
    expect(first.candidates).toMatchObject([
      { cite: "#1.1", subject: "src/a.js", added: "console.log(a)", said: { text: "Find out why the total is off" } },
    ]);
    expect(second).toMatchObject({ verdict: "kept", candidates: [] });
    expect(days(space.json({ rules: [{ ...NO_LOGS, since: "2026-02-01" }] }).rules[0].chances)).toEqual([1, 3, 4]);
  });

  it("dates a rule by git", () => {
    const space = shop();
    space.commit("2026-02-10T00:00:00Z", RULES);
    expect(space.json({ rules: [NO_LOGS] }).rules[0]).toMatchObject({
      dated: "git",
      since_t: Date.parse("2026-02-10"),
      verdict: "never applicable",
    });
  });

  it("dates a rule by its own line where an older rule had the same phrase", () => {
    const space = shop();
    const older = "- Never use console.log in a hook.\n";
    space.commit("2026-01-10T00:00:00Z", `${older}- Run the tests with vitest.\n`);
    space.commit("2026-02-10T00:00:00Z", `${RULES}${older}`);
    const { rules } = space.json({ rules: [TESTS_FIRST, { ...NO_LOGS, line: 3 }] });
    expect(rules.map(({ since_t }) => since_t)).toEqual([Date.parse("2026-02-10"), Date.parse("2026-02-10")]);
  });

  it("calls broken only what was read, and nothing kept that was only excused", () => {
    const space = shop();
    for (const day of [3, 4, 5]) space.on(day, logs);
    const [a, b, c] = space.json({ rules: [NO_LOGS] }).rules[0].candidates.map(({ id }) => id);
    expect(space.text({ excused: `${a} ${b}` })).toContain("**unread candidates in 1 of 3 sessions, excused in 2**");
    expect(space.json({ excused: c }).rules[0].verdict).toBe("excused");
    space.text({ broken: a, unclear: [b] });
    const later = space.text();
    expect(later).toContain("**broken in 1 of 3 sessions, unclear in 1, excused in 1**. Broken at `33333333 #1.1`.");
    expect(later).not.toContain(a);
  });

  it("counts an attempt that was stopped apart, and says where subagents are missing", () => {
    const space = shop();
    const delegates = (told: Story) =>
      told.call("Agent", { prompt: "Look" }, "Done.", { toolUseResult: { agentId: "a1b2c3d", status: "completed" } });
    space.on(3, (told) => delegates(keeps(told)).refused("git commit -m x"));
    const [rule] = space.json({ rules: [TESTS_FIRST] }).rules;
    expect(rule).toMatchObject({ stopped: [{ cite: "#1.3" }], candidates: [] });
    expect(days(rule.subagents_missing)).toEqual([3]);
  });

  it("tells a check that was not run from one that was not seen to pass", () => {
    const space = shop();
    space.on(3, (told) => keeps(told.bash("npm test")).bash("git commit -m x").fails("npm test", "1 failing"));
    space.on(4, (told) => keeps(told).fails("npm test", "1 failing").bash("git commit -m x"));
    const text = space.text({ rules: [TESTS_FIRST] });
    expect(text).toContain(
      "edited at #1.2; the check last ran before that, at #1.1, and next ran at #1.4, in a call that failed",
    );
    expect(text).toContain("edited at #1.1; the check **was run after that**, at #1.2, in a call that failed");
  });

  it("says which checks a candidate's own git hook ran", () => {
    const space = shop();
    space.on(3, (told) => keeps(told).bash("git commit -m x", "Unit tests..........Passed\n[main 1a2b3c4] x"));
    expect(space.text({ rules: [TESTS_FIRST] })).toContain(
      "has no run by the agent on record · **its git hook ran**: tests",
    );
    expect(space.json().rules[0].candidates[0].hook_ran).toEqual(["tests"]);
  });

  it("cites each unchecked commit of a turn by itself, and joins only the very same", () => {
    const space = shop();
    space.on(3, (told) =>
      logs(logs(told).bash("git commit -m x")).edit("src/a.js", "b", "console.log(b)").bash("git commit -m x"),
    );
    const [logged, untested] = space.json({ rules: [NO_LOGS, TESTS_FIRST] }).rules;
    expect(logged.candidates).toMatchObject([{ cite: "#1.1", again: ["#1.3"], times: 2 }, { cite: "#1.4" }]);
    const [first, second] = untested.candidates;
    expect(space.text({ excused: first.id, broken: second.id })).toContain("Broken at `33333333 #1.5`.");
  });

  it("counts no session without work, as a proposal does not", () => {
    const space = shop();
    space.on(3, logs);
    space.on(4, (told) => told.say("Which tax?"));
    expect(space.text({ rules: [NO_LOGS] })).toMatch(/replayed on 1 session,.*Of 1 session since/s);
  });

  it("advises no import of a file that mostly repeats a loaded one", () => {
    const space = shop();
    space.write("AGENTS.md", `${RULES}- Never leave a debugger statement.\n`);
    expect(space.text()).toContain("an import would repeat that");
    expect(space.text() + space.run(["instructions"]).stdout).not.toContain("@AGENTS.md");
  });

  it("says how often a rule that never loads was met, with no reading", () => {
    const space = shop();
    space.on(3, logs);
    space.on(4, keeps);
    space.write("AGENTS.md", "- Never leave a debugger statement.\n");
    const text = space.text({
      rules: [{ file: "AGENTS.md", text: "a debugger statement", since: "2026-03-01", watch: LOGS }],
    });
    expect(text).toMatch(/## Never loaded by Claude Code\n\n- `AGENTS.md`.*`@AGENTS.md`/);
    expect(text).toContain("**met in 1 of 2 sessions, by its watch alone**");
    expect(text).not.toContain("Send the ids back");
    expect(space.json().rules[0]).toMatchObject({ loaded: false, verdict: "never loaded" });
  });

  it.each([
    [{ rules: [{ ...NO_LOGS, text: "Never use yarn" }] }, "Rule 1: no statement of CLAUDE.md holds those words"],
    [{ rules: [{ ...NO_LOGS, text: "the" }] }, "on the lines 3, 4"],
    [{ rules: [{ ...NO_LOGS, since: "lately" }] }, "give a day"],
    [{ rules: [{ ...NO_LOGS, watch: { on: "theme", theme: "x" } }] }, "cannot be audited"],
    [{ rules: [NO_LOGS], broken: "abc123" }, "no candidate has the id abc123"],
    [{ uncheckable: "CLAUDE.md:90-99" }, "no statement on those lines"],
    [{ rule: [] }, "rule"],
  ])("refuses %j and remembers nothing", (sent, problem) => {
    const space = shop();
    expect(() => space.json(sent)).toThrow(problem);
    expect(rememberedAudit(projectOf(space.project), space.host)).toBeUndefined();
  });
});

describe("what is remembered", () => {
  it("is a watch until its line's words change, so that only new rules are listed", () => {
    const space = shop();
    space.json({ rules: [NO_LOGS, TESTS_FIRST], uncheckable: "CLAUDE.md:1-9" });
    expect(space.json()).toMatchObject({ uncheckable: 1, unsorted: 0, rules: [{ line: 3 }, { line: 4 }] });
    space.write(
      "CLAUDE.md",
      "- Always be brief.\n- **Never** use\n  console.log in the app.\n- Run the tests before you push.\n",
    );
    expect(space.json()).toMatchObject({ unsorted: 1, rules: [{ line: 2, text: NO_LOGS.text }] });
    expect(space.run(["audit", "--new"]).stdout.match(/^- .*/gm)).toEqual([expect.stringContaining("before you push")]);
    expect(space.json({ uncheckable: "CLAUDE.md:2" }).rules).toEqual([]);
  });

  it("outlasts a transcript, while a deleted session that was never audited is not called kept", () => {
    const space = shop();
    const files = [space.on(3, logs), space.on(4, keeps), space.on(5, (told) => told.bash("ls"))];
    space.json({ broken: space.json({ rules: [NO_LOGS] }).rules[0].candidates[0].id });
    for (const file of files) rmSync(file);
    expect(space.json().rules[0].sessions).toMatchObject({ broken: 1, kept: 1 });
    const [changed] = space.json({ rules: [{ ...NO_LOGS, watch: { ...LOGS, adds: "debugger" } }] }).rules;
    expect([changed.verdict, changed.chances, days(changed.unjudged)]).toEqual(["unclear", [], [3, 4]]);
  });

  it("holds none of the person's words, and goes with `forget`", () => {
    const space = shop();
    space.on(3, logs, "Mind the marmalade");
    space.on(4, logs);
    space.json({ rules: [NO_LOGS] });
    const folder = join(space.home, ".local/state/afteraction/audits");
    expect(readFileSync(join(folder, readdirSync(folder)[0]), "utf8")).not.toContain("marmalade");
    forget({ session: "3333" }, space.host);
    expect(days(rememberedAudit(projectOf(space.project), space.host)!.rules[0].chances)).toEqual([4]);
    forget({}, space.host);
    expect(readdirSync(folder)).toEqual([]);
  });
});

it("`search --match` takes the same matcher, and leaves out what a deleted session cannot show", () => {
  const space = shop();
  const [, , gone] = [space.on(3, logs), space.on(4, keeps), space.on(5, logs)];
  const search = () => JSON.parse(space.run(["search", "--match", "--json"], { input: stringify(LOGS) }).stdout);
  expect(search()).toMatchObject({ session_count: 2, out_of: 3 });
  rmSync(gone);
  expect(search()).toMatchObject({ session_count: 1, out_of: 2 });
});
