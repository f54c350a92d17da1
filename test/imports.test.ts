import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "./support/workspace.ts";

/** A folder may import from those below it. */
const LAYERS = [
  "scripts",
  "features/picture",
  "features/doctor",
  "features/gaps",
  "features/trace",
  "features/sessions",
  "features/instructions",
  "features/lessons",
  "features/guards",
  "features/patterns",
  "features/backtrack",
  "features/claims",
  "output",
  "history",
  "instructions",
  "clients",
  "match",
  "session",
  "shell",
  "util",
];

const imports = ["lib", "scripts"]
  .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true, encoding: "utf8" }).map((file) => join(top, file)))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replaceAll(sep, "/"))
  .flatMap((file) =>
    [...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, name = ""]) => ({
      file,
      target: name.startsWith(".") ? posix.join(file, "..", name) : name,
    })),
  );

const layerOf = (file: string) => LAYERS.findIndex((folder) => file.replace(/^lib\//, "").startsWith(`${folder}/`));

it("has a layer for every folder", () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ file }) => layerOf(file) < 0)).toEqual([]);
});

it("imports one way only, so the core imports no feature", () => {
  expect(imports.filter(({ file, target }) => layerOf(target) >= 0 && layerOf(target) < layerOf(file))).toEqual([]);
});

it("has no way to reach the network", () => {
  expect(imports.filter(({ target }) => /^node:(?:https?2?|net|tls|dgram|dns)$/.test(target))).toEqual([]);
});
