import type { CallResult } from "../session/builder.ts";

/** How a call ended, as the client told a hook: a failure behind a pipe is still `ok` here. */
export interface HookResult extends CallResult {
  background: boolean;
  /** It cannot count as a check that passed: its exit status is not known, or files were edited after it started. */
  provesNothing?: boolean;
}
