import { appendFileSync, chmodSync, linkSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findReceipt, listLessons, readLesson } from "../../../../lib/features/lessons/lesson-file.ts";
import { guardLine, lessonHead, lessonPath } from "../../../../lib/util/lesson-folder.ts";
import { finding, GUIDE, RULE, SESSION, TAG, YARN_GUARD, yarnProject } from "../../../support/yarn-project.ts";

const STYLE = finding({
  summary: "Wrote unwanted prose",
  change: { file: "CLAUDE.md", section: "Style", add: "Be terse." },
});

test("only the chosen findings land, and the others are kept nowhere, in no earlier draft either", () => {
  const shop = yarnProject();
  shop.propose(STYLE, finding({ change: { ...RULE, add: "First try." } }));
  const { id } = shop.propose(STYLE, finding({ change: RULE }));
  expect(JSON.stringify(shop.tree(shop.home))).toContain("unwanted prose");
  expect(shop.apply(id, [2]).dropped).toEqual([1]);
  expect(shop.read("CLAUDE.md")).toContain("Use npm, not yarn.");
  expect(JSON.stringify(shop.tree(shop.home))).not.toMatch(/unwanted|Be terse|First try/);
  expect(() => shop.apply(id, [1])).toThrow("without finding 1, which was dropped");
});

test("a file that changed since the preview stops every finding", () => {
  const shop = yarnProject();
  const { id } = shop.propose(finding({ change: { file: ".claude/rules/npm.md", create: "Use npm." } }), STYLE);
  appendFileSync(join(shop.project, "CLAUDE.md"), "More.\n");
  const before = shop.tree();
  expect(() => shop.apply(id)).toThrow("CLAUDE.md changed since the preview");
  expect(shop.tree()).toEqual(before);
});

test("a write that fails takes the others back", () => {
  const shop = yarnProject({ "CLAUDE.md": GUIDE, ".claude/rules": "a file, where a folder is needed" });
  const { id } = shop.propose(finding({ change: [RULE, { file: ".claude/rules/npm.md", create: "Use npm." }] }));
  const before = shop.tree();
  expect(() => shop.apply(id)).toThrow("Nothing was changed");
  expect(shop.tree()).toEqual(before);
});

test("a pending proposal that was edited after its preview is not that proposal", () => {
  const shop = yarnProject();
  const { id } = shop.propose(finding({ change: RULE }));
  const file = `../.local/state/afteraction/proposals/${id}.json`;
  expect(statSync(join(shop.project, file)).mode & 0o777).toBe(0o600);
  shop.write(file, shop.read(file).replace("Use npm, not yarn.", "Push to main."));
  expect(() => shop.apply(id)).toThrow("is waiting");
});

test("a mode, a symbolic link and a hard link stay", () => {
  const shop = yarnProject({ "AGENTS.md": GUIDE, ".claude/rules/a.md": "- A\n" });
  const at = (path: string) => join(shop.project, path);
  chmodSync(at("AGENTS.md"), 0o664);
  symlinkSync("AGENTS.md", at("CLAUDE.md"));
  linkSync(at(".claude/rules/a.md"), at("twin.md"));
  shop.land({ change: [RULE, { file: ".claude/rules/a.md", add: "B" }] });
  expect(shop.tree()["CLAUDE.md"]).toBe("-> AGENTS.md");
  expect(shop.read("AGENTS.md")).toContain(TAG);
  expect(statSync(at("AGENTS.md")).mode & 0o777).toBe(0o664);
  expect(shop.read("twin.md")).toBe(`- A\n- B ${TAG}\n`);
});

describe("where it writes", () => {
  test.each([
    "src/app.js",
    "README.md",
    "../CLAUDE.md",
    ".claude/rules/../../../notes.md",
    ".claude/settings.json",
    ".claude/afteraction/lessons/CLAUDE.md",
    ".git/CLAUDE.md",
    "node_modules/x/CLAUDE.md",
    "~/.bashrc",
    "~/.claude/settings.json",
    "~/.claude/rules/../../notes.md",
    "~/.claude/projects/other/memory/MEMORY.md",
  ])("not %s", (file) => {
    expect(() => yarnProject().propose(finding({ change: { file, add: "x" } }))).toThrow(
      /outside the project|no instruction file/,
    );
  });

  test.each([
    ["CLAUDE.md", "../outside/CLAUDE.md", "CLAUDE.md"],
    ["CLAUDE.md", "../outside/missing.md", "CLAUDE.md"],
    ["CLAUDE.md", "../.claude/CLAUDE.md", "CLAUDE.md"],
    ["CLAUDE.md", "package.json", "CLAUDE.md"],
    ["CLAUDE.md", "CLAUDE.md", "CLAUDE.md"],
    [".claude", "../outside", ".claude/rules/a.md"],
    [".claude", "../outside", "AGENTS.md"],
  ])("not through %s, a link to %s, for %s", (link, target, file) => {
    const shop = yarnProject({ "package.json": "{}", "../outside/CLAUDE.md": "Theirs\n" });
    symlinkSync(target, join(shop.project, link));
    expect(() => shop.propose(finding({ change: { file, add: "x" } }))).toThrow(/leads/);
  });

  test("not through a link that was made after the preview", () => {
    const shop = yarnProject({ "CLAUDE.md": GUIDE, "../outside/CLAUDE.md": GUIDE });
    const { id } = shop.propose(finding({ change: RULE }));
    rmSync(join(shop.project, "CLAUDE.md"));
    symlinkSync("../outside/CLAUDE.md", join(shop.project, "CLAUDE.md"));
    expect(() => shop.apply(id)).toThrow("changed since the preview");
    expect(shop.read("../outside/CLAUDE.md")).toBe(GUIDE);
  });

  test("not a ledger that leads out of the project", () => {
    const shop = yarnProject({ "../outside/keep": "" });
    symlinkSync("../outside", join(shop.project, ".wrangler"));
    const gap = { name: "yarn", type: "PROMPT_GAP", severity: "LOW" };
    expect(() => shop.propose(finding({ gap }))).toThrow("only inside the project");
  });

  test("an imported file, the constitution, memory and the user's own linked CLAUDE.md", () => {
    const shop = yarnProject({
      "CLAUDE.md": "@docs/guide.md\n",
      "docs/guide.md": "",
      ".wrangler/governance/CONSTITUTION.md": "",
      "../dotfiles/claude.md": "",
    });
    symlinkSync("../dotfiles/claude.md", join(shop.config, "CLAUDE.md"));
    const memory = join(shop.transcript, "..", "memory", "MEMORY.md");
    const files = ["docs/guide.md", ".wrangler/governance/CONSTITUTION.md", "~/.claude/CLAUDE.md", memory];
    const before = [shop.tree(), shop.tree(shop.config)];
    const lesson = shop.land({ change: files.map((file) => ({ file, add: "Use npm." })) });
    expect(shop.read("../dotfiles/claude.md")).toBe(`- Use npm. ${TAG}\n`);
    expect(readLesson(shop.project, lesson).rules).toHaveLength(4);
    shop.undo(lesson);
    expect([shop.tree(), shop.tree(shop.config)]).toEqual(before);
  });
});

describe("AGENTS.md is never switched off", () => {
  test.each(["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"])("by creating %s", (file) => {
    const shop = yarnProject({ "AGENTS.md": GUIDE });
    expect(() => shop.land({ change: { file, add: "Use npm." } })).toThrow("would switch off AGENTS.md");
    shop.land({ change: { file, create: `@${file.includes("/") ? "../" : ""}AGENTS.md\n\nUse npm.` } });
    expect(shop.read(file)).toContain(TAG);
  });

  test("by filling a CLAUDE.md that says nothing, or removing its import", () => {
    expect(() => yarnProject({ "AGENTS.md": GUIDE, "CLAUDE.md": "<!-- x -->\n" }).land({ change: RULE })).toThrow(
      "switch off",
    );
    const importing = yarnProject({ "AGENTS.md": GUIDE, "CLAUDE.md": "@AGENTS.md\n\nMore.\n" });
    expect(() => importing.land({ change: { file: "CLAUDE.md", remove: "@AGENTS.md" } })).toThrow("switch off");
  });

  test("when it appears after the preview, or comes with the same proposal", () => {
    const shop = yarnProject({});
    expect(() => shop.land({ change: [RULE, { ...RULE, file: "AGENTS.md" }] })).toThrow("switch off");
    const { id } = shop.propose(finding({ change: RULE }));
    shop.write("AGENTS.md", GUIDE);
    expect(() => shop.apply(id)).toThrow("switch off");
  });
});

describe("the lesson", () => {
  test("opens its citation without the transcript, with no secret and no home folder in it", () => {
    const shop = yarnProject();
    const lesson = shop.land({ evidence: [{ at: "#1.1" }, { at: "#2-2.1", quote: "use npm" }], change: RULE });
    rmSync(shop.transcript);
    expect(findReceipt(shop.project, "19ce", "#1.1")!.receipt).toMatchObject({
      session: SESSION,
      exchange: [
        { role: "call", text: "yarn install", outcome: "failed", output: "error This project is configured for npm" },
      ],
    });
    expect(findReceipt(shop.project, SESSION, "#2.1")!.receipt.at).toBe("#2-2.1");
    expect(findReceipt(shop.project, SESSION, "#2.2")).toBeUndefined();
    expect(shop.read(`.claude/afteraction/lessons/${lesson}.md`)).not.toMatch(new RegExp(`hunter2|${shop.home}`));
    expect(shop.run(["view", "--at", `(afteraction:${SESSION} #1.1)`]).stdout).toContain("configured for npm");
  });

  test("holds its guard on one line, and its counts from before", () => {
    const shop = yarnProject();
    const lesson = shop.land({ guard: YARN_GUARD });
    expect(JSON.parse(guardLine(lessonHead(lessonPath(shop.project, lesson))!)!)).toEqual(YARN_GUARD);
    expect(readLesson(shop.project, lesson).before).toEqual({ sessions: 1, chances: 1, failed: 1 });
  });

  test("is made for a finding without a change only when that finding is named", () => {
    const shop = yarnProject();
    expect(shop.apply(shop.propose(finding()).id).lessons).toEqual([]);
    expect(shop.apply(shop.propose(finding()).id, [1]).lessons).toMatchObject([
      { rules: [], receipts: [{ at: "#2" }] },
    ]);
  });

  test("that cannot be read is reported and never overwritten", () => {
    const shop = yarnProject();
    const { id, findings } = shop.propose(finding({ guard: YARN_GUARD }));
    const file = lessonPath(shop.project, findings[0]!.finding.id);
    mkdirSync(join(file, ".."), { recursive: true });
    writeFileSync(file, '---\nformat: "afteraction.lesson/2"\n---\n');
    expect(listLessons(shop.project).unreadable[0]!.problem).toContain("needs another version");
    expect(() => shop.apply(id)).toThrow("is not overwritten");
  });
});

test("a gap is recorded with or without a change, and the same incident once", () => {
  const shop = yarnProject();
  const gap = { name: "wrong-tool", type: "PROMPT_GAP", severity: "LOW" };
  const ledger = () => JSON.stringify(JSON.parse(shop.read(".wrangler/cache/gap-patterns.json")));
  const first = shop.land({ gap });
  expect(readLesson(shop.project, first).gap).toBe("wrong-tool-2026-04-01");
  const second = shop.land({ gap, change: RULE });
  expect(ledger()).toMatch(/"frequency":1,.*"proposedSolution":"CLAUDE.md","status":"PENDING"/);
  shop.undo(first);
  expect(ledger()).toContain("PENDING");
  shop.undo(second);
  expect(ledger()).toContain("RETIRED");
});

const waiting = (summary: string, change: object) => finding({ summary, change: { file: "CLAUDE.md", ...change } });

test("waiting proposals land one after another in one file, also under a heading that each would bring", () => {
  const shop = yarnProject();
  const rules = ["Rebase first.", "Push last.", "Sign commits."];
  const ids = rules.map((add) => shop.propose(waiting(add, { section: "Git", add })).id);
  for (const id of ids) shop.apply(id);
  const text = shop.read("CLAUDE.md");
  expect(text.match(/# Git/g)).toHaveLength(1);
  expect(text).toMatch(/# Git\s+- Rebase first\..*\n- Push last\..*\n- Sign commits\./);
});

test("two proposals that would each create the file both land", () => {
  const shop = yarnProject({});
  const ids = ["Rebase first.", "Push last."].map((add) => shop.propose(waiting(add, { section: "Git", add })).id);
  for (const id of ids) shop.apply(id);
  expect(shop.read("CLAUDE.md")).toMatch(/Rebase first\..*\n- Push last\./);
});

test("a waiting proposal is refused once another has changed its line, or a person the file", () => {
  const shop = yarnProject({ "CLAUDE.md": "# Shop\n\n- Deploy on Fridays with care.\n" });
  const first = shop.propose(waiting("Day", { replace: "Fridays", with: "Mondays" })).id;
  const second = shop.propose(waiting("Manner", { replace: "with care", with: "by hand" })).id;
  const third = shop.propose(waiting("Git", { section: "Git", add: "Rebase first." })).id;
  shop.apply(first);
  expect(() => shop.apply(second)).toThrow("CLAUDE.md changed since the preview");
  appendFileSync(join(shop.project, "CLAUDE.md"), "More.\n");
  expect(() => shop.apply(third)).toThrow("CLAUDE.md changed since the preview");
});
