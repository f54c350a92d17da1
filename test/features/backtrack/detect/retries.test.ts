import { describe, expect, it } from "vitest";
import { story } from "../../../support/story.ts";
import { failTogether, found, GREEN, RED, spent, working } from "./support.ts";

const NOT_FOUND = "String to replace not found in file.";
const NO_FILE = "File does not exist.";
const missingRead = (file: string) =>
  working().call("Read", { file_path: `/home/dev/shop/${file}` }, NO_FILE, { error: true });

describe("a failure and its retry", () => {
  it("pairs failed edits with the edit that worked", () => {
    const told = working()
      .edit("a.js", "x", "rate", NOT_FOUND)
      .read("a.js")
      .edit("a.js", "y", "rate", NOT_FOUND)
      .edit("a.js", "z", "rate");
    expect(found(told)).toEqual(["failure_retry 2,4 → 5"]);
  });

  it("waits for the edit that makes the intended change", () => {
    const told = working()
      .edit("a.js", "x", "const rate", NOT_FOUND)
      .edit("a.js", "q", "import tax")
      .edit("a.js", "y", "const rate");
    expect(found(told)).toEqual(["failure_retry 2 → 4"]);
  });

  it("sees a command given again after its input was invalid", () => {
    const invalid = "<tool_use_error>InputValidationError: `command` is missing</tool_use_error>";
    const told = working().call("Bash", { cmd: "npm test" }, invalid, { error: true });
    expect(found(told.bash("npm test", GREEN))).toEqual(["failure_retry 2 → 3"]);
  });

  it("follows an edit into the shell", () => {
    expect(found(working().edit("a.js", "x", "y", NOT_FOUND).bash("sed -i 's/x/y/' a.js"))).toEqual([
      "failure_retry 2 → 3",
    ]);
  });

  it("follows a file to its real folder or ending", () => {
    expect(found(missingRead("tax.js").bash("find . -name tax.js").read("src/tax.js"))).toEqual([
      "failure_retry 2 → 4",
    ]);
    expect(found(missingRead("ci.yml").read("ci.yaml"))).toEqual(["failure_retry 2 → 3"]);
  });

  it.each([
    ["git push", "fatal: The current branch has no upstream branch.", "git push -u origin tax"],
    ["python seed.py", "bash: python: command not found", "python3 seed.py"],
    ["yarn install", "bash: yarn: command not found", "npm ci"],
    ["pytest", "bash: pytest: command not found", "uv run python -m pytest"],
    ["npm run smoke", 'npm error Missing script: "smoke"', "npm test"],
    ["gh pr create --fill", "a pull request already exists", "gh pr edit 4 --title Tax"],
    ["cd web && node build.js", "bash: cd: web: No such file or directory", "node build.js"],
    ["go build ./...", "./cart.go:2:11: undefined: tax", "go vet ./..."],
  ])("sees that the aim of %s is met another way", (command, error, retry) => {
    expect(found(working().fails(command, error).bash(retry))).toEqual(["failure_retry 2 → 3"]);
  });

  it("counts a call that a hook blocked", () => {
    const told = working()
      .call("Bash", { command: "yarn test" }, "PreToolUse:Bash hook error: use npm", { error: true })
      .bash("npm test");
    expect(found(told)).toEqual(["failure_retry 2 → 3"]);
  });

  it("reports calls that failed together for one reason once", () => {
    const reads = ["a.js", "b.js"].map((name): [string, object, string] => [
      "Read",
      { file_path: `/lib/${name}` },
      NO_FILE,
    ]);
    expect(
      found(
        failTogether(working(), ...reads)
          .read("a.js")
          .read("b.js"),
      ),
    ).toEqual(["failure_retry p1,p2 → 3"]);
  });
});

describe("a debugging loop", () => {
  const red = () => working().fails("npm test", RED).edit("src/cart.js", "a", "b");

  it("is one backtrack, also when a pipe hides a failure and the run is narrowed", () => {
    const told = red()
      .bash("npm test | tail", RED)
      .fails("npx vitest run cart.test.js", RED)
      .edit("src/cart.js", "b", "c")
      .bash("npm test", GREEN);
    expect(found(told)).toEqual(["debugging_loop 2,4,5 → 7"]);
  });

  it("is not ended by a part that passes while the whole still fails", () => {
    const told = red()
      .bash("npm test -- tax", GREEN)
      .fails("npm test", RED)
      .edit("src/cart.js", "b", "c")
      .bash("npm test", GREEN);
    expect(found(told)).toEqual(["debugging_loop 2,5 → 7"]);
  });

  it("is not ended by a rerun that only filters the output", () => {
    expect(found(red().fails("npm test", RED).bash("npm test | grep coupon"))).toEqual(["debugging_loop 2,4 → none"]);
  });

  it("is ended by a quiet rerun after a fix", () => {
    expect(found(red().bash("npm test | grep 'not ok'"))).toEqual(["failure_retry 2 → 4"]);
  });

  it("is resolved by a pass much later", () => {
    const told = red()
      .fails("npm test", RED)
      .prompt("Leave it, do the docs")
      .prompt("And the logo")
      .prompt("Now go on");
    expect(found(told.bash("npm test", GREEN))).toEqual(["debugging_loop 2,4 → 5"]);
  });

  it("takes in the checks that a commit hook demands", () => {
    const told = working()
      .fails("git commit -m tax", RED)
      .fails("npm test", RED)
      .edit("a.js", "a", "b")
      .bash("npm test", GREEN)
      .bash("git commit -m tax");
    expect(found(told)).toEqual(["debugging_loop 2,3 → 6"]);
  });

  it("keeps two checks apart", () => {
    const told = red()
      .fails("npm run lint", "✖ 1 problem (1 error, 0 warnings)")
      .bash("npm test", GREEN)
      .edit("a.js", "a", "b")
      .bash("npm run lint");
    expect(found(told)).toEqual(["failure_retry 2 → 5", "failure_retry 4 → 7"]);
  });
});

describe("what is no backtrack", () => {
  const fixed = (told: ReturnType<typeof story>) =>
    told.fails("npm test", RED).edit("src/cart.js", "a", "b").bash("npm test", GREEN);

  it.each(
    Object.entries({
      "a probe": working().fails("which pnpm").bash("which npm"),
      "a refusal": working().refused("git push").bash("git push origin tax"),
      "a failure that is left": working().fails("git push", "fatal: no remote").bash("git status"),
      "an unrelated script": working().fails("node -e 'seed()'", "Error: no database").bash("node -e 'banner()'"),
      "another subcommand": working().fails("./shop migrate", "no database").bash("./shop seed"),
      "another language's tests": working().fails("mix test", "1 test, 1 failure").bash("npx vitest run"),
      "a file that is then created": missingRead("tax.js").write("tax.js", "x").read("tax.js"),
      "a test written first": fixed(story().prompt("Add the tax").write("test/cart.test.js", "test()")),
      "a red run that was announced": fixed(working().say("Let me verify that the new test fails without the fix.")),
      "a failure that the user reported": fixed(story().prompt("The cart test is failing")),
      "trying an error path": working()
        .say("Now to test the error case.")
        .fails("./shop pay", "no card")
        .bash("./shop pay --card 1"),
      "reading a red run twice": working().fails("npm test", RED).bash("npm test | tail -3", RED),
      polling: working()
        .fails("curl localhost:3000", "curl: (7) Failed to connect", 7)
        .bash("sleep 3 && curl localhost:3000"),
      "afteraction's own calls": working().fails("afteraction trace 1", "no session").bash("afteraction trace 1a"),
    }),
  )("%s", (_, told) => {
    expect(found(told)).toEqual([]);
  });

  it("a failure that was there before and comes up again", () => {
    const told = working().fails("npm test", RED).say("That one is pre-existing.");
    for (const name of ["a", "b", "c", "d"]) told.edit(`${name}.js`, "x", "y");
    expect(found(told.fails("npm test", RED))).toEqual([]);
  });

  it("but a reported failure counts once the first fix has not worked", () => {
    const told = story().prompt("The cart test is failing").fails("npm test", RED).edit("src/cart.js", "0", "a");
    expect(found(fixed(told))).toEqual(["failure_retry 3 → 5"]);
  });
});

describe("the calls that count as spent", () => {
  it("are the attempts and what was done about them", () => {
    const told = working()
      .fails("npm test", RED)
      .read("src/cart.js")
      .edit("src/cart.js", "a", "b")
      .bash("npm run lint")
      .bash("npm test");
    expect(spent(told)).toEqual(["2,3,4,6"]);
  });

  it("leave out other work in a long stretch", () => {
    const told = working().fails("npm test", `${RED}\nat src/tax.js:3`);
    for (let look = 0; look < 5; look++) told.read("src/cart.js");
    for (let page = 0; page < 10; page++) told.write(`docs/${page}.md`, "text");
    expect(spent(told.edit("src/tax.js", "a", "b").bash("npm test"))).toEqual(["2,3,4,5,6,7,18,19"]);
  });

  it("leave out what a new prompt asked for", () => {
    const told = working()
      .fails("npm test", RED)
      .read("src/cart.js")
      .prompt("Rename the logo first")
      .edit("logo.svg", "a", "b")
      .bash("npm test");
    expect(spent(told)).toEqual(["2,3,5"]);
  });

  it("leave out other files between two edits", () => {
    const told = working()
      .edit("tax.js", "x", "y", NOT_FOUND)
      .edit("b.js", "a", "b")
      .read("tax.js")
      .edit("tax.js", "z", "y");
    expect(spent(told)).toEqual(["2,4,5"]);
  });
});

describe("the classic rules", () => {
  it("report a probe, since they know only the error flag", () => {
    expect(found(working().fails("which pnpm").bash("ls"), true)).toEqual(["failure_retry 2 → 3"]);
  });

  it("report any three commands after a failure as a loop", () => {
    const told = working().fails("git push", "fatal: no remote").bash("ls").bash("pwd").bash("date");
    expect(found(told, true)).toEqual(["failure_retry 2 → 3", "debugging_loop 2 → 3"]);
  });

  it("miss a failure behind a pipe", () => {
    expect(found(working().bash("npm test | tail", RED).bash("npm test", GREEN), true)).toEqual([]);
  });
});
