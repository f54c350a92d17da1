// Rules a command line out by its letters alone. Parsing is most of the cost of trying a pattern on a history, and
// most lines do not even mention what the pattern names.
import { argumentsOf } from "../shell/arguments.ts";
import { spellingsOf } from "../shell/programs.ts";
import type { Dialect, Invocation } from "../shell/segments.ts";
import { memoize } from "../util/memoize.ts";

/** PowerShell has aliases of its own, and `$'…'` can spell a letter by its code. */
const SPELLS_OTHERWISE = /pwsh|powershell|\bcmd\b|\$'/;
const QUOTING = /\\\n|["'\\]/g;
const WILDCARD = "*";

/** False only if no segment of the line can be any of these commands, in any spelling. */
export function mayRun(commands: Invocation[], { command, dialect }: { command?: string; dialect?: Dialect }): boolean {
  if (!command) return false;
  const written = command.toLowerCase();
  if (dialect === "powershell" || SPELLS_OTHERWISE.test(written)) return true;
  const text = written.replace(QUOTING, "");
  return commands.some((one) => cluesOf(one).every((words) => words.some((word) => text.includes(word))));
}

/** For each word of a command's usual name, the words of which a line that runs it holds at least one. */
const cluesOf = memoize((invocation: Invocation): string[][] => {
  if (invocation.program.includes(WILDCARD)) return [];
  const { name, task } = argumentsOf(invocation);
  const [program = ""] = name;
  const words = [...name, ...(task === undefined ? [] : [task])].filter((word) => !word.includes(WILDCARD));
  return words.map((word) => spellingsOf(program, word).map((one) => one.toLowerCase().replace(QUOTING, "")));
});
