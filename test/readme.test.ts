import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT, workspace } from "./support/workspace.ts";

it("quotes only lines that the sample really prints", () => {
  const quoted = readFileSync(join(ROOT, "README.md"), "utf8").match(/(?<=^> ).*/gm) ?? [];
  const printed = workspace()
    .run(["backtrack", join(ROOT, "sample/session.jsonl")])
    .stdout.split("\n");
  expect(quoted.length).toBeGreaterThan(5);
  expect(quoted.filter((line) => !printed.includes(line))).toEqual([]);
});
