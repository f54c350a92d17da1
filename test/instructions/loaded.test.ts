// test/e2e/instructions.test.ts holds Claude Code's rules against the real client. These are the cases it cannot show.
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { hooksOf } from "../../lib/clients/claude/settings.ts";
import { slugOf } from "../../lib/clients/claude/transcripts.ts";
import { instructionsOf } from "../../lib/instructions/loaded.ts";
import { story } from "../support/story.ts";
import { workspace } from "../support/workspace.ts";

function project(files: Record<string, string | Buffer>, name?: string) {
  const space = workspace(name);
  for (const [path, text] of Object.entries(files)) space.write(path, text);
  const listed = (found: { file: string; loads: string }[]) =>
    found.map(({ file, loads }) => `${relative(space.project, file)} ${loads}`);
  return { ...space, listed };
}

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

describe("for Claude Code", () => {
  it("tells what loads always, on demand and never, in a folder with an odd name", () => {
    const { host, listed } = project(
      {
        "CLAUDE.md": "\uFEFF@docs/a.md\r\n",
        "docs/a.md": "@../CLAUDE.md @a.md",
        "AGENTS.md": "Off",
        ".claude/rules/db.md": "---\npaths: db/**, *.{sql,prisma}\n---\nMigrate",
        "api/CLAUDE.md": "Nested",
        "node_modules/dep/CLAUDE.md": "Not ours",
      },
      "mé [shop] (1) *",
    );

    const { files, ignored } = instructionsOf(host);

    expect(listed(files)).toEqual([
      "CLAUDE.md always",
      "docs/a.md always",
      ".claude/rules/db.md on-demand",
      "api/CLAUDE.md on-demand",
    ]);
    expect(files[2].paths).toEqual(["db/**", "*.{sql,prisma}"]);
    expect(ignored).toMatchObject([{ note: "switched off by CLAUDE.md, which does not import it" }]);
  });

  it("survives links that loop or dangle, a pipe and a folder in a file's place", () => {
    const space = project({ ".claude/rules/a.md": "Rule", "CLAUDE.local.md/x": "", "CLAUDE.md": "@pipe @." });
    symlinkSync(".", join(space.project, ".claude/rules/again"));
    symlinkSync("nowhere", join(space.project, "AGENTS.md"));
    if (process.platform !== "win32") execFileSync("mkfifo", [join(space.project, "pipe")]);

    expect(space.listed(instructionsOf(space.host).files)).toEqual(["CLAUDE.md always", ".claude/rules/a.md always"]);
  });

  it("lists nested and broken skills, and says which is which", () => {
    const { host } = project({
      ".claude/skills/testing/flaky/SKILL.md": "---\ndescription: Find flaky tests\n---\n",
      ".claude/skills/ship/SKILL.md": utf16("---\r\nname: release\r\ndescription: Use when: shipping\r\n---\r\n"),
      ".claude/skills/ship/reference.md": "No skill",
    });

    expect(instructionsOf(host).skills).toMatchObject([
      {
        name: "ship",
        alias: "release",
        description: "Use when: shipping",
        problem: expect.any(String),
        unlisted: false,
      },
      { name: "flaky", category: "testing", problem: undefined, unlisted: true },
    ]);
  });

  it("lists hooks, and names a settings file that is no JSON", () => {
    const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./check.sh" }] }], Stop: 7 };
    const space = project({ ".claude/settings.json": JSON.stringify({ hooks }), ".claude/settings.local.json": "{" });

    expect(hooksOf(space.host)).toMatchObject({
      hooks: [{ event: "PreToolUse", matcher: "Bash", runs: "./check.sh", scope: "project" }],
      broken: [join(space.project, ".claude/settings.local.json")],
    });
  });
});

describe("for Codex", () => {
  it("takes one file a folder, down to the start, and follows no import", () => {
    const {
      host,
      listed,
      project: root,
    } = project({
      "../.codex/AGENTS.md": "Mine",
      "AGENTS.md": "@more.md",
      "more.md": "More",
      "CLAUDE.md": "Other client",
      "api/AGENTS.md": "Overridden",
      "api/AGENTS.override.md": "Wins",
      ".agents/skills/a/SKILL.md": "---\nname: deploy\ndescription: Deploy\n---\n",
    });

    const { files, ignored, skills } = instructionsOf({ ...host, cwd: join(root, "api") }, "codex");

    expect(listed(files)).toEqual(["../.codex/AGENTS.md always", "AGENTS.md always", "api/AGENTS.override.md always"]);
    expect(listed(ignored)).toEqual(["CLAUDE.md never", "api/AGENTS.md never"]);
    expect(skills).toMatchObject([{ name: "deploy" }]);
  });

  it("follows the configured fallback name and budget", () => {
    const config = 'project_doc_max_bytes = 10\nproject_doc_fallback_filenames = ["CLAUDE.md"]\n';
    const { host } = project({ "../.codex/config.toml": config, "CLAUDE.md": "one\ntwo\nthree\n" });

    expect(instructionsOf(host, "codex").files).toMatchObject([{ loads: "always", linesLoaded: 2 }]);
  });
});

describe("`instructions`", () => {
  const text =
    "# Shop\r\n\r\n## Commands\r\n\r\nAlways run tools through **`jail`**.\r\n\r\n<!-- run yarn install -->\r\n";

  it("shows sizes and sections, and warns of UTF-16", () => {
    const { stdout } = project({ "CLAUDE.md": utf16(text) }).run(["instructions"]);

    expect(stdout).toMatch(/- `CLAUDE.md` · project · \d+ bytes, 7 lines · saved as UTF-16/);
    expect(stdout).toContain("1 `# Shop`, 3 `## Commands`");
  });

  it.each([
    ["THROUGH  jail", "1 line holds"],
    ["jail always", "1 line holds its words"],
    ["jail npm test", "1 line holds `jail`"],
  ])("finds the file and line for %s", (phrase, how) => {
    const { stdout } = project({ "CLAUDE.md": text }).run(["instructions", "--search", phrase]);

    expect(stdout).toContain(how);
    expect(stdout).toContain("- `CLAUDE.md:5` under `Commands`: ");
  });

  it("marks the lines that never reach the agent", () => {
    const space = project({ "CLAUDE.md": text });
    space.write(`../.claude/projects/${slugOf(space.project)}/memory/MEMORY.md`, `yarn\n${"note\n".repeat(200)}yarn\n`);

    const { matches } = JSON.parse(space.run(["instructions", "--search", "yarn", "--json"]).stdout).search;

    expect(matches.map(({ line, source }) => `${line} ${source}`)).toEqual([
      "1 loaded",
      "7 not-loaded",
      "202 not-loaded",
    ]);
  });

  it("sets what a session was given beside today's files", () => {
    const space = project({
      "CLAUDE.md": "Use npm.\n",
      "CLAUDE.local.md": "<!-- me -->\nBe brief.\n",
      ".claude/rules/new.md": "New",
    });
    const files = Object.entries({ "CLAUDE.md": "Use yarn.", "CLAUDE.local.md": "Be brief." }).map(
      ([name, content]) => ({
        path: join(space.project, name),
        content,
      }),
    );
    space.add(
      story({ cwd: space.project })
        .prompt("Go")
        .record({ type: "attachment", attachment: { type: "instructions", files } })
        .bash("ls"),
    );

    const { stdout } = space.run(["instructions", "--last"]);

    expect(stdout).toMatch(
      /`CLAUDE.md` · .* \*\*changed since\*\*\n- `CLAUDE.local.md` · .* unchanged\n- `.claude\/rules\/new.md` · \*\*not in the record/,
    );
    expect(space.run(["instructions", "--last", "--search", "yarn"]).stdout).toContain(
      "`CLAUDE.md:1` **as the session got it**: `Use yarn.`",
    );
  });
});
