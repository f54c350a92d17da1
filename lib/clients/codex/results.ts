// Gives a call the outcome that its printed result shows, and follows commands that run on in the background.
import { addHuman, type Moment } from "../../session/draft.ts";
import type { Call } from "../../session/model.ts";
import { shellResult } from "../shell-result.ts";
import { parseObject } from "../values.ts";
import type { Printed } from "./output.ts";
import { isOpen, type Reading, settle } from "./reading.ts";
import { answersSchema, idSchema } from "./records.ts";

/** The exit code that the client gives a process that it ends when it quits. */
const KILLED = -1;

export function readPrinted(reading: Reading, moment: Moment, call: Call, printed: Printed): void {
  if (call.kind === "shell") {
    readRun(reading, moment, call, printed);
    return;
  }
  const polled = call.kind === "poll" ? processOf(reading, call) : undefined;
  if (polled) readRun(reading, moment, polled, printed);
  const failed = call.kind !== "poll" && Boolean(printed.exitCode);
  settle(reading, moment, call, { outcome: failed ? "failed" : "ok", output: printed.output });
  if (call.kind === "question") readAnswers(reading, moment, call, printed.output);
  const child = call.kind === "agent" && parseObject(printed.output)?.agent_id;
  if (typeof child === "string") reading.spawned.set(child, call);
}

/** The running command that a call looks at or types into. */
export function processOf({ processes }: Reading, poll: Call): Call | undefined {
  return processes.get(idSchema.parse(poll.input.session_id) ?? "");
}

/** Takes the next part of a command's output, which may be its last. */
export function readRun(reading: Reading, moment: Moment, call: Call, printed: Printed): void {
  const { exitCode, processId } = printed;
  if (!isOpen(call)) return;
  if (processId && exitCode === undefined) {
    call.background = true;
    reading.processes.set(processId, call);
  }
  // A server that was stopped on purpose has neither failed nor passed.
  const stopped = exitCode !== 0 && (reading.stopped.has(call) || exitCode === KILLED);
  if (call.background && (exitCode === undefined || stopped)) {
    call.output += reading.keeper.output(printed.output, call.turn, true);
    return;
  }
  const output = call.output + printed.output;
  const exitUnknown = exitCode === undefined || undefined;
  settle(reading, moment, call, shellResult(call, { output, exitedNonZero: Boolean(exitCode), exitCode, exitUnknown }));
}

function readAnswers({ draft, delegated }: Reading, moment: Moment, call: Call, output: string): void {
  const answers = delegated ? undefined : answersSchema.safeParse(parseObject(output)).data?.answers;
  for (const text of Object.values(answers ?? {}).flatMap((question) => question.answers)) {
    addHuman(draft, moment, { kind: "answer", text, callId: call.id });
  }
}
