// Tells the failures that are no backtrack: those that were wanted, reported by the user, there before, routine or
// waited out. Some are told by what the agent or the user said. To add a language, add a row to each table of phrases.
import { causeLineOf, didNotCompile, showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { actionOf, hasRole } from "../../../shell/action.ts";
import { segmentsIn } from "../../../shell/segments.ts";
import { readable, showsFailure } from "../../../shell/signs.ts";
import { writesIn } from "../../../shell/writes.ts";
import { flatMap } from "../../../util/collections.ts";
import { isTestFile } from "../../claims/changes.ts";
import { lastPathPart } from "./aim.ts";
import { commandLineOf, isMilestone, mayChange } from "./command-line.ts";
import { type Detection, endOf, type ThreadView } from "./detection.ts";

const STASHES = /^git stash(?: push)?$/;
const CONFLICT = /^(?:CONFLICT \(|Automatic merge failed|(?:error: c|C)ould not apply )/m;
export const STARTS_OVER = /--abort\b|\breset --hard\b/;
const SCRATCH = /^(?:\/private)?\/tmp\//;
const PROSE = /\.(?:mdx?|txt|rst)$/i;

/** Said before a run that is meant to fail. */
const ANNOUNCES_FAILURE = [
  /\b(?:should|must|expect\w*(?: \w+){0,3} to) (?:fail|error|be (?:rejected|blocked|denied|refused)|exit (?:with )?(?:[1-9]|non-?zero))\b|\bexpect\w* (?:a )?(?:failures?|red)\b/,
  /\b(?:verify|confirm|see|watch|ensure|prove|sure)\w* (?:that )?(?:it|they|(?:the|these|this|our|my)(?: \w+){1,3}) (actually |really )?(?:fails?|catch(?:es)?|(?:is|are|goes|go) red)\b/,
  /\b(?:deliberately|intentionally|temporarily) (?:break|introduc|trigger|provok)|\bnegative (?:test|control|case)\b/,
  /\breproduce\b|\bfailing tests? first\b|\bred phase\b|\(red\)|\bmutation (?:check|test)/,
  /\btest\w* (?:the |an? )?(?:error|failure) (?:case|path|handling|message)/,
  /\b(?:test|check|verify|try)\w* (?:that |with )?(?:an? )?(?:bad|invalid|malformed) (?:input|argument|value)/,
  /\bbaseline (?:test )?run\b|\b(?:get|establish) a baseline\b|\bto (?:find|see) (?:all |the ){0,2}(?:call ?sites|what breaks)/,
  /失敗する(?:こと|の)を確認|失敗するはず|再現(?:し|させ)/,
  /(?:确认|验证)[^。\n]{0,12}失败|(?:应该|预期)会?失败|复现/,
  /실패(?:하는지|하는 것을|를) 확인|재현/,
];

/** Said on seeing a failure that was wanted. */
const WELCOMES_FAILURE = [
  /\b(?:fail\w*|red)\b[^.\n]{0,60}\b(?:as expected|as intended|for the right reason)|\bas expected\b[^.\n]{0,40}\bfail/,
  /\b(?:correctly|properly) (?:fail|reject|block|refus|errors\b)|\bexpected failures?\b|\bred (?:phase|state|confirmed)/,
  /^(?:good(?:[,.]| [—–-]) |(?:that|this)(?:'s| is) )?expected(?: errors)?(?: [—–-]|[.:,])|\berrors?\b[^.\n]{0,60}\b(?:exactly|just) as expected/,
  /\breproduce[sd]\b|\bexact repro|\bbug (?:is )?confirmed\b|\bconfirm(?:s|ed|ing) the bug\b/,
  /\bfail\w*[^.\n]{0,80}(?:n't|not) (?:been )?(?:implemented|exist) yet\b|\bas (?:it|they) should[.,]/,
  /\bRED\b/,
  /(?:期待|想定|予想)(?:通|どお)り[^。\n]{0,20}(?:失敗|エラー|落ち)|再現(?:でき|し)ました/,
  /(?:如|符合|按)预期[^。\n]{0,10}(?:失败|报错)|失败[^。\n]{0,6}符合预期|(?:已|成功)复现/,
  /예상대로[^.\n]{0,20}실패/,
];

/** Said of a failure that was there before the agent's work. */
const DISOWNS = [
  /\bpre-?existing\b|\b(?:un|not )related to (?:my|our|th\w+)\b|\bno new\b[^.\n]{0,20}\b(?:issues|errors|failures)/,
  /\bnot (?:caused by|from|introduced by) (?:my|our)\b|\b(?:already|also) fail\w* (?:before|on (?:main|master))\b/,
  /既存の(?:もの|問題|エラー|失敗)|変更と(?:は)?(?:無関係|関係(?:ない|ありません))/,
  /(?:修改|改动|更改)无关|(?:已有|原有|预先存在|之前就存在)的(?:问题|错误|失败)/,
  /기존 (?:문제|오류|에러)|변경과(?:는)? (?:무관|관련 없)/,
];

/** A prompt that asks for faults to be found, unlike one that asks for a review's comments to be dealt with. */
const ASKS_FOR_REVIEW = [
  /\b(?:do|run|perform|conduct) an? (?:[\w-]+ ){0,2}(?:review|audit)\b|\b(?:find|look for|hunt for) (?:\w+ )?bugs\b/,
  /(?:^|[.,] |\b(?:please|you) )(?:review|audit) (?:this|these|the|my|our|pr)\b/m,
  /レビューして/,
  /审查(?:一下|这)/,
  /리뷰해/,
];

/** A prompt that has both of these reports a red check. */
const NAMES_A_CHECK = [
  /\b(?:tests?|specs?|suite|\w*lint\w*|build|compil\w+|type ?(?:check\w*|errors?)|ci)\b/,
  /テスト|ビルド|コンパイル|型(?:エラー|チェック)/,
  /测试|构建|编译|类型(?:错误|检查)/,
  /테스트|빌드|컴파일/,
];
const NAMES_TROUBLE = [
  /\b(?:fail\w*|broken?|breaks?|crash\w*|fix|errors?|red|flaky|not pass\w*)\b/,
  /失敗|エラー|落ち|通らな/,
  /失败|报错|错误|不通过/,
  /실패|오류|에러/,
];

/** Whether the agent wanted this failure: it said so, or it had put its own changes aside to see how things were. */
export function wasWanted(call: Call, view: ThreadView): boolean {
  if (call.kind !== "shell" || call.outcome !== "failed") return false;
  // A check that could not even start is not the failure that was wanted.
  const couldNotStart = commandLineOf(call).checks.length > 0 && !isRed(call);
  return (
    (!couldNotStart && says(view.saidBefore(call), ANNOUNCES_FAILURE)) ||
    says(view.saidAfter(call), WELCOMES_FAILURE) ||
    (isRed(call) && (ranStashed(call, view) || wasReviewFinding(call, view)))
  );
}

/** Whether a failure only showed what the user had reported, or what a new test was written to show. */
export function wasStartingPoint(call: Call, next: Call, view: ThreadView): boolean {
  if (call.kind !== "shell") return false;
  const earlier = view.leadingUpTo(call);
  const fixed = flatMap([...view.between(call, next), next], codeWrittenBy);
  const hasWorked = [...earlier, call].some((other) => other.kind === "agent" || codeWrittenBy(other).length > 0);
  if (!hasWorked) return wasReported(call, view.askedFor(call), fixed);
  const written = [...earlier.slice(earlier.findLastIndex(isMilestone) + 1), call].flatMap(codeWrittenBy);
  const wroteOnlyTests = written.length > 0 && written.every(isTestFile);
  return isRed(call) && wroteOnlyTests && fixed.length > 0 && !fixed.some(isTestFile);
}

/** Whether the agent said that a check was red before its own work, and so left it. */
export function wasDisowned(call: Call, view: ThreadView): boolean {
  return isRed(call) && says(view.saidAfter(call), DISOWNS);
}

/** Whether a check that was red before the agent's work stayed red, or was only run again in part. */
export function wasLeftAsFound({ attempts, resolvedBy }: Detection, view: ThreadView): boolean {
  if (!wasDisowned(attempts[0], view)) return false;
  return !resolvedBy || ![...view.between(attempts[0], resolvedBy), resolvedBy].some(mayChange);
}

/** Whether git only stopped at conflicts, which were then settled. Nothing is redone unless it is started over. */
export function wasRoutineConflict(detection: Detection, view: ThreadView): boolean {
  const { attempts } = detection;
  if (!attempts.every(({ command, output }) => command?.includes("git ") && CONFLICT.test(output))) return false;
  const last = endOf(detection);
  return ![...view.between(attempts[0], last), last].some(({ command = "" }) => STARTS_OVER.test(command));
}

/** Whether one question was asked over and over, with nothing done in between but to wait. */
export function wasPolling(first: Call, last: Call, view: ThreadView): boolean {
  if (first.kind !== "shell" || first.outcome !== "failed" || last.kind !== "shell") return false;
  const { work, checks } = commandLineOf(first);
  if (checks.length > 0) return false;
  const asked = new Set(work.map(({ text }) => text));
  const later = [...view.between(first, last), last];
  const isRepeat = (call: Call): boolean =>
    call.kind === "shell" && commandLineOf(call).work.every(({ text }) => asked.has(text));
  return isRepeat(last) && later.some(waits) && later.every((call) => isRepeat(call) || !mayChange(call));
}

/** Whether a red check was only run again to read it, and nothing was done about it. */
export function wasOnlyRead(first: Call, last: Call, view: ThreadView): boolean {
  return isRed(first) && ![...view.between(first, last), last].some(mayChange);
}

/** Whether a command was one of several like it, sent together to see which of them work. */
export function wasPartOfSurvey(call: Call, view: ThreadView): boolean {
  const batch = [...view.leadingUpTo(call), ...view.following(call)].filter(({ cite }) => cite === call.cite);
  const isAlike = (other: Call): boolean => commandLineOf(other).shape === commandLineOf(call).shape;
  return call.kind === "shell" && batch.some((other) => other.outcome === "ok" && isAlike(other));
}

/** Whether a check that had not started or compiled now gets as far as being red. */
export function gotToRun(call: Call, rerun: Call): boolean {
  const ran = (check: Call): boolean => isRed(check) && !didNotCompile(check);
  return call.kind === "shell" && commandLineOf(call).checks.length > 0 && !ran(call) && ran(rerun);
}

/** Whether a check ran and found faults, as opposed to not starting. */
export function isRed(call: Call): boolean {
  if (call.kind !== "shell" || !commandLineOf(call).checks.some(({ status }) => status === "failed")) return false;
  return showsRed(call);
}

/** A review looks for what is wrong, so a check that is red before any of the code is changed has done its job. */
function wasReviewFinding(call: Call, view: ThreadView): boolean {
  if (!says(view.askedFor(call), ASKS_FOR_REVIEW) || didNotCompile(call)) return false;
  const written = [...view.leadingUpTo(call), call].flatMap(codeWrittenBy);
  return written.every((file) => isTestFile(file) || SCRATCH.test(file));
}

function ranStashed(call: Call, view: ThreadView): boolean {
  const previous = view.leadingUpTo(call).at(-1);
  const { work, suspects } = commandLineOf(call);
  const before = [
    ...(previous?.kind === "shell" ? commandLineOf(previous).work : []),
    ...work.slice(
      0,
      work.findIndex((segment) => suspects.includes(segment)),
    ),
  ];
  const stashing = before.map((segment) => actionOf(segment).name).findLast((name) => name.startsWith("git stash"));
  return STASHES.test(stashing ?? "");
}

function wasReported(call: Call, asked: string, fixed: string[]): boolean {
  const cause = causeLineOf(call);
  if (cause && asked.includes(cause)) return true;
  if (!says(asked, NAMES_TROUBLE)) return false;
  if (isRed(call)) return says(asked, NAMES_A_CHECK) && !mayChange(call);
  // A crash that is fixed in the project's code was not the agent's slip.
  return showsFailure(readable(call.output), "crash") && fixed.some((file) => call.output.includes(lastPathPart(file)));
}

function codeWrittenBy(call: Call): string[] {
  const byShell = writesIn(segmentsIn(call), ".").filter(({ byHand }) => byHand);
  const edits = call.outcome === "ok" ? (call.edits ?? []) : [];
  return [...edits, ...byShell].map(({ file }) => file).filter((file) => !PROSE.test(file));
}

function waits(call: Call): boolean {
  return call.kind === "poll" || segmentsIn(call).some((segment) => hasRole(segment, "sleep"));
}

/** Phrases are tried in lower case and as written, since a few depend on capitals (`RED`). */
function says(text: string, phrases: RegExp[]): boolean {
  if (text.trim() === "") return false;
  const lower = text.toLowerCase();
  return phrases.some((phrase) => phrase.test(lower) || phrase.test(text));
}
