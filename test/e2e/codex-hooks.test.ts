// What afteraction says of Codex's hooks and plugins, held against the real Codex's own list.
import { appendFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOf } from "../../lib/clients/codex/hooks.ts";
import { instructionsOf } from "../../lib/instructions/loaded.ts";
import { workspace } from "../support/workspace.ts";
import { listedHooks, trustHooks } from "./support/codex.ts";
import { addPlugin } from "./support/codex-plugin.ts";

const hooksFile = (command: string) => {
  const groups = [{ matcher: "Bash", hooks: [{ type: "command", command, statusMessage: "Checking é" }] }];
  return JSON.stringify({
    hooks: { PreToolUse: groups, Stop: groups, SessionEnd: groups, PostToolUseFailure: groups },
  });
};

test("a hook is said to run exactly when Codex trusts it, and doctor says what waits", async () => {
  const shop = workspace();
  const { root } = await addPlugin(shop);
  const config = join(shop.env.CODEX_HOME, "config.toml");
  shop.write("../.codex/hooks.json", hooksFile("echo one"));
  shop.write(".codex/hooks.json", hooksFile("echo project"));
  appendFileSync(config, `\n[projects."${shop.project}"]\ntrust_level = "trusted"\n`);
  appendFileSync(config, '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "echo two"\n');
  const problems = () => JSON.parse(shop.run(["doctor", "--json"]).stdout).problems.join("\n");
  async function expectAgreement(running: number) {
    const theirs = (await listedHooks(shop)).map((hook) => `${hook.sourcePath} ${hook.trustStatus === "trusted"}`);
    const { hooks } = hooksOf(shop.host);
    expect(hooks.map(({ file, idle }) => `${file} ${!idle}`).sort()).toEqual(theirs.sort());
    expect(hooks.filter(({ idle }) => !idle)).toHaveLength(running);
  }

  await expectAgreement(0);
  expect(problems()).toMatch(/In Codex, all of afteraction's 7 hooks are waiting to be trusted\..*`\/hooks`/);
  expect(shop.run(["instructions", "--client", "codex"]).stdout).toMatch(
    /`echo one` · .* \*\*does not run\*\*: it is waiting to be trusted/,
  );
  await trustHooks(shop);
  await expectAgreement(14);
  expect(problems()).not.toContain("hooks");
  expect(instructionsOf(shop.host, "codex").skills).toContainEqual(
    expect.objectContaining({ name: "afteraction:retro", file: join(root, "codex/skills/retro/SKILL.md") }),
  );

  symlinkSync("LICENSE", join(root, "link"));
  expect((await listedHooks(shop)).filter(({ source }) => source === "plugin")).toEqual([]);
  expect(problems()).toContain("in a plugin that holds a link");
  rmSync(join(root, "link"));

  shop.write("../.codex/hooks.json", hooksFile("echo changed"));
  appendFileSync(join(root, "LICENSE"), "\n");
  await expectAgreement(4);
  expect(problems()).toContain("waiting to be trusted again");

  appendFileSync(config, "\n[features]\nhooks = false\n");
  expect(await listedHooks(shop)).toEqual([]);
  expect(problems()).toContain("Codex's hooks are turned off");
});
