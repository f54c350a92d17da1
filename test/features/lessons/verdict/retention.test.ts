import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { forget } from "../../../../lib/features/forget/forget.ts";
import { verdictReason } from "../../../../lib/features/lessons/verdict/markdown.ts";
import { reviewLessons } from "../../../../lib/features/lessons/verdict/review.ts";
import { patternReport } from "../../../../lib/features/patterns/report.ts";
import { upgradeCache } from "../../../../lib/history/upgrade.ts";
import { userCacheFolder } from "../../../../lib/util/private-files.ts";
import { projectHistory } from "../../../support/history.ts";
import type { Story } from "../../../support/story.ts";
import { ROOT, scratchFolder } from "../../../support/workspace.ts";
import { landLesson } from "../../guards/support.ts";

const YARN = { on: "command", program: "yarn" };
const relapse = (session: Story) => session.bash("yarn");
const keepsTheRule = (session: Story) => session.bash("npm ci");

/** The lesson lands on day 0. */
function project(watch: object = YARN) {
  const space = projectHistory();
  landLesson(space, "use-npm", { watch, before: { sessions: 6, chances: 6, failed: 6 } });
  const timeOf = (day: number) => Date.parse("2026-03-01T00:00:00Z") + day * 86_400_000;
  const hostOn = (day: number) => ({ ...space.host, now: timeOf(day) });
  return {
    ...space,
    timeOf,
    hostOn,
    work: (day: number, times: number, tell: (session: Story) => Story) =>
      Array.from({ length: times }, () => space.add(tell(space.next({ start: new Date(timeOf(day)).toISOString() })))),
    on: (day: number, cwd = space.project) => reviewLessons({ ...hostOn(day), cwd }).standings[0]!,
    expire: (files: string[]) => files.map((file) => rmSync(file)),
  };
}

describe("a verdict", () => {
  it("counts relapses that any scan saw, after their transcripts and the cache are gone and the project has moved", () => {
    const space = project();
    const files = space.work(1, 10, relapse);
    patternReport({}, space.hostOn(2));
    space.expire(files);
    space.work(31, 3, keepsTheRule);
    rmSync(userCacheFolder(space.host), { recursive: true });
    renameSync(space.project, `${space.project}2`);
    const standing = space.on(32, `${space.project}2`);
    expect(standing).toMatchObject({ verdict: { name: "not working" }, since: { chances: 13, failed: 10 } });
  });

  it("is not working across a stretch that no scan saw, until later sessions show it too", () => {
    const space = project();
    space.on(0);
    space.work(40, 3, keepsTheRule);
    expect(space.on(41).verdict).toMatchObject({ name: "too early", needed: 2 });
    expect(verdictReason(space.on(42))).toContain("may have been deleted unseen");
    space.work(43, 2, keepsTheRule);
    expect(space.on(44).verdict.name).toBe("working");
  });

  it("is not working on the first look at an old lesson, as in a teammate's clone", () => {
    const space = project();
    space.work(40, 3, keepsTheRule);
    expect(space.on(41).verdict.name).toBe("too early");
  });

  it.each([
    ["scans came often enough", 30, [20], "working"],
    ["transcripts are kept for long", 365, [], "working"],
    ["transcripts are kept for less than the time between scans", 7, [20], "too early"],
  ])("where %s", (_, cleanupPeriodDays, scans, verdict) => {
    const space = project();
    space.write(".claude/settings.json", JSON.stringify({ cleanupPeriodDays }));
    for (const day of scans) space.on(day);
    space.work(40, 3, keepsTheRule);
    expect(space.on(41).verdict.name).toBe(verdict);
  });

  it("does not improve when its relapses are forgotten", () => {
    const space = project();
    const files = space.work(1, 10, relapse);
    space.work(3, 3, keepsTheRule);
    space.on(4);
    space.expire(files);
    forget({ before: space.timeOf(2) }, space.hostOn(5));
    expect(space.on(6)).toMatchObject({ verdict: { name: "too early" }, since: { chances: 3, failed: 0 } });
  });

  it.each([
    ["deleted before the next scan", true, "too early"],
    ["still there", false, "working"],
  ])("where a forgotten session's transcript is %s", (_, isDeleted, verdict) => {
    const space = project();
    const files = space.work(1, 1, isDeleted ? relapse : keepsTheRule);
    space.work(3, 3, keepsTheRule);
    space.on(4);
    forget({}, space.hostOn(5));
    if (isDeleted) space.expire(files);
    for (const day of [6, 7]) expect(space.on(day).verdict.name).toBe(verdict);
    space.work(6.5, 3, keepsTheRule);
    expect(space.on(8).verdict.name).toBe("working");
  });

  it("is not working where the summaries of deleted sessions are damaged", () => {
    const space = project();
    const files = space.work(1, 4, relapse);
    patternReport({}, space.hostOn(2));
    space.expire(files);
    for (const file of space.privateFiles().filter((one) => one.endsWith(".summary"))) {
      writeFileSync(file, "");
      utimesSync(file, new Date(space.timeOf(2)), new Date(space.timeOf(2)));
    }
    space.work(0.5, 3, keepsTheRule);
    expect(space.on(3).verdict.name).toBe("too early");
    space.work(4, 3, keepsTheRule);
    expect(space.on(5).verdict.name).toBe("working");
  });

  it.each([
    ["a long failure, whose middle is not kept", 200, "too early"],
    ["a short one", 1, "not working"],
  ])("on a text in %s, after the transcript is gone", (_, lines, verdict) => {
    const space = project({ on: "failure", contains: "using the old lockfile" });
    const padding = "copying a file\n".repeat(lines);
    const output = `${padding}using the old lockfile\n${padding}Error: boom`;
    const files = space.work(1, 4, (session) => session.fails("./deploy", output));
    patternReport({}, space.hostOn(2));
    space.expire(files);
    space.work(0.5, 3, keepsTheRule);
    expect(space.on(3).verdict.name).toBe(verdict);
  });

  it("on output does not rest on the count of a session that went on afterwards", () => {
    const space = project({ on: "output", contains: "deprecated" });
    const sessions = [1, 2, 3].map(() => keepsTheRule(space.next()));
    for (const session of sessions) space.add(session);
    expect(space.on(4).verdict.name).toBe("working");
    const files = sessions.map((session) => space.add(session.bash("./deploy", "this is deprecated")));
    patternReport({}, space.hostOn(5));
    space.expire(files);
    expect(space.on(6).verdict.name).toBe("too early");
  });

  it("on output keeps what it counted, and takes no deleted session for a success that it could not check", () => {
    for (const [isCounted, verdict] of [
      [true, "not working"],
      [false, "too early"],
    ] as const) {
      const space = project({ on: "output", contains: "deprecated" });
      const files = space.work(1, 4, (session) => session.bash("./deploy", "this is deprecated"));
      if (isCounted) space.on(2);
      else patternReport({}, space.hostOn(2));
      space.expire(files);
      space.work(0.5, 3, keepsTheRule);
      expect(space.on(3).verdict.name).toBe(verdict);
    }
  });
});

describe("what version 0.1 left in the cache", () => {
  function legacy() {
    const space = project();
    const key = JSON.stringify([space.project, "use-npm", "2026-03-01T00:00:00Z", YARN]);
    const counts = { sessions: 1, chances: 1, failed: 0 };
    const sightings = [1, 2, 3].map((day) => ({ session: `gone-${day}`, startedAt: space.timeOf(day), counts }));
    const cache = userCacheFolder(space.host);
    const files = [`verdicts/${createHash("sha256").update(key).digest("hex").slice(0, 16)}`, "index/0a/b.digest"];
    for (const file of files.map((name) => join(cache, name))) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `-1234\n${JSON.stringify(sightings)}`);
      utimesSync(file, new Date(space.timeOf(25)), new Date(space.timeOf(25)));
    }
    space.work(45, 1, (session) => session.bash("ls"));
    return { ...space, cache };
  }

  it("is moved out by any command, in any project, and its index is removed", () => {
    const space = legacy();
    space.run(["doctor"], { cwd: space.home, env: { XDG_CACHE_HOME: dirname(space.cache) } });
    expect(readdirSync(space.cache)).not.toContain("index");
    rmSync(space.cache, { recursive: true });
    for (const day of [50, 51])
      expect(space.on(day)).toMatchObject({ verdict: { name: "working" }, since: { chances: 3 } });
  });

  it("is read where it lies until it can be moved", () => {
    expect(legacy().on(50).since.chances).toBe(3);
  });

  it("can be forgotten", () => {
    const space = legacy();
    upgradeCache(space.host);
    expect(forget({}, space.hostOn(50)).sessions).toHaveLength(3);
    expect(space.on(50).since.chances).toBe(0);
  });
});

describe("the hook at a session's start and end", () => {
  const runHook = (cwd: string, env: object) =>
    spawnSync("/bin/sh", [join(ROOT, "hooks", "filter.sh"), "end"], {
      cwd,
      env: { ...env },
      encoding: "utf8",
      input: "{}",
    });

  it("keeps the sessions of a project that has lessons, without a word", async () => {
    const space = project();
    const files = space.work(1, 2, relapse);
    mkdirSync(join(space.project, "src"));
    expect(runHook(join(space.project, "src"), space.host.env)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    const isDone = () => space.privateFiles().some((file) => /verdicts.*json$/.test(file));
    await vi.waitUntil(isDone, 25_000);
    space.expire(files);
    expect(space.on(2).verdict.name).toBe("not working");
  });

  it("starts Node only where some checkout of the project may have lessons", () => {
    const space = projectHistory();
    const [bin, worktree] = [scratchFolder(), join(space.home, "tree")];
    writeFileSync(join(bin, "node"), "#!/bin/sh\necho started\n", { mode: 0o755 });
    const startsIn = (cwd: string) => runHook(cwd, { ...space.env, PATH: `${bin}:${space.env.PATH}` }).stdout !== "";
    expect([space.project, space.home].filter(startsIn)).toEqual([]);
    landLesson(space, "use-npm", {});
    mkdirSync(worktree);
    writeFileSync(join(worktree, ".git"), "gitdir: ../shop/.git/worktrees/tree\n");
    expect([space.project, space.home, worktree].filter(startsIn)).toEqual([space.project, worktree]);
  });
});
