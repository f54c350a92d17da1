import type { Measured } from "../backtrack-measure.ts";
import type { BacktrackType } from "../backtracks/backtrack.ts";

export interface HotFile {
  file: string;
  /** The numbers of the backtracks that were aimed at it or edited it. */
  backtracks: number[];
  types: BacktrackType[];
  attempts: number;
  fragile: boolean;
}

const FRAGILE_FROM = 2;

/** Most backtracks first. */
export function hotFilesOf(backtracks: Measured[]): HotFile[] {
  const byFile = new Map<string, HotFile>();
  for (const { files, number, type, tries } of backtracks) {
    for (const file of files) {
      const hot = byFile.get(file) ?? { file, backtracks: [], types: [], attempts: 0, fragile: false };
      hot.backtracks.push(number);
      if (!hot.types.includes(type)) hot.types.push(type);
      hot.attempts += tries.length;
      hot.fragile = hot.backtracks.length >= FRAGILE_FROM;
      byFile.set(file, hot);
    }
  }
  return [...byFile.values()].sort((a, b) => b.backtracks.length - a.backtracks.length || b.attempts - a.attempts);
}
