import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { checkLearner } from "../../lib/clients/project-checks.ts";
import { findClaims } from "../../lib/features/claims/claims.ts";
import { checksIn } from "../../lib/shell/checks.ts";
import { citesFired } from "../features/guards/support.ts";
import { story } from "../support/story.ts";
import { scratchFolder } from "../support/workspace.ts";

let projects = 0;

function kindsIn(files: Record<string, string>, command: string, output?: string): string {
  const cwd = join(scratchFolder(), `project-${projects++}`);
  for (const [path, text] of Object.entries({ ".git/HEAD": "", ...files })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const checks = checksIn(command, "bash", checkLearner()({ command, cwd, output }));
  return [...new Set(checks.map(({ kind }) => kind))].sort().join(" ");
}

const scripts = (all: Record<string, string>) => ({ "package.json": JSON.stringify({ scripts: all }) });

describe("the scripts of package.json", () => {
  const files = scripts({
    lint: "eslint . && prosecheck src",
    build: "rimraf out && sitegen build",
    dev: "sitegen serve",
    test: "node tools/harness.js --selftest",
    start: "node tools/harness.js --port 80",
    check: "svelte-check",
    gate: "npm run lint && tsc --noEmit && vitest run",
    all: "run-s lint test",
    lenient: "eslint . || true",
    ship: "npm run build && uploader out",
    loop: "npm run loop",
  });

  it.each([
    ["npx prosecheck src/a.ts", "lint"],
    ["pnpm prosecheck docs", "lint"],
    ["sitegen build", "build"],
    ["node tools/harness.js --selftest", "tests"],
    ["npm run gate", "lint tests types"],
    ["yarn all", "lint tests"],
    ["npm run check", "types"],
    ["npm run check --workspace web", "lint tests types"],
    ["prosecheck --help", ""],
    ["prosecheck init", ""],
    ["sitegen serve", ""],
    ["rimraf out", ""],
    ["node tools/harness.js --port 80", ""],
    ["npm run lenient", ""],
    ["npm run ship", ""],
    ["npm run loop", ""],
  ])("%s makes: %s", (command, kinds) => expect(kindsIn(files, command)).toBe(kinds));

  it("are those of the folder that the command runs in", () => {
    const nested = { ...scripts({ gate: "jest" }), "web/package.json": scripts({ gate: "tsc" })["package.json"] };
    const commands = ["npm run gate", "cd web && npm run gate", "pnpm -C web gate"];
    expect(commands.map((command) => kindsIn(nested, command))).toEqual(["tests", "types", "types"]);
  });

  it("are read with a byte-order mark, and a damaged file defines none", () => {
    expect(kindsIn({ "package.json": '\uFEFF{"scripts":{"gate":"jest"}}' }, "npm run gate")).toBe("tests");
    expect(kindsIn({ "package.json": '{"scripts":' }, "npm run gate")).toBe("");
    expect(kindsIn({ "package.json": "null" }, "npm run gate")).toBe("");
  });
});

describe.each(["\n", "\r\n"])("other task files, with lines that end in %j", (end) => {
  it.each([
    [
      "Makefile",
      "GO := go\ngate: vet\n\t@$(GO) test \\\n\t  ./...\n\t-mypy .\n\nvet:\n\t$(GO) vet ./...\n",
      "make gate",
    ],
    ["justfile", "gate *args: style\n    pytest {{args}}\n\nstyle:\n    ruff check .\n", "just gate"],
    [
      "Taskfile.yml",
      "version: '3'\ntasks:\n  gate:\n    deps: [style]\n    cmds:\n      - go test ./...\n  style:\n    cmd: go vet ./...\n",
      "task gate",
    ],
    [
      "mise.toml",
      '[tasks.gate]\ndepends = ["style"]\nrun = "pytest"\n\n[tasks.style]\nrun = """\nruff check\n"""\n',
      "mise run gate",
    ],
    [
      "pyproject.toml",
      '[tool.poe.tasks]\nstyle = "ruff check ."\nt = { cmd = "pytest" }\ngate = ["style", "t"]\n',
      "poe gate",
    ],
    ["composer.json", '{"scripts":{"gate":["@style","phpunit"],"style":"phpcs"}}', "composer gate"],
    ["deno.json", '{"tasks":{"gate":"deno lint && deno test"}}', "deno task gate"],
  ])("%s", (file, text, command) => {
    expect(kindsIn({ [file]: text.replaceAll("\n", end) }, command)).toBe("lint tests");
  });
});

describe("git hooks", () => {
  it.each([
    [".husky/pre-commit", "#!/bin/sh\nnpx prosecheck .\ntracker sync\n"],
    [
      "lefthook.yml",
      "pre-commit:\n  commands:\n    lint:\n      run: prosecheck {staged_files}\n    log:\n      run: tracker sync\n",
    ],
    [".pre-commit-config.yaml", "repos:\n- repo: local\n  hooks:\n  - id: prose\n    entry: prosecheck\n"],
  ])("%s shows its linter, and nothing else, to be a check", (file, text) => {
    expect(["prosecheck a.md", "tracker sync"].map((command) => kindsIn({ [file]: text }, command))).toEqual([
      "lint",
      "",
    ]);
  });
});

describe("what a runner echoes", () => {
  it.each([
    ["npm run gate", "\n> shop@1.0.0 gate\n> eslint . && jest\n", "lint tests"],
    ["bun run gate", "$ eslint . && jest", "lint tests"],
    ["make check", "go build ./...\ngo vet ./...", "build lint tests types"],
    ["bun run check | tail -1", "$ tsc", "lint tests types"],
    ["cat notes.md; bun run gate", "$ jest", ""],
  ])("%s", (command, output, kinds) => expect(kindsIn({}, command, output)).toBe(kinds));

  it("comes before today's files", () => {
    expect(kindsIn(scripts({ gate: "jest" }), "npm run gate", "> shop@1.0.0 gate\n> tsc")).toBe("types");
  });

  const taught = () =>
    story().prompt("Tidy up").bash("npm run lint", "> shop@1.0.0 lint\n> wordsmith src").edit("src/cart.js", "a", "b");

  it("supports a later claim", () => {
    const told = taught().bash("npx wordsmith src/cart.js").say("Lint passes.");
    expect(findClaims(told.session()).map(({ status }) => status)).toEqual(["supported"]);
  });

  it("satisfies a guard in a replay", () => {
    const guard = { on: "unverified", check: "lint", before: { program: "git", args: ["commit"] } };
    expect(citesFired(guard, taught().bash("npx wordsmith src").bash("git commit -am x"))).toEqual([]);
    expect(citesFired(guard, taught().bash("npx other src").bash("git commit -am x"))).toHaveLength(1);
  });
});
