import type { Client, Session } from "../session/model.ts";
import type { Host } from "../util/host.ts";
import type { Project } from "./project.ts";

/** A session's file, found but not yet read. */
export interface Transcript {
  client: Client;
  file: string;
  /** As the file's name gives it. The records have the last word. */
  id: string;
  bytes: number;
  modifiedAt: number;
}

/** Transcripts with different ids, in no order, each made only when it is asked for. */
export interface Listing {
  /** The `modifiedAt` of each. */
  writeTimes: number[];
  at(position: number): Transcript;
  withIds(ids: Set<string>): Transcript[];
}

/** What a look at the start of a file tells. */
export interface Glance {
  /** As its first records give it. */
  id?: string;
  /** The folder the session started in, then the checkout its worktree was made from, where recorded. */
  folders: string[];
  /** The file is a subagent's or a reviewer's thread. */
  delegated: boolean;
}

export interface ReadOptions {
  /** A huge transcript keeps only the ends of each long text, except in these turns. */
  wholeTurns?: number[];
}

/** One client's transcripts: where they lie and how they are read into the model. */
export interface Source {
  client: Client;
  /** The folders that are searched. */
  folders(host: Host): string[];
  /** The files that may hold a session of the project, or of any project. `glance` settles which do. */
  list(host: Host, project?: Project): Transcript[];
  /** The same files by folder. One id can be in several. */
  listings(host: Host, project?: Project): Listing[];
  withIdPrefix(host: Host, prefix: string): Transcript[];
  recognises(file: string): boolean;
  glance(file: string): Glance;
  /** The time of the last record that has one. */
  lastActive(file: string): number | undefined;
  read(file: string, options?: ReadOptions): Session;
}
