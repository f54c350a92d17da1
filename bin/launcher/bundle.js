const { readFileSync } = require("node:fs");
const { join, relative } = require("node:path");
const { pathToFileURL } = require("node:url");
const { stampOf } = require("./cache.js");

const root = join(__dirname, "..", "..");

/** Besides the sources, what a bundle depends on. npm rewrites the last one whenever it changes a package. */
const ALWAYS_WATCHED = [
  __filename,
  join(__dirname, "compiled.js"),
  join(root, "package.json"),
  join(root, "node_modules", ".package-lock.json"),
];

/** One CommonJS text in ASCII for a script and all that it imports, with the stamp of each file that it depends on. */
async function bundle(script) {
  // The way through tsx then says what to do.
  if (require("./codex-packages.js").packagesProblem()) throw new Error("Packages are missing or outdated");
  const stamps = Object.fromEntries(ALWAYS_WATCHED.map((file) => [file, stampOf(file)]));

  function load({ path }) {
    if (relative(root, path).includes("node_modules")) return undefined;
    // Stamped before it is read, so that an edit during the build makes the copy stale.
    stamps[path] = stampOf(path);
    const url = JSON.stringify(pathToFileURL(path).href);
    return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", () => url), loader: "default" };
  }

  const { outputFiles } = await require("esbuild").build({
    entryPoints: [script],
    absWorkingDir: root,
    plugins: [{ name: "own-sources", setup: (build) => build.onLoad({ filter: /./ }, load) }],
    tsconfigRaw: { compilerOptions: { strict: true } },
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    // Without template literals, only regular expressions are left holding other characters than ASCII.
    supported: { "dynamic-import": false, "template-literal": false },
    minify: true,
    legalComments: "none",
    write: false,
    logLevel: "silent",
  });
  return { code: outputFiles[0].text.replace(/[\x80-\uffff]/g, escaped), stamps };
}

function escaped(character) {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

module.exports = { bundle };
