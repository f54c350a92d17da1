import fc from "fast-check";
import type { Nodes } from "mdast";
import { remark } from "remark";
import { expect, test } from "vitest";
import { blocksIn, nodesIn, parseMarkdown, sectionsOf } from "../../lib/instructions/markdown.ts";
import { addRule } from "../../lib/instructions/patch/add.ts";

const LINES = [
  ...[
    "",
    "",
    "",
    "Some *text* that is long enough to fill a piece soon. ".repeat(4),
    "# Title",
    "===",
    "---",
    "    code",
  ],
  ...["- item", "* item", "  - inner", "1. step", "> quote", "```sh\n# comment\n\n- x\n```", "<!--\n\n# hidden\n-->"],
];
const leavesOf = (tree: Nodes) =>
  [...nodesIn(tree)].flatMap(({ type, position }) =>
    /^(?:paragraph|heading|emphasis|html)$/.test(type) ? { type, position } : [],
  );

test("a text that is parsed in pieces reads as it does in one", () => {
  const texts = fc.tuple(
    fc.array(fc.constantFrom(...LINES), { minLength: 1200, maxLength: 1500 }),
    fc.constantFrom("\n", "\r\n"),
  );
  const property = fc.property(texts, ([lines, end]) => {
    const text = ["# Top", ...lines].join("\n").replaceAll("\n", end);
    expect(leavesOf(parseMarkdown(text))).toEqual(leavesOf(remark().parse(text)));
  });
  fc.assert(property, { seed: 1, numRuns: 10, endOnFailure: true });
});

test.each([
  ["a list", "", "- A rule.\n"],
  ["a paragraph", "", "A rule.\n"],
  ["a list in one item", "- Rules\n", "  - A rule.\n"],
  ["a quotation", "", "> A rule.\n>\n"],
])("the parser never holds all of %s that fills a file", (_, opening, line) => {
  const text = `${opening}${line.repeat(8000)}\n## End\n`;
  expect([...blocksIn(text)].length).toBeGreaterThan(2);
  expect(sectionsOf(text)).toMatchObject([{ title: "End", start: text.indexOf("## End") }]);
});

test("a long fence stays one block", () => {
  expect(sectionsOf(`~~~\n${"# comment\n".repeat(8000)}~~~\n# End\n`)).toMatchObject([{ title: "End", line: 8003 }]);
});

test("a rule continues a long list in its style", () => {
  const text = `## A\n\n${"* A rule.\n\n".repeat(2000)}`;
  expect(addRule(`${text}## B\n`, "New.", "(tag)", "A").text).toBe(`${text}* New. (tag)\n\n## B\n`);
});
