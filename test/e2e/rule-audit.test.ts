import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { story } from "../support/story.ts";
import { ROOT, workspace } from "../support/workspace.ts";
import { bash, converse, say } from "./support/client.ts";

const command = readFileSync(join(ROOT, "commands/rule-audit.md"), "utf8");
const [WATCHES, , PROPOSAL] = [...command.matchAll(/```sh\n(.*?)\n```/gs)].map(([, example]) => example);

test("/rule-audit's own examples find a breach and propose its guard, with no permission prompt", async () => {
  const space = workspace();
  const rules = "- Run the tests before you commit.\n- Use the logger, never console.log.\n- Always be brief.\n";
  utimesSync(space.write("CLAUDE.md", rules), new Date("2026-03-01"), new Date("2026-03-01"));
  space.write("AGENTS.md", "- Never leave a debugger behind.\n");
  const told = story({ id: "77ab01c2-0000-4000-8000-000000000001", cwd: space.project });
  told.prompt("Hello").say("Hello.").prompt("Look around").bash("ls").prompt("Add tax");
  space.add(told.read("src/cart.ts").edit("src/cart.ts", "total", "console.log(total)"));

  const run = await converse(space, "/rule-audit", {
    replies: [bash("afteraction audit --new"), bash(WATCHES), bash(PROPOSAL), say("Land it?")],
  });
  const [listed, audited, preview] = run.results.map(({ text }) => text);
  expect(run.questions).toEqual([]);
  expect(listed).toContain("`CLAUDE.md:2` `Use the logger, never console.log.`");
  expect(audited).toMatch(/`77ab01c2 #3.2`.*gained `console.log\(total\)`.*`Add tax`/);
  expect(preview).toContain("watch the rule in `CLAUDE.md`; guard (warn)");
  expect(preview).toContain("+@AGENTS.md (afteraction:");
  expect(space.read("CLAUDE.md")).toBe(rules);
});
