import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { frontMatterOf } from "../lib/instructions/front-matter.ts";
import { ROOT } from "./support/workspace.ts";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const PROMPTS = [
  ...readdirSync(join(ROOT, "commands")).map((file) => [basename(file, ".md"), `commands/${file}`] as const),
  ...readdirSync(join(ROOT, "skills")).map((name) => [name, `skills/${name}/SKILL.md`] as const),
];

test("Codex has a skill for every command and skill, and no other", () => {
  expect(readdirSync(join(ROOT, "codex/skills")).sort()).toEqual(PROMPTS.map(([name]) => name).sort());
});

test.each(PROMPTS)("Codex's %s leads to its one prompt, and to how that is read", (name, prompt) => {
  const text = read(`codex/skills/${name}/SKILL.md`);
  expect(frontMatterOf(text).data).toEqual({ name, description: expect.any(String) });
  const paths = [...text.matchAll(/`(\.\.\/.*?)`/g)].map(([, path]) => join(ROOT, "codex/skills", name, path!));
  expect(paths).toEqual([join(ROOT, "codex/reading.md"), join(ROOT, prompt)]);
  expect(paths.filter(existsSync)).toEqual(paths);
  for (const substitution of read(prompt).match(/\$ARGUMENTS|\$\{\w+\}/g) ?? []) {
    expect(read("codex/reading.md")).toContain(substitution);
  }
});

test("each of Codex's hooks does the same job on Windows, with no `sh`", () => {
  const groups = Object.values<any>(JSON.parse(read("codex/hooks.json")).hooks).flat();
  for (const { command, commandWindows } of groups.flatMap(({ hooks }) => hooks)) {
    expect(commandWindows).toContain(
      `node "$env:PLUGIN_ROOT/hooks/hook.cjs" ${/filter\.sh" (\w+)/.exec(command)![1]} `,
    );
  }
});

test("the npm package holds the Codex plugin", () => {
  expect(JSON.parse(read("package.json")).files).toEqual(expect.arrayContaining([".codex-plugin", "codex"]));
});
