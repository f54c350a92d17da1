// What each client has left on this machine, and how well the latest of it reads.

import { glanceAt, readTranscript, SOURCES, transcriptsOf } from "../../clients/catalog.ts";
import type { Source, Transcript } from "../../clients/client.ts";
import { projectOf } from "../../clients/project.ts";
import { isMostlyUnread } from "../../clients/reader.ts";
import type { Client } from "../../session/model.ts";
import { sumOf } from "../../util/collections.ts";
import { statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";

/** A client's newest files are those that a new format shows in. The limits keep the survey to a few seconds. */
const MAX_READ = 100;
const MAX_BYTES_READ = 100_000_000;

export interface Survey {
  client: Client;
  folders: { path: string; exists: boolean }[];
  sessions: number;
  inProject: number;
  bytes: number;
  /** When the file that has lain untouched the longest was last written. */
  oldestWrite?: number;
  /** The rest describes this many of the latest sessions. */
  read: number;
  versions: Map<string, number>;
  unknown: Map<string, number>;
  damaged: number;
  /** Files that cannot be opened, or of which too little is understood. */
  unreadable: string[];
}

export function surveySources(host: Host): Survey[] {
  // A file that names no folder is empty or holds only titles.
  const all = [...transcriptsOf(host)].filter((transcript) => glanceAt(transcript)?.folders.length);
  const inProject = [...transcriptsOf(host, projectOf(host.cwd))];
  return SOURCES.map((source) => {
    const own = all.filter(({ client }) => client === source.client);
    const survey: Survey = {
      client: source.client,
      folders: source.folders(host).map((path) => ({ path, exists: statOf(path)?.isDirectory() === true })),
      sessions: own.length,
      inProject: inProject.filter(({ client }) => client === source.client).length,
      bytes: sumOf(own, ({ bytes }) => bytes),
      oldestWrite: own.at(-1)?.modifiedAt,
      read: 0,
      versions: new Map(),
      unknown: new Map(),
      damaged: 0,
      unreadable: unopenable(source, host, new Set(own.map(({ id }) => id))),
    };
    readLatest(survey, own);
    return survey;
  });
}

// Listing sessions passes over these without a word.
function unopenable(source: Source, host: Host, found: Set<string>): string[] {
  return source.list(host).flatMap((listed) => (found.has(listed.id) || glanceAt(listed) ? [] : listed.file));
}

function readLatest(survey: Survey, latestFirst: Transcript[]): void {
  let bytesLeft = MAX_BYTES_READ;
  for (const transcript of latestFirst.slice(0, MAX_READ)) {
    if (transcript.bytes > bytesLeft) continue;
    bytesLeft -= transcript.bytes;
    survey.read++;
    const session = readTranscript(transcript);
    if (!session || isMostlyUnread(session)) survey.unreadable.push(transcript.file);
    if (!session) continue;
    if (session.version) add(survey.versions, session.version, 1);
    for (const [type, records] of Object.entries(session.coverage.unknown)) add(survey.unknown, type, records);
    survey.damaged += session.coverage.damaged;
  }
}

function add(counts: Map<string, number>, key: string, more: number): void {
  counts.set(key, (counts.get(key) ?? 0) + more);
}
