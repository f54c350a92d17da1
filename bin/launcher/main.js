// `afteraction NAME …` runs scripts/NAME.ts. Anything else goes to the overview, which gives help or a suggestion.
// biome-ignore-all lint/style/useNodejsImportProtocol: an old Node, which must reach the version check, lacks `node:`
const { existsSync } = require("fs");
const { join } = require("path");
const { launch } = require("../launch.js");

const scripts = join(__dirname, "..", "..", "scripts");

function start(script, args) {
  process.argv = [process.execPath, script, ...args];
  launch(script, { tuned: true, sandboxed: true }).catch((error) => {
    console.error(`afteraction: ${process.env.AFTERACTION_DEBUG ? error.stack : error.message}`);
    process.exitCode = 1;
  });
}

function main([name = "--help", ...args]) {
  const script = join(scripts, `${name}.ts`);
  if (name === "help") main([...args.slice(0, 1), "--help"]);
  else if (["--version", "-v", "version"].includes(name)) console.log(require("../../package.json").version);
  else if (/^[a-z-]+$/.test(name) && existsSync(script)) start(script, args);
  else start(join(scripts, "cli", "overview.ts"), [name]);
}

main(process.argv.slice(2));
