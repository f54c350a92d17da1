import { describe, expect, it } from "vitest";
import { found, GREEN, RED, working } from "./support.ts";

const RETRIED = ["failure_retry 2 → 3"];

describe("an aim that is met by other means", () => {
  it.each([
    ["git mv notes.md docs/", "fatal: not under version control", "mv notes.md docs/"],
    ["./setup.sh", "bash: ./setup.sh: Permission denied", "bash setup.sh"],
    ["python tools/report.py", "ModuleNotFoundError: No module named 'shop'", "python -m tools.report"],
    ["jq .tax shop.json", "bash: jq: command not found", `node -p 'require("./shop.json").tax'`],
    ["gh pr edit 4 --body Tax", "GraphQL: deprecated", "gh api -X PATCH repos/dev/shop/pulls/4 -f body=Tax"],
    ["php artisan test", "bash: php: command not found", "docker compose exec app php artisan test"],
    ["cargo fmt --check", "Diff in src/cart.rs:3:", "cargo fmt"],
    ["npm run format:check", "[warn] Code style issues found", "npx prettier --write ."],
    ["npx jest cart.test.ts", "FAIL cart.test.ts", "npx vitest run cart.test.ts"],
    ["go build ./...", "./cart.go:2:11: undefined: tax", "make test"],
    ["shop list && shop count --all", "error: unrecognized subcommand 'list'", "shop count --all"],
  ])("%s", (command, error, retry) => {
    expect(found(working().fails(command, error).bash(retry))).toEqual(RETRIED);
  });

  it("by an edit where sed failed", () => {
    const told = working().fails("sed -i s/a/b/ tax.js", 'sed: 1: "tax.js": invalid command').edit("tax.js", "a", "b");
    expect(found(told)).toEqual(RETRIED);
  });

  it("by a script where an edit failed, though the tests after it are red", () => {
    const told = working()
      .edit("tax.js", "a", "b", "String to replace not found in file.")
      .bash("sed -i s/a/b/ tax.js; npm test | tail", RED);
    expect(found(told)).toEqual(RETRIED);
  });

  it.each([
    ["mcp__forge__open_request", { about: "Add the sales tax" }, "gh pr create --title 'Add the sales tax'"],
    ["WebFetch", { url: "https://github.com/dev/shop/issues/12" }, "gh issue view 12 --repo dev/shop"],
    ["Glob", { pattern: "**/rates.json" }, "find . -name rates.json"],
  ])("by the shell where %s failed", (tool, input, retry) => {
    expect(found(working().call(tool, input, "No access", { error: true }).bash(retry))).toEqual(RETRIED);
  });

  it("by a line that is described alike", () => {
    const told = working()
      .call("Bash", { command: "zip-it dist", description: "Pack the release" }, "Exit code 1\nNo", { error: true })
      .call("Bash", { command: "tar cf shop.tar out", description: "Pack the release with tar" });
    expect(found(told)).toEqual(RETRIED);
  });

  it("after a server's error that was not flagged", () => {
    const file = (type: string) => ["mcp__tracker__file", { type }] as const;
    const told = working()
      .call(...file("Defect"), "Error: no such type")
      .call(...file("Bug"), "SHOP-4");
    expect(found(told)).toEqual(RETRIED);
  });
});

describe("an aim that is not met", () => {
  it("by another job of the same script", () => {
    const told = working()
      .fails("python manage.py migrate", "Conflicting migrations")
      .bash("python manage.py makemigrations --merge")
      .bash("python manage.py migrate");
    expect(found(told)).toEqual(["failure_retry 2 → 4"]);
  });

  it.each(
    Object.entries({
      "by another package's tests": working().fails("cd api && npm test", RED).bash("cd ../web && npm test", GREEN),
      "by a kind of check that had not failed": working().fails("make check", RED).bash("npx tsc"),
      "by reading the script": working().fails("./setup.sh", "No database").bash("cat setup.sh"),
      "by editing the script": working().fails("node write-tax.js", "No rate").edit("write-tax.js", "a", "b"),
      "by importing another module": working().fails("python -c 'import yaml'", "No").bash("python -c 'import toml'"),
    }),
  )("%s", (_, told) => {
    expect(found(told)).toEqual([]);
  });
});
