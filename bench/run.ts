// npm run bench -- [NAME…] [--scale 0.1] [--runs 9] [--cpu] [--history DIR [--against DIR]]. See docs/performance.md.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { table } from "../lib/output/markdown.ts";
import { BENCHMARKS } from "./benchmarks.ts";
import type { Result } from "./result.ts";

const { values, positionals } = parseArgs({
  options: {
    scale: { type: "string", default: "1" },
    runs: { type: "string", default: "11" },
    cpu: { type: "boolean" },
    history: { type: "string" },
    against: { type: "string" },
  },
  allowPositionals: true,
});
const names = positionals.length ? positionals : Object.keys(BENCHMARKS);
const scale = Number(values.scale);
const [history, against] = [values.history, values.against].map((folder) => folder && resolve(folder));
const timing = { runs: Number(values.runs), cpu: values.cpu ?? false };

if (!names.every((name) => Object.hasOwn(BENCHMARKS, name)) || !(scale > 0) || !(timing.runs >= 1)) {
  console.error(`Usage: npm run bench -- [${Object.keys(BENCHMARKS).join(" | ")}]… [--scale 0.1] [--runs 5] [--cpu]`);
  process.exit(1);
}

function resultsOf(name: string): Result[] {
  console.error(`Measuring ${name}…`);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "afteraction-bench-")));
  try {
    return BENCHMARKS[name]?.({ scratch, timing, scale, history, against }) ?? [];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const rows = names
  .flatMap(resultsOf)
  .map(({ work, figure, detail, target = "", met }) => [work, figure, detail, target, target && (met ? "yes" : "NO")]);
console.log(
  `Node ${process.versions.node}, ${availableParallelism()} × ${cpus()[0]?.model}, ${timing.cpu ? "processor" : "wall"} time\n`,
);
console.log(table(["Work", "Result", "Times", "At most", "Met"], rows));
