// A real history, which is no part of the repository: `--history` names a Claude Code config folder.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileSize, number } from "../lib/util/format.ts";
import { afteraction, floor, MAX_LONG_RUNS, sideBySide } from "./measure.ts";
import { type Benchmark, ratioOf } from "./result.ts";
import { newSite, ROOT } from "./site.ts";

const SESSION_BYTES = { least: 3e6, most: 4.2e6 };
const MAX_SESSIONS = 4;
const MAX_EXTRA_MS = 50;

export const realHistory: Benchmark = ({ scratch, timing, history, against }) => {
  if (!history) return [];
  const site = newSite(scratch);
  site.env.CLAUDE_CONFIG_DIR = history;
  const prepare = (): void => {
    for (const folder of site.kept) rmSync(folder, { recursive: true, force: true });
  };
  const long = { ...timing, runs: Math.min(timing.runs, MAX_LONG_RUNS) };
  const scan = sideBySide({ ...afteraction(site, "patterns", "--all"), prepare }, floor(site, history), long);
  const summarised = ["said", "spend"].map((name) =>
    ratioOf(
      `\`${name}\` on it then`,
      sideBySide(afteraction(site, name, "--all"), floor(site, history), long),
      "the floor",
      0.3,
    ),
  );
  const sessions = readdirSync(history, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => ({ file: join(history, name), bytes: statSync(join(history, name)).size }))
    .filter(({ bytes }) => bytes >= SESSION_BYTES.least && bytes <= SESSION_BYTES.most)
    .slice(0, MAX_SESSIONS);
  const backtracks = sessions.map(({ file, bytes }) => {
    const work = `\`backtrack\` on a real ${fileSize(bytes)}`;
    const run = afteraction(site, "backtrack", file);
    if (!against) return ratioOf(work, sideBySide(run, floor(site, file), timing), "the floor");
    // Each version has a home of its own, since one clears the other's cache.
    const other = { ...newSite(scratch), project: site.project };
    other.env.CLAUDE_CONFIG_DIR = history;
    const launcher = (root: string): string => join(root, "bin", "afteraction");
    const args = run.args.map((arg) => (arg === launcher(ROOT) ? launcher(against) : arg));
    const [now, then] = sideBySide(run, { ...run, site: other, args }, timing);
    const extra = now.ms - then.ms;
    const detail = `${number(now.ms)} ms, ${number(then.ms)} ms`;
    return {
      work,
      figure: `${number(extra)} ms more`,
      detail,
      target: `${MAX_EXTRA_MS} ms`,
      met: extra <= MAX_EXTRA_MS,
    };
  });
  return [ratioOf("A first scan of the real history", scan, "the floor", 3.5), ...summarised, ...backtracks];
};
