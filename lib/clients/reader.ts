// What every client's reader does alike: bound the text that it keeps, judge a shell call, and report what it could
// not read.
import { type CallResult, type SessionBuilder, warn } from "../session/builder.ts";
import { unknownRecords } from "../session/coverage.ts";
import type { Call, Coverage, Session } from "../session/model.ts";
import { judgeRun, type Run } from "../shell/outcome.ts";
import { count } from "../util/format.ts";
import { redact } from "../util/redaction/redact.ts";
import { copyOf } from "../util/text.ts";
import type { ReadOptions } from "./client.ts";
import { isObject } from "./values.ts";

/** Tool inputs and outputs are kept whole until they add up to this many characters. */
const WHOLE_TEXT_BUDGET = 32_000_000;
const KEPT_OF_FAILURE = 2000;
const KEPT_OF_OTHER = 200;
const READ_PAST_CUT = 300;
/** Far deeper than any tool's input, and shallow enough to walk by recursion. */
const MAX_INPUT_DEPTH = 32;

/** Bounds the memory that a huge transcript takes. Judge an outcome on the whole text before it passes through. */
export interface TextLimiter {
  output(text: string, turn: number, failed: boolean): string;
  input(input: Record<string, unknown>, turn: number): Record<string, unknown>;
}

type ShellEnd = Pick<Run, "output" | "exitedNonZero" | "exitCode"> & Pick<Call, "exitUnknown">;

/** More kinds than any client has. Past this, a new kind is noise and counts as damage. */
const MAX_UNKNOWN_TYPES = 200;

export function textLimiter(builder: SessionBuilder, { wholeTurns = [] }: ReadOptions): TextLimiter {
  let kept = 0;

  function keep(text: string, turn: number, limit: number): string {
    kept += text.length;
    if (kept <= WHOLE_TEXT_BUDGET || text.length <= limit || wholeTurns.includes(turn)) return text;
    warn(
      builder,
      "This transcript is huge, so its later tool inputs and outputs were shortened once they were judged.",
    );
    // A cut could separate a secret from the name that marks it as one, so each end is redacted with some of what is left out.
    const head = redact(text.slice(0, limit / 2 + READ_PAST_CUT)).slice(0, limit / 2);
    const tail = redact(text.slice(-limit / 2 - READ_PAST_CUT)).slice(-limit / 2);
    return copyOf(`${head}\n[${count(text.length - limit, "character")} left out]\n${tail}`);
  }

  function keepValue(value: unknown, turn: number, depth: number): unknown {
    if (typeof value === "string") return keep(value, turn, KEPT_OF_OTHER);
    if (typeof value !== "object" || value === null) return value;
    if (depth > MAX_INPUT_DEPTH) return "[nested too deeply]";
    if (isObject(value)) return keepFields(value, turn, depth + 1);
    return Object.values(value).map((inner) => keepValue(inner, turn, depth + 1));
  }

  function keepFields(fields: Record<string, unknown>, turn: number, depth: number): Record<string, unknown> {
    for (const key in fields) {
      // Commands and paths are what calls are compared by.
      const isCompared = typeof fields[key] === "string" && /command|cmd|path/.test(key);
      if (!isCompared) fields[key] = keepValue(fields[key], turn, depth);
    }
    return fields;
  }

  return {
    output: (text, turn, failed) => keep(text, turn, failed ? KEPT_OF_FAILURE : KEPT_OF_OTHER),
    input: (input, turn) => keepFields(input, turn, 0),
  };
}

/** The result of a shell call that ran to its end. */
export function shellResult({ command = "", dialect }: Call, end: ShellEnd): CallResult {
  const { output, exitedNonZero, exitCode, exitUnknown } = end;
  const outcome = judgeRun({ command, dialect, output, exitedNonZero, exitCode, exitUnknown });
  return { outcome, output, exitCode, exitUnknown, hidden: outcome === "failed" && !exitedNonZero && !exitUnknown };
}

/** Counts a record whose type the reader does not know. One without a type is damaged. */
export function countUnknown(coverage: Coverage, type: unknown): void {
  const named = typeof type === "string" && /^[\w.:/-]{1,60}$/.test(type) && !(type in Object.prototype);
  if (named && (type in coverage.unknown || Object.keys(coverage.unknown).length < MAX_UNKNOWN_TYPES)) {
    coverage.unknown[type] = (coverage.unknown[type] ?? 0) + 1;
  } else coverage.damaged++;
}

/**
 * Whether too little was understood for the session to be called clean: most records are unknown or damaged, or some
 * are unknown and the model's replies, or all their results, may be among them.
 */
export function isMostlyUnread({ coverage, main }: Pick<Session, "coverage" | "main">): boolean {
  const unknown = unknownRecords(coverage);
  if (unknown + coverage.damaged > coverage.lines / 2) return true;
  const unanswered = main.calls.length > 1 && main.calls.every(({ outcome }) => outcome === "unfinished");
  return unknown > 0 && (main.steps.length === 0 || unanswered);
}

export function warnOfLostCall(builder: SessionBuilder): void {
  warn(builder, "Some tool results have no call in the transcript and were left out.");
}

export function warnOfLostSubagents(builder: SessionBuilder, howMany: number): void {
  if (howMany === 0) return;
  warn(builder, `${count(howMany, "subagent")} left no transcript here, so their calls and cost are not counted.`);
}

/** Adds the warnings that keep a gap in what was read from passing for a zero. */
export function warnOfGaps(session: Session): void {
  const { coverage, main, overhead } = session;
  if (main.steps.length > 0 && overhead.length === 0 && !main.steps.some(({ usage }) => usage)) {
    coverage.warnings.push("No usage is recorded for the model's replies, so their tokens and cost are not counted.");
  }
  if (!isMostlyUnread(session)) return;
  const cause =
    unknownRecords(coverage) >= coverage.damaged
      ? "is in records that afteraction does not know. The client may be newer: update afteraction"
      : "is damaged";
  coverage.warnings.unshift(`Much of this transcript ${cause}. Finding nothing here does not make it a clean session.`);
}
