// What `instructions` says is loaded, held against what the real Claude Code puts before the model.
import { join } from "node:path";
import { expect, test } from "vitest";
import { IMPORTED_TYPES } from "../../lib/clients/claude/imports.ts";
import { instructionsOf } from "../../lib/instructions/loaded.ts";
import { withoutComments } from "../../lib/instructions/markdown.ts";
import { call, claude, converse } from "./support/client.ts";
import { type Layout, layOut, loadedText, marksIn, type Setup, skill } from "./support/layout.ts";

const command = "---\ndescription: ~\n---\nBody\n";
const plugin = (name: string, files: Layout, manifest = {}) =>
  Object.fromEntries(
    Object.entries({ ...files, ".claude-plugin/plugin.json": JSON.stringify({ name, ...manifest }) }).map(
      ([file, text]) => [`../market/${name}/${file}`, text],
    ),
  );
const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`docs/${n}.md`, `~ @${n + 1}.md`]));

const json = JSON.stringify;
const excluding = (name: string) => json({ claudeMdExcludes: [`**/${name}.md`] });
const choosing = (instructionFiles: string) =>
  json({ pluginConfigs: { "agents-md@builtin": { options: { instructionFiles } } } });
const marked = (files: string[]) => Object.fromEntries(files.map((file) => [file, "~"]));
const skills = (names: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(names).map(([name, more]) => [`.claude/skills/${name}/SKILL.md`, skill(name, more)]),
  );
const typed = [...IMPORTED_TYPES, "MD", "mdc", "mdx", "markdown", "svg", "foo"].map((type, n) => `${n}.${type}`);
const WORKTREE = ".claude/worktrees/x";

/** With `read`, the agent reads those files, after which all that loads on demand must have loaded. */
const LAYOUTS: [string, Layout, (Setup & { read?: string[] })?][] = [
  [
    "every scope",
    {
      "../.claude/CLAUDE.md": "~",
      "../.claude/rules/mine.md": "~",
      "../CLAUDE.md": "~",
      "CLAUDE.md": "~\n\n<!-- ~ -->\n",
      ".claude/CLAUDE.md": "~",
      "CLAUDE.local.md": "~",
      "AGENTS.md": "~",
      "api/CLAUDE.md": "~",
      ".claude/rules/deep/always.md": "~",
      ".claude/rules/some.md": '---\npaths: ["src/**"]\n---\n~',
      ".claude/rules/all.md": '---\npaths: "**"\n---\n~',
      "MEMORY/MEMORY.md": "~",
      "MEMORY/topic.md": "~",
    },
  ],
  [
    "imports",
    {
      "CLAUDE.md":
        "~ @docs/1.md and `@a.md`, (@b.md) **@c.md** me@d.md @e.md, @f.md#part @two\\ words.md\n\n```\n@g.md\n```\n- @AGENTS.md @logo.png @notes.txt",
      ...chain,
      ...Object.fromEntries(["a", "b", "c", "d", "e", "f", "g", "two words"].map((name) => [`${name}.md`, "~"])),
      "AGENTS.md": "~ @CLAUDE.md",
      "logo.png": "~",
      "notes.txt": "~",
    },
  ],
  [
    "an import from outside the project",
    { "CLAUDE.md": "~ @../out.md", "../out.md": "~", "../.claude/CLAUDE.md": "@../own.md", "../own.md": "~" },
  ],
  [
    "AGENTS.md alone",
    {
      "AGENTS.md": "~ @more.md",
      "more.md": "~",
      "CLAUDE.md": "\n",
      ".claude/rules/a.md": "~",
      "../.claude/CLAUDE.md": "~",
    },
  ],
  [
    "AGENTS.md in other places",
    {
      "AGENTS.md": "~",
      ".claude/AGENTS.md": "~",
      "AGENTS.override.md": "~",
      "AGENTS.local.md": "~",
      "../AGENTS.md": "~",
    },
  ],
  ["AGENTS.md under a parent's CLAUDE.md", { "AGENTS.md": "~", "../CLAUDE.md": "~" }],
  ["AGENTS.md beside a local file", { "AGENTS.md": "~", "CLAUDE.local.md": "~" }],
  ["AGENTS.md beside a file of comments", { "AGENTS.md": "~", "CLAUDE.md": "<!-- nothing -->\n" }],
  [
    "AGENTS.md beside a file that only imports",
    { "AGENTS.md": "~", "CLAUDE.md": "@gone.md\n", "../.claude/CLAUDE.md": "~" },
  ],
  ["a rule that imports one with paths", { "CLAUDE.md": "~ @x.md", "x.md": '---\npaths: ["src/**"]\n---\n~' }],
  [
    "an import from above the start",
    { "CLAUDE.md": "~ @x.md", "x.md": "~", "api/CLAUDE.md": "~ @../y.md @z.md", "y.md": "~", "api/z.md": "~" },
    { start: "api" },
  ],
  [
    "a link out of the project",
    {
      "CLAUDE.md": "-> ../real.md",
      "../real.md": "~",
      "../rules/a.md": "~",
      ".claude/rules/out": "-> ../../../rules",
      "CLAUDE.local.md": "~",
    },
  ],
  [
    "a start in a subfolder",
    {
      "CLAUDE.md": "~",
      "api/AGENTS.md": "~",
      "web/CLAUDE.md": "~",
      ".claude/rules/a.md": "~",
      ".claude/skills/top/SKILL.md": skill("top"),
    },
    { start: "api" },
  ],
  [
    "links",
    {
      "AGENTS.md": "~ @x.md",
      "x.md": "~",
      "CLAUDE.md": "-> AGENTS.md",
      "shared/a.md": "~",
      ".claude/rules/shared": "-> ../../shared",
    },
  ],
  [
    "an import in a linked file",
    { "docs/real.md": "~ @x.md", "x.md": "~", "docs/x.md": "~", "CLAUDE.md": "-> docs/real.md" },
  ],
  [
    "an import in a rule with paths",
    { ".claude/rules/a.md": '---\npaths: ["src/**"]\n---\n~ @../../x.md', "x.md": "~" },
  ],
  [
    "settings",
    {
      "CLAUDE.md": "~",
      "AGENTS.md": "~",
      ".claude/rules/old.md": "~",
      ".claude/rules/new.md": "~",
      "MEMORY/MEMORY.md": "~",
      ".claude/settings.json": '{ "claudeMdExcludes": ["**/old.md", "**/CLAUDE.md"], "autoMemoryEnabled": false }',
    },
  ],
  [
    "skills",
    {
      ".claude/skills/plain/SKILL.md": skill("plain"),
      ".claude/skills/folder/SKILL.md": skill("named"),
      ".claude/skills/testing/deep/SKILL.md": skill("deep"),
      ".claude/skills/manual/SKILL.md": skill("manual", "disable-model-invocation: true\n"),
      ".claude/skills/broken/SKILL.md": "---\nname: broken\ndescription: Use when: ~ [x\n---\nBody\n",
      ".claude/commands/git/ship.md": command,
      ".claude/commands/bare.md": "~",
      "../.claude/skills/mine/SKILL.md": skill("mine"),
    },
  ],
  [
    "plugins",
    {
      ...plugin("on", {
        "skills/a/SKILL.md": skill("a"),
        "skills/c/b/SKILL.md": skill("b"),
        "commands/bare.md": "~",
        "commands/git/go.md": command,
        "skills/folder/SKILL.md": skill("named"),
      }),
      ...plugin("off", { "skills/a/SKILL.md": skill("a") }),
      ...plugin(
        "listed",
        {
          "skills/c/b/SKILL.md": skill("b"),
          "skills/a/SKILL.md": skill("a"),
          "more/d/SKILL.md": skill("d"),
          "cmds/e.md": command,
          "commands/f.md": command,
        },
        { skills: ["./skills/c", "./more/d"], commands: "./cmds" },
      ),
      "../market/.claude-plugin/marketplace.json": JSON.stringify({
        name: "market",
        owner: { name: "Dev" },
        plugins: ["on", "off", "listed"].map((name) => ({ name, source: `./${name}` })),
      }),
    },
  ],
  [
    "the types that are imported",
    { "CLAUDE.md": [...typed, "Makefile"].map((file) => `@${file}`).join("\n"), ...marked([...typed, "Makefile"]) },
  ],
  [
    "an import as a lesson writes it",
    { "CLAUDE.md": "- Be brief.\n\n@AGENTS.md (afteraction:19ce1f4c #2)\n", "AGENTS.md": "~" },
  ],
  [
    "an outside import that was allowed",
    {
      "CLAUDE.md": "@../out.md",
      "../out.md": "~",
      "../.claude/.claude.json": json({ projects: { $PROJECT: { hasClaudeMdExternalIncludesApproved: true } } }),
    },
    { start: "api" },
  ],
  [
    "a memory of many lines",
    {
      "MEMORY/MEMORY.md": `---\na: b\n---\n\n- ~\n\n<!--\n~\n-->\n\n${"- ~\n".repeat(210)}`,
      "MEMORY/old/MEMORY.md": "~",
    },
  ],
  ["a memory of long lines", { "MEMORY/MEMORY.md": `- ${"é".repeat(170)} ~\n`.repeat(150) }],
  [
    "a memory that the project moved",
    {
      ".claude/settings.json": json({ autoMemoryDirectory: "$PROJECT/../notes" }),
      ...marked(["../notes/MEMORY.md", "MEMORY/MEMORY.md"]),
    },
  ],
  [
    "a memory under another name",
    marked(["../.claude/projects/mine/memory/MEMORY.md", "MEMORY/MEMORY.md"]),
    { env: { CLAUDE_CODE_PROJECT_DIR_NAME: "mine" } },
  ],
  [
    "a worktree inside the main checkout",
    {
      ...marked([
        "CLAUDE.md",
        ".claude/CLAUDE.md",
        "CLAUDE.local.md",
        ".claude/rules/a.md",
        ".claude/commands/c.md",
        `${WORKTREE}/CLAUDE.md`,
        `${WORKTREE}/.claude/rules/b.md`,
      ]),
      ...skills({ main: "" }),
      [`${WORKTREE}/.claude/skills/own/SKILL.md`]: skill("own"),
      ".claude/settings.local.json": excluding("b"),
    },
    { worktree: WORKTREE, start: WORKTREE },
  ],
  [
    "AGENTS.md in such a worktree",
    marked(["CLAUDE.md", "AGENTS.md", `${WORKTREE}/AGENTS.md`]),
    { worktree: WORKTREE, start: WORKTREE },
  ],
  [
    "the settings that count in a subfolder, whose lists merge",
    {
      ...marked([1, 2, 3, 4, 5, 6].map((n) => `.claude/rules/${n}.md`)),
      "../.claude/settings.json": excluding("1"),
      ".claude/settings.json": excluding("2"),
      ".claude/settings.local.json": excluding("3"),
      "a/.claude/settings.local.json": excluding("4"),
      "a/b/.claude/settings.json": excluding("5"),
      "a/b/.claude/settings.local.json": excluding("6"),
    },
    { start: "a/b" },
  ],
  [
    "settings that are rejected",
    { "CLAUDE.md": "~", ".claude/settings.json": json({ cleanupPeriodDays: 0, claudeMdExcludes: ["**/CLAUDE.md"] }) },
  ],
  [
    "both files, by the user's choice",
    { ...marked(["CLAUDE.md", "AGENTS.md"]), "../.claude/settings.json": choosing("claude-md-and-agents-md") },
  ],
  [
    "that choice in a project",
    { ...marked(["CLAUDE.md", "AGENTS.md"]), ".claude/settings.json": choosing("claude-md-and-agents-md") },
  ],
  [
    "never AGENTS.md",
    { ...marked([".claude/rules/a.md", "AGENTS.md"]), "../.claude/settings.json": choosing("claude-md") },
  ],
  [
    "only managed files",
    {
      ...marked(["CLAUDE.md", "../.claude/CLAUDE.md", ".claude/rules/a.md", "MEMORY/MEMORY.md"]),
      "../.claude/settings.json": choosing("managed-only"),
    },
  ],
  [
    "no file at all",
    {
      ...marked(["CLAUDE.md", "../.claude/CLAUDE.md", ".claude/rules/a.md", "MEMORY/MEMORY.md"]),
      ...skills({ a: "" }),
    },
    { env: { CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1" } },
  ],
  [
    "what a read loads",
    {
      ...marked([
        "AGENTS.md",
        "pkg/.claude/CLAUDE.md",
        "pkg/.claude/rules/a.md",
        "pkg/.claude/commands/c.md",
        "pkg/AGENTS.md",
        "pkg/in/AGENTS.md",
      ]),
      "pkg/.claude/skills/nested/SKILL.md": skill("nested"),
      ".claude/rules/spaced.md": '---\npaths: "my docs/*.md"\n---\n~',
      ...skills({ later: 'paths: ["pkg/**"]\n' }),
      "pkg/in/x": "x",
      "my docs/a.md": "x",
    },
    { read: ["pkg/in/x", "my docs/a.md"] },
  ],
  [
    "a nested AGENTS.md under a CLAUDE.md",
    { ...marked(["CLAUDE.md", "pkg/AGENTS.md"]), "pkg/x": "x" },
    { read: ["pkg/x"] },
  ],
  [
    "names that are nearly right, and a SKILL.md among the rules",
    {
      ...marked([
        "claude.md",
        "AGENT.md",
        ".claude/CLAUDE.local.md",
        "pkg/claude.md",
        ".claude/rules/a.mdc",
        ".claude/rules/r/SKILL.md",
        ".claude/rules/r/b.md",
      ]),
      ".claude/skills/low/skill.md": skill("low"),
      "pkg/package.json": "{}",
    },
    { read: ["pkg/package.json"] },
  ],
  [
    "skills that are hidden",
    {
      ...skills({ same: "", twin: "", off: "", typed: "", bare: "", yes: "disable-model-invocation: yes\n" }),
      "../.claude/skills/same/SKILL.md": skill("same"),
      "../.claude/commands/twin.md": command,
      ".claude/settings.json": json({
        skillOverrides: { off: "off", typed: "user-invocable-only", bare: "name-only" },
      }),
    },
  ],
  [
    "a nearer skill of the same name",
    { ...skills({ same: "" }), "api/.claude/skills/same/SKILL.md": skill("same") },
    { start: "api" },
  ],
];

test.each(LAYOUTS)("%s", async (_, layout, { read, ...setup } = {}) => {
  const space = layOut(layout, setup);
  if ("../market/.claude-plugin/marketplace.json" in layout) {
    const installs = ["on", "off", "listed"].map((name) => ["install", `${name}@market`]);
    for (const args of [["marketplace", "add", join(space.home, "market")], ...installs, ["disable", "off@market"]]) {
      expect(await claude(space, ["plugin", ...args])).toMatchObject({ status: 0 });
    }
  }

  const { files, skills } = instructionsOf(space.host);
  const replies = read ? [read.map((file) => call("Read", { file_path: join(space.project, file) }))] : [];
  const { requests } = await converse(space, "Hello", { plugin: false, replies });

  for (const [index, request] of requests.entries()) {
    const offered = skills.filter(({ manual, unlisted, onDemand }) => !manual && !unlisted && (index || !onDemand));
    const expected = [
      ...files.filter(({ loads }) => index || loads === "always").map((file) => withoutComments(loadedText(file))),
      ...offered.map(({ description, nameOnly }) => (nameOnly ? "" : description)),
    ];
    // The warning about a memory that was cut quotes the first line that is left out.
    const given = marksIn(request.text.replace(/WARNING: MEMORY\.md.*/, ""));
    expect(given).not.toEqual([]);
    expect(marksIn(expected.join("\n"))).toEqual(given);
    for (const { name } of offered) expect(request.text).toMatch(new RegExp(`- ${name}[:\\s]`));
  }
});
