import { expect, it } from "vitest";
import { judgeRun } from "../../lib/shell/outcome.ts";

type Case = [command: string, exitCode: number, output: string];

const judge = (...[command, exitCode, output]: Case) =>
  judgeRun({ command, output, exitCode, exitedNonZero: exitCode !== 0 });

it.each<Case>([
  ["grep -rn TODO src", 1, ""],
  ["npm test | grep FAIL", 1, ""],
  ["which pnpm", 1, "pnpm not found"],
  ["test -f .env && echo present", 1, ""],
  ["cmp a.js b.js", 1, "a.js b.js differ: byte 1, line 1"],
  ["git diff --quiet", 1, ""],
  ["git config user.email", 1, ""],
  ["git rev-parse --git-dir", 128, "fatal: not a git repository"],
  ["ls -d build dist", 2, "ls: cannot access 'build': No such file or directory\ndist"],
  ["cat .env 2>/dev/null", 1, ""],
  ["mkdir -p out && ls out/cache 2>/dev/null", 2, ""],
  ["ruby --version", 127, "bash: line 1: ruby: command not found"],
  ["docker compose exec db pg_isready", 2, "/var/run/postgresql:5432 - no response"],
  ["systemctl status shop", 3, "Active: inactive (dead)"],
  ["kubectl rollout status deploy/shop", 1, "error: timed out waiting for the condition"],
  ["timeout 5 node server.js", 124, "listening"],
])("takes %s for a question", (...run) => {
  expect(judge(...run)).toBe("probe");
});

it.each<Case>([
  ["node seed.js", 1, "SHOP_ENV is not set"],
  ["ls nowhere", 2, "ls: cannot access 'nowhere': No such file or directory"],
  ["grep total cart.js", 2, "grep: cart.js: No such file or directory"],
  ["npm run build && grep -c total dist/cart.js", 1, "the bundle is too large"],
  ["git show nope | grep total", 1, "fatal: ambiguous argument 'nope': unknown revision"],
  ["gh pr view 4 --json threads", 1, 'Unknown JSON field: "threads"'],
  ["timeout 5 npm test", 124, ""],
])("takes %s for a failure", (...run) => {
  expect(judge(...run)).toBe("failed");
});

it.each([
  ["jq . cart.json | head", "bash: line 1: jq: command not found"],
  ["grep -r total --include=*.js . | head", "zsh:1: no matches found: --include=*.js"],
  ["shop export --csv | head", "error: unexpected argument '--csv' found"],
  ["sed -E 's/(/x/' cart.js; ls", "sed: -e expression #1, char 6: Unmatched ( or \\(\ncart.js"],
  ["git push 2>&1 | tail -3", "error: failed to push some refs to 'origin'"],
  ["python seed.py | tail", "Traceback (most recent call last):\n  File \"seed.py\", line 1\nKeyError: 'sku'"],
  ["java Seed.java | tail", 'Exception in thread "main" java.lang.NullPointerException\n\tat Seed.main(Seed.java:1)'],
  ["php seed.php | tail", "PHP Fatal error:  Uncaught Error: Call to undefined function tax()"],
  ["shop deploy 2>&1 | tail -1", "Error: the token has expired"],
  ["python seed.py | tail -4", '  File "seed.py", line 9, in load\n    row["sku"]\nKeyError: 1\n(exit 1)'],
  ["./release.sh | tail", "./release.sh: line 12: VERSION: unbound variable"],
  ["terraform plan | tail", "╷\n│ Error: Unsupported argument\n╵"],
  ["psql -f tax.sql", 'psql:tax.sql:3: ERROR:  relation "cart" does not exist'],
  ["cd /srv && shop sync | tail", `${"sent\n".repeat(200)}Error: no token\nShell cwd was reset to /home/dev`],
  ["flutter analyze | tail -1", "2 issues found. (ran in 2.0s)"],
  ["swift test | tail -1", "✘ Test run with 8 tests failed after 0.01 seconds with 1 issue."],
  ["tox | tail -2", "  py312: FAIL code 1 (2.1 seconds)\n  evaluation failed :( (2.2 seconds)"],
  ["cargo nextest run | tail -1", "     Summary [   0.021s] 8 tests run: 7 passed, 1 failed, 0 skipped"],
  ["make check | tail -1", "make: *** [Makefile:9: check] Error 2"],
  ["npm test > log 2>&1; tail log", "# fail 2"],
  ['./sync --all; echo "exit: $?"', "could not reach the store\nexit: 1"],
  ["./sync --all; echo $?", "could not reach the store\n1"],
  ['python seed.py || echo "status $?"', "Traceback (most recent call last):\nKeyError: 1\nstatus 1"],
  ["python digest.py shop.log | head", "error: shop.log is empty"],
])("sees the failure that %s hides", (command, output) => {
  expect(judge(command, 0, output)).toBe("failed");
});

it.each([
  ["cat ci.log", "# fail 2\nbash: line 1: jq: command not found"],
  ["tail -50 app.log | grep -A3 Traceback", "Traceback (most recent call last):\nKeyError: 'sku'"],
  ["gh run view 12 --log-failed | tail", "--- FAIL: TestTotal (0.00s)\nError: Process completed with exit code 1."],
  ["journalctl -u shop | tail", "Error: listen EADDRINUSE"],
  ["ssh prod 'tail shop.log' | cat", "Traceback (most recent call last):\nKeyError: 'sku'"],
  ["./smoke.sh | tail", "Traceback (most recent call last):\nValueError: no card\n12 passed in 3s"],
  ["git log -1 | cat", "Fix it\n\n    fatal: no upstream"],
  ["ls dist; ls src", "ls: cannot access 'dist': No such file or directory\ncart.js"],
  ["grep total lib/*.ts | head", "zsh:1: no matches found: lib/*.ts"],
  ["shop --version || echo absent", "bash: line 1: shop: command not found\nabsent"],
  ['./shop nonsense; echo "exit $?"', 'unknown command "nonsense"\nexit 2'],
  ['./sync --all; echo "exit: $?"', "could not reach the mirror, so used the store\nexit: 0"],
  ['./count-clashes; echo "exit: $?"', "exit: 3"],
  ['git merge-base --is-ancestor a b; echo "exit: $?"', "exit: 1"],
  ["git commit -m total", "error: card declined\n 12 pass\n 0 fail\n[main 1a2b3c4] total"],
])("finds no failure in what %s shows", (command, output) => {
  expect(judge(command, 0, output)).toBe("ok");
});

it("judges PowerShell", () => {
  const run = (command: string, output: string, exitedNonZero = false) =>
    judgeRun({ command, output, exitedNonZero, dialect: "powershell" });
  expect(run("shop build; Get-Date", "\x1b[31;1mshop: The term 'shop' is not recognized as a name of a cmdlet")).toBe(
    "failed",
  );
  expect(run("dotnet build | Select-Object -Last 3", "Build FAILED.")).toBe("failed");
  expect(run("Copy-Item a.dll out/", "Copy-Item: Could not find a part of the path 'out'.")).toBe("failed");
  expect(run("Remove-Item out", "Remove-Item : Access to the path 'out' is denied.")).toBe("failed");
  expect(run("Invoke-RestMethod $shop/last", "Error: card declined")).toBe("ok");
  expect(run("Get-Command pnpm -ErrorAction SilentlyContinue", "", true)).toBe("probe");
  expect(run("Get-Content ci.log | Select-Object -Last 3", "Build FAILED.")).toBe("ok");
});

it("judges by the output when the exit status was not recorded", () => {
  const run = { command: "git push", exitedNonZero: false, exitUnknown: true };
  expect(judgeRun({ ...run, output: "fatal: The current branch has no upstream branch." })).toBe("failed");
  expect(judgeRun({ ...run, output: "Everything up-to-date" })).toBe("ok");
});
