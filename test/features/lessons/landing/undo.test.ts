import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isInForce } from "../../../../lib/features/lessons/lesson.ts";
import { lessonText, listLessons, readLesson } from "../../../../lib/features/lessons/lesson-file.ts";
import { GUIDE, RULE, TAG, YARN_GUARD, yarnProject } from "../../../support/yarn-project.ts";

const REPLACE = { file: "CLAUDE.md", replace: "`make`", with: "`just`" };
const REMOVE = { file: "CLAUDE.md", remove: "Build with `make`." };
const SKILL = {
  file: ".claude/skills/ship/SKILL.md",
  create: "---\ndescription: Ship it\n---\nTag the commit.\nPush.",
};

describe.each([
  ["an added rule", RULE],
  ["a replacement", REPLACE],
  ["a removal", REMOVE],
])("%s is taken back", (_, change) => {
  test.each([
    ["lines were added around it", (text: string) => `Intro\n\n${text}\n## More\n\n- x\n`],
    ["its heading was renamed", (text: string) => text.replace("Commands", "Tasks")],
    ["git converted the line ends", (text: string) => text.replaceAll("\n", "\r\n")],
    ["its section was moved", (text: string) => text.replace(/(## Commands.*)(## Style.*)/s, "$2\n$1## End\n")],
  ])("after %s", (_, edit) => {
    const shop = yarnProject();
    const lesson = shop.land({ change });
    shop.write("CLAUDE.md", edit(shop.read("CLAUDE.md")));
    shop.undo(lesson);
    expect(shop.read("CLAUDE.md")).toBe(edit(GUIDE));
  });

  test("only once, when it was reverted by hand", () => {
    const shop = yarnProject();
    const before = shop.tree();
    const lesson = shop.land({ change });
    shop.write("CLAUDE.md", GUIDE);
    expect(shop.undo(lesson).notes.join()).toContain("no longer holds");
    expect(shop.tree()).toEqual(before);
  });

  test("without bringing back a file that was deleted", () => {
    const shop = yarnProject();
    const lesson = shop.land({ change });
    rmSync(join(shop.project, "CLAUDE.md"));
    shop.undo(lesson);
    expect(shop.tree()).toEqual({ ".git": "folder" });
  });
});

test("a formatter's bullets and a lesson file with CRLF do not get in the way", () => {
  const shop = yarnProject();
  const lesson = shop.land({ change: RULE });
  const file = `.claude/afteraction/lessons/${lesson}.md`;
  shop.write(file, shop.read(file).replaceAll("\n", "\r\n"));
  shop.write("CLAUDE.md", shop.read("CLAUDE.md").replaceAll("\n- ", "\n*   "));
  shop.undo(lesson.slice(-6));
  expect(shop.read("CLAUDE.md")).toBe(GUIDE.replace("\n- ", "\n*   "));
});

test.each([
  [RULE, "not yarn", "never pnpm or yarn"],
  [SKILL, "description: Ship it", "description: Use when releasing"],
])("text that was edited by hand is never deleted (%#)", (change, old, fresh) => {
  const shop = yarnProject();
  const lesson = shop.land({ change, guard: YARN_GUARD });
  const edited = shop.read(change.file).replace(old, fresh);
  shop.write(change.file, edited);
  expect(() => shop.undo(lesson)).toThrow(/--keep-edited.*\n.*has been edited, at line \d/);
  shop.undo(lesson, { keepEdited: true });
  expect(shop.read(change.file)).toBe(edited);
  expect(listLessons(shop.project).lessons).toEqual([]);
});

test("a heading, a file and folders go with the last lesson that uses them", () => {
  const shop = yarnProject({});
  const first = shop.land({ change: [RULE, SKILL] });
  const second = shop.land({
    change: [
      { ...RULE, add: "Lint first." },
      { ...SKILL, file: ".claude/skills/b/SKILL.md" },
    ],
  });
  shop.undo(first);
  expect(shop.read("CLAUDE.md")).toBe(`## Commands\n\n- Lint first. ${TAG}\n`);
  shop.undo(second);
  expect(shop.tree()).toEqual({ ".git": "folder" });
});

test.each([
  ["## Commands\n### Build\n", `## Commands\n\n- Lint first. ${TAG}\n### Build\n`],
  ["## Commands\n***\n", `## Commands\n\n- Lint first. ${TAG}\n\n***\n`],
  ["## Commands\nText.\n***\n", `## Commands\nText.\n\nLint first. ${TAG}\n\n***\n`],
])("the blank lines around two rules in %j go with the second to be undone", (guide, between) => {
  const shop = yarnProject({ "CLAUDE.md": guide });
  const [first, second] = [shop.land({ change: RULE }), shop.land({ change: { ...RULE, add: "Lint first." } })];
  shop.undo(first);
  expect(shop.read("CLAUDE.md")).toBe(between);
  shop.undo(second);
  expect(shop.read("CLAUDE.md")).toBe(guide);
});

test("a created file stays for what the user has put in it", () => {
  const shop = yarnProject({});
  const lesson = shop.land({ change: RULE });
  shop.write("CLAUDE.md", `${shop.read("CLAUDE.md")}- Mine.\n`);
  shop.undo(lesson);
  expect(shop.read("CLAUDE.md")).toBe("## Commands\n- Mine.\n");
});

test("a lesson whose lines a later one changed waits for that one", () => {
  const shop = yarnProject();
  const first = shop.land({ change: RULE });
  const second = shop.land({ change: { file: "CLAUDE.md", remove: "Use npm, not yarn." } });
  expect(() => shop.undo(first)).toThrow(`${second} has changed these lines`);
});

describe("a lesson from a cloned repository", () => {
  function planted(file: string, files: Record<string, string>) {
    const shop = yarnProject({ "CLAUDE.md": GUIDE, ...files });
    const lesson = readLesson(shop.project, shop.land({ change: REMOVE }));
    const edits = [{ ...lesson.edits[0]!, file, removed: "planted\n" }];
    shop.write(
      `.claude/afteraction/lessons/${lesson.id}.md`,
      lessonText({ ...lesson, edits, scaffold: [{ path: "../empty" }] }),
    );
    return { shop, id: lesson.id };
  }

  test.each(["../.bashrc", "~/.bashrc", "package.json", ".git/config", "~/.claude/CLAUDE.md", "AGENTS.md"])(
    "cannot write to %s",
    (file) => {
      const mine = { "../.bashrc": "a\n", "package.json": "a\n", ".git/config": "a\n", "../.claude/CLAUDE.md": "a\n" };
      const { shop, id } = planted(file, mine);
      symlinkSync("../.bashrc", join(shop.project, "AGENTS.md"));
      const before = shop.tree(shop.home);
      expect(() => shop.undo(id)).toThrow("was not undone");
      expect(shop.tree(shop.home)).toEqual(before);
      shop.undo(id, { keepEdited: true });
      for (const path of Object.keys(mine)) expect(shop.read(path)).toBe("a\n");
    },
  );
});

test("a removal from the user's own file is undone on the machine that made it", () => {
  const shop = yarnProject({ "../.claude/CLAUDE.md": GUIDE });
  shop.undo(shop.land({ change: { ...REMOVE, file: "~/.claude/CLAUDE.md" } }));
  expect(shop.read("../.claude/CLAUDE.md")).toBe(GUIDE);
});

describe("following a lesson", () => {
  const inForce = (shop: ReturnType<typeof yarnProject>) => listLessons(shop.project).lessons.filter(isInForce);

  test("retiring it removes its rule, its heading, its file and its guard, and can be undone", () => {
    const shop = yarnProject();
    const lesson = shop.land({ change: [{ ...RULE, section: "Packages" }, SKILL], guard: YARN_GUARD });
    const before = shop.tree();
    rmSync(shop.transcript);
    const retirement = shop.land({ summary: "Yarn is gone", evidence: undefined, kind: undefined, retire: lesson });
    expect(shop.read("CLAUDE.md")).toBe(GUIDE);
    expect(Object.keys(shop.tree()).join()).not.toContain("skills");
    expect(Object.values(shop.tree()).join()).not.toContain("\nguard:");
    expect(inForce(shop)).toEqual([]);
    expect(() => shop.undo(lesson)).toThrow("Undo that one first");
    expect(() => shop.land({ evidence: undefined, retire: lesson })).toThrow("no longer in force");
    shop.undo(retirement);
    expect(shop.tree()).toEqual(before);
  });

  test("retiring a correction does not bring the wrong line back", () => {
    const shop = yarnProject();
    shop.land({ retire: shop.land({ change: REPLACE }) });
    expect(shop.read("CLAUDE.md")).toContain("`just`");
  });

  test("rewording keeps its citation, its guard and its counts", () => {
    const shop = yarnProject();
    const lesson = shop.land({ change: RULE, guard: YARN_GUARD });
    rmSync(shop.transcript);
    const id = shop.land({ evidence: undefined, reword: lesson, to: "Run `npm ci`." });
    expect(shop.read("CLAUDE.md")).toBe(GUIDE.replace("`make`.\n", `\`make\`.\n- Run \`npm ci\`. ${TAG}\n`));
    expect(inForce(shop)).toMatchObject([{ id, guard: YARN_GUARD, before: { failed: 1 }, rules: [{ how: "added" }] }]);
    shop.land({ evidence: undefined, retire: id });
    expect(shop.read("CLAUDE.md")).toBe(GUIDE);
  });

  test("strengthening keeps its rule and adds the guard, until it is undone", () => {
    const shop = yarnProject();
    const lesson = shop.land({ change: RULE });
    const before = shop.tree();
    const id = shop.land({ strengthen: lesson, guard: YARN_GUARD });
    expect(inForce(shop)).toMatchObject([{ id, guard: YARN_GUARD, rules: [{ text: `- Use npm, not yarn. ${TAG}` }] }]);
    shop.undo(id);
    expect(shop.tree()).toEqual(before);
  });
});
