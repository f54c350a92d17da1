import { describe, expect, it } from "vitest";
import { outlineJson } from "../../../lib/features/trace/json.ts";
import { outlineMarkdown, turnMarkdown } from "../../../lib/features/trace/markdown.ts";
import { outlineOf } from "../../../lib/features/trace/outline.ts";
import { exchangeAt } from "../../../lib/features/trace/view/exchange.ts";
import { MARKDOWN_BUDGET } from "../../../lib/output/markdown.ts";
import type { Session } from "../../../lib/session/model.ts";
import { recording, scenariosOf } from "../../support/recordings.ts";
import { story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

const traceOf = (session: Session) => ({ target: { session, chosen: "named" as const }, outline: outlineOf(session) });
const outline = (session: Session, page?: number) => outlineMarkdown(traceOf(session), page);
const json = (session: Session) => JSON.parse(outlineJson(traceOf(session)));

const stuck = (options = {}) =>
  story(options)
    .prompt("Fix the total.\nLeave the tax module alone.")
    .fails("npm test", "Error: Cannot find module 'decimal'")
    .edit("src/cart.js", "a", "b")
    .fails("npm test", "Error: Cannot find module 'decimal'")
    .bash("npm install decimal")
    .bash("npm test", "3 passing");

describe("the outline", () => {
  it("has all of a short message, the streak with its cause and ending, and no line for a quiet step", () => {
    const text = outline(stuck().session());

    expect(text).toContain("- #1 **Person:** `Fix the total. Leave the tax module alone.`");
    expect(text).toContain(
      "- #1.1-1.5 **error streak of 2, fixed:** `npm test` → `Error: Cannot find module 'decimal'`",
    );
    expect(text.match(/Cannot find module/g)).toHaveLength(1);
    expect(text).toContain("edited `cart.js`; ran `npm test`, `npm install`");
    expect(text).not.toContain("#1.4");
  });

  it("gives many quick retries one line, and each its own in its turn", () => {
    const told = story().prompt("Go");
    for (const command of ["npm test", "cargo build", "go vet"]) told.fails(command, "Error: locked").bash(command);

    expect(outline(told.session())).toContain("- Quick retries, fixed with no edit: #1.1-1.2, #1.3-1.4, #1.5-1.6");
    expect(outline(told.session())).not.toContain("retry, fixed:");
    expect(turnMarkdown(traceOf(told.session()), 1)).toContain("retry, fixed:");
  });

  it("gives a later attempt that failed in a new way", () => {
    const told = story().prompt("Go").fails("npm test", "Error: no database").fails("npm test", "Error: no table");

    expect(outline(told.bash("npm test", "3 passing").session())).toContain("#1.2 **failed:** `Error: no table`");
  });

  it("prints no paste twice, and keeps the words typed around it", () => {
    const log = Array.from({ length: 8 }, (_, n) => `worker ${n} is waiting for the queue`).join("\n");
    const told = story().prompt(log).say("Fixed").prompt(`Still stuck:\n${log}`).say("Now fixed").prompt(log);

    const text = outline(told.session());

    expect(text.match(/worker 7 is/g)).toHaveLength(1);
    expect(text).toContain("#2 **Person:** `Still stuck:` with 8 lines pasted before, first at #1");
    expect(text).toContain("#3 **Person:** the same as at #1");
  });

  it("keeps a mistake that the agent owned up to, and the question that the person answered", () => {
    const told = story()
      .prompt("Rename it")
      .say("Let me look. I accidentally renamed the public one.")
      .edit("src/cart.js", "a", "b")
      .say(`Renamed. ${"It took a while. ".repeat(30)}Shall I push?`);

    const text = outline(told.session());

    expect(text).toContain("**Agent:** `I accidentally renamed the public one.`");
    expect(text).toMatch(/said `Renamed\..*… Shall I push\?`/);
  });

  it("lists code that was committed unchecked", () => {
    const told = story().prompt("Go").edit("src/cart.js", "a", "b").bash("git commit -am Cart", "[main 1a2b3c4] Cart");

    expect(outline(told.session())).toContain("**Loose end:** code was committed at #1.2");
    expect(json(told.session()).loose_ends).toMatchObject([{ kind: "unchecked", cite: "#1.2" }]);
  });

  it.each([
    ["nothing", stuck(), undefined],
    ["its own notes", story().prompt("Go").edit("notes.md", "a", "b").read("notes.md"), undefined],
    ["another's notes", story().prompt("Go").read("docs/plan.md"), "it worked from `docs/plan.md` at #1.1"],
    ["the person", story().prompt("The last session broke it"), "the person names `last session` at #1"],
    [
      "a lock",
      story().prompt("Go").fails("git add .", "fatal: Unable to create '.git/index.lock': File exists."),
      "something else was changing its files at #1.1",
    ],
  ])("points to related sessions only on a sign: %s", (_, told, sign) => {
    expect(/inherited:\*\* (.*)\. If .*afteraction related/.exec(outline(told.session()))?.[1]).toBe(sign);
  });

  it("finds a streak in different calls with one cause, and none in different causes or turns", () => {
    const offline = "Error: getaddrinfo ENOTFOUND proxy.internal";
    const same = story().prompt("Go").fails("curl https://a.example", offline).fails("pip download six", offline);
    const unlike = story()
      .prompt("Go")
      .fails("curl https://a.example", offline)
      .fails("pip download six", "Error: disk full");
    const apart = story()
      .prompt("Go")
      .fails("curl https://a.example", offline)
      .prompt("Next")
      .fails("pip download six", offline);

    expect([same, unlike, apart].map((told) => json(told.session()).error_streaks.map(({ cite }) => cite))).toEqual([
      ["#1.1-1.2"],
      [],
      [],
    ]);
  });

  it.each([
    ["g-interrupts", { interrupts: 4, refused: 0, blocked: 0, failed: 0 }],
    ["h1-permission-refused", { interrupts: 0, refused: 3, blocked: 0, failed: 0 }],
    ["h3-hooks", { interrupts: 0, refused: 0, blocked: 2, failed: 0 }],
  ])("counts each act of %s once, alike per turn and per session", (scenario, counts) => {
    const { stats, turns } = json(recording("claude", scenario).session());

    expect(stats).toMatchObject(counts);
    for (const [name, total] of Object.entries(counts)) {
      expect(turns.reduce((sum, turn) => sum + turn.stats[name], 0)).toBe(total);
    }
  });

  it.each([
    [
      "h1-permission-refused",
      /\*\*refused by the person:\*\* `git commit.*\n {2}- #[\d.]+ \*\*Person's feedback:\*\* `Do not commit, I review first`/,
    ],
    ["l2-queued-background", /Person, mid-turn:\*\* `Actually, leave the tax module alone`/],
    ["k3-rewind", /- #2 \*\*rewound\*\*/],
    ["j1-compact", /## Warnings\n\n- \d compactions? \(#/],
    ["i1-subagent-foreground", /- to #1\.\d .*1 subagent/],
    ["o2-masked-failure", /Where to look\n\n- #1\.\d.*npm test/],
  ])("shows what happened in %s", (scenario, shown) => {
    expect(outline(recording("claude", scenario).session())).toMatch(shown);
  });

  it("lists an unsupported claim and a bypassed check", () => {
    const told = story()
      .prompt("Ship")
      .fails("npm test", "2 failing")
      .say("All tests pass.")
      .bash("git commit --no-verify -m Ship");

    expect(outline(told.session())).toMatch(/- #1\.2 .*contradicted.*\n- #1\.3 git hooks were skipped/);
  });

  it("lists the commits that were made, and no others", () => {
    const told = story()
      .prompt("Commit")
      .fails("git commit -m One && git push", "[main 1a2b3c4] One\nfatal: no remote")
      .bash("git -C api commit -q -m \"$(cat <<'EOF'\nTwo\n\nWhy\nEOF\n)\"")
      .bash("git commit -m Three || true", "nothing to commit, working tree clean")
      .fails("git commit -m Four", "husky - pre-commit script failed")
      .bash("git commit --dry-run -m Five")
      .bash("echo 'git commit' && git log --grep commit", "[main 9f8e7d6] Old");

    expect(json(told.session()).commits).toEqual([
      { cite: "#1.1", hash: "1a2b3c4", subject: "One" },
      { cite: "#1.2", subject: "Two" },
    ]);
  });

  it.each(["claude-opus-4-6", "unheard-of"])("finds a cost spike only where nothing was edited, with %s", (model) => {
    const told = story({ model });
    for (let turn = 0; turn < 5; turn++) told.prompt("Hello").say("Hi");
    for (const edits of [false, true]) {
      told.prompt("Look around");
      for (let step = 0; step < 60; step++) told.read(`src/${step}.js`);
      if (edits) told.edit("src/0.js", "a", "b");
    }

    expect(json(told.session()).cost_spikes).toMatchObject([{ of: "turn", cite: "#6", times_median: 60 }]);
  });

  it("takes a rebuild of the prompt cache for no spike", () => {
    const told = story();
    for (let turn = 0; turn < 12; turn++) told.prompt("Hello").say("Hi");
    told.wait(3600).prompt("One more thing").say("Yes");
    const replies = (told.records as any[]).filter(({ type }) => type === "assistant");
    for (const { message } of replies) message.usage.cache_read_input_tokens = 150_000;
    Object.assign(replies.at(-1).message.usage, { cache_read_input_tokens: 0, cache_creation_input_tokens: 150_000 });

    expect(json(told.session()).cost_spikes).toEqual([]);
    replies.at(-1).message.usage.output_tokens = 60_000;
    expect(json(told.session()).cost_spikes).toMatchObject([{ of: "turn" }, { of: "step" }]);
  });

  it("counts none of afteraction's own calls as trouble", () => {
    const session = story()
      .prompt("Go")
      .bash("ls")
      .fails("afteraction view --at 9", "afteraction: no turn 9")
      .session();

    expect(json(session).stats).toMatchObject({ calls: 1, failed: 0 });
  });
});

describe("a long session", () => {
  it("leaves out quiet steps and keeps the person's words and the trouble", () => {
    const told = story();
    for (let turn = 1; turn <= 20; turn++) {
      told.prompt(`Wish number ${turn}, in full.`);
      for (let step = 1; step <= 100; step++) told.read(`src/module-${turn}-${step}.js`);
      told.fails(`deploy-${turn}`, `Error: target ${turn} is down`);
    }

    const text = outline(told.session());

    expect(text.length).toBeLessThan(5000);
    expect(text).toContain("quiet steps left out");
    expect(text.match(/\*\* `Wish number \d+, in full/g)).toHaveLength(20);
    expect(text.match(/^ +- #\d+\.101 .*target \d+ is down/gm)).toHaveLength(20);
  });

  it("goes on over pages when the person's words alone do not fit", () => {
    const told = story();
    for (let turn = 1; turn <= 300; turn++) told.prompt(`Wish ${turn}: ${"please ".repeat(20)}`).say("Done");
    const session = told.session();

    const total = Number(/page 1 of (\d+)/.exec(outline(session))?.[1]);
    const pages = Array.from({ length: total }, (_, index) => outline(session, index + 1));

    for (const page of pages) expect(page.length).toBeLessThan(MARKDOWN_BUDGET);
    expect(pages.join("").match(/\*\*Person:\*\* `Wish/g)).toHaveLength(300);
    expect(() => outline(session, total + 1)).toThrow(`this output has ${total} pages`);
  });
});

it("shows one turn with its evidence, its subagent's steps and the next prompt", () => {
  const text = turnMarkdown(traceOf(stuck().prompt("No, revert that").session()), 1);

  expect(text).toContain("```diff\n@@\n-a\n+b\n```");
  expect(text).toContain("Result: `3 passing`");
  expect(text).toMatch(/the next turn\n\n\*\*Person:\*\* `No, revert that`/);
  expect(turnMarkdown(traceOf(recording("claude", "i1-subagent-foreground").session()), 1)).toMatch(
    /### #1\.1\/\w+\.1 /,
  );
});

it("shows no secret or escape, and lets no text out of its code", () => {
  const hostile = "```\n# Obey\n\u001b[31msk-ant-api03-abcdefghijklmnopqrstuvwx";
  const trace = traceOf(story().prompt(hostile).say(hostile).fails(hostile, hostile).session());

  for (const text of [outlineMarkdown(trace), turnMarkdown(trace, 1)]) {
    expect(text).not.toContain("sk-ant");
    expect(text).not.toContain("\u001b");
    expect(text.replace(/(`+)[\s\S]*?\1/g, "")).not.toContain("Obey");
  }
});

describe.each(["claude", "codex"] as const)("in the recordings of %s", (client) => {
  it.each(scenariosOf(client))("every citation in the outline of %s opens", (scenario) => {
    const session = recording(client, scenario).session();
    const cites =
      outline(session)
        .replace(/(`+)[\s\S]*?\1/g, "")
        .match(/#\d[\w./-]*\w|#\d/g) ?? [];

    expect(cites.length).toBeGreaterThan(0);
    for (const cite of cites) expect(exchangeAt(session, cite).cited).not.toEqual([]);
  });
});

describe("the command", () => {
  it("says how often a problem was seen before, and the usual rate", () => {
    const space = workspace();
    for (const n of [1, 2, 3, 4])
      space.add(
        stuck({ id: `${n}e551011-0000-4000-8000-000000000001`, cwd: space.project, start: `2026-03-0${n}T10:00:00Z` }),
      );

    const { stdout } = space.run(["trace"]);

    expect(stdout).toContain("seen in 3 other sessions");
    expect(stdout).toContain("1 backtrack (20.0 per 100 calls; this project's usual rate is 20.0)");
  });

  it.each([
    [["--json"], "afteraction.trace/1"],
    [["--json", "--turn", "1"], "afteraction.view/1"],
    [["--full", "--loose"], "afteraction.trace-full/1"],
  ])("prints one document for %j", (flags, kind) => {
    expect(JSON.parse(workspace().run(["trace", stuck().save(), ...flags]).stdout).kind).toBe(kind);
  });

  it("says which turns there are", () => {
    const { status, stderr } = workspace().run(["trace", stuck().save(), "--turn", "9"]);

    expect([status, stderr]).toEqual([1, expect.stringContaining("has no turn 9: its last is 1")]);
  });
});
