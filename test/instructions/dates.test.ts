import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dateRules } from "../../lib/instructions/dates.ts";
import { story } from "../support/story.ts";
import { workspace } from "../support/workspace.ts";

const RULE = "Run the linter before every commit.";
const on = (day: number) => Date.UTC(2026, 0, day);

/** One commit a day, from 1 January. `null` deletes a file. */
function repository(...commits: Record<string, string | null>[]) {
  const space = workspace();
  let today = 0;
  const git = (...args: string[]) => {
    const date = new Date(on(today)).toISOString();
    const env = { ...space.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: space.project,
      env,
      stdio: "ignore",
    });
  };
  const commit = (files: Record<string, string | null>, day = today + 1) => {
    today = day;
    for (const [name, text] of Object.entries(files)) {
      if (text === null) rmSync(join(space.project, name));
      else space.write(name, text);
    }
    git("add", "-A");
    git("commit", "--allow-empty", "-m", "Change");
  };
  git("init", "-b", "main");
  for (const files of commits) commit(files);
  const date = (file = "CLAUDE.md", text = RULE, cwd = space.project) =>
    dateRules([{ file: join(cwd, file), text }], { ...space.host, cwd })[0];
  return { ...space, git, commit, date };
}

const EMPTY = { "CLAUDE.md": "# Shop\n" };
const WRITTEN = { "CLAUDE.md": `# Shop\n\n- ${RULE}\n` };

test.each<[string, Record<string, string | null>[], string, number]>([
  [
    "a re-wrap and a reformat",
    [{ "CLAUDE.md": "\uFEFF1. **Run** the _linter_\r\n   before every commit\r\n" }],
    "CLAUDE.md",
    2,
  ],
  ["a move to another file", [{ ...EMPTY, ".claude/rules/é lint.md": RULE }], ".claude/rules/é lint.md", 2],
  ["a move in two commits", [{ "AGENTS.md": RULE }, { "CLAUDE.md": null }], "AGENTS.md", 2],
  [
    "a move to an import that is then renamed",
    [
      { "CLAUDE.md": "@docs/a.md", "docs/a.md": RULE },
      { "CLAUDE.md": "@docs/b.md", "docs/a.md": null, "docs/b.md": RULE },
    ],
    "docs/b.md",
    2,
  ],
  ["a copy, which is new to its file", [{ "AGENTS.md": RULE }], "AGENTS.md", 3],
  ["a time without it", [EMPTY, WRITTEN], "CLAUDE.md", 4],
  ["a time in a comment", [{ "CLAUDE.md": `<!--\n${RULE}\n-->\n` }, WRITTEN], "CLAUDE.md", 4],
])("the date after %s", (_, later, file, day) => {
  expect(repository(EMPTY, WRITTEN, ...later).date(file)).toEqual({ status: "committed", since: on(day) });
});

test("a rule that gained a sentence has two dates", () => {
  const text = `${RULE} Fix all that it finds.`;
  const { date } = repository(WRITTEN, { "CLAUDE.md": text });
  expect(date("CLAUDE.md", text)).toEqual({ status: "committed", since: on(2), begun: on(1) });
});

test("a rule from a branch dates from the merge", () => {
  const { git, commit, date } = repository(EMPTY);
  git("checkout", "-b", "side");
  commit(WRITTEN);
  git("checkout", "main");
  commit({ "a.txt": "a" }, 5);
  git("merge", "--no-edit", "side");
  expect(date().since).toBe(on(5));
});

test("a move that is not committed keeps the date, and a new line has none", () => {
  const { write, date } = repository(WRITTEN);
  write("CLAUDE.md", "Ask before you delete anything.\n");
  write("AGENTS.md", RULE);
  expect(date("AGENTS.md").since).toBe(on(1));
  expect(date("CLAUDE.md", "Ask before you delete")).toEqual({ status: "uncommitted" });
  expect(date()).toEqual({ status: "not-found" });
});

test("a shallow clone gives only a bound", () => {
  const { git, date, home, project } = repository(WRITTEN, { "a.txt": "a" });
  git("clone", "--depth=1", `file://${project}`, "../clone");
  expect(date("CLAUDE.md", RULE, join(home, "clone"))).toEqual({ status: "shallow", since: on(2) });
});

test("no commit, no repository and a file of the user's are each said", () => {
  const { write, date, project } = repository();
  write("CLAUDE.md", RULE);
  write("../.claude/CLAUDE.md", RULE);
  expect([date().status, date("../.claude/CLAUDE.md").status]).toEqual(["uncommitted", "outside"]);
  rmSync(join(project, ".git"), { recursive: true });
  expect(date().status).toBe("no-git");
});

test("--rules and --search say that a line is newer than a session, unless its record has the line", () => {
  const { commit, add, run, project } = repository(WRITTEN);
  commit({ "CLAUDE.md": `- ${RULE}\n- Never push to the main\n  branch.\n- Always ask about new packages.\n` }, 400);
  const files = [{ path: join(project, "CLAUDE.md"), content: "Always ask about new packages." }];
  add(
    story({ cwd: project })
      .prompt("Go")
      .record({ type: "attachment", attachment: { type: "instructions", files } })
      .bash("ls"),
  );

  const newer = "2027-02-04, **newer than the session**";
  expect(run(["instructions", "--last", "--rules"]).stdout.match(/(?<=^- .*` · ).*/gm)).toEqual([
    "2026-01-01",
    newer,
    "2027-02-04",
  ]);
  expect(run(["instructions", "--last", "--search", "branch"]).stdout).toContain(newer);
});
