import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseProposal } from "../../../../lib/features/lessons/proposal/input.ts";
import { ROOT } from "../../../support/workspace.ts";
import { GUIDE, TAG, yarnProject } from "../../../support/yarn-project.ts";

const examplesIn = (page: string) =>
  [...readFileSync(join(ROOT, "docs", page), "utf8").matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml!);

test("the proposals in the manual and in the help are well-formed", () => {
  const inHelp = /<<'END'\n(.*)\n\s*END/s.exec(yarnProject().run(["propose", "--help"]).stdout)![1]!;
  const examples = [...examplesIn("proposals.md"), inHelp];
  expect(examples.map((yaml) => parseProposal(Buffer.from(yaml)).problems)).toEqual([[], [], []]);
});

test("a lesson in the documented format can be undone", () => {
  const shop = yarnProject({
    "CLAUDE.md": GUIDE.replace("\n\n## Style", `\n- Use npm, not yarn. ${TAG}\n\n## Style`),
    ".claude/afteraction/lessons/yarn.md": `---\n${examplesIn("formats.md")[0]}---\n`,
  });
  shop.undo("yarn");
  expect(shop.tree()).toEqual({ ".claude": "folder", ".git": "folder", "CLAUDE.md": GUIDE });
});
