import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, type Site } from "./site.ts";

/** Runs of several seconds vary less, and are repeated less. */
export const MAX_LONG_RUNS = 3;

export interface Process {
  site: Site;
  program: string;
  args: string[];
  input?: string;
  env?: Record<string, string>;
  /** Done before each run, and not timed. */
  prepare?: () => void;
}

export interface Measure {
  /** The median. */
  ms: number;
  /** The highest peak of any run; NaN for a process that is not Node itself. */
  mib: number;
}

export interface Timing {
  runs: number;
  /** Compare processor time, which other work on the machine disturbs less than the clock. */
  cpu: boolean;
}

function node(site: Site, args: string[]): Process {
  return { site, program: process.execPath, args: ["--require", join(ROOT, "bench", "usage.cjs"), ...args] };
}

export function afteraction(site: Site, ...args: string[]): Process {
  return node(site, [join(ROOT, "bin", "afteraction"), ...args]);
}

export function floor(site: Site, path: string): Process {
  return node(site, [join(ROOT, "bench", "floor.cjs"), path]);
}

export function runOnce({ site, program, args, input = "", env, prepare }: Process, cpu = false): Measure {
  prepare?.();
  const began = performance.now();
  const { status, stderr, output } = spawnSync(program, args, {
    cwd: site.project,
    env: { ...site.env, ...env },
    input,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const elapsed = performance.now() - began;
  if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}: ${stderr}`);
  const report = output[3]?.trim().split("\n").at(-1);
  if (!report) return { ms: elapsed, mib: Number.NaN };
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(report) as NodeJS.ResourceUsage;
  return { ms: cpu ? (userCPUTime + systemCPUTime) / 1000 : elapsed, mib: maxRSS / 1024 };
}

/** Runs two processes in turn, so that both meet the same conditions, after one run of each that does not count. */
export function sideBySide(first: Process, second: Process, { runs, cpu }: Timing): [Measure, Measure] {
  const rounds = Array.from({ length: runs + 1 }, () => [runOnce(first, cpu), runOnce(second, cpu)] as const).slice(1);
  return [summary(rounds.map(([measure]) => measure)), summary(rounds.map(([, measure]) => measure))];
}

function summary(measures: Measure[]): Measure {
  const times = measures.map(({ ms }) => ms).sort((a, b) => a - b);
  return { ms: times[times.length >> 1] ?? Number.NaN, mib: Math.max(...measures.map(({ mib }) => mib)) };
}
