import { relative } from "node:path";
import { expect, it } from "vitest";
import { CONSTITUTION_FILES, constitutionOf } from "../../lib/instructions/constitution.ts";
import { workspace } from "../support/workspace.ts";

function read(text: string) {
  const space = workspace();
  space.write("CONSTITUTION.md", text);
  const { principles = [], antiPatterns = [], questions = [], problem } = constitutionOf(space.project) ?? {};
  const texts = (clauses: { text: string }[]) => clauses.map(({ text }) => text);
  return {
    titles: principles.map(({ title }) => title),
    principles,
    antiPatterns: texts(antiPatterns),
    questions: texts(questions),
    problem,
  };
}

it("takes the first of the four places that has one", () => {
  const space = workspace();
  expect(constitutionOf(space.project)).toBeUndefined();
  const chosen = CONSTITUTION_FILES.toReversed().map((file) => {
    space.write(file, "- Keep it small");
    return relative(space.project, constitutionOf(space.project)?.file ?? "");
  });
  expect(chosen).toEqual([
    "CONSTITUTION.md",
    ".specify/memory/constitution.md",
    ".wrangler/CONSTITUTION.md",
    ".wrangler/governance/CONSTITUTION.md",
  ]);
});

it("reads principles with their anti-patterns, and the decision questions", () => {
  const constitution = read(`# Shop constitution

## Mission

Sell things.

## Core Design Principles

### 1. Prove it

**Principle**: Evidence comes before a claim.

**Anti-patterns**:
- Saying "done" untested
- Deleting a red test

**Examples**:
- Good: pasted output

### 2. Stay small

Few moving parts.

\`\`\`md
### Not a principle
\`\`\`

## Decision Framework

Ask:

1. **Value**: Does a buyer gain?
2. **Upkeep**: Can we maintain it?

## Evolution of Principles

### Amendment process

Open an issue.
`);
  expect(constitution.titles).toEqual(["1. Prove it", "2. Stay small"]);
  expect(constitution.principles[1]).toMatchObject({ line: 20, text: "Few moving parts." });
  expect(constitution.antiPatterns).toEqual(['Saying "done" untested', "Deleting a red test"]);
  expect(constitution.questions).toEqual(["Value: Does a buyer gain?", "Upkeep: Can we maintain it?"]);
});

it.each([
  [
    "headings alone",
    "# Constitution\n\nRead this.\n\n### Local\nNo network.\n\n### Quiet\nNo pop-ups.\n\n## Governance\nAsk Ann.",
  ],
  ["headings under a topic", "## Standards\n\n### Local\nNo network.\n\n### Quiet\nNo pop-ups."],
  [
    "a list under a heading",
    "# Ours\n\n## Principles\n\n- **Local**: no network\n- **Quiet**: no pop-ups\n\n## History\n\n- v1",
  ],
  ["a list under the title", "# Our principles\n\n1. Local. No network\n2. Quiet. No pop-ups"],
  ["no heading", "Local: no network.\r\n\r\nQuiet: no pop-ups.\r\n"],
  ["a Japanese heading", "# 憲章\n\n## 基本原則\n\n### Local\n通信しない。\n\n### Quiet\n通知しない。"],
])("finds the principles in %s", (_, text) => expect(read(text).titles).toEqual(["Local", "Quiet"]));

it("finds anti-patterns under a heading, in a nested list and after a colon", () => {
  const text =
    "## Principles\n\n- Small\n- Anti-patterns:\n  - Plugins\n\nAnti-pattern: big bang\n\n## Anti-patterns\n\n- Globals";
  expect(read(text).antiPatterns).toEqual(["Plugins", "Anti-pattern: big bang", "Globals"]);
});

it("says so of a template that was never filled in, and of an empty file", () => {
  const template = read("# [PROJECT_NAME]\n\n## Core Principles\n\n### [PRINCIPLE_1_NAME]\n[PRINCIPLE_1_DESCRIPTION]");
  expect(template).toMatchObject({ titles: [], problem: expect.stringContaining("template") });
  expect(read("").problem).toContain("no headings");
});
