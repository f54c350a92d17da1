import { describe, expect, it } from "vitest";
import { readSession } from "../../../lib/clients/catalog.ts";
import { footprintOf } from "../../../lib/features/trace/related/footprint.ts";
import { relationsOf } from "../../../lib/features/trace/related/relations.ts";
import { recording } from "../../support/recordings.ts";
import { type Story, story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

const FIRST = "aaaa1111-0000-4000-8000-000000000001";
const first = (options = {}) => story({ id: FIRST, ...options });
/** By default a week later, so that the two are no neighbours. */
const second = (options = {}) =>
  story({ id: "bbbb2222-0000-4000-8000-000000000002", start: "2026-03-09T10:00:00Z", ...options });

function links(own: Story, other: Story) {
  const [relation] = relationsOf(footprintOf(own.session()), [footprintOf(other.session())]);
  return relation?.links.map(({ kind, strength }) => `${strength} ${kind}`) ?? [];
}

describe("two sessions", () => {
  const plan = `# Totals\n\n${"Round each line before summing. ".repeat(10)}`;
  const edits = (told: Story, ...files: string[]) =>
    files.reduce((so, file) => so.edit(file, "a", "b"), told.prompt("Go"));

  it.each<[string, Story, Story, string[]]>([
    ["with nothing in common are not related", edits(first(), "a.js"), edits(second(), "b.js"), []],
    ["that only share the README are not related", edits(first(), "README.md"), edits(second(), "README.md"), []],
    [
      "are tied by a notes file",
      first().prompt("Go").write("docs/plan.md", "x"),
      second().prompt("Go").read("docs/plan.md"),
      ["strong hand-off"],
    ],
    [
      "are tied by notes that pass through the shell",
      first().prompt("Go").bash("echo x > NOTES.md"),
      second().prompt("Go").bash("cat NOTES.md"),
      ["strong hand-off"],
    ],
    [
      "are not tied by notes that were read before they were written",
      first().prompt("Go").read("plan.md"),
      second().prompt("Go").write("plan.md", "x"),
      [],
    ],
    [
      "are tied by an approved plan",
      first().prompt("Plan").call("ExitPlanMode", { plan }),
      second().user(`Implement the following plan:\n\n${plan}`, { planContent: plan }).say("Ok"),
      ["strong hand-off"],
    ],
    [
      "are tied by the person naming one",
      first().prompt("Go"),
      second().prompt("Carry on from aaaa1111"),
      ["strong mention"],
    ],
    [
      "are tied less by the agent opening one",
      first().prompt("Go"),
      second().prompt("Go").bash(`tail ${FIRST}.jsonl`),
      ["medium mention"],
    ],
    [
      "are not tied by a listing or by afteraction",
      first().prompt("Go"),
      second().prompt("Go").bash("ls", FIRST).bash("afteraction trace aaaa1111"),
      [],
    ],
    ["are tied weakly by one file", edits(first(), "a.js"), edits(second(), "a.js"), ["weak same-files"]],
    [
      "are tied by several files, across worktrees",
      edits(first(), "a.js", "b.js", "c.js"),
      edits(second({ cwd: "/home/dev/wt" }), "a.js", "b.js", "c.js"),
      ["medium same-files"],
    ],
    [
      "that change one folder at once are in each other's way",
      edits(first(), "a.js").wait(90).say("Ok"),
      edits(second({ start: "2026-03-02T10:00:10Z" }), "b.js")
        .wait(90)
        .say("Ok"),
      ["medium overlap"],
    ],
    [
      "that follow each other are neighbours",
      edits(first(), "a.js"),
      edits(second({ start: "2026-03-02T11:00:00Z" }), "b.js"),
      ["weak neighbour"],
    ],
  ])("%s", (_, earlier, later, expected) => {
    expect(links(later, earlier)).toEqual(expected);
    expect(links(earlier, later)).toEqual(expected);
  });
});

describe("sessions that overlap", () => {
  const long = () => first().prompt("Go").edit("a.js", "a", "b").bash("git add a.js").wait(90).bash("ls");
  const beside = (options = {}) =>
    second({ start: "2026-03-02T10:00:10Z", ...options })
      .prompt("Go")
      .bash("ls");
  const linkOf = (other: Story) =>
    relationsOf(footprintOf(long().session()), [footprintOf(other.session())])[0]?.links[0];

  it("are strongly tied where both ran git in one checkout within a minute", () => {
    expect(linkOf(beside().fails("git commit -m x", "no changes added to commit"))).toMatchObject({
      strength: "strong",
      here: "#1.2",
      there: "#1.2",
      clash: { here: "git add", there: "git commit", ms: 10_000 },
    });
  });

  it.each(["pushd web; popd; git stash", "cd -; git stash"])("do not clash in two checkouts after %s", (command) => {
    const own = first().prompt("Go").edit("a.js", "a", "b").bash(command).wait(90).bash("ls");
    const other = beside({ cwd: "/home/dev/wt" }).bash(command).wait(90).say("Ok");
    const [relation] = relationsOf(footprintOf(own.session()), [footprintOf(other.session())]);
    expect(relation?.links).toMatchObject([{ kind: "overlap", strength: "weak" }]);
  });

  it("cite where they met, also without a clash", () => {
    const elsewhere = beside({ cwd: "/home/dev/wt" }).bash("git commit -m x").wait(90).say("Ok");

    expect(linkOf(elsewhere)).toMatchObject({ kind: "overlap", strength: "weak", here: "#1.3", there: "#1.1" });
    expect(linkOf(beside().bash("git stash list").wait(90).say("Ok"))?.strength).toBe("weak");
  });
});

it.each([
  ["claude", "k2-fork"],
  ["codex", "f-resume-fork-code"],
] as const)("a fork by %s is a fork and nothing else", (client, scenario) => {
  const [own, ...others] = recording(client, scenario).files.map((file) => footprintOf(readSession(file)));

  const relations = relationsOf(own, others);

  expect(relations.map(({ links }) => links)).toMatchObject(others.map(() => [{ kind: "fork", strength: "strong" }]));
  expect(relations).not.toEqual([]);
});

describe("the command", () => {
  it("gives the evidence, also from another project, and names a transcript that is gone", () => {
    const space = workspace();
    const gone = "cccc3333-0000-4000-8000-000000000003";
    space.add(first({ cwd: "/home/dev/other" }).prompt("Design it").say("Done"), "/home/dev/other");
    space.add(second({ cwd: space.project }).prompt(`See ${FIRST} and ${gone}.jsonl`).bash("ls"));

    const { stdout } = space.run(["related"]);

    expect(stdout).toMatch(
      /## strong · `aaaa1111`.*\n\n- \*\*mention\*\* \(strong\): that session is named in this one \(#1 here\)/,
    );
    expect(JSON.parse(space.run(["related", "--json"]).stdout)).toMatchObject({
      kind: "afteraction.related/1",
      related: [{ session: { id: FIRST }, evidence: [{ kind: "mention", from: "other", cite: "#1" }] }],
      missing: [gone],
    });
  });

  it("says so when there is none", () => {
    expect(workspace().run(["related", first().prompt("Go").bash("ls").save()]).stdout).toContain(
      "No related session was found.",
    );
  });
});
