import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Gap, Sighting } from "../../../../lib/features/lessons/ledger/gap.ts";
import { planOf, recordGap, setGapStatuses, startLedgerDraft } from "../../../../lib/features/lessons/ledger/plan.ts";
import { frontMatterOf } from "../../../../lib/instructions/front-matter.ts";
import { replaceFile } from "../../../../lib/util/replace-file.ts";
import { type Workspace, workspace } from "../../../support/workspace.ts";

const LEDGER = ".wrangler/cache/gap-patterns.json";
const METRICS = ".wrangler/cache/metrics.json";
const COUNTER = ".wrangler/issues/.counter";
const NOW = new Date(2026, 3, 1, 12).getTime();
const ID = "unverified-2026-04-01";
const MONDAY = { session: "aaaa", at: "#1.3", time: "2026-03-02T10:00:00.000Z" };
const FRIDAY = { session: "bbbb", at: "#4.1", time: "2026-03-06T09:00:00.000Z" };

function record(space: Workspace, incidents: Sighting[], fields: Partial<Gap> = {}, now = NOW) {
  const gap: Gap = { name: "unverified", type: "VERIFICATION_GAP", severity: "HIGH", ...fields };
  const draft = startLedgerDraft(space.project);
  const { id } = recordGap(
    draft,
    { gap, summary: 'Said "tests pass": never ran', incidents, files: ["CLAUDE.md"] },
    now,
  );
  const plan = { id, ...planOf(draft) };
  for (const { file, content } of plan.writes) replaceFile(file, content);
  return plan;
}

const json = (space: Workspace, file: string) => JSON.parse(space.read(file));
const entries = (space: Workspace) => json(space, LEDGER).patterns;
const issues = (space: Workspace) =>
  readdirSync(join(space.project, ".wrangler/issues")).filter((name) => name.endsWith(".md"));

it("records a gap in the ledger, the counter and an issue", () => {
  const space = workspace();
  expect(record(space, [MONDAY]).id).toBe(ID);
  expect(entries(space)).toMatchObject([
    {
      id: ID,
      type: "VERIFICATION_GAP",
      description: 'Said "tests pass": never ran',
      frequency: 1,
      severity: "HIGH",
      firstOccurrence: MONDAY.time,
      lastOccurrence: MONDAY.time,
      proposedSolution: "CLAUDE.md",
      status: "PENDING",
    },
  ]);
  expect(json(space, METRICS)).toMatchObject({ gapsDetected: 1 });
  expect(frontMatterOf(space.read(".wrangler/issues/ISS-000001-unverified.md")).data).toEqual({
    id: "ISS-000001",
    title: 'Said "tests pass": never ran',
    type: "issue",
    status: "open",
    priority: "high",
    labels: ["workflow-gap", "verification-gap"],
    createdAt: new Date(NOW).toISOString(),
    updatedAt: new Date(NOW).toISOString(),
  });
});

describe("a second report", () => {
  it("of a new incident raises the entry, on any later day, and opens no second issue", () => {
    const space = workspace();
    record(space, [FRIDAY]);
    record(space, [MONDAY], { severity: "CRITICAL" }, NOW + 9 * 86_400_000);
    expect(entries(space)).toMatchObject([
      { id: ID, frequency: 2, severity: "CRITICAL", firstOccurrence: MONDAY.time, lastOccurrence: FRIDAY.time },
    ]);
    expect(json(space, METRICS).gapsDetected).toBe(2);
    expect(issues(space)).toHaveLength(1);
  });

  it.each([
    ["the same place", MONDAY, 1],
    ["another step of the same turn", { ...MONDAY, at: "#1.1-1.2" }, 1],
    ["a fork's copy", { ...MONDAY, session: "ffff" }, 1],
    ["a later turn of the same session", { ...MONDAY, at: "#9.2" }, 2],
  ])("that cites %s", (_, sighting, incidents) => {
    const space = workspace();
    record(space, [MONDAY]);
    record(space, [sighting]);
    expect([entries(space)[0].frequency, json(space, METRICS).gapsDetected]).toEqual([incidents, incidents]);
  });

  it("that is the same writes nothing", () => {
    const space = workspace();
    record(space, [MONDAY]);
    expect(record(space, [MONDAY]).writes).toEqual([]);
  });
});

it("counts one incident for each session that a finding cites", () => {
  const space = workspace();
  record(space, [MONDAY, { ...MONDAY, at: "#2" }, FRIDAY]);
  expect(entries(space)[0].frequency).toBe(2);
});

describe("what others wrote", () => {
  it("is kept, with its layout", () => {
    const space = workspace();
    const theirs = { id: "unverified", frequency: 4, evidence: "a log", severity: 3, status: "WONT_FIX" };
    space.write(LEDGER, JSON.stringify(["a note", theirs], null, "\t"));
    space.write(METRICS, '{ "runs": { "total": 7 }, "gapsDetected": 4 }');
    record(space, [MONDAY]);
    expect(json(space, LEDGER)).toMatchObject(["a note", { ...theirs, frequency: 5 }]);
    expect(space.read(LEDGER)).toMatch(/^\[\n\t"/);
    expect(json(space, METRICS)).toMatchObject({ runs: { total: 7 }, gapsDetected: 5 });
  });

  it("keeps each file's BOM, line ends and indentation", () => {
    const space = workspace();
    const styled = (value: unknown) => `\ufeff${JSON.stringify(value, null, 4)}\n`.replaceAll("\n", "\r\n");
    const files = { [LEDGER]: { patterns: [{ id: "old" }] }, [METRICS]: { runs: 1 }, [COUNTER]: { last: 7 } };
    for (const [file, value] of Object.entries(files)) space.write(file, styled(value));
    record(space, [MONDAY]);
    setGapStatuses(space.project, new Map([[ID, "FIXED"]]));
    for (const [file, value] of Object.entries(files)) {
      expect(space.read(file)).not.toBe(styled(value));
      expect(space.read(file)).toMatch(/^\ufeff\{\r\n(?:(?: {4})+\S.*\r\n)+\}\r\n$/);
    }
  });

  it("stays apart where it lists one name on two days, and is not rewritten without need", () => {
    const space = workspace();
    const text = JSON.stringify([{ id: "slow-2026-01-01" }, { id: "slow-2026-02-01" }], null, 2);
    space.write(LEDGER, text);
    expect([setGapStatuses(space.project, new Map()), space.read(LEDGER)]).toEqual([[], text]);
    record(space, [MONDAY]);
    expect(json(space, LEDGER)).toHaveLength(3);
  });

  it("keeps its own merge attributes", () => {
    const space = workspace();
    space.write(".wrangler/.gitattributes", "cache/metrics.json merge=text");
    record(space, [MONDAY]);
    expect(space.read(".wrangler/.gitattributes").match(/^[^#\n].*/gm)).toEqual([
      "cache/metrics.json merge=text",
      "cache/gap-patterns.json merge=union",
      "issues/.counter merge=union",
    ]);
  });

  it.each(['[{ "id": "one", "id": "another" }]', "{ broken", '{ "patterns": 3 }', "null"])(
    "is reported and left alone when the ledger holds %s",
    (text) => {
      const space = workspace();
      space.write(LEDGER, text);
      expect(record(space, [MONDAY])).toMatchObject({ writes: [], notes: [expect.stringContaining("left alone")] });
      expect(setGapStatuses(space.project, new Map([[ID, "FIXED"]]))).toEqual([expect.stringContaining("left alone")]);
      expect(space.read(LEDGER)).toBe(text);
    },
  );

  it("does not hold up the ledger when only the counter is corrupt", () => {
    const space = workspace();
    space.write(METRICS, "{ broken");
    expect(record(space, [MONDAY]).notes.join()).toContain("metrics.json is not valid JSON");
    expect([entries(space).length, space.read(METRICS)]).toEqual([1, "{ broken"]);
  });
});

describe("the tracking issue", () => {
  it("is numbered after those that are there, archived ones too", () => {
    const space = workspace();
    space.write(".wrangler/issues/ISS-000007-old.md", "");
    space.write(".wrangler/issues/archived/000011-older.md", "");
    record(space, [MONDAY]);
    expect(entries(space)[0].trackingIssue).toBe("ISS-000012");
  });

  it.each([
    ["41\n", "42\n"],
    ["41\n17\n", "42\n"],
    ['{"last":41}', '{"last":42}'],
  ])("is numbered after a .counter of %j, which moves on", (before, after) => {
    const space = workspace();
    space.write(".wrangler/issues/.counter", before);
    record(space, [MONDAY]);
    expect([issues(space), space.read(".wrangler/issues/.counter")]).toEqual([["ISS-000042-unverified.md"], after]);
  });

  it("is left to the MCP tool when there is one", () => {
    const { writes, notes } = record(workspace(), [MONDAY], { tracker: "mcp" });
    expect(writes.filter(({ file }) => file.includes("issues"))).toEqual([]);
    expect(notes.join()).toContain("issues_create");
  });
});

it("lets a gap's status follow its lesson, and reopens it when it happens again", () => {
  const space = workspace();
  record(space, [MONDAY]);
  expect(setGapStatuses(space.project, new Map([[ID, "FIXED"]]))).toEqual([`Gap ${ID} is now FIXED.`]);
  expect(entries(space)[0].status).toBe("FIXED");
  record(space, [FRIDAY]);
  expect(entries(space)[0].status).toBe("PENDING");
});

it("keeps secrets out of what it stores", () => {
  const key = `ghp_${"a1".repeat(18)}`;
  const { writes } = record(workspace(), [MONDAY], { description: `Printed ${key}` });
  expect(writes).toHaveLength(4);
  expect(JSON.stringify(writes)).not.toContain(key);
});
