// V8's defaults suit a server that runs for hours. A command ends before most of what V8 prepares for that has paid off.
const { setFlagsFromString } = require("node:v8");

/** V8 complains of a flag that it does not know, so these are only set where they have been tried. */
const NEWEST_TRIED_NODE = 24;

const FLAGS = [
  // Each regular expression is compiled once, to machine code, and not first for an interpreter.
  "--regexp-tier-up-ticks=0",
  // With inlining, optimising takes a third of a scan's processor time, on the cores that its threads need.
  "--no-turbo-inlining",
  "--no-turbo-inline-array-builtins",
  // A scan drops each session once it is summarised, so objects that lived long once are no sign that the next will.
  "--no-allocation-site-pretenuring",
  // Records come in more shapes than the four for which V8 keeps a quick path.
  "--max-valid-polymorphic-map-count=12",
  // The collector's helper threads would compete with the scan's own.
  "--no-parallel-scavenge",
  // Where memory is plentiful, V8 would let the heap grow to several times what is in use before it collects.
  "--heap-growing-percent=15",
];

/** These hold one whole session, which may be huge. A scan drops each session, and is quicker without the limit below. */
const HOLD_A_SESSION = /[\\/](?:backtrack|trace|view|gaps|related)\.ts$/;

function setV8Flags(script) {
  const node = Number.parseInt(process.versions.node, 10);
  if (node > NEWEST_TRIED_NODE) return;
  // Node's own modules come precompiled for the default flags only, so those that every command uses are loaded first.
  for (const name of ["node:module", "node:os"]) require(name);
  void require("node:util").parseArgs;
  for (const flag of FLAGS) setFlagsFromString(flag);
  // Only the hottest functions are optimised. Later versions have a cheaper compiler for the rest.
  if (node === 20) setFlagsFromString("--interrupt-budget=200000");
  // Node 24's young generation would grow to take 140 MiB more than that of Node 20 and 22.
  if (node === 24 && HOLD_A_SESSION.test(script)) setFlagsFromString("--semi-space-growth-factor=1");
}

module.exports = { setV8Flags };
