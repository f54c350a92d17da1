import { number } from "../lib/util/format.ts";
import type { Measure, Timing } from "./measure.ts";

export const MAX_MIB = 512;

export interface Setting {
  /** An empty folder, which is removed afterwards. */
  scratch: string;
  timing: Timing;
  /** What the large inputs' sizes are multiplied by. */
  scale: number;
}

export interface Result {
  work: string;
  figure: string;
  detail: string;
  /** The most that the figure may be. */
  target: string;
  met: boolean;
}

export type Benchmark = (setting: Setting) => Result[];

export function ratioOf(work: string, [subject, base]: [Measure, Measure], baseName: string, most: number): Result {
  const ratio = subject.ms / base.ms;
  const detail = `${number(subject.ms)} ms, ${number(base.ms)} ms`;
  return { work, figure: `${ratio.toFixed(2)}× ${baseName}`, detail, target: `${most}×`, met: ratio <= most };
}

export function memoryOf(work: string, { mib, ms }: Measure, most: number): Result {
  return { work, figure: `${number(mib)} MiB`, detail: `${number(ms)} ms`, target: `${most} MiB`, met: mib <= most };
}
