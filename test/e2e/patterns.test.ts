import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { story } from "../support/story.ts";
import { ROOT, workspace } from "../support/workspace.ts";
import { bash, converse, say } from "./support/client.ts";

const COMMAND = readFileSync(join(ROOT, "commands", "patterns.md"), "utf8");
const [TALLY, PROPOSAL] = [...COMMAND.matchAll(/```sh\n([^`]+)```/g)].map(([, example]) => example!);

/** The command's example, with the token and the id that the listing gave. */
function tallyOf(listing: string) {
  const [, id] = /^(\w+\+) .*need tests/m.exec(listing)!;
  const [, token] = /`read:`: (\w+)/.exec(listing)!;
  return TALLY!.replace(/read: .*/, `read: ${token}`).replace(/messages: .*/, `messages: ${id}`);
}

test("/patterns opens with what keeps being asked, and the command's own examples fix it after a yes", async () => {
  const shop = workspace();
  shop.write("CLAUDE.md", "# Shop\n\n- Before you finish, run `make e2e`.\n");
  for (const [day, id] of ["19ce1f4c", "77ab01c2"].entries()) {
    const session = story({ id: `${id}-0000-4000-8000-000000000000`, cwd: shop.project, start: `2026-03-0${day + 1}` });
    session.prompt(["Add tax", "Round the total"][day]!);
    session.fails("make e2e", "make: *** No rule to make target 'e2e'.  Stop.", 2).say("Done.");
    shop.add(session.prompt("Doesn't this need tests?").say("It does."));
  }

  const review = await converse(shop, "/patterns", {
    replies: [
      bash("afteraction said"),
      (listing) => bash(tallyOf(listing)),
      bash("afteraction patterns"),
      bash(PROPOSAL!),
      (preview) => say(preview),
    ],
  });
  expect(review.questions).toEqual([]);
  expect(review.results[2]!.text).toContain("1. **You keep reminding the agent: `Add tests for the change`**");
  expect(review.results[2]!.text).toContain("`CLAUDE.md:3`");
  expect(shop.read("CLAUDE.md")).not.toContain("Add tests");

  const apply = /afteraction apply \w+/.exec(review.printed)![0];
  const landing = await converse(shop, "Yes.", {
    resume: review.sessionId,
    replies: [bash(apply), say("Done.")],
    answer: "yes",
  });
  expect(landing.questions).toHaveLength(1);
  expect(shop.read("CLAUDE.md")).toContain("Add tests with every change");
  expect(shop.run(["patterns", "--brief"]).stdout).toContain("has a lesson");
});
