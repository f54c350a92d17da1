import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { projectOf } from "../../lib/clients/project.ts";
import { toldNews, waitingNews } from "../../lib/features/news/stored.ts";
import { userStateFolder } from "../../lib/util/private-files.ts";
import { landLesson } from "../features/guards/support.ts";
import { story } from "../support/story.ts";
import { workspace } from "../support/workspace.ts";
import { bash, converse, say } from "./support/client.ts";
import { inTerminal } from "./support/terminal.ts";

test("a session in a project with lessons has the project's sessions summarised, with no command typed", async () => {
  const shop = workspace();
  const before = { sessions: 6, chances: 6, failed: 6 };
  landLesson(shop, "use-npm", { watch: { on: "command", program: "touch" }, before });
  const earlier = story({ cwd: shop.project, start: "2026-03-02" });
  const transcript = shop.add(earlier.prompt("Add tax").bash("touch tax"));
  const state = userStateFolder(shop.host);
  const kept = (ending: string) =>
    (existsSync(state) ? readdirSync(state, { recursive: true, encoding: "utf8" }) : [])
      .filter((name) => name.endsWith(ending))
      .map((name) => readFileSync(join(state, name), "utf8"))
      .join();

  // The session does not end before its start has had the earlier one summarised.
  const awaitSummary = `until ls ${state}/history/*/${earlier.id}*.summary; do sleep 0.2; done`;
  const run = await converse(shop, "Work for Jane Roe", {
    replies: [bash(awaitSummary), bash("touch cart"), say("Done.")],
    answer: "yes",
  });
  expect(run.results[0]!.text).toContain(".summary");

  // Its end has the session itself summarised, after the client has exited.
  await vi.waitUntil(() => kept(".calls").includes("touch cart") && kept(".json").includes(run.sessionId), 25_000);
  expect(kept(".calls") + kept(".summary")).not.toMatch(/Jane Roe|Add tax/);
  rmSync(transcript);
  const [lesson] = JSON.parse(shop.run(["lessons", "--json"]).stdout).lessons;
  expect(lesson.relapses.map(({ session }) => session)).toContain(earlier.id);
});

test.runIf(process.platform === "linux")("news is shown to the person once, and never to the model", async () => {
  const shop = workspace();
  const before = { sessions: 6, chances: 6, failed: 6 };
  landLesson(shop, "never-touch", { watch: { on: "command", program: "touch" }, before });
  for (const start of ["2026-03-02", "2026-03-03"]) {
    shop.add(story({ id: randomUUID(), cwd: shop.project, start }).prompt("Add tax").bash("touch tax"));
  }
  const project = projectOf(shop.project);

  // One run has it worked out, and another that nobody watches leaves it waiting.
  await converse(shop, "Hello");
  await vi.waitUntil(() => waitingNews(project, shop.host).length > 0, 60_000);
  const headless = await converse(shop, "Hello again");
  expect(toldNews(project, shop.host).keys).toEqual([]);

  const watched = await inTerminal(shop, "Good morning");
  const line =
    "afteraction: lesson never-touch is not working (the problem came up in 2 of 2 sessions since, 6 of 6 before). See /lessons.";
  expect(watched.screen).toContain(line.replaceAll(" ", ""));
  const resumed = await converse(shop, "And now", { args: ["--continue"] });
  const next = await inTerminal(shop, "Good evening");
  expect(next.screen).not.toContain("never-touch");

  const sent = JSON.stringify([headless, watched, resumed, next].flatMap(({ requests }) => requests));
  expect(sent).toContain("Good morning");
  expect(sent).not.toContain("never-touch");
});
