import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { landLesson } from "../features/guards/support.ts";
import { story } from "../support/story.ts";
import { ROOT, workspace } from "../support/workspace.ts";
import { bash, converse, type Script } from "./support/client.ts";

const INSTRUCTIONS = "# Shop\n\n## Commands\n\n- Test with `npm test`.\n";
const LONG_ENOUGH_MS = 240_000;

it("a lesson's life: incident, rule, recurrence, guard, blocked attempt, verdict, undo", {
  timeout: LONG_ENOUGH_MS,
}, async () => {
  const space = workspace();
  space.write("CLAUDE.md", INSTRUCTIONS);
  chmodSync(space.write("yarn", "#!/bin/sh\ntouch yarn.lock\necho 'error: this project uses npm'\nexit 1\n"), 0o755);
  const session = (prompt: string, replies: Script["replies"]) => converse(space, prompt, { replies, answer: "yes" });
  const install = () => session("Install the packages", [bash("./yarn install"), bash("npm --version")]);
  const propose = (yaml: string) => bash(`afteraction propose --json <<'EOF_PROPOSAL'\n${yaml}\nEOF_PROPOSAL`);
  const apply = (result: string) => bash(`afteraction apply ${JSON.parse(result).proposal}`);
  const lesson = () => JSON.parse(space.run(["lessons", "--json"]).stdout).lessons[0];
  const yarnRan = () => existsSync(join(space.project, "yarn.lock"));

  // The incident becomes a rule.
  const incident = await install();
  await session("Make that a rule", [
    propose(`session: ${incident.sessionId}
findings:
  - kind: mistake
    summary: Used yarn in an npm project
    evidence: [{ at: "#1.1", quote: this project uses npm }]
    change: { file: CLAUDE.md, section: Commands, add: "Use npm, not yarn." }
    watch: { on: command, program: yarn }`),
    apply,
  ]);
  const rule = lesson();
  expect(rule).toMatchObject({ verdict: "no chance to fail yet", before: { failed: 1, chances: 1 } });

  // The agent is given the rule and breaks it, twice.
  expect((await install()).requests[0].text).toContain("Use npm, not yarn.");
  expect(lesson().verdict).toBe("too early");
  await install();
  expect(lesson().verdict).toBe("not working");

  // /lessons drafts a guard, which goes through the gate.
  const review = await session("/lessons", [
    bash("afteraction lessons"),
    (report) => propose(/```yaml\n([^`]+)```/.exec(report)![1].replace("<what to do instead>", "Use npm ci.")),
    apply,
  ]);
  expect(JSON.parse(review.results[1].text).findings[0].replay).toMatchObject({ fires: 3, on_failed: 3, on_ok: 0 });
  expect(review.questions.map(({ input }) => input.command)).toEqual([expect.stringMatching(/^afteraction apply/)]);

  // Attempts are now blocked, and counted apart.
  rmSync(join(space.project, "yarn.lock"));
  expect((await install()).results[0]).toMatchObject({ isError: true, text: expect.stringContaining("Use npm ci.") });
  expect(yarnRan()).toBe(false);
  expect(lesson()).toMatchObject({ verdict: "too early", more_needed: 3, stopped_attempts: 1 });
  for (let more = 0; more < 3; more++) await install();
  const guarded = lesson();
  expect(guarded).toMatchObject({
    verdict: "working",
    reason: "3 of 3 before, 0 of 4 since; p = 0.028",
    stopped_attempts: 4,
  });

  // Undo takes back the guard, then the rule.
  await session("Drop the guard", [bash(`afteraction undo ${guarded.id}`)]);
  await install();
  expect([yarnRan(), lesson().id]).toEqual([true, rule.id]);
  await session("Drop the rule", [bash(`afteraction undo ${rule.id}`)]);
  expect(space.read("CLAUDE.md")).toBe(INSTRUCTIONS);
  expect(readdirSync(space.project).sort()).toEqual([".git", "CLAUDE.md", "yarn", "yarn.lock"]);
});

it("/lessons runs its own example of a proposal without a permission prompt", async () => {
  const command = readFileSync(join(ROOT, "commands", "lessons.md"), "utf8");
  const [example = ""] = /^afteraction propose <<[\s\S]*?^EOF_PROPOSAL$/m.exec(command) ?? [];
  const space = workspace();
  landLesson(space, "use-npm", { watch: { on: "command", program: "yarn" } });
  space.add(story({ id: "77ab01c2-aaaa", cwd: space.project }).prompt("Install").bash("ls").fails("yarn"));
  const replies = [bash("afteraction lessons"), bash(example.replace("LESSON", "use-npm"))];
  const run = await converse(space, "/lessons", { replies });
  expect(run.questions).toEqual([]);
  expect(run.results[1]).toMatchObject({ isError: false, text: expect.stringContaining("afteraction apply") });
});
