// Installs, from its lockfile, each named folder's packages unless they are already there. It runs before anything is
// installed, so it is plain JavaScript.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

function readJson(...path) {
  try {
    return JSON.parse(readFileSync(join(...path), "utf8"));
  } catch {
    return undefined;
  }
}

function isInstalled(folder) {
  return Object.entries(readJson(folder, "package-lock.json").packages).every(
    ([path, { optional, version }]) => !path || optional || readJson(folder, path, "package.json")?.version === version,
  );
}

for (const folder of process.argv.slice(2).filter((folder) => !isInstalled(folder))) {
  console.error(`Installing the packages in ${join(folder, "package-lock.json")}`);
  const { status } = spawnSync("npm install --no-save --ignore-scripts --include=dev --no-audit --no-fund", {
    cwd: folder,
    shell: true,
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (status !== 0) process.exit(status ?? 1);
}
