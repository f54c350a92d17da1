// The git commits and pushes that a session made.
import { posix } from "node:path";
import { actionOf, hasRole } from "../shell/action.ts";
import { argumentsOf, optionValue } from "../shell/arguments.ts";
import { type Segment, segmentsIn, segmentsOf } from "../shell/segments.ts";
import { foldersOf } from "../shell/writes.ts";
import { isWithin } from "../util/files.ts";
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
/** ` 1a2b3c4..5d6e7f8  main -> main`, or the line for a new branch. */
const PUSH_LINE = /^ *(?:\+ )?(?:[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}|\* \[new branch\]) +\S+ -> (?!origin\/)\S+/m;
const NOTHING_PUSHED = /Everything up-to-date|\[(?:remote )?rejected\]|failed to push|^fatal: /m;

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

/** What a call did of committing and pushing. With `cwd`, only in that folder's repository. */
export function milestoneOf(call: Call, cwd?: string): { committed: boolean; pushed: boolean } | undefined {
  const segments = segmentsIn(call);
  const first = segments.find((segment) => hasRole(segment, "milestone"));
  if (!first) return undefined;
  const folder = optionValue(first, "-C") ?? foldersOf(segments, call.cwd ?? cwd ?? "").get(first) ?? "";
  if (cwd && /^(?:[\\/~$]|\w:)/.test(folder) && !isWithin(folder, cwd) && !isWithin(cwd, folder)) return undefined;
  const pushes = segments.some(
    (segment) =>
      actionOf(segment).name === "git push" && !segment.args.some((arg) => /^(?:--dry-run|-n|--delete|-d)$/.test(arg)),
  );
  const pushed =
    pushes && (PUSH_LINE.test(call.output) || (call.outcome === "ok" && !NOTHING_PUSHED.test(call.output)));
  return { committed: commitsIn([call]).length > 0, pushed };
}

/** A test of whether a commit took in a changed file, by its own arguments and those of the `git add` calls before it. */
export function takesIn(commit: Call, staging: Call[]): (file: string) => boolean {
  const paths = [...new Set([...staging, commit])].flatMap(segmentsIn).flatMap((segment) => {
    const { name, operands } = actionOf(segment);
    if (name !== "git add" && name !== "git commit") return [];
    const takesAll = argumentsOf(segment).options.some((option) => /^(?:-[aAu]|--all|--update)$/.test(option.name));
    return takesAll && operands.length === 0 ? ["."] : operands;
  });
  const parts = paths.map((path) => posix.join("/", path.replaceAll("\\", "/").replace(/[^/]*\*.*/, ""), "/"));
  return (file) => parts.some((part) => `/${file.replaceAll("\\", "/")}/`.includes(part));
}

function commits(segment: Segment): boolean {
  return actionOf(segment).name === "git commit" && !segment.args.some((arg) => /^(?:--dry-run|--help|-h)$/.test(arg));
}

function subjectOf(segment: Segment): string {
  const message = optionValue(segment, "-m --message") ?? segment.input ?? "";
  return message.split("\n").find((line) => line.trim() && !line.startsWith("$(cat <<")) ?? "";
}
