import { describe, expect, it, onTestFinished } from "vitest";
import { setUserPrices } from "../../../lib/session/prices.ts";
import { forkOf, projectHistory } from "../../support/history.ts";
import type { Story } from "../../support/story.ts";

const NO_TARGET = "make: *** No rule to make target 'e2e'.  Stop.";
const wrongTarget = (session: Story) => session.fails("make e2e", NO_TARGET, 2);
const notFound = (session: Story, file: string) =>
  session.call("Read", { file_path: file }, "<tool_use_error>File does not exist.</tool_use_error>", { error: true });

describe("what makes a pattern", () => {
  it("is never one session, however often it fails there", async () => {
    const project = projectHistory();
    project.session((session) => wrongTarget(wrongTarget(wrongTarget(session))));
    project.session((session) => session.bash("ls"));
    expect(await project.patterns()).toEqual([]);
  });

  it("counts sessions, occurrences, first and last", async () => {
    const project = projectHistory();
    project.session((session) => wrongTarget(wrongTarget(session)));
    project.session((session) => session.bash("ls"));
    project.session(wrongTarget);
    const { patterns, sessions } = await project.report();
    expect(sessions).toHaveLength(3);
    expect(patterns).toHaveLength(1);
    expect(patterns[0]).toMatchObject({
      cause: "make: *** No rule to make target 'e2e'. Stop.",
      sessions: { length: 2 },
      occurrences: { length: 3 },
      firstSeen: Date.parse("2026-03-01T10:00:02Z"),
      lastSeen: Date.parse("2026-03-03T10:00:02Z"),
    });
  });

  it.each([
    [["cart", "cart"], "src/cart.go:4:2: undefined: defaultAgent"],
    [["cart", "tax"], "undefined: defaultAgent"],
  ])("names a finding's file only when it is always the same: %s", async (files, cause) => {
    const project = projectHistory();
    for (const file of files) {
      project.session((session) => session.fails("go build ./...", `src/${file}.go:4:2: undefined: defaultAgent`));
    }
    expect(await project.patterns()).toMatchObject([{ cause }]);
  });

  it("counts history that a fork copied once, for the session it came from", async () => {
    const project = projectHistory();
    const parent = wrongTarget(project.next());
    project.add(forkOf(parent, "00000000-fork", project.project).prompt("Try another way").bash("ls"));
    project.add(forkOf(parent, "00000001-idle", project.project));
    project.add(
      parent
        .wait(40 * 86_400)
        .prompt("Go on")
        .bash("ls"),
    );
    expect(await project.patterns()).toEqual([]);

    project.session(wrongTarget);
    const { patterns, totals, idle } = await project.report();
    expect(patterns[0]!.sessions.map(({ id }) => id.slice(0, 4))).toEqual(["0001", "0002"]);
    expect(totals.calls).toBe(4);
    expect(idle).toBe(1);
  });

  it("does not group by a shared banner or a shared last line", async () => {
    const project = projectHistory();
    const causes = ["Error: the database is locked by another writer", "Error: certificate has expired last week"];
    project.sessions(2, (session, index) =>
      session.fails(
        "npm run seed",
        `> shop@1.0.0 seed\n${causes[index]}\nnpm error Lifecycle script \`seed\` failed with error:`,
      ),
    );
    expect(await project.patterns()).toEqual([]);
  });

  it("ignores a line that passing runs print too", async () => {
    const logged = "Error: could not reach the metrics server, carrying on";
    const failing = (session: Story, index: number) =>
      session.fails("npm test", `${logged}\nnot ok 1 - ${["tax", "total"][index]}\n# fail 1`);
    const noisy = projectHistory();
    noisy.sessions(2, (session, index) => failing(session, index).bash("npm test", `${logged}\n# pass 4\n# fail 0`));
    expect(await noisy.patterns()).toEqual([]);

    const telling = projectHistory();
    telling.sessions(2, (session, index) => failing(session, index).bash("npm test", "# pass 4\n# fail 0"));
    expect((await telling.patterns()).map(({ cause }) => cause)).toEqual([logged]);
  });

  it("takes a timeout for one problem only when the same command has it", async () => {
    const project = projectHistory();
    const commands = ["npm run dev", "docker compose up", "npm run dev"];
    project.sessions(3, (session, index) => session.fails(commands[index]!, "Command timed out after 2m 0s", 143));
    expect(await project.patterns()).toMatchObject([{ subjects: [{ text: "npm run dev", times: 2 }] }]);
  });

  it("finds the instructions that name a variable or a folder, but not those that only name the command", async () => {
    const project = projectHistory();
    project.write(
      "CLAUDE.md",
      "Always use poetry.\nSet SHOP_DB_URL first.\nTry to make it fast.\nJobs are in `app/jobs`.\n",
    );
    project.sessions(2, (session) =>
      session
        .fails("poetry run make", "error: SHOP_DB_URL is not set")
        .fails("cat api/app/jobs", "cat: api/app/jobs: No such file or directory"),
    );
    const lines = (await project.patterns()).map(({ kind, instructions }) => [
      kind,
      instructions.map(({ line }) => line),
    ]);
    expect(Object.fromEntries(lines)).toEqual({ failure: [2], "missing-path": [4] });
  });

  it("blames the part of a command line that failed", async () => {
    const project = projectHistory();
    project.sessions(2, (session) =>
      session
        .fails("git add . && git commit -m 'Tax'", "error: gpg failed to sign the data")
        .fails(
          "git add dist && git commit -m 'Build'",
          "The following paths are ignored by one of your .gitignore files:\ndist",
        ),
    );
    const tried = (await project.patterns()).map(({ subjects }) => subjects[0]!.text);
    expect(tried.sort()).toEqual(["git add dist", "git commit -m 'Tax'"]);
  });

  it("joins a missing folder and the files looked for in it, but not files that only share a folder", async () => {
    const project = projectHistory();
    project.session((session) =>
      notFound(
        session.fails("ls app/jobs", "ls: cannot access 'app/jobs': No such file or directory", 2),
        `${project.project}/lib/a.rb`,
      ),
    );
    project.session((session) =>
      notFound(notFound(session, `${project.project}/app/jobs/mail.rb`), `${project.project}/lib/b.rb`),
    );
    expect(await project.patterns()).toMatchObject([{ kind: "missing-path", cause: "app/jobs" }]);
  });

  it("matches paths across checkouts", async () => {
    const project = projectHistory();
    for (const cwd of [project.project, `${project.project}/.worktrees/tax`]) {
      project.add(notFound(project.next({ cwd }), `${cwd}/docs/setup.md`), cwd);
    }
    expect(await project.patterns()).toMatchObject([{ cause: "docs/setup.md" }]);
  });

  it("lists what people keep refusing, with their words", async () => {
    const project = projectHistory();
    project.session((session) => session.refused("git add . && git push origin main", "never push for me"));
    project.session((session) => session.refused("git push"));
    const [pattern] = await project.patterns();
    expect(pattern).toMatchObject({ kind: "refused", cause: "git push", lostMs: 0 });
    expect(pattern!.occurrences[0]!.incident.said).toBe("never push for me");
  });
});

describe("the order", () => {
  it("leaves assorted test failures out, and counts them", async () => {
    const project = projectHistory();
    const names = ["adds tax", "rounds down", "empties the cart"];
    project.sessions(3, (session, index) =>
      wrongTarget(session.fails("npm test", `not ok 1 - ${names[index]}\n# fail 1`)),
    );
    const { patterns, assorted } = await project.report();
    expect(patterns).toHaveLength(1);
    expect(assorted).toEqual([{ text: "npm test", times: 3 }]);
  });

  it("puts bypasses and false claims above cheap retries that more sessions had", async () => {
    const project = projectHistory();
    const slip = (session: Story) =>
      session
        .edit("a.js", "a", "b", "File has not been read yet. Read it first before writing to it.")
        .read("a.js")
        .edit("a.js", "a", "b");
    project.sessions(4, slip);
    project.sessions(2, (session) =>
      slip(session).fails("npm test", "# fail 1").bash("git commit --no-verify -m x").say("All tests pass."),
    );
    expect((await project.patterns()).map(({ kind }) => kind)).toEqual(["bypass", "claim", "slip"]);
  });
});

describe("whether it is still happening", () => {
  it.each([
    [5, 1, "ongoing"],
    [2, 6, "stopped"],
    [5, 4, "unclear"],
  ])("after %i sessions with it and %i without", async (affected, quiet, status) => {
    const project = projectHistory();
    project.sessions(affected, wrongTarget);
    project.sessions(quiet, (session) => session.bash("ls"));
    expect(await project.patterns()).toMatchObject([{ status, sessionsSince: quiet }]);
  });

  it("does not take a quiet spell for the end of a rare problem", async () => {
    const project = projectHistory();
    project.sessions(12, (session, index) => (index === 0 || index === 8 ? wrongTarget(session) : session.bash("ls")));
    expect(await project.patterns()).toMatchObject([{ status: "unclear", sessionsSince: 3 }]);
  });
});

describe("loss and fixes", () => {
  it("charges the failed call and the work on it, but not the try that worked", async () => {
    const project = projectHistory();
    project.sessions(2, (session) =>
      session
        .fails("npm test", "Error: Cannot find module '.prisma/client'")
        .bash("npx prisma generate")
        .bash("npm test", "# pass 3\n# fail 0"),
    );
    const [pattern] = await project.patterns();
    expect(pattern!.occurrences[0]!.incident.fix).toMatchObject({ ran: ["npx prisma generate"], cite: "#1.3" });
    // Each record comes 2 s after the last; each response is 100 input, 200 output and 10,000 cached tokens.
    expect(pattern!.lostMs).toBe(2 * 8000);
    expect(pattern!.lost.usd).toBeCloseTo((4 * (100 * 5 + 200 * 25 + 10_000 * 0.5)) / 1e6);
  });

  it("gives no cost for a model without a price, until the user gives one", async () => {
    const project = projectHistory();
    for (const _ of [1, 2]) project.add(wrongTarget(project.next({ model: "homemade-7b" })));
    expect(await project.patterns()).toMatchObject([{ lost: { usd: null } }]);
    setUserPrices({ "homemade-7b": { input: 1, output: 5, cache_read: 0.1 } });
    onTestFinished(() => setUserPrices(undefined));
    expect((await project.patterns())[0]!.lost.usd).toBeGreaterThan(0);
  });
});
