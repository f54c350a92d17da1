import { expect, test } from "vitest";
import { DEFAULT_AGENT } from "../../../../lib/clients/registry.ts";
import { planApplication } from "../../../../lib/features/lessons/landing/apply.ts";
import { guardSentences, unreachedNotes } from "../../../../lib/features/lessons/landing/clients.ts";
import { rollout } from "../../../support/rollout.ts";
import { finding, GUIDE, RULE, yarnProject } from "../../../support/yarn-project.ts";

const IN_AGENTS = { ...RULE, file: "AGENTS.md" };

function sharedProject(files: Record<string, string>) {
  const shop = yarnProject(files);
  rollout({ cwd: shop.project }).prompt("Hello").say("Hello.").save(shop.env.CODEX_HOME);
  return shop;
}

const notesOn = (shop: ReturnType<typeof yarnProject>, change: object) =>
  unreachedNotes(planApplication(shop.propose(finding({ change })).id!, undefined, shop.host));

test("a rule that the project's other client would miss says where it belongs too", () => {
  expect(notesOn(sharedProject({ "CLAUDE.md": GUIDE, "AGENTS.override.md": GUIDE }), RULE)).toEqual([
    expect.stringMatching(/^Codex also works .* not load CLAUDE\.md\..* for AGENTS\.override\.md\.$/),
  ]);
});

test("nothing is said where both get it, or only one is used", () => {
  const files = { "CLAUDE.md": GUIDE, "AGENTS.md": GUIDE };
  expect(notesOn(sharedProject(files), [RULE, IN_AGENTS])).toEqual([]);
  expect(notesOn(sharedProject({ ...files, "CLAUDE.md": "@AGENTS.md\n" }), IN_AGENTS)).toEqual([]);
  expect(notesOn(yarnProject(files), RULE)).toEqual([]);
});

test("a guard is not said to hold in a client that would not run it", () => {
  expect(guardSentences(DEFAULT_AGENT, yarnProject().host)).toEqual(["A guard holds at once."]);
  const shop = sharedProject({});
  expect(guardSentences(DEFAULT_AGENT, shop.host)).toEqual([expect.stringContaining("until the plugin is installed")]);
  shop.write("../.codex/config.toml", '[plugins."afteraction@afteraction"]\nenabled = true\n');
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "true" }] }] };
  shop.write("../.codex/plugins/cache/afteraction/afteraction/1.0.0/hooks/hooks.json", JSON.stringify({ hooks }));
  expect(guardSentences(DEFAULT_AGENT, shop.host)).toEqual([expect.stringContaining("waiting to be trusted")]);
});
