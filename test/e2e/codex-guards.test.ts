// Each kind of guard in the real Codex.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { guard, landLesson } from "../features/guards/support.ts";
import { workspace } from "../support/workspace.ts";
import { call, patch, say, shell, trustHooks } from "./support/codex.ts";
import { addPluginWithPackages } from "./support/codex-plugin.ts";

const adding = (file: string) => `*** Begin Patch\n*** Add File: ${file}\n+text\n*** End Patch`;
const by = (lesson: string) => expect.stringContaining(`[afteraction guard ${lesson}]`);
const unguarded = expect.not.stringContaining("afteraction guard");

async function guarded(guards: Record<string, object>) {
  const shop = workspace();
  for (const [id, fields] of Object.entries(guards)) landLesson(shop, id, { guard: guard(fields) });
  const { type } = await addPluginWithPackages(shop);
  await trustHooks(shop);
  return { shop, type, has: (path: string) => existsSync(join(shop.project, path)) };
}

test("commands and patches are denied, and warnings and hints reach the agent", async () => {
  const { shop, type, has } = await guarded({
    "no-touch": { on: "command", program: "touch" },
    generated: { on: "edit", paths: ["dist/**"] },
    careful: { on: "command", program: "mkdir", action: "warn" },
    hint: { on: "output", contains: "port is taken" },
  });
  shop.write("dist/old.js", "a\n");
  const run = await type("Go.", {
    replies: [
      shell("touch made"),
      patch(adding("dist/a.js")),
      shell(`cd dist && apply_patch <<'END'\n${adding("b.js")}\nEND`),
      patch("*** Begin Patch\n*** Update File: dist/old.js\n*** Move to: new.js\n-a\n+b\n*** End Patch"),
      patch(adding("src/a.js")),
      shell("mkdir folder"),
      shell("echo port is taken; exit 1"),
    ],
  });
  expect(run.results.slice(0, 5)).toEqual([
    by("no-touch"),
    by("generated"),
    by("generated"),
    by("generated"),
    unguarded,
  ]);
  expect(["made", "dist/a.js", "dist/b.js", "new.js", "src/a.js", "folder"].filter(has)).toEqual([
    "src/a.js",
    "folder",
  ]);
  expect(run.requests[6]!.text).toEqual(by("careful"));
  expect(run.requests[6]!.text).not.toEqual(by("hint"));
  expect(run.requests[7]!.text).toEqual(by("hint"));
});

test("an ask guard holds a call until the person approves it, and then lets that call pass once", async () => {
  const { shop, type, has } = await guarded({
    ask: { on: "command", program: "tee", action: "ask" },
    schema: { on: "edit", paths: ["schema.sql"], action: "ask" },
  });
  const [command, edit] = [shell("echo x | tee -a log"), patch(adding("schema.sql"))];
  const { sessionId: resume, results } = await type("Go.", { replies: [command, edit] });
  expect(results).toEqual([by("ask"), by("schema")]);
  await type("Hm, no.", { resume, replies: [command, edit] });
  expect(["log", "schema.sql"].filter(has)).toEqual([]);
  await type("approve", { resume, replies: [shell("echo y | tee -a log"), command, command, edit] });
  expect([shop.read("log"), has("schema.sql")]).toEqual(["x\n", true]);
});

test("after a patch, only a check that exits with 0 opens the way, whatever it prints", async () => {
  const { shop, type } = await guarded({ checked: { on: "unverified", check: "tests", before: { program: "touch" } } });
  shop.write("package.json", JSON.stringify({ scripts: { test: "echo 'Tests  3 passed (3)'; test -e fixed.md" } }));
  const gate = shell("touch shipped");
  const { results } = await type("Go.", {
    replies: [
      patch(adding("cart.js")),
      gate,
      shell("npm test"),
      gate,
      patch(adding("fixed.md")),
      shell("npm test"),
      gate,
    ],
  });
  expect([results[1], results[3], results[6]]).toEqual([by("checked"), by("checked"), unguarded]);
});

test("a check that a patch overtook proves nothing, and the agent is sent back once", async () => {
  const { shop, type } = await guarded({ checked: { on: "unverified", check: "tests", before: "stop" } });
  shop.write("package.json", JSON.stringify({ scripts: { test: "until test -e late.js; do sleep 0.1; done" } }));
  let process = 0;
  const run = await type("Go.", {
    replies: [
      call("exec_command", { cmd: "npm test", yield_time_ms: 300 }),
      (started) => {
        process = Number(/session ID (\d+)/.exec(started)![1]);
        return patch(adding("early.js"));
      },
      patch(adding("late.js")),
      () => call("write_stdin", { session_id: process, chars: "", yield_time_ms: 60_000 }),
      say("Finished."),
      say("I cannot run them."),
    ],
  });
  expect(run.requests.map(({ text }) => text.includes("[afteraction guard checked]")).slice(4)).toEqual([false, true]);
});
