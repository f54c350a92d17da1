import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { story } from "../support/story.ts";
import { ROOT, workspace } from "../support/workspace.ts";
import { bash, converse, say } from "./support/client.ts";

const EXAMPLE = /```sh\n([^`]+)```/.exec(readFileSync(join(ROOT, "commands", "patterns.md"), "utf8"))![1]!;

test("/patterns finds the wrong instruction, and the command's own example fixes it after a yes", async () => {
  const shop = workspace();
  shop.write("CLAUDE.md", "# Shop\n\n- Before you finish, run `make e2e`.\n");
  for (const [day, id] of ["19ce1f4c", "77ab01c2"].entries()) {
    const session = story({ id: `${id}-0000-4000-8000-000000000000`, cwd: shop.project, start: `2026-03-0${day + 1}` });
    shop.add(session.prompt("Add tax").fails("make e2e", "make: *** No rule to make target 'e2e'.  Stop.", 2));
  }

  const review = await converse(shop, "/patterns", {
    replies: [bash("afteraction patterns"), bash(EXAMPLE), (preview) => say(preview)],
  });
  expect(review.questions).toEqual([]);
  expect(review.results[0]!.text).toContain("2 of 2 sessions");
  expect(review.results[0]!.text).toContain("`CLAUDE.md:3`");
  expect(shop.read("CLAUDE.md")).toContain("make e2e");

  const apply = /afteraction apply \w+/.exec(review.printed)![0];
  const landing = await converse(shop, "Yes.", {
    resume: review.sessionId,
    replies: [bash(apply), say("Done.")],
    answer: "yes",
  });
  expect(landing.questions).toHaveLength(1);
  expect(shop.read("CLAUDE.md")).toContain("run `npm run e2e`");
});
