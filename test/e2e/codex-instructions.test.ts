// What `instructions --client codex` says is loaded, held against what the real Codex puts before the model.
import { expect, test } from "vitest";
import { resolveTarget } from "../../lib/clients/target.ts";
import { inventoryOf } from "../../lib/features/instructions/inventory.ts";
import { instructionsOf } from "../../lib/instructions/loaded.ts";
import { converse, patch, shell } from "./support/codex.ts";
import { type Layout, layOut, loadedText, marksIn, type Setup } from "./support/layout.ts";

const USER = "../.codex/AGENTS.md";
const CONFIG = "../.codex/config.toml";
const trust = (level: string) => `[projects."$PROJECT"]\ntrust_level = "${level}"\n`;
/** Codex tells the model only a skill's name. */
const skill = (more = "") => `---\nname: ~\ndescription: Helps\n${more}---\nBody\n`;
const skills = (...folders: string[]) =>
  Object.fromEntries(folders.map((folder) => [`.agents/skills/${folder}/SKILL.md`, skill()]));

const CONFIGURED = {
  [USER]: "~",
  ".codex/config.toml":
    'project_doc_fallback_filenames = ["TEAM.md"]\nproject_doc_max_bytes = 40\n' +
    'developer_instructions = "~"\nmodel_instructions_file = "prompt.md"\n',
  ".codex/prompt.md": "~",
  ".codex/skills/a/SKILL.md": skill(),
  "TEAM.md": "~\n",
  "api/AGENTS.md": "~\n~\n",
};

const LAYOUTS: [string, Layout, Setup?][] = [
  [
    "one file a folder, down to the start",
    {
      [USER]: "~",
      "../AGENTS.md": "~",
      "AGENTS.md": "~ @more.md\n\n<!-- ~ -->\n",
      "more.md": "~",
      "CLAUDE.md": "~",
      "api/AGENTS.md": "~",
      "api/AGENTS.override.md": "~",
      "api/v1/AGENTS.md": "~",
      "web/AGENTS.md": "~",
    },
    { start: "api" },
  ],
  [
    "empty overrides",
    { [USER]: "~", "../.codex/AGENTS.override.md": "\n", "AGENTS.md": "~", "AGENTS.override.md": "" },
  ],
  [
    "names that are nearly right",
    { [USER]: "~", "agents.md": "~", "AGENT.md": "~", ".agents/skills/a/skill.md": skill() },
  ],
  ["a trusted project's settings", { ...CONFIGURED, [CONFIG]: trust("trusted") }, { start: "api" }],
  ["the same before it is trusted", CONFIGURED, { start: "api" }],
  ["an untrusted project", { ...CONFIGURED, [CONFIG]: trust("untrusted") }, { start: "api" }],
  ["its worktree", { [USER]: "~", [CONFIG]: trust("untrusted"), "w/AGENTS.md": "~" }, { worktree: "w", start: "w" }],
  [
    "another top",
    {
      [CONFIG]: 'project_root_markers = ["top"]',
      "AGENTS.md": "~",
      "a/top": "",
      "a/AGENTS.md": "~",
      "a/b/AGENTS.md": "~",
      ...skills("above"),
      "a/.agents/skills/within/SKILL.md": skill(),
    },
    { start: "a/b" },
  ],
  ["no top", { [CONFIG]: "project_root_markers = []", "AGENTS.md": "~", "a/AGENTS.md": "~" }, { start: "a" }],
  [
    "keys that do not count",
    {
      [CONFIG]: '# project_doc_fallback_filenames = ["CLAUDE.md"]\n[tui]\nproject_doc_max_bytes = 1\n',
      "CLAUDE.md": "~",
      "a/AGENTS.md": "~",
    },
    { start: "a" },
  ],
  [
    "instructions in the user's settings",
    {
      [CONFIG]: '# ~\nmodel_instructions_file = "prompt.md"\ndeveloper_instructions = """\n~\n~\n"""\n',
      "../.codex/prompt.md": "~",
    },
  ],
  [
    "skills",
    {
      ...skills("plain", "plain/inner", ".hidden", "off", "explicit", "1/2/3/4/5/6", "1/2/3/4/5/x/7"),
      ".agents/skills/claude/SKILL.md": skill("disable-model-invocation: true\n"),
      ".agents/skills/bare/SKILL.md": "---\nname: ~\n---\nBody\n",
      ".agents/skills/explicit/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
      "../.agents/skills/mine/SKILL.md": skill(),
      [CONFIG]: '[[skills.config]]\npath = "$PROJECT/.agents/skills/off/SKILL.md"\nenabled = false\n',
    },
  ],
];

test.each(LAYOUTS)("%s", async (_, layout, setup) => {
  const space = layOut(layout, setup);

  const { files, skills } = instructionsOf(space.host, "codex");
  const [request] = (await converse(space, "Hello")).requests;

  const expected = [
    ...files.filter(({ loads }) => loads === "always").map(loadedText),
    ...skills.filter(({ manual, unlisted }) => !manual && !unlisted).map(({ name }) => name),
  ];
  // The budget can end inside a word.
  const given = marksIn(request.text).filter((mark) => /_\d+$/.test(mark));
  expect(given).not.toEqual([]);
  expect(marksIn(expected.join("\n"))).toEqual(given);
});

test.each([
  ["the user's file alone", [USER]],
  ["the top's file, from a subfolder", ["AGENTS.md"]],
  ["a file of each", [USER, "AGENTS.md", "api/AGENTS.md"]],
])("the record of %s is given back to its files", async (_, names) => {
  const space = layOut(Object.fromEntries(names.map((name) => [name, "# Guide\n\n- ~\n"])), { start: "api" });
  const { sessionId } = await converse(space, "Hello");
  const { session } = resolveTarget(sessionId, space.host);
  const today = () => inventoryOf(space.host, session).recorded.map(({ now }) => now);

  expect(today()).toEqual(names.map(() => "same"));
  space.write(names.at(-1)!, "Something else.\n");
  expect(today()).toEqual(names.map((name) => (name === names.at(-1) ? "changed" : "same")));
});

test("the driver runs scripted calls, and continues a thread", async () => {
  const space = layOut({});
  const replies = [patch("*** Begin Patch\n*** Add File: a.txt\n+hello\n*** End Patch"), shell("cat a.txt")];

  const { sessionId, results } = await converse(space, "Write it", { replies });
  const { requests } = await converse(space, "Again", { resume: sessionId });

  expect(results[1]).toContain("hello");
  expect(requests[0].text).toContain("Write it");
});
