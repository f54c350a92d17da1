// Starts a TypeScript file in a worker thread: `new Worker(thisFile, { argv: [script] })`.
require("./launch.js").launch(process.argv[2], { sandboxed: true });
