// The git commits that a session made.
import { actionOf } from "../shell/action.ts";
import { optionValue } from "../shell/arguments.ts";
import { type Segment, segmentsOf } from "../shell/segments.ts";
import type { Call } from "./model.ts";

export interface Commit {
  call: Call;
  /** Absent when git was told to be quiet, or its output was cut. */
  hash?: string;
  subject: string;
}

/** `[main 1a2b3c4] Subject`, also with `(root-commit)` or `detached HEAD`. */
const COMMIT_LINE = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)$/gm;
const NOTHING_COMMITTED = /nothing (?:added )?to commit|no changes added to commit/;

/** Whether git printed that it made a commit, whatever became of the rest of the command line. */
export function showsCommit(output: string): boolean {
  return output.search(COMMIT_LINE) >= 0;
}

/** What git printed counts first: a commit stands even when the push after it fails. */
export function commitsIn(calls: Call[]): Commit[] {
  return calls.flatMap((call): Commit[] => {
    if (!call.command?.includes("commit")) return [];
    const committing = segmentsOf(call.command, call.dialect).filter(commits);
    if (committing.length === 0) return [];
    const printed = [...call.output.matchAll(COMMIT_LINE)];
    if (printed.length) return printed.map(([, hash, subject = ""]) => ({ call, hash, subject }));
    if (call.outcome !== "ok" || NOTHING_COMMITTED.test(call.output)) return [];
    // Behind `||` or `;` the call can succeed although the commit did not.
    const certain = committing.filter(({ after }) => after === undefined || after === "&&");
    return certain.map((segment) => ({ call, subject: subjectOf(segment) }));
  });
}

function commits(segment: Segment): boolean {
  return actionOf(segment).name === "git commit" && !segment.args.some((arg) => /^(?:--dry-run|--help|-h)$/.test(arg));
}

function subjectOf(segment: Segment): string {
  const message = optionValue(segment, "-m --message") ?? segment.input ?? "";
  return message.split("\n").find((line) => line.trim() && !line.startsWith("$(cat <<")) ?? "";
}
