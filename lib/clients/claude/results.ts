// Tool results, the person's words that come with them, and the later news of calls that ran in the background.
import {
  addEvent,
  addHuman,
  advanceClock,
  type CallResult,
  type Moment,
  settleCall,
  warn,
} from "../../session/draft.ts";
import type { Call } from "../../session/model.ts";
import { shellResult } from "../shell-result.ts";
import { isObject, tagged, textOfContent } from "../values.ts";
import { judgeResult } from "./outcome.ts";
import type { Reading } from "./reading.ts";
import { type Block, type ResultDetails, resultDetailsSchema, type UserRecord } from "./records.ts";

const REFUSAL_LEAD = /^(?:The user doesn't want|Permission for this tool use)/;
const FEEDBACK_LEAD = /the user said:|following reason for the rejection:/i;

export function readResults(reading: Reading, moment: Moment, record: UserRecord, blocks: Block[]): void {
  const { draft } = reading;
  // A call that the process died in gets its result when the person resumes.
  advanceClock(draft, moment, record.toolCallEnded === "end_unknown" ? "waiting" : "working");
  const details = isObject(record.toolUseResult) ? resultDetailsSchema.parse(record.toolUseResult) : {};
  let callId: string | undefined;
  for (const block of blocks) {
    if (block.type === "text" && callId) addWords(reading, moment, callId, "feedback", block.text);
    if (block.type !== "tool_result") continue;
    callId = block.tool_use_id ?? "";
    const call = draft.calls.get(callId);
    if (call) readResult(reading, moment, call, block, record, details);
    else warn(draft, "Some tool results have no call in the transcript and were left out.");

    // What the person said is kept although the call's own line is lost.
    const refusal = block.is_error ? textOfContent(block.content) : "";
    const refused = call ? call.outcome === "refused" : record.userFeedback || REFUSAL_LEAD.test(refusal);
    if (refused) addWords(reading, moment, callId, "feedback", feedbackIn(record, refusal));
    for (const answer of Object.values(details.answers ?? {})) addWords(reading, moment, callId, "answer", answer);
  }
}

function readResult(
  reading: Reading,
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
    version: reading.version,
  });
  settle(reading, moment, call, result);

  if (result.outcome === "interrupted") noteInterrupt(reading, moment, call);
  if (result.outcome === "refused") reading.stoppedAt = call.cite;
  if (details.agentId && call.kind === "agent") reading.agentCalls.set(details.agentId, call);
  if (result.outcome === "unfinished" && !block.is_error) {
    call.background = true;
    reading.backgroundCalls.set(details.backgroundTaskId ?? details.agentId ?? call.id, call);
  }
  if (call.kind === "poll") readPoll(reading, moment, text, details);
}

function settle(reading: Reading, moment: Moment, call: Call, result: CallResult): void {
  result.output = reading.keeper.output(result.output, call.turn, result.outcome !== "ok");
  settleCall(reading.draft, moment, call, result);
}

function feedbackIn({ userFeedback, toolDenialKind, toolDenialByPerson }: UserRecord, refusal: string): string {
  if (userFeedback !== undefined) return userFeedback;
  // Early 2.0 clients record the person's words alone.
  if (!toolDenialKind && !toolDenialByPerson && !REFUSAL_LEAD.test(refusal)) return refusal;
  const lead = FEEDBACK_LEAD.exec(refusal);
  const words = lead ? refusal.slice(lead.index + lead[0].length) : "";
  return words.split("\n\nNote: The user's next message")[0] ?? "";
}

function addWords(reading: Reading, moment: Moment, callId: string, kind: "feedback" | "answer", words = ""): void {
  const text = words.trim();
  if (!text || /^(?:<system-reminder>|\[Request interrupted|Tool loaded\.$)/.test(text)) return;
  addHuman(reading.draft, moment, { kind, text, callId });
}

/** Records a person's Esc once, however many calls it stopped and whatever markers follow it or a refusal. */
export function noteInterrupt(reading: Reading, moment: Moment, call?: Call): void {
  const { session } = reading.draft;
  if (moment.agent) return;
  const turn = session.turns.at(-1);
  const cite = (turn?.steps.at(-1) ?? turn)?.cite;
  if (reading.stoppedAt === cite) return;
  reading.stoppedAt = cite;
  addEvent(reading.draft, moment, { kind: "interrupt", text: "", callId: call?.id });
}

function readPoll(reading: Reading, moment: Moment, text: string, details: ResultDetails): void {
  const call = reading.backgroundCalls.get(details.task?.task_id ?? details.shellId ?? "");
  const exitCode = details.task?.exitCode ?? details.exitCode;
  if (call?.kind !== "shell" || typeof exitCode !== "number") return;
  const output = details.task?.output ?? [tagged(text, "stdout"), tagged(text, "stderr")].join("\n").trim();
  settle(reading, moment, call, shellResult(call, { output, exitedNonZero: exitCode !== 0, exitCode }));
}

export function readTaskNotice(reading: Reading, moment: Moment, notice: string): void {
  const { draft, backgroundCalls } = reading;
  advanceClock(draft, moment, "working");
  const call =
    draft.calls.get(tagged(notice, "tool-use-id") ?? "") ?? backgroundCalls.get(tagged(notice, "task-id") ?? "");
  const summary = tagged(notice, "summary") ?? "";
  addEvent(draft, moment, { kind: "task-notice", text: summary, callId: call?.id });
  const status = tagged(notice, "status");
  if (call?.outcome !== "unfinished" || (status !== "completed" && status !== "failed")) return;
  const exitCode = /exit code (\d+)/.exec(summary)?.[1];
  settle(reading, moment, call, {
    outcome: status === "completed" ? "ok" : "failed",
    output: tagged(notice, "result") ?? summary,
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
  });
}
