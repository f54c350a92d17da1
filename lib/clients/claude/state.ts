// What the reader of a Claude Code transcript remembers from one record to the next.
import { type SessionBuilder, startSession } from "../../session/builder.ts";
import type { Agent, Call, Turn, Usage } from "../../session/model.ts";
import type { ReadOptions } from "../client.ts";
import { type TextLimiter, textLimiter } from "../reader.ts";

export interface Queued {
  text: string;
  /** The person's part of it, while no other record has given that. */
  words: string;
  uuid: string;
  at: number;
}

export interface ReaderState {
  builder: SessionBuilder;
  limiter: TextLimiter;
  /** Of the messages read. Resumed sessions and subagent files can repeat them. */
  seen: Set<string>;
  sessionIds: Set<string>;
  /** Of the client that wrote the latest record. */
  version: string;
  cwd?: string;
  titles: { custom?: string; generated?: string; byLeaf: Map<string, string> };
  /** The turn that follows each record. A second one there means a rewind. */
  turnAfter: Map<string, Turn>;
  /** The turns that no rewind has taken back. */
  liveTurns: Turn[];
  /** A command in an old transcript, until the next record shows whether it is built in or opens a turn. */
  openCommand?: () => void;
  queue: {
    waiting: Queued[];
    /** Messages that only the queue has shown so far, each with its `order` among the person's. */
    given: { text: string; order: number }[];
    /** The next prompt comes from the queue. */
    dequeued?: boolean;
  };
  /** The time of the last record that a fork copied from its original. */
  copiedUntil?: number;
  /** What advisor models used, by the reply that consulted them. */
  advice: Map<string, Usage[]>;
  backgroundCalls: Map<string, Call>;
  /** Calls that start a subagent, by its id once that is known. */
  agentCalls: Map<string, Call>;
  /** The same calls by their brief, the earliest first, and those that have their subagent. */
  callsByBrief: Map<string, Call[]>;
  claimed: Set<Call>;
  /** Inline subagents have no id: their records are told apart by their chain of parents. */
  agentByRecord: Map<string, Agent>;
  /** The step at which a person last refused or interrupted, since one such act writes several records. */
  stoppedAt?: string;
}

export function startState(file: string, options: ReadOptions): ReaderState {
  const builder = startSession("claude", file);
  return {
    builder,
    limiter: textLimiter(builder, options),
    seen: new Set(),
    sessionIds: new Set(),
    version: "",
    titles: { byLeaf: new Map() },
    turnAfter: new Map(),
    liveTurns: [],
    queue: { waiting: [], given: [] },
    advice: new Map(),
    backgroundCalls: new Map(),
    agentCalls: new Map(),
    callsByBrief: new Map(),
    claimed: new Set(),
    agentByRecord: new Map(),
  };
}

/** An unrecorded version counts as old. */
export function isAtLeast(version: string, least: string): boolean {
  const have = version.split(".").map((part) => Number.parseInt(part, 10) || 0);
  const differences = least.split(".").map((part, index) => (have[index] ?? 0) - Number(part));
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}
