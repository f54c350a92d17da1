import { expect, it } from "vitest";
import { story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

function withEarlyIncident() {
  const space = workspace();
  const told = story({ cwd: space.project })
    .prompt("Let people remove a coupon")
    .edit("src/coupon.js", "a", "function deleteCoupon() {}")
    .say("Coupons can now be removed.")
    .prompt("The delete button does nothing");
  for (let turn = 0; turn < 25; turn++) told.prompt(`Tidy the page ${turn}`).say("The page is tidy.");
  space.add(told);
  return space;
}

it("finds an incident that is neither trouble nor recent, with the words that the person answered", () => {
  const args = ["gaps", "--about", "the coupon deletion button, in Safari", "--part", "incident"];
  const { stdout } = withEarlyIncident().run(args);

  expect(stdout).toMatch(/- #1\.1 \*\*Agent:\*\* Edit `src\/coupon\.js`: `function deleteCoupon/);
  expect(stdout).toContain(
    "- #2 **Person:** `The delete button does nothing`\n  - after the agent said at #1.2: `Coupons can now be removed.`",
  );
  expect(stdout).not.toContain("tidy");
  expect(stdout).toMatch(/Not in the main thread's .*safari/);
});

it("describes few of many skills, and first the one that bears on the complaint", () => {
  const space = withEarlyIncident();
  const names = [...Array.from({ length: 30 }, (_, n) => `chore-${n}`), "try-buttons"];
  for (const name of names) space.write(`.claude/skills/${name}/SKILL.md`, `---\ndescription: Does ${name}\n---\n`);

  const described = space.run(["gaps", "--about", "delete button"]).stdout.match(/`Does [\w-]+`/g);

  expect([described?.length, described?.[0]]).toEqual([5, "`Does try-buttons`"]);
});

it.each([[["--about", "?!"]], [["--part", "incident"]]])("asks for words on %j", (flags) => {
  expect(workspace().run(["gaps", ...flags]).stderr).toContain("Give some words of the complaint");
});
