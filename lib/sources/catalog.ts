// Every client's sessions behind one door.
import { accessSync, constants } from "node:fs";
import type { Client, Session } from "../session/model.ts";
import { statOf } from "../store/files.ts";
import type { Host } from "../store/host.ts";
import { UserError } from "../text/user-error.ts";
import { claudeSource } from "./claude/source.ts";
import { codexSource } from "./codex/source.ts";
import { unlessUnreadable } from "./files.ts";
import { membershipOf, type Project } from "./project.ts";
import type { ReadOptions, Source, Transcript } from "./source.ts";

export const SOURCES: Source[] = [claudeSource, codexSource];

export function sourceOf(client: Client): Source {
  const source = SOURCES.find((candidate) => candidate.client === client);
  if (!source) throw new Error(`No source reads ${client} transcripts`);
  return source;
}

export function searchedFolders(host: Host): string[] {
  return SOURCES.flatMap((source) => source.folders(host));
}

/** The transcripts of a person's sessions in a project, or in all, the most recently written first. Lazy. */
export function* transcriptsOf(host: Host, project?: Project): Generator<Transcript> {
  const belongs = project && membershipOf(project);
  const listed = SOURCES.flatMap((source) => source.list(host, project));
  for (const transcript of listed.sort((a, b) => b.modifiedAt - a.modifiedAt)) {
    const glance = unlessUnreadable(() => sourceOf(transcript.client).glance(transcript.file));
    if (glance && !glance.delegated && (!belongs || glance.folders.some(belongs))) yield transcript;
  }
}

/** Reads a transcript that a search found. Undefined when the file has gone since, or cannot be opened. */
export function readTranscript({ client, file }: Transcript, options?: ReadOptions): Session | undefined {
  return unlessUnreadable(() => sourceOf(client).read(file, options));
}

export function lastActiveOf({ client, file, modifiedAt }: Transcript): number {
  return unlessUnreadable(() => sourceOf(client).lastActive(file)) ?? modifiedAt;
}

/** Reads the file that a user named, whichever client wrote it, or says why that cannot be done. */
export function readSession(file: string, options?: ReadOptions): Session {
  const stats = statOf(file);
  if (!stats) throw new UserError(`There is no file ${file}. \`afteraction sessions\` lists this project's sessions.`);
  if (stats.isDirectory()) throw new UserError(`${file} is a folder. Name one transcript in it.`);
  if (stats.size === 0) throw new UserError(`${file} is empty, so it holds no conversation. Name another session.`);
  try {
    accessSync(file, constants.R_OK);
  } catch {
    throw new UserError(`${file} cannot be read: permission denied. Give yourself read access to it.`);
  }
  const source = SOURCES.find((candidate) => candidate.recognises(file));
  if (!source) throw new UserError(`${file} is not a transcript. \`afteraction sessions\` lists those there are.`);
  const session = source.read(file, options);
  if (session.turns.length === 0 && session.agents.length === 0) {
    throw new UserError(`${file} holds no conversation, only the client's own records. Name another session.`);
  }
  return session;
}
