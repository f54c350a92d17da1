// Starting tsx and loading the packages takes longer than most analyses. So each script is bundled once and kept in the
// user's cache folder with V8's bytecode for it, until a file that went into it changes.
const { createRequire } = require("node:module");
const { dirname } = require("node:path");
const { Script } = require("node:vm");
const { copyFileOf, prepareFolder, readCopy, stampOf, writeCopy } = require("./cache.js");

/** A function that runs the script, or undefined when no compiled copy can be had. */
async function compiledCopy(script, { sandboxed = false } = {}) {
  try {
    const file = copyFileOf(script, sandboxed);
    const kept = readCopy(file);
    const copy = kept && isFresh(kept, script) ? kept : await compile(script, file);
    const program = new Script(copy.source, { filename: script, cachedData: copy.bytecode });
    // By the end of a run V8 has compiled the functions that a run needs, and not only the outermost.
    if (!copy.bytecode || program.cachedDataRejected) process.once("exit", () => keepBytecode(file, copy, program));
    return () => program.runInThisContext()({ exports: {} }, createRequire(script), script, dirname(script));
  } catch {
    return undefined;
  }
}

function isFresh({ stamps }, script) {
  return script in stamps && Object.keys(stamps).every((file) => stampOf(file) === stamps[file]);
}

async function compile(script, file) {
  prepareFolder(dirname(file));
  const { code, stamps } = await require("./bundle.js").bundle(script);
  const copy = { stamps, source: `(function (module, require, __filename, __dirname) {${code}\n})` };
  writeCopy(file, copy);
  return copy;
}

function keepBytecode(file, copy, program) {
  // A run that only gave help or an error has compiled little of what a real one needs.
  if (process.exitCode || process.argv.includes("--help")) return;
  try {
    writeCopy(file, { ...copy, bytecode: program.createCachedData() });
  } catch {
    // The next start is a little slower, and tries again.
  }
}

module.exports = { compiledCopy };
