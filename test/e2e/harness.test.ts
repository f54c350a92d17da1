// The other end-to-end tests rest on these: were a question never put, "no question was asked" could not fail.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { story } from "../support/story.ts";
import { workspace } from "../support/workspace.ts";
import { bash, converse, say } from "./support/client.ts";

test.each([
  ["yes", true],
  ["no", false],
] as const)("a command that no rule allows is put to the person, who says %s", async (answer, ran) => {
  const space = workspace();
  const run = await converse(space, "Make a file", { replies: [bash("touch made")], answer, plugin: false });

  expect(run.questions).toMatchObject([{ tool: "Bash", input: { command: "touch made" } }]);
  expect(run.results).toMatchObject([{ isError: !ran }]);
  expect(existsSync(join(space.project, "made"))).toBe(ran);
});

test("a reply can be computed from a result, and a session can be resumed", async () => {
  const space = workspace();
  const replies = [bash("echo seven"), (result) => say(`It said ${result}.`)];
  const first = await converse(space, "Count", { replies, plugin: false });
  const second = await converse(space, "Again", { resume: first.sessionId, plugin: false });

  expect(first.printed).toMatch(/^It said seven/);
  expect(second.sessionId).toBe(first.sessionId);
  expect(second.requests[0].text).toContain("It said seven");
  expect(second.requests[0].news).toContain("Again");
  expect(second.results).toEqual([]);
});

test("a story's transcript, though months old, outlasts the client's clean-up", async () => {
  const space = workspace();
  const transcript = space.add(story({ cwd: space.project }).prompt("Count").say("Seven."));
  const waitForCleanUp = `until [ -e '${join(space.config, ".last-cleanup")}' ]; do sleep 0.2; done`;
  const run = await converse(space, "Wait", { replies: [bash(waitForCleanUp)], answer: "yes", plugin: false });

  expect(run.results).toMatchObject([{ isError: false }]);
  expect(existsSync(transcript)).toBe(true);
});
