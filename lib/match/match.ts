// The one matcher. The live hook calls it at each moment of a session, and the replay at the same moments.

import { listOf } from "../util/collections.ts";
import { stripEscapes } from "../util/text.ts";
import { runsCommand } from "./command.ts";
import type { FinishedCall, Memory, Occasion } from "./occasion.ts";
import { editsPath } from "./paths.ts";
import type { CommandPattern, Matcher } from "./schema.ts";
import { firesUnverified } from "./unverified.ts";

export function fires(matcher: Matcher, occasion: Occasion, checkouts: string[], memory: Memory): boolean {
  if ("call" in occasion && occasion.call.own) return false;
  switch (matcher.on) {
    case "command":
      return occasion.moment === "before" && runsCommand(matcher, occasion.call);
    case "edit":
      return occasion.moment === "before" && editsPath(matcher, occasion.call, checkouts);
    case "output":
      return occasion.moment === "after" && reportsOnARun(occasion.call) && matchesResult(matcher, occasion.call);
    case "unverified":
      return firesUnverified(matcher, occasion, checkouts, memory);
  }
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
