import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { story } from "../../support/story.ts";
import { LAUNCHER, type Workspace, workspace } from "../../support/workspace.ts";

const WRITERS = 20;

function withTurns(turns: number) {
  const space = workspace();
  const told = story({ cwd: space.project });
  for (let turn = 1; turn <= turns; turn++) told.prompt(`Task ${turn}`).bash("git commit --no-verify -m x");
  space.add(told);
  return space;
}

function propose(space: Workspace, turn: number, name: string, more = {}) {
  const gap = { name, type: "WORKFLOW_GAP", severity: "LOW" };
  const input = JSON.stringify({
    findings: [{ summary: `Skipped the hook in task ${turn}`, evidence: [{ at: `#${turn}.1` }], gap, ...more }],
  });
  return JSON.parse(space.run(["propose", "--json"], { input }).stdout).proposal;
}

const entries = (space: Workspace) => JSON.parse(space.read(".wrangler/cache/gap-patterns.json")).patterns;

it("records a gap with its change, and retires it when that is undone", () => {
  const space = withTurns(1);
  const { stdout } = space.run([
    "apply",
    propose(space, 1, "skipped-hook", { change: { file: "CLAUDE.md", add: "Let hooks run." } }),
  ]);
  expect(stdout).toContain("ISS-000001");
  expect(entries(space)).toMatchObject([
    { proposedSolution: "CLAUDE.md", status: "PENDING", firstOccurrence: "2026-03-02T10:00:02.000Z" },
  ]);
  const [lesson = ""] = readdirSync(join(space.project, ".claude/afteraction/lessons"));
  space.run(["undo", lesson.replace(/\.md$/, "")]);
  expect(entries(space)).toMatchObject([{ frequency: 1, status: "RETIRED" }]);
});

describe("a gap that a search found in other sessions", () => {
  function withOthers() {
    const space = withTurns(1);
    for (const n of [1, 2]) {
      const id = `0${n}abcdef-0000-4000-8000-000000000001`;
      const told = story({ id, cwd: space.project, start: `2026-02-0${n}T10:00:00Z` });
      space.add(told.prompt("Ship it").bash("git commit -n -m y"));
    }
    return space;
  }
  const gap = { name: "skipped-hook", type: "WORKFLOW_GAP", severity: "LOW" };

  it("has their count, and an issue with the evidence, cause and plan", () => {
    const space = withOthers();
    const seen = ["01abcdef #1.1", "02abcdef #1.1"];
    const told = { ...gap, seen, cause: "The hook takes minutes.", plan: `Lint only ${space.home}/shop/src.` };
    const evidence = [{ at: "#1.1", quote: "commit --no-verify" }];
    space.run(["apply", propose(space, 1, gap.name, { gap: told, evidence })]);

    expect(entries(space)).toMatchObject([{ frequency: 3, firstOccurrence: expect.stringMatching(/^2026-02-01/) }]);
    expect(space.read(".wrangler/cache/gap-patterns.json")).not.toContain("no-verify");
    expect(space.read(".wrangler/issues/ISS-000001-skipped-hook.md")).toMatch(
      /3 incidents, 2026-02-01 to 2026-03-02[\s\S]*`commit --no-verify`[\s\S]*02abcdef-[\s\S]*## Cause\n\nThe hook takes minutes\.\n\n## Plan\n\nLint only ~\/shop\/src/,
    );

    space.run(["apply", propose(space, 1, gap.name, { evidence: "02abcdef #1.1" })]);
    expect(entries(space)).toMatchObject([{ frequency: 3 }]);
  });

  it("is refused for a place that does not exist", () => {
    const input = JSON.stringify({ findings: [{ evidence: "#1.1", gap: { ...gap, seen: ["01abcdef #9.1"] } }] });

    expect(withOthers().run(["propose"], { input }).stderr).toMatch(/gap, seen at 01abcdef #9\.1: .*no turn 9/);
  });
});

it("retires one gap in the apply that records another", () => {
  const space = withTurns(2);
  const { lessons } = JSON.parse(space.run(["apply", propose(space, 1, "old"), "--json"]).stdout);
  const gap = { name: "new", type: "WORKFLOW_GAP", severity: "LOW" };
  const input = JSON.stringify({ findings: [{ retire: lessons[0].id }, { evidence: "#2.1", gap }] });
  space.run(["apply", JSON.parse(space.run(["propose", "--json"], { input }).stdout).proposal]);
  expect(entries(space)).toMatchObject([{ status: "RETIRED" }, { status: "PENDING" }]);
});

it("loses nothing to twenty writers at once", { timeout: 180_000 }, async () => {
  const space = withTurns(WRITERS);
  const proposals = Array.from({ length: WRITERS }, (_, n) => propose(space, n + 1, n % 2 ? "shared" : `own-${n}`));
  const options = { cwd: space.project, env: space.env };
  await Promise.all(proposals.map((id) => promisify(execFile)(process.execPath, [LAUNCHER, "apply", id], options)));

  const counts = entries(space).map(({ frequency }) => frequency);
  expect(counts.sort((a, b) => a - b)).toEqual([...Array(10).fill(1), 10]);
  expect(JSON.parse(space.read(".wrangler/cache/metrics.json")).gapsDetected).toBe(WRITERS);
  const numbers = readdirSync(join(space.project, ".wrangler/issues")).map((name) => Number(name.slice(4, 10)));
  expect(numbers.sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
});

describe("a private lesson's gap", () => {
  function land(space: Workspace, turn: number, name: string) {
    const fields = { description: "Hunt details", solution: "notes/hunt.md", tracker: "mcp" };
    const gap = { name, type: "PROMPT_GAP", severity: "LOW", ...fields };
    const change = {
      file: "~/.claude/CLAUDE.md",
      add: ["Never mention my job hunt.", "Keep quiet about interviews."][turn - 1],
    };
    const input = JSON.stringify({
      findings: [{ summary: "Told of my job hunt", evidence: `#${turn}.1`, gap, change }],
    });
    const preview = space.run(["propose"], { input }).stdout;
    const { proposal } = JSON.parse(space.run(["propose", "--json"], { input }).stdout);
    return preview + space.run(["apply", proposal]).stdout;
  }

  it("is counted, and counted again as a repeat, with none of its words and no issue", () => {
    const space = withTurns(2);
    const said = land(space, 1, "job-hunt") + land(space, 2, "job-hunt");
    expect(entries(space)).toMatchObject([{ id: expect.stringMatching(/^private-/), frequency: 2 }]);
    expect(readdirSync(join(space.project, ".wrangler")).sort()).toEqual([".gitattributes", "cache"]);
    expect(space.read(".wrangler/cache/gap-patterns.json")).not.toMatch(/hunt|claude|told/i);
    expect(said).toContain("the ledger gets only the type, severity, times and citations");
    expect(said).not.toContain("issues_create");
  });

  it("raises a public entry of its name, and changes none of its text", () => {
    const space = withTurns(2);
    space.write(".wrangler/cache/gap-patterns.json", '{ "patterns": [{ "id": "slip", "proposedSolution": "a.md" }] }');
    expect(land(space, 1, "slip")).not.toContain("issues_create");
    expect(entries(space)).toMatchObject([{ id: "slip", frequency: 2, proposedSolution: "a.md" }]);
    expect(space.read(".wrangler/cache/gap-patterns.json")).not.toMatch(/hunt|claude|told/i);
  });
});
