// From nothing to a first report in the real Codex, with packages from the registry.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace.ts";
import { listedHooks, patch, shell, trustHooks } from "./support/codex.ts";
import { addPlugin } from "./support/codex-plugin.ts";
import { execute } from "./support/process.ts";
import { registryAccess } from "./support/publishing.ts";

const registry = registryAccess();

test.skipIf(!registry)("after one instruction, $afteraction:backtrack reports on the current thread", async () => {
  const shop = workspace("my shop");
  const { root, afteraction, type } = await addPlugin(shop);
  await trustHooks(shop);

  const first = await type("$afteraction:backtrack --last", {
    replies: [
      (_, { text }) => {
        const skill = /<path>(.*?SKILL\.md)<\/path>/.exec(text)![1]!;
        const files = [...text.matchAll(/^\d\. `(\.\.\/.*?)`/gm)].map(([, path]) => resolve(dirname(skill), path!));
        return shell(`cat ${files.map((file) => `"${file}"`).join(" ")}`);
      },
      afteraction("backtrack --last"),
    ],
  });
  for (const name of ["analyze-session-gaps", "backtrack", "lessons", "patterns", "retro", "session-analysis"]) {
    expect(first.requests[0]!.text).toContain(`afteraction:${name}`);
  }
  expect(first.results[0]).toMatch(/ROOT\/bin\/afteraction.*Write the user a backtrack report/s);
  expect(first.results[1]).toContain("Its packages are not installed. Run this once in a terminal");

  const instruction = first.results[1]!.trim().split("\n").at(-1)!;
  const setUp = () => execute("sh", ["-c", instruction], { cwd: shop.home, env: { ...shop.env, ...registry } });
  expect(await setUp()).toMatchObject({ status: 0, stdout: expect.stringContaining("afteraction is ready") });
  expect(new Set((await listedHooks(shop)).map(({ trustStatus }) => trustStatus))).toEqual(new Set(["trusted"]));

  shop.write("package.json", JSON.stringify({ scripts: { test: "node cart.js" } }));
  shop.write("cart.js", 'throw new Error("The total is off");\n');
  const fix = '*** Begin Patch\n*** Update File: cart.js\n-throw new Error("The total is off");\n+0;\n*** End Patch';
  const work = await type("Fix the total", { replies: [shell("npm test"), patch(fix), shell("npm test")] });
  await type("Look around", { replies: [shell("ls")] });
  const report = await type("$afteraction:backtrack --last", {
    resume: work.sessionId,
    replies: [afteraction("backtrack --last")],
  });
  expect(report.results.at(-1)).toContain(`Backtrack Analysis: ${work.sessionId.slice(0, 8)}`);
  expect(report.results.at(-1)).toContain("The total is off");

  // The packages outlive an update, and one that needs others says so.
  const lockfile = join(root, "package-lock.json");
  const lock = JSON.parse(readFileSync(lockfile, "utf8"));
  lock.packages["node_modules/yaml"].version = "99.0.0";
  writeFileSync(lockfile, JSON.stringify(lock));
  const outdated = await execute("node", [join(root, "bin/afteraction"), "sessions"], {
    cwd: shop.project,
    env: shop.env,
  });
  expect(outdated.stderr).toContain(`those of another version`);
  expect(outdated.stderr).toContain(instruction);
});
