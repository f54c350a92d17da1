// Installs this checkout in a workspace's Codex, as a user would.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect } from "vitest";
import { freshCheckout } from "../../support/checkout.ts";
import { ROOT, type Workspace } from "../../support/workspace.ts";
import { codex, converse, type Script, shell } from "./codex.ts";

type Place = Pick<Workspace, "home" | "project" | "env">;

/** A test's home lies in the temporary folder, which the sandbox would otherwise let the agent write. */
const HOME_IS_READ_ONLY = ["-c", "sandbox_workspace_write.exclude_slash_tmp=true"];

export async function addPlugin(place: Place, source = freshCheckout()) {
  expect(await codex(place, ["plugin", "marketplace", "add", source])).toMatchObject({ status: 0 });
  expect(await codex(place, ["plugin", "add", "afteraction@afteraction"])).toMatchObject({ status: 0 });
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const root = join(place.env.CODEX_HOME, "plugins/cache/afteraction/afteraction", version);
  return {
    root,
    /** The agent's call to the launcher, as the skills spell it. */
    afteraction: (args: string) => shell(`node "${root}/bin/afteraction" ${args}`),
    type: (prompt: string, script: Script = {}) =>
      converse(place, prompt, { ...script, args: [...HOME_IS_READ_ONLY, ...(script.args ?? [])] }),
  };
}

/** With this checkout's packages where the setup would put its own, so that the registry is not needed. */
export async function addPluginWithPackages(place: Place) {
  const plugin = await addPlugin(place);
  const packages = join(plugin.root, "../../node_modules");
  mkdirSync(packages);
  for (const name of readdirSync(join(ROOT, "node_modules"))) {
    symlinkSync(join(ROOT, "node_modules", name), join(packages, name));
  }
  const { receiptFile, wantedPackages } = createRequire(import.meta.url)(
    join(plugin.root, "bin/launcher/codex-packages.js"),
  );
  writeFileSync(receiptFile, wantedPackages());
  return plugin;
}
