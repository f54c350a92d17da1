// Whether a call gave its session the chance to fail. A session that never touched the subject proves nothing.
import { hasConditions, runsCommand } from "../../../match/command.ts";
import { editsIn, editsPath } from "../../../match/paths.ts";
import type { CommandPattern } from "../../../match/schema.ts";
import { checkedEditsIn } from "../../../match/unverified.ts";
import type { Call } from "../../../session/model.ts";
import { alternativesTo } from "../../../shell/programs.ts";
import { listOf } from "../../../util/collections.ts";
import { memoize } from "../../../util/memoize.ts";
import type { Watch } from "./watch.ts";

export function givesChance(watch: Watch, call: Call, checkouts: string[]): boolean {
  if (watch.chance) {
    return listOf(watch.chance).some((chance) =>
      "program" in chance ? runsCommand(chance, call) : editsPath(chance, call, checkouts),
    );
  }
  switch (watch.on) {
    case "command":
      // With nothing but a name to go by, any command might have been this one.
      return isLoneProgram(watch) ? call.kind === "shell" : runsCommand(comingClose(watch), call);
    case "edit":
      return editsIn(call, checkouts).length > 0;
    case "output":
      return watch.command ? runsCommand(comingClose(watch.command), call) : call.kind === "shell";
    case "failure":
      return !watch.command || runsCommand(comingClose(watch.command), call);
    case "unverified":
      return checkedEditsIn(watch, call, checkouts).length > 0;
    case "claim":
      return false;
  }
}

/** The right way to do what the pattern does wrongly, as far as that can be told from the pattern. */
const comingClose = memoize((pattern: CommandPattern): CommandPattern => {
  const { program, args = [] } = pattern;
  if (hasConditions(pattern)) return { program, args, exact: false };
  // The first argument may be what a wrapper runs: `sudo make` is avoided by `make`.
  return { program: [...listOf(program), ...alternativesOf(pattern), ...args.slice(0, 1)], exact: false };
});

function isLoneProgram(pattern: CommandPattern): boolean {
  return !pattern.args?.length && !hasConditions(pattern) && alternativesOf(pattern).length === 0;
}

function alternativesOf({ program }: CommandPattern): string[] {
  return listOf(program).flatMap(alternativesTo);
}
