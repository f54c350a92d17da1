import { describe, expect, it } from "vitest";
import { frontMatterOf } from "../../lib/instructions/front-matter.ts";
import { sectionsOf, withoutComments } from "../../lib/instructions/markdown.ts";

describe("sections", () => {
  const body = "# Top\n\n```sh\n# not a heading\n```\n\n## Run `npm` *tests*\n\n> # quoted\n\nBuild\n-----\n\n# End\n";

  it.each([
    ["plain", body, 0],
    ["CRLF", body.replaceAll("\n", "\r\n"), 0],
    ["a byte order mark", `\uFEFF${body}`, 0],
    ["front matter", `\uFEFF---\r\nname: x\r\n# a comment\r\n---\r\n${body}`, 4],
  ])("have offsets and lines in the text as given: %s", (_, text, linesBefore) => {
    const sections = sectionsOf(text);

    expect(sections.map(({ title, depth, line }) => [title, depth, line - linesBefore])).toEqual([
      ["Top", 1, 1],
      ["Run npm tests", 2, 7],
      ["Build", 2, 11],
      ["End", 1, 14],
    ]);
    const [top, run, , end] = sections;
    expect(text.slice(run.start, run.headingEnd)).toBe("## Run `npm` *tests*");
    expect([top.ownEnd, top.end, end.end]).toEqual([run.start, end.start, text.length]);
  });
});

it("blanks a comment on its own lines, and keeps one after text or in a fence", () => {
  const text = "<!-- gone\nall -->\n\nRule <!-- kept -->\n\n```\n<!-- fenced -->\n```\n";

  expect(withoutComments(text)).toBe(`${" ".repeat(9)}\n${" ".repeat(7)}${text.slice(17)}`);
});

describe("front matter", () => {
  it.each(["js", "javascript", "JS"])("marked %s is never run", (language) => {
    const { problem } = frontMatterOf(`---${language}\n{ name: (globalThis.ran = true) }\n---\n`);

    expect(problem).toBeDefined();
    expect(globalThis).not.toHaveProperty("ran");
  });

  it("that is broken is reported every time, with the fields that can be made out", () => {
    const text = "---\nname: ship\ndescription: Use when: releasing\n---\nBody";

    for (const { data, problem, bodyStart } of [frontMatterOf(text), frontMatterOf(text)]) {
      expect(problem).toBeDefined();
      expect(data).toEqual({ name: "ship", description: "Use when: releasing" });
      expect(text.slice(bodyStart)).toBe("Body");
    }
  });

  it("that never closes is a rule across the page", () => {
    expect(frontMatterOf("---\n# Title\n")).toEqual({ data: {}, bodyStart: 0 });
  });
});
