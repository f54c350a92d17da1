import { expect, it } from "vitest";
import { workspace } from "../support/workspace.ts";

it("a search gives the rule first, and only the line numbers of most examples", () => {
  const space = workspace();
  const examples = Array.from({ length: 30 }, (_, index) => `wrap task-${index}  # always quick`);
  const prose = ["Never commit the wrapper.", "", "wrap saves tokens.", "", "**Always** prefix commands with `wrap`."];
  space.write("CLAUDE.md", ["# wrap", "```sh", ...examples, "```", ...prose].join("\n"));

  const { stdout } = space.run(["instructions", "--search", "wrap"]);

  expect(stdout.match(/(?<=CLAUDE\.md:)\d+/g)?.slice(0, 4)).toEqual(["38", "36", "1", "3"]);
  expect(stdout).toMatch(/34 lines hold[\s\S]*Also in `CLAUDE\.md` at 12, 13, .*34\n/);
  expect(stdout).not.toContain("task-20");
});
