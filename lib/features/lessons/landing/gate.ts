// Which command lines need the person's yes. The gate reads a line and never runs it. A call that it cannot see, as
// behind `eval`, is not asked about, and so `apply` and `undo` refuse it.

import { resolve } from "node:path";
import { hasRole } from "../../../shell/action.ts";
import { launcherArgs } from "../../../shell/own.ts";
import type { Dialect, Segment } from "../../../shell/segment.ts";
import { segmentsOf } from "../../../shell/segments.ts";
import { foldersOf } from "../../../shell/writes.ts";
import { isWithin, realPath } from "../../../util/files.ts";
import type { Host } from "../../../util/host.ts";
import { expandHome } from "../../../util/host.ts";
import { nativePath } from "../../../util/paths.ts";

export type GatedCall =
  | { verb: "apply"; cwd: string; proposal: string; only?: string }
  | { verb: "undo"; cwd: string; lesson: string; keepEdited: boolean }
  | { verb: "unclear" };

const UNCLEAR = { verb: "unclear" } as const;
const NAME = /afteraction/i;
const VERB = /\b(?:apply|undo)\b/i;
const SCRIPT = /(?:^|[\\/])(apply|undo)\.ts$/;
/** Before our script, these make it the input of a syntax check or of another script. */
const READS_A_SCRIPT = /^(?:--check|-c)$|^[^-].*\.(?:py|rb|pl|sh|[cm]?[jt]s)$/;
/** The shell will turn such a word into another. */
const EXPANDS = /[$`*?{[(@%]/;

export function gatedCalls(command: string, dialect: Dialect | undefined, pluginRoot: string, host: Host): GatedCall[] {
  const segments = segmentsOf(command, dialect);
  const named = NAME.test(unquoted(command)) || command.includes("CLAUDE_PLUGIN_ROOT");
  const calls: GatedCall[] = [];
  for (const [segment, folder] of foldersOf(segments, ".")) {
    const cwd = resolve(host.cwd, nativePath(expandHome(folder, host.home)));
    const isOurs = (script: string): boolean => named || isWithin(realPath(pluginRoot), realPath(resolve(cwd, script)));
    const args = launcherArgs(segment) ?? scriptArgs(segment, isOurs);
    if (args) calls.push(...callOf(args, segment, cwd, command));
  }
  return calls;
}

/** The launcher's arguments for a segment that runs `scripts/apply.ts` or `scripts/undo.ts` without it. */
function scriptArgs(segment: Segment, isOurs: (script: string) => boolean): string[] | undefined {
  const words = [segment.path, ...segment.args];
  const at = words.findIndex((word) => SCRIPT.test(word));
  const script = words[at];
  const isOnlyRead = words.slice(1, at).some((word) => READS_A_SCRIPT.test(word));
  const isRun = at === 0 || ((hasRole(segment, "interpreter") || hasRole(segment, "runsFile")) && !isOnlyRead);
  if (script === undefined || !isRun || !isOurs(script)) return undefined;
  return [SCRIPT.exec(script)?.[1] ?? "", ...words.slice(at + 1)];
}

function callOf(args: string[], { wrappers }: Segment, cwd: string, command: string): GatedCall[] {
  const [verb = "", ...rest] = args;
  const isFed = wrappers.some((wrapper) => hasRole(wrapper, "feeder"));
  const isHidden = verb === "" ? isFed : EXPANDS.test(verb);
  if (verb !== "apply" && verb !== "undo")
    return isHidden && VERB.test(unquoted(command).replace(/(?<!\S)#.*/g, "")) ? [UNCLEAR] : [];
  if (isFed) return [UNCLEAR];
  if (rest.length === 1 && /^(?:--help|-h)$/.test(rest[0] ?? "")) return [];
  const words = rest.flatMap((arg) => (arg.startsWith("--only=") ? ["--only", arg.slice("--only=".length)] : arg));
  const operands = words.filter((word, at) => !word.startsWith("-") && words[at - 1] !== "--only");
  const [operand] = operands;
  if (operand === undefined || operands.length > 1 || words.some((word) => EXPANDS.test(word))) return [UNCLEAR];
  if (verb === "undo") return [{ verb, cwd, lesson: operand, keepEdited: words.includes("--keep-edited") }];
  return [{ verb, cwd, proposal: operand, only: words.findLast((_, at) => words[at - 1] === "--only") }];
}

function unquoted(text: string): string {
  return text.replace(/\\\n|["'\\]/g, "");
}
