// Tool results, the person's words that come with them, and the later notices of calls that ran in the background.
// `is_error` covers far more than failure and misses some, so each result is judged by its fields and its text.

import {
  addEvent,
  addHuman,
  advanceClock,
  type CallResult,
  findCall,
  type Moment,
  settleCall,
} from "../../session/builder.ts";
import type { Call, Outcome, Reason } from "../../session/model.ts";
import { shellResult, warnOfLostCall } from "../reader.ts";
import { REFUSED_BY_PERSON, UNANSWERED, wordsInRefusal } from "../refusals.ts";
import { isObject, tagged, textOfContent } from "../values.ts";
import { personsWords } from "../wrappers.ts";
import { type Block, type ResultDetails, resultDetailsSchema, type UserRecord } from "./records.ts";
import { isAtLeast, type ReaderState } from "./state.ts";

const REFUSAL_LEAD = /^(?:The user doesn't want|Permission for this tool use)/;
const FEEDBACK_LEAD = /the user said:|following reason for the rejection:/i;
/** The client's words for a person who would rather talk than answer. It lists the answers that were given until then. */
const CLARIFY_LEAD = "The user wants to clarify these questions";
const ANSWER_SO_FAR = /(?<=^ {2}(?:Answer|User notes): ).+/gm;

interface ToolResult {
  call: Call;
  text: string;
  isError: boolean;
  record: UserRecord;
  details: ResultDetails;
  version: string;
}

type Stop = [Outcome, Reason?];

const ENDINGS = new Map<unknown, Outcome>([
  ["end_unknown", "unfinished"],
  ["stopped_during_run", "interrupted"],
  ["stopped_before_run", "cancelled"],
]);

/** Older clients say these things only in words. */
const STOPPED_IN_WORDS: [RegExp, ...Stop][] = [
  [/^(?:Exit code \d+\n)?\[Request interrupted by user/, "interrupted"],
  [/^(?:The user doesn't want to proceed|Permission for this tool use was denied)/, "refused"],
  [/^The user doesn't want to take this action/, "cancelled"],
  [/^(?:Sibling tool call errored|Cancelled: parallel tool call)/, "cancelled"],
  [/^(?:PreToolUse:\S+ hook |\S+ operation blocked by hook|Hook PreToolUse)/, "blocked", "hook"],
  [REFUSED_BY_PERSON, "refused"],
  [UNANSWERED, "blocked", "mode"],
  [/^(?:Permission (?:to use|for this)|File is in a directory that is denied|Blocked: )/, "blocked", "rule"],
  [/^[^\n]{0,300} was blocked\. For security/, "blocked", "rule"],
  [
    /^(?:Claude requested permissions|This (?:Bash )?command (?:requires approval|contains multiple))/,
    "blocked",
    "mode",
  ],
];

const REASON_OF_REFUSAL = new Map<unknown, Reason>([
  ["not_read", "not-read"],
  ["text_not_found", "text-not-found"],
  ["text_repeated", "text-repeated"],
  ["no_change", "no-change"],
  ["file_not_found", "file-not-found"],
]);

const REASON_IN_WORDS: [RegExp, Reason][] = [
  [/^File has not been read yet/, "not-read"],
  [/^File has been (?:unexpectedly )?modified/, "changed-since-read"],
  [/^String to replace not found/, "text-not-found"],
  [/^Found \d+ matches of the string/, "text-repeated"],
  [/^No changes to make/, "no-change"],
  [/^(?:(?:File|Path|Directory) does not exist|ENOENT|EISDIR)/, "file-not-found"],
  [/^(?:InputValidationError|Error: No such tool)/, "bad-input"],
];

/** What the client itself says of a command that ran, or that it could not start. */
const SHELL_ERROR = /^(?:Exit code|Command (?:timed out|failed|was)|spawn |Working directory |Shell |E[A-Z]{3,12}: )/;
/** Many servers answer with an error and do not flag it. */
const OPENS_WITH_ERROR = /^(?:### (?:Result\n)?)?Error(?::|\n| executing | calling )/;
const EXIT_LINE = /^Exit code (\d{1,10})\n?/;
const FIRST_WITH_EXIT_CODE = "2.0.30";

const OVERWROTE = /^(?:The file .{1,4096} has been updated|(?:Updated|Inserted|Deleted) cell)/;

export function readResults(state: ReaderState, moment: Moment, record: UserRecord, blocks: Block[]): void {
  const { builder } = state;
  // A call that the process died in gets its result when the person resumes.
  advanceClock(builder, moment, record.toolCallEnded === "end_unknown" ? "waiting" : "working");
  const details = isObject(record.toolUseResult) ? resultDetailsSchema.parse(record.toolUseResult) : {};
  let callId: string | undefined;
  for (const block of blocks) {
    if (block.type === "text" && callId) addWords(state, moment, callId, "feedback", block.text);
    if (block.type !== "tool_result") continue;
    const call = findCall(builder, block.tool_use_id);
    callId = call?.id ?? block.tool_use_id ?? "";
    if (call) readResult(state, moment, call, block, record, details);
    else warnOfLostCall(builder);

    // What the person said is kept although the call's own line is lost.
    const refusal = block.is_error ? textOfContent(block.content) : "";
    const refused = call ? call.outcome === "refused" : record.userFeedback || REFUSAL_LEAD.test(refusal);
    const feedback = refused ? feedbackIn(record, unwrapped(refusal)).trim() : "";
    const wantsToTalk = feedback.startsWith(CLARIFY_LEAD);
    if (!wantsToTalk) addWords(state, moment, callId, "feedback", feedback);
    const answers = wantsToTalk ? (feedback.match(ANSWER_SO_FAR) ?? []) : Object.values(details.answers ?? {});
    for (const answer of answers) addWords(state, moment, callId, "answer", answer);
  }
}

/** Records a person's Esc once, however many calls it stopped and whatever markers follow it or a refusal. */
export function noteInterrupt(state: ReaderState, moment: Moment, call?: Call): void {
  const { session } = state.builder;
  if (moment.agent) return;
  const turn = session.turns.at(-1);
  const cite = (turn?.steps.at(-1) ?? turn)?.cite;
  if (state.stoppedAt === cite) return;
  state.stoppedAt = cite;
  addEvent(state.builder, moment, { kind: "interrupt", text: "", callId: call?.id });
}

export function readTaskNotice(state: ReaderState, moment: Moment, notice: string): void {
  const { builder, backgroundCalls } = state;
  advanceClock(builder, moment, "working");
  const call = findCall(builder, tagged(notice, "tool-use-id")) ?? backgroundCalls.get(tagged(notice, "task-id") ?? "");
  const summary = tagged(notice, "summary") ?? "";
  addEvent(builder, moment, { kind: "task-notice", text: summary, callId: call?.id });
  const status = tagged(notice, "status");
  if (call?.outcome !== "unfinished" || (status !== "completed" && status !== "failed")) return;
  const exitCode = /exit code (\d+)/.exec(summary)?.[1];
  settle(state, moment, call, {
    outcome: status === "completed" ? "ok" : "failed",
    output: tagged(notice, "result") ?? summary,
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
  });
}

/** The result of a call of which nothing is known but its error's text. */
export function resultOfError(error: string): CallResult {
  const text = unwrapped(error);
  const [, outcome = "failed", reason = reasonInWords(text)] = STOPPED_IN_WORDS.find(([row]) => row.test(text)) ?? [];
  const exit = EXIT_LINE.exec(text);
  return { outcome, reason, output: text.slice(exit?.[0].length), exitCode: exit ? Number(exit[1]) : undefined };
}

function readResult(
  state: ReaderState,
  moment: Moment,
  call: Call,
  block: Block,
  record: UserRecord,
  details: ResultDetails,
): void {
  const text = textOfContent(block.content);
  const result = judgeResult({
    call,
    text,
    isError: block.is_error === true,
    record,
    details,
    version: state.version,
  });
  settle(state, moment, call, result);

  const [edit] = call.edits ?? [];
  if (edit && edit.before === undefined && call.tool !== "Edit" && OVERWROTE.test(text)) {
    edit.overwrote = state.limiter.output(details.originalFile ?? "", call.turn, false);
  }
  if (result.outcome === "interrupted") noteInterrupt(state, moment, call);
  if (result.outcome === "refused") state.stoppedAt = call.cite;
  if (details.agentId && call.kind === "agent") state.agentCalls.set(details.agentId, call);
  if (result.outcome === "unfinished" && !block.is_error) {
    call.background = true;
    state.backgroundCalls.set(details.backgroundTaskId ?? details.agentId ?? call.id, call);
  }
  if (call.kind === "poll") readPoll(state, moment, text, details);
}

function settle(state: ReaderState, moment: Moment, call: Call, result: CallResult): void {
  result.output = state.limiter.output(result.output, call.turn, result.outcome !== "ok");
  settleCall(state.builder, moment, call, result);
}

function feedbackIn({ userFeedback, toolDenialByPerson }: UserRecord, refusal: string): string {
  if (userFeedback !== undefined) return userFeedback;
  // Early 2.0 clients record the person's words alone, and so can a host.
  if (!toolDenialByPerson && !REFUSAL_LEAD.test(refusal)) return wordsInRefusal(refusal);
  const lead = FEEDBACK_LEAD.exec(refusal);
  const words = lead ? refusal.slice(lead.index + lead[0].length) : "";
  return words.split("\n\nNote: The user's next message")[0] ?? "";
}

function addWords(state: ReaderState, moment: Moment, callId: string, kind: "feedback" | "answer", words = ""): void {
  const text = personsWords(words);
  if (!text || /^(?:<system-reminder>|\[Request interrupted|Tool loaded\.$)/.test(text)) return;
  addHuman(state.builder, moment, { kind, text, callId });
}

function readPoll(state: ReaderState, moment: Moment, text: string, details: ResultDetails): void {
  const call = state.backgroundCalls.get(details.task?.task_id ?? details.shellId ?? "");
  const exitCode = details.task?.exitCode ?? details.exitCode;
  if (call?.kind !== "shell" || typeof exitCode !== "number") return;
  const output = details.task?.output ?? [tagged(text, "stdout"), tagged(text, "stderr")].join("\n").trim();
  settle(state, moment, call, shellResult(call, { output, exitedNonZero: exitCode !== 0, exitCode }));
}

function judgeResult(result: ToolResult): CallResult {
  const { call, isError, record, details } = result;
  const text = unwrapped(result.text);
  const stopped = isError ? (stoppedByFields(record, text) ?? stoppedByWords(result, text)) : undefined;
  if (stopped) return { outcome: stopped[0], reason: stopped[1], output: text };
  if (details.interrupted && !isError) return { outcome: "interrupted", output: text };
  if (details.backgroundTaskId || details.status === "async_launched") return { outcome: "unfinished", output: text };
  if (call.kind === "other" && !isError && OPENS_WITH_ERROR.test(text))
    return { outcome: "failed", hidden: true, output: text };
  const reason = isError ? reasonOf(record, text) : undefined;
  if (call.kind !== "shell" || reason === "bad-input")
    return { outcome: isError ? "failed" : "ok", reason, output: text };

  const exit = isError ? EXIT_LINE.exec(text) : null;
  const exitCode = exit ? Number(exit[1]) : undefined;
  const run = shellResult(call, { output: text.slice(exit?.[0].length), exitedNonZero: isError, exitCode });
  if (details.hiddenRunFailure) return { ...run, outcome: "failed", hidden: true };
  const answered = details.exitMeaning ?? details.returnCodeInterpretation;
  return answered && run.outcome === "ok" ? { ...run, outcome: "probe" } : run;
}

function unwrapped(text: string): string {
  return text.replace(/^<tool_use_error>/, "").replace(/<\/tool_use_error>$/, "");
}

function stoppedByFields(record: UserRecord, text: string): Stop | undefined {
  const ending = ENDINGS.get(record.toolCallEnded);
  if (ending) return [ending];
  const rejection = record.permissionDecision?.decision === "reject" ? record.permissionDecision : undefined;
  if (rejection?.source === "hook") return ["blocked", "hook"];
  // A rule that only asks is named too when a person then says no.
  if ((rejection?.ruleSource || rejection?.reasonType === "rule") && !record.holdsPersonsWords)
    return ["blocked", "rule"];
  if (record.toolDenialByPerson || record.userFeedback) return ["refused"];
  // A host's permission tool answered for the person.
  if (rejection?.source?.startsWith("user_") && !UNANSWERED.test(text)) return ["refused"];
  if (rejection) return ["blocked", "mode"];
  return undefined;
}

function stoppedByWords({ call, text: raw, record, version }: ToolResult, text: string): Stop | undefined {
  const row = STOPPED_IN_WORDS.find(([pattern]) => pattern.test(text));
  if (row) return [row[1], row[2]];
  if (record.toolDenialKind) return record.toolDenialKind === "user-rejected" ? ["refused"] : ["blocked", "rule"];
  if (call.kind !== "shell" || raw !== text || SHELL_ERROR.test(text)) return undefined;
  // Where a command that ran would have an exit code, one without never ran: the text is a hook's.
  if (isAtLeast(version, FIRST_WITH_EXIT_CODE)) return record.permissionDecision ? undefined : ["blocked", "hook"];
  return version.startsWith("2.0.") && isPlainSentence(text) ? ["refused"] : undefined;
}

/** Early 2.0 clients record a refusal as the person's words alone. No program's error message looks like these. */
function isPlainSentence(text: string): boolean {
  return (
    /^[A-Za-z']+,? [A-Za-z']+,? \S/.test(text) &&
    !/\n|: |error|fail|not found|no such|cannot|can't|could not|couldn't|unable|invalid|unknown|denied/i.test(text)
  );
}

function reasonOf(record: UserRecord, text: string): Reason | undefined {
  if (record.toolInputInvalid || record.toolCallEnded === "target_unavailable") return "bad-input";
  return REASON_OF_REFUSAL.get(record.toolResultFileRefusal?.reason) ?? reasonInWords(text);
}

function reasonInWords(text: string): Reason | undefined {
  return REASON_IN_WORDS.find(([pattern]) => pattern.test(text))?.[1];
}
