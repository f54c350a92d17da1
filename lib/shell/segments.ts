import { gather } from "../text/collections.ts";
import { rememberingLatest } from "../text/remember.ts";
import { bashSegments } from "./bash.ts";
import { powershellSegments } from "./powershell.ts";
import { type Dialect, plainSegment, type Segment } from "./segment.ts";
import { scriptOf, unwrap } from "./wrappers.ts";

export type { Dialect, Invocation, Segment } from "./segment.ts";

/** Far more wrappers and shells around one command than anyone writes. */
const MAX_LAYERS = 12;
/** The Bash parser reads the inside of a substitution again for each one around it. */
const MAX_NESTING = 40;
/** The same commands come up again and again, and each is asked about by several analyses. */
const MAX_REMEMBERED = 3200;
export const MAX_REMEMBERED_LENGTH = 20_000;

const remembered = {
  bash: rememberingLatest(MAX_REMEMBERED, (command) => split(command, "bash")),
  powershell: rememberingLatest(MAX_REMEMBERED, (command) => split(command, "powershell")),
};

/**
 * The simple commands of a command line in the order written, each without its wrappers. Never throws.
 * Callers share the result, so it must not be changed.
 */
export function segmentsOf(command: string, dialect: Dialect = "bash"): Segment[] {
  return command.length <= MAX_REMEMBERED_LENGTH ? remembered[dialect](command) : split(command, dialect);
}

function split(command: string, dialect: Dialect): Segment[] {
  return gather(parse(command, dialect), innermost);
}

/** PowerShell's reader keeps no tree, so it also serves for Bash that is nested beyond reason. */
function parse(command: string, dialect: Dialect): Segment[] {
  try {
    return dialect === "bash" && !isTooDeep(command) ? bashSegments(command) : powershellSegments(command);
  } catch {
    // The stack gave out. Its words are all that can be told.
    return [plainSegment(command.trim().split(/\s+/), command)];
  }
}

function isTooDeep(command: string): boolean {
  if (command.length <= 2 * MAX_NESTING) return false;
  let depth = 0;
  for (const [bracket] of command.matchAll(/[$<>][({]|[)}]/g)) {
    depth = Math.max(0, depth + (bracket.length === 2 ? 1 : -1));
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

function innermost(segment: Segment): Segment[] {
  if (segment.wrappers.length >= MAX_LAYERS) return [segment];
  const wrapped = unwrap(segment);
  if (wrapped) return innermost(wrapped);
  const script = scriptOf(segment);
  const inner = script ? parse(...script) : [];
  if (inner.length === 0) return [segment];
  const { program, args, wrappers, env, before, after, writesTo, captured, asked, background } = segment;
  return inner.flatMap((part) =>
    innermost({
      ...part,
      wrappers: [...wrappers, { program, args }],
      env: [...env, ...part.env],
      before: part.before ?? (part.captured ? undefined : before),
      after: part.after ?? (part.captured ? undefined : after),
      writesTo: part.writesTo ?? writesTo,
      captured: part.captured ?? captured,
      asked: part.asked ?? asked,
      background: part.background ?? background,
    }),
  );
}

/** Those of a tool call's command line. A call without one has none. */
export function segmentsIn({ command, dialect }: { command?: string; dialect?: Dialect }): Segment[] {
  return command ? segmentsOf(command, dialect) : [];
}
