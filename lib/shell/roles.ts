// The part that a segment plays in its command line.
import { actionOf, hasRole } from "./action.ts";
import { type Segment, segmentsOf } from "./segments.ts";

/** Subcommands that only show something, whatever the program: `gh pr view`, `git stash list`, `docker logs`. */
const VIEWING_VERB = /^\S+ (?:view|list|diff|logs)$|^logs\b/;
const ASKING_OPTIONS = /^(?:--version|--exit-code|--no-index|--error-unmatch|--collect-only|--get)$/;
const HIDES_ERRORS = /(?:2|&)> ?(?:\/dev\/null|nul\b|\$null)|SilentlyContinue/i;

export function isFilter(segment: Segment): boolean {
  return segment.before === "|" && hasRole(segment, "filter") && segment.wrappers[0]?.program !== "xargs";
}

/** Whether a segment only serves the others: `cd`, `echo`, `| tail`. */
export function isPlumbing(segment: Segment): boolean {
  return segment.program === "" || (hasRole(segment, "setup") && !writesFile(segment)) || isFilter(segment);
}

export function writesFile({ writesTo }: Segment): boolean {
  return writesTo !== undefined && !writesTo.startsWith("/dev/");
}

export function editsInPlace(segment: Segment): boolean {
  const { edits } = actionOf(segment).row;
  return edits !== undefined && segment.args.some((arg) => edits.inPlace.test(arg));
}

/** Whether a segment only looks at files or history, as `cat`, `grep` and `git diff` do. */
export function isLook(segment: Segment): boolean {
  if (writesFile(segment) || editsInPlace(segment)) return false;
  const { program, verb = "", row } = actionOf(segment);
  if (program === "ssh") return onlyLooks(segment.args.at(-1) ?? "");
  // A subcommand that answers a question may do work for it, as `gh run watch` and `npm audit fix` do.
  const onlyAsks = row.name === program && hasRole(segment, "question");
  return onlyAsks || hasRole(segment, "filter") || hasRole(segment, "viewer") || VIEWING_VERB.test(verb);
}

/** Of a command that is sent to another machine, as to read its log. */
function onlyLooks(command: string): boolean {
  const work = workIn(segmentsOf(command));
  return work.length > 0 && work.every((segment) => segment.program !== "ssh" && isLook(segment));
}

/** Whether a segment is run to learn if something is so, which makes a non-zero exit an answer. */
export function isQuestion(segment: Segment): boolean {
  const { program, args, text, asked } = segment;
  if (asked || hasRole(segment, "question") || args.some((arg) => ASKING_OPTIONS.test(arg))) return true;
  const { name, operands } = actionOf(segment);
  if (name === "git config" && operands.length <= 1) return true;
  if (name === "git diff" && args.includes("--quiet")) return true;
  if (args.at(-1) === "status" && args.length <= 2 && name === program) return true;
  return HIDES_ERRORS.test(text) && (program === "kill" || isLook(segment));
}

/** The segments that a command line is run for. */
export function workIn(segments: Segment[]): Segment[] {
  return segments.filter((segment) => !segment.captured && !isPlumbing(segment));
}
