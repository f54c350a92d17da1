// Detects iteration struggles. Many edits to one file are usually a plan being carried out. They are a struggle when
// they keep changing each other.
import type { Call, Edit } from "../../../session/model.ts";
import { groupBy } from "../../../util/collections.ts";
import { commandLineOf } from "./command-line.ts";
import { type Detection, endOf, type ThreadView } from "./detection.ts";

const MIN_REWORKS = 3;
/** Of the edits in a burst, and of the lines that one edit takes out. */
const MIN_SHARE = 0.5;
/** An edit within a line is compared with what this many edits before it wrote. */
const RECENT_EDITS = 8;
/** Prose is drafted and redrafted with nothing having gone wrong, and an edit to a notebook is to one of its cells. */
const NOT_JUDGED = /\.(?:mdx?|txt|rst|ipynb)$/i;

const MIN_EDITS = 4;
const WINDOW_MS = 5 * 60_000;

/** Edits that are spent on a failing command belong to that backtrack. */
export function detectStruggles(view: ThreadView, retries: Detection[]): Detection[] {
  const explained = new Set(retries.flatMap(({ attempts, calls }) => (attempts[0].kind === "shell" ? calls : [])));
  const edits = view.calls.filter((call) => call.edits && !explained.has(call));
  return splitAtPrompts(edits, view)
    .flatMap(editBursts)
    .filter(isStruggle)
    .map((struggle) => (wasChecked(struggle, view) ? struggle : { ...struggle, doubt: "not-shown" }));
}

/** An edit's own result says nothing of whether it was right. The next check does. */
function wasChecked(struggle: Detection, view: ThreadView): boolean {
  const checks = view
    .following(endOf(struggle))
    .flatMap((call) => (call.kind === "shell" ? commandLineOf(call).checks : []));
  return checks[0]?.status === "passed";
}

/** The stretches in which one file was edited four or more times within five minutes, each as if it were a struggle. */
export function editBursts(calls: Call[]): Detection[] {
  const touches = calls
    .filter(({ outcome }) => outcome === "ok")
    .flatMap((call) => [...new Set(call.edits?.map(({ file }) => file))].map((file) => ({ file, call })));
  return [...groupBy(touches, ({ file }) => file)].flatMap(([file, own]) =>
    burstsAmong(own.map(({ call }) => call)).map(
      (burst): Detection => ({
        type: "iteration_struggle",
        attempts: burst,
        resolvedBy: burst.at(-1),
        calls: burst,
        file,
      }),
    ),
  );
}

/** Splits calls wherever a person spoke, since rework that was asked for is no struggle. */
function splitAtPrompts(calls: Call[], view: ThreadView): Call[][] {
  const runs: Call[][] = [];
  for (const [at, call] of calls.entries()) {
    const previous = calls[at - 1];
    if (previous && !view.personSpoke(previous, call)) runs.at(-1)?.push(call);
    else runs.push([call]);
  }
  return runs;
}

function isStruggle({ attempts, file = "" }: Detection): boolean {
  if (NOT_JUDGED.test(file)) return false;
  const reworks = reworksIn(attempts, file);
  // Touching up a first draft in several places, once each, is no struggle.
  return reworks >= MIN_REWORKS && reworks >= attempts.length * MIN_SHARE && reworksIn(attempts.slice(1), file) > 0;
}

function reworksIn(attempts: Call[], file: string): number {
  const written = new Set<string>();
  let recent: Edit[] = [];
  let reworks = 0;
  for (const call of attempts) {
    const edits = call.edits?.filter((edit) => edit.file === file) ?? [];
    if (edits.some((edit) => takesOut(edit, written) || changesWithin(edit, recent))) reworks++;
    for (const edit of edits) noteLines(edit, written);
    recent = [...recent, ...edits].slice(-RECENT_EDITS);
  }
  return reworks;
}

/** Whether the lines that an edit removes are mostly ones that the burst wrote. */
function takesOut(edit: Edit, written: Set<string>): boolean {
  const removed = removedBy(edit, written);
  return removed.length > 0 && removed.filter((line) => written.has(line)).length >= removed.length * MIN_SHARE;
}

/** Whether an edit replaces part of a line that a recent one brought in. */
function changesWithin({ before, after }: Edit, recent: Edit[]): boolean {
  if (!before || before.includes("\n") || after.includes(before)) return false;
  return recent.some((earlier) => earlier.after.includes(before) && !earlier.before?.includes(before));
}

function noteLines(edit: Edit, written: Set<string>): void {
  for (const line of removedBy(edit, written)) written.delete(line);
  const kept = linesOf(edit.before ?? "");
  for (const line of linesOf(edit.after)) if (!kept.has(line)) written.add(line);
}

function removedBy({ before, after }: Edit, written: Set<string>): string[] {
  const left = linesOf(after);
  return [...(before === undefined ? written : linesOf(before))].filter((line) => !left.has(line));
}

/** Without the lines that are only brackets, which any edit has. */
function linesOf(text: string): Set<string> {
  const lines = text.split("\n").map((line) => line.trim());
  return new Set(lines.filter((line) => /\w/.test(line)));
}

function burstsAmong(edits: Call[]): Detection["attempts"][] {
  const bursts: Detection["attempts"][] = [];
  let takenUpTo = -1;
  for (const [last, edit] of edits.entries()) {
    const start = last - MIN_EDITS + 1;
    const first = edits[start];
    if (!first || edit.at - first.at > WINDOW_MS) continue;
    if (start <= takenUpTo) bursts.at(-1)?.push(...edits.slice(takenUpTo + 1, last + 1));
    else bursts.push([first, ...edits.slice(start + 1, last + 1)]);
    takenUpTo = last;
  }
  return bursts;
}
