import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { listLessons, readLesson } from "../../../lib/features/lessons/lesson-file.ts";
import { decode } from "../../../lib/instructions/patch/lines.ts";
import { LESSONS_FOLDER, lessonParts } from "../../../lib/util/lesson-folder.ts";
import { SAVED_AS } from "../../support/saved-lessons.ts";
import { GUIDE, RULE, YARN_GUARD, yarnProject } from "../../support/yarn-project.ts";

function landed(save: (text: string) => string | Buffer, guide = GUIDE) {
  const shop = yarnProject({ "CLAUDE.md": guide });
  const id = shop.land({ change: RULE, guard: YARN_GUARD });
  const lesson = readLesson(shop.project, id);
  const file = `${LESSONS_FOLDER}/${id}.md`;
  shop.write(file, save(shop.read(file)));
  return { shop, id, lesson, file };
}

test.each(Object.entries(SAVED_AS))("a lesson is read, retired, revived and undone: %s", (_, save) => {
  const { shop, id, lesson, file } = landed(save);
  const saved = shop.bytes(file);
  expect(listLessons(shop.project)).toEqual({ lessons: [lesson], unreadable: [] });
  const retirement = shop.land({ retire: id });
  expect(readLesson(shop.project, id)).toEqual({
    ...lesson,
    guard: undefined,
    ended: expect.objectContaining({ guard: YARN_GUARD }),
  });
  const lineEndsIn = (bytes: Buffer) => new Set(decode(bytes).text.match(/\r?\n/g));
  expect(lineEndsIn(shop.bytes(file))).toEqual(lineEndsIn(saved));
  expect(shop.bytes(file).subarray(0, 4)).toEqual(saved.subarray(0, 4));
  shop.undo(retirement);
  expect(readLesson(shop.project, id)).toEqual(lesson);
  shop.undo(id);
  expect(shop.read("CLAUDE.md")).toBe(GUIDE);
});

test("a digest that lost its quotes is still text", () => {
  const { shop, id } = landed((text) => text.replace(/^proposal: .*/m, "proposal: 012e45678901"));
  expect(readLesson(shop.project, id).proposal).toBe("012e45678901");
});

describe("what is not ours in a lesson stays", () => {
  const annotated = (text: string) =>
    `${text}\nMy note: see the wiki.`
      .replace("finding: 1", "$&\n# Agreed in May\nowner: team-a # for now\nticket: 12345678901234567890")
      .replace(/^ {4}how: .*/m, "$&\n    reviewed: { by: ann }")
      .replace(/^ {4}above: .*/m, "$& # a digest\n    since: 2");

  test.each([
    ["retired", (id: string) => ({ retire: id })],
    ["reworded", (id: string) => ({ reword: id, to: "Run `npm ci`." })],
    ["strengthened", (id: string) => ({ strengthen: id, guard: { ...YARN_GUARD, action: "ask" } })],
  ])("when it is %s, and every byte comes back with it", (_, following) => {
    const { shop, id, file } = landed((text) => annotated(text).replaceAll("\n", "\r\n"));
    const before = shop.read(file);
    const later = shop.land(following(id));
    expect(
      shop.read(file).match(/Agreed|team-a # for now|67890\r|by: ann|a digest|since: 2|No longer|My note/g),
    ).toHaveLength(8);
    shop.undo(later);
    expect(shop.read(file)).toBe(before);
  });

  test("when it takes over the blank lines of the rule above", () => {
    const shop = yarnProject({ "CLAUDE.md": "## Commands\n***\n" });
    const [first, second] = [shop.land({ change: RULE }), shop.land({ change: { ...RULE, add: "Lint first." } })];
    const file = `${LESSONS_FOLDER}/${second}.md`;
    shop.write(file, annotated(shop.read(file)));
    shop.undo(first);
    expect(parse(lessonParts(shop.read(file))!.head)).toMatchObject({
      owner: "team-a",
      edits: [{ since: 2, added: expect.stringMatching(/^\n- Lint/) }],
    });
    expect(shop.read(file)).toMatch(/# a digest.*My note/s);
  });
});
