import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { SUMMARISER } from "../../lib/features/patterns/summariser.ts";
import { readHistory } from "../../lib/history/walk.ts";
import { projectHistory } from "../support/history.ts";

function machine() {
  const space = projectHistory();
  const at = (path: string) => join(space.home, path);
  const options = ["user.name=T", "user.email=t@example.com", "protocol.file.allow=always"].flatMap((one) => [
    "-c",
    one,
  ]);
  const git = (folder: string, line: string) =>
    execFileSync("git", [...options, ...line.split(" ")], { cwd: at(folder), env: space.env, stdio: "pipe" });
  git("", "init origin");
  git("origin", "commit --allow-empty -m first");
  return {
    at,
    git,
    work: (folder: string) => space.add(space.next({ cwd: at(folder) }).bash("ls"), at(folder)),
    /** The numbers of the sessions that the project has, as seen from a folder. */
    seenFrom: (folder: string) =>
      readHistory({}, { ...space.host, cwd: at(folder), now: Date.now() }, SUMMARISER).sessions.map(({ summary }) =>
        Number(summary.id.slice(0, 4)),
      ),
  };
}

describe("a project that is moved", () => {
  it.each(["origin", "plain"])("keeps its sessions, deleted or not, over two renames (%s)", (name) => {
    const { at, work, seenFrom } = machine();
    mkdirSync(at(name), { recursive: true });
    const [first] = [work(name), work(name)];
    seenFrom(name);
    rmSync(first);
    renameSync(at(name), at("second"));
    work("second");
    expect(seenFrom("second")).toEqual([1, 2, 3]);
    renameSync(at("second"), at("third"));
    expect(seenFrom("third")).toEqual([1, 2, 3]);
  });

  it("is not confused with a copy or a clone while it is there, and is followed to another disk", () => {
    const { at, git, work, seenFrom } = machine();
    work("origin");
    seenFrom("origin");
    cpSync(at("origin"), at("copy"), { recursive: true });
    git("", "clone origin clone");
    expect([seenFrom("copy"), seenFrom("clone")]).toEqual([[], []]);
    renameSync(at("origin"), at("renamed"));
    expect([seenFrom("renamed"), seenFrom("copy")]).toEqual([[1], []]);
    cpSync(at("renamed"), at("disk"), { recursive: true });
    rmSync(at("renamed"), { recursive: true });
    expect([seenFrom("disk"), seenFrom("clone")]).toEqual([[1], []]);
  });

  it("is followed to another disk after a rename, although its first place has been taken", () => {
    const { at, git, work, seenFrom } = machine();
    work("origin");
    seenFrom("origin");
    renameSync(at("origin"), at("renamed"));
    git("", "init origin");
    work("renamed");
    seenFrom("renamed");
    cpSync(at("renamed"), at("disk"), { recursive: true });
    rmSync(at("renamed"), { recursive: true });
    expect(seenFrom("disk")).toEqual([1, 2]);
  });

  it("does not take the later sessions of another project in its old place", () => {
    const space = projectHistory();
    space.session((session) => session.bash("ls"));
    readHistory({}, space.host, SUMMARISER);
    renameSync(space.project, `${space.project}2`);
    mkdirSync(join(space.project, ".git"), { recursive: true });
    space.add(space.next({ start: new Date(Date.now() + 60_000).toISOString() }).bash("ls"));
    expect(readHistory({}, { ...space.host, cwd: `${space.project}2` }, SUMMARISER).sessions).toHaveLength(1);
  });

  it("keeps the sessions of a worktree that the move left pointing nowhere", () => {
    const { at, git, work, seenFrom } = machine();
    git("origin", "worktree add ../tree");
    work("tree");
    renameSync(at("origin"), at("renamed"));
    expect(seenFrom("renamed")).toEqual([1]);
  });
});

describe("a project is the same from each checkout, also after one is removed", () => {
  type Machine = ReturnType<typeof machine>;
  it.each<[string, string, (made: Machine) => unknown]>([
    ["a plain clone", "main", ({ git }) => git("", "clone origin main")],
    ["a separate git directory", "main", ({ git }) => git("", "clone --separate-git-dir store origin main")],
    ["a submodule", "top/main", ({ git }) => [git("", "clone origin top"), git("top", "submodule add ../origin main")]],
    [
      "a bare repository",
      "main",
      ({ git }) => [git("", "clone --bare origin shop.git"), git("shop.git", "worktree add ../main")],
    ],
    [
      "a bare repository behind a relative .git file",
      "top",
      ({ git, at }) => [git("", "clone --bare origin top/.bare"), writeFileSync(at("top/.git"), "gitdir: ./.bare\n")],
    ],
  ])("in %s", (_, main, layOut) => {
    const made = machine();
    const { at, git, work, seenFrom } = made;
    layOut(made);
    git(main, `worktree add ${at("one")}`);
    git(main, `worktree add ${at("two")}`);
    for (const folder of [main, "one", "two", "origin"]) work(folder);
    for (const folder of ["one", main]) expect(seenFrom(folder)).toEqual([1, 2, 3]);
    git(main, `worktree remove ${at("two")}`);
    for (const folder of ["one", main]) expect(seenFrom(folder)).toEqual([1, 2, 3]);
  });
});
