// Which command lines need the person's yes. The gate reads a line and never runs it, so where it cannot tell it asks.
import { resolve } from "node:path";
import { launcherArgs } from "../../shell/own.ts";
import { type Dialect, type Segment, wordSet } from "../../shell/segment.ts";
import { segmentsOf } from "../../shell/segments.ts";
import { isWithin, realPath } from "../../store/files.ts";
import type { Host } from "../../store/host.ts";

export type GatedCall =
  | { verb: "apply"; cwd: string; proposal: string; only?: string }
  | { verb: "undo"; cwd: string; lesson: string; keepEdited: boolean }
  | { verb: "unclear" };

const UNCLEAR = { verb: "unclear" } as const;
const NAME = /afteraction/i;
const VERB = /\b(?:apply|undo)\b/i;
const SCRIPT = /(?:^|[\\/])(apply|undo)\.ts$/;
/** The shell will turn such a word into another. */
const EXPANDS = /[$`*?{[(@%]/;

/** They show, search or store their arguments and cannot run them. */
const INERT = wordSet(`
  cd pushd popd pwd echo printf cat head tail less grep egrep fgrep rg ls wc jq cut tr tee sort uniq diff test [ true
  which mkdir touch rm set-location write-output write-host get-content select-string select-object out-string`);
const INERT_GIT = /^(?:add|am|apply|branch|checkout|commit|diff|log|push|show|stash|status|switch|tag)$/;
/** They have an `apply` or `undo` of their own. */
const HAS_OWN_VERB = wordSet("git gh jj kubectl terraform tofu terragrunt helmfile chezmoi");

export function gatedCalls(command: string, dialect: Dialect | undefined, pluginRoot: string, host: Host): GatedCall[] {
  const segments = segmentsOf(command, dialect);
  const named = NAME.test(unquoted(command)) || command.includes("CLAUDE_PLUGIN_ROOT");
  const calls: GatedCall[] = [];
  const others: Segment[] = [];
  let cwd = host.cwd;
  for (const segment of segments) {
    if (/^(?:cd|pushd|set-location)$/i.test(segment.program)) {
      cwd = resolve(
        cwd,
        (segment.args.at(-1) ?? "~").replace(/^~(?=$|[\\/])/, () => host.home),
      );
    }
    const isOurs = (script: string): boolean => named || isWithin(realPath(pluginRoot), realPath(resolve(cwd, script)));
    const args = launcherArgs(segment) ?? scriptArgs(segment, isOurs);
    if (args) calls.push(...callOf(args, segment, cwd));
    else others.push(segment);
  }
  const inDoubt = named && (segments.length ? mayHideACall(others) : VERB.test(unquoted(command)));
  return inDoubt ? [...calls, UNCLEAR] : calls;
}

/** The launcher's arguments for a segment that runs `scripts/apply.ts` or `scripts/undo.ts` without it. */
function scriptArgs(segment: Segment, isOurs: (script: string) => boolean): string[] | undefined {
  const words = [segment.path, ...segment.args];
  const at = words.findIndex((word) => SCRIPT.test(word));
  const script = words[at];
  if (script === undefined || isInert(segment) || !isOurs(script)) return undefined;
  return [SCRIPT.exec(script)?.[1] ?? "", ...words.slice(at + 1)];
}

function callOf(args: string[], { wrappers }: Segment, cwd: string): GatedCall[] {
  const [verb = "", ...rest] = args;
  const isFed = wrappers.some(({ program }) => /^(?:xargs|parallel|find)$/.test(program));
  if (isFed || EXPANDS.test(verb)) return [UNCLEAR];
  if (verb !== "apply" && verb !== "undo") return !/^[a-z]+$/.test(verb) && VERB.test(args.join(" ")) ? [UNCLEAR] : [];
  if (rest.length === 1 && /^(?:--help|-h)$/.test(rest[0] ?? "")) return [];
  const words = rest.flatMap((arg) => (arg.startsWith("--only=") ? ["--only", arg.slice("--only=".length)] : arg));
  const operands = words.filter((word, at) => !word.startsWith("-") && words[at - 1] !== "--only");
  const [operand] = operands;
  if (operand === undefined || operands.length > 1 || words.some((word) => EXPANDS.test(word))) return [UNCLEAR];
  if (verb === "undo") return [{ verb, cwd, lesson: operand, keepEdited: words.includes("--keep-edited") }];
  return [{ verb, cwd, proposal: operand, only: words.findLast((_, at) => words[at - 1] === "--only") }];
}

/** Whether segments that do not plainly run afteraction could still come to run its `apply` or `undo`. */
function mayHideACall(segments: Segment[]): boolean {
  if (segments.every(isInert)) return false;
  return segments.some((segment) => {
    const written = `${segment.text} ${segment.input ?? ""}`;
    const text = `${written} ${unquoted(written)}`;
    if (HAS_OWN_VERB.has(segment.program)) return !isInert(segment) && NAME.test(text) && VERB.test(text);
    return VERB.test(text) || /[$`)]/.test(segment.program);
  });
}

function isInert({ program, args }: Segment): boolean {
  if (program === "git") return INERT_GIT.test(args[0] ?? "");
  return (
    program === "" || INERT.has(program.toLowerCase()) || (program === "gh" && /^(?:pr|issue)$/.test(args[0] ?? ""))
  );
}

function unquoted(text: string): string {
  return text.replace(/\\\n|["'\\]/g, "");
}
