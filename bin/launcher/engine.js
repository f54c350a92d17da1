// V8's defaults suit a server that runs for hours. A command ends before most of what V8 prepares for that has paid off.
const { setFlagsFromString } = require("node:v8");

/** V8 complains of a flag that it does not know, so these are only set where they have been tried. */
const NEWEST_TRIED_NODE = 24;
const node = Number.parseInt(process.versions.node, 10);

const FLAGS = [
  // Each regular expression is compiled once, to machine code, and not first for an interpreter.
  "--regexp-tier-up-ticks=0",
  // With inlining, optimising takes a third of a scan's processor time, on the cores that its threads need.
  "--no-turbo-inlining",
  "--no-turbo-inline-array-builtins",
  // A scan drops each session once it is digested, so objects that lived long once are no sign that the next will.
  "--no-allocation-site-pretenuring",
  // Records come in more shapes than the four for which V8 keeps a quick path.
  "--max-valid-polymorphic-map-count=12",
  // The collector's helper threads would compete with the scan's own.
  "--no-parallel-scavenge",
];

function tuneEngine() {
  if (node > NEWEST_TRIED_NODE) return;
  // Node's own modules come precompiled for the default flags only, so those that every command uses are loaded first.
  for (const name of ["node:module", "node:os"]) require(name);
  void require("node:util").parseArgs;
  for (const flag of FLAGS) setFlagsFromString(flag);
  // Only the hottest functions are optimised. Later versions have a cheaper compiler for the rest.
  if (node === 20) setFlagsFromString("--interrupt-budget=200000");
}

/**
 * On a usual session the optimiser takes a tenth of the processor time, and its code comes too late. So it rests until
 * the reader says that there is much to read.
 */
function restOptimiser() {
  if (node > NEWEST_TRIED_NODE) return;
  const rest = () => setFlagsFromString("--no-turbofan");
  rest();
  process.once("afteraction:long-read", () => {
    setFlagsFromString("--turbofan");
    // V8 takes bytecode back only under the flags that it was saved with.
    process.prependOnceListener("exit", rest);
  });
}

module.exports = { restOptimiser, tuneEngine };
