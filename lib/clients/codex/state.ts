// What the reader of a Codex thread remembers from one record to the next.
import { type CallResult, type Moment, type SessionBuilder, settleCall } from "../../session/builder.ts";
import type { Call, Step, Turn, Usage } from "../../session/model.ts";
import type { TextLimiter } from "../reader.ts";
import type { ShellContext } from "./tools.ts";

/** A piece of JavaScript that calls tools, from its call until its last output. */
export interface Script {
  id: string;
  step: Step;
  source: string;
  /** The calls that its source shows, in that order. */
  planned: Call[];
  /** With those that only their items showed. */
  callCount: number;
  printed: string[];
}

export interface ReaderState extends ShellContext {
  builder: SessionBuilder;
  limiter: TextLimiter;
  threadId?: string;
  /** It is a subagent's or a reviewer's, so nothing in it was typed by a person. */
  delegated?: boolean;
  /** Within the copy of another thread's history that a file can open with. */
  inherited?: boolean;
  /** What that copy is read into. */
  copy?: ReaderState;
  /** Of the record being read. It counts on from one of a thread's files to the next. */
  ordinal?: number;
  /** The next `session_meta` opens a later file of the thread. */
  continues?: boolean;
  model?: string;
  /** Absent for the standard one. */
  serviceTier?: string;
  /** A model, and not the person, answers requests for approval. */
  autoReview?: boolean;
  /** The client writes an item for each command that ends, those in scripts included. */
  hasItems?: boolean;
  /** A task is `started` until it has its prompt. The oldest clients stay `idle`. */
  task: "idle" | "started" | "running";
  /** Within a review, where the client repeats the reviewer's prompt as if the person had typed it. */
  reviewing?: boolean;
  /** The response that is being read, until something shows that it has ended. */
  step?: Step;
  /** The step at which the person last interrupted. */
  aborted?: Step;
  /** The turns that no rollback has taken back. */
  liveTurns: { turn: Turn; ordinal?: number }[];
  usage: { early?: Usage; total?: string; responses: Set<string> };
  /** By call id, and by `cell <id>` once the client has named one that is still running. */
  scripts: Map<string, Script>;
  latestScript?: Script;
  /** Commands that outlived their call: by process id, and for those in scripts by command line. */
  processes: Map<string, Call>;
  processesByCommand: Map<string, Call>;
  /** Commands that the agent ended itself with Ctrl-C. */
  stopped: Set<Call>;
  /** The calls that started other threads, by thread id, and whether any may exist. */
  spawned: Map<string, Call>;
  mayHaveChildren?: boolean;
}

export function startState(builder: SessionBuilder, limiter: TextLimiter): ReaderState {
  return {
    builder,
    limiter,
    dialect: "bash",
    task: "idle",
    liveTurns: [],
    usage: { responses: new Set() },
    scripts: new Map(),
    processes: new Map(),
    processesByCommand: new Map(),
    stopped: new Set(),
    spawned: new Map(),
  };
}

export function isOpen({ outcome }: Call): boolean {
  return outcome === "unfinished";
}

/** Gives a call its result. Many are recorded twice, and the first stands. */
export function settle({ builder, limiter }: ReaderState, moment: Moment, call: Call, result: CallResult): void {
  if (!isOpen(call)) return;
  const output = limiter.output(result.output, call.turn, result.outcome !== "ok");
  settleCall(builder, moment, call, { ...result, output });
  if (result.outcome !== "failed" || !call.edits) return;
  // Of a patch's files, the one that the error names is what the attempt failed at.
  const firstLine = result.output.split("\n", 1)[0]?.slice(0, 1000) ?? "";
  call.file = call.edits.find(({ file }) => firstLine.includes(file))?.file ?? call.file;
}

/** The latest step of the thread, unless a new turn has begun since. */
export function latestStep({ builder }: ReaderState, { agent }: Moment): Step | undefined {
  return (agent ?? builder.session.turns.at(-1))?.steps.at(-1);
}
