import { expect, test } from "vitest";
import { nearDuplicates, paraphrasesIn } from "../../lib/instructions/patch/duplicates.ts";

const RULES = [
  "Always run `npm run validate` before committing.",
  "Never edit a migration that has been applied; add a new one.",
  "Do not push directly to `main`.",
  "Use `pnpm` to install packages.",
  "**Logging:** use the `logger` module, never `console.log`.",
  "Never modify the generated files in `src/gen/` by hand.",
  "Every bug fix must come with a regression test.",
  "Ask before deleting any branch.",
  "Run `make schema` after changing the GraphQL schema.",
  "Never commit secrets or API keys.",
  "Keep functions under 50 lines.",
  "Write commit messages in the imperative mood.",
];
const files = [{ file: "CLAUDE.md", text: RULES.map((rule) => `- ${rule}\n`).join("") }];
const linesLike = (rule: string) => paraphrasesIn(files, rule).map(({ line }) => line);

test.each([
  [1, "Before each commit, make sure that `npm run validate` passes, because CI rejects the push otherwise."],
  [1, "Run validate prior to any commit."],
  [1, "Don't commit without running `npm run validate` (lint, types and tests) first."],
  [1, "Commits need a clean validation beforehand. Run `npm run validate` before you commit."],
  [2, "Applied migrations must not be modified."],
  [3, "Never push to the main branch: open a pull request."],
  [4, "Packages are always installed with `pnpm`, not with npm."],
  [5, "Don't call `console.log`; log through `logger`."],
  [6, "Files under `src/gen/` are generated and must not be edited manually."],
  [7, "Add a regression test for each bug that you fix."],
  [8, "Do not remove branches without asking first."],
  [9, "After any edit to the GraphQL schema, regenerate with `make schema`."],
  [10, "API keys and other secrets must stay out of commits."],
])("line %i is also said by: %s", (line, rule) => {
  expect(linesLike(rule)).toEqual([line]);
});

test.each([
  "Always run `npm run lint` before committing.",
  "Run `npm run validate:links` after changing the docs.",
  "Update the changelog before committing.",
  "Never edit the lock file.",
  "Rebase on `main` before you open a pull request.",
  "Run `make client` after changing the GraphQL schema.",
  "Keep files under 300 lines.",
  "Ask before adding a dependency.",
])("another rule is not: %s", (rule) => {
  expect(linesLike(rule)).toEqual([]);
});

test("a third variant shows both of the others, each once", () => {
  const more = { file: "AGENTS.md", text: "Before you commit, you must\nrun `npm run validate`, since CI is slow.\n" };
  const found = nearDuplicates([...files, more], "Run `npm run validate` before committing.");
  expect(found.map(({ file, line }) => `${file}:${line}`).sort()).toEqual(["AGENTS.md:1", "CLAUDE.md:1"]);
});
