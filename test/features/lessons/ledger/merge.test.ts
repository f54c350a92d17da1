// Two branches that each record gaps, brought together by real git with nothing configured.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { entriesOf, readLedger } from "../../../../lib/features/lessons/ledger/ledger-file.ts";
import { planOf, recordGap, setGapStatuses, startLedgerDraft } from "../../../../lib/features/lessons/ledger/plan.ts";
import { replaceFile } from "../../../../lib/util/replace-file.ts";
import { story } from "../../../support/story.ts";
import { workspace } from "../../../support/workspace.ts";

const LEDGER = ".wrangler/cache/gap-patterns.json";
const METRICS = ".wrangler/cache/metrics.json";
const COUNTER = ".wrangler/issues/.counter";
const DAY = 86_400_000;

function repository() {
  const space = workspace();
  let turn = 0;
  const git = (...args: string[]) => {
    const identity = ["-c", "user.name=T", "-c", "user.email=t@example.com"];
    const env = { ...space.env, GIT_CONFIG_NOSYSTEM: "1" };
    return spawnSync("git", [...identity, ...args], { cwd: space.project, env, encoding: "utf8" }).status;
  };
  const commit = () => git("add", "-A") || git("commit", "--allow-empty", "-m", "Work");
  git("init", "-b", "main");
  return {
    ...space,
    git,
    commit,
    /** Each letter is a new incident of the gap of that name, on a day of its own. No lesson is kept. */
    record(names: string, checkout = space.project) {
      for (const name of names) {
        const draft = startLedgerDraft(checkout);
        const gap = { name, type: "PROMPT_GAP", severity: "LOW" } as const;
        const incidents = [{ session: "aaaa", at: `#${++turn}` }];
        recordGap(draft, { gap, summary: name, incidents, files: [] }, space.host.now + turn * DAY);
        for (const { file, content } of planOf(draft).writes) replaceFile(file, content);
      }
    },
    diverge(onMain: () => void, onTopic: () => void) {
      commit();
      git("switch", "-c", "topic");
      onTopic();
      commit();
      git("switch", "main");
      onMain();
      commit();
    },
    json: (file: string) => JSON.parse(space.read(file)),
    listed: () => entriesOf(readLedger(space.project)).map(({ entry }) => entry),
    issues: () => readdirSync(join(space.project, ".wrangler/issues")).flatMap((name) => name.match(/ISS-\d+/) ?? []),
  };
}

/** One letter for each incident, in order. */
const tally = (entries: { id: string; frequency: number }[]) =>
  entries
    .map(({ id, frequency }) => id[0]!.repeat(frequency))
    .sort()
    .join("");

describe.each([
  ["merge", "merge"],
  ["rebase", "merge"],
  ["merge", "diff3"],
  ["merge", "zdiff3"],
])("git %s, with the conflict style %s", (command, style) => {
  describe.each(["ours", "the first release's"])("over a ledger in %s layout", (layout) => {
    it.each([
      ["", "a", "b"],
      ["", "a", "a"],
      ["", "abb", "cad"],
      ["a", "b", "c"],
      ["a", "a", "b"],
      ["a", "aa", "aa"],
      ["ab", "c", "cc"],
      ["ab", "b", "a"],
      ["abcdef", "afg", "bfh"],
    ])("adds up %j and the branches' %j and %j", (base, ours, theirs) => {
      const repo = repository();
      repo.record(base);
      if (layout !== "ours") {
        repo.write(LEDGER, `${JSON.stringify({ version: 1, patterns: repo.listed() }, null, 2)}\n`);
        repo.write(METRICS, `${JSON.stringify({ gapsDetected: base.length }, null, 2)}\n`);
        rmSync(join(repo.project, ".wrangler/.gitattributes"), { force: true });
      }
      repo.diverge(
        () => repo.record(ours),
        () => repo.record(theirs),
      );
      expect(repo.git("-c", `merge.conflictStyle=${style}`, command, "topic")).toBe(0);

      const all = [...base, ...ours, ...theirs].sort().join("");
      expect(tally(repo.listed())).toBe(all);
      expect(new Set(repo.listed().map(({ trackingIssue }) => trackingIssue)).size).toBe(new Set(all).size);
      expect(new Set(repo.issues()).size).toBe(repo.issues().length);
      if (style === "merge") expect(() => [repo.json(LEDGER), repo.json(METRICS)]).not.toThrow();

      setGapStatuses(repo.project, new Map());
      expect(tally(repo.json(LEDGER).patterns)).toBe(all);
      expect(repo.json(LEDGER).patterns).toHaveLength(new Set(all).size);
      expect(repo.json(METRICS).gapsDetected).toBe(all.length);
      expect(setGapStatuses(repo.project, new Map())).toEqual([]);
    });
  });
});

it("shows other tools both gaps at once, beside their own entries, and moves their counter past both", () => {
  const repo = repository();
  const theirs = { id: "x", frequency: 2, owner: { id: "ana" } };
  repo.write(LEDGER, `${JSON.stringify([theirs], null, "\t")}\n`);
  repo.write(COUNTER, "41\n");
  repo.diverge(
    () => repo.record("a"),
    () => repo.record("b"),
  );
  expect(repo.git("merge", "topic")).toBe(0);
  expect(repo.json(LEDGER)).toMatchObject([theirs, { description: "a" }, { description: "b" }]);
  setGapStatuses(repo.project, new Map());
  expect(repo.json(COUNTER)).toBe(Math.max(...repo.issues().map((id) => Number(id.slice(4)))));
});

it("numbers an issue after those on the other branches", () => {
  const repo = repository();
  repo.diverge(
    () => repo.record("a"),
    () => repo.write(".wrangler/issues/ISS-500000-theirs.md", ""),
  );
  expect(repo.issues()).toEqual([expect.stringMatching(/^ISS-50/)]);
});

it("gives two clones that cannot see each other different issue numbers", () => {
  const repo = repository();
  const clone = join(repo.home, "clone");
  repo.commit();
  repo.git("clone", ".", clone);
  repo.record("a");
  repo.record("b", clone);
  repo.commit();
  repo.git("-C", clone, "add", "-A");
  repo.git("-C", clone, "commit", "-m", "Work");
  expect(repo.git("pull", "--no-rebase", clone)).toBe(0);
  expect(new Set(repo.issues()).size).toBe(2);
});

it("gets back from the lessons what taking one side dropped", () => {
  const repo = repository();
  const told = story({ cwd: repo.project });
  for (let turn = 1; turn <= 4; turn++) told.prompt(`Task ${turn}`).bash("git commit --no-verify -m x");
  repo.add(told);
  const land = (turn: number, name: string) => {
    const gap = { name, type: "WORKFLOW_GAP", severity: "LOW" };
    const input = JSON.stringify({ findings: [{ summary: `Slip ${turn}`, evidence: `#${turn}.1`, gap }] });
    repo.run(["apply", JSON.parse(repo.run(["propose", "--json"], { input }).stdout).proposal]);
  };
  repo.diverge(
    () => land(1, "a"),
    () => [land(2, "a"), land(3, "b")],
  );
  repo.git("merge", "topic");
  repo.git("checkout", "ORIG_HEAD", "--", ".wrangler/cache");
  expect(tally(JSON.parse(repo.run(["gaps", "--last", "--json"]).stdout).ledger)).toBe("aab");
  land(4, "c");
  expect(tally(repo.json(LEDGER).patterns)).toBe("aabc");
  expect(repo.json(LEDGER).patterns.every(({ trackingIssue }) => repo.issues().includes(trackingIssue))).toBe(true);
  expect(repo.json(METRICS).gapsDetected).toBe(4);
});
