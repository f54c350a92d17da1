// The steps that `npm version` runs. npm raises package.json and its lockfile itself, and this brings the rest along.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const CHANGELOG = "CHANGELOG.md";
const PLUGIN_FOLDERS = [".claude-plugin", ".codex-plugin"];
const UNRELEASED = /^## Unreleased(?=\r?$)/m;

/** Runs before npm changes anything, so that a refusal leaves every file as it was. */
function checkChangelog(): void {
  if (UNRELEASED.test(readFileSync(CHANGELOG, "utf8"))) return;
  console.error(`${CHANGELOG} has no "## Unreleased" heading. Say under one what changed for users, and try again.`);
  process.exitCode = 1;
}

function spreadVersion(): void {
  const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
  const files = PLUGIN_FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  for (const manifest of files.filter((file) => file.endsWith(".json"))) {
    // As text, to keep the formatter's layout.
    replaceIn(manifest, /(?<="version":\s*")[^"]*/g, version);
  }
  replaceIn(CHANGELOG, UNRELEASED, `## ${version} - ${new Date().toISOString().slice(0, 10)}`);
}

function replaceIn(file: string, pattern: RegExp, replacement: string): void {
  writeFileSync(file, readFileSync(file, "utf8").replace(pattern, replacement));
}

if (process.argv.includes("--check")) checkChangelog();
else spreadVersion();
