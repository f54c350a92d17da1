import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it } from "vitest";
import { ROOT, scratchFolder } from "./support/workspace.ts";

const PLUGIN_FOLDERS = [".claude-plugin", ".codex-plugin"];
const read = (folder: string, file: string) => readFileSync(join(folder, file), "utf8");

/** Every version that a manifest gives for afteraction itself. */
function versionsIn(folder: string) {
  const lock = JSON.parse(read(folder, "package-lock.json"));
  const plugin = PLUGIN_FOLDERS.flatMap((manifests) =>
    readdirSync(join(folder, manifests)).flatMap(
      (name) => read(folder, `${manifests}/${name}`).match(/(?<="version":\s*")[^"]*/g) ?? [],
    ),
  );
  expect(plugin).toHaveLength(PLUGIN_FOLDERS.length);
  return [
    ...new Set([JSON.parse(read(folder, "package.json")).version, lock.version, lock.packages[""].version, ...plugin]),
  ];
}

function repositoryWith(changelog: string) {
  const folder = scratchFolder();
  for (const path of ["package.json", "package-lock.json", ...PLUGIN_FOLDERS, "tools"]) {
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  writeFileSync(join(folder, "CHANGELOG.md"), changelog);
  const env = {
    PATH: `${join(ROOT, "node_modules", ".bin")}${delimiter}${process.env.PATH}`,
    HOME: scratchFolder(),
    npm_config_update_notifier: "false",
  };
  const run = (command: string) => spawnSync(command, { cwd: folder, env, shell: true, encoding: "utf8" });
  run("git init && git config user.name T && git config user.email t@example.com && git add . && git commit -m Start");
  return { folder, run };
}

it("has one version in every manifest, and in the changelog", () => {
  const versions = versionsIn(ROOT);
  expect(versions).toHaveLength(1);
  expect(/^## (\d\S*)/m.exec(read(ROOT, "CHANGELOG.md"))?.[1]).toBe(versions[0]);
});

it("raises them all with `npm version`, dates the changelog, and commits and tags that", () => {
  const { folder, run } = repositoryWith("# Changelog\n\n## Unreleased\n\n- Faster.\n");
  expect(run("npm version 99.1.0").status).toBe(0);
  expect(versionsIn(folder)).toEqual(["99.1.0"]);
  expect(read(folder, "CHANGELOG.md")).toMatch(/^# Changelog\n\n## 99\.1\.0 - \d{4}-\d\d-\d\d\n\n- Faster\.\n$/);
  expect([run("git status --porcelain").stdout, run("git describe").stdout]).toEqual(["", "v99.1.0\n"]);
});

it("changes nothing when the changelog has nothing unreleased", () => {
  const { run } = repositoryWith("# Changelog\n");
  expect(run("npm version patch")).toMatchObject({ status: 1, stderr: expect.stringContaining("## Unreleased") });
  expect(run("git status --porcelain").stdout).toBe("");
});
