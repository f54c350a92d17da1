import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { applyProposal } from "../../../../lib/features/lessons/landing/apply.ts";
import { propose } from "../../../../lib/features/lessons/proposal/propose.ts";
import { verdictReason } from "../../../../lib/features/lessons/verdict/markdown.ts";
import { reviewLessons } from "../../../../lib/features/lessons/verdict/review.ts";
import { themeMarkdown } from "../../../../lib/features/said/markdown.ts";
import { finding, yarnProject } from "../../../support/yarn-project.ts";
import { talkativeProject } from "../../said/support.ts";

type Shop = ReturnType<typeof talkativeProject>;
const THEME = "Asks for the changelog";

function asking() {
  const shop = talkativeProject();
  for (const task of ["Add a coupon", "Add a footer", "Add a menu"]) shop.types(task, "And the changelog?");
  return shop;
}

function proposal(shop: Shop, at = "#2", theme = THEME) {
  const change = { file: "CLAUDE.md", add: "Update the changelog." };
  const findings = [{ evidence: { session: "00000001", at }, change, watch: { on: "theme", theme } }];
  return propose(Buffer.from(stringify({ findings })), shop.host);
}

function withLesson() {
  const shop = asking();
  shop.sort({ name: THEME, kind: "reminder", messages: shop.ids("changelog") });
  applyProposal(proposal(shop).id!, undefined, shop.host);
  return shop;
}

function verdict(shop: Shop) {
  const [standing] = reviewLessons(shop.host).standings;
  return `${standing.verdict.name}: ${verdictReason(standing)}`;
}

it("counts only sorted sessions, says how many wait, and follows a rename", () => {
  const shop = withLesson();
  const later = ["Add a form", "Add a logo", "Add a map", "Add a list"].map((task) => shop.types(task));
  expect(verdict(shop)).toMatch(
    /asked in 3 of 3 sessions before; no sorted session since; 4 sessions wait to be sorted/,
  );
  shop.sort({ name: THEME, rename: "Changelog" });
  expect(verdict(shop)).toBe("working: asked in 3 of 3 sessions before, 0 of 4 since; p = 0.028");
  shop.add(later[0].told.prompt("Where is the changelog entry"));
  expect(verdict(shop)).toMatch(/0 of 3 since.*1 session waits/);
  shop.sort({ name: "Changelog", messages: shop.ids("entry") });
  expect(verdict(shop)).toContain("1 of 4 since");
  expect(() => shop.tally({ themes: { name: "Changelog", drop: true } })).toThrow("watches it");
});

it("is not called working over a session that was deleted unsorted", () => {
  const shop = withLesson();
  for (const task of ["Add a form", "Add a logo", "Add a map", "Add a list"]) shop.types(task);
  shop.sort();
  const { file } = shop.types("And the changelog?");
  shop.said();
  rmSync(file);
  expect(verdict(shop)).toMatch(/^too early: .*0 of 4 since; sessions before/);
});

it("has a teammate sort again what came after the lesson, and never credits it with a habit they did not have", () => {
  const author = withLesson();
  const mate = talkativeProject();
  for (const task of ["Fix a", "Fix b", "Fix c", "Fix d", "Fix e", "Fix f", "Fix g", "Fix h"]) mate.types(task);
  mate.sort();
  cpSync(join(author.project, ".claude"), join(mate.project, ".claude"), { recursive: true });
  expect(verdict(mate)).toContain("5 sessions wait");
  const page = mate.page();
  expect(page).toContain(`\`${THEME}\`, watched by the lesson`);
  expect(page.match(/Fix \w/g)).toEqual(["Fix d", "Fix e", "Fix f", "Fix g", "Fix h"]);
  mate.sort();
  expect(verdict(mate)).toMatch(/^not measurable: .*its author did in 3 of 3\); 0 of 5 since$/);
});

it("refuses a theme that is unknown, not in the evidence or in no sorted session", () => {
  const shop = asking();
  shop.tally({ themes: { name: THEME, messages: shop.ids("changelog") } });
  expect(() => proposal(shop, "#2", "Other")).toThrow('No theme is called "Other"');
  expect(() => proposal(shop, "#1")).toThrow("Cite one: 00000003 #2");
  expect(() => proposal(shop)).toThrow("counts as sorted");
});

it("refuses any other watch that misses its evidence", () => {
  const shop = yarnProject();
  const watching = (contains: string) => shop.propose(finding({ watch: { on: "failure", contains } }));
  expect(() => watching("never printed")).toThrow("watch: The watch does not match the cited incident");
  expect(watching("configured for npm").findings[0].finding.before).toMatchObject({ failed: 1 });
});

it("drafts a slash command for a chore that lands as it is", () => {
  const shop = asking();
  const [theme] = shop.sort({ name: "Write the changelog", kind: "chore", messages: shop.ids("changelog") });
  const [, draft] = /```yaml\n([^`]+)```/.exec(themeMarkdown(shop.said(), theme, []))!;
  applyProposal(propose(Buffer.from(draft), shop.host).id!, undefined, shop.host);
  expect(shop.read(".claude/commands/write-the-changelog.md")).toContain("<the steps>");
  expect(verdict(shop)).toContain("asked in 3 of 3 sessions before");
});

it("keeps the person's words of a message that came during a call, also without a quote", () => {
  const shop = talkativeProject();
  shop.session((told) => told.prompt("Add a coupon").refused("git push", "First the changelog, please"));
  shop.sort({ name: THEME, kind: "reminder", messages: shop.ids("changelog") });
  expect(proposal(shop, "#1.1").findings[0].finding.receipts[0].exchange).toMatchObject([
    { role: "person", text: "First the changelog, please" },
  ]);
});
