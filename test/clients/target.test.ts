import {
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { readSession, transcriptsOf } from "../../lib/clients/catalog.ts";
import { slugOf } from "../../lib/clients/claude/transcripts.ts";
import { projectOf } from "../../lib/clients/project.ts";
import { resolveTarget } from "../../lib/clients/target.ts";
import { checksumOf } from "../../lib/util/hash.ts";
import { recording } from "../support/recordings.ts";
import { rollout } from "../support/rollout.ts";
import { story } from "../support/story.ts";
import { ROOT, type Workspace, workspace } from "../support/workspace.ts";

const worked = (id: string, cwd: string, day = 2) =>
  story({ id, cwd, start: `2026-03-0${day}T10:00:00Z` })
    .prompt("Go")
    .bash("ls");
const idsOf = ({ host }: Workspace, folder: string) =>
  [...transcriptsOf(host, projectOf(folder))].map(({ id }) => id).sort();

describe("--last", () => {
  it("is the current session when it holds work", () => {
    const { add, host, project } = workspace();
    add(worked("current", project, 1));
    add(worked("current-but-longer", project, 5).bash("pwd"));
    host.env.CLAUDE_CODE_SESSION_ID = "current";
    expect(resolveTarget(undefined, host)).toMatchObject({ chosen: "current", session: { id: "current" } });
  });

  it("passes over sessions that hold only talk or calls to afteraction", () => {
    const { add, host, project } = workspace();
    add(worked("earlier", project, 1));
    add(story({ id: "talk", cwd: project }).prompt("Hello").say("Hello"));
    add(story({ id: "current", cwd: project }).prompt("Look back").bash("afteraction backtrack --last"));
    host.env.CLAUDE_CODE_SESSION_ID = "current";
    expect(resolveTarget(undefined, host)).toMatchObject({ chosen: "latest", session: { id: "earlier" } });
  });

  it("goes by the last record, not by when a file was touched", () => {
    const { add, host, project } = workspace();
    const day = (number: number) => new Date(`2026-03-0${number}T12:00:00Z`);
    utimesSync(add(worked("later", project, 5)), day(5), day(5));
    utimesSync(add(worked("touched", project, 1)), day(9), day(9));
    expect(resolveTarget(undefined, host).session.id).toBe("later");
  });

  it("spans both clients, and is never a subagent's thread", () => {
    const { add, host, project, env } = workspace();
    const codex = (start: string, meta = {}) => rollout({ cwd: project, start, meta }).prompt("Go").exec("ls");
    add(worked("claude", project, 2));
    const session = codex("2026-03-03T10:00:00Z");
    session.save(env.CODEX_HOME);
    codex("2026-03-04T10:00:00Z", { source: { subagent: "review" } }).save(env.CODEX_HOME);
    expect(resolveTarget(undefined, host).session.id).toBe(session.id);
    add(worked("claude-again", project, 5));
    expect(resolveTarget(undefined, host).session.id).toBe("claude-again");
  });

  it("says when it passed over a session that it could not understand", () => {
    const { add, host, project } = workspace();
    add(worked("earlier", project, 1));
    add(story({ id: "newer", cwd: project }).prompt("Go").record({ type: "reply-v2" }));
    expect(resolveTarget(undefined, host).session.coverage.warnings).toEqual([expect.stringContaining("was skipped")]);
  });

  it("says where it looked when there is none", () => {
    const { add, host, config, env, home } = workspace();
    add(worked("elsewhere", join(home, "other")), join(home, "other"));
    for (const part of [join(config, "projects"), env.CODEX_HOME, "sessions --all"]) {
      expect(() => resolveTarget(undefined, host)).toThrow(part);
    }
  });
});

describe("an id", () => {
  it("is found by a unique prefix in any project, and in full beside a longer one", () => {
    const { add, host } = workspace();
    for (const id of ["ab1", "ab12", "cd3"]) add(worked(id, "/srv/other"), "/srv/other");
    expect(["cd", "ab1", "CD"].map((target) => resolveTarget(target, host).session.id)).toEqual(["cd3", "ab1", "cd3"]);
  });

  it("lists the candidates when it is ambiguous", () => {
    const { add, host } = workspace();
    for (const id of ["ab1", "ab2"]) add(worked(id, `/srv/${id}`));
    expect(() => resolveTarget("ab", host)).toThrow(/starts 2 sessions' ids.*ab1 {2}2026-03-02 10:00 {2}\/srv\/ab1/s);
  });

  it("says where it looked when nothing has it", () => {
    const { host, config } = workspace();
    expect(() => resolveTarget("ab", host)).toThrow(`No session's id starts with "ab" in ${config}`);
  });

  it("is found in a file with another name", () => {
    const { add, host, project } = workspace();
    const file = add(worked("ab1", project));
    renameSync(file, join(dirname(file), "bad day.jsonl"));
    expect(resolveTarget("ab", host).session.id).toBe("ab1");
  });

  it("means the fuller of two copies, which are listed as one", () => {
    const space = workspace();
    space.add(worked("ab1", space.project).bash("pwd"), join(space.project, ".claude/worktrees/fix"));
    space.add(worked("ab1", space.project));
    expect(resolveTarget("ab", space.host).session.main.calls).toHaveLength(2);
    expect(idsOf(space, space.project)).toEqual(["ab1"]);
  });

  it("means a Codex session and not the subagent whose id begins alike", () => {
    const { host, env } = workspace();
    const parent = rollout().prompt("Go");
    const child = rollout({ start: "2026-03-02T10:00:01Z", meta: { source: { subagent: "review" } } }).prompt("Review");
    for (const thread of [parent, child]) thread.save(env.CODEX_HOME);
    expect(child.id.slice(0, 8)).toBe(parent.id.slice(0, 8));
    expect(resolveTarget(parent.id.slice(0, 8), host).session.id).toBe(parent.id);
    expect(resolveTarget(child.id, host).session.id).toBe(child.id);
  });

  it("is found archived and compressed", () => {
    const { host, env } = workspace();
    const archive = join(env.CODEX_HOME, "archived_sessions");
    mkdirSync(archive, { recursive: true });
    copyFileSync(
      join(ROOT, "test/fixtures/compressed/c-patch-failure-code.jsonl.zst"),
      join(archive, `${basename(recording("codex", "c-patch-failure-code").file)}.zst`),
    );
    expect(resolveTarget("01a2ac46", host).session.main.calls).toHaveLength(5);
  });
});

it("takes a path from the working folder or from ~", () => {
  const { host, project } = workspace("my shop ü");
  worked("ab1", project).save(join(project, "kept"));
  for (const path of ["kept", "./kept", "~/my shop ü/kept"]) expect(resolveTarget(path, host).session.id).toBe("ab1");
  expect(() => resolveTarget(".", host)).toThrow("is a folder");
  expect(() => resolveTarget("gone.jsonl", host)).toThrow("There is no file");
});

describe("a project", () => {
  it("names its folders as the client does", () => {
    for (const file of recording("claude", "p1-paths").files) {
      const slug = slugOf(readSession(file).cwd!);
      const folder = basename(dirname(file));
      if (folder === "long-slug") expect([slug.length, slug.slice(-15)]).toEqual([207, "folder-n-8cqpi2"]);
      else expect(slug).toBe(folder);
    }
  });

  it("is told from another whose folder has the same slug, or one that starts with it", () => {
    const space = workspace("a-b");
    for (const [id, name] of Object.entries({ mine: "a-b", same: "a/b", longer: "a-b-c" })) {
      const folder = join(space.home, name);
      mkdirSync(folder, { recursive: true });
      space.add(worked(id, folder), folder);
    }
    expect(idsOf(space, space.project)).toEqual(["mine"]);
  });

  it("takes in subfolders, present or gone, but not a repository inside it", () => {
    const space = workspace("café 🛒");
    space.write("src/a.js", "");
    space.write("vendor/lib/.git/HEAD", "");
    for (const name of ["src", "gone", "vendor/lib"]) {
      space.add(worked(basename(name), join(space.project, name)), join(space.project, name));
    }
    expect(idsOf(space, join(space.project, "src"))).toEqual(["gone", "src"]);
  });

  it("takes in its worktrees, from either side and through a link", () => {
    const space = workspace();
    const tree = join(space.home, "feature");
    mkdirSync(tree);
    writeFileSync(join(tree, ".git"), `gitdir: ${join(space.project, ".git/worktrees/feature")}\n`);
    space.write(".git/worktrees/feature/commondir", "../..\n");
    space.write(".git/worktrees/feature/gitdir", `${join(tree, ".git")}\n`);
    symlinkSync(space.project, join(space.home, "link"));
    space.add(worked("main", space.project));
    space.add(worked("tree", tree), tree);
    for (const folder of [space.project, tree, join(space.home, "link")]) {
      expect(idsOf(space, folder)).toEqual(["main", "tree"]);
    }
  });

  it("takes in a worktree that is gone by its record, although a file beside it names no folder", () => {
    const space = workspace();
    const told = worked("tree", "/gone/fix");
    told.records.unshift({ type: "worktree-state", worktreeSession: { originalCwd: space.project } });
    writeFileSync(join(dirname(space.add(told, "/gone/fix")), "empty.jsonl"), "");
    space.add(worked("stranger", "/gone/other"), "/gone/other");
    expect(idsOf(space, space.project)).toEqual(["tree"]);
  });
});

describe("what is kept of other projects' folders", () => {
  const inGoneWorktree = ({ project }: Workspace) => {
    const told = worked("tree", "/gone/fix");
    told.records.unshift({ type: "worktree-state", worktreeSession: { originalCwd: project } });
    return told;
  };
  const keptFile = ({ env, config }: Workspace) =>
    join(env.XDG_CACHE_HOME, "afteraction", `start-folders-${checksumOf(join(config, "projects"))}`);

  it("is private, and is not written again while nothing changes", () => {
    const space = workspace();
    space.add(inGoneWorktree(space), "/gone/fix");
    idsOf(space, space.project);
    const first = statSync(keptFile(space));
    expect(idsOf(space, space.project)).toEqual(["tree"]);
    expect(statSync(keptFile(space))).toMatchObject({ ino: first.ino, ctimeMs: first.ctimeMs });
    expect(first.mode & 0o077).toBe(0);
  });

  it("gives way when a folder's files change", async () => {
    const space = workspace();
    const stranger = space.add(worked("stranger", "/gone/fix"), "/gone/fix");
    expect(idsOf(space, space.project)).toEqual([]);
    // A file system's clock moves in steps.
    await setTimeout(30);
    rmSync(stranger);
    space.add(inGoneWorktree(space), "/gone/fix");
    expect(idsOf(space, space.project)).toEqual(["tree"]);
  });

  it("does not hide a file that names its folder only later", () => {
    const space = workspace();
    writeFileSync(space.add(inGoneWorktree(space), "/gone/fix"), "");
    expect(idsOf(space, space.project)).toEqual([]);
    space.add(inGoneWorktree(space), "/gone/fix");
    expect(idsOf(space, space.project)).toEqual(["tree"]);
  });

  it("changes nothing when it is damaged", () => {
    const space = workspace();
    space.add(inGoneWorktree(space), "/gone/fix");
    idsOf(space, space.project);
    writeFileSync(keptFile(space), readFileSync(keptFile(space), "utf8").replaceAll("shop", "ship"));
    expect(idsOf(space, space.project)).toEqual(["tree"]);
  });

  it("forgets a project whose transcripts are deleted", () => {
    const space = workspace();
    const file = space.add(worked("stranger", "/gone/secret-plan"), "/gone/secret-plan");
    idsOf(space, space.project);
    expect(readFileSync(keptFile(space), "utf8")).toContain("secret-plan");
    rmSync(dirname(file), { recursive: true });
    idsOf(space, space.project);
    expect(readFileSync(keptFile(space), "utf8")).not.toContain("secret-plan");
  });
});

it("lists hundreds of transcripts once each, the most recently written first", () => {
  const { add, host, project } = workspace();
  const times = Array.from({ length: 560 }, (_, index) => 1 + ((index * 37) % 90));
  for (const [index, time] of times.entries()) utimesSync(add(worked(`s${index}`, project)), time, time);
  const listed = [...transcriptsOf(host, projectOf(project))];
  expect(listed.map(({ modifiedAt }) => modifiedAt / 1000)).toEqual(times.toSorted((a, b) => b - a));
  expect(new Set(listed.map(({ id }) => id)).size).toBe(times.length);
});

it("lists the fuller of two copies, although hundreds of transcripts were written between them", () => {
  const { add, host, project } = workspace();
  const fuller = add(worked("moved", join(project, "sub")).bash("pwd"));
  utimesSync(fuller, 1, 1);
  for (let index = 0; index < 260; index++) add(worked(`s${index}`, project, 2));
  add(worked("moved", project, 5));
  const copies = [...transcriptsOf(host, projectOf(project))].filter(({ id }) => id === "moved");
  expect(copies.map(({ file }) => file)).toEqual([fuller]);
});
