// What a tool result means. `is_error` covers far more than failure, and misses some.
import type { CallResult } from "../../session/draft.ts";
import type { Call, Outcome, Reason } from "../../session/model.ts";
import { shellResult } from "../shell-result.ts";
import { isAtLeast } from "./reading.ts";
import type { ResultDetails, UserRecord } from "./records.ts";

export interface ToolResult {
  call: Call;
  text: string;
  isError: boolean;
  record: UserRecord;
  details: ResultDetails;
  version: string;
}

type Verdict = [Outcome, Reason?];

const ENDINGS = new Map<unknown, Outcome>([
  ["end_unknown", "unfinished"],
  ["stopped_during_run", "interrupted"],
  ["stopped_before_run", "cancelled"],
]);

/** Older clients say these things only in words. */
const STOPPED_IN_WORDS: [RegExp, ...Verdict][] = [
  [/^(?:Exit code \d+\n)?\[Request interrupted by user/, "interrupted"],
  [/^(?:The user doesn't want to proceed|Permission for this tool use was denied)/, "refused"],
  [/^The user doesn't want to take this action/, "cancelled"],
  [/^(?:Sibling tool call errored|Cancelled: parallel tool call)/, "cancelled"],
  [/^(?:PreToolUse:\S+ hook |\S+ operation blocked by hook|Hook PreToolUse)/, "blocked", "hook"],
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
const SHELL_TROUBLE = /^(?:Exit code|Command (?:timed out|failed|was)|spawn |Working directory |Shell |E[A-Z]{3,12}: )/;
/** Many servers answer with an error and do not flag it. */
const OPENS_WITH_ERROR = /^(?:### (?:Result\n)?)?Error(?::|\n| executing | calling )/;
const EXIT_LINE = /^Exit code (\d{1,10})\n?/;
const FIRST_WITH_EXIT_CODE = "2.0.30";

export function judgeResult(result: ToolResult): CallResult {
  const { call, isError, record, details } = result;
  const text = unwrapped(result.text);
  const stopped = isError ? (stoppedByFields(record) ?? stoppedByWords(result, text)) : undefined;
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

/** The result of a call of which nothing is known but its error's text. */
export function resultOfError(error: string): CallResult {
  const text = unwrapped(error);
  const [, outcome = "failed", reason = reasonInWords(text)] = STOPPED_IN_WORDS.find(([row]) => row.test(text)) ?? [];
  const exit = EXIT_LINE.exec(text);
  return { outcome, reason, output: text.slice(exit?.[0].length), exitCode: exit ? Number(exit[1]) : undefined };
}

function unwrapped(text: string): string {
  return text.replace(/^<tool_use_error>/, "").replace(/<\/tool_use_error>$/, "");
}

function stoppedByFields(record: UserRecord): Verdict | undefined {
  const ending = ENDINGS.get(record.toolCallEnded);
  if (ending) return [ending];
  const rejection = record.permissionDecision?.decision === "reject" ? record.permissionDecision : undefined;
  if (rejection?.source === "hook") return ["blocked", "hook"];
  if (rejection?.ruleSource) return ["blocked", "rule"];
  if (record.toolDenialByPerson || record.userFeedback) return ["refused"];
  if (rejection) return ["blocked", "mode"];
  return undefined;
}

function stoppedByWords({ call, text: raw, record, version }: ToolResult, text: string): Verdict | undefined {
  const row = STOPPED_IN_WORDS.find(([pattern]) => pattern.test(text));
  if (row) return [row[1], row[2]];
  if (record.toolDenialKind) return record.toolDenialKind === "user-rejected" ? ["refused"] : ["blocked", "rule"];
  if (call.kind !== "shell" || raw !== text || SHELL_TROUBLE.test(text)) return undefined;
  // Where a command that ran would have an exit code, one without never ran: the text is a hook's.
  if (isAtLeast(version, FIRST_WITH_EXIT_CODE)) return record.permissionDecision ? undefined : ["blocked", "hook"];
  return version.startsWith("2.0.") && isPlainSentence(text) ? ["refused"] : undefined;
}

/** Early 2.0 clients record a refusal as the person's words alone. No program's complaint looks like these. */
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
