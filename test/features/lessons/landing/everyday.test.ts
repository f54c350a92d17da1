// Proposals as people and agents write them, in projects as they have them.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { previewMarkdown } from "../../../../lib/features/lessons/proposal/preview.ts";
import { propose } from "../../../../lib/features/lessons/proposal/propose.ts";
import { reviewLessons } from "../../../../lib/features/lessons/verdict/review.ts";
import { finding, GUIDE, RULE, TAG, yarnProject } from "../../../support/yarn-project.ts";

describe("a proposal", () => {
  test("needs only evidence, and no kind is made up for it", () => {
    const preview = yarnProject().propose({ evidence: "#2", change: RULE }, { kind: "Save", evidence: ["2.1"] });
    expect(previewMarkdown(preview)).toMatch(/\| 1 \| +\| Use npm, not yarn. .*\n\| 2 \| save \| At 2.1 /);
  });

  test("may come in a fence, and keeps the words after an unquoted #12", () => {
    const shop = yarnProject();
    const lines = [
      "findings:",
      "- evidence: #2",
      "  change:",
      "    file: CLAUDE.md",
      "    add: See PR #12 first. # why",
    ];
    shop.apply(propose(Buffer.from(["```yaml", ...lines, "```"].join("\n")), shop.host).id);
    expect(shop.read("CLAUDE.md")).toBe(`${GUIDE}\n- See PR #12 first. ${TAG}\n`);
  });

  test("may add a list of rules", () => {
    const shop = yarnProject();
    shop.land({ change: { ...RULE, add: ["Use npm.", "- Lint first."] } });
    expect(shop.read("CLAUDE.md")).toContain(`\n- Use npm. ${TAG}\n- Lint first. ${TAG}\n`);
  });

  test("may not take away one end of a fence", () => {
    const shop = yarnProject({ "CLAUDE.md": "```\nyarn\n```\n\nText\n\n```sh\nmake\n```\n" });
    expect(() => shop.land({ change: { file: "CLAUDE.md", remove: "yarn\n```" } })).toThrow("leave a code fence");
  });
});

describe("the preview", () => {
  const notesOn = (guide: string, change: object) =>
    yarnProject({ "CLAUDE.md": guide }).propose(finding({ change })).findings[0]!.notes;

  test("warns of a block that another tool rewrites", () => {
    const guide = "## Mine\n- a\n\n<!-- BEGIN tool -->\n## Commands\n- b\n\n## More\n<!-- END tool -->\n";
    expect(notesOn(guide, RULE)).toEqual([expect.stringContaining("under <!-- BEGIN tool -->")]);
    expect(notesOn(guide, { ...RULE, section: "Mine" })).toEqual([]);
    expect(notesOn(guide, { ...RULE, section: undefined })).toEqual([]);
  });

  test("says when a line cannot carry its citation", () => {
    const change = { file: "CLAUDE.md", replace: "yarn", with: "npm" };
    expect(notesOn('```json\n"yarn"\n```\n', change)).toEqual([expect.stringContaining("cannot carry a citation")]);
  });
});

test("without git, a subfolder belongs to the folder where the session started", () => {
  const shop = yarnProject({ "CLAUDE.md": GUIDE, "src/app.js": "" });
  rmSync(join(shop.project, ".git"), { recursive: true });
  const before = shop.tree();
  shop.host.cwd = join(shop.project, "src");
  const lesson = shop.land({ change: RULE });
  expect(shop.read("CLAUDE.md")).toContain(TAG);
  expect(reviewLessons(shop.host).standings).toHaveLength(1);
  shop.undo(lesson);
  expect(shop.tree()).toEqual(before);
});

test.each(["CLAUDE.local.md", "~/.claude/CLAUDE.md"])("git is not offered a lesson that holds lines of %s", (file) => {
  const shop = yarnProject({ "CLAUDE.md": GUIDE, [file.replace("~", "..")]: "- Ask Dana about the merger.\n" });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: shop.project, env: shop.env, encoding: "utf8" });
  git("init", "-q");
  const before = shop.tree();
  const own = shop.land({ change: { file, replace: "Ask", with: "Tell" } });
  const heir = shop.land({ strengthen: own, change: RULE });
  const shared = shop.land({ change: { ...RULE, section: "Style", add: "Lint first." } });
  expect(git("ls-files", "--others", "--exclude-standard", ".claude")).toBe(
    `.claude/afteraction/lessons/${shared}.md\n`,
  );
  for (const lesson of [heir, own, shared]) shop.undo(lesson);
  expect(shop.tree()).toEqual(before);
});
