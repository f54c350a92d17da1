// What afteraction keeps outside the lessons: proposals, undo markers, journals and reports.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { planApplication } from "../../../../lib/features/lessons/landing/apply.ts";
import { noteQuestion } from "../../../../lib/features/lessons/landing/approval.ts";
import { gateQuestion } from "../../../../lib/features/lessons/landing/question.ts";
import { undoLesson } from "../../../../lib/features/lessons/landing/undo.ts";
import { hashOf } from "../../../../lib/util/hash.ts";
import { finding, GUIDE, proposalOf, RULE, yarnProject } from "../../../support/yarn-project.ts";

function project(files?: Record<string, string>) {
  const shop = yarnProject(files);
  const [cache, state] = [".cache", ".local/state"].map((folder) => join(shop.home, folder, "afteraction"));
  const run = (args: string[], options = {}) => shop.run(args, { env: shop.host.env, ...options });
  return { ...shop, cache, state, run };
}

/** Leaves things as an `apply` that was killed after so many writes would. */
function killedAfter(shop: ReturnType<typeof project>, count: number, journal: string) {
  const { writes } = planApplication(shop.propose(finding({ change: RULE })).id, undefined, shop.host);
  const files = writes.map(({ file, content }) => ({
    file,
    before: existsSync(file) ? Buffer.from(GUIDE).toString("base64") : undefined,
    after: hashOf(content),
  }));
  const folders = [".claude", ".claude/afteraction", ".claude/afteraction/lessons"].map((name) =>
    join(shop.project, name),
  );
  for (const folder of [...folders, join(journal, "..")]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(journal, JSON.stringify({ format: "afteraction.journal/1", files, folders }));
  for (const { file, content } of writes.slice(0, count)) writeFileSync(file, content);
  shop.write(".afteraction-x1y2.tmp", GUIDE);
  shop.write(".afteraction.lock.999999999-0123456789ab@gone/owner", "");
  utimesSync(join(shop.project, ".afteraction.lock.999999999-0123456789ab@gone"), 0, 0);
}

describe("after a kill", () => {
  test("a half-made change is taken back by its own project alone, which says so and leaves no litter", () => {
    const shop = project();
    const clean = shop.tree();
    killedAfter(shop, 1, join(shop.cache, "journal.json"));
    const killed = shop.tree();
    mkdirSync(join(shop.home, "other/.git"), { recursive: true });
    expect(shop.run(["undo", "x"], { cwd: join(shop.home, "other") }).stderr).not.toContain("cut off");
    for (const report of ["doctor", "lessons"]) expect(shop.run([report]).stdout).toContain("cut off half-way");
    expect(shop.tree()).toEqual(killed);
    expect(shop.run(["undo", "x"]).stderr).toMatch(/cut off half-way\. Its writes to \.claude.* were taken back/);
    expect(shop.tree()).toEqual(clean);
  });

  test("an agent takes nothing back unasked, and the gate asks about that alone", () => {
    const shop = project();
    killedAfter(shop, 1, join(shop.state, "journals/journal-1.json"));
    const lessons = () => readdirSync(join(shop.project, ".claude/afteraction/lessons"));
    const agent = { ...shop.host, env: { ...shop.host.env, CLAUDE_CODE_SESSION_ID: "s1" } };
    expect(() => undoLesson("x", agent)).toThrow("was not asked");
    expect(lessons()).toHaveLength(1);
    const { text, requests } = gateQuestion(
      [{ verb: "undo", cwd: shop.project, lesson: "x", keepEdited: false }],
      agent,
    );
    expect(text).toMatch(/take back what an earlier run.*CLAUDE.md/);
    noteQuestion(requests, { sessionId: "s1", callId: "c1" }, agent);
    expect(() => undoLesson("x", agent)).toThrow(/were taken back.*run the command again/s);
    expect(existsSync(join(shop.project, ".claude"))).toBe(false);
  });

  test("a change whose last write was made stands, though the file was edited since", () => {
    const shop = project();
    killedAfter(shop, 2, join(shop.state, "journals/journal-1.json"));
    shop.write("CLAUDE.md", `${shop.read("CLAUDE.md")}\nA line of my own.\n`);
    const { notes } = shop.apply(shop.propose(finding({ summary: "Wordy", change: { ...RULE, add: "Be terse." } })).id);
    expect(notes).toEqual([expect.stringContaining("its change stands")]);
    expect(shop.read("CLAUDE.md")).toMatch(/Use npm.*Be terse/s);
    expect(readdirSync(join(shop.state, "journals"))).toEqual([]);
  });
});

test("proposals and undo markers move out of an earlier version's cache, which may then be deleted", () => {
  const shop = project({ "CLAUDE.md": GUIDE, "../.claude/CLAUDE.md": "- Be terse.\n- Be kind.\n" });
  const mine = shop.land({ change: { file: "~/.claude/CLAUDE.md", remove: "Be terse." } });
  const { id } = shop.propose(finding({ change: RULE }));
  rmSync(join(shop.state, "proposals", `${id}.json.sources`));
  mkdirSync(shop.cache, { recursive: true });
  for (const name of ["proposals", "landed"]) renameSync(join(shop.state, name), join(shop.cache, name));
  shop.run(["sessions"]);
  rmSync(shop.cache, { recursive: true });
  shop.undo(mine);
  shop.apply(id);
  expect(shop.read("../.claude/CLAUDE.md") + shop.read("CLAUDE.md")).toMatch(/Be terse.*Use npm/s);
});

test("a report and a waiting proposal go with the transcript that they quote", () => {
  const shop = project();
  for (const args of [["report"], ["report", "--project"], ["propose"]]) {
    expect(shop.run(args, { input: proposalOf(finding({ change: RULE })) }).status).toBe(0);
  }
  const quoting = () =>
    Object.entries(shop.tree(shop.home)).filter(([, text]) => /No, use npm|"use npm, not yarn"/.test(text));
  expect(quoting().map(([name]) => name.split("/").at(-2))).toEqual(expect.arrayContaining(["reports", "proposals"]));
  rmSync(shop.transcript);
  shop.run(["lessons"]);
  expect(quoting()).toEqual([]);
});

describe("where the state folder cannot be written", () => {
  const sandboxed = () => project({ "CLAUDE.md": GUIDE, "../.local": "not a folder" });

  test("a proposal waits in the project, hidden from git, and nothing of that is left after the answer", () => {
    const shop = sandboxed();
    const before = shop.tree();
    const { id } = shop.propose(finding({ change: RULE }));
    expect(shop.read(".afteraction/.gitignore")).toBe("*\n");
    shop.undo(shop.apply(id).lessons[0].id);
    expect(shop.tree()).toEqual(before);
  });

  test("what comes with a copy of the project is not taken for this machine's", () => {
    const shop = sandboxed();
    const { id } = shop.propose(finding({ change: RULE }));
    cpSync(shop.project, join(shop.home, "clone"), { recursive: true });
    expect(shop.run(["apply", id], { cwd: join(shop.home, "clone") }).stderr).toContain("is waiting");
  });

  test("a journal there restores no file that afteraction may not write", () => {
    const shop = sandboxed();
    const { id } = shop.propose(finding({ change: RULE }));
    const files = [".claude/afteraction/lessons/x.md", "setup.sh"].map((name) => ({
      file: join(shop.project, name),
      before: "eA==",
    }));
    const journal = {
      format: "afteraction.journal/1",
      files: [...files, { file: join(shop.project, "CLAUDE.md") }],
      folders: [],
    };
    shop.write(`.afteraction/${statSync(shop.project).ino}/journals/journal-1.json`, JSON.stringify(journal));
    shop.apply(id);
    expect(shop.tree()).not.toHaveProperty(["setup.sh"]);
  });
});
