import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { slugOf } from "../../lib/clients/claude/transcripts.ts";
import { homesOf, hostOfSession } from "../../lib/clients/homes.ts";
import { resolveTarget } from "../../lib/clients/target.ts";
import { SUMMARISER } from "../../lib/features/patterns/summariser.ts";
import { countDeleted } from "../../lib/history/deleted.ts";
import { coverageOf, readHistory } from "../../lib/history/walk.ts";
import { instructionsOf } from "../../lib/instructions/loaded.ts";
import { writeChecked } from "../../lib/util/checked-file.ts";
import { configFile } from "../../lib/util/config.ts";
import { projectHistory } from "../support/history.ts";
import { rollout } from "../support/rollout.ts";

const DAY_MS = 86_400_000;

/** One session in the home in force, and a later one in `~/work`, which the config file names. */
function accounts() {
  const space = projectHistory();
  const work = join(space.home, "work");
  const own = space.session((opened) => opened.bash("ls"));
  const told = space.next().bash("pwd");
  const other = told.save(join(work, "projects", slugOf(space.project), `${told.id}.jsonl`));
  const configure = (text: string) => {
    mkdirSync(dirname(configFile(space.host)), { recursive: true });
    writeFileSync(configFile(space.host), text);
  };
  configure("homes:\n  claude: [~/work]\n");
  const walk = (day = 0) => readHistory({}, { ...space.host, now: space.host.now + day * DAY_MS }, SUMMARISER);
  const seen = () => {
    const { sessions, leftOut } = walk();
    const summaries = sessions.map(({ summary }) => summary);
    const { deleted = 0, warnings } = coverageOf(summaries, 0, 0, leftOut);
    expect(
      countDeleted(
        {},
        space.host,
        summaries.filter(({ deleted }) => !deleted),
      ),
    ).toBe(deleted);
    return { sessions: sessions.length, deleted, warnings: warnings.join(" ") };
  };
  return { ...space, work, own, other, otherId: told.id, configure, walk, seen };
}

describe("further homes", () => {
  it("are read for history, for an id and for --last", () => {
    const space = accounts();
    expect(space.seen()).toEqual({ sessions: 2, deleted: 0, warnings: "" });
    expect(resolveTarget("0002", space.host).session.file).toBe(space.other);
    expect(resolveTarget(undefined, space.host).session.file).toBe(space.other);

    const thread = rollout({ cwd: space.project, start: "2026-03-09T10:00:00Z" }).prompt("Go").exec("ls");
    thread.save(join(space.home, "second"));
    space.configure("homes:\r\n  claude: ~/work\r\n  codex: ~/second/\r\n");
    expect(space.seen().sessions).toBe(3);
    expect(resolveTarget(undefined, space.host).session.id).toBe(thread.id);
  });

  it("count a folder once, through a link too, and a copied session once", () => {
    const space = accounts();
    symlinkSync(space.work, join(space.home, "link"));
    cpSync(join(space.config, "projects"), join(space.work, "projects"), { recursive: true });
    space.configure("homes:\n  claude: [~/work, ~/work/, ~/link, ~/.claude]\n");
    expect(homesOf(space.host).filter(({ agent }) => agent.id === "claude")).toHaveLength(2);
    expect(space.seen()).toMatchObject({ sessions: 2, deleted: 0 });
    expect(resolveTarget("0001", space.host).session.turns).toHaveLength(1);
    rmSync(join(space.work, "projects"), { recursive: true });
    mkdirSync(join(space.work, "projects"));
    expect(space.seen()).toMatchObject({ sessions: 2, deleted: 1 });
  });

  it("go on counting while unmounted, and are called missing and not deleted", () => {
    const space = accounts();
    space.seen();
    renameSync(space.work, `${space.work}-disk`);
    mkdirSync(space.work);
    const away = space.seen();
    expect(away).toMatchObject({ sessions: 2, deleted: 0 });
    expect(away.warnings).toContain(`names ${space.work} under homes, but no folder of sessions is there`);
    expect(away.warnings).toContain("while their folder is not there: 1 session");
    renameSync(`${space.work}-disk`, space.work);
    expect(space.seen()).toEqual({ sessions: 2, deleted: 0, warnings: "" });
  });

  it("stop counting once off the list, even as their transcripts expire, until they are named again", () => {
    const space = accounts();
    space.seen();
    space.configure("");
    expect(space.seen()).toEqual({ sessions: 1, deleted: 0, warnings: "" });
    rmSync(space.other);
    expect(space.seen()).toEqual({ sessions: 1, deleted: 0, warnings: "" });
    expect([...space.walk().setAside]).toEqual([space.otherId]);
    space.configure("homes: { claude: ~/work }");
    expect(space.seen()).toMatchObject({ sessions: 2, deleted: 1 });
  });

  it("each have their own retention, and a scan while one is away does not cover it", () => {
    const space = accounts();
    writeFileSync(join(space.config, "settings.json"), '{"cleanupPeriodDays": 3650}');
    writeFileSync(join(space.work, "settings.json"), '{"cleanupPeriodDays": 5}');
    utimesSync(space.own, 1, 1);
    utimesSync(space.other, new Date(space.host.now + 9 * DAY_MS), new Date(space.host.now + 9 * DAY_MS));
    const first = space.walk().unseen;
    expect(first?.until).toBe(space.host.now - 5 * DAY_MS);
    expect(space.walk(4).unseen).toEqual(first);
    renameSync(space.work, `${space.work}-disk`);
    for (const day of [8, 12]) expect(space.walk(day).unseen).toEqual(first);
    renameSync(`${space.work}-disk`, space.work);
    expect(space.walk(13).unseen?.until).toBe(space.host.now + 8 * DAY_MS);
  });

  it("give a session the instructions of its own account", () => {
    const space = accounts();
    for (const home of [space.config, space.work]) writeFileSync(join(home, "CLAUDE.md"), "Be brief.\n");
    const loaded = (file: string) =>
      instructionsOf(hostOfSession({ file }, space.host)).files.flatMap((one) =>
        one.scope === "user" ? one.file : [],
      );
    expect(loaded(space.other)).toEqual([join(space.work, "CLAUDE.md")]);
    expect(loaded(space.own)).toEqual([join(space.config, "CLAUDE.md")]);
  });

  it.each([
    ["homes: { claude: [work] }", 'has "work", which must be a full path'],
    ["homes: { cursor: [~/work] }", '"cursor" is not known (homes takes claude and codex)'],
    ["homes: [~/work]", "homes must list folders under each client's name"],
    ["homes: { claude: 3 }", "homes > claude must be a folder or a list of folders"],
  ])("refuse %s", (text, why) => {
    const space = accounts();
    space.configure(text);
    expect(() => space.walk()).toThrow(why);
  });

  it("are reported by sessions and export, with the threads that are left out", () => {
    const space = accounts();
    space.configure("homes: { claude: [~/work, ~/typo] }");
    const source = { subagent: { thread_spawn: { parent_thread_id: "elsewhere" } } };
    rollout({ cwd: space.project, meta: { source } }).prompt("Go").save(space.env.CODEX_HOME);
    const listed = JSON.parse(space.run(["sessions", "--json"]).stdout);
    expect(listed.sessions).toHaveLength(2);
    expect(listed.left_out.missing_homes).toEqual([join(space.home, "typo")]);
    expect(space.run(["export"]).stderr).toMatch(/2 calls from 2 transcripts.*1 unread thread.*typo under homes/);
  });

  it("are listed by doctor, each with its retention", () => {
    const space = accounts();
    space.configure("homes: { claude: [~/work, ~/typo] }");
    writeFileSync(join(space.work, "settings.json"), '{"cleanupPeriodDays": 5}');
    const { stdout } = space.run(["doctor"]);
    expect(stdout).toMatch(/Searched: .*\.claude.projects.*work.projects.*typo.projects` \(not there\)/);
    expect(stdout).toMatch(/^- The config file names .*typo under homes/m);
    expect(stdout).toMatch(/in `.*work` 5 days after[\s\S]*in `.*\.claude` 30 days after/);
  });
});

describe("the current session", () => {
  function nested() {
    const space = projectHistory();
    const thread = rollout({ cwd: space.project, start: "2026-03-01T09:00:00Z" }).prompt("Go").exec("ls");
    const outer = space.next().bash("make");
    const chosen = (env: object) => {
      const { chosen, session } = resolveTarget(undefined, { ...space.host, env: { ...space.host.env, ...env } });
      return `${chosen} ${session.client}`;
    };
    return { ...space, thread, outer, chosen, both: { CODEX_THREAD_ID: thread.id, CLAUDE_CODE_SESSION_ID: outer.id } };
  }

  it("is Codex's thread, also for its subagent", () => {
    const { add, env, project, thread, outer, chosen } = nested();
    add(outer);
    thread.save(env.CODEX_HOME);
    expect(chosen({ CODEX_THREAD_ID: thread.id })).toBe("current codex");
    const source = { subagent: { thread_spawn: { parent_thread_id: thread.id } } };
    const child = rollout({ cwd: project, start: "2026-03-01T09:05:00Z", meta: { source } });
    child.prompt("Help").exec("pwd").save(env.CODEX_HOME);
    const host = { ...nested().host, env: { ...env, CODEX_THREAD_ID: child.id } };
    expect(resolveTarget(undefined, host).session.id).toBe(thread.id);
  });

  it("is, of two clients, the one that waits for afteraction, else the last to write", () => {
    const { add, env, thread, outer, chosen, both } = nested();
    add(outer);
    expect(chosen(both)).toBe("latest claude");
    thread.save(env.CODEX_HOME);
    expect(chosen(both)).toBe("current claude");
    thread.begin("exec_command", { cmd: "afteraction backtrack --last" }).save(env.CODEX_HOME);
    expect(chosen(both)).toBe("current codex");
  });
});

it("makes an older version's summary again while its transcript exists, with the facts that it lacked", () => {
  const space = projectHistory();
  space.session((opened) => opened.bash("ls"));
  const typed = () => readHistory({}, space.host, SUMMARISER).sessions[0]?.summary.typed;
  const expected = typed();
  expect(expected).toHaveLength(1);
  const file = space.privateFiles().find((name) => name.endsWith(".summary"))!;
  const stored = () => JSON.parse(readFileSync(file, "utf8").replace(/^.*\n/, ""));
  writeChecked(file, "an older version", JSON.stringify({ ...stored(), typed: undefined }));
  expect(typed()).toEqual(expected);
  expect(stored().typed).toEqual(expected);
});
