// What is kept of a session to compare it with others. It is stored, so every text in it is short and redacted.
import type { Client, Coverage } from "../../session/model.ts";

/** `slip` is a mistake in the use of a file tool, such as editing text that is not there. */
export const INCIDENT_KINDS = [
  "failure",
  "missing-path",
  "slip",
  "blocked",
  "refused",
  "interrupted",
  "bypass",
  "claim",
] as const;
export type IncidentKind = (typeof INCIDENT_KINDS)[number];

/** Something in a session that a fork's copy of it shares, so that it can be counted once. */
export interface Marked {
  mark: string;
}

/** One thing that an incident may have in common with others. */
export interface Sign {
  key: string;
  /** The words that show it: a line of output, a path, a command. */
  shown: string;
  /** It says little, and counts only for incidents that share nothing better. */
  vague?: boolean;
}

/** What lay between a failed call and the next try, which no longer failed in that way. */
export interface Fix {
  /** Of that next try. */
  cite: string;
  /** The command or path that it used instead, if it did not use the same. */
  instead?: string;
  /** How a long command differed from the one that failed. */
  words?: { dropped: string[]; added: string[] };
  /** The inputs that were given other values, where the command or path stayed the same. */
  inputs: string[];
  ran: string[];
  edited: string[];
  read: string[];
}

export interface Incident extends Marked {
  kind: IncidentKind;
  cite: string;
  at: number;
  /** What was tried, as the failing part of a command line, a file or the agent's claim. */
  subject: string;
  /** The tool, or a command's program with its subcommands: `git push`. */
  aim: string;
  /** Set for a shell command: the programs that it was run through, such as `npx`, outermost first. */
  wrappers?: string[];
  /** A run of tests, a build, a type check or a linter, which is expected to fail now and then. */
  check?: boolean;
  /** The most telling first. */
  signs: Sign[];
  lostMs: number;
  /** Null where the model has no known price. */
  lostUsd: number | null;
  fix?: Fix;
  /** What the person said to it. */
  said?: string;
}

export const TROUBLES = ["refused", "interrupted", "rewound", "claim", "bypass", "failure"] as const;
export type Trouble = (typeof TROUBLES)[number];

/** A short message of a person that came after something went wrong. */
export interface Reaction extends Marked {
  cite: string;
  at: number;
  text: string;
  after: Trouble;
}

export interface TurnTally extends Marked {
  calls: number;
  backtracks: number;
  /** The calls that were attempts in a backtrack and did not achieve their aim. */
  wastedCalls: number;
}

export interface Digest {
  id: string;
  client: Client;
  file: string;
  cwd?: string;
  forkedFrom?: string;
  startedAt: number;
  endedAt: number;
  /** Those with work in them. */
  turns: TurnTally[];
  incidents: Incident[];
  reactions: Reaction[];
  /** The keys of lines that look like causes and that passing runs printed. */
  harmless: string[];
  coverage: Coverage;
}
