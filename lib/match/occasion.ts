// What a guard is shown of a session, by the live hook and by the replay alike.
import type { Call } from "../session/model.ts";

/** A call that is about to run. `cwd` is the folder that it starts in. */
export type Attempt = Pick<Call, "id" | "agentId" | "kind" | "command" | "dialect" | "edits" | "cwd" | "own">;
export type FinishedCall = Attempt &
  Pick<Call, "outcome" | "output" | "exitCode" | "exitUnknown" | "hidden" | "background">;

export type Occasion =
  | { moment: "before"; call: Attempt }
  /** A background call returns at once, and has `ended` later. */
  | { moment: "after"; call: FinishedCall }
  | { moment: "ended"; callId: string; succeeded: boolean }
  /** `delegating`: a subagent is still at work. */
  | { moment: "stop"; delegating: boolean };

/** All that one guard remembers within one session: a set of names. */
export interface Memory {
  names(): string[];
  set(name: string): void;
  /** Whether it was set. */
  clear(name: string): boolean;
}
