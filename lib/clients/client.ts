// What afteraction must be told about a client. Each folder here fills in one of these, and registry.ts lists them.
import type { Session } from "../session/model.ts";
import type { Host } from "../util/host.ts";
import type { InstructionRules } from "./instruction-rules.ts";
import type { Project } from "./project.ts";

export type Client = CodingAgent | SecondarySource;

/** A program that runs sessions and writes their transcripts. */
export interface CodingAgent extends TranscriptSource {
  kind: "agent";
  /** Its folder of the user's own files. */
  home: {
    /** Stands for that folder in proposals and lessons, wherever it really is: `~/.claude`. */
    alias: string;
    /** The environment variable that moves it. */
    variable: string;
    path(host: Host): string;
  };
  instructions: InstructionRules;
  /** Undefined if it never deletes a transcript. */
  retention(host: Host): Retention | undefined;
  /** Whether a hook can put a question to the person. If not, they type their approval. */
  hooksCanAsk: boolean;
  /** Undefined unless this process is one of its agent's commands. */
  runningSession(host: Host): { sessionId?: string } | undefined;
}

/** A tool that keeps its own account of another client's sessions. The transcript is preferred while it exists. */
export interface SecondarySource extends TranscriptSource {
  kind: "secondary";
  describes: CodingAgent;
}

interface TranscriptSource {
  /** As in JSON, stored files and `--client`. */
  id: string;
  /** As users know it. */
  name: string;
  /** The shortest form of a session's id that tells it from others. */
  shortId(sessionId: string): string;
  /** The folders that `list` searches. */
  folders(host: Host): string[];
  /** It may return too many: `readHeader` settles which belong to a project. One id can have several files. */
  list(host: Host, filter?: ListFilter): Transcript[];
  /** Of a client that can write a session in several files: makes one transcript of them. `list` has done so. */
  join?(transcripts: Transcript[]): Transcript[];
  /** Whether a transcript shows that the folder it started in, which is gone, was one of the project's checkouts. */
  wasStartedIn?(project: Project, file: string, folder: string): boolean;
  /** Whether a path looks like one of its transcripts. `recognises` has the last word. */
  isUsualPath(file: string): boolean;
  /** Judges by the file's content. */
  recognises(file: string): boolean;
  readHeader(file: string): Header;
  /** The time of the last record that has one. */
  lastActive(file: string): number | undefined;
  read(file: string, options?: ReadOptions): Session;
}

export interface ListFilter {
  project?: Project;
  idPrefix?: string;
}

/** A session's file, found but not yet read. */
export interface Transcript {
  /** The id of its client. */
  client: string;
  file: string;
  /** As the file's name gives it. The records have the last word. */
  id: string;
  /** These two take in its `continuations`. */
  bytes: number;
  modifiedAt: number;
  /** The files that the session went on in, in order. Absent where none were looked for. */
  continuations?: string[];
}

/** What the first records of a transcript say. */
export interface Header {
  id?: string;
  /** The folder the session started in, then the checkout its worktree was made from, where recorded. */
  folders: string[];
  /** The file is a subagent's or a reviewer's thread. */
  delegated: boolean;
  /** The id of the thread that a delegated one is read with. The client's own threads have none. */
  readWith?: string;
  /** It is an import of another client's session, with nothing added. */
  copy?: boolean;
}

export interface ReadOptions extends Pick<Transcript, "continuations"> {
  /** A huge transcript keeps only the ends of each long text, except in these turns. */
  wholeTurns?: number[];
}

/** How long a client keeps a transcript after it was last written. */
export interface Retention {
  days: number;
  /** The name of the setting that changes it. */
  setting: string;
  /** The settings file that sets it. Absent when the client's default applies. */
  setIn?: string;
  /** Where to set it for every project. */
  userSettings: string;
  /** Settings files that were not read or are not valid, so that what they say is not known. */
  unparsed: string[];
}
