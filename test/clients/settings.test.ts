import { expect, it } from "vitest";
import { workspace } from "../support/workspace.ts";

// The packages for these two settings are left out of the bundles, so this runs the command itself.
it("follows each client's settings on which files load", () => {
  const { write, run } = workspace();
  write("CLAUDE.md", "Use pnpm.\n");
  write(".claude/settings.json", '{ "claudeMdExcludes": ["**/CLAUDE.md"] }');
  write("../.codex/config.toml", 'project_doc_fallback_filenames = ["CLAUDE.md"]\n');
  const loads = (client: string) =>
    JSON.parse(run(["instructions", "--client", client, "--json"]).stdout).files[0].loads;
  expect([loads("claude"), loads("codex")]).toEqual(["never", "always"]);
});
