import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { retention } from "../../lib/clients/claude/settings.ts";
import { resolveTarget } from "../../lib/clients/target.ts";
import { gapEvidenceOf } from "../../lib/features/gaps/evidence.ts";
import { gapsMarkdown } from "../../lib/features/gaps/markdown.ts";
import { inventoryOf, searchInventory } from "../../lib/features/instructions/inventory.ts";
import { instructionsJson } from "../../lib/features/instructions/json.ts";
import { instructionsMarkdown, searchMarkdown } from "../../lib/features/instructions/markdown.ts";
import { lessonsMarkdown } from "../../lib/features/lessons/verdict/markdown.ts";
import { reviewLessons } from "../../lib/features/lessons/verdict/review.ts";
import { patternReport } from "../../lib/features/patterns/report.ts";
import { instructionsOf } from "../../lib/instructions/loaded.ts";
import { story } from "../support/story.ts";
import { finding, GUIDE, RULE, SESSION, TAG, yarnProject } from "../support/yarn-project.ts";

const FILLER = " ".repeat(1_000_001);

function outgrown() {
  const shop = yarnProject();
  const lesson = shop.land({ change: RULE });
  const file = shop.write("CLAUDE.md", shop.read("CLAUDE.md") + FILLER);
  return { shop, lesson, unread: [{ file, why: "over 1 MB" }] };
}

describe("a CLAUDE.md over 1 MB", () => {
  test("is listed and searched as not read, and still switches AGENTS.md off", () => {
    const { shop, unread } = outgrown();
    shop.write("AGENTS.md", "Be brief.\n");
    const inventory = inventoryOf(shop.host);
    expect(instructionsMarkdown({ inventory })).toMatch(
      /MB, \*\*not read.*switched off.*Coverage: 1 instruction file /s,
    );
    expect(searchMarkdown({ inventory }, searchInventory(inventory, "npm"))).toMatch(
      /No line that was read.*over 1 MB/s,
    );
    expect(JSON.parse(instructionsJson(inventory)).coverage.unread).toEqual(unread);
  });

  test("has not lost its rule", () => {
    const { shop, lesson } = outgrown();
    const review = reviewLessons(shop.host);
    expect(review.standings).toMatchObject([{ rules: [{ state: "unread" }], next: undefined }]);
    expect(lessonsMarkdown(review, { ledgerNotes: [] })).toMatch(/its file was \*\*not read.*over 1 MB/s);
    expect(() => shop.undo(lesson)).toThrow("over 1 MB");
  });

  test("is named by gaps, patterns and a preview", async () => {
    const { shop, unread } = outgrown();
    for (const id of ["a", "b", "c"]) {
      shop.add(
        story({ id: SESSION.replace("1", id), cwd: shop.project })
          .prompt(`Go ${id}`)
          .fails("yarn install", "error No lockfile"),
      );
    }
    expect(gapsMarkdown(gapEvidenceOf(resolveTarget(SESSION, shop.host), shop.host))).toContain(
      "was not read (over 1 MB)",
    );
    expect((await patternReport({ all: false }, shop.host)).unreadInstructions).toEqual(unread);
    const [preview] = shop.propose(finding({ change: { ...RULE, file: ".claude/rules/a.md" } })).findings;
    expect(preview!.notes).toContain("CLAUDE.md was not searched for near-duplicates (over 1 MB).");
  });
});

test("a skill and settings that were not read are not taken for absent", () => {
  const shop = yarnProject({ ".claude/skills/big/SKILL.md": FILLER, ".claude/settings.json": `{}${FILLER}` });
  expect(instructionsOf(shop.host).unread).toMatchObject([{ file: expect.stringContaining("big") }]);
  expect(retention(shop.host).unparsed).toHaveLength(1);
});

test("a walk that was cut short says so", () => {
  const shop = yarnProject();
  const rules = join(shop.project, ".claude/rules");
  for (let index = 0; index < 4001; index++) mkdirSync(join(rules, String(index)), { recursive: true });
  expect(instructionsOf(shop.host).unread).toEqual([{ file: rules, why: "too many folders to look in all" }]);
});

test("no path is called stale on the word of a .gitignore that was not read", () => {
  const shop = yarnProject({ "CLAUDE.md": "Run `./scripts/check.sh`.\n" });
  expect(reviewLessons(shop.host).staleLines).toHaveLength(1);
  shop.write(".gitignore", `scripts\n${FILLER}`);
  expect(reviewLessons(shop.host).staleLines).toEqual([]);
});

test("a rule that was moved to another file is found there", () => {
  const shop = yarnProject();
  shop.land({ change: RULE });
  shop.write("CLAUDE.md", GUIDE);
  shop.write(".claude/rules/npm.md", `* ${RULE.add}\n  ${TAG}\n`);
  expect(reviewLessons(shop.host).standings).toMatchObject([
    { rules: [{ state: "intact", movedTo: ".claude/rules/npm.md" }] },
  ]);
});
