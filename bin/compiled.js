// Starting tsx and loading the packages takes longer than most analyses, so each script is bundled once into the
// user's cache folder. The copy is remade when a source file or the lockfile changes.
const fs = require("node:fs");
const { basename, dirname, join, resolve } = require("node:path");

const root = dirname(__dirname);

/** A function that runs the script, or undefined when no compiled copy can be had. */
function compiledScript(script) {
  const cache = process.env.XDG_CACHE_HOME || join(require("node:os").homedir(), ".cache");
  const checkout = root.replace(/[^A-Za-z0-9]/g, "-").slice(-120);
  const bundle = join(cache, "afteraction", "compiled", checkout, `${basename(script, ".ts")}.cjs`);
  try {
    if (!isFresh(script, bundle)) compile(script, bundle);
    return () => require(bundle);
  } catch {
    return undefined;
  }
}

function stampOf(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return `${stats?.size}:${stats?.ctimeMs}`;
}

function isFresh(script, bundle) {
  try {
    const stamps = JSON.parse(fs.readFileSync(`${bundle}.json`, "utf8"));
    return script in stamps && Object.entries(stamps).every(([file, stamp]) => stampOf(file) === stamp);
  } catch {
    return false;
  }
}

function compile(script, bundle) {
  fs.mkdirSync(dirname(bundle), { recursive: true, mode: 0o700 });
  const { outputFiles, metafile } = require("esbuild").buildSync({
    entryPoints: [script],
    absWorkingDir: root,
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    define: { "import.meta.url": JSON.stringify(require("node:url").pathToFileURL(script).href) },
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  replace(bundle, outputFiles[0].contents);
  const sources = Object.keys(metafile.inputs).filter((file) => !file.includes("node_modules/"));
  const watched = [...sources, "package-lock.json", __filename, bundle].map((file) => resolve(root, file));
  replace(`${bundle}.json`, JSON.stringify(Object.fromEntries(watched.map((file) => [file, stampOf(file)]))));
}

function replace(file, contents) {
  const draft = `${file}.${process.pid}`;
  fs.writeFileSync(draft, contents);
  fs.renameSync(draft, file);
}

module.exports = { compiledScript };
