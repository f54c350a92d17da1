// Preloaded into a timed process, to report its processor time and peak memory, all threads together.
process.on("exit", () => require("node:fs").writeSync(3, `${JSON.stringify(process.resourceUsage())}\n`));
