import { checkResults, checksOf } from "./checks.ts";
import { type Complaint, complaintsIn } from "./complaints.ts";
import { isLook, isPlumbing, isQuestion, workIn } from "./roles.ts";
import { decidingSegments, type Run } from "./run.ts";
import { type Segment, segmentsOf } from "./segments.ts";
import { readable, showsFailure } from "./signs.ts";

export type { Run } from "./run.ts";

/** `grep` and `ls` exit with 2 for a missing file. Anything higher is a signal or a missing program. */
const MAX_ANSWER = 2;
const KILLED_BY_CLOSED_PIPE = 141;
/** A program that gives up says so last. */
const LAST_WORDS_LENGTH = 400;
const LAST_WORDS = /^(?:[\w .-]{1,30}: )?(?:[\w.]{1,30} ?)?(?:error|fatal|exception)(?:\[\w+\])?: |^failed to /i;
const SOUNDS_FAILED = /\b(?:error|fatal|fail(?:ed|ure)?|cannot|could not|unable|invalid|denied|abort\w*)\b/i;
/** Cheap to look for, and in every complaint that an output with exit status 0 is searched for. */
const TROUBLE =
  /: |nknown |not recognized|husky|ignored by|^CONFLICT|^Traceback|^Node\.js v|^exit status|^\*\* \(|^Exception/m;

/** What a finished shell run came to, judged by its exit status and by what it printed. */
export function judgeRun(run: Run): "ok" | "failed" | "probe" {
  if (!run.exitedNonZero && !run.output) return "ok";
  if (blamedSegments(run).length > 0) return "failed";
  if (!run.exitedNonZero || run.exitCode === KILLED_BY_CLOSED_PIPE) return "ok";
  return isAnswer(run) ? "probe" : "failed";
}

/** The segments that the output shows to have failed, whatever the exit status of the whole line. */
export function blamedSegments(run: Run): Segment[] {
  const failedChecks = checkResults(run).filter(({ status }) => status === "failed");
  if (failedChecks.length > 0) return [...new Set(failedChecks.map(({ segment }) => segment))];
  const text = readable(run.output);
  if (!TROUBLE.test(text)) return [];
  const segments = segmentsOf(run.command, run.dialect);
  const deciding = decidingSegments(segments, run);
  // A wrapper can exit 0 over the failure of what it ran.
  const isCleared = (segment: Segment): boolean =>
    !run.exitedNonZero && deciding.has(segment) && segment.wrappers.length === 0;
  const complaints = complaintsIn(segments, text).filter(
    (complaint) => !isCleared(complaint.segment) && isFault(complaint, run),
  );
  if (complaints.length > 0) return [...new Set(complaints.map(({ segment }) => segment))];
  const programs = workIn(segments).filter((segment) => !isLook(segment) && checksOf(segment).length === 0);
  const suspect = programs.findLast((segment) => run.exitedNonZero || !deciding.has(segment));
  return suspect && !isExcused(suspect) && gaveUp(text, segments) ? [suspect] : [];
}

function isFault({ segment, kind }: Complaint, run: Run): boolean {
  if (kind === "usage") return !isExcused(segment) || isLook(segment);
  // A search of a file that is not there gives no answer, unlike `ls` of it.
  const isSearch = /^(?:[ef]?grep|rg|findstr)$/i.test(segment.program);
  if (isSearch) return run.exitedNonZero && run.exitCode !== 1;
  return !isExcused(segment) && (run.exitedNonZero || kind === "error" || !isLook(segment));
}

/** Its failure was provided for: it is a question, or `||` follows it. */
function isExcused(segment: Segment): boolean {
  return isQuestion(segment) || segment.after === "||";
}

function gaveUp(text: string, segments: Segment[]): boolean {
  const work = workIn(segments);
  // Where a file is shown that the line did not write, the errors may be that file's.
  const showsOldText = work.some(isLook) && !segments.some((segment) => segment.writesTo && !isPlumbing(segment));
  if (showsOldText) return false;
  const lastLine = text.trimEnd().slice(-LAST_WORDS_LENGTH).split("\n").at(-1) ?? "";
  return (
    LAST_WORDS.test(lastLine) ||
    (work.every((segment) => checksOf(segment).length === 0) && showsFailure(text, "crash", "compile", "task"))
  );
}

/** Whether a non-zero exit that nothing is blamed for came from a question. */
function isAnswer(run: Run): boolean {
  const segments = segmentsOf(run.command, run.dialect);
  const deciding = [...decidingSegments(segments, run)];
  const questions = deciding.filter(isQuestion);
  if (questions.length === 0) return false;
  if ((run.exitCode ?? 1) > MAX_ANSWER && questions.every(isLook)) return false;
  const passed = new Set(checkResults(run).flatMap(({ segment, status }) => (status === "passed" ? [segment] : [])));
  const others = deciding.filter((segment) => !isQuestion(segment) && !isPlumbing(segment) && !passed.has(segment));
  if (others.length === 0) return true;
  // Real work in the same chain would have said why it failed.
  return (
    others.every((segment) => checksOf(segment).length === 0) &&
    !SOUNDS_FAILED.test(run.output.slice(-LAST_WORDS_LENGTH))
  );
}
