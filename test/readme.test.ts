import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { sampleHistory } from "./support/sample-history.ts";
import { ROOT } from "./support/workspace.ts";

it("quotes only lines that the sample really prints", () => {
  const quoted = readFileSync(join(ROOT, "README.md"), "utf8").match(/(?<=^> ).*/gm) ?? [];
  const printed = sampleHistory().run(["patterns"]).stdout.split("\n");
  const isPrinted = (line: string) =>
    printed.some((whole) => line.split("…").every((part) => whole.includes(part.trim())));
  expect(quoted.length).toBeGreaterThan(5);
  expect(quoted.filter((line) => !isPrinted(line))).toEqual([]);
});
