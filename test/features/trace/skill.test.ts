// The agent copies the skill's shapes, so they must be ones that `propose` takes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { guardSchema } from "../../../lib/features/guards/schema.ts";
import { story } from "../../support/story.ts";
import { ROOT, workspace } from "../../support/workspace.ts";

const skill = readFileSync(join(ROOT, "skills/retro/SKILL.md"), "utf8");

it("gives an example that is accepted, in a form that passes the permission check", () => {
  const input = /<<'EOF_PROPOSAL'\n([\s\S]*?)EOF_PROPOSAL/.exec(skill)![1];
  const space = workspace();
  space.write("CLAUDE.md", "## Commands\n");
  space.add(
    story({ id: "19ce1f4c-0000-4000-8000-000000000001", cwd: space.project })
      .prompt("Install")
      .bash("yarn")
      .prompt("No, use npm, not yarn"),
  );

  const { stdout } = space.run(["propose"], { input });

  expect(input).not.toContain("{");
  expect(stdout).toMatch(/Retro — 19ce1f4c \| 1 finding[\s\S]*Patches for approval:[\s\S]*\+.*Use npm, not yarn\./);
});

it("describes only guards that exist", () => {
  const values = {
    program: "yarn",
    args: ["add"],
    flags: ["-D"],
    paths: ["db/**"],
    contains: "no such host",
    check: "tests",
    before: "stop",
  };
  const rows = [...skill.matchAll(/^\| `(?!on`)(\w+)` +\| (.*) \| (.*) \|$/gm)];
  const names = (cell: string) => [...cell.matchAll(/`(\w+)/g)].map(([, name]) => name);

  expect(rows).toHaveLength(4);
  for (const [, on, keys, actions] of rows) {
    const guard = {
      on,
      message: "Do this instead.",
      ...Object.fromEntries(names(keys).map((key) => [key, values[key]])),
    };
    const variants = names(actions).length ? names(actions).map((action) => ({ ...guard, action })) : [guard];
    for (const variant of variants) expect(guardSchema.safeParse(variant).error).toBeUndefined();
  }
});
