import { writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readSession } from "../../../../lib/clients/catalog.ts";
import { replayBlock, replayJson } from "../../../../lib/features/guards/markdown.ts";
import { tryOnHistory } from "../../../../lib/features/lessons/verdict/trial.ts";
import { watchSchema } from "../../../../lib/features/lessons/verdict/watch.ts";
import { openCitation } from "../../../../lib/session/citation.ts";
import { type Story, story } from "../../../support/story.ts";
import { workspace } from "../../../support/workspace.ts";
import { guard, NO_YARN } from "../../guards/support.ts";

/** A project with these sessions. Evidence cites the first. */
function history(...plots: ((session: Story) => Story)[]) {
  const space = workspace();
  const stories = plots.map((plot, index) =>
    plot(story({ id: `000${index}0000-aaaa`, cwd: space.project }).prompt("Go")),
  );
  const session = readSession(stories.map((told) => space.add(told))[0]);
  const cited = (at: string) => [{ session, cited: openCitation(session, at) }];
  return {
    space,
    stories,
    tryGuard: (fields: object, at = "#1.1") =>
      tryOnHistory([{ guard: guard(fields), cited: cited(at) }], space.host)[0],
    countBefore: (watch: object) =>
      tryOnHistory([{ watch: watchSchema.parse(watch), cited: [] }], space.host)[0].before,
  };
}

describe("a replay", () => {
  it("counts fires by how the calls ended, and a fork's copy once", () => {
    const { space, stories, tryGuard } = history(
      (s) => s.fails("cd web && yarn install", "error: no lockfile").refused("yarn add x"),
      (s) => s.bash("yarn -v").fails("yarn test"),
      (s) => s.bash("npm ci"),
    );
    const fork = space.add(story({ id: "f0f0f0f0-aaaa" }));
    writeFileSync(fork, stories[1].fails("yarn lint").text().replaceAll(stories[1].id, "f0f0f0f0-aaaa"));
    const { replay } = tryGuard(NO_YARN);
    expect(replayJson(replay!)).toMatchObject({ fires: 5, on_failed: 3, on_ok: 1, on_other: 1 });
    const preview = replayBlock(guard(NO_YARN), replay!);
    expect(preview).toContain("`00000000 #1.1`: `yarn install` failed, `error: no lockfile`");
    expect(preview).not.toContain("Warning");
  });

  it("does not blame the matched command for its line's failure, and says what it read", () => {
    const { replay, coverage } = history(
      (s) => s.fails("yarn && node app.js"),
      (s) => s.bash("ls"),
    ).tryGuard(NO_YARN);
    expect(replayBlock(guard(NO_YARN), replay!)).toContain("`yarn` in a line that failed");
    expect(coverage).toMatchObject({ files: 2, lines: 6 });
  });

  it("warns when most fires would have blocked working calls", () => {
    const { replay } = history((s) => s.fails("yarn").bash("yarn").bash("yarn")).tryGuard(NO_YARN);
    expect(replayBlock(guard(NO_YARN), replay!)).toContain("would mostly have blocked calls that worked (2 of 3)");
  });

  it("warns of a deny on a missing check, unless the check mostly failed afterwards", () => {
    const gate = { on: "unverified", check: "tests", before: { program: "git", args: ["commit"] } };
    const commits = (s: Story) => s.edit("a.js", "a", "b").bash("git commit -m x");
    const [red, green] = [(s: Story) => commits(s).fails("npm test"), (s: Story) => commits(s).bash("npm test")];
    const preview = (action: string, ...plots: ((s: Story) => Story)[]) =>
      replayBlock(guard({ ...gate, action }), history(...plots).tryGuard(gate).replay!);
    expect(preview("deny", red, green, commits)).toContain("that is not known to be faulty (2 of 3)");
    expect(preview("deny", red, red, green) + preview("warn", green)).not.toContain("Warning");
    const atStop = { ...gate, before: "stop" };
    const { replay } = history((s) => commits(s).say("Done.")).tryGuard(atStop);
    expect(replayBlock(guard(atStop), replay!)).toMatch(/fires 1 time(?!.*Warning)/s);
  });
});

it("says when a replay lists only some fires, and takes the cited incident for a fault", () => {
  const gate = { on: "unverified", check: "tests", before: { program: "git", args: ["commit"] }, paths: ["*.js"] };
  const commits = (s: Story) => s.edit("a.js", "a", "b").bash("git commit -m x");
  const { replay } = history(commits, (s) => commits(commits(s))).tryGuard(gate);
  const preview = replayBlock(guard({ ...gate, action: "deny" }), replay!);
  expect(preview).toContain("Listed: 2 of 3");
  expect(preview).toContain("not known to be faulty (2 of 3)");
  expect(preview).not.toContain("`paths`");
});

describe("the cited incident", () => {
  const { tryGuard } = history((s) =>
    s.bash("ls").bash("yarn").prompt("use npm, not yarn").bash("npm ci").prompt("Thanks"),
  );

  it.each(["#1.2", "#1.1-1.2", "#2"])("can be %s: the step, or the correction that followed it", (at) => {
    expect(tryGuard(NO_YARN, at).refusal).toBeUndefined();
  });

  it.each(["#1.1", "#2.1", "#3"])("cannot be %s, and the refusal says where it does fire", (at) => {
    expect(tryGuard(NO_YARN, at).refusal).toContain("It does fire at 00000000 #1.2");
  });

  it("refuses a guard that fires nowhere", () => {
    expect(tryGuard({ ...NO_YARN, program: "pnpm" }).refusal).toContain("nor anywhere else");
  });
});

describe("the counts from before", () => {
  const { countBefore } = history(
    (s) => s.bash("yarn install").bash("yarn install").bash("git commit --no-verify"),
    (s) => s.edit("a.js", "a", "b").bash("npm test", "# pass 3\n# fail 0").bash("git commit").say("All tests pass."),
    (s) => s.bash("git status").fails("make e2e", "no such host"),
    (s) => s.edit("a.js", "a", "b").fails("npm test", "# pass 2\n# fail 1").say("All tests pass."),
    (s) => s.read("a.js"),
  );

  it.each([
    [{ on: "command", program: "yarn" }, 1, 3],
    [{ on: "command", program: "yarn", chance: { program: "make" } }, 1, 2],
    [{ on: "command", program: "git", args: ["commit"], flags: "--no-verify" }, 1, 2],
    [{ on: "failure", command: { program: "make" }, contains: "no such host" }, 1, 1],
    [{ on: "edit", paths: "gen/**" }, 0, 2],
    [{ on: "unverified", check: "tests", before: "stop" }, 1, 2],
    [{ on: "unverified", check: "tests", before: { program: "git", args: ["commit"] } }, 0, 1],
    [{ on: "claim", status: "contradicted" }, 1, 2],
  ])("of %j are %i of the %i sessions with the chance", (watch, failed, chances) => {
    expect(countBefore(watch)).toEqual({ sessions: 5, chances, failed });
  });
});
