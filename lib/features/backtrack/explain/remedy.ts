// What ended a backtrack: the call that worked, and what was done between it and the last that failed.
import type { Call } from "../../../session/model.ts";
import { filesEdited } from "../../../session/query.ts";
import { mayChange } from "../detect/command-line.ts";
import type { Measured } from "../measure.ts";
import { aimOf, type Difference, differenceOf } from "./difference.ts";

export type Mending = Pick<Measured, "resolvedBy" | "wasted" | "calls">;

export interface Remedy {
  call: Call;
  /** The last try of the same thing that failed, which `difference` compares with. */
  failed: Call;
  difference: Difference;
  /** Between those two calls. */
  edited: string[];
  read: string[];
  /** The commands that may have changed something. */
  ran: Call[];
}

/** As in `lint:fix` and `prettier --write`: a check that also rewrites files. */
const FIXES = /[:-]fix\b|--write\b/;

export function remedyOf({ resolvedBy: call, wasted, calls }: Mending): Remedy | undefined {
  const latest = wasted.at(-1);
  if (!call || !latest) return undefined;
  const aim = aimOf(call);
  const failed = wasted.findLast((attempt) => aimOf(attempt) === aim) ?? latest;
  const between = calls.filter(({ order, outcome }) => order > failed.order && order < call.order && outcome === "ok");
  return {
    call,
    failed,
    difference: differenceOf(failed, call),
    edited: filesEdited(between),
    read: [...new Set(between.flatMap(({ kind, file }) => (kind === "read" && file ? file : [])))],
    ran: between.filter((other) => other.kind === "shell" && (mayChange(other) || FIXES.test(other.subject))),
  };
}
