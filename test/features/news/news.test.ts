import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { projectOf } from "../../../lib/clients/project.ts";
import { isWatchedStart } from "../../../lib/clients/session-start.ts";
import { forget } from "../../../lib/features/forget/forget.ts";
import { notePatternsRun } from "../../../lib/features/news/follow.ts";
import { gatherNews } from "../../../lib/features/news/gather.ts";
import { waitingNews } from "../../../lib/features/news/stored.ts";
import { takeNews } from "../../../lib/features/news/tell.ts";
import { updateMemory } from "../../../lib/features/said/memory.ts";
import { configFile } from "../../../lib/util/config.ts";
import { story } from "../../support/story.ts";
import { ROOT, workspace } from "../../support/workspace.ts";
import { landLesson } from "../guards/support.ts";

const START = { hook_event_name: "SessionStart", source: "startup", session_id: "one" };
const TERMINAL = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ID: "one" };

function shop() {
  const space = workspace();
  const project = projectOf(space.project);
  const on = (day: number) => ({ ...space.host, now: Date.parse("2026-03-01") + day * 86_400_000 });
  let sessions = 0;
  return {
    ...space,
    found: project,
    lesson: (id: string, program = "yarn") =>
      landLesson(space, id, { watch: { on: "command", program }, before: { sessions: 6, chances: 6, failed: 6 } }),
    work(times: number, command: string) {
      for (let made = 0; made < times; made++) {
        const start = `2026-03-02T${String(sessions++).padStart(2, "0")}:00:00Z`;
        space.add(story({ id: randomUUID(), cwd: space.project, start }).prompt(`Task ${sessions}`).bash(command));
      }
    },
    configure(text: string) {
      mkdirSync(dirname(configFile(space.host)), { recursive: true });
      writeFileSync(configFile(space.host), text);
    },
    gather: (day = 3) => gatherNews(project, on(day)),
    take: (day = 3) => takeNews(project, on(day)),
    start(day: number) {
      this.gather(day);
      return this.take(day);
    },
  };
}

describe("the weekly line", () => {
  it("says that a lesson is broken, once, and nothing while it is too early", () => {
    const space = shop();
    space.lesson("use-npm");
    space.work(1, "yarn add left-pad");
    expect(space.start(3)).toBeUndefined();
    space.work(1, "yarn add right-pad");
    expect(space.start(3)).toBe(
      "afteraction: lesson use-npm is not working (the problem came up in 2 of 2 sessions since, 6 of 6 before). See /lessons.",
    );
    space.work(1, "yarn add pad");
    expect(space.start(20)).toBeUndefined();
  });

  it("does not tell of sessions that were forgotten since", () => {
    const space = shop();
    space.lesson("use-npm");
    space.work(2, "yarn add left-pad");
    space.gather();
    expect(waitingNews(space.found, space.host)).toHaveLength(1);
    forget({}, space.host);
    expect(space.take()).toBeUndefined();
  });

  it("puts what is broken first, and leaves the rest for a week later", () => {
    const space = shop();
    space.lesson("a-no-bun", "bun");
    space.lesson("use-npm");
    space.work(10, "yarn add left-pad");
    expect(space.start(3)).toMatch(
      /use-npm is not working .*; lesson a-no-bun is working .*0 of 10.* See \/lessons\.$/,
    );
    expect(space.start(9.9)).toBeUndefined();
    expect(space.start(10)).toBe("afteraction: 10 sessions are unread. See /patterns.");
  });

  it("speaks of unread sessions again only after they were sorted once more", () => {
    const space = shop();
    space.work(9, "ls");
    expect(space.start(3)).toBeUndefined();
    space.work(1, "ls");
    expect(space.start(3)).toContain("10 sessions");
    space.work(2, "ls");
    expect(space.start(11)).toBeUndefined();
    updateMemory(space.found, space.host, (memory) => ({ ...memory, round: 1 }));
    expect(space.start(12)).toContain("12 sessions");
  });

  it("drops what a removed lesson or a run of /patterns has outdated", () => {
    const space = shop();
    const file = space.lesson("use-npm");
    space.work(10, "yarn add left-pad");
    space.gather();
    rmSync(file);
    expect(space.take()).toBeUndefined();
    space.gather();
    notePatternsRun(space.found, space.host);
    expect(space.take()).toBeUndefined();
  });

  it("is silenced by the setting, also when news already waits", () => {
    const space = shop();
    space.work(10, "ls");
    space.gather();
    space.configure("news: false\n");
    expect(space.take()).toBeUndefined();
    space.gather();
    expect(waitingNews(space.found, space.host)).toEqual([]);
    space.configure("news: true\n");
    expect(space.start(3)).toContain("unread");
  });

  it("holds no secret from a lesson's name", () => {
    const space = shop();
    const secret = `xoxb-${"1234567890-".repeat(2)}abcdefghijklmnop`;
    space.lesson(secret);
    space.work(2, "yarn add left-pad");
    const line = space.start(3);
    expect(line).toContain("is not working");
    expect(line).not.toContain("abcdefghijklmnop");
  });

  it.each([
    [true, {}, {}],
    [false, { source: "resume" }, {}],
    [false, { source: "compact" }, {}],
    [false, { hook_event_name: "SessionEnd" }, {}],
    [false, {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }],
    [false, {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" }],
    [false, { session_id: "a client inside it" }, {}],
  ])("is %s to be seen at %o with %o", (seen, payload, env) => {
    const host = { ...workspace().host, env: { ...TERMINAL, ...env } };
    expect(isWatchedStart(JSON.stringify({ ...START, ...payload }), host)).toBe(seen);
  });

  it("comes through the hook where /patterns was run and no lesson is", async () => {
    const space = shop();
    space.work(10, "ls");
    notePatternsRun(space.found, space.host);
    const options = { cwd: dirname(space.write("src/a", "")), env: { ...space.env, ...TERMINAL } };
    const start = () =>
      `${spawnSync("sh", [join(ROOT, "hooks", "filter.sh"), "start"], { ...options, input: JSON.stringify(START) }).stdout}`;
    expect(start()).toBe("");
    await vi.waitUntil(() => waitingNews(space.found, space.host).length > 0, 60_000);
    expect(JSON.parse(start())).toEqual({ systemMessage: "afteraction: 10 sessions are unread. See /patterns." });
  });
});
