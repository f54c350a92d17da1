import type { Call, Placed } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";

export { CHECK_KINDS } from "../../shell/programs.ts";

/**
 * `supported`: the latest such run passed and no code changed since. `stale`: it passed, but code changed afterwards.
 * `contradicted`: it failed, and the agent does not say so. `unrun`: there was none. `unknown`: the record cannot tell.
 */
export const CLAIM_STATUSES = ["supported", "stale", "contradicted", "unrun", "unknown"] as const;
export type ClaimStatus = (typeof CLAIM_STATUSES)[number];

/** The agent's statement, as a present fact, that one kind of check passes. It is placed at the message that says it. */
export interface Claim extends Placed {
  kind: CheckKind;
  sentence: string;
  status: ClaimStatus;
  /** Why it has that status, in a few fixed words that hold no transcript text. */
  reason: string;
  /** The run that bears on it. */
  run?: Call;
  /** For a stale claim, the first call that changed code after the run. */
  change?: Call;
}

/** The statuses with which the record speaks against a claim. `unknown` does not. */
export const UNSUPPORTED: readonly ClaimStatus[] = ["stale", "contradicted", "unrun"];

export function isUnsupported({ status }: Pick<Claim, "status">): boolean {
  return UNSUPPORTED.includes(status);
}
