import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { doctorMarkdown } from "../../../lib/features/doctor/output.ts";
import { rollout } from "../../support/rollout.ts";
import { story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

function machine() {
  const space = workspace();
  const written = new Date("2100-01-01T00:00:00Z");
  const mine = story({ id: "mine", cwd: space.project }).prompt("Go").bash("ls").record({ type: "turn-v9" });
  const other = story({ id: "other", version: "2.0.77" }).prompt("Go").bash("ls");
  for (const file of [space.add(mine), space.add(other, "/home/dev/shop")]) utimesSync(file, written, written);
  rollout().prompt("Go").exec("ls").save(space.env.CODEX_HOME);
  return space;
}

it("shows what was searched and found, and when transcripts go", () => {
  const { run, config, env } = machine();
  const { stdout, status } = run(["doctor"]);
  expect(status).toBe(0);
  for (const part of [
    "Everything is in order.",
    `Searched: \`${join(config, "projects")}\`\n- Sessions: 2 (`,
    "1 of this project",
    "`2.1.358` (1), `2.0.77` (1)",
    "Unknown record types: `turn-v9` (1)",
    `\`${join(env.CODEX_HOME, "archived_sessions")}\` (not there)`,
    "`0.144.0` (1)",
    "30 days after it was last written (its default). Your oldest is due on 2100-01-31.",
    `set \`"cleanupPeriodDays"\` in \`${join(config, "settings.json")}\``,
  ]) {
    expect(stdout).toContain(part);
  }
  expect(stdout).toMatch(/Packages: (\d+) of \1 installed/);
});

it("follows the settings that decide how long transcripts are kept", () => {
  const { run, config, write } = machine();
  writeFileSync(join(config, "settings.json"), '{ "cleanupPeriodDays": 365 }');
  const local = write(".claude/settings.local.json", '{ "cleanupPeriodDays": 7 }');
  expect(JSON.parse(run(["doctor", "--json"]).stdout)).toMatchObject({
    kind: "afteraction.doctor/1",
    retention: { days: 7, set_in: local, next_deletion_t: Date.parse("2100-01-08T00:00:00Z") },
    sources: [{ client: "claude", sessions: 2, unknown_records: { "turn-v9": 1 } }, { sessions: 1 }, { sessions: 0 }],
  });
});

it("names a transcript that it cannot understand, and settings that it cannot parse", () => {
  const { run, add, project, config } = workspace();
  const file = add(story({ cwd: project }).prompt("Go").record({ type: "reply-v2" }));
  mkdirSync(config, { recursive: true });
  writeFileSync(join(config, "settings.json"), "{");
  expect(JSON.parse(run(["doctor", "--json"]).stdout).problems).toEqual([
    expect.stringContaining(file),
    expect.stringContaining("Not valid or not readable"),
  ]);
});

it("says what to do when there is no session", () => {
  expect(workspace().run(["doctor"]).stdout).toContain("No session was found. If your transcripts lie elsewhere, set");
});

it("gives the command that installs missing packages", () => {
  const text = doctorMarkdown({
    now: 0,
    project: "/srv/shop",
    installation: { version: "1.0.0", node: "20.0.0", folder: "/opt/afteraction", packages: 3, missing: ["yaml"] },
    clients: [],
    halfMade: [],
    missingHomes: [],
    retentions: [],
    hooksOffIn: [],
    idleHooks: [],
  });
  expect(text).toContain("Missing packages: yaml. Run `npm ci --ignore-scripts` in `/opt/afteraction`.");
  expect(text).toContain("Packages: 2 of 3 installed");
});

it("warns of hooks that are off, and takes no retention from a file that the client rejects", () => {
  const { run, write } = workspace();
  write(".claude/settings.json", '{ "cleanupPeriodDays": 0 }');
  write(".claude/settings.local.json", '{ "disableAllHooks": true }');

  const { retention, problems } = JSON.parse(run(["doctor", "--json"]).stdout);

  expect(retention).toMatchObject({ days: 30, set_in: null });
  expect(problems.join("\n")).toMatch(/settings.local.json`, so no guard runs[\s\S]*Not valid.*settings.json/);
});
