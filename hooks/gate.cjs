// With packages missing or an old Node, `apply` and `undo` cannot run either, and they say why themselves.
require("../bin/launch.js")
  .launch(require("node:path").join(__dirname, "..", "scripts", "hooks", "gate.ts"))
  .catch(() => {});
