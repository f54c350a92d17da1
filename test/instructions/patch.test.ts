import { describe, expect, test } from "vitest";
import { addRule } from "../../lib/instructions/patch/add.ts";
import { removeText, replaceText } from "../../lib/instructions/patch/replace.ts";

const T = "(afteraction:s #1)";

describe("adding", () => {
  test.each([
    [
      "continues a list in its own style",
      "## A\n* one\n  * inner\n\n## B\n",
      `## A\n* one\n  * inner\n* Rule. ${T}\n\n## B\n`,
    ],
    ["keeps a loose list loose", "## A\n\n- one\n\n- two\n", `## A\n\n- one\n\n- two\n\n- Rule. ${T}\n`],
    ["does not become a step of a procedure", "## A\n1. one\n", `## A\n1. one\n\nRule. ${T}\n`],
    [
      "is prose among prose, and stays above subsections",
      "## A\nText\n\n### A1\nMore\n",
      `## A\nText\n\nRule. ${T}\n\n### A1\nMore\n`,
    ],
    ["stays above a divider", "## A\n- one\n\n---\n## B\n", `## A\n- one\n- Rule. ${T}\n\n---\n## B\n`],
    ["stays above link definitions", "## A\n- [x]\n\n[x]: y\n", `## A\n- [x]\n- Rule. ${T}\n\n[x]: y\n`],
    [
      "stays out of a generated block that starts below",
      "## A\n- one\n\n<!-- start: standards -->\n# B\n",
      `## A\n- one\n- Rule. ${T}\n\n<!-- start: standards -->\n# B\n`,
    ],

    ["stays out of an unclosed fence", "## A\n```\ncode\n", `## A\n\n- Rule. ${T}\n\`\`\`\ncode\n`],
    ["takes no heading in a fence for one", "```\n## A\n```\n", `\`\`\`\n## A\n\`\`\`\n\n## A\n\n- Rule. ${T}\n`],
    ["finds an underlined heading", "A\n---\n\nB\n---\n", `A\n---\n\n- Rule. ${T}\n\nB\n---\n`],
    ["finds a decorated heading", "## 🚀 **a**:\n- one\n", `## 🚀 **a**:\n- one\n- Rule. ${T}\n`],
    ["goes below front matter", "---\n# A\nx: 1\n---\n", `---\n# A\nx: 1\n---\n\n## A\n\n- Rule. ${T}\n`],
    ["uses the line end of its neighbours", "# T\n## A\r\n- one\r\n", `# T\n## A\r\n- one\r\n- Rule. ${T}\r\n`],
    ["knows a lone CR for a line end", "## A\r- one\r## B\r", `## A\r- one\r- Rule. ${T}\r## B\r`],
    ["adds no final line end", "## A\n- one", `## A\n- one\n- Rule. ${T}`],
    ["starts an empty file", "", `## A\n\n- Rule. ${T}\n`],
  ])("%s", (_, before, after) => {
    expect(addRule(before, "Rule.", T, "A").text).toBe(after);
  });

  test("a rule of several lines is one item, and one with code gets its citation below", () => {
    expect(addRule("- one\n", "- First,\nthen.", T).text).toBe(`- one\n- First,\n  then. ${T}\n`);
    expect(addRule("- one\n", "Run:\n```\nmake\n```", T).text).toBe(`- one\n\nRun:\n\`\`\`\nmake\n\`\`\`\n\n${T}\n`);
  });

  test("each rule of a list gets the section's bullet and the citation", () => {
    expect(addRule("* one\n", "- First.\n- Second.", T).text).toBe(`* one\n* First. ${T}\n* Second. ${T}\n`);
  });

  test.each(["Rules", undefined])("numbered rules are counted on, with the section %s", (section) => {
    expect(addRule("## Rules\n8) one\n", "- First.\n- Second,\nthen.", T, section).text).toBe(
      `## Rules\n8) one\n9) First. ${T}\n10) Second,\n    then. ${T}\n`,
    );
  });

  test("of two sections with one name, the parent chooses", () => {
    const text = "# Web\n## Test\n- a\n# Api\n## Test\n- b\n";
    expect(() => addRule(text, "R", T, "Test")).toThrow('"Web > Test" (line 2), "Api > Test" (line 5)');
    expect(() => addRule(text, "R", T, "Cli > Test")).toThrow('there is no section "Cli > Test"');
    expect(addRule(text, "R", T, "Web > Test").text).toContain(`- a\n- R ${T}\n# Api`);
  });
});

describe("replacing", () => {
  test.each([
    ["a phrase", "- Run `yarn test` first.\n", `- Run \`npm test\` first. ${T}\n`],
    ["a wrapped phrase", "Run yarn\r\ntest first.\r\nMore.\r\n", `Run npm test first. ${T}\r\nMore.\r\n`],
    ["in a sentence that runs on", "Run yarn test and\nthen push.\n", `Run npm test and\nthen push. ${T}\n`],
    ["an earlier citation", "- yarn test (afteraction:old #4.1)\n", `- npm test ${T}\n`],
    ["in a table", "| a | b |\n|-|-|\n| yarn test | x |\n", `| a | b |\n|-|-|\n| npm test | x ${T} |\n`],
    ["in a shell fence", "```sh\nyarn test\n```\n", `\`\`\`sh\nnpm test  # ${T}\n\`\`\`\n`],
    ["in code with comments", "```ts\nrun(`yarn test`);\n```\n", `\`\`\`ts\nrun(\`npm test\`);  // ${T}\n\`\`\`\n`],
    ["between tags", "<rules>\nRun yarn test.\n</rules>\n", `<rules>\nRun npm test. ${T}\n</rules>\n`],
    ["in other code", '```json\n"yarn test"\n```\n', '```json\n"npm test"\n```\n'],
    ["in front matter", "---\ndescription: yarn test\n---\n", "---\ndescription: npm test\n---\n"],
    ["whole words first", "- yarn tests\n- yarn test\n", `- yarn tests\n- npm test ${T}\n`],
  ])("%s", (_, before, after) => {
    expect(replaceText(before, "yarn test", "npm test", T).text).toBe(after);
  });

  test("the new text decides where the citation stands", () => {
    expect(replaceText("## Old\n", "## Old", "## New\n\n- Rule.", T).text).toBe(`## New\n\n- Rule. ${T}\n`);
    expect(replaceText("Old\n", "Old", "```sh\nmake\n```", T).text).toBe(`\`\`\`sh\nmake  # ${T}\n\`\`\`\n`);
  });

  test("further lines stay in their list", () => {
    expect(replaceText("- a\n  - Old\n", "- Old", "- One\n- Two", T).text).toBe(`- a\n  - One\n  - Two ${T}\n`);
  });

  test("a line keeps exactly one bullet", () => {
    expect(replaceText("* Old\n", "* Old", "New", T).text).toBe(`* New ${T}\n`);
    expect(replaceText("* Old\n", "Old", "- New", T).text).toBe(`* New ${T}\n`);
  });
});

describe("removing", () => {
  test.each([
    ["an item with its bullet and citation", `- a\n- Use yarn. ${T}\n- b\n`, "- a\n- b\n"],
    ["a paragraph with one of its blank lines", "a\n\nUse yarn.\n\nb\n", "a\n\nb\n"],
    ["a sentence from a line", "- Be brief. Use yarn. Test.\n", "- Be brief. Test.\n"],
    ["the first sentence of an item", "- Use yarn. Test.\n", "- Test.\n"],
  ])("%s", (_, before, after) => {
    expect(removeText(before, "Use yarn.").text).toBe(after);
  });
});
