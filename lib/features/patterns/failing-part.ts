// Which part of a command line failed: `git add . && git commit` mostly fails in its second.
import type { Call } from "../../session/model.ts";
import { runOf } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { isLook, isPlumbing, workIn } from "../../shell/roles.ts";
import { type Segment, segmentsOf } from "../../shell/segments.ts";
import { blamedSegments } from "../../shell/verdict.ts";
import { commandLineOf } from "../backtrack/detect/command-line.ts";

/** Errors that only one command gives, and that do not name it. */
const TYPICAL_OF: [string, RegExp][] = [
  ["git add", /ignored by one of your \.gitignore|pathspec .{1,300} (?:did not match any files|is beyond)/],
  ["git commit", /pre-commit|commit-msg|nothing (?:added )?to commit|no changes added to commit|failed to sign/i],
  ["git push", /no upstream branch|failed to push|\[rejected\]|pre-push/],
  ["git pull", /no tracking information|divergent branches/],
];

/** The segments that do a command line's work. */
export function workingParts({ command = "", dialect }: Call): Segment[] {
  const segments = segmentsOf(command, dialect);
  const work = workIn(segments);
  return work.length ? work : segments.slice(0, 1);
}

export function failingPart(call: Call): Segment | undefined {
  const parts = workingParts(call);
  if (segmentsOf(call.command ?? "", call.dialect).length < 2) return parts[0];
  // A `cd` or an `echo` can be what failed.
  const [blamed] = call.outcome === "failed" ? blamedSegments(runOf(call)) : [];
  if (blamed && isPlumbing(blamed)) return blamed;
  const typical = TYPICAL_OF.filter(([, wording]) => wording.test(call.output)).map(([name]) => name);
  const { suspects } = commandLineOf(call);
  return (
    parts.find((part) => typical.includes(actionOf(part).name)) ??
    suspects.findLast((part) => !isLook(part)) ??
    suspects.at(-1) ??
    parts.at(-1)
  );
}

/** A segment as it was typed, without its redirections and without a message or script given on further lines. */
export function typedOf({ text }: Segment): string {
  const [first = "", ...rest] = text.replaceAll("\\\n", " ").split("\n", 2);
  const line = first.replace(/ (?:2>&1|[12&]?> ?\/dev\/null)/g, "");
  return rest.length ? `${line.replace(/ ["']?(?:\$\(cat )?<<.{0,40}$/, "")} …` : line;
}
