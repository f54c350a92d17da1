// Starts a TypeScript file: from its compiled copy in the user's cache folder where one can be had, else through tsx.
// An old Node must get as far as being told so: this file and main.js use no syntax newer than Node 10's.
const OLDEST_NODE = 20;

/**
 * Runs the file. Rejects, with a sentence for the user, when Node is too old or packages are missing.
 * `tuned` suits V8 to an analysis, which costs more than it saves in something as short as a hook.
 * `sandboxed` is for what may run in a sandbox, where only the temporary folder can hold the copy. A hook runs outside
 * it, and must not take code from a folder that the sandbox can write.
 */
async function launch(script, { tuned = false, sandboxed = false } = {}) {
  if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) {
    throw new Error(
      `Node ${OLDEST_NODE} or later is needed, and ${process.execPath} is Node ${process.versions.node}. ` +
        "Install a newer one from https://nodejs.org or put one first on your PATH.",
    );
  }
  const { compiledCopy } = require("./launcher/compiled.js");
  if (tuned) require("./launcher/v8-flags.js").setV8Flags(script);
  // A stack trace from the compiled copy would name no source file.
  let run = process.env.AFTERACTION_DEBUG ? undefined : await compiledCopy(script);
  if (!run && sandboxed && !process.env.AFTERACTION_DEBUG) run = await compiledCopy(script, { sandboxed: true });
  return run ? run() : require("./launcher/through-tsx.js").runThroughTsx(script);
}

module.exports = { launch };
