// The one matcher. The live hook calls it at the three moments of a session, and the replay at the same three.
import type { Call } from "../session/model.ts";
import { stripEscapes } from "../text/clean.ts";
import { runsCommand } from "./command.ts";
import { listOf } from "./list.ts";
import { coversPath, pathsEdited } from "./paths.ts";
import type { CommandPattern, Matcher } from "./schema.ts";
import { editsCheckedPath, passesCheck, reachesGate } from "./unverified.ts";

/** A call that is about to run. */
export type Attempt = Pick<Call, "kind" | "command" | "dialect" | "edits" | "cwd" | "own">;
export type FinishedCall = Attempt &
  Pick<Call, "outcome" | "output" | "exitCode" | "exitUnknown" | "hidden" | "background">;

export type Occasion =
  { moment: "before"; call: Attempt } | { moment: "after"; call: FinishedCall } | { moment: "stop" };

/** All that one guard remembers within one session: whether an edit awaits its check. */
export interface Memory {
  set(): void;
  /** Whether it was set. A guard clears it as it fires, so it fires once and again only after another edit. */
  clear(): boolean;
}

export function fires(matcher: Matcher, occasion: Occasion, checkouts: string[], memory: Memory): boolean {
  if (occasion.moment === "stop") return matcher.on === "unverified" && matcher.before === "stop" && memory.clear();
  if (occasion.call.own) return false;
  if (occasion.moment === "before") {
    const { call } = occasion;
    if (matcher.on === "command") return runsCommand(matcher, call);
    if (matcher.on === "edit") return pathsEdited(call, checkouts).some((path) => coversPath(matcher, path));
    return matcher.on === "unverified" && reachesGate(matcher, call) && memory.clear();
  }
  const { call } = occasion;
  if (matcher.on === "unverified") {
    if (passesCheck(matcher, call)) memory.clear();
    else if (editsCheckedPath(matcher, call, checkouts)) memory.set();
  }
  return matcher.on === "output" && reportsOnARun(call) && matchesResult(matcher, call);
}

export function matchesResult(
  { command, contains }: { command?: CommandPattern; contains?: string | string[] },
  call: FinishedCall,
): boolean {
  if (command && !runsCommand(command, call)) return false;
  const output = stripEscapes(call.output);
  return listOf(contains).every((text) => output.includes(text));
}

/** A file that is read may mention an error without anything having gone wrong. */
function reportsOnARun({ kind, background }: FinishedCall): boolean {
  return (kind === "shell" || kind === "other") && !background;
}
