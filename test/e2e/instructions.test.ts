// What `instructions` says is loaded, held against what the real client puts before the model.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { slugOf } from "../../lib/clients/claude/transcripts.ts";
import { instructionsOf } from "../../lib/instructions/loaded.ts";
import { withoutComments } from "../../lib/instructions/markdown.ts";
import { workspace } from "../support/workspace.ts";
import { claude, converse } from "./support/client.ts";

/** Each file's text. `~` in it becomes a word that is found nowhere else, and `-> x` makes it a link. */
type Layout = Record<string, string>;

const skill = (name: string, more = "") => `---\nname: ${name}\ndescription: ~\n${more}---\nBody\n`;
const command = "---\ndescription: ~\n---\nBody\n";
const plugin = (name: string, files: Layout, manifest = {}) =>
  Object.fromEntries(
    Object.entries({ ...files, ".claude-plugin/plugin.json": JSON.stringify({ name, ...manifest }) }).map(
      ([file, text]) => [`../market/${name}/${file}`, text],
    ),
  );
const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`docs/${n}.md`, `~ @${n + 1}.md`]));

const LAYOUTS: [string, Layout, string?][] = [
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
    "api",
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
    "api",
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
];

const wordsIn = (text: string) => [...new Set(text.match(/MARK_\w+/g))].sort();

test.each(LAYOUTS)("%s", async (_, layout, start = ".") => {
  const space = workspace();
  for (const [name, text] of Object.entries(layout)) {
    const path = name.replace("MEMORY/", `../.claude/projects/${slugOf(space.project)}/memory/`);
    let marks = 0;
    const mark = () => `MARK_${name.replace(/\W/g, "_")}_${++marks}`;
    mkdirSync(dirname(join(space.project, path)), { recursive: true });
    if (text.startsWith("-> ")) symlinkSync(text.slice(3), join(space.project, path));
    else space.write(path, text.replaceAll("~", mark));
  }
  if ("../market/.claude-plugin/marketplace.json" in layout) {
    const installs = ["on", "off", "listed"].map((name) => ["install", `${name}@market`]);
    for (const args of [["marketplace", "add", join(space.home, "market")], ...installs, ["disable", "off@market"]]) {
      expect(await claude(space, ["plugin", ...args])).toMatchObject({ status: 0 });
    }
  }
  const cwd = join(space.project, start);

  const { files, skills } = instructionsOf({ ...space.host, cwd });
  const [request] = (await converse({ ...space, project: cwd }, "Hello", { plugin: false })).requests;

  const offered = skills.filter(({ manual, unlisted }) => !manual && !unlisted);
  const expected = [
    ...files.filter(({ loads }) => loads === "always").map(({ text }) => withoutComments(text)),
    ...offered.map(({ description }) => description),
  ];
  expect(wordsIn(request.text)).not.toEqual([]);
  expect(wordsIn(expected.join("\n"))).toEqual(wordsIn(request.text));
  for (const { name } of offered) expect(request.text).toMatch(new RegExp(`- ${name}[: ]`));
});
