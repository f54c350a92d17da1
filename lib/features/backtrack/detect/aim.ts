// An aim is what a failed call was trying to do, and it tells whether a later call is another try at the same thing.
// There is a file for each kind of aim. This one holds what they share: the types, and comparing texts by their words.
import type { Call } from "../../../session/model.ts";
import type { Segment } from "../../../shell/segments.ts";
import { cameThrough, hasFailed } from "./command-line.ts";

export interface Aim {
  /** How a later call bears on it, if at all. `distance` counts the calls since it was last tried. */
  pursuedBy(call: Call, distance: number): Pursuit | undefined;
  /** How many calls may pass before the agent is taken to have moved on. */
  reach: number;
  /** It asked for something in the wrong way, so the first thing like it that works is the answer. */
  takesAnyForm?: boolean;
}

/**
 * `rough` is something close to the aim, such as a part of it, so that a later call may fit better.
 * `loose` is only in its neighbourhood: its failure is one more attempt, but its success may be that of a probe.
 */
export type Fit = (typeof FITS)[number];
const FITS = ["exact", "rough", "loose"] as const;

/** How a later call relates to an aim. */
export interface Pursuit {
  fit: Fit;
  /** `unknown` when the call does not show how it went, as behind `| grep`. */
  result: "achieved" | "failed" | "unknown";
  /** The call tried what stands in the aim's way, such as a check that a commit hook makes, and not the aim itself. */
  obstacle?: boolean;
  /** The part of a command line that tried it. */
  segment?: Segment;
}

/** Within this many calls of a failure, something merely like it is taken for another try. */
export const AT_ONCE = 3;

/** Two texts that share this much of their words are about the same thing. */
export const ALIKE = 0.6;
/** With this much, they are the same but for a correction. */
export const SAME = 0.8;

/** The start of a long script says enough about what it is for. */
const MAX_READ = 4000;

/** A pursuit that went as its whole call did. */
export function pursuitBy(call: Call, fit: Fit): Pursuit {
  return { fit, result: hasFailed(call) ? "failed" : cameThrough(call) ? "achieved" : "unknown" };
}

export function bestFit(fits: (Fit | undefined)[]): Fit | undefined {
  return FITS.find((fit) => fits.includes(fit));
}

export function wordSetOf(text: string): Set<string> {
  const start = text.slice(0, MAX_READ).toLowerCase();
  return new Set(start.match(/[\p{L}\d_]{2,}/gu));
}

/** The share of the first set's words that are in the second. */
export function shareKept(words: Set<string>, later: Set<string>): number {
  let kept = 0;
  for (const word of words) if (later.has(word)) kept++;
  return words.size === 0 ? 0 : kept / words.size;
}

/** The share of the smaller set's words that are in the other. */
export function likeness(a: Set<string>, b: Set<string>): number {
  return a.size <= b.size ? shareKept(a, b) : shareKept(b, a);
}

/** The last named part of a path, which stays the same when a wrong folder is corrected. */
export function lastPathPart(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part && !/^[.*]+$/.test(part)) ?? "";
}
