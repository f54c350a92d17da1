import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { story } from "../support/story.ts";
import { workspace } from "../support/workspace.ts";
import { bash, converse } from "./support/client.ts";

const analyse = [bash("afteraction backtrack --last")];

test("in a new session, /backtrack --last reports on the previous one without asking permission", async () => {
  const space = workspace();
  const rough = story({ cwd: space.project }).prompt("Fix the total");
  space.add(rough.fails("npm test", "Error: expected 30 but got 25").edit("cart.js", "-", "+").bash("npm test"));

  const run = await converse(space, "/backtrack --last", { replies: analyse });

  expect(run.requests[0].text).toContain("<command-name>/afteraction:backtrack</command-name>");
  expect(run.requests[0].text).toContain("afteraction backtrack");
  expect(run.questions).toEqual([]);
  expect(run.results).toEqual([{ isError: false, text: expect.stringContaining("Backtrack Analysis: 5e551011") }]);
  expect(run.results[0].text).toContain("expected 30 but got 25");
});

test("after some work, it reports on the session that the client is still writing", async () => {
  const space = workspace();
  space.write("build.js", 'if (!process.argv[2]) throw new Error("no target given");');
  const work = [bash("node build.js"), bash("node build.js web")];
  const { sessionId } = await converse(space, "Build it", { replies: work, answer: "yes" });

  const run = await converse(space, "/backtrack --last", { resume: sessionId, replies: analyse });

  expect(run.questions).toEqual([]);
  expect(run.results[0].text).toContain(`Backtrack Analysis: ${sessionId.slice(0, 8)}`);
  expect(run.results[0].text).toContain("no target given");
});

const TYPED = [
  "$(touch substituted) `touch ticked`",
  `x'; touch single; echo '`,
  `x"; touch double; echo "`,
  "x\n```\n!`touch banged`\n```!\ntouch fenced\n```",
];

test.each(["backtrack", "retro", "analyze-session-gaps", "patterns", "rule-audit", "lessons"])(
  "what is typed after /%s reaches the model as text and never runs",
  async (command) => {
    const space = workspace();
    for (const typed of TYPED) {
      // With every command allowed, only the plugin's own care stands between the text and a shell.
      const run = await converse(space, `/${command} ${typed}`, { answer: "yes", args: ["--allowedTools", "Bash"] });
      expect(run.requests[0].text).toContain(`<command-name>/afteraction:${command}</command-name>`);
      expect(run.requests[0].text).toContain(/touch \w+/.exec(typed)![0]);
    }
    expect(readdirSync(space.project)).toEqual([".git"]);
  },
);
