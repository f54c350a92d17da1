import { hasRole, operandsOf } from "./action.ts";
import { type CheckResult, checkResults } from "./checks.ts";
import { BY_THE_SHELL, type Complaint, complaintsIn } from "./complaints.ts";
import { CMDLET } from "./programs.ts";
import { isLook, isPlumbing, isQuestion, workIn, writesFile } from "./roles.ts";
import { decidingSegments, echoedSuccess, memoizeByRun, type Run } from "./run.ts";
import { type Segment, segmentsOf } from "./segments.ts";
import { readable, showsFailure, showsPass } from "./signs.ts";

export type { Run } from "./run.ts";

/** `ls` exits with 2 for a missing file. Anything higher is a signal or a missing program. */
const MAX_ANSWER = 2;
const TIME_IS_UP = 124;
const PIPE_WAS_CLOSED = 141;

/** A program that gives up says so last. */
const LAST_WORDS_LENGTH = 400;
const GIVES_UP = /^([\w .-]{1,30}: )?([\w.]{1,30} ?)?(?:error|fatal|exception)(?:\[\w+\])?: |^failed to /im;
/** An output of no more characters than this is all message, and is read whole. */
const SHORT_OUTPUT = 600;
const INLINE_SCRIPT_CRASHED = /^ {2}File "<(?:stdin|string)>", line \d|^\[(?:eval|stdin)\]:\d/m;
const SOUNDS_FAILED = /\b(?:error|fatal|fail(?:ed|ure)?|cannot|could not|unable|invalid|denied|abort\w*)\b/i;
const STATUS = /\$\?|\$LASTEXITCODE/i;
const CLIENT_REMARK = /\nShell cwd was reset to .*$/;
/** A search that printed more lines than this found something, though one of its paths was wrong. */
const MAX_LINES_OF_COMPLAINT = 3;

/** What a finished shell run came to, judged by its exit status and by what it printed. */
export function judgeRun(run: Run): "ok" | "failed" | "probe" {
  if (!run.exitedNonZero && !run.output) return "ok";
  if (blamedSegments(run).length > 0) return "failed";
  if (!run.exitedNonZero || run.exitCode === PIPE_WAS_CLOSED) return "ok";
  return isAnswer(run) ? "probe" : "failed";
}

/**
 * The segments that the output shows to have failed, whatever the exit status of the whole line. Callers share the
 * result, so it must not be changed.
 */
export function blamedSegments(run: Run): Segment[] {
  return blamed(run, segmentsOf(run.command, run.dialect));
}

const blamed = memoizeByRun(blame);

function blame(run: Run, segments: Segment[]): Segment[] {
  const checks = checkResults(run);
  const failed = checks.filter(({ status }) => status === "failed");
  if (failed.length > 0) return failed.map(({ segment }) => segment);

  const deciding = decidingSegments(segments, run);
  const isCleared = (segment: Segment): boolean =>
    !run.exitedNonZero && deciding.has(segment) && !hasRole(segment, "carriesOn");
  // A wrapper can exit 0 over the failure of what it ran, and PowerShell over that of a cmdlet.
  const isBeyondDoubt = (segment: Segment): boolean =>
    isCleared(segment) && segment.wrappers.length === 0 && !(run.dialect === "powershell" && isWorkingCmdlet(segment));
  if (segments.every(isBeyondDoubt)) return [];

  const text = readable(run.output);
  const complaints = complaintsIn(segments, text);
  const faults = complaints.filter(
    (complaint) => !isBeyondDoubt(complaint.segment) && isFault(complaint, segments, run),
  );
  if (complaints.length > 0) return faults.map(({ segment }) => segment);
  const judged = new Set(checks.filter(({ presumed }) => !presumed).map(({ segment }) => segment));
  const suspects = workIn(segments).filter(
    (segment) => !isCleared(segment) && !judged.has(segment) && !isLook(segment),
  );
  const suspect = suspects.at(-1);
  if (!suspect || isQuestion(suspect)) return [];
  // Any part of `a && b` can have stopped it, and a bare "error: …" does not say which.
  if (run.exitedNonZero && suspects.filter((one) => deciding.has(one)).length > 1 && !isAnswer(run)) return [];
  // A status may be shown because it is the answer, so it takes words of failure as well.
  const showedFailure =
    hasStatusShown(suspect, segments) &&
    echoedSuccess(suspect, segments[segments.indexOf(suspect) + 1], text) === false;
  if (showedFailure && SOUNDS_FAILED.test(text.slice(-LAST_WORDS_LENGTH))) return [suspect];
  return (showedFailure || !isExcused(suspect)) && gaveUp(text, segments, checks) ? [suspect] : [];
}

function isWorkingCmdlet(segment: Segment): boolean {
  return CMDLET.test(segment.program) && !isLook(segment) && !isPlumbing(segment);
}

function isFault({ segment, kind }: Complaint, segments: Segment[], run: Run): boolean {
  if (kind === "no-program") return !segment.asked && segment.after !== "||" && !segment.args.includes("--version");
  if (kind === "usage") return isLook(segment) || !(isExcused(segment) || hasStatusShown(segment, segments));
  if (segment.program === "ls") return run.exitedNonZero && isPlainListing(segment, segments);
  if (hasRole(segment, "search")) {
    // A search of a file that is not there gives no answer.
    return (
      run.exitedNonZero && run.output.trim().split("\n", MAX_LINES_OF_COMPLAINT + 1).length <= MAX_LINES_OF_COMPLAINT
    );
  }
  return !isExcused(segment) && (run.exitedNonZero || kind === "error" || !isLook(segment));
}

/** `ls src` expects the folder. With several paths, `-d` or other commands around it, it asks which exist. */
function isPlainListing(ls: Segment, segments: Segment[]): boolean {
  const isAlone = segments.every((segment) => segment === ls || hasRole(segment, "cd"));
  return isAlone && operandsOf(ls).length === 1 && !ls.args.some((arg) => /^-[a-z]{0,4}d/.test(arg));
}

/** Its failure was provided for: it is a question, or `||` follows it. */
function isExcused(segment: Segment): boolean {
  return isQuestion(segment) || segment.after === "||";
}

/** As when a program's handling of bad input is tried out: `tool nonsense; echo $?`. */
function hasStatusShown(segment: Segment, segments: Segment[]): boolean {
  return STATUS.test(segments[segments.indexOf(segment) + 1]?.text ?? "");
}

function gaveUp(text: string, segments: Segment[], checks: CheckResult[]): boolean {
  // Where a file is shown that the line did not write, the errors may be that file's.
  const showsFile = (segment: Segment): boolean => isLook(segment) && segment.after !== "|";
  if (workIn(segments).some(showsFile) && !segments.some(writesFile)) return INLINE_SCRIPT_CRASHED.test(text);
  // Tests log the errors that they provoke.
  if (checks.length > 0) return showsFailure(text.slice(-LAST_WORDS_LENGTH), "task");
  if (showsPass(lastLineOf(text), "tests")) return false;
  const saysSo = GIVES_UP.test(text.length <= SHORT_OUTPUT ? text : lastLineOf(text));
  return saysSo || showsFailure(text, "crash", "compile", "task");
}

/** Whether a non-zero exit that nothing is blamed for was an answer. */
function isAnswer(run: Run): boolean {
  const segments = segmentsOf(run.command, run.dialect);
  const deciding = [...decidingSegments(segments, run)];
  const checks = checkResults(run);
  // A server that is still up when its time runs out has started.
  if (run.exitCode === TIME_IS_UP) return checks.length === 0 && deciding.some(hasTimeLimit);
  const questions = deciding.filter(isQuestion);
  if (questions.length === 0 || ((run.exitCode ?? 1) > MAX_ANSWER && questions.every(isLook))) return false;
  if (BY_THE_SHELL.test(lastLineOf(run.output)) && questions.every(isLook)) return false;

  const statusOf = new Map(checks.map(({ segment, status }) => [segment, status]));
  const others = deciding.filter(
    (segment) => !isQuestion(segment) && !isPlumbing(segment) && statusOf.get(segment) !== "passed",
  );
  if (others.length === 0) return true;
  // Real work in the same chain would have said why it failed.
  return !others.some((segment) => statusOf.has(segment)) && !SOUNDS_FAILED.test(run.output.slice(-LAST_WORDS_LENGTH));
}

function hasTimeLimit({ wrappers }: Segment): boolean {
  return wrappers.some((wrapper) => hasRole(wrapper, "timeLimit"));
}

function lastLineOf(text: string): string {
  return text.trimEnd().slice(-LAST_WORDS_LENGTH).replace(CLIENT_REMARK, "").trimEnd().split("\n").at(-1) ?? "";
}
