// Runs scripts/hooks/<first argument>.ts. Guards fail open: with packages missing or an old Node the call goes ahead,
// and any afteraction command says why.
const [script] = process.argv.splice(2, 1);
require("../bin/launch.js")
  .launch(require("node:path").join(__dirname, "..", "scripts", "hooks", `${script}.ts`))
  .catch(() => {});
