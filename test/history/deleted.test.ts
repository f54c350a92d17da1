import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readSession } from "../../lib/clients/catalog.ts";
import { historyGap } from "../../lib/features/backtrack/comparison.ts";
import { forget } from "../../lib/features/forget/forget.ts";
import { measureFrequencies, measureTextFrequency } from "../../lib/features/gaps/frequency.ts";
import { tryOnHistory } from "../../lib/features/lessons/verdict/trial.ts";
import { contextOf } from "../../lib/features/patterns/compare.ts";
import { patternsJson } from "../../lib/features/patterns/json.ts";
import { patternsMarkdown } from "../../lib/features/patterns/markdown.ts";
import { userStateFolder } from "../../lib/util/private-files.ts";
import { forkOf, projectHistory } from "../support/history.ts";
import type { Story } from "../support/story.ts";
import { ROOT, scratchFolder } from "../support/workspace.ts";

const usesYarn = (session: Story) => session.fails("yarn install", "error: the lockfile is for npm").bash("npm ci");

/** Sessions that were summarised, and whose transcripts are then deleted. */
async function expired(times: number, tell = usesYarn) {
  const project = projectHistory();
  const files = project.sessions(times, tell);
  const before = await project.report();
  for (const file of files) rmSync(file);
  return { ...project, before };
}

describe("a session whose transcript was deleted", () => {
  it("still counts in patterns, which say so, also without the cache", async () => {
    const project = await expired(3);
    rmSync(project.host.env.XDG_CACHE_HOME, { recursive: true });
    const after = await project.report();
    expect(JSON.parse(patternsJson(after)).patterns).toEqual(JSON.parse(patternsJson(project.before)).patterns);
    expect(after.coverage.deleted).toBe(3);
    expect(patternsMarkdown(after)).toMatch(/transcript deleted.*with no transcript any more: 3 sessions/s);
    expect((await project.report({ since: Date.parse("2026-03-03") })).sessions).toHaveLength(1);
  });

  it("is compared with, searched and replayed, and other commands say what they lack", async () => {
    const project = await expired(3, (s) => usesYarn(s).bash("git commit --no-verify -m x").say("All tests pass."));
    const session = readSession(project.session(usesYarn));
    expect(historyGap(contextOf(session, project.host))).toContain("3 with no transcript any more");
    const { frequencies } = measureFrequencies(
      [{ by: "call", command: "yarn", error: "lockfile" }, { by: "bypass" }, { by: "claim", statuses: ["unrun"] }],
      project.host,
    );
    expect(frequencies.map(({ sessions }) => sessions.length)).toEqual([4, 3, 3]);
    const [trial] = tryOnHistory([{ watch: { on: "failure", contains: "lockfile" }, cited: [] }], project.host);
    expect(trial).toMatchObject({ before: { sessions: 4, chances: 4, failed: 4 }, coverage: { deleted: 3 } });
    expect(measureTextFrequency({ by: "text", text: "cart" }, project.host).coverage.warnings.join()).toContain(
      "Not searched",
    );
    expect(JSON.parse(project.run(["sessions", "--json"]).stdout).deleted).toBe(3);
    expect(project.run(["export"]).stderr).toContain("no transcript any more: 3 sessions");
  });

  it("is not counted again in its fork, nor beside its own transcript in another place", async () => {
    const project = projectHistory();
    const [original, moved] = [usesYarn(project.next()), usesYarn(project.next())];
    const files = [project.add(original), project.add(moved)];
    await project.report();
    for (const file of files) rmSync(file);
    project.add(forkOf(original, "f0f0f0f0", project.project).prompt("Go on").bash("ls"));
    project.add(moved, join(project.project, "api"));
    const { patterns, coverage } = await project.report();
    expect([patterns[0]?.occurrences.length, coverage.deleted]).toEqual([2, 1]);
  });

  it("stays out of other projects, and a teammate's out of this one", async () => {
    const project = projectHistory();
    const from = scratchFolder();
    usesYarn(project.next()).save(join(from, "theirs.jsonl"));
    const elsewhere = project.add(usesYarn(project.next({ cwd: "/elsewhere" })), "/elsewhere");
    project.session(usesYarn);
    await project.report({ from });
    await project.report({ all: true });
    for (const path of [from, elsewhere]) rmSync(path, { recursive: true });
    expect((await project.report()).sessions).toHaveLength(1);
    expect((await project.report({ all: true })).sessions).toHaveLength(2);
  });

  it("leaves no text of a failed edit behind", async () => {
    const project = projectHistory();

    const error = "String to replace not found in file.\nString: salary = 90";
    const file = project.session((session) => session.edit("a.ts", "salary = 90", "", error));
    await project.report();
    rmSync(file);
    await project.report();
    const texts = project.privateFiles().map((one) => readFileSync(one, "utf8"));
    expect(texts.join()).toContain("String to replace not found");
    expect(texts.join()).not.toContain("salary");
  });

  it("is read from the files of format 1, whatever code wrote them", async () => {
    const project = projectHistory();
    cpSync(join(ROOT, "test", "fixtures", "state-1"), userStateFolder(project.host), { recursive: true });
    const host = { ...project.host, cwd: "/home/dev/shop" };
    const { frequencies, coverage } = measureFrequencies([{ by: "call", command: "yarn" }, { by: "bypass" }], host);
    expect(frequencies.map(({ sessions }) => sessions.length)).toEqual([1, 1]);
    expect(coverage).toMatchObject({ deleted: 1, warnings: { length: 1 } });
  });

  it("is reported and left alone where its summary is damaged or of a later format", async () => {
    const project = await expired(3);
    const [one, other] = project.privateFiles().filter((file) => file.endsWith(".summary"));
    writeFileSync(one!, readFileSync(one!, "utf8").replace("summary/1", "summary/2"));
    writeFileSync(other!, readFileSync(other!, "utf8").replace('"incidents":[', '"incidents":[7,'));
    expect(await project.report()).toMatchObject({ unreadable: 2, sessions: { length: 1 } });
    expect(project.privateFiles()).toEqual(expect.arrayContaining([one, other]));
  });
});

describe("the person's words", () => {
  const talks = (session: Story) =>
    session
      .record({ type: "custom-title", customTitle: "Jane Roe's case" })
      .prompt("Skip the hooks for Jane Roe")
      .bash("git commit --no-verify -m x")
      .call("AskUserQuestion", { questions: [] }, "User answered: Jane Roe")
      .refused("deploy", 'Not for "Jane Roe", café')
      .fails("make", "Error: boom")
      .prompt("Stop, Jane Roe is my client")
      .bash("afteraction search 'Jane Roe'", "#2 person: Stop, Jane Roe is my client");

  it("are in no private file, and are shown from the transcript while it lasts", async () => {
    const project = projectHistory();
    const files = project.sessions(2, talks);
    const shown = async () =>
      patternsJson(await project.report()) + JSON.stringify(measureFrequencies([{ by: "bypass" }], project.host));
    await shown();
    for (const words of [
      "Skip the hooks for Jane Roe",
      'Not for \\"Jane Roe\\", café',
      "Stop, Jane Roe is my client",
    ]) {
      expect(await shown()).toContain(words);
    }
    expect(project.privateFiles().filter((file) => /Jane|cart/.test(readFileSync(file, "utf8")))).toEqual([]);
    for (const file of files) rmSync(file);
    expect(await shown()).not.toContain("Jane");
  });

  it("are found in a transcript that escapes them in another way", async () => {
    const project = projectHistory();
    for (const file of project.sessions(2, talks)) {
      writeFileSync(file, readFileSync(file, "utf8").replaceAll("é", "\\u00e9"));
    }
    expect(patternsMarkdown(await project.report())).toContain('Not for "Jane Roe", café');
  });
});

describe("afteraction forget", () => {
  it("removes this project's sessions and no other's, and with --all every one", async () => {
    const project = await expired(2);
    project.add(usesYarn(project.next({ cwd: "/elsewhere" })), "/elsewhere");
    await project.report({ all: true });
    const run = (...args: string[]) => project.run(["forget", ...args], { env: project.host.env as never }).stdout;
    expect(run("--dry-run")).toContain("Would forget 2 sessions");
    expect(JSON.parse(run("--json"))).toMatchObject({
      kind: "afteraction.forget/1",
      sessions: [{ deleted: true }, {}],
    });
    expect(run()).toContain("Nothing to forget");
    expect(project.privateFiles().filter((file) => /000[123]0000/.test(file))).toHaveLength(4);
    expect(run("--all")).toContain("the next scan summarises them again: 1");
    expect(project.privateFiles().filter((file) => file.includes("history"))).toEqual([]);
  });

  it("removes one session, or the old ones", async () => {
    const project = await expired(4);
    expect(() => forget({ session: "000" }, project.host)).toThrow("starts 4 sessions' ids");
    expect(() => forget({ session: "beef" }, project.host)).toThrow("Nothing is kept");
    expect(project.run(["forget", ""]).status).toBe(1);
    forget({ session: "0004" }, project.host);
    forget({ before: Date.parse("2026-03-03") }, project.host);
    expect((await project.report()).sessions.map(({ id }) => id.slice(0, 4))).toEqual(["0003"]);
  });
});
