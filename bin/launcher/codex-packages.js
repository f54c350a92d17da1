// Codex installs no packages, and they cannot go into its copy of the plugin: it trusts a plugin's hooks by a hash of
// every file there, skips them all if one is a link, and replaces the copy at each update. So they go into the
// marketplace's folder, two above, where Node looks too: plugins/cache/MARKETPLACE/node_modules.
const { existsSync, readFileSync } = require("node:fs");
const { join, resolve } = require("node:path");

const root = resolve(__dirname, "..", "..");
const packagesFolder = resolve(root, "..", "..", "node_modules");
/** Says which packages were installed, and that the folder is afteraction's. */
const receiptFile = join(packagesFolder, ".afteraction");

function isInstalledByCodex() {
  return (
    /[\\/]plugins[\\/]cache[\\/][^\\/]+[\\/]afteraction[\\/][^\\/]+$/.test(root) &&
    existsSync(resolve(root, "../../../../..", "config.toml"))
  );
}

/** Undefined unless this is Codex's copy. */
function setupScript() {
  return isInstalledByCodex() ? join(root, "codex", "setup.cjs") : undefined;
}

/** The same for two releases that need the same packages. */
function wantedPackages() {
  const lockfile = join(root, "package-lock.json");
  if (!existsSync(lockfile)) return JSON.stringify(require("../../package.json").dependencies);
  const packages = Object.entries(require(lockfile).packages).filter(([path, { dev }]) => path && !dev);
  return packages.map(([path, { version }]) => `${path} ${version}\n`).join("");
}

/** What the person must do before anything can run. Undefined if nothing, or if this is not Codex's copy. */
function packagesProblem() {
  const script = setupScript();
  if (!script || existsSync(join(root, "node_modules"))) return undefined;
  const installed = existsSync(receiptFile) ? readFileSync(receiptFile, "utf8") : undefined;
  if (installed === wantedPackages()) return undefined;
  const quoted = process.platform === "win32" ? `"${script}"` : `'${script.replaceAll("'", "'\\''")}'`;
  return (
    `Its packages are ${installed === undefined ? "not installed" : "those of another version"}. ` +
    `Run this once in a terminal, since Codex's sandbox does not allow it:\n\n  node ${quoted}\n`
  );
}

module.exports = {
  isInstalledByCodex,
  packagesFolder,
  packagesProblem,
  receiptFile,
  root,
  setupScript,
  wantedPackages,
};
