// The transcripts that are no session of a person's, counted so that an output can say what it passed over.
import { count } from "../util/format.ts";
import { excerpt } from "../util/text.ts";
import type { Header } from "./client.ts";

const MAX_PATH = 200;

export interface LeftOut {
  /** Subagents' and reviewers' threads, each of which is read with the session that started it. */
  delegated: number;
  /** The client's own threads, and those whose session is not here. */
  unread: number;
  /** Imports of another client's sessions. */
  copies: number;
  /** The homes that the config file names and that are not there. */
  missing_homes?: string[];
}

export function isSession({ delegated, copy }: Header): boolean {
  return !delegated && !copy;
}

/** `ids` are those of the sessions and of the other threads. Undefined when nothing was left out. */
export function countLeftOut(headers: Header[], ids: Set<string | undefined>, missing: string[]): LeftOut | undefined {
  if (headers.length + missing.length === 0) return undefined;
  const copies = headers.filter(({ copy }) => copy).length;
  const delegated = headers.filter(({ copy, readWith }) => !copy && readWith && ids.has(readWith)).length;
  return {
    delegated,
    unread: headers.length - delegated - copies,
    copies,
    missing_homes: missing.length ? missing : undefined,
  };
}

/** For a coverage line: whole sentences. */
export function leftOutNotes(leftOut: LeftOut | undefined): string[] {
  if (!leftOut) return [];
  const { delegated, unread, copies, missing_homes = [] } = leftOut;
  const parts = [
    delegated && `${count(delegated, "subagent or review thread")}, part of the session that started each`,
    unread && `${count(unread, "unread thread")} of the client's own or of a session that is not here`,
    copies && `${count(copies, "import")} of a session that is still in its own client`,
  ].filter(Boolean);
  return [
    ...(parts.length ? [`Not counted as sessions: ${parts.join("; ")}.`] : []),
    ...missing_homes.map(missingHomeNote),
  ];
}

export function missingHomeNote(folder: string): string {
  return `The config file names ${excerpt(folder, MAX_PATH)} under homes, but no folder of sessions is there.`;
}
