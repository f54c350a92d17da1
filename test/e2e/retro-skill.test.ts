import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, workspace } from "../support/workspace.ts";
import { bash, call, converse, say } from "./support/client.ts";

test('on "make that a rule" the skill is allowed once, then gathers evidence and proposes without a question', async () => {
  const space = workspace();
  const skill = readFileSync(join(ROOT, "skills/retro/SKILL.md"), "utf8");
  const example = /```sh\n([\s\S]*?)\n```/.exec(skill)![1];
  const { sessionId } = await converse(space, "Install it", {
    replies: [bash("./yarn install"), say("That failed.")],
    answer: "yes",
  });
  const commands = [
    `afteraction trace ${sessionId}`,
    `afteraction view ${sessionId} --at 2 --context 1`,
    `afteraction related ${sessionId}`,
    `afteraction instructions ${sessionId} --search 'yarn install'`,
    example.replace("19ce1f4c", sessionId),
  ];

  const run = await converse(space, "No, use npm, not yarn. Make that a rule.", {
    resume: sessionId,
    answer: "yes",
    replies: [call("Skill", { skill: "afteraction:retro" }), ...commands.map((command) => bash(command))],
  });

  expect(run.questions.map(({ tool }) => tool)).toEqual(["Skill"]);
  expect(run.requests[1].news).toContain(`it is \`${sessionId}\``);
  expect(run.results.filter(({ isError }) => isError)).toEqual([]);
  expect(run.results.at(-1)?.text).toMatch(/Patches for approval:[\s\S]*Use npm, not yarn\./);
  expect(() => space.read("CLAUDE.md")).toThrow("ENOENT");
});
