// Finds and reads the transcripts of every client, and says why a file that a user named cannot be read.
import { closeSync, openSync } from "node:fs";
import type { Session } from "../session/model.ts";
import { compareText } from "../util/collections.ts";
import { statOf } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { UserError } from "../util/user-error.ts";
import type { Client, Header, ReadOptions, Transcript } from "./client.ts";
import { foldersOf, listInHomes } from "./homes.ts";
import { earlyRecord, startOf } from "./json-lines.ts";
import { rememberProject, withFormerFolders } from "./known-projects.ts";
import { isSession } from "./left-out.ts";
import { unlessUnreadable } from "./listing.ts";
import { holdsSession, type Project } from "./project.ts";
import { learnChecks } from "./project-checks.ts";
import { isMostlyUnread } from "./reader.ts";
import { CLIENTS, clientOf, codingAgents, isSecondary } from "./registry.ts";
import { unifyPaths } from "./windows-paths.ts";

/** A transcript's header, where that is known without opening it. */
export type KnownHeaders = (transcript: Transcript) => Header | undefined;

/** Hears of each transcript that is passed over because it is no session. */
export type OnLeftOut = (transcript: Transcript, header: Header) => void;

export interface Transcripts extends Iterable<Transcript> {
  /** The same, with fewer files opened. */
  using(known?: KnownHeaders, onLeftOut?: OnLeftOut): Iterable<Transcript>;
}

const SEE_SESSIONS = "`afteraction sessions` lists this project's sessions.";
const ARCHIVE_MARKS = ["1f8b", "504b0304", "425a68", "fd377a58"];

export function searchedFolders(host: Host): string[] {
  return CLIENTS.flatMap((client) => foldersOf(client, host));
}

/**
 * The transcripts of a person's sessions in a project, or in all, the most recently written first. The folders are
 * listed once, however often this is iterated, and a file is opened only when its turn comes.
 */
export function transcriptsOf(host: Host, of?: Project): Transcripts {
  const project = of && withFormerFolders(of, host);
  const holds = project && transcriptTest(project, host);
  const listed = listInHomes(host, { project });
  const fullest = fullestById(listed);
  listed.sort((a, b) => b.modifiedAt - a.modifiedAt);
  function* using(known?: KnownHeaders, onLeftOut?: OnLeftOut): Generator<Transcript> {
    const headerIfHeld = (transcript: Transcript): Header | undefined => {
      const header = known?.(transcript) ?? headerOf(transcript);
      return header && (!holds || holds(transcript, header)) ? header : undefined;
    };
    for (const transcript of listed) {
      const header = headerIfHeld(transcript);
      const better = fullest.get(transcript.id) ?? transcript;
      const other = header && better.file !== transcript.file ? headerIfHeld(better) : undefined;
      if (!header || (other && isSession(other) === isSession(header))) continue;
      if (isSession(header)) yield transcript;
      else onLeftOut?.(transcript, header);
    }
  }
  return { using, [Symbol.iterator]: using };
}

/** A test of whether a transcript is the project's. A former folder that it learns of is remembered. */
function transcriptTest(project: Project, host: Host): (transcript: Transcript, header: Header) => boolean {
  let holds = holdsSession(project);
  let known = project;
  return ({ client, file, modifiedAt }, { folders }) => {
    if (holds(folders, modifiedAt)) return true;
    const [folder] = folders;
    if (!folder || statOf(folder)) return false;
    if (!unlessUnreadable(() => clientOf(client).wasStartedIn?.(project, file, folder))) return false;
    rememberProject(project, host, {}, folder);
    known = { ...known, former: [...(known.former ?? []), { folder, until: Infinity }] };
    holds = holdsSession(known);
    return true;
  };
}

/** One session can have several files: a copy in another home or from before a move, or a secondary source's. */
export function fullestById(transcripts: Transcript[]): Map<string, Transcript> {
  const fullness = (transcript: Transcript): number => (isSecondary(transcript) ? 0 : transcript.bytes);
  const fullest = new Map<string, Transcript>();
  for (const transcript of transcripts) {
    const other = fullest.get(transcript.id);
    // Of equal copies the same one is taken, whichever home is in force.
    const lead = other ? fullness(transcript) - fullness(other) || compareText(transcript.file, other.file) : 1;
    if (lead > 0) fullest.set(transcript.id, transcript);
  }
  return fullest;
}

/** Ruling a client out means parsing hundreds of records, so those that the path suggests are asked first. */
export function clientThatWrote(file: string): Client | undefined {
  const likelyFirst = CLIENTS.toSorted((a, b) => Number(b.isUsualPath(file)) - Number(a.isUsualPath(file)));
  return likelyFirst.find((client) => client.recognises(file));
}

export function headerOf({ client, file }: Transcript): Header | undefined {
  return unlessUnreadable(() => clientOf(client).readHeader(file));
}

export function lastActiveOf({ client, file, modifiedAt, continuations }: Transcript): number {
  return unlessUnreadable(() => clientOf(client).lastActive(continuations?.at(-1) ?? file)) ?? modifiedAt;
}

/** Reads a transcript that a search found. Undefined when the file has gone since, or cannot be opened. */
export function readTranscript(
  { client, file, continuations }: Transcript,
  options?: ReadOptions,
): Session | undefined {
  return unlessUnreadable(() => read(clientOf(client), file, { ...options, continuations }));
}

/** Reads the file that a user named, whichever client wrote it, or says why that cannot be done. */
export function readSession(file: string, options?: ReadOptions): Session {
  refuseUnlessReadable(file);
  const client = clientThatWrote(file);
  if (!client) throw new UserError(`${file} ${whyUnrecognised(file)}`);
  const session = read(client, file, options);
  refuseUnlessConversation(session);
  return session;
}

function read(client: Client, file: string, options?: ReadOptions): Session {
  return learnChecks(unifyPaths(client.read(file, options)));
}

function refuseUnlessReadable(file: string): void {
  const stats = statOf(file);
  if (stats?.isDirectory()) throw new UserError(`${file} is a folder. Name one transcript in it.`);
  // Opening a pipe would wait for its writer, and a transcript is read more than once.
  if (stats && !stats.isFile()) throw new UserError(`${file} is a pipe or a device. Save the transcript to a file.`);
  try {
    closeSync(openSync(file, "r"));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EACCES" || code === "EPERM") {
      throw new UserError(`${file} cannot be read: permission denied. Give yourself read access to it.`);
    }
    throw stats ? error : new UserError(`There is no file ${file}. ${SEE_SESSIONS}`);
  }
}

function whyUnrecognised(file: string): string {
  const agents = codingAgents()
    .map(({ name }) => name)
    .join(" or ");
  const start = startOf(file);
  if (!start) return "is compressed, but damaged or cut short. Name another session.";
  const text = start.toString().trim();
  if (!text) return "is empty, so it holds no conversation. Name another session.";
  if (ARCHIVE_MARKS.some((mark) => start.toString("hex", 0, 4).startsWith(mark))) {
    return "is a compressed archive. Unpack it, and name the transcript in it.";
  }
  if (start.includes(0)) return `is a binary file, not a transcript. ${SEE_SESSIONS}`;
  if (/^(?:\[\s*\{|\{\r?\n)/.test(text)) {
    return "is JSON, but not a transcript, which has one record on each line. `jq -c` undoes a reformatting.";
  }
  if (earlyRecord(file, ({ type }) => typeof type === "string")) {
    return `is not a transcript that afteraction knows. If ${agents} wrote it, the client may be newer: update afteraction.`;
  }
  if (text.startsWith('{"') && !earlyRecord(file, () => true)) {
    return "holds no whole record: it is damaged, or has only just started. Name another session.";
  }
  const others = CLIENTS.flatMap(({ kind, name }) => (kind === "secondary" ? `, nor a ${name} document` : []));
  return `is not a transcript of ${agents}${others.join("")}. ${SEE_SESSIONS}`;
}

function refuseUnlessConversation(session: Session): void {
  const { file, turns, agents, coverage } = session;
  if (agents.length || turns.some(({ opener, steps }) => opener !== "start" || steps.length)) return;
  const why = isMostlyUnread(session) ? `that could be read. ${coverage.warnings[0]}` : undefined;
  throw new UserError(
    `${file} holds no conversation${why ? ` ${why}` : ", only the client's own records. Name another session."}`,
  );
}
