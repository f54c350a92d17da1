import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "./support/workspace.ts";

/** A folder may import from those below it. */
const LAYERS = [
  "scripts",
  "features/picture",
  "features/forget",
  "features/news",
  "features/audit",
  "features/doctor",
  "features/gaps",
  "features/trace",
  "features/sessions",
  "features/instructions",
  "features/lessons",
  "features/guards",
  "features/patterns",
  "features/said",
  "features/spend",
  "features/unchecked",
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

/** What other features may import of each. Scripts may import any file. */
const PUBLIC_FILES = {
  claims: "bypasses changes claims json loose-end-text markdown reported-failures runs unchecked unseen-checks",
  backtrack: "backtrack comparison describe json opening report what-worked",
  unchecked: "facts json markdown report",
  spend: "avoidable describe facts parts report",
  said: "describe facts json memory messages shown themes wording",
  patterns:
    "aftermath describe entry facts find fork-work incident markdown opening priorities report sections summariser",
  guards: "describe markdown recording replay schema",
  lessons:
    "landing/write-plan ledger/gap ledger/ledger-file lesson lesson-file verdict/counts verdict/decide verdict/markdown verdict/observe verdict/review verdict/session-count verdict/watch",
  instructions: "git-hooks inventory rules",
  trace: "outline suspects view/blocks view/exchange",
  news: "stored",
  audit: "memory standing",
};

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

it("lets a feature import only the public files of another", () => {
  const featureOf = (file: string) => /^lib\/features\/(\w+)\//.exec(file)?.[1];
  const allowed = Object.entries(PUBLIC_FILES).flatMap(([feature, names]) =>
    names.split(" ").map((name) => `lib/features/${feature}/${name}.ts`),
  );
  const across = imports.filter(
    ({ file, target }) => featureOf(file) && featureOf(target) && featureOf(file) !== featureOf(target),
  );
  expect([...new Set(across.map(({ target }) => target))].sort()).toEqual(allowed.sort());
});

it("has no circle of imports, not even of types", () => {
  // Whatever imports nothing that is left is taken away, until only circles and their importers remain.
  let left = imports;
  for (let size = Infinity; left.length < size; ) {
    size = left.length;
    const importing = new Set(left.map(({ file }) => file));
    left = left.filter(({ target }) => importing.has(target));
  }
  expect(left).toEqual([]);
});

it("keeps detection free of input and output", () => {
  const pure = /^lib\/(?:features\/(?:backtrack\/detect|claims)|shell)\//;
  const impure = /^(?:node:(?:fs|os|child_process)|lib\/(?:clients|history|util\/files))/;
  expect(imports.filter(({ file, target }) => pure.test(file) && impure.test(target))).toEqual([]);
});

it("has no way to reach the network", () => {
  expect(imports.filter(({ target }) => /^node:(?:https?2?|net|tls|dgram|dns)$/.test(target))).toEqual([]);
});
