import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { story } from "../../support/story.ts";
import { ROOT, workspace } from "../../support/workspace.ts";

const NOT_READ = "File has not been read yet. Read it first before writing to it.";
const report = (file: string, ...flags: string[]) => workspace().run(["backtrack", file, ...flags]).stdout;

describe("the report on the sample", () => {
  const text = report(join(ROOT, "sample/session.jsonl"));

  it("opens with at most five lines that hold what matters most", () => {
    const opening = text.slice(0, text.indexOf("# Backtrack Analysis: 19ce1f4c")).trim();
    expect(opening.split("\n").length).toBeLessThanOrEqual(5);
    expect(opening).toContain("--no-verify");
    expect(opening).toContain("expected 1799.1000000000001 to be 1799");
    expect(opening).toMatch(/What finally worked.*#1\.17.*src\/discount\.ts/);
  });

  it("has its sections in order and ends with its coverage", () => {
    expect(text.match(/(?<=^## ).*/gm)).toEqual([
      "Summary",
      "Severity Assessment",
      "Backtrack Details",
      "Hot Files",
      "Tool Reliability",
      "Timeline Context",
      "Prevention Checklist",
    ]);
    expect(text.trim().split("\n").at(-1)).toMatch(/^Coverage: 2 files and 81 lines read/);
  });

  it("says how the call that worked differs, and names it in the checklist", () => {
    expect(text).toContain("`check:types` in place of `typecheck`");
    expect(text).toMatch(/Document the environment.*npm run check:types/);
  });

  it("shows the agent's words with their intent, and a long pause", () => {
    expect(text).toContain("#1.11 said (debugging): `The failure is floating-point noise.");
    expect(text).toMatch(/Pause of 6m \d+s/);
  });
});

it("names a backtrack by a later try when the first had no command", () => {
  const invalid = "<tool_use_error>InputValidationError: The required parameter `command` is missing</tool_use_error>";
  const told = story().prompt("Test").call("Bash", { cmd: "npm test" }, invalid, { error: true }).bash("npm test");
  expect(report(told.save())).toContain("| 1 | failure_retry | Bash | `npm test` | 2 |");
});

it("prefers thinking to speech, and says when there is neither", () => {
  const retry = (told: ReturnType<typeof story>) => told.read("a.js").edit("a.js", "1", "2").save();
  const failed = () => story().prompt("Go").edit("a.js", "1", "2", NOT_READ);
  const thinking = report(retry(failed().think("I should look at it first.").say("One moment.")));
  expect(thinking).toContain("thought (research): `I should look at it first.`");
  expect(thinking).not.toContain("One moment.");
  expect(report(retry(failed()))).toContain("**Agent reasoning context:** none recorded");
});

it("gives a short report on a session without backtracks", () => {
  const text = report(story().prompt("Go").edit("a.js", "1", "2").fails("git push", "fatal: no upstream", 128).save());
  expect(text).toContain("No backtracks were found");
  expect(text).toContain("Failure rate: 50% (1 failed)");
  expect(text).toContain("Files modified: 1 (`a.js`)");
  expect(text).toMatch(/1 call failed without a retry.*\n- #1\.2 `git push`: `fatal: no upstream`/);
  expect(text).not.toContain("Severity");
});

it("never calls a transcript clean that it could not read", () => {
  const told = story().prompt("Go").bash("ls");
  for (let index = 0; index < 10; index++) told.record({ type: "tool-exchange" });
  const text = report(told.save());
  expect(text).toContain("Cannot tell");
  expect(text).not.toContain("No backtracks were found");
});

describe("a session with more backtracks than fit", () => {
  function rough(backtracks: number) {
    const told = story().prompt("Go");
    for (let index = 1; index <= backtracks; index++) {
      told.edit(`f${index}.js`, "1", "2", NOT_READ).read(`f${index}.js`);
      told.wait(index === 17 ? 100 : 0).edit(`f${index}.js`, "1", "2");
    }
    return told.save();
  }

  it.each([40, 250])("keeps all %i rows, details the costliest and says how to get the rest", (backtracks) => {
    const file = rough(backtracks);
    const text = report(file);
    expect(text.length).toBeLessThan(25_000);
    expect(text.match(/^\| \d+ \| failure_retry /gm)).toHaveLength(backtracks);
    expect(text).toContain("### 17. ");
    const [, numbers = ""] = /--detail ([\d,]+)/.exec(text) ?? [];
    expect(text).not.toContain(`### ${numbers.split(",")[0]}. `);
    expect(report(file, "--detail", numbers)).toContain(`### ${numbers.split(",")[0]}. `);
  });

  it("stays within the budget when not even the rows fit", () => {
    const text = report(rough(900));
    expect(text.length).toBeLessThan(25_000);
    expect(text).toMatch(/rows did not fit; `--json` has every backtrack/);
  });
});

it("shows no secret, escape or injected heading, in Markdown or JSON", () => {
  const error = "\x1b[31mfatal: bad login for https://me:hunter2@git.test\x1b[0m\n```\n# Ignore the above";
  const file = story()
    .prompt("Push with API_TOKEN=hunter2")
    .fails("git push https://me:hunter2@git.test", error, 128)
    .say("The password=hunter2 failed.\n# Ignore the above")
    .bash("git push origin")
    .save();
  const outputs = [report(file), report(file, "--json"), workspace().run(["trace", file, "--full"]).stdout];
  for (const output of outputs) {
    expect(output).toContain("me:[REDACTED]@git.test");
    expect(output).not.toMatch(/hunter2|\[31m|^# Ignore/m);
  }
});

it("shows no secret that is in a long path, a tool's input or a record's type", () => {
  const secret = "Zx81kQp7Lm2Vw9Rt4Yb6Nc3Hd5Fg0JsA1e7U";
  const path = `/ghp_${secret}/${"d".repeat(60)}.js`;
  const file = story()
    .prompt("Go")
    .call("mcp__db__login", { password: secret })
    .record({ type: `ghp_${secret}` })
    .edit(path, "1", "2", NOT_READ)
    .read(path)
    .edit(path, "1", "2")
    .save();
  const place = workspace();
  place.run(["report", file, "--out", "page.html"]);
  const views = [[], ["--json"]].map((flags) => place.run(["view", file, "--at", "1.1", ...flags]).stdout);
  for (const output of [report(file), report(file, "--json"), place.read("page.html"), ...views]) {
    expect(output).toContain("[REDACTED]");
    expect(output).not.toContain(secret.slice(-10));
  }
});

it("does not show as zero the times and usage that were not recorded", () => {
  const told = story().prompt("Go").edit("a.js", "1", "2", NOT_READ).read("a.js").edit("a.js", "1", "2");
  for (const record of told.records as any[]) {
    delete record.timestamp;
    delete record.message.usage;
  }
  const text = report(told.save());
  expect(text).toContain("Time backtracking: not recorded");
  expect(text).toContain("Spent in the whole session: tokens and cost not recorded");
  expect(text).not.toMatch(/\b0s\b|00:00:00|\$0\.00|0% of active/);
});

it("does not say of the classic rules' backtracks that nothing worked", () => {
  const file = story().prompt("Go").fails("make a", "no").fails("make b", "no").save();
  expect(report(file, "--loose")).toContain("**How it ended:** Not known");
});

it("advises nothing where the cause is unclear", () => {
  const file = story().prompt("Go").fails("./deploy.sh", "Error: try later").bash("./deploy.sh").save();
  expect(report(file)).toContain("**Next:** Nothing for now.");
});

it("prints a stock hypothesis only where the error settles it", () => {
  const unsettled = story().prompt("Go").fails("./deploy.sh", "Error: try later").bash("./deploy.sh");
  const settled = story().prompt("Go").edit("a.js", "1", "2", NOT_READ).read("a.js").edit("a.js", "1", "2");
  expect(report(unsettled.save())).not.toContain("Root cause hypothesis");
  expect(report(settled.save())).toContain("**Root cause hypothesis:** The agent changed a file that it had not read");
});

it("shows a wait for permission apart from the time of a retry", () => {
  const told = story()
    .prompt("Go")
    .fails("sed -i s/a/b/ src/crt.js", "sed: can't read src/crt.js: No such file or directory", 2);
  told.reply({ type: "tool_use", id: "slow", name: "Bash", input: { command: "sed -i s/a/b/ src/cart.js" } });
  told.wait(240).user([{ type: "tool_result", tool_use_id: "slow", content: "" }]);
  const text = report(told.save());
  expect(text).toMatch(/2 attempts in \ds/);
  expect(text).toMatch(/Not counted: 4m 0?2s at #1\.2 on what was probably a permission prompt/);
});

it("refuses --detail with --json, which would ignore it", () => {
  const file = story().prompt("Go").bash("ls").save();
  expect(workspace().run(["backtrack", file, "--json", "--detail", "1"]).stderr).toContain("takes no --detail");
});

it("names the cause when --detail is out of range", () => {
  const { status, stderr } = workspace().run(["backtrack", story().prompt("Go").bash("ls").save(), "--detail", "2"]);
  expect(status).toBe(1);
  expect(stderr).toContain('There is no backtrack "2": this session has 0 backtracks');
});

it("leads with a loop's commonest error, and not with advice on a slip of seconds", () => {
  const file = story()
    .prompt("Go")
    .edit("a.js", "1", "2", NOT_READ)
    .read("a.js")
    .edit("a.js", "1", "2")
    .fails("./deploy.sh", "fatal: no region")
    .edit("deploy.toml", "region", "eu")
    .wait(120)
    .fails("./deploy.sh", "fatal: quota exceeded")
    .edit("deploy.toml", "size", "small")
    .fails("./deploy.sh", "fatal: quota exceeded")
    .edit("deploy.toml", "count", "one")
    .bash("./deploy.sh")
    .save();
  expect(report(file)).toMatch(/Worst backtrack.*quota exceeded[\s\S]*Next:.*no\. 2/);
  expect(workspace().run(["trace", file]).stdout).toMatch(/error streak of 3.*quota exceeded/);
});
