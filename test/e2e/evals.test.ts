// The eval cases are there to judge a real model. A scripted one shows that they run, and can both pass and fail.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, workspace } from "../support/workspace.ts";
import { bash, call, evaluate, say } from "./support/client.ts";
import type { Reply } from "./support/model.ts";

const hasSandbox = ["bwrap --ro-bind / / true", "socat -V"].every((probe) => !spawnSync("sh", ["-c", probe]).status);

/** Whether each grader that needs no judge passed, by case. */
async function grades(args: string[], replies: Reply[]) {
  const space = workspace();
  const env = { ...space.env, PATH: `${join(ROOT, "bin")}${delimiter}${space.env.PATH}` };
  const { cases } = JSON.parse((await evaluate({ ...space, env }, args, replies)).stdout);
  const passes = ({ arms }: any) =>
    arms.with[0].graders.flatMap((grader: any) => (grader.judgeVotes ? [] : grader.passed));
  return Object.fromEntries(cases.map((result: any) => [result.name, passes(result)]));
}

test("a model that loads no skill fails the cases that want one", async () => {
  expect(await grades(["--tag", "loading"], [])).toEqual({
    "loads-nothing": [true],
    "loads-retro": [false],
    "loads-session-analysis": [false],
  });
});

test("a model that loads the skill passes", async () => {
  const replies = [call("Skill", { skill: "afteraction:retro" })];
  expect(await grades(["--case", "loads-retro"], replies)).toEqual({ "loads-retro": [true] });
});

test.skipIf(!hasSandbox)("the script's own report meets the backtrack case, and silence meets no case", async () => {
  const flags = ["--scaffold", "--allow-tools", "Bash"];
  const relayed = await grades(["--case", "backtrack", ...flags], [bash("afteraction backtrack session.jsonl"), say]);
  expect(relayed).toEqual({ backtrack: [true, true, true] });

  const silent = await grades(["--tag", "commands", ...flags], []);
  expect(silent).toEqual({ backtrack: [false, false, false], gaps: [false, true, false], retro: [false, true, false] });
});

test.skipIf(!hasSandbox)("a report on the made-up history meets the sidestep case, and silence no case", async () => {
  const flags = ["--scaffold", "--allow-tools", "Bash"];
  const relayed = (name: string, command: string) => grades(["--case", name, ...flags], [bash(command), say]);

  expect(await relayed("sidestep", "afteraction backtrack e7a10005")).toEqual({ sidestep: [true, true] });
  expect(await grades(["--tag", "history", ...flags], [])).toEqual({
    patterns: [false, true, false],
    "rule-audit": [false, true, false],
    sidestep: [false, false],
  });
});
