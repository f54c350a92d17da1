// The one model that every client's transcript is read into. Times are Unix milliseconds.
// Text in it is raw and untrusted: it is cleaned and redacted on the way out, by `lib/util/text.ts`.
import type { Learnt } from "../shell/run.ts";

export const OUTCOMES = [
  "ok",
  "failed",
  "probe",
  "refused",
  "blocked",
  "interrupted",
  "cancelled",
  "unfinished",
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What a tool does, whatever its vendor calls it. `poll` looks at a background task; `notes` is a to-do list. */
export type ToolKind =
  "shell" | "read" | "edit" | "search" | "web" | "agent" | "skill" | "plan" | "question" | "poll" | "notes" | "other";

/** Why a call failed or what blocked it, where the client's answer says so. */
export type Reason =
  | "not-read"
  | "changed-since-read"
  | "text-not-found"
  | "text-repeated"
  | "no-change"
  | "file-not-found"
  | "bad-input"
  | "hook"
  | "rule"
  | "mode";

/** Where something stands in a session. */
export interface Placed {
  /** `#7`, `#7.3` or `#7.3/AGENT.5`. */
  cite: string;
  turn: number;
  /** Absent in the main thread. */
  agentId?: string;
  at: number;
  /** Rises in file order within a thread. Timestamps can step backwards, so sort by this. */
  order: number;
  /** Of the record it came from. */
  uuid: string;
}

/** One change to one file. A whole-file write has no `before`. */
export interface Edit {
  file: string;
  before?: string;
  after: string;
  /** Set where a whole-file write replaced a file: its text, or nothing of it if the record has none. */
  overwrote?: string;
}

export interface Call extends Placed {
  id: string;
  /** The vendor's name for the tool, for display. Decide by `kind`. */
  tool: string;
  kind: ToolKind;
  /** What the call is about: its command, file, pattern, address, skill or task. */
  subject: string;
  /** As the model gave it, for display and quoting. Its shape is the vendor's. */
  input: Record<string, unknown>;
  command?: string;
  /** The project's own checks that its command runs. */
  learnt?: Learnt;
  /** A command line that it starts in order to watch it. Its outcome is not that command's. */
  watched?: string;
  dialect?: "bash" | "powershell";
  /** The model's own words for what the call is for. */
  description?: string;
  file?: string;
  edits?: Edit[];
  cwd?: string;
  /** The git branch that the client recorded beside it. */
  branch?: string;
  outcome: Outcome;
  reason?: Reason;
  output: string;
  exitCode?: number;
  /** It failed although the client did not flag it, as behind a pipe. */
  hidden?: boolean;
  /** Its exit status was not recorded, so its outcome rests on what it printed. */
  exitUnknown?: boolean;
  /** It ran on while the agent did other things, so its outcome came later or never. */
  background?: boolean;
  /** How long the client lets it run, where the call sets that. */
  timeLimitMs?: number;
  /** When its outcome became known, and that moment's `order`. */
  endedAt: number;
  endOrder: number;
  /** A call to afteraction itself, which is neither work nor a finding. */
  own?: boolean;
}

/** `input` excludes cached tokens; `cacheWrite1h` is the part of `cacheWrite` kept for an hour. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWrite1h: number;
}

export interface Usage extends Tokens {
  model: string;
  at: number;
  /** The total of many responses, so its size says nothing of any one prompt's price tier. */
  summed?: boolean;
  /** These four change the price, and are absent at their standard value. */
  fast?: boolean;
  /** Where inference was pinned, such as `us`. */
  geography?: string;
  /** Such as `priority`, `flex` or `batch`. */
  serviceTier?: string;
  /** Made by the vendor's server, which bills for each. */
  webSearches?: number;
  /** Its share, by tokens, of the dollars that the client itself recorded for its model. */
  recordedUsd?: number;
}

/** The client's own account of what was spent, with titles, compaction and subagents. */
export interface CostRecord {
  byModel: (Tokens & { model: string; usd: number; webSearches: number })[];
  /** It covers no reply before `from` or after `until`. A process that was killed in between is missing too. */
  from: number;
  until: number;
  /** It is a fork's, and takes in what the original spent before the fork. */
  includesParent: boolean;
  /** The client did not know some model's price either. */
  guessed: boolean;
}

/** Something the agent said or thought. */
export interface Remark extends Placed {
  kind: "said" | "thought";
  text: string;
}

/** One model response with its calls. */
export interface Step extends Placed {
  /** Counts from 1 within its turn, or within its subagent. */
  number: number;
  messageId: string;
  remarks: Remark[];
  calls: Call[];
  usage?: Usage;
}

/**
 * Something a person typed. Only `prompt` and `command` open a turn. `feedback` came with a refusal or an approval,
 * `builtin` is one of the client's own commands, `shell` is `!` input, and `blocked` is a prompt that a hook stopped.
 */
export interface HumanMessage extends Placed {
  kind: "prompt" | "command" | "mid-turn" | "feedback" | "answer" | "builtin" | "shell" | "blocked";
  text: string;
  callId?: string;
}

export interface Turn extends Placed {
  /** `plan` and `brief` are not a person's, and a host's or a teammate's `brief` has no text. `start` is turn 0, the steps before any prompt. */
  opener: "prompt" | "command" | "plan" | "brief" | "start";
  text: string;
  /** The slash command's name, without the slash. */
  command?: string;
  steps: Step[];
  rewound?: boolean;
  /** Opened by one of afteraction's commands. */
  own?: boolean;
}

/** One act counts once: a refusal is on its call and is no `interrupt`, and one Esc is one, however many calls it hit. */
export interface SessionEvent extends Placed {
  kind: "interrupt" | "rewind" | "compaction" | "api-error" | "hook-feedback" | "hook-error" | "task-notice";
  text: string;
  callId?: string;
}

export interface Thread {
  steps: Step[];
  calls: Call[];
}

export interface Agent extends Thread {
  id: string;
  /** The step of the main thread that led to it, and the call that started it where that is known. */
  startedAt: string;
  callId?: string;
  brief: string;
}

/** What the transcript says was put before the model. Older clients record none of it. */
export interface LoadedContext {
  instructions: { file: string; scope: string; content: string }[];
  skills: string[];
}

export interface Coverage {
  files: number;
  bytes: number;
  lines: number;
  damaged: number;
  /** Records of a type that the reader does not know, by type. */
  unknown: Record<string, number>;
  /** Gaps in the evidence, each a sentence. */
  warnings: string[];
  /** Of a history: how many of its sessions no longer have a transcript, if any. */
  deleted?: number;
}

export interface Interval {
  from: number;
  to: number;
}

/** What a session's record does not hold, so that nothing may be concluded from its absence. */
export interface Lacks {
  /** Calls may be missing, and so are most commands, outputs and replies. */
  details?: boolean;
  /** Usage is known only for the session as a whole. */
  stepUsage?: boolean;
}

/** Findings and totals that the record states itself. They take the place of those that would be worked out. */
export interface Reported {
  /** The name of the tool that worked them out. */
  by: string;
  backtracks: {
    type: "failure_retry" | "debugging_loop" | "iteration_struggle";
    attempts: [Call, ...Call[]];
    resolvedBy?: Call;
    calls: Call[];
    file?: string;
  }[];
  tools: { tool: string; calls: number; failures: number }[];
  filesModified: string[];
  /** Each began at `at`. */
  pauses: { at: number; ms: number }[];
  /** Changes of tool that followed a failure. */
  toolSwitches: { at: number; from: string; to: string }[];
}

export interface Session {
  id: string;
  /** The id of its client in `lib/clients/registry.ts`. */
  client: string;
  file: string;
  /** The other files that were read for it, and the folders, present or not, that were searched for such files. */
  inputs: string[];
  title?: string;
  /** The folder it started in. */
  cwd?: string;
  branch?: string;
  version?: string;
  forkedFrom?: string;
  /** Set when the file is a subagent's or a reviewer's thread and not a person's session. */
  parentId?: string;
  /** It was run without a terminal, as by `claude -p` or `codex exec`, so a program may have written its prompts. */
  scripted?: boolean;
  startedAt: number;
  endedAt: number;
  turns: Turn[];
  main: Thread;
  agents: Agent[];
  human: HumanMessage[];
  events: SessionEvent[];
  /** Sorted, and without overlaps. */
  active: Interval[];
  /** Usage that belongs to no step, such as compaction or an advisor model's. */
  overhead: Usage[];
  /** The client's own total in dollars, where it wrote one. */
  recordedCost?: number;
  costRecord?: CostRecord;
  lacks?: Lacks;
  reported?: Reported;
  context: LoadedContext;
  coverage: Coverage;
}
