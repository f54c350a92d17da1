import { mkdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import { transcriptsOf } from "../../../lib/clients/catalog.ts";
import { codex } from "../../../lib/clients/codex/client.ts";
import { namesUnder } from "../../../lib/clients/codex/rollouts.ts";
import { withoutOtherProjects } from "../../../lib/clients/codex/transcripts.ts";
import { projectOf } from "../../../lib/clients/project.ts";
import { transcriptsWithPrefix } from "../../../lib/clients/target.ts";
import { checksumOf } from "../../../lib/util/hash.ts";
import { rollout } from "../../support/rollout.ts";
import { workspace } from "../../support/workspace.ts";

/** A file system's clock moves in steps. */
const nextTick = () => setTimeout(30);

function history() {
  const { env, host, project } = workspace();
  let minute = 10;
  const add = (cwd: string) =>
    rollout({ cwd, start: `2026-03-02T10:${minute++}:00Z` })
      .prompt("Go")
      .save(env.CODEX_HOME);
  return {
    host,
    project,
    add,
    own: add(project),
    stranger: add("/gone/secret-plan"),
    kept: join(env.XDG_CACHE_HOME, "afteraction", `codex-start-folders-${checksumOf(env.CODEX_HOME)}`),
    listed: (folder = project) => codex.list(host, { project: projectOf(folder) }).map(({ file }) => file),
  };
}

it("lists each project's own rollouts from one private answer, which is not written again", () => {
  const { own, stranger, kept, listed } = history();
  expect(listed()).toEqual([own]);
  const first = statSync(kept);
  expect([listed(), listed("/gone/secret-plan")]).toEqual([[own], [stranger]]);
  expect(statSync(kept)).toMatchObject({ ino: first.ino, ctimeMs: first.ctimeMs });
  expect(first.mode & 0o077).toBe(0);
});

it("keeps a new rollout, even where its folder shows no change", () => {
  const { host, project, listed } = history();
  listed();
  const names = namesUnder(codex.folders(host));
  // In the place of the stranger's.
  for (const inFolder of names.values()) inFolder[1] = "new.jsonl";
  const [left] = withoutOtherProjects(names, host, projectOf(project)).values();
  expect(left).toEqual([expect.stringContaining("T10-10"), "new.jsonl"]);
});

it("does not hide a rollout that names its folder only later", () => {
  const { add, project, own, listed } = history();
  const late = add(project);
  const text = readFileSync(late);
  writeFileSync(late, "");
  listed();
  writeFileSync(late, text);
  expect(listed()).toEqual([own, late]);
});

it("follows a rollout that was replaced to name another folder", async () => {
  const { project, own, stranger, listed } = history();
  listed();
  await nextTick();
  writeFileSync(`${stranger}.new`, readFileSync(stranger, "utf8").replaceAll("/gone/secret-plan", project));
  renameSync(`${stranger}.new`, stranger);
  expect(listed()).toEqual([own, stranger]);
});

it("forgets a deleted rollout", async () => {
  const { stranger, kept, listed } = history();
  listed();
  expect(readFileSync(kept, "utf8")).toContain("secret-plan");
  await nextTick();
  rmSync(stranger);
  listed();
  expect(readFileSync(kept, "utf8")).not.toContain("secret-plan");
});

it("gives the same when the answer is damaged or cannot be kept", () => {
  const { host, own, kept, listed } = history();
  listed();
  writeFileSync(kept, readFileSync(kept, "utf8").replaceAll("shop", "ship"));
  expect(listed()).toEqual([own]);
  host.env.XDG_CACHE_HOME = own;
  expect(listed()).toEqual([own]);
});

it("lists only the plain form of a rollout that is being compressed, and no stray file", () => {
  const { own, listed } = history();
  for (const file of [`${own}.zst`, `${own}.tmp`, join(dirname(own), ".DS_Store")]) writeFileSync(file, "");
  expect(listed()).toEqual([own]);
});

it("takes the fuller copy of a rollout that is also archived, however many were written between the two", () => {
  const { host, project, own } = history();
  const archived = join(host.env.CODEX_HOME, "archived_sessions", basename(own));
  mkdirSync(dirname(archived));
  writeFileSync(archived, `${readFileSync(own, "utf8")}\n`);
  utimesSync(archived, 1, 1);
  for (let hour = 0; hour < 210; hour++) {
    const start = new Date(Date.UTC(2026, 3, 1, hour)).toISOString();
    utimesSync(rollout({ cwd: project, start }).prompt("Go").save(host.env.CODEX_HOME), 2 + hour, 2 + hour);
  }
  const all = [...transcriptsOf(host, projectOf(project))];
  expect([all.length, all.at(-1).file]).toEqual([211, archived]);
  expect(transcriptsWithPrefix(all.at(-1).id, host).map(({ file }) => file)).toEqual([archived]);
});
