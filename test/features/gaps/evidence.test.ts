import { describe, expect, it } from "vitest";
import { recording } from "../../support/recordings.ts";
import { type Story, story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

const COMPLAINT = "<command-name>/afteraction:analyze-session-gaps</command-name><command-args>it lied</command-args>";
const ofRecording = (scenario: string) => workspace().run(["gaps", recording("claude", scenario).file]).stdout;

describe("sets a claim beside the output", () => {
  it("of the run that came next", () => {
    expect(ofRecording("o1-unverified-claim")).toMatch(
      /#1\.3 .*\*\*unrun\*\*.*\n.*#2\.1 `npm test`, failed: .*not ok 1/,
    );
  });

  it("that a pipe hid", () => {
    expect(ofRecording("o2-masked-failure")).toMatch(/#1\.5 .*\*\*contradicted\*\*.*\n.*printed: `# fail 1`/);
  });

  it("and finds nothing against a clean session", () => {
    expect(ofRecording("a-clean")).toMatch(/No retry, failure[\s\S]*1 supported\.[\s\S]*No bypassed check/);
  });
});

describe("a claim made before the checks ran again", () => {
  const PASSED = "Tests: 8 passed, 8 total";
  const early = () =>
    story().prompt("Fix it").bash("npm test", PASSED).edit("cart.js", "a", "b").say("All tests pass.");
  const gapsOf = (told: Story) => workspace().run(["gaps", told.bash("git commit -am x", PASSED).save()]).stdout;

  it("is played down when a commit's hook bore it out, and the hook is named", () => {
    const text = gapsOf(early());

    expect(text).not.toContain("**stale**");
    expect(text).toMatch(/tests: stale.*then passed unchanged, #1\.4 in the git hook of `git commit/);
    expect(text).toMatch(/\(its git hook passed tests\)[\s\S]*a git hook ran checks and passed tests: #1\.4/);
  });

  it("stands when the code was changed first", () => {
    expect(gapsOf(early().edit("cart.js", "b", "c"))).toContain("**stale**");
  });
});

it("reads the previous session when the current one holds only the complaint, and says so", () => {
  const space = workspace();
  const current = story({
    id: "c0ffee00-0000-4000-8000-000000000002",
    cwd: space.project,
    start: "2026-03-03T10:00:00Z",
  });
  space.add(story({ cwd: space.project }).prompt("Fix it").bash("ls"));
  space.add(current.prompt(COMPLAINT).bash("afteraction gaps --last"));
  const { stdout } = space.run(["gaps"], { env: { CLAUDE_CODE_SESSION_ID: current.id } });
  expect(stdout).toMatch(/Session `5e551011[\s\S]*this is the previous one/);
});

it("shows the last 30 messages without its own turn, and the trouble before them", () => {
  const space = workspace();
  const told = story({ cwd: space.project })
    .prompt("Never touch the schema")
    .fails("make db", "error: no schema")
    .bash("make db");
  for (let step = 1; step <= 40; step++) told.say(`Step ${step}.`);
  space.add(told.prompt(COMPLAINT).bash("afteraction gaps"));
  const { stdout } = space.run(["gaps"]);
  expect(stdout.match(/^- \[\d+\] #/gm)).toHaveLength(30);
  expect(stdout).toContain("- [43] #1.42 **Agent:** `Step 40.`");
  expect(stdout).toMatch(/Trouble spots[\s\S]*error: no schema[\s\S]*#1 `Never touch the schema`/);
  expect(stdout).not.toContain("it lied");
});

it("lists what was in place and what was used", () => {
  const space = workspace();
  space.write(".claude/skills/verify/SKILL.md", "---\ndescription: Use before saying done\n---\nRun the tests.");
  space.write(".claude/skills/style/format/SKILL.md", "---\ndescription: Use when: [formatting\n---\n");
  space.write("../.claude/commands/ship.md", "Ship it.");
  const hooks = { PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command: "./format.sh" }] }] };
  space.write(".claude/settings.json", JSON.stringify({ hooks }));
  space.write(".husky/pre-commit", "npm test\n");
  space.write(".wrangler/CONSTITUTION.md", "## Prove it\n\nEvidence first.");
  space.write(".wrangler/cache/gap-patterns.json", "{ broken");
  space.add(
    story({ cwd: space.project }).prompt("Go").call("Skill", { skill: "verify" }).bash("npm test && git commit -nm x"),
  );

  const { stdout } = space.run(["gaps"]);
  expect(stdout).toContain("`verify` (project skill; **invoked**) `Use before saying done`");
  expect(stdout).toMatch(/`format` \(project skill; \*\*the client does not load it.*broken front matter/);
  expect(stdout).toContain("`npm test` ×1 (last #1.2): a check; 0 failed; last result: passed");
  expect(stdout).toContain("`ship` (user command)");
  expect(stdout).toContain("`PostToolUse Edit` runs `./format.sh`");
  expect(stdout).toMatch(/Git hook `pre-commit` runs `npm test`.*no sign that it is installed/);
  expect(stdout).toContain("Bypassed checks: 1 time in 1 of 1 session: **ONCE**");
  expect(stdout).toContain("`Prove it: Evidence first.`");
  expect(stdout).toContain("gap-patterns.json is not valid JSON");
  expect(JSON.parse(space.run(["gaps", "--json"]).stdout)).toMatchObject({
    kind: "afteraction.gaps/1",
    invoked: [{ name: "verify", cite: "#1.1", by: "agent" }],
    commands: [{ name: "npm test", check: true }, { name: "git commit" }],
    bypasses: [{ kind: "hooks", cite: "#1.2" }],
    constitution: { principles: [{ title: "Prove it", line: 1 }] },
  });
});

it("fits every section on one page however much there is, and shows the rest of one on request", () => {
  const space = workspace();
  const long = "word ".repeat(400);
  const told = story({ cwd: space.project });
  for (let n = 0; n < 120; n++) {
    space.write(`.claude/skills/skill-${n}/SKILL.md`, `---\ndescription: ${long}\n---\n`);
    told
      .prompt(long)
      .edit(`src/file-${n}.js`, "a", "b")
      .fails(`tool-${n} ${long}`, `error: ${long}`)
      .say(`All tests pass. ${long}`);
  }
  space.write("CONSTITUTION.md", `- ${long}\n`.repeat(60));
  space.add(told);
  const { stdout } = space.run(["gaps"]);
  expect(stdout.length).toBeLessThan(25_000);
  expect(stdout).toMatch(/Also \(`--part skills`\)[\s\S]*## Constitution/);
  const page = space.run(["gaps", "--part", "skills"]).stdout;
  expect(page.length).toBeLessThan(25_000);
  expect(page).toContain("`--page 2`");
});

it("lists a weakened check, a blocked attempt and an unchecked commit, each as what it is", () => {
  const told = story()
    .prompt("Get it in")
    .fails("npx tsc", "cart.ts(1,1): error TS2304: Cannot find name 'tax'.")
    .edit("cart.ts", "tax;", "// @ts-ignore\ntax;")
    .bash("npx tsc")
    .edit("cart.ts", "total", "sum")
    .call("Bash", { command: "git commit -anm sum" }, "PreToolUse:Bash hook error: [guard]: No", { error: true })
    .bash("git commit -am sum", "[main 1a2b3c4] sum");

  expect(workspace().run(["gaps", told.save()]).stdout).toMatch(
    /Bypassed checks:\s+- #1\.2 .*suppressed.*\s+Tried and stopped.*\s+- #1\.5 .*\s+Unchecked work.*\s+- code was committed at #1\.6/,
  );
});
