import { describe, expect, it } from "vitest";
import { describeGuard } from "../../lib/features/guards/describe.ts";
import { guardSchema } from "../../lib/features/guards/schema.ts";
import { editsPath } from "../../lib/match/paths.ts";
import { matchesPath } from "../../lib/match/wildcard.ts";
import { citesFired, guard, NO_YARN } from "../features/guards/support.ts";
import { type Story, story } from "../support/story.ts";

const asked = () => story().prompt("Fix the total");

describe("a path glob", () => {
  it.each([
    ["src/**/*.{ts,tsx}", ["src/a.ts", "src/x/y/.b.tsx"], ["src/a.tsv", "web/src/a.ts"]],
    ["*.lock", ["yarn.lock", "a/b/Cargo.lock"], ["lock", "a.lock.md"]],
    ["dist/", ["dist/a.js", "web/dist/a/b.js"], ["distant/a.js"]],
    ["./dist", ["dist/a.js"], ["web/dist/a.js"]],
    ["app/[id]/pag?.tsx", ["app/[id]/page.tsx"], ["app/i/page.tsx"]],
  ])("%s", (glob, hits, misses) => {
    expect([...hits, ...misses].filter((path) => matchesPath(glob, path))).toEqual(hits);
  });

  it("finishes on patterns that would keep a backtracking matcher busy for years", () => {
    expect(matchesPath(`${"*a".repeat(90)}b`, "a".repeat(250))).toBe(false);
    expect(matchesPath(`${"**/a/".repeat(35)}b`, `${"a/".repeat(200)}c`)).toBe(false);
  });
});

describe("a guard's shape", () => {
  it.each([
    ["approves", { ...NO_YARN, action: "allow" }],
    ["holds code", { ...NO_YARN, run: "curl x | sh" }],
    ["has no message", { ...NO_YARN, message: " " }],
    ["has a flag among its args", { ...NO_YARN, args: ["--force"] }],
    ["has two words for a program", { ...NO_YARN, program: "yarn install" }],
    ["has an exception that excepts everything", { ...NO_YARN, except: {} }],
    ["denies what has already run", { on: "output", contains: "ENOSPC", action: "deny", message: "m" }],
    ["names a path outside", { on: "edit", paths: "../x", action: "deny", message: "m" }],
    ["multiplies its braces", { on: "edit", paths: "{a,b}".repeat(30), action: "deny", message: "m" }],
  ])("is refused when it %s", (_, fields) => {
    expect(guardSchema.safeParse(fields).success).toBe(false);
  });

  it("is put in words with all its conditions", () => {
    const fields = { on: "command", program: "git", args: ["push"], flags: ["--force", "-f"], except: { flags: "-n" } };
    expect(describeGuard(guard(fields))).toBe("Denies `git push` with `--force` or `-f` (except with `-n`).");
  });
});

describe("an edit guard", () => {
  it("fires on edits in the project and its worktrees, and on nothing else", () => {
    const session = asked()
      .edit("gen/api.ts", "a", "b")
      .write(".claude/worktrees/fix/src/../gen/new.ts", "x")
      .write("gen/README.md", "x")
      .read("gen/api.ts")
      .write("/tmp/gen/api.ts", "x")
      .edit("gen/api.ts", "z", "b", "String to replace not found in file.");
    expect(citesFired({ on: "edit", paths: "gen/**", except: "*.md" }, session)).toEqual(["#1.1", "#1.2"]);
  });
});

describe("an edit through the shell", () => {
  const fires = (command: string) => citesFired({ on: "edit", paths: "gen/**" }, asked().bash(command)).length > 0;

  it.each([
    "sed -i 's/a/b/' gen/api.ts",
    "sed -i '' -e 's/a/b/' -e 's/c/d/' src/a.ts gen/api.ts",
    "cd gen && perl -pi -e 's/a/b/' api.ts",
    "cat > gen/api.ts <<'EOF'\nx\nEOF",
    "echo x | tee -a gen/api.ts",
    "(cd /tmp && ls); echo x > gen/api.ts",
    "gsed -i s/a/b/ gen/api.ts",
    "find gen -name '*.ts' -exec sed -i s/a/b/ {} +",
  ])("is made by %j", (command) => expect(fires(command)).toBe(true));

  it.each([
    "sed -n 1,5p gen/api.ts",
    "sed -i 'gen/d' notes.txt",
    "perl -Ilib run.pl gen/api.ts",
    "npm run codegen > gen/api.ts",
    "npm run codegen | sed 1d | tee gen/api.ts",
    "pushd /tmp && echo x > gen/api.ts",
    "cd gen && cd - && echo x > api.ts",
    "cd /tmp && echo x > gen/api.ts",
    "(cd gen && ls); echo x > api.ts",
    "find /tmp/gen -exec sed -i s/a/b/ {} +",
    'cd "$OTHER" && echo x > gen/api.ts',
    "git commit -m 'echo x > gen/api.ts'",
  ])("is not made by %j", (command) => expect(fires(command)).toBe(false));
});

describe("an edit in PowerShell", () => {
  const edits = (command: string, cwd = "/shop") =>
    editsPath({ paths: "gen/**" }, { id: "1", kind: "shell", command, dialect: "powershell", cwd }, [cwd]);

  it.each([
    ["Set-Content gen\\api.ts 'x'", true],
    ["set-content -value x -path gen/api.ts", true],
    ["(Get-Content gen/api.ts) -replace 'a','b' | Set-Content gen/api.ts", true],
    ["sl gen; 'x' | Out-File api.ts", true],
    ["npm run codegen | Out-File gen/api.ts", false],
    ["Set-Content notes.txt gen/api.ts", false],
  ])("%s: %s", (command, expected) => expect(edits(command)).toBe(expected));

  it("ignores the case of a path on a Windows drive, and only there", () => {
    expect([edits("echo x > c:\\SHOP\\Gen\\a.ts", "C:\\shop"), edits("echo x > Gen/a.ts")]).toEqual([true, false]);
  });
});

describe("an output guard", () => {
  const session = asked()
    .fails("npm test", "Error: \x1b[31mno such\x1b[0m table: carts")
    .bash("npm start | tail", "no such table: carts")
    .read("NOTES.md", "no such table")
    .call("mcp__db__query", {}, "no such table: users")
    .bash("afteraction lessons", "no such table");

  it("fires whatever the exit code, but not on files read or on afteraction's own output", () => {
    expect(citesFired({ on: "output", contains: "no such table" }, session)).toEqual(["#1.1", "#1.2", "#1.4"]);
  });

  it("needs every text, and the command if it names one", () => {
    expect(citesFired({ on: "output", contains: ["no such table", "users"] }, session)).toEqual(["#1.4"]);
    const command = { program: "npm", args: ["start"] };
    expect(citesFired({ on: "output", contains: "no such table", command }, session)).toEqual(["#1.2"]);
  });
});

describe("an unverified guard", () => {
  const atStop = { on: "unverified", check: "tests", before: "stop" };
  const atCommit = { ...atStop, before: { program: "git", args: ["commit"] } };
  const edited = () => asked().edit("src/cart.js", "a", "b");

  const inBackground = (session: Story) =>
    session.call(
      "Bash",
      { command: "npm test", run_in_background: true },
      "Command running in background with ID: b1",
      {
        toolUseResult: { backgroundTaskId: "b1" },
      },
    );
  const ends = (session: Story, status: string) =>
    session.user(`<task-notification><task-id>b1</task-id><status>${status}</status></task-notification>`, {
      origin: { kind: "task-notification" },
    });

  it.each([
    ["the shell made the edit", asked().bash("sed -i s/a/b/ src/cart.js")],
    ["a line edited after its check", asked().bash("npm test && sed -i s/a/b/ src/cart.js")],
    ["a line edited and then failed its check", asked().fails("sed -i s/a/b/ src/cart.js && npm test", "1 failing")],
    ["the check failed in the background", ends(inBackground(edited()), "failed")],
    ["an edit overtook the background check", ends(inBackground(edited()).write("src/b.js", "x"), "completed")],
    ["no check ran", edited()],
    ["the check came before the edit", asked().bash("npm test").edit("src/cart.js", "a", "b")],
    ["the check failed", edited().fails("npm test", "1 failing")],
    ["the check failed behind a pipe", edited().bash("npm test | tail", "# pass 3\n# fail 1")],
    ["the check's result was thrown away", edited().bash("npm test >/dev/null || true")],
    ["another kind of check passed", edited().bash("npm run lint")],
    ["the check was refused", edited().refused("npm test")],
  ])("fires at the stop when %s", (_, session) => {
    expect(citesFired(atStop, session.say("Done."))).toHaveLength(1);
  });

  it.each([
    ["a line edited and then passed its check", asked().bash("sed -i s/a/b/ src/cart.js && npm test")],
    ["only a program's output was saved", asked().bash("npm run lint > lint.out")],
    ["the check passed in the background", ends(inBackground(edited()), "completed")],
    ["the agent waits for the check", inBackground(edited())],
    ["the check passed", edited().bash("npm test")],
    ["its summary shows a pass behind a pipe", edited().bash("npm test | tail", "# pass 4\n# fail 0")],
    ["only docs changed", asked().edit("README.md", "a", "b")],
    ["only CI's and git's settings changed", asked().write(".github/workflows/ci.yml", "x").write(".gitignore", "x")],
    ["only a file outside changed", asked().write("/tmp/try.js", "x")],
    ["the edit failed", asked().edit("src/cart.js", "a", "b", "String to replace not found in file.")],
  ])("stays quiet when %s", (_, session) => {
    expect(citesFired(atStop, session.say("Done."))).toEqual([]);
  });

  it("holds up a command while the check is still running", () => {
    expect(citesFired(atCommit, inBackground(edited()).bash("git commit"))).toEqual(["#1.3"]);
  });

  it("denies a command on every try until the check has passed", () => {
    const session = edited().bash("git commit").bash("git commit").bash("npm test").bash("git commit");
    expect(citesFired(atCommit, session)).toEqual(["#1.2", "#1.3"]);
  });

  it("warns once, and again only after another edit", () => {
    const session = edited().bash("git commit").bash("git commit").edit("src/cart.js", "b", "c").bash("git commit");
    expect(citesFired({ ...atCommit, action: "warn" }, session)).toEqual(["#1.2", "#1.5"]);
  });

  it("says whether it fires once", () => {
    expect(describeGuard(guard(atCommit))).not.toContain("once");
    expect(describeGuard(guard(atStop))).toContain("once");
  });

  it.each([
    ["sed -i s/a/b/ src/cart.js && git commit -am x", 1],
    ["npm test && sed -i s/a/b/ src/cart.js && git commit -am x", 1],
    ["git commit -m a && echo x > src/cart.js && git commit -am b", 1],
    ["sed -i s/a/b/ src/cart.js && npm test && git commit -am x", 0],
    ["git commit -m x && sed -i s/a/b/ src/cart.js", 0],
    ["echo x >> README.md && git commit -am x", 0],
  ])("counts the edits of the line itself: %s", (command, fires) => {
    expect(citesFired(atCommit, asked().bash(command))).toHaveLength(fires);
  });

  it.each([
    ["npm test && git add . && git commit", 0],
    ["npm test; git commit", 1],
    ["npm test | tail && git commit", 1],
    ["git commit && npm test", 1],
  ])("takes `%s` to depend on the check or not", (command, fires) => {
    expect(citesFired(atCommit, edited().bash(command))).toHaveLength(fires);
  });

  it("takes any command as its check, and minds only the named paths", () => {
    const fields = { ...atStop, check: { program: "sync-schema" }, paths: "db/**" };
    const changed = () => asked().write("db/cart.sql", "x");
    expect(citesFired(fields, changed().bash("npm test").say("Done."))).toEqual(["#1.3"]);
    expect(citesFired(fields, changed().bash("bin/sync-schema").write("src/a.js", "x").say("Done."))).toEqual([]);
  });
});
