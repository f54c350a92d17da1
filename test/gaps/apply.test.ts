import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { story } from "../support/story.ts";
import { LAUNCHER, type Workspace, workspace } from "../support/workspace.ts";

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
