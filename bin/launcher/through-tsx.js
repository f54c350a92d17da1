const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");

const root = join(__dirname, "..", "..");

/** How Node and esbuild say that a package, or part of one, is not there. */
const PACKAGE_MISSING = /Cannot find package|Cannot find module '(?:[\w@]|[^']*node_modules)|@esbuild\//;

async function runThroughTsx(script) {
  const { packagesProblem } = require("./codex-packages.js");
  const problem = packagesProblem();
  if (problem) throw new Error(problem);
  try {
    const { register } = await import("tsx/esm/api");
    // Otherwise tsx takes the settings of whatever project the user is in.
    register({ tsconfig: false });
    await import(pathToFileURL(script).href);
  } catch (cause) {
    if (!PACKAGE_MISSING.test(cause.message)) throw cause;
    throw new Error(`Its packages are not installed. To install them, run:\n\n  ${installCommand()}\n`, { cause });
  }
}

function installCommand() {
  const verb = existsSync(join(root, "package-lock.json")) ? "ci" : "install";
  const folder = process.platform === "win32" ? `"${root}"` : `'${root.replaceAll("'", "'\\''")}'`;
  return `npm ${verb} --ignore-scripts --omit=dev --prefix ${folder}`;
}

module.exports = { runThroughTsx };
