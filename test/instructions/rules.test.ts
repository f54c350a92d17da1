import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { slugOf } from "../../lib/clients/claude/transcripts.ts";
import { applicationMarkdown } from "../../lib/features/lessons/landing/outcome.ts";
import { instructionsOf } from "../../lib/instructions/loaded.ts";
import { rulesOf } from "../../lib/instructions/rules.ts";
import { statementsIn } from "../../lib/instructions/statements.ts";
import { finding, GUIDE, RULE, TAG, YARN_GUARD, yarnProject } from "../support/yarn-project.ts";

const SWITCHED_OFF = {
  "CLAUDE.md": GUIDE,
  "AGENTS.md": "The shop sells hats.\n\n- Always format with `fmt`.\n- Build with `make`\n",
};

test.each(["\n", "\r\n"])("a file's statements, with %j", (end) => {
  const text = [
    ...["# Shop", "It sells hats.", "", "Never:", "", "- wrapped", `  words ${TAG}`, "", "<!-- Always this. -->", ""],
    ...["| Task | Command |", "|---|---|", "| Test | `make test` |", "", "```sh", "# Build", "make", "```"],
    ...["```ts", "never();", "```", "@AGENTS.md", "## Conventions", "- Tabs", "## Do not force-push"],
  ].join(end);
  expect(statementsIn(text).map(({ line, text, directive }) => [line, text, directive])).toEqual([
    [2, "It sells hats.", false],
    [4, "Never:", true],
    [6, "wrapped words", true],
    [13, "| Test | `make test` |", false],
    [17, "make", false],
    [24, "Tabs", true],
    [25, "Do not force-push", true],
  ]);
});

test("a command that goes on over several lines is one statement", () => {
  expect(statementsIn("```sh\ndocker run \\\n  -p 80:80 \\\n  shop\nmake\n```\n")).toMatchObject([
    { line: 2, endLine: 4, text: "docker run -p 80:80 shop" },
    { line: 5, text: "make" },
  ]);
});

describe("the rules that never reach the agent", () => {
  test("come first, with the import that a proposal can make and undo", () => {
    const shop = yarnProject(SWITCHED_OFF);
    const rules = rulesOf(instructionsOf(shop.host));
    const change = rules[0].unloaded?.import;
    expect(rules.map(({ file, line }) => `${relative(shop.project, file)}:${line}`)).toEqual([
      "AGENTS.md:3",
      "AGENTS.md:1",
      "CLAUDE.md:5",
      "CLAUDE.md:9",
      "AGENTS.md:4",
    ]);
    expect(rules.at(-1)?.loadedAt?.line).toBe(5);

    expect(shop.propose(finding({ change })).findings[0].notes.join()).toMatch(/AGENTS.md then loads in every session/);
    const lesson = shop.land({ change });
    expect(shop.read("CLAUDE.md")).toBe(`${GUIDE}\n@AGENTS.md ${TAG}\n`);
    expect(rulesOf(instructionsOf(shop.host)).filter(({ unloaded }) => unloaded)).toEqual([]);
    shop.undo(lesson);
    expect(shop.read("CLAUDE.md")).toBe(GUIDE);
  });

  test("are printed with the reason and the fix", () => {
    const { run } = yarnProject(SWITCHED_OFF);
    expect(run(["instructions", "--rules"]).stdout).toMatch(
      /Never loaded\n\n`AGENTS.md` is switched off by CLAUDE.md.* Add the line `@AGENTS.md` to `CLAUDE.md`.*\n\n- `AGENTS.md:3`/,
    );
    expect(JSON.parse(run(["instructions", "--rules", "--json"]).stdout).rules[0]).toMatchObject({
      line: 3,
      loads: "never",
      unloaded: { import: { add: "@AGENTS.md" } },
      date: { status: "no-git" },
    });
  });

  test("include those of a misnamed file, but no page of the documentation", () => {
    const rule = "Use npm.";
    const shop = yarnProject({
      "claude.md": rule,
      "AGENT.md": rule,
      "docs/agents.md": rule,
      ".claude/rules/a.mdc": rule,
    });
    const ignoresCase = existsSync(join(shop.project, "CLAUDE.md"));
    expect(instructionsOf(shop.host).ignored.map(({ fix }) => fix)).toEqual([
      "Rename it to end in `.md`.",
      ...(ignoresCase ? [undefined] : ["Rename it to CLAUDE.md."]),
      "Rename it to AGENTS.md.",
    ]);
  });
});

describe("a rule does not land", () => {
  const add = RULE.add;

  test.each<[string, Record<string, string>, object, RegExp]>([
    [
      "in a file that is switched off",
      SWITCHED_OFF,
      { file: "AGENTS.md", add },
      /switched off.*Add `@AGENTS.md` to CLAUDE.md/,
    ],
    ["in a new one that would be", { "CLAUDE.md": GUIDE }, { file: "api/AGENTS.md", add }, /switched off by CLAUDE.md/],
    ["in another client's file", {}, { file: "AGENTS.override.md", add }, /only another client reads/],
    [
      "in a new rule that is excluded",
      { ".claude/settings.json": '{ "claudeMdExcludes": ["**/js.md"] }' },
      { file: ".claude/rules/js.md", create: add },
      /claudeMdExcludes/,
    ],
    [
      "in a type that is not imported",
      { "CLAUDE.md": "@a.mdc", "a.mdc": "Text" },
      { file: "a.mdc", add },
      /no instruction file/,
    ],
    [
      "as an import of such a type",
      { "CLAUDE.md": GUIDE, "a.mdc": "Text" },
      { file: "CLAUDE.md", add: "@a.mdc" },
      /a.mdc would not load/,
    ],
    [
      "in a skill that the user's hides",
      { "../.claude/skills/js/SKILL.md": "---\ndescription: JS\n---\nText" },
      { file: ".claude/skills/js/SKILL.md", create: `---\ndescription: JS\n---\n${add}` },
      /same name hides it/,
    ],
    [
      "in a memory folder that the repository chose",
      { ".claude/settings.json": '{ "autoMemoryDirectory": "~/notes" }' },
      { file: "~/notes/MEMORY.md", add },
      /outside the project/,
    ],
  ])("%s", (_, files, change, message) => {
    expect(() => yarnProject(files).propose(finding({ change }))).toThrow(message);
  });

  test("unless the same finding makes its file load", () => {
    const shop = yarnProject(SWITCHED_OFF);
    shop.land({
      change: [
        { file: "AGENTS.md", add },
        { file: "CLAUDE.md", add: "@AGENTS.md" },
      ],
    });
    expect(shop.read("AGENTS.md")).toContain(add);
  });

  test("past the limit of the memory, nor pushes a line past it in silence", () => {
    const shop = yarnProject();
    const notes = Array.from({ length: 197 }, (_, index) => `- Note ${index}\n`).join("");
    const file = shop.write(
      `../.claude/projects/${slugOf(shop.project)}/memory/MEMORY.md`,
      `## Top\n- One\n## Rest\n${notes}`,
    );

    expect(() => shop.propose(finding({ change: { file, add } }))).toThrow(/never see this.*200 lines/);
    const { notes: said } = shop.apply(shop.propose(finding({ change: { file, add, section: "Top" } })).id);
    expect(said.join()).toMatch(/1 line of .*MEMORY.md would no longer reach Claude Code/);
  });

  test("without a word, where it spends the budget that Codex has for a later line", () => {
    const shop = yarnProject({ "AGENTS.md": GUIDE, "../.codex/config.toml": "project_doc_max_bytes = 130" });
    const [{ notes }] = shop.propose(finding({ change: { ...RULE, file: "AGENTS.md" } })).findings;
    expect(notes.join()).toMatch(/of AGENTS.md would no longer reach Codex/);
  });
});

test.each<[Record<string, string>, object, string]>([
  [{}, { change: RULE }, "`CLAUDE.md` reaches the agent in its next session. `after"],
  [{}, { change: { ...RULE, file: "api/CLAUDE.md" } }, "only on demand (when a file in its folder is read)"],
  [
    {},
    { change: { file: ".claude/skills/js/SKILL.md", create: "---\ndescription: JS\n---\nUse npm." } },
    "only when it uses that skill",
  ],
  [{}, { change: { file: "CONSTITUTION.md", add: "Use npm." } }, "does not load `CONSTITUTION.md` by itself"],
  [{}, { guard: YARN_GUARD }, "change. A guard holds at once."],
  [
    { ".claude/settings.json": '{ "disableAllHooks": true }' },
    { guard: YARN_GUARD },
    "No guard runs in Claude Code while",
  ],
])("apply says when it takes effect: %#", (files, fields, sentence) => {
  const shop = yarnProject(files);
  const evidence = [{ at: "#1.1" }];
  expect(applicationMarkdown(shop.apply(shop.propose(finding({ ...fields, evidence })).id))).toContain(sentence);
});
