// Guards fail open. With packages missing or an old Node the call goes ahead, and any afteraction command says why.
require("../bin/launch.js")
  .launch(require("node:path").join(__dirname, "..", "scripts", "hooks", "guards.ts"))
  .catch(() => {});
