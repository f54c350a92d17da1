import { groupBy, sumOf } from "../../../util/collections.ts";
import type { BacktrackType } from "../detect/backtrack.ts";
import type { Measured } from "../measure.ts";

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
  const touches = backtracks.flatMap(({ files, number, type, tries }) =>
    files.map((file) => ({ file, number, type, tries })),
  );
  return [...groupBy(touches, ({ file }) => file)]
    .map(([file, own]) => ({
      file,
      backtracks: own.map(({ number }) => number),
      types: [...new Set(own.map(({ type }) => type))],
      attempts: sumOf(own, ({ tries }) => tries.length),
      fragile: own.length >= FRAGILE_FROM,
    }))
    .sort((a, b) => b.backtracks.length - a.backtracks.length || b.attempts - a.attempts);
}
