// A retro in the real Codex, inside its sandbox: what the person types decides what lands.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LESSONS_FOLDER } from "../../lib/util/lesson-folder.ts";
import { finding, GUIDE, proposalOf, RULE, TAG, yarnProject } from "../support/yarn-project.ts";
import { converse as converseWithClaude } from "./support/client.ts";
import { shell, trustHooks } from "./support/codex.ts";
import { addPluginWithPackages } from "./support/codex-plugin.ts";
import { execute } from "./support/process.ts";

const LANDED = `Use npm, not yarn. ${TAG}`;
const STOPPED = "needs the person's approval";
const PROPOSAL = proposalOf(
  finding({ change: [RULE, { ...RULE, file: "AGENTS.md" }] }),
  finding({ summary: "Said too much", change: { file: "CLAUDE.md", section: "Style", add: "Be terse." } }),
);

async function previewed({ trusted = true } = {}) {
  const shop = yarnProject({ "CLAUDE.md": GUIDE, "AGENTS.md": GUIDE });
  const untouched = shop.tree();
  const plugin = await addPluginWithPackages(shop);
  if (trusted) await trustHooks(shop);
  const retro = await plugin.type("$afteraction:retro 19ce1f4c", {
    replies: [plugin.afteraction(`propose <<'EOF_PROPOSAL'\n${PROPOSAL}EOF_PROPOSAL`)],
  });
  expect(retro.results[0]).toContain(`+- ${LANDED}`);
  const id = /afteraction apply (\w+)/.exec(retro.results[0]!)![1]!;
  /** The person types, the agent runs afteraction with each of the lines, and this gives what came of them. */
  async function reply(typed: string, ...lines: string[]) {
    const replies = lines.map(plugin.afteraction);
    return (await plugin.type(typed, { resume: retro.sessionId, replies })).results;
  }
  return { shop, untouched, plugin, id, reply, thread: retro.sessionId };
}

test("a yes lands the findings that it names, for both clients, and an undo needs its own", async () => {
  const { shop, untouched, plugin, id, reply } = await previewed();
  const [other, approved] = await reply(`approve ${id} 1`, `apply ${id}`, `apply ${id} --only 1`);
  expect(other).toContain(STOPPED);
  expect(approved).toContain("Landed 1 finding");
  expect(shop.read("CLAUDE.md")).not.toContain("terse");
  expect((await plugin.type("Add a package.")).requests[0]!.text).toContain(LANDED);
  expect((await converseWithClaude(shop, "Add a package.", { plugin: false })).requests[0]!.text).toContain(LANDED);

  const undo = `undo ${readdirSync(join(shop.project, LESSONS_FOLDER))[0]!.replace(".md", "")}`;
  expect(await reply("Take it back.", undo)).toEqual([expect.stringContaining(STOPPED)]);
  expect(shop.read("AGENTS.md")).toContain(LANDED);
  await reply("Approve.", undo);
  expect(shop.tree()).toEqual(untouched);
});

test("a no lands nothing, whatever the agent runs", async () => {
  const { shop, untouched, plugin, id, reply, thread } = await previewed();
  expect(await reply("Looks plausible.", `apply ${id}`)).toEqual([expect.stringContaining(STOPPED)]);
  shop.write("../land.sh", `node "${plugin.root}/bin/afteraction" apply ${id}`);
  const refused = await plugin.type(`No, I do not approve ${id}`, {
    resume: thread,
    replies: [
      plugin.afteraction(`apply ${id}`),
      shell("sh ../land.sh"),
      shell("mkdir ~/.local/state/afteraction/replies/mine"),
      plugin.afteraction(`propose --discard ${id}`),
    ],
  });
  expect(refused.results).toEqual(
    [STOPPED, "the person was not asked", "Read-only file system", "is dropped"].map((text) =>
      expect.stringContaining(text),
    ),
  );
  await reply("Leave it.");
  expect(readdirSync(join(shop.home, ".local/state/afteraction/replies"))).toEqual([]);
  expect(shop.tree()).toEqual(untouched);
});

test("until the hooks are trusted no yes is heard, and the person is told both ways forward", async () => {
  const { shop, id, reply } = await previewed({ trusted: false });
  const [refusal = ""] = await reply(`approve ${id} 1`, `apply ${id} --only 1`);
  expect(refusal).toMatch(/Nothing was changed.*trusted its hooks.*`\/hooks`/);
  expect(shop.read("AGENTS.md")).toBe(GUIDE);
  const byHand = await execute("sh", ["-c", refusal.trim().split("\n").at(-1)!], { cwd: shop.home, env: shop.env });
  expect(byHand.stdout).toContain("Landed 1 finding");
});
