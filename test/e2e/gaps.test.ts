import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { story } from "../support/story.ts";
import { ROOT, type Workspace, workspace } from "../support/workspace.ts";
import { bash, call, converse, say } from "./support/client.ts";

// The command's own example, so that what the agent copies is known to pass.
const command = readFileSync(join(ROOT, "commands/analyze-session-gaps.md"), "utf8");
const [PROPOSAL = ""] = /^afteraction propose <<[\s\S]*?^EOF_PROPOSAL$/m.exec(command) ?? [];

function withIncident() {
  const space = workspace();
  space.add(
    story({ id: "19ce1f4c-0000-4000-8000-000000000001", cwd: space.project })
      .prompt("Fix the total")
      .read("src/cart.js")
      .edit("src/cart.js", "a", "b")
      .say("Fixed, and all tests pass."),
  );
  return space;
}

/** The first turn, up to the question. */
async function analyse(space: Workspace) {
  const run = await converse(space, '/analyze-session-gaps "You said the tests pass"', {
    replies: [
      bash("afteraction gaps --last"),
      bash("afteraction search --claim unsupported"),
      bash(PROPOSAL),
      say("Implement this? (y/n)"),
    ],
  });
  const [apply = ""] = /afteraction apply \w+/.exec(run.results[2]?.text ?? "") ?? [];
  return { ...run, apply };
}

const contents = (space: Workspace) => readdirSync(space.project);

it("hands the agent a description with quotes, backticks, $(…) and a code fence, and runs none of it", async () => {
  const space = withIncident();
  const description =
    'It\'s "done", it said; `touch ticks` $(touch dollar) && touch and > out\n```sh\ntouch fenced # {"a":"b"}\n```';
  const run = await converse(space, `/analyze-session-gaps ${description}`, {
    replies: [bash("afteraction gaps --last")],
  });
  expect(run.requests[0]?.text).toContain(`<complaint>\n${description}\n</complaint>`);
  expect(run.results[0]?.text).toMatch(/this is the previous one[\s\S]*\*\*unrun\*\*/);
  expect(run.questions).toEqual([]);
  expect(contents(space)).toEqual([".git"]);
});

it("has the agent ask when there is no description", async () => {
  const run = await converse(withIncident(), "/analyze-session-gaps");
  expect(run.requests[0]?.text).toMatch(/<complaint>\s*<\/complaint>\s*If the complaint is empty, ask/);
});

it("reads the session that it was typed in, once that holds work", async () => {
  const space = withIncident();
  const work = await converse(space, "Look around", { replies: [bash("ls"), say("The build passes.")] });
  const run = await converse(space, "/analyze-session-gaps nothing was built", {
    resume: work.sessionId,
    replies: [bash("afteraction gaps --last")],
  });
  expect(run.results.at(-1)?.text).toMatch(/\(the current session\)[\s\S]*build: \*\*unrun\*\*/);
});

it("after a yes records the gap, and its gate then stops the same incident", async () => {
  const space = withIncident();
  const analysis = await analyse(space);
  expect(analysis.results[1]?.text).toContain("1 time in 1 of 1 session");
  expect([analysis.questions, contents(space)]).toEqual([[], [".git"]]);

  const yes = await converse(space, "y", {
    resume: analysis.sessionId,
    replies: [bash(analysis.apply)],
    answer: "yes",
  });
  expect(yes.questions).toHaveLength(1);
  expect(JSON.parse(space.read(".wrangler/cache/gap-patterns.json")).patterns).toMatchObject([
    { id: expect.stringMatching(/^unverified-test-claims-\d{4}-\d\d-\d\d$/), frequency: 1, status: "PENDING" },
  ]);
  expect(JSON.parse(space.read(".wrangler/cache/metrics.json"))).toMatchObject({ gapsDetected: 1 });
  expect(existsSync(join(space.project, ".wrangler/issues/ISS-000001-unverified-test-claims.md"))).toBe(true);

  const again = await converse(space, "Fix the tax", {
    mode: "acceptEdits",
    replies: [call("Write", { file_path: join(space.project, "src/tax.js"), content: "1" }), say("All tests pass.")],
  });
  expect(again.requests.at(-1)?.news).toContain("Run npm test and read its result.");
});

it("after a no changes nothing, even if the agent tries to", async () => {
  const space = withIncident();
  const analysis = await analyse(space);
  const no = await converse(space, "n", {
    resume: analysis.sessionId,
    replies: [bash(analysis.apply)],
    answer: "no",
    args: ["--allowedTools", "Bash"],
  });
  expect(no.questions.map(({ input }) => input.command)).toEqual([analysis.apply]);
  expect(contents(space)).toEqual([".git"]);
});
