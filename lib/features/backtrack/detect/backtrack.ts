import type { Call } from "../../../session/model.ts";

export const BACKTRACK_TYPES = ["failure_retry", "debugging_loop", "iteration_struggle"] as const;
export type BacktrackType = (typeof BACKTRACK_TYPES)[number];

/** One stretch of one thread in which the agent redid work because something went wrong. */
export interface Backtrack {
  type: BacktrackType;
  /** The calls that failed, in order. For a struggle, all its edits. */
  attempts: [Call, ...Call[]];
  /** The call that finally achieved the aim. A struggle's may be its last edit. */
  resolvedBy?: Call;
  /**
   * The calls spent on this problem, in order: the attempts, the reads, edits and probes made for it, and the call that
   * resolved it. Unrelated work that lay between two attempts is not among them. Time and cost are counted from these.
   */
  calls: Call[];
  /** The file that the attempts were aimed at. */
  file?: string;
}
