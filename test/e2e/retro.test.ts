import { expect, test } from "vitest";
import { LAUNCHER } from "../support/workspace.ts";
import { finding, GUIDE, proposalOf, RULE, TAG, yarnProject } from "../support/yarn-project.ts";
import { bash, converse, say } from "./support/client.ts";

const LANDED = `Use npm, not yarn. ${TAG}`;
const PROPOSAL = proposalOf(
  finding({ change: RULE }),
  finding({ summary: "Said too much", change: { file: "CLAUDE.md", section: "Style", add: "Be terse." } }),
);

test("/retro lands the rule that was approved, only after a yes, and the next session gets it", async () => {
  const shop = yarnProject();
  const untouched = shop.tree();

  const retro = await converse(shop, "/retro 19ce1f4c", {
    replies: [
      bash("afteraction trace 19ce1f4c"),
      bash("afteraction view 19ce1f4c --at 1.1"),
      bash(`afteraction propose <<'EOF_PROPOSAL'\n${PROPOSAL}EOF_PROPOSAL`),
      (preview) => say(preview),
    ],
  });
  expect(retro.requests[0]!.text).toContain("Stop for the user");
  expect(retro.questions).toEqual([]);
  expect(retro.results.map(({ isError }) => isError)).toEqual([false, false, false]);
  expect(retro.printed).toContain("Retro — 19ce1f4c | 2 findings");
  expect(retro.printed).toContain(`+- ${LANDED}`);
  expect(shop.tree()).toEqual(untouched);

  // Every command is allowed from here on, so that only the gate can be what asks.
  const apply = `afteraction apply ${/afteraction apply (\w+)/.exec(retro.printed)![1]} --only 1`;
  const landing = { resume: retro.sessionId, args: ["--allowedTools", "Bash"], replies: [bash(apply), say("Done.")] };
  const refused = await converse(shop, "Land the first.", { ...landing, answer: "no" });
  expect(refused.questions).toMatchObject([{ tool: "Bash", input: { command: apply } }]);
  expect(shop.tree()).toEqual(untouched);

  const approved = await converse(shop, "Yes, land it after all.", { ...landing, answer: "yes" });
  expect(approved.questions).toHaveLength(1);
  expect(shop.read("CLAUDE.md")).toBe(GUIDE.replace("`make`.\n", `\`make\`.\n- ${LANDED}\n`));

  const next = await converse(shop, "Add a package.", { replies: [say("With npm.")] });
  expect(next.sessionId).not.toBe(retro.sessionId);
  expect(next.requests[0]!.text).toContain(LANDED);
  expect(next.requests[0]!.text).not.toContain("Be terse");
});

test("an undo is asked about however it is spelled, and other commands are not", async () => {
  const shop = yarnProject();
  const lesson = shop.land({ change: RULE });
  const landed = shop.tree();
  const spellings = [
    `afteraction undo ${lesson}`,
    `"${LAUNCHER}" undo ${lesson}`,
    `node "${LAUNCHER}" undo ${lesson}`,
    `cd .claude && afteraction undo ${lesson}`,
  ];
  const run = await converse(shop, "Take it back.", {
    args: ["--allowedTools", "Bash"],
    replies: [bash("echo undo"), bash("afteraction lessons"), ...spellings.map(bash), say("You said no.")],
  });
  expect(run.questions.map(({ input }) => input.command)).toEqual(spellings);
  expect(shop.tree()).toEqual(landed);
});
