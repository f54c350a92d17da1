import { remark } from "remark";
import { describe, expect, test } from "vitest";
import { inventoryOf, searchInventory } from "../../../../lib/features/instructions/inventory.ts";
import { isInForce } from "../../../../lib/features/lessons/lesson.ts";
import { listLessons } from "../../../../lib/features/lessons/lesson-file.ts";
import { reviewLessons } from "../../../../lib/features/lessons/verdict/review.ts";
import { lookUp } from "../../../../lib/features/trace/view/look-up.ts";
import { parseMarkdown } from "../../../../lib/instructions/markdown.ts";
import { finding, RULE, SESSION, TAG, yarnProject } from "../../../support/yarn-project.ts";

const GUIDE = `# Shop

We sell *things* to people who want them, and this paragraph
is wrapped by hand, with yarn named in the middle
and a line that nobody needs any longer
before it comes to its end.

## Commands

- Build with \`make\`, which takes a *long* while on a laptop and much less on the build machine.
- Deploy on Fridays only when the moon is full and __nobody__ is looking at the dashboards.
- Test with care.

## Release

1. Tag the commit.
1. Push the old way.

> Ask before you publish anything to the registry of packages.

| Task | Command |
|-|-|
| lint | old-lint |

\`\`\`sh
old-build --all
\`\`\`

## Style

Short functions.
`;
const LONG =
  "Use *npm* for all installs & never __yarn__, since that rewrites snake_case [lock] files 2 * 3 times a day.";
const at = (change: object) => ({ file: "CLAUDE.md", ...change });
const CHANGES = {
  "an item": at({ section: "Commands", add: LONG }),
  "two items": at({ section: "Commands", add: [LONG, "Lint first."] }),
  "a paragraph": at({ section: "Style", add: LONG }),
  "a new section": at({ section: "Packages", add: LONG }),
  "a block": at({ section: "Style", add: "### Steps\n\n1) One *step*.\n1) Two.\n\n~~~js\nrun('a', x => x)\n~~~" }),
  "a phrase in a paragraph": at({ replace: "yarn named", with: "*npm* and nothing else named" }),
  "a phrase in an item": at({ replace: "`make`", with: "`just`" }),
  "a numbered step": at({ replace: "the old way", with: LONG }),
  "a quotation": at({ replace: "Ask before", with: "Always ask the *owner* of the project before" }),
  "a table cell": at({ replace: "old-lint", with: "new-lint" }),
  "a line of code": at({ replace: "old-build", with: "new-build" }),
  "a heading": at({ replace: "## Release", with: "## Shipping" }),
  "a removed item": at({
    remove: "Deploy on Fridays only when the moon is full and __nobody__ is looking at the dashboards.",
  }),
  "a removed line of a paragraph": at({ remove: "and a line that nobody needs any longer" }),
  "a removed paragraph": at({ remove: "Short functions." }),
  "a new file": { file: ".claude/rules/npm.md", create: `# Packages\n\n* ${LONG}` },
};

/** Fills each paragraph to a width, as Prettier's proseWrap does. */
function wrap(text: string, width: number): string {
  const paragraphs = (node: any): any[] =>
    node.type === "paragraph" ? [node] : (node.children ?? []).flatMap(paragraphs);
  return paragraphs(parseMarkdown(text)).reduceRight((result: string, { position: { start, end } }) => {
    const source = text.slice(start.offset, end.offset);
    if (source.startsWith("|")) return result;
    const indent = text.slice(start.offset - start.column + 1, start.offset).replace(/[^>]/g, " ");
    const lines = [""];
    for (const word of source.split(/\n[ >]*| /)) {
      if (lines.at(-1) && `${lines.at(-1)} ${word}`.length > width && word !== "*") lines.push(word);
      else lines.push(`${lines.pop()} ${word}`.trim());
    }
    return result.slice(0, start.offset) + lines.join(`\n${indent}`) + result.slice(end.offset);
  }, text);
}

const restyle = (settings: object) => (text: string) => String(remark().data("settings", settings).processSync(text));
const FORMATTERS: Record<string, (text: string) => string> = {
  wrapped: (text) => wrap(text, 36),
  unwrapped: (text) => wrap(text, Infinity),
  "restyled by remark": restyle({ emphasis: "_", fence: "~", setext: true, listItemIndent: "tab" }),
  "restyled, padded and wrapped": (text) =>
    wrap(restyle({ bullet: "+", closeAtx: true })(text.replaceAll(" | ", "    | ")), 50),
};

/** The blocks and words of a text, whatever its style. */
const meaningOf = (text: string) =>
  JSON.stringify(parseMarkdown(text), (key, value) =>
    key === "position"
      ? undefined
      : key === "value"
        ? value
            .replace(/\s+/g, " ")
            .replace(/-{2,}| (?=-*:? ?\|)|(?<=\|) /g, (found: string) => found.trim().slice(0, 1))
        : value,
  );
type Shop = ReturnType<typeof yarnProject>;
const statesIn = (shop: Shop) =>
  reviewLessons(shop.host).standings.flatMap(({ rules }) => rules.map(({ state }) => state));

describe.each(Object.entries(FORMATTERS))("in a file that was %s", (_, format) => {
  function landed(change: { file: string }) {
    const shop = yarnProject({ "CLAUDE.md": GUIDE });
    const lesson = shop.land({ change });
    shop.write(change.file, format(shop.read(change.file)));
    return { shop, lesson };
  }
  const expectGuide = (shop: Shop, change: { file: string }) => {
    expect(meaningOf(shop.read("CLAUDE.md"))).toBe(meaningOf(change.file === "CLAUDE.md" ? format(GUIDE) : GUIDE));
    expect(shop.read("CLAUDE.md")).not.toMatch(/\n\n\n|\n\n$/);
    expect(Object.keys(shop.tree()).join()).not.toContain("rules");
  };

  test.each(Object.entries(CHANGES))("%s is intact, and is undone", (_, change) => {
    const { shop, lesson } = landed(change);
    expect(statesIn(shop).filter((state) => state !== "intact")).toEqual([]);
    expect(shop.undo(lesson).notes).toEqual([]);
    expectGuide(shop, change);
  });

  test.each(["an item", "a new section", "a block", "a new file"] as const)("%s is retired", (name) => {
    const { shop, lesson } = landed(CHANGES[name]);
    shop.land({ retire: lesson });
    expectGuide(shop, CHANGES[name]);
  });

  test.each(["an item", "a paragraph"] as const)("%s is reworded, and still wholly a lesson's", (name) => {
    const { shop, lesson } = landed(CHANGES[name]);
    const id = shop.land({ reword: lesson, to: "Run `npm ci`." });
    expect(shop.read("CLAUDE.md").match(/afteraction|installs/g)).toEqual(["afteraction"]);
    expect(listLessons(shop.project).lessons.filter(isInForce)).toMatchObject([{ rules: [{ how: "added" }] }]);
    shop.write("CLAUDE.md", format(shop.read("CLAUDE.md")));
    shop.undo(id);
    shop.undo(lesson);
    expectGuide(shop, CHANGES[name]);
  });

  test.each(["an item", "a phrase in a paragraph"] as const)("%s that was also edited is not undone", (name) => {
    const { shop, lesson } = landed(CHANGES[name]);
    shop.write("CLAUDE.md", shop.read("CLAUDE.md").replace("npm", "pnpm or bun"));
    expect(statesIn(shop)).toEqual(["edited"]);
    expect(() => shop.undo(lesson)).toThrow("has been edited");
  });

  test.each(["an item", "a phrase in a paragraph"] as const)("%s that lost its citation is not undone", (name) => {
    const { shop, lesson } = landed(CHANGES[name]);
    shop.write("CLAUDE.md", shop.read("CLAUDE.md").replace(/\s+\(afteraction[^)]*\)/, ""));
    expect(() => shop.undo(lesson)).toThrow("has been edited");
  });

  test("a rule is found by a search, and as a near-duplicate", () => {
    const add = "Use npm for all of the installs in this project, never yarn.";
    const { shop } = landed(at({ section: "Commands", add }));
    expect(searchInventory(inventoryOf(shop.host), add)).toMatchObject({
      by: "phrase",
      hits: [{ section: "Commands" }],
    });
    const [similar] = shop.propose(finding({ change: at({ add: add.replace("yarn", "pnpm") }) })).findings;
    expect(similar!.nearDuplicates).not.toEqual([]);
  });

  test("the same rule is not added again, and removing its words takes its citation along", () => {
    const change = at({ section: "Commands", add: "Use npm for all of the installs in this project, never yarn." });
    const { shop } = landed(change);
    expect(() => shop.land({ change })).toThrow("already has this rule");
    shop.land({ change: at({ remove: "Use npm for all of the installs in this project, never yarn." }) });
    expectGuide(shop, change);
  });
});

describe("a rule that someone has", () => {
  const LINE = `- ${RULE.add} ${TAG}\n`;
  function landed(edit: (text: string) => string, files: Record<string, string> = {}) {
    const shop = yarnProject({ "CLAUDE.md": GUIDE });
    const lesson = shop.land({ change: RULE });
    for (const [file, text] of Object.entries({ "CLAUDE.md": edit(shop.read("CLAUDE.md")), ...files }))
      shop.write(file, text);
    return { shop, lesson };
  }

  test.each([
    ["moved", (text: string) => `${text.replace(LINE, "")}\n${LINE}`],
    ["duplicated", (text: string) => `${text}\n${LINE.replace(" #", "\n  #")}`],
  ])("%s within its file goes", (_, edit) => {
    const { shop, lesson } = landed(edit);
    shop.undo(shop.land({ retire: lesson }));
    shop.undo(lesson);
    expect(shop.read("CLAUDE.md")).toBe(GUIDE);
  });

  test.each([
    [
      "copied without its citation",
      (text: string) => `${text}\nBe brief. Use npm,\nnot yarn.\n`,
      {},
      "also stands in CLAUDE.md",
    ],
    ["copied to another file", (text: string) => text, { "AGENTS.md": LINE }, "also stands in AGENTS.md"],
    ["moved to another file", () => GUIDE, { ".claude/rules/a.md": LINE }, "now stands in .claude/rules/a.md"],
    ["moved without its citation", () => GUIDE, { "web/CLAUDE.md": `${RULE.add}\n` }, "now stands in web/CLAUDE.md"],
    [
      "rewritten",
      (text: string) => text.replace(RULE.add, "Stick to one installer."),
      {},
      "still carries its citation",
    ],
    ["added to below", (text: string) => text.replace(TAG, `${TAG}\n  Except in docs.`), {}, "has been edited"],
    ["added to", (text: string) => text.replace(TAG, `${TAG} Except in docs.`), {}, "has been edited"],
  ])("%s is not reported as undone", (_, edit, files, problem) => {
    const { shop, lesson } = landed(edit, files);
    const before = shop.tree();
    expect(() => shop.undo(lesson)).toThrow(problem);
    expect(shop.tree()).toEqual(before);
    expect(shop.undo(lesson, { keepEdited: true }).notes.join()).toContain(problem);
  });
});

test("a rule that one lesson put into two files is undone in both", () => {
  const shop = yarnProject({ "CLAUDE.md": GUIDE, "AGENTS.md": GUIDE });
  const before = shop.tree();
  shop.undo(shop.land({ change: [RULE, { ...RULE, file: "AGENTS.md" }] }));
  expect(shop.tree()).toEqual(before);
});

test.each(["\n  #2", "\r\n> #2", "\n  \\#2"])("a citation that was wrapped as %j opens", (end) => {
  const opened = lookUp({ session: `not yarn. (afteraction:${SESSION}${end})` }, yarnProject().host);
  expect(JSON.stringify("exchange" in opened && opened.exchange)).toContain("use npm, not yarn");
});
