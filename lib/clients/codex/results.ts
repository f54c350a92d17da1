// Gives a call the outcome that its output shows, and follows commands that run on in the background.
import * as z from "zod/mini";
import { addHuman, type CallResult, type Moment } from "../../session/builder.ts";
import type { Call, Outcome, Reason } from "../../session/model.ts";
import { maybe } from "../fields.ts";
import { shellResult } from "../reader.ts";
import { parseObject } from "../values.ts";
import { answersSchema, idSchema } from "./records.ts";
import { isOpen, type ReaderState, settle } from "./state.ts";

/** The exit code that the client gives a process that it ends when it quits. */
const KILLED = -1;

interface ToolOutput {
  output: string;
  exitCode?: number;
  /** The command is still running, under this id. */
  processId?: string;
}

const exitCode = maybe(z.number());
const jsonResultSchema = z.object({
  output: z.string(),
  exit_code: exitCode,
  session_id: idSchema,
  metadata: maybe(z.object({ exit_code: exitCode })),
});

const HEADER_START = /^(?:Command|Chunk ID|Exit code|Wall time): /;
const HEADER_END = /^Output:(?:\n|$)/m;

/** What the client says when a tool did not run to an end. The first row that matches the text's start decides. */
const TOOL_ERRORS: [RegExp, Outcome, Reason?][] = [
  [/^(?:Wall time: [\d.]+ seconds\n)?aborted(?: by user|$)/, "interrupted"],
  [/^(?:exec command |patch |[\w.]+ failed\b.*)?rejected by user/i, "refused"],
  [/^user (?:rejected|cancelled) MCP tool call/, "refused"],
  [/^(?:[\w ]+ )?blocked by \w+ hook/i, "blocked", "hook"],
  [/^(?:[\w.]+ failed\b|`).*(?:blocked by policy|policy forbids|` rejected: )/, "blocked", "rule"],
  [/^(?:[\w.]+ failed\b.*Rejected\(|patch rejected|approval policy is|This action was rejected)/s, "blocked", "mode"],
  [/^apply_patch verification failed: Failed to find/, "failed", "text-not-found"],
  [/^(?:apply_patch verification failed: Failed to read|unable to locate image)/, "failed", "file-not-found"],
  [/^(?:apply_patch verification failed: invalid|failed to parse function arg|unsupported )/i, "failed", "bad-input"],
  [/^(?:[\w.]+ (?:verification )?failed\b|failed (?:in sandbox|to )|execution error|tool call error)/, "failed"],
];
const TOOL_ERROR_CHARACTERS = 2000;
const QUOTED_REJECTION = ': CreateProcess { message: "Rejected(\\"';

export function readToolOutput(state: ReaderState, moment: Moment, call: Call, printed: ToolOutput): void {
  if (call.kind === "shell") {
    readRun(state, moment, call, printed);
    return;
  }
  const polled = call.kind === "poll" ? processOf(state, call) : undefined;
  if (polled) readRun(state, moment, polled, printed);
  const failed = call.kind !== "poll" && Boolean(printed.exitCode);
  settle(state, moment, call, { outcome: failed ? "failed" : "ok", output: printed.output });
  if (call.kind === "question") readAnswers(state, moment, call, printed.output);
  const child = call.kind === "agent" && parseObject(printed.output)?.agent_id;
  if (typeof child === "string") state.spawned.set(child, call);
}

/** The running command that a call looks at or types into. */
export function processOf({ processes }: ReaderState, poll: Call): Call | undefined {
  return processes.get(idSchema.parse(poll.input.session_id) ?? "");
}

/** Takes the next part of a command's output, which may be its last. */
export function readRun(state: ReaderState, moment: Moment, call: Call, printed: ToolOutput): void {
  const { exitCode, processId } = printed;
  if (!isOpen(call)) return;
  if (processId && exitCode === undefined) {
    call.background = true;
    state.processes.set(processId, call);
  }
  // A server that was stopped on purpose has neither failed nor passed.
  const stopped = exitCode !== 0 && (state.stopped.has(call) || exitCode === KILLED);
  if (call.background && (exitCode === undefined || stopped)) {
    call.output += state.limiter.output(printed.output, call.turn, true);
    return;
  }
  const output = call.output + printed.output;
  const exitUnknown = exitCode === undefined || undefined;
  settle(state, moment, call, shellResult(call, { output, exitedNonZero: Boolean(exitCode), exitCode, exitUnknown }));
}

/** Takes a result out of the JSON or the header lines that it comes in. Undefined for text that has neither. */
export function unwrap(text: string): ToolOutput | undefined {
  if (text.startsWith("{")) {
    const json = jsonResultSchema.safeParse(parseObject(text)).data;
    const exitCode = json?.exit_code ?? json?.metadata?.exit_code;
    if (!json || (exitCode === undefined && !json.session_id)) return undefined;
    return { output: json.output, exitCode, processId: json.session_id };
  }
  const end = HEADER_START.test(text) && HEADER_END.exec(text);
  if (!end) return undefined;
  const header = text.slice(0, end.index);
  const exit = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(header)?.[1];
  return {
    output: text.slice(end.index + end[0].length),
    exitCode: exit === undefined ? undefined : Number(exit),
    processId: /^Process running with session ID (\d+)$/m.exec(header)?.[1],
  };
}

export function toolErrorIn(output: string): CallResult | undefined {
  const start = output.slice(0, TOOL_ERROR_CHARACTERS);
  const row = TOOL_ERRORS.find(([pattern]) => pattern.test(start));
  return row && { outcome: row[1], reason: row[2], output: unquoted(output) };
}

function readAnswers({ builder, delegated }: ReaderState, moment: Moment, call: Call, output: string): void {
  const answers = delegated ? undefined : answersSchema.safeParse(parseObject(output)).data?.answers;
  for (const text of Object.values(answers ?? {}).flatMap((question) => question.answers)) {
    addHuman(builder, moment, { kind: "answer", text, callId: call.id });
  }
}

/** A rejection's reason comes inside two layers of quoting. */
function unquoted(output: string): string {
  const start = output.indexOf(QUOTED_REJECTION);
  if (start < 0) return output;
  const reason = output.slice(start + QUOTED_REJECTION.length).replace(/\\"\)" }$/, "");
  return `${output.slice(0, start)}:\n${reason.replace(/\\{1,8}([n"])/g, (_, mark) => (mark === "n" ? "\n" : mark))}`;
}
