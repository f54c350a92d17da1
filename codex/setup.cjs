// Installs the packages for Codex's copy of the plugin. codex-packages.js says where, and why there.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { basename, dirname, join } = require("node:path");
const {
  isInstalledByCodex,
  packagesFolder,
  receiptFile,
  root,
  wantedPackages,
} = require("../bin/launcher/codex-packages.js");

function install() {
  if (!isInstalledByCodex()) throw new Error(`${root} is not a copy that Codex installed. Run \`npm ci\` there.`);
  if (fs.existsSync(packagesFolder) && !fs.existsSync(receiptFile)) {
    throw new Error(`${packagesFolder} is in the way, and is not afteraction's. Move it and try again.`);
  }
  // The packages that are there stay until the new ones are complete.
  const draft = fs.mkdtempSync(join(dirname(packagesFolder), ".afteraction-"));
  try {
    const manifests = ["package.json", "package-lock.json"].filter((name) => fs.existsSync(join(root, name)));
    for (const name of manifests) fs.copyFileSync(join(root, name), join(draft, name));
    const verb = manifests.includes("package-lock.json") ? "ci" : "install";
    const command = `npm ${verb} --ignore-scripts --omit=dev --no-bin-links --no-audit --no-fund`;
    const { status } = spawnSync(command, { cwd: draft, shell: true, stdio: "inherit" });
    if (status !== 0) throw new Error("npm failed, as it says above. It needs the network, which a sandbox may block.");
    fs.writeFileSync(join(draft, "node_modules", basename(receiptFile)), wantedPackages());
    fs.rmSync(packagesFolder, { recursive: true, force: true });
    fs.renameSync(join(draft, "node_modules"), packagesFolder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

try {
  install();
  console.log("afteraction is ready. Ask Codex again.");
} catch (error) {
  const advice = error.syscall ? ". Run this in a terminal of your own, outside Codex's sandbox." : "";
  console.error(`afteraction: ${error.message}${advice}`);
  process.exitCode = 1;
}
