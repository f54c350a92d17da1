import fc from "fast-check";
import { remark } from "remark";
import { expect, it } from "vitest";
import { code, fence, largestThatFits, table } from "../../lib/output/markdown.ts";

const hostile = fc.array(fc.constantFrom("`", "```", "\n", "# a", "|", "<b>", "[x](y)", " ", "~~~", "\\", "\r"), {
  minLength: 1,
});

it("keeps any text inside its code span", () => {
  fc.assert(
    fc.property(hostile, (parts) => {
      const [paragraph] = remark().parse(`a ${code(`x${parts.join("")}`)} z`).children as any[];
      expect(paragraph.children.map((node: any) => node.type)).toEqual(["text", "inlineCode", "text"]);
    }),
    { seed: 1 },
  );
});

it("keeps any text inside its fence", () => {
  fc.assert(
    fc.property(hostile, (parts) => {
      const tree = remark().parse(`${fence(parts.join(""))}\n\nafter`);
      expect(tree.children.map((node) => node.type)).toEqual(["code", "paragraph"]);
    }),
    { seed: 1 },
  );
});

it("keeps a pipe inside its cell", () => {
  expect(table(["Command"], [[code("ls | wc")]])).toBe("| Command |\n|---|\n| `ls \\| wc` |");
});

it("shows as much as fits the budget", () => {
  expect(largestThatFits(100, (shown) => "0123456789".repeat(shown), 55)).toHaveLength(50);
});

it("finds the most that fit among thousands, without rendering them all", () => {
  const tried: number[] = [];
  const render = (shown: number) => {
    tried.push(shown);
    return "x".repeat(shown);
  };
  expect(largestThatFits(100_000, render, 700)).toHaveLength(698);
  expect(Math.max(...tried)).toBeLessThan(10_000);
  expect(largestThatFits(300, render, 700)).toHaveLength(300);
});
