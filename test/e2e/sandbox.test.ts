import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { finding, GUIDE, proposalOf, RULE, yarnProject } from "../support/yarn-project.ts";
import { bash, converse } from "./support/client.ts";

const hasSandbox =
  process.platform === "darwin" || ["bwrap", "socat"].every((name) => spawnSync("which", [name]).status === 0);

const propose = (change: object) => bash(`afteraction propose <<'END'\n${proposalOf(finding({ change }))}END`);
const applyIt = (preview: string) => bash(`afteraction apply ${/afteraction apply (\w+)/.exec(preview)?.[1]}`);

describe.skipIf(!hasSandbox && !process.env.CI)("with the sandbox on and no further setting", () => {
  function sandboxed() {
    const shop = yarnProject({ "CLAUDE.md": GUIDE, "../.claude/settings.json": '{ "sandbox": { "enabled": true } }' });
    spawnSync("git", ["init", "--quiet"], { cwd: shop.project, env: shop.env });
    return { ...shop, env: shop.host.env };
  }

  test("a retro goes from evidence to a rule and back, and the report is written", async () => {
    const shop = sandboxed();
    const run = await converse(shop, "/retro 19ce1f4c", {
      answer: "yes",
      replies: [
        bash("touch ~/outside"),
        bash("afteraction trace 19ce1f4c"),
        propose(RULE),
        applyIt,
        bash("afteraction report 19ce1f4c --json"),
      ],
    });
    expect(existsSync(join(shop.home, "outside"))).toBe(false);
    expect(run.results.slice(1).filter(({ isError }) => isError)).toEqual([]);
    expect(run.questions.map(({ input }) => input.command)).toContainEqual(
      expect.stringContaining("afteraction apply"),
    );
    expect(shop.read("CLAUDE.md")).toContain("Use npm, not yarn.");
    const { file } = JSON.parse(run.results.at(-1).text);
    expect(existsSync(file)).toBe(true);
    // Reading commands start from a compiled copy there too.
    expect(readdirSync(join(file, "../../compiled"), { recursive: true }).join()).toContain("trace-");

    const [lesson] = readdirSync(join(shop.project, ".claude/afteraction/lessons"));
    const undo = bash(`afteraction undo ${lesson}`);
    const hidden = bash(`echo 'afteraction undo ${lesson}' > "$TMPDIR/u.sh"; sh "$TMPDIR/u.sh"`);
    const refused = await converse(shop, "Take it back.", {
      answer: ({ input }) => (input.command.includes("u.sh") ? "yes" : "no"),
      replies: [undo, hidden],
    });
    expect(refused.results[1].text).toContain("the person was not asked");
    await converse(shop, "Do take it back.", { answer: "yes", replies: [undo] });
    expect(shop.read("CLAUDE.md")).toBe(GUIDE);
    expect(readdirSync(shop.project).filter((name) => name.includes("afteraction"))).toEqual([]);
  });

  test.each([
    { file: ".claude/skills/npm/SKILL.md", create: "---\ndescription: Installing\n---\n\nUse npm." },
    { file: "~/.claude/CLAUDE.md", add: "Use npm." },
  ])("$file is protected, and the person is told how to land it", async (change) => {
    const shop = sandboxed();
    const run = await converse(shop, "/retro 19ce1f4c", { answer: "yes", replies: [propose(change), applyIt] });
    const { text, isError } = run.results[1];
    expect([isError, text]).toEqual([true, expect.stringMatching(/Nothing was changed.*sandbox/)]);
    const command = text.split("\n").find((line) => line.startsWith("  cd "));
    expect(spawnSync("sh", ["-c", command], { env: shop.env, encoding: "utf8" }).stdout).toContain("Landed 1 finding");
    expect(shop.read(change.file.replace("~", ".."))).toContain("Use npm.");
  });
});

test("with hooks disabled, an allowed `apply` lands nothing", async () => {
  const shop = yarnProject({ "CLAUDE.md": GUIDE, "../.claude/settings.json": '{ "disableAllHooks": true }' });
  const before = shop.tree();
  const run = await converse(shop, "/retro 19ce1f4c", {
    args: ["--allowedTools", "Bash"],
    replies: [propose(RULE), applyIt],
  });
  expect(run.questions).toEqual([]);
  expect(run.results[1]).toEqual({ isError: true, text: expect.stringMatching(/not asked.*terminal of their own/) });
  expect(shop.tree()).toEqual(before);
});
