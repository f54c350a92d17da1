// Runs scripts/hooks/<first argument>.ts. With packages missing or an old Node it fails without a word, and the
// caller tells the person.
const [script] = process.argv.splice(2, 1);
require("../bin/launch.js")
  .launch(require("node:path").join(__dirname, "..", "scripts", "hooks", `${script}.ts`))
  .catch(() => process.exit(1));
