import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { previewMarkdown } from "../../../../lib/features/lessons/proposal/preview.ts";
import { propose } from "../../../../lib/features/lessons/proposal/propose.ts";
import { story } from "../../../support/story.ts";
import { finding, GUIDE, RULE, SESSION, YARN_GUARD, yarnProject } from "../../../support/yarn-project.ts";

describe("evidence", () => {
  test.each([
    [[], "it has no evidence"],
    [[{ at: "#9" }], "has no turn 9"],
    [[{ at: "#1.5" }], "Turn 1 has no step 5"],
    [[{ at: "the start" }], "is not a citation"],
    [[{ at: "#1", quote: "use npm, not yarn" }], "is not at #1. It is at #2"],
    [[{ at: "#2", quote: "never use yarn" }], "Copy the words from `afteraction view 19ce1f4c --at '#2'`"],
    [[{ at: "#2", quote: "not yarn … use npm" }], "is not at #2"],
    [[{ at: "#2", quote: "…" }], "is not at #2"],
    [[{ at: "#1.1", quote: "hunter2hunter2" }], "is not at #1.1"],
    [[{ at: "#2", session: "ffff" }], 'No session\'s id starts with "ffff"'],
  ])("%j is refused", (evidence, message) => {
    expect(() => yarnProject().propose(finding({ evidence }))).toThrow(message);
  });

  test.each([
    ["#2", "use npm,\n  not yarn"],
    ["#2", "It's in the README"],
    ["#2", "use npm … the README"],
    ["#2", "Use `npm`, **not** yarn"],
    ["19ce1f4c #2", "use npm"],
    [`(afteraction:${SESSION} #2)`, "use npm"],
    ["#1.1", "yarn install"],
    ["#1.1", "API_TOKEN=[REDACTED]"],
    ["#1-2.2", "Installed with npm."],
  ])("at %s, %j is verified", (at, quote) => {
    expect(yarnProject().propose(finding({ evidence: [{ at, quote }] })).findings).toHaveLength(1);
  });

  test("it can come from several sessions, and the first piece is the rule's citation", () => {
    const shop = yarnProject();
    const other = story({ id: "77ab01c2-0000-4000-8000-000000000002", cwd: shop.project })
      .prompt("Go")
      .fails("yarn add x");
    shop.add(other);
    const several = finding({ evidence: [{ at: "#2" }, { at: "#1.1", session: "77ab" }] });
    expect(previewMarkdown(shop.propose(several))).toContain("# Retro — 19ce1f4c | 1 finding");
    shop.write("CLAUDE.md", "- Install packages with npm only.\n");
    const rule = { file: "CLAUDE.md", text: "Install packages with npm" };
    const watch = { on: "command", program: "yarn" };
    expect(previewMarkdown(shop.propose({ ...several, rule, watch }))).toContain("# Proposal — 2 sessions | 1 finding");
    shop.land({ evidence: [{ at: "#1.1", session: "77ab" }, { at: "#2" }], change: RULE });
    expect(shop.read("CLAUDE.md")).toContain(`(afteraction:${other.id} #1.1)\n`);
  });

  test("YAML's numbers stay as written, and so does an unquoted citation", () => {
    const shop = yarnProject();
    const long = story({ id: "12e34567-0000-4000-8000-000000000003", cwd: shop.project }).prompt("Count");
    for (let step = 1; step <= 10; step++) long.bash(`echo ${step}`);
    shop.add(long);
    const citing = (at: string) =>
      propose(
        Buffer.from(
          `session: 12e34567\nfindings:\n- kind: save\n  summary: 10\n  guard:\n  evidence:\n  - at: ${at}\n`,
        ),
        shop.host,
      );
    expect(citing("1.10").findings[0]!.finding.receipts[0]!.at).toBe("#1.10");
    expect(citing("#1.10  # the last step").findings[0]!.finding.receipts[0]!.at).toBe("#1.10");
  });
});

describe("changes", () => {
  test.each([
    [{ ...RULE, add: "build with MAKE" }, "already has this rule, at line 5"],
    [{ file: "CLAUDE.md", replace: "Build it with make", with: "x" }, "The closest is line 5"],
    [{ file: "CLAUDE.md", remove: "##" }, "occurs 2 times (lines 3, 7)"],
    [{ file: "CLAUDE.md", section: "Style", remove: "make" }, 'is not under "Style"'],
    [{ file: "CLAUDE.md", create: "New" }, "exists already"],
    [{ file: "AGENTS.md", remove: "x" }, "no such file"],
    [{ ...RULE, remove: "x" }, "exactly one of"],
    [{ file: "CLAUDE.md", replace: "make" }, "go together"],
    [{ file: "CLAUDE.md", replace: "make", with: "" }, "to take text away, use `remove`"],
    [{ file: "CLAUDE.md", replace: "Short functions.", with: "Run:\n```sh\nmake" }, "leave a code fence"],
    [{ ...RULE, add: "Export API_TOKEN=hunter2hunter2" }, "seems to hold a secret"],
    [{ ...RULE, add: "Safe\u202e text" }, "invisible characters"],
    [{ ...RULE, add: "Run:\n\n```sh\nnpm ci" }, "does not close"],
    [{ file: ".claude/skills/ship/SKILL.md", create: "# Ship" }, "needs front matter with a `description`"],
    [
      { file: "skills/ship/SKILL.md", create: "---\ndescription: x\n---\nShip" },
      "no agent would load a skill from there",
    ],
  ])("%j is refused", (change, message) => {
    expect(() => yarnProject().propose(finding({ change }))).toThrow(message);
  });

  test("a secret in a private file does not find its way into a lesson", () => {
    const shop = yarnProject({ "CLAUDE.local.md": "- Log in with DB_PASSWORD=hunter2\n" });
    const change = { file: "CLAUDE.local.md", replace: "Log in", with: "Connect" };
    expect(() => shop.propose(finding({ change }))).toThrow("which the lesson would have to keep");
  });

  test("a rule that has landed is a duplicate, and one that stands only in an example is not", () => {
    const shop = yarnProject({ "CLAUDE.md": `${GUIDE}\n\`\`\`\nUse npm, not yarn.\n\`\`\`\n` });
    shop.land({ change: RULE });
    expect(() => shop.propose(finding({ change: RULE }))).toThrow("already has this rule");
  });

  test("near-duplicates in any loaded file are shown, with the tokens added", () => {
    const shop = yarnProject({ "CLAUDE.md": GUIDE, ".claude/rules/js.md": "# JS\n\n- Always use npm and not yarn\n" });
    const [preview] = shop.propose(finding({ change: RULE })).findings;
    expect(preview!.nearDuplicates).toMatchObject([{ file: ".claude/rules/js.md", line: 3 }]);
    expect(preview!.tokens).toBe(19);
  });

  test("findings that change the same text are refused, and so is one that needs another", () => {
    const replacing = (replace: string, text: string) =>
      finding({ change: { file: "CLAUDE.md", replace, with: text } });
    const shop = yarnProject();
    expect(() => shop.propose(replacing("make", "just"), replacing("make", "task"))).toThrow(
      "merge those that overlap",
    );
    expect(() => shop.propose(replacing("make", "just"), replacing("just", "task"))).toThrow("Finding 2");
  });

  test("the preview warns of a read-only file", () => {
    const shop = yarnProject();
    chmodSync(shop.write("CLAUDE.md", GUIDE), 0o444);
    expect(shop.propose(finding({ change: RULE })).findings[0]!.notes.join()).toContain("is read-only");
  });

  test("the preview warns of a file that is not loaded and of a skill that grants tools", () => {
    const shop = yarnProject({ "CLAUDE.md": GUIDE, "AGENTS.md": "# Agents\n" });
    const create = "---\ndescription: Ship\nallowed-tools: Bash\n---\nState: !`git status`";
    const change = [
      { file: "AGENTS.md", add: "Use npm." },
      { file: ".claude/skills/ship/SKILL.md", create },
    ];
    const notes = shop.propose(finding({ change })).findings[0]!.notes.join("\n");
    expect(notes).toMatch(/without asking.*\n.*runs shell commands.*\n.*does not load AGENTS.md/);
  });
});

describe("guards", () => {
  test("one that does not fire on its incident is refused", () => {
    const guard = { ...YARN_GUARD, program: "pnpm" };
    expect(() => yarnProject().propose(finding({ guard }))).toThrow("does not fire on the cited incident");
  });

  test("one that is in force already is refused", () => {
    const shop = yarnProject();
    const lesson = shop.land({ guard: YARN_GUARD });
    expect(() => shop.propose(finding({ summary: "Again", guard: YARN_GUARD }))).toThrow(lesson);
  });
});

test("every problem is reported at once, in the order of the findings", () => {
  const attempt = () =>
    yarnProject().propose(
      finding({ evidence: [{ at: "#9" }], change: { file: "src/app.js", add: "x" } }),
      finding({ kind: "blunder", chnage: {} }),
      finding({ guard: { ...YARN_GUARD, program: "pnpm" } }),
    );
  expect(attempt).toThrow(/1, evidence 1: .*\n.*1, src\/app.js: .*\n.*2, kind: .*\n.*2: .*chnage.*\n.*3, guard: /);
});

test("a retro without findings is a result, and leaves nothing waiting", () => {
  const { id, targets } = yarnProject().propose();
  expect([id, targets[0]!.session.id]).toEqual([undefined, SESSION]);
});
