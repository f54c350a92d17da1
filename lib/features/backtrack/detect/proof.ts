// Whether a try that is not marked as failed shows, by its own result, that the aim was achieved.
import { causeLineOf, errorMessageOf, namesCause } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { runOf } from "../../../session/query.ts";
import { actionOf, hasRole } from "../../../shell/action.ts";
import type { CheckResult } from "../../../shell/checks.ts";
import { isFilter, isLook } from "../../../shell/roles.ts";
import { decidingSegments, echoedSuccess } from "../../../shell/run.ts";
import { type Segment, segmentsIn } from "../../../shell/segments.ts";
import { readable, showsFailure, showsPass, showsRedCheck } from "../../../shell/signs.ts";
import { lastPathPart, type Pursuit } from "./aim.ts";
import { commandLineOf, hasFailed, mayChange, NO_SUCH_COMMAND } from "./command-line.ts";
import type { Detection, Doubt, ThreadView } from "./detection.ts";
import { isRed, STARTS_OVER } from "./intent.ts";

/** What a client writes in the place of an empty output, or after any. */
const CLIENT_REMARK = /^(?:\(.{0,30}no output\)|\[rerun: \w+\]|Shell cwd was reset to .*)$/gm;
const COMES_UP = /\b(?:listening|running|serving|started|ready) (?:on|at|in)\b|\bLocal: +http/i;
/** A search for this finds any complaint, and not only those of one file or kind. */
const ANY_ERROR = /(?:^|[|(])\^?(?:error|fail(?:ed)?|not ok):?(?:$|\\?[|)])/i;
const IS_DONE = /already exists|nothing to commit/i;
const MISSES_PATH = /no such file|not in the working tree|does not exist|did not match/i;
const ENDS_JOB = /^(?:p?kill|wait)$/;
const RAN_NO_TEST = /\b(?:0 pass(?:ed|ing)?|pass 0|no tests to run|no tests? (?:files )?found)\b/i;
const RAN_A_TEST = /\b[1-9]\d* pass|\bpass [1-9]|\.\.\. ok$|^ok\s(?!.*no tests)/m;
/** A service reports its errors in the answer, and the client that fetched it exits 0. */
const ANSWERS_ERROR = /\{\s*"error": ?["{].*$/;
/** Some programs exit 0 when all they have to say is that they will not serve. */
const TURNS_AWAY = /^(?:not (?:logged in|signed in|authenticated|authori[sz]ed)|unauthori[sz]ed|error:).*$/i;
const HEAD_LINES = 10;
/** A run that gives up says so within this many characters of its end. */
const LAST_WORDS_LENGTH = 600;

/** Nothing where the call's result shows the aim achieved. */
export function doubtAbout(
  call: Call,
  { fit, result, segment }: Pursuit,
  attempts: Detection["attempts"],
  view: ThreadView,
): Doubt | undefined {
  if (fit === "loose") return "other-aim";
  if (call.kind !== "shell") return undefined;
  if (call.outcome === "unfinished") return cameUp(call, view) ? undefined : "not-shown";
  const { work, checks } = commandLineOf(call);
  const pursued = segment ?? work.at(-1);
  // A line that starts a server and then stops it is about the server.
  const tried =
    pursued && ENDS_JOB.test(pursued.program) ? (work.findLast(({ background }) => background) ?? pursued) : pursued;
  if (!tried) return undefined;
  const failed = attempts.at(-1) ?? attempts[0];
  const text = readable(call.output).replace(CLIENT_REMARK, "").trim();
  const check = checks.find((one) => one.segment === tried);
  const doubt = doubtAboutRun(call, { tried, check, text }, result, attempts);
  return doubt ?? (check && asksLess(check, call, failed, view) ? "asks-less" : undefined);
}

function doubtAboutRun(
  call: Call,
  { tried, check, text }: { tried: Segment; check?: CheckResult; text: string },
  result: Pursuit["result"],
  attempts: Detection["attempts"],
): Doubt | undefined {
  const failed = attempts.at(-1) ?? attempts[0];
  if (check?.kind === "tests" && RAN_NO_TEST.test(text) && !RAN_A_TEST.test(text)) return "not-shown";
  if (fellBack(tried, call, text)) return isLook(tried) ? "not-shown" : "still-fails";
  // Given a wrong path, many viewers print nothing and exit 0.
  if (isLook(tried)) {
    return MISSES_PATH.test(failed.output) && (!text || hidesEmptyLook(tried, call, failed)) ? "not-shown" : undefined;
  }
  if (!check && (ANSWERS_ERROR.test(text.slice(-LAST_WORDS_LENGTH)) || TURNS_AWAY.test(text))) return "not-shown";
  if (exitedZero(tried, call, text)) return undefined;
  if (check?.status === "passed" && showsPass(text, check.kind)) return undefined;
  if (showsAgain(failed, call, text)) return "still-fails";
  if (tried.background) return COMES_UP.test(text) ? undefined : "not-shown";
  if (!check && result === "achieved")
    return text || wouldShowFailure(tried, call, text, attempts) ? undefined : "not-shown";
  return wouldShowFailure(tried, call, text, attempts) ? undefined : "not-shown";
}

/** Git is given the missing path again from the same place, and what was printed may all be another command's. */
function hidesEmptyLook({ program, args }: Segment, call: Call, failed: Call): boolean {
  if (program !== "git" || commandLineOf(call).work.length === 1 || placeOf(call) !== placeOf(failed)) return false;
  return !mayChange(call) && args.some((arg) => causeLineOf(failed).includes(`'${arg}'`));
}

/** After its last failure, an aim may have been reached unseen: by an edit that was never checked, or by starting over. */
export function doubtAboutLeaving(attempts: Detection["attempts"], view: ThreadView): Doubt | undefined {
  const last = attempts.at(-1) ?? attempts[0];
  if (last.kind !== "shell") return undefined;
  // An earlier attempt may have got through before it broke off.
  if (IS_DONE.test(last.output) && !IS_DONE.test(attempts[0].output)) return "not-shown";
  const answers = ({ kind, outcome, file, command = "" }: Call): boolean =>
    outcome === "ok" &&
    (kind === "edit" ? !!file && last.output.includes(lastPathPart(file)) : STARTS_OVER.test(command));
  return view.following(last).some(answers) ? "not-shown" : undefined;
}

/** Whether a server that was sent to the background was seen to be up, however it ended later. */
export function cameUp(call: Call, view: ThreadView): boolean {
  if (!call.background) return false;
  const isMeanwhile = ({ order }: Call): boolean => call.outcome === "unfinished" || order < call.endOrder;
  const latest = view.following(call).findLast((later) => later.kind === "poll" && isMeanwhile(later));
  const text = readable(latest?.output ?? "");
  return commandLineOf(call).checks.length === 0 && COMES_UP.test(text) && !showsFailure(text, "task", "crash");
}

function exitedZero(tried: Segment, call: Call, text: string): boolean {
  const segments = segmentsIn(call);
  // A line that failed further on had got past it.
  if (hasFailed(call) && tried.after === "&&") return true;
  if (echoedSuccess(tried, segments[segments.indexOf(tried) + 1], text)) return true;
  return call.outcome === "ok" && decidingSegments(segments, runOf(call)).has(tried);
}

/** Whether what follows `||` was printed. */
function fellBack(tried: Segment, call: Call, text: string): boolean {
  const segments = segmentsIn(call);
  const next = segments[segments.indexOf(tried) + 1];
  if (tried.after !== "||" || !next || !hasRole(next, "echo")) return false;
  const message = next.args.join(" ").split("$")[0]?.trim() ?? "";
  return message !== "" && text.includes(message);
}

function showsAgain(failed: Call, call: Call, text: string): boolean {
  if (hasFailed(call)) return false;
  if (namesCause(failed) && causeLineOf(call) === causeLineOf(failed)) return true;
  const end = text.slice(-LAST_WORDS_LENGTH);
  return showsFailure(end, "task", "crash") || showsRedCheck(end);
}

/** With nothing changed, a check that passes once it is narrowed or given less has not been put right. */
function asksLess(check: CheckResult, call: Call, failed: Call, view: ThreadView): boolean {
  const { segment, kind, name, narrowed } = check;
  if (failed.kind !== "shell" || placeOf(failed) !== placeOf(call)) return false;
  if (isOtherPartOfTask(check, failed)) return true;
  const before = commandLineOf(failed).checks.find((check) => check.kind === kind && check.status === "failed");
  if (!before || [...view.between(failed, call), call].some(mayChange)) return false;
  const wordsOf = ({ args, env }: Segment): string[] => [...env, ...args];
  const [was, is] = [wordsOf(before.segment), wordsOf(segment)];
  const dropped = name === before.name ? was.filter((word) => !is.includes(word)) : [];
  if (isRed(failed)) return dropped.some((word) => /^-|=/.test(word)) || (narrowed && !before.narrowed);
  // To drop what the error objects to is the fix.
  const wasRefused = dropped.some((word) => errorMessageOf(failed).includes(word.replace(/^-+|=.*/g, "")));
  return dropped.length > 0 && !wasRefused && is.every((word) => was.includes(word));
}

/** Whether a catch-all task had started and failed, and this is only one of its checks and not one seen to fail. */
function isOtherPartOfTask({ presumed, segment, kind }: CheckResult, failed: Call): boolean {
  const { checks } = commandLineOf(failed);
  const task = checks.find((check) => check.presumed);
  if (checks.some((check) => check.kind === kind && check.status === "failed")) return false;
  if (!task || presumed || actionOf(task.segment).verb === actionOf(segment).verb) return false;
  return !NO_SUCH_COMMAND.test(causeLineOf(failed));
}

/** Where a line goes before its work. */
function placeOf(call: Call): string | undefined {
  return segmentsIn(call).find((segment) => hasRole(segment, "cd"))?.text;
}

/** Whether a failure would have come through the redirections and filters behind a command. */
function wouldShowFailure(tried: Segment, call: Call, text: string, attempts: Call[]): boolean {
  const segments = segmentsIn(call);
  const showsItsLog = segments.some((other) => isLook(other) && other.args.includes(tried.writesTo ?? ""));
  if ((tried.writesTo && !showsItsLog) || /2> ?\/dev\/null/.test(tried.text)) return false;
  const later = segments.slice(segments.indexOf(tried) + 1);
  const end = later.findIndex((other) => !isFilter(other));
  return later.slice(0, end < 0 ? undefined : end).every((filter) => {
    if (filter.program === "head") return text.split("\n").length < linesKeptBy(filter);
    if (!hasRole(filter, "search")) return filter.program !== "wc";
    const isInverted = filter.args.some((arg) => /^-[a-zA-Z]*v/.test(arg));
    const showedItBefore = attempts.some((attempt) => segmentsIn(attempt).some(({ text }) => text === filter.text));
    return isInverted || showedItBefore || actionOf(filter).operands.some((pattern) => ANY_ERROR.test(pattern));
  });
}

function linesKeptBy({ args }: Segment): number {
  return Number(/\d+/.exec(args.join(" "))?.[0] ?? HEAD_LINES);
}
