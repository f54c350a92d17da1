import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { MARKDOWN_BUDGET } from "../../../lib/output/markdown.ts";
import { recording } from "../../support/recordings.ts";
import { story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

function shop() {
  const space = workspace();
  const told = story({ cwd: space.project })
    .prompt("Install it")
    .say("Using yarn.")
    .fails("yarn install", "yarn: not found")
    .prompt("No, use npm, not yarn")
    .bash("npm ci");
  const file = space.add(told);
  const view = (...args: string[]) => space.run(["view", ...args]);
  const texts = (...args: string[]) => JSON.parse(view(...args, "--json").stdout).exchange.map(({ text }) => text);
  return { ...space, told, file, view, texts };
}

describe("a place", () => {
  const { view, texts, told } = shop();
  const [prompt, remark] = told.records as any[];

  it.each([
    ["#2", ["No, use npm, not yarn"]],
    ["1.2", ["yarn install"]],
    ["#1.2-2.1", ["yarn install", "No, use npm, not yarn", "npm ci"]],
    ["1.2-1.30", ["yarn install"]],
    ["5e55-1", ["yarn install"]],
  ])("is opened by %s", (at, expected) => expect(texts("--at", at)).toEqual(expected));

  it("is opened by a record's uuid, the start of one, or a message id", () => {
    expect(texts("--at", prompt.uuid)).toEqual(["Install it"]);
    expect(texts("--at", remark.uuid.slice(0, 13))).toEqual(["Using yarn."]);
    expect(texts("--at", remark.message.id)).toEqual(["Using yarn."]);
  });

  it("comes with its context, across turns", () => {
    const headings = view("5e551011", "--at", "2", "--context", "1").stdout.match(/^##+ .*/gm);

    expect(headings).toEqual([
      expect.stringMatching(/#1\.2 .*context$/),
      "## #2 · 2026-03-02 10:00",
      expect.stringMatching(/#2\.1 .*context$/),
    ]);
  });

  it("that is a bare turn comes with what it answers and its steps in outline", () => {
    const told = story()
      .prompt("Go")
      .say(`${"Much was changed. ".repeat(50)}Shall I push?`)
      .prompt("Not yet");
    for (let step = 1; step <= 30; step++) told.bash(`cat part${step}`, "x".repeat(500));
    const { stdout } = view(told.say("All are read.").save(), "--at", "2");

    expect(stdout).toMatch(
      /reply before it, at #1\.1:\*\* `….*Shall I push\?`[\s\S]*Not yet[\s\S]*#2\.1 Bash `cat part1`/,
    );
    expect(stdout).toMatch(/#2\.8 to #2\.28 left out[\s\S]*#2\.31 Agent: `All are read\.`/);
    expect(stdout.length).toBeLessThan(2000);
  });

  it("may be a subagent's step", () => {
    const { file, session } = recording("claude", "i1-subagent-foreground");
    const [call] = session().agents[0].calls;

    expect(texts(file, "--at", call.cite)).toContain(call.subject);
  });

  it.each([
    [[], "needs --at"],
    [["--at", "1.9"], "Turn 1 has no step 9: it has 2"],
    [["--at", "nonsense"], "no message or call of session 5e551011 has that id"],
  ])("that is not there is explained: %j", (args, message) => {
    expect(view(...args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
  });
});

describe("long output", () => {
  const lines = Array.from({ length: 4000 }, (_, index) => `row ${index} of the log`);
  const space = workspace();
  const file = story().prompt("Go").bash("cat log", lines.join("\n")).bash("cat ticks", "`".repeat(30_000)).save();
  const pagesOf = (...args: string[]) => {
    const page = (number: number) => space.run(["view", file, ...args, "--page", String(number)]).stdout;
    return Array.from({ length: Number(/page 1 of (\d+)/.exec(page(1))?.[1]) }, (_, index) => page(index + 1));
  };

  it("of one step is exact, over pages that each fit", () => {
    const pages = pagesOf("--at", "1.1");

    expect(pages.join("\n").match(/^row .*/gm)).toEqual(lines);
    expect(Math.max(...[...pages, ...pagesOf("--at", "1.2")].map(({ length }) => length))).toBeLessThan(
      MARKDOWN_BUDGET,
    );
  });

  it("in a range is shortened, and says how to get the rest", () => {
    expect(space.run(["view", file, "--at", "1.1-1.2"]).stdout).toMatch(
      /characters left out[\s\S]*`--whole` shows all/,
    );
    expect(
      pagesOf("--at", "1-1.1", "--whole")
        .join("\n")
        .match(/^row .*/gm),
    ).toEqual(lines);
  });

  it("is exact even where a huge transcript is otherwise shortened", () => {
    const told = story().prompt("Fill");
    for (let step = 0; step < 34; step++) told.read("big.txt", "word ".repeat(200_000));
    const huge = told.prompt("Then").bash("cat log", lines.join("\n")).save();

    for (const at of ["2.1", "5e55-35"]) {
      expect(JSON.parse(space.run(["view", huge, "--at", at, "--json"]).stdout).exchange[0].output).toBe(
        lines.join("\n"),
      );
    }
  });
});

describe("by default", () => {
  const noise = (name: string) => Array.from({ length: 150 }, (_, index) => `[${name}] request ${index}`).join("\n");
  const green = `${noise("api")}\nTests: 8 passed, 8 total\n${noise("hook")}\n[main 1a2b3c4] Fix`;
  const red = `${noise("api")}\nsrc/cart.ts(4,9): error TS2304: Cannot find name 'qty'.\n    price * qty\n${noise("db")}`;
  const commit = `git commit --no-verify -m "Fix\n\n${"A long explanation. ".repeat(20)}"`;
  const file = story()
    .prompt("Go")
    .bash(commit, green)
    .fails("npm run build", red)
    .fails("npm run build", red)
    .read("src/cart.ts", noise("source"))
    .think(`I believe that ${"on and on ".repeat(500)}`)
    .save();
  const space = workspace();
  const view = (...args: string[]) => space.run(["view", file, "--at", ...args]).stdout;

  it("a passing log gives its results, and a failing one its cause", () => {
    expect(view("1.1")).toMatch(
      /\[149 lines left out\]\nTests: 8 passed[\s\S]*\[main 1a2b3c4\][\s\S]*`--whole` shows all/,
    );
    expect(view("1.2")).toMatch(/lines left out\]\n.*error TS2304.*\n {4}price \* qty/);
    expect(view("1.2")).not.toContain("request 70");
  });

  it("a range leaves out what repeats, what was read, a commit's message and most of a long thought", () => {
    const range = view("1.1-1.5");

    expect(range).toMatch(
      /--no-verify[\s\S]*Result: the same as at #1\.2[\s\S]*150 lines, not shown[\s\S]*I believe that/,
    );
    expect(range.length).toBeLessThan(3500);
    expect(range).not.toContain("explanation");
  });

  it("one step keeps its command and the file that it read, and --whole its log", () => {
    expect(view("1.1")).toContain(commit);
    expect(view("1.4")).toContain(noise("source"));
    expect(view("1.2", "--whole")).toContain(red);
  });
});

describe("a citation as it stands in a rule", () => {
  function landed() {
    const space = shop();
    const input = JSON.stringify({
      findings: [
        {
          kind: "drift",
          summary: "Used yarn",
          evidence: [{ at: "#2" }],
          change: { file: "CLAUDE.md", add: "Use npm." },
        },
      ],
    });
    space.run(["apply", JSON.parse(space.run(["propose", "--json"], { input }).stdout).proposal]);
    return { ...space, rule: space.read("CLAUDE.md").trim().split("\n").at(-1)! };
  }

  it("opens, alone or with its line", () => {
    const { texts, rule, told } = landed();

    expect(texts("--at", rule)).toEqual(["No, use npm, not yarn"]);
    expect(texts(`(afteraction:${told.id} #2)`)).toEqual(["No, use npm, not yarn"]);
  });

  it("follows its record when the numbers have moved, while a bare number does not", () => {
    const { texts, rule, told, add } = landed();
    told.records.unshift(
      ...story({ cwd: (told.records[0] as any).cwd })
        .prompt("Earlier")
        .say("Yes").records,
    );
    (told.records[2] as any).parentUuid = (told.records[1] as any).uuid;
    add(told);

    expect(texts("--at", rule)).toEqual(["No, use npm, not yarn"]);
    expect(texts(told.id, "--at", "2")).toEqual(["Install it"]);
  });

  it("opens from the lesson's receipt once the transcript is gone", () => {
    const { view, rule, file } = landed();
    rmSync(file);

    expect(view("--at", rule).stdout).toMatch(/from the receipt of lesson[\s\S]*No, use npm, not yarn/);
    expect(JSON.parse(view("5e551011", "--at", "2", "--json").stdout).source).toBe("receipt");
    expect(view("5e551011", "--at", "7")).toMatchObject({ status: 1, stderr: expect.stringContaining("5e551011") });
  });
});
