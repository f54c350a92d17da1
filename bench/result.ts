import { number } from "../lib/util/format.ts";
import type { Measure, Timing } from "./measure.ts";

export const MAX_MIB = 512;

export interface Setting {
  /** An empty folder, which is removed afterwards. */
  scratch: string;
  timing: Timing;
  /** What the large inputs' sizes are multiplied by. */
  scale: number;
  /** A Claude Code config folder with real transcripts, and a checkout of another version to compare with. */
  history?: string;
  against?: string;
}

export interface Result {
  work: string;
  figure: string;
  detail: string;
  /** The most that the figure may be, where there is a target. */
  target?: string;
  met?: boolean;
}

export type Benchmark = (setting: Setting) => Result[];

export function ratioOf(work: string, [subject, base]: [Measure, Measure], baseName: string, most?: number): Result {
  const ratio = subject.ms / base.ms;
  const detail = `${number(subject.ms)} ms, ${number(base.ms)} ms`;
  const result = { work, figure: `${ratio.toFixed(2)}× ${baseName}`, detail };
  return most ? { ...result, target: `${most}×`, met: ratio <= most } : result;
}

export function memoryOf(work: string, { mib, ms }: Measure, most: number): Result {
  return { work, figure: `${number(mib)} MiB`, detail: `${number(ms)} ms`, target: `${most} MiB`, met: mib <= most };
}
