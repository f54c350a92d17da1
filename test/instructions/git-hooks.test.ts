import { chmodSync } from "node:fs";
import { relative } from "node:path";
import { expect, it } from "vitest";
import { gitHooksOf } from "../../lib/instructions/git-hooks.ts";
import { workspace } from "../support/workspace.ts";

/** A file whose text starts with `#!` is made executable. */
function hooksAmong(files: Record<string, string>) {
  const { project, home, write } = workspace();
  for (const [path, text] of Object.entries(files)) chmodSync(write(path, text), text.startsWith("#!") ? 0o755 : 0o644);
  return gitHooksOf({ root: project, checkout: project }, home).map(
    ({ file, runs, installed }) => `${relative(project, file)}${installed ? "" : " (off)"}: ${runs.join(", ")}`,
  );
}

const PRE_COMMIT = "repos:\n  - repo: local\n    hooks:\n      - id: ruff\n      - id: mypy\n";

it.each<[string, Record<string, string>, string[]]>([
  ["git's samples are no hooks", { ".git/hooks/pre-commit.sample": "#!/bin/sh\nexit 1" }, []],
  [
    "a script runs",
    { ".git/hooks/pre-push": "#!/bin/sh\nset -e\n# Slow.\ncargo test\n" },
    [".git/hooks/pre-push: cargo test"],
  ],
  [
    "one that is not executable does not",
    { ".git/hooks/pre-push": "cargo test" },
    [".git/hooks/pre-push (off): cargo test"],
  ],
  [
    "Husky's scripts stand for its stubs",
    {
      ".git/config": "[core]\n\thooksPath = .husky/_\n",
      ".husky/_/pre-push": "#!/bin/sh",
      ".husky/pre-commit": "npm test",
    },
    [".husky/pre-commit: npm test"],
  ],
  [
    "the user's own folder replaces the project's",
    {
      "../.gitconfig": "[core]\n  hooksPath = ~/hooks",
      "../hooks/commit-msg": "#!/bin/sh\nspell",
      ".githooks/pre-push": "#!/bin/sh\nmake",
    },
    ["../hooks/commit-msg: spell", ".githooks/pre-push (off): make"],
  ],
  [
    "a manager's configuration stands for its script",
    { ".pre-commit-config.yaml": PRE_COMMIT, ".git/hooks/pre-commit": "#!/bin/sh\n# https://pre-commit.com\nexec x" },
    [".pre-commit-config.yaml: ruff, mypy"],
  ],
  [
    "a manager that was never installed runs nothing",
    { "lefthook.yml": "pre-commit:\n  commands:\n    lint:\n      run: bundle exec rubocop\n" },
    ["lefthook.yml (off): bundle exec rubocop"],
  ],
])("%s", (_, files, expected) => expect(hooksAmong(files)).toEqual(expected));
