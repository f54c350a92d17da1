import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { propose } from "../../../../lib/features/lessons/proposal/propose.ts";
import { LAUNCHER } from "../../../support/workspace.ts";
import { finding, GUIDE, proposalOf, RULE, TAG, yarnProject } from "../../../support/yarn-project.ts";

const EXAMPLE = `session: 19ce1f4c
findings:
  - kind: drift
    summary: Used yarn in an npm project
    evidence:
      - { at: "#2", quote: "use npm, not yarn" }
    change: { file: CLAUDE.md, section: Commands, add: "Use npm, not yarn." }
    guard: { on: command, program: yarn, args: [install], action: deny, message: "Use npm ci." }
`;

test("a proposal is previewed, landed once and taken back", () => {
  const shop = yarnProject();
  const before = shop.tree();
  const { proposal, findings } = JSON.parse(shop.run(["propose", "--json"], { input: EXAMPLE }).stdout);
  expect(findings[0].replay).toMatchObject({ fires: 1, on_failed: 1, on_ok: 0 });

  const preview = shop.run(["propose"], { input: EXAMPLE }).stdout;
  expect(preview).toMatch(/^# Retro — 19ce1f4c \| 1 finding\n/);
  expect(preview).toContain(
    "| 1 | drift | Used yarn in an npm project (`#2` `use npm, not yarn`) | add to `CLAUDE.md` › `Commands`; guard (deny) |",
  );
  expect(preview).toContain("Patches for approval:");
  expect(preview).toContain(`\n - Build with \`make\`.\n+- Use npm, not yarn. ${TAG}\n`);
  expect(preview).toContain(`afteraction apply ${proposal} --only 1`);
  expect(preview).toMatch(/\nCoverage: .*\n$/);
  expect(shop.tree()).toEqual(before);

  expect(shop.run(["apply", proposal, "--only", "1"]).stdout).toContain(`is the lesson \`${findings[0].lesson}\``);
  expect(shop.read("CLAUDE.md")).toBe(GUIDE.replace("`make`.\n", `\`make\`.\n- Use npm, not yarn. ${TAG}\n`));
  const landed = shop.tree();
  expect(shop.run(["apply", proposal, "--only", "1"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("already"),
  });
  expect(shop.tree()).toEqual(landed);

  expect(JSON.parse(shop.run(["undo", findings[0].lesson, "--json"]).stdout).patches[0].diff).toContain("\n-- Use npm");
  expect(shop.tree()).toEqual(before);
});

test.each([
  ["CRLF", Buffer.from(EXAMPLE.replaceAll("\n", "\r\n"))],
  ["a byte order mark", Buffer.from(`\ufeff${EXAMPLE}`)],
  ["UTF-16LE", Buffer.from(`\ufeff${EXAMPLE.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${EXAMPLE}`, "utf16le").swap16()],
])("a proposal with %s is the same proposal", (_, bytes) => {
  const { host } = yarnProject();
  expect(propose(bytes, host).id).toBe(propose(Buffer.from(EXAMPLE), host).id);
});

test.each([
  ["", "No proposal came on standard input"],
  ["just words", "That is no proposal"],
  ["findings: [a: b: c", "not valid YAML"],
  ["findings:\n  - summary: *bold*", "not valid YAML"],
  ["finding: []", 'Unrecognized key: "finding"'],
  [Buffer.from([0x61, 0x3a, 0x20, 0xff]), "neither UTF-8 nor UTF-16"],
  ["# padding\n".repeat(26_000), "over the limit of 256 kB"],
])("input that is no proposal gets a sentence and no stack (%#)", (input, message) => {
  const { status, stdout, stderr } = yarnProject().run(["propose"], { input });
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/fault in afteraction|\n\s+at /);
});

test("a proposal that was turned down can be discarded", () => {
  const shop = yarnProject();
  const { proposal } = JSON.parse(shop.run(["propose", "--json"], { input: EXAMPLE }).stdout);
  expect(shop.run(["propose", "--discard", proposal]).stdout).toContain("dropped");
  expect(shop.run(["apply", proposal])).toMatchObject({ status: 1, stderr: expect.stringContaining("is waiting") });
});

test("the largest preview fits the budget and says what was cut", () => {
  const body = "Run the release checklist, step by step.\n".repeat(150);
  const findings = Array.from({ length: 30 }, (_, n) =>
    finding({ summary: `${n} ${"long ".repeat(90)}`, change: { file: `.claude/rules/r${n}.md`, create: body } }),
  );
  const { stdout } = yarnProject().run(["propose"], { input: proposalOf(...findings) });
  expect(stdout.length).toBeLessThan(25_000);
  expect(stdout).toContain("--json prints it whole");
});

test("twenty proposals applied at once all land, and the ledger counts each", async () => {
  const shop = yarnProject();
  const gap = (n: number) => ({ name: `gap-${n}`, type: "PROMPT_GAP", severity: "LOW" });
  const ids = Array.from({ length: 20 }, (_, n) => shop.propose(finding({ gap: gap(n) })).id!);
  const env = shop.host.env as Record<string, string>;
  shop.run(["apply", "--help"], { env });
  await Promise.all(
    ids.map((id) => promisify(execFile)(process.execPath, [LAUNCHER, "apply", id], { cwd: shop.project, env })),
  );
  const files = Object.keys(shop.tree());
  expect(files.filter((file) => file.includes("lessons/"))).toHaveLength(20);
  expect(files.filter((file) => /issues\/.*\.md$/.test(file))).toHaveLength(20);
  expect(shop.read(".wrangler/cache/gap-patterns.json").match(/"gap-\d+-/g)).toHaveLength(20);
  expect(files.filter((file) => /\.lock|\.tmp/.test(file))).toEqual([]);
});

test("--only takes numbers", () => {
  const shop = yarnProject();
  const { proposal } = JSON.parse(
    shop.run(["propose", "--json"], { input: proposalOf(finding({ change: RULE })) }).stdout,
  );
  expect(shop.run(["apply", proposal, "--only", ""]).stderr).toContain("takes");
  expect(shop.run(["apply", proposal, "--only", "1,4"]).stderr).toContain("has no finding 4");
  expect(shop.read("CLAUDE.md")).toBe(GUIDE);
});
