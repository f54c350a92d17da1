import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { findStaleLines } from "../../../../lib/features/lessons/verdict/stale-lines.ts";
import { workspace } from "../../../support/workspace.ts";

const space = workspace();
space.write(
  "package.json",
  JSON.stringify({ scripts: { test: "vitest" }, devDependencies: { typescript: "5", "@biomejs/biome": "2" } }),
);
space.write("packages/api/package.json", JSON.stringify({ scripts: { "db:seed": "x" } }));
space.write("Makefile", ".PHONY: gone\nlint check: deps\n\ttrue\n");
space.write(".gitignore", "/src/gen/\n*.local.json\n");
for (const file of ["src/cart.ts", "scripts/release.sh", "packages/api/src/routes/user.ts", "legacy/a.js"]) {
  space.write(file, "");
}
space.write("packages/api/src/.gitignore", "/schema/client.ts\n");
space.write(".gitmodules", '[submodule "ui"]\n\tpath = packages/ui\n');
for (const file of ["tools/a.ts", "lib/a.go", ".claude/skills/ship/scripts/tag.py"]) space.write(file, "");
const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@b", ...args], { cwd: space.project, env: space.env });
for (const args of ["init -q", "add .", "commit -qm Start", "rm -rq legacy", "commit -qm Drop"])
  git(...args.split(" "));

const staleIn = (text: string, scope = "project") =>
  findStaleLines([{ file: `${space.project}/CLAUDE.md`, text, scope } as any], space.project);

describe("an instruction line", () => {
  it.each([
    ["Totals are in `src/total.ts:12`.", "src/total.ts"],
    ["Handlers live in `src/handlers`.", "src/handlers"],
    ["Read [the guide](docs/guide.md#setup) first.", "docs/guide.md"],
    ["Run `./deploy.sh`, not `npm publish`.", "./deploy.sh"],
    ["If the tests hang, run `bash ops/reset.sh`.", "ops/reset.sh"],
    ["```sh\nnpm test\nnpm run e2e -- --headed\n```", "e2e"],
    ["Seed with `pnpm db:fill`.", "db:fill"],
    ["Finish with `make gone`.", "gone"],
    ["- `api/src/jobs`: the workers", "api/src/jobs"],
    ["The widgets are in `legacy/`.", "legacy/"],
  ])("%j names what is not there", (text, name) => {
    expect(staleIn(text).map((line) => line.name)).toEqual([name]);
  });

  it.each([
    "See `src/cart.ts`, `src/cart`, `src/cart.js` and `./scripts/release.sh`.",
    "In the API, start at `src/routes/user.ts` and run `npm run db:seed`.",
    "Run `npm run test`, `npm install`, `make check` and `make sure of it`.",
    "Rebase on `origin/main`, send `application/json`, import `@scope/pkg` and `github.com/a/b`.",
    "Name a branch `src/fix-total`.",
    "State is kept in `.shop/state.json`, `~/.config/shop/x.json` and `/etc/shop/x.conf`.",
    "Read `src/gen/api.ts`, `dist/index.js` and `src/dev.local.json`.",
    "Tests match `src/**/*.test.ts`, `src/<name>.ts` or `src/foo/bar.ts`.",
    "Never use `scripts/push.sh` or `npm run publish`.",
    "Do not touch\n`src/secrets.ts` by hand.",
    "`src/sum.ts` was renamed.",
    "`src/sum.ts` was too long, and is now three files.",
    "- `src/Sum.ts` (wrong for a helper)",
    "The client in the other repo calls it from `src/api.ts`.",
    "The server answers `tools/list`, and talks to Postgres through `lib/pq`.",
    "The ship skill runs `scripts/tag.py`.",
    "See `packages/api/src/schema/client.ts` and `packages/ui/button.tsx`.",
    "Orders are in `src/orders.db`.",
    "Check with `bun run tsc` and `yarn run biome`.",
    "Put notes in `docs/notes/`.",
    "A component gets its own file, e.g. `src/Button.tsx`.",
    "## Example\n\n`src/widget.ts`",
    "<!-- `src/widget.ts` -->",
    "```ts\nimport x from 'src/widget.ts'\n```",
    "```sh\n# Wrong:\nnpm run e2e\n```",
  ])("%j is not accused", (text) => {
    expect(staleIn(text)).toEqual([]);
  });

  it.each([
    ["a Makefile is generated", "CMakeLists.txt"],
    ["the checkout is sparse", ".git/info/sparse-checkout"],
  ])("is not accused where %s", (_, file) => {
    const other = workspace();
    const files = [{ file: other.write("CLAUDE.md", ""), text: "Run `make check`.", scope: "project" as const }];
    other.write("docs/Makefile", "html:\n");
    expect(findStaleLines(files, other.project)).toHaveLength(1);
    other.write(file, "");
    expect(findStaleLines(files, other.project)).toEqual([]);
  });

  it("is placed by its line, and only in files about this project", () => {
    const text = "---\npaths: src/**\n---\n# Shop\r\n\r\n```\r\nnpm run e2e\r\n```\r\n";
    expect(staleIn(text)).toMatchObject([{ line: 7, text: "npm run e2e", kind: "script" }]);
    expect(staleIn(text, "user")).toEqual([]);
  });
});
