import type { Call } from "../../session/model.ts";

/** What a failed call was trying to do. */
export interface Aim {
  /** How a later call bears on it, if at all. `distance` counts the calls since it was last tried. */
  pursuedBy(call: Call, distance: number): Pursuit | undefined;
  /** How many calls may pass before the agent is taken to have moved on. */
  reach: number;
  isCheck?: boolean;
}

export interface Pursuit {
  /** `unknown` when the call does not show how it went, as behind `| grep`. */
  result: "achieved" | "failed" | "unknown";
  /** The call went for something close to the aim, such as a part of it, and a later one may fit better. */
  roughly?: boolean;
  /** The call tried something that stands in the way of the aim, such as a check that a commit hook makes. */
  aside?: boolean;
}

export function hasFailed({ outcome }: Call): boolean {
  return outcome === "failed" || outcome === "blocked";
}

/** A pursuit that went as its whole call did. */
export function pursuitBy(call: Call, roughly = false): Pursuit {
  if (hasFailed(call)) return { result: "failed", roughly };
  return { result: call.outcome === "ok" || call.outcome === "probe" ? "achieved" : "unknown", roughly };
}
