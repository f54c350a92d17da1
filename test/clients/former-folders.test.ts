import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slugOf } from "../../lib/clients/claude/transcripts.ts";
import { withFormerFolders } from "../../lib/clients/known-projects.ts";
import { projectOf } from "../../lib/clients/project.ts";
import { transcriptsIn } from "../../lib/history/scope.ts";
import { rollout } from "../support/rollout.ts";
import { story } from "../support/story.ts";
import { workspace } from "../support/workspace.ts";

test.each([
  ["moved with its project", false, 1],
  ["refiled by itself from another project", true, 0],
])("a transcript that was %s", (_, originStays, found) => {
  const { host, home, project } = workspace();
  const [gone, projects] = [join(home, "old"), join(home, ".claude", "projects")];
  const told = story({ cwd: gone }).prompt("Go").bash("ls");
  told.save(join(projects, slugOf(project), `${told.id}.jsonl`));
  if (originStays) mkdirSync(join(projects, slugOf(gone)));
  expect(transcriptsIn({}, host)).toHaveLength(found);
  expect(withFormerFolders(projectOf(project), host).former).toHaveLength(found);
});

test.each([
  ["from before a move is the project's", { start: "2026-03-01" }, ["own", "stranger"]],
  ["from after the project was first used here is not", { start: "2026-03-09" }, ["own"]],
  ["that /cd refiled is not", { start: "2026-03-01", refiled: true }, ["own"]],
  ["whose folder has the same slug is not", { start: "2026-03-01", from: "a/b" }, ["own"]],
  ["is not while another project shares the slug", { start: "2026-03-01", twin: true }, ["own"]],
])("a transcript of a folder that is gone, %s", (_, facts, ids) => {
  const { start, from = "old", refiled, twin } = facts as Record<string, string>;
  const { host, home, project, add } = workspace("a-b");
  add(story({ id: "own", cwd: project, start: "2026-03-05" }).prompt("Go"));
  const stranger = story({ id: "stranger", cwd: join(home, from), start }).prompt("Go");
  add(refiled ? stranger.record({ type: "relocated", relocatedCwd: project }) : stranger);
  if (twin) {
    mkdirSync(join(home, "a", "b"), { recursive: true });
    add(story({ id: "twin", cwd: join(home, "a", "b"), start: "2026-03-05" }).prompt("Go"));
  }
  const found = transcriptsIn({}, host).map(({ id }) => id);
  expect(found.sort()).toEqual(ids);
});

test.each([
  ["git@git.example:dev/shop.git", false, 1],
  ["https://git.example/dev/shop", true, 0],
  ["https://git.example/dev/other", false, 0],
])("a Codex thread of %s, whose folder is there: %s", (repository_url, isThere, found) => {
  const { host, home, project } = workspace();
  mkdirSync(join(project, ".git"), { recursive: true });
  appendFileSync(join(project, ".git", "config"), '[remote "origin"]\n\turl = https://git.example/dev/shop.git\n');
  const cwd = join(home, "worktree");
  if (isThere) mkdirSync(cwd);
  rollout({ cwd, meta: { git: { repository_url } } })
    .prompt("Go")
    .save(join(home, ".codex"));
  expect(transcriptsIn({}, host)).toHaveLength(found);
});

test("Windows paths in either letter case are one project and one file", () => {
  expect(projectOf("c:\\work\\SHOP").root).toBe(projectOf("C:/Work/shop/").root);
  const session = story({ cwd: "c:\\Work\\shop" })
    .prompt("Go")
    .call("Read", { file_path: "C:\\work\\Shop\\src\\Cart.ts" })
    .call("Write", { file_path: "c:/work/shop/src/cart.ts", content: "" })
    .session();
  expect(session.cwd).toBe("C:\\Work\\shop");
  expect(session.main.calls.map(({ file }) => file)).toEqual(Array(2).fill("C:\\Work\\shop\\src\\Cart.ts"));
});
