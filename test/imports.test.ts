import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "./support/workspace.ts";

/** A folder may import from its own row and from those below it. */
const LAYERS = [
  ["scripts"],
  ["render"],
  ["lessons", "patterns", "related"],
  ["guards", "summary"],
  ["history"],
  ["analysis", "instructions", "sources"],
  ["match"],
  ["session", "shell"],
  ["text", "store"],
];

const imports = ["lib", "scripts"]
  .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true, encoding: "utf8" }).map((file) => join(top, file)))
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) =>
    [...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, name = ""]) => ({
      file,
      target: name.startsWith(".") ? relative(ROOT, join(ROOT, dirname(file), name)) : name,
    })),
  );

function layerOf(file: string) {
  const [top, folder] = file.split(sep);
  return LAYERS.findIndex((layer) => layer.includes((top === "lib" ? folder : top) ?? ""));
}

it("has a layer for every folder", () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ file }) => layerOf(file) < 0)).toEqual([]);
});

it("imports one way only", () => {
  expect(imports.filter(({ file, target }) => layerOf(target) >= 0 && layerOf(target) < layerOf(file))).toEqual([]);
});

it("keeps analysis free of input and output", () => {
  const impure = /^(?:node:(?:fs|os|child_process)|lib[\\/](?:store|sources))/;
  expect(imports.filter(({ file, target }) => file.startsWith(join("lib", "analysis")) && impure.test(target))).toEqual(
    [],
  );
});

it("has no way to reach the network", () => {
  expect(imports.filter(({ target }) => /^node:(?:https?2?|net|tls|dgram|dns)$/.test(target))).toEqual([]);
});
