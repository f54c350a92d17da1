// A lesson for a rule that the instructions already have.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { reviewLessons } from "../../../../lib/features/lessons/verdict/review.ts";
import { story } from "../../../support/story.ts";
import { yarnProject } from "../../../support/yarn-project.ts";

const GUIDE =
  "# Shop\n\n- Install with npm, and never\n  with yarn.\n- Never leave a debugger behind.\n- Deploy with `make ship`.\n";
const NO_YARN = { rule: { file: "CLAUDE.md", text: "never with yarn" }, watch: { on: "command", program: "yarn" } };

function project() {
  const shop = yarnProject({ "CLAUDE.md": GUIDE });
  return { ...shop, tie: (finding: object) => shop.apply(shop.propose(finding).id) };
}

test("leaves its line as it is, gets a verdict, and can be undone", () => {
  const shop = project();
  const before = shop.tree();
  shop.tie(NO_YARN);
  expect(shop.read("CLAUDE.md")).toBe(GUIDE);
  const [{ lesson, rules, verdict }] = reviewLessons(shop.host).standings;
  expect(rules).toMatchObject([{ state: "intact", text: "- Install with npm, and never\n  with yarn." }]);
  expect([lesson.before?.failed, verdict.name]).toEqual([1, "no chance to fail yet"]);
  expect(() => shop.propose({ ...NO_YARN, summary: "Again" })).toThrow(`strengthen: ${lesson.id}`);
  shop.undo(lesson.id);
  expect(shop.tree()).toEqual(before);
});

test("outlasts the retirement of its lesson and guard", () => {
  const shop = project();
  shop.tie({ ...NO_YARN, evidence: "#2", guard: { ...NO_YARN.watch, action: "warn", message: "Use npm." } });
  shop.tie({ retire: reviewLessons(shop.host).standings[0].lesson.id });
  expect([shop.read("CLAUDE.md"), reviewLessons(shop.host).standings]).toEqual([GUIDE, []]);
});

test("is evidence enough for its own removal, and not for new text or a guard", () => {
  const shop = project();
  const rule = { file: "CLAUDE.md", text: "make ship" };
  expect(() => shop.propose({ rule, change: { file: "CLAUDE.md", add: "Be brief." } })).toThrow("no evidence");
  expect(() => shop.propose({ rule, guard: { ...NO_YARN.watch, action: "deny", message: "No." } })).toThrow(
    "needs evidence",
  );
  expect(() => shop.propose({ ...NO_YARN, rule: { ...rule, text: "never" } })).toThrow("on the lines 3, 5");
  expect(() => shop.propose({ ...NO_YARN, rule: { ...rule, text: "pnpm" } })).toThrow("no statement");
  shop.tie({ rule, change: { file: "CLAUDE.md", remove: "Deploy with `make ship`." } });
  expect(shop.read("CLAUDE.md")).not.toContain("ship");
});

test("a deleted session counts for added text only if it was counted while its transcript was there", () => {
  const shop = project();
  shop.tie({
    rule: { file: "CLAUDE.md", text: "a debugger" },
    watch: { on: "edit", paths: "src/**", adds: "debugger" },
  });
  const edits = (id: string) =>
    shop.add(story({ id, cwd: shop.project, start: "2026-04-02" }).prompt("Go").edit("src/a.js", "a", "b"));
  const counted = edits("aaaa0000-0000");
  expect(reviewLessons(shop.host).standings[0].since.chances).toBe(1);
  const unseen = edits("bbbb0000-0000");
  shop.propose({ ...NO_YARN });
  for (const file of [counted, unseen]) rmSync(file);
  const [{ since, completeFrom }] = reviewLessons(shop.host).standings;
  expect([since.chances, completeFrom !== undefined]).toEqual([1, true]);
});
