import type { Dialect, Segment } from "./segment.ts";

/** A finished command line. */
export interface Run {
  command: string;
  dialect?: Dialect;
  output: string;
  /** Whether the command line as a whole exited non-zero. Old clients do not record the number. */
  exitedNonZero: boolean;
  exitCode?: number;
}

/**
 * The segments whose failure would make the whole line exit non-zero: those of its last `&&` chain that are not piped
 * on. Any other can fail unnoticed.
 */
export function decidingSegments(segments: Segment[]): Set<Segment> {
  const settings = segments.flatMap(({ program, args }) => (program === "set" ? args : []));
  const pipefail = settings.includes("pipefail");
  const stopsAtFailure = settings.some((flag) => /^-[a-z]{0,4}e/.test(flag));
  const deciding = new Set<Segment>();
  let reachesEnd = true;
  for (const segment of segments.toReversed()) {
    if (segment.captured) continue;
    if (segment.after === "||") reachesEnd = false;
    if (segment.after === ";") reachesEnd = stopsAtFailure;
    if (reachesEnd && (segment.after !== "|" || pipefail) && !segment.asked && !segment.background)
      deciding.add(segment);
  }
  return deciding;
}
