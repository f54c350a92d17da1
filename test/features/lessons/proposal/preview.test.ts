// What the preview says beside its patches.
import { expect, test } from "vitest";
import { previewMarkdown } from "../../../../lib/features/lessons/proposal/preview.ts";
import { story } from "../../../support/story.ts";
import { finding, RULE, yarnProject } from "../../../support/yarn-project.ts";

const adding = (section: string) =>
  [RULE.add, "Keep commits small."].map((add) => finding({ summary: add, change: { ...RULE, section, add } }));

test("a new section that two findings share is said to be written once, and is", () => {
  const shop = yarnProject();
  expect(previewMarkdown(shop.propose(...adding("Commands")))).not.toContain("same section");
  const preview = shop.propose(...adding("Workflow"));
  expect(previewMarkdown(preview).match(/Finding \d starts the same section/g)).toEqual([
    "Finding 1 starts the same section",
  ]);
  shop.apply(preview.id);
  expect(shop.read("CLAUDE.md").match(/## Workflow/g)).toHaveLength(1);
});

test("two findings continue one numbered list, and can be undone in any order", () => {
  const guide = "## Rules\n\n1. Be brief.\n";
  const shop = yarnProject({ "CLAUDE.md": guide });
  const { lessons } = shop.apply(shop.propose(...adding("Rules")).id);
  expect(shop.read("CLAUDE.md")).toMatch(/brief.\n2\. Use npm.*\n3\. Keep commits/);
  for (const { id } of lessons) shop.undo(id);
  expect(shop.read("CLAUDE.md")).toBe(guide);
});

test("a warning comes once, with the sessions that it speaks of", () => {
  const shop = yarnProject();
  const evidence = ["aaaa0000", "bbbb0000"].map((session, index) => {
    const told = story({ id: `${session}-0000`, cwd: shop.project }).prompt("Look around");
    for (const agentId of ["a1b2c3d", "a4b5c6d"].slice(index)) {
      told.call("Agent", { prompt: "Look" }, "Done.", { toolUseResult: { agentId, status: "completed" } });
    }
    shop.add(told);
    return { session, at: "#1" };
  });
  const text = previewMarkdown(shop.propose(finding({ evidence })));
  expect(text.match(/left no transcript/g)).toHaveLength(1);
  expect(text).toMatch(/In `aaaa0000`.* `bbbb0000`: Some subagents left/);
});

test("the matches of a standing rule's watch are not called breaches", () => {
  const tied = { rule: { file: "CLAUDE.md", text: "Short functions" }, watch: { on: "command", program: "yarn" } };
  expect(previewMarkdown(yarnProject().propose(tied))).toMatch(/its watch matches in 1 of 1.*no count of breaches/s);
});
