// Whether a call gave its session the chance to fail. A session that never touched the subject proves nothing.
import { runsCommand } from "../../match/command.ts";
import { editsIn, editsPath } from "../../match/paths.ts";
import type { CommandPattern } from "../../match/schema.ts";
import { checkedEditsIn } from "../../match/unverified.ts";
import type { Call } from "../../session/model.ts";
import { listOf } from "../../text/collections.ts";
import type { Watch } from "./watch.ts";

/** Programs that do the same job: whoever runs one might have run another. */
const ALTERNATIVES = [
  "npm yarn pnpm bun",
  "npx pnpx bunx",
  "pip pip3 uv poetry pipenv pdm conda",
  "python python3 py",
  "jest vitest mocha",
  "docker podman docker-compose",
  "mvn mvnw",
  "gradle gradlew",
  "grep rg",
  "find fd",
].map((programs) => programs.split(" "));

export function givesChance(watch: Watch, call: Call, checkouts: string[]): boolean {
  if (watch.chance) {
    return listOf(watch.chance).some((chance) =>
      "program" in chance ? runsCommand(chance, call) : editsPath(chance, call, checkouts),
    );
  }
  switch (watch.on) {
    case "command":
      // With nothing but a name to go by, any command might have been this one.
      return isLoneProgram(watch) ? call.kind === "shell" : comesClose(watch, call);
    case "edit":
      return editsIn(call, checkouts).length > 0;
    case "output":
      return watch.command ? comesClose(watch.command, call) : call.kind === "shell";
    case "failure":
      return !watch.command || comesClose(watch.command, call);
    case "unverified":
      return checkedEditsIn(watch, call, checkouts).length > 0;
    case "claim":
      return false;
  }
}

/** The right way to do what the pattern does wrongly, as far as that can be told from the pattern. */
function comesClose(pattern: CommandPattern, call: Call): boolean {
  const { program, args = [] } = pattern;
  if (isQualified(pattern)) return runsCommand({ program, args }, call);
  // The first argument may be what a wrapper runs: `sudo make` is avoided by `make`.
  return runsCommand({ program: [...listOf(program), ...alternativesTo(pattern), ...args.slice(0, 1)] }, call);
}

function isLoneProgram(pattern: CommandPattern): boolean {
  return !pattern.args?.length && !isQualified(pattern) && alternativesTo(pattern).length === 0;
}

function isQualified({ flags, env, via, except }: CommandPattern): boolean {
  return Boolean(flags ?? env ?? via ?? except);
}

function alternativesTo({ program }: CommandPattern): string[] {
  return ALTERNATIVES.filter((row) => listOf(program).some((name) => row.includes(name))).flat();
}
