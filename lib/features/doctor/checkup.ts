// What `doctor` looks at: what each client has left on this machine, and how well the latest of it reads.

import { headerOf, readTranscript, transcriptsOf } from "../../clients/catalog.ts";
import type { Client, CodingAgent, Retention, Transcript } from "../../clients/client.ts";
import { foldersOf, homeHolding, homesOf, isMissing, listInHomes, missingHomes } from "../../clients/homes.ts";
import { projectOf } from "../../clients/project.ts";
import { isMostlyUnread } from "../../clients/reader.ts";
import { CLIENTS, codingAgents } from "../../clients/registry.ts";
import { groupBy, sumOf } from "../../util/collections.ts";
import { statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { halfMadeWarning } from "../lessons/landing/write-plan.ts";
import { checkoutOf } from "../lessons/lesson-file.ts";

/** A client's newest files are those that a new format shows in. The limits keep the checkup to a few seconds. */
const MAX_READ = 100;
const MAX_BYTES_READ = 100_000_000;

export interface Installation {
  version: string;
  folder: string;
  node: string;
  packages: number;
  missing: string[];
  /** The script that installs the packages, where they must not go into `folder`. */
  setup?: string;
}

export interface Checkup {
  now: number;
  project: string;
  installation: Installation;
  clients: ClientStatus[];
  /** Of each home whose client deletes transcripts, the soonest first. */
  retentions: HomeRetention[];
  /** Named in the config file, and not there. */
  missingHomes: string[];
  halfMade: string[];
  /** The settings files that turn off the hooks behind guards and the question before `apply`. */
  hooksOffIn: { agent: string; file: string }[];
  /** afteraction's own hooks that a client would not run, by cause. */
  idleHooks: { agent: string; idle: number; all: number; why: string; fix: string }[];
}

export interface HomeRetention extends Retention {
  agent: CodingAgent;
  /** Set where the client has several. */
  home?: string;
  /** When its oldest transcript was last written. */
  oldestWrite?: number;
}

export interface ClientStatus {
  client: Client;
  folders: { path: string; exists: boolean }[];
  sessions: number;
  inProject: number;
  bytes: number;
  /** The rest describes this many of the latest sessions. */
  read: number;
  versions: Map<string, number>;
  unknown: Map<string, number>;
  damaged: number;
  /** Files that cannot be opened, or of which too little is understood. */
  unreadable: string[];
}

export function checkupOf(host: Host, installation: Installation): Checkup {
  const project = projectOf(host.cwd).root;
  const halfMade = halfMadeWarning(checkoutOf(host), host);
  // A file that names no folder is empty or holds only titles.
  const all = [...transcriptsOf(host)].filter((transcript) => headerOf(transcript)?.folders.length);
  return {
    now: host.now,
    project,
    installation,
    clients: clientStatuses(all, host),
    retentions: retentionsOf(all, host),
    missingHomes: missingHomes(host),
    halfMade,
    ...hookTroubles(host),
  };
}

function hookTroubles(host: Host): Pick<Checkup, "hooksOffIn" | "idleHooks"> {
  const found = codingAgents().map(({ name, instructions }) => ({ agent: name, ...instructions.hooks(host) }));
  return {
    hooksOffIn: found.flatMap(({ agent, hooksOffIn: file }) => (file ? { agent, file } : [])),
    idleHooks: found.flatMap(({ agent, hooks }) => {
      const ours = hooks.filter(({ plugin }) => plugin === "afteraction");
      const causes = groupBy(
        ours.flatMap(({ idle }) => idle ?? []),
        ({ why }) => why,
      );
      return [...causes.values()].flatMap((alike) =>
        alike[0] ? { agent, idle: alike.length, all: ours.length, ...alike[0] } : [],
      );
    }),
  };
}

function retentionsOf(latestFirst: Transcript[], host: Host): HomeRetention[] {
  const homes = homesOf(host).filter((home) => home.isOwn || !isMissing(home));
  const retentions = homes.flatMap((home) => {
    const { agent, folder } = home;
    const retention = agent.retention(home.host);
    if (!retention) return [];
    const hasOthers = homes.some((other) => other !== home && other.agent === agent);
    const oldest = latestFirst.findLast(({ client, file }) => client === agent.id && homeHolding(file, [home]));
    return { ...retention, agent, home: hasOthers ? folder : undefined, oldestWrite: oldest?.modifiedAt };
  });
  return retentions.sort((a, b) => a.days - b.days);
}

function clientStatuses(all: Transcript[], host: Host): ClientStatus[] {
  const inProject = [...transcriptsOf(host, projectOf(host.cwd))];
  return CLIENTS.map((client) => {
    const own = all.filter((transcript) => transcript.client === client.id);
    const status: ClientStatus = {
      client,
      folders: foldersOf(client, host).map((path) => ({ path, exists: statOf(path)?.isDirectory() === true })),
      sessions: own.length,
      inProject: inProject.filter((transcript) => transcript.client === client.id).length,
      bytes: sumOf(own, ({ bytes }) => bytes),
      read: 0,
      versions: new Map(),
      unknown: new Map(),
      damaged: 0,
      unreadable: unopenable(client, host, new Set(own.map(({ id }) => id))),
    };
    readLatest(status, own);
    return status;
  });
}

// Listing sessions passes over these without a word.
function unopenable(client: Client, host: Host, found: Set<string>): string[] {
  return listInHomes(host, {}, [client]).flatMap((listed) =>
    found.has(listed.id) || headerOf(listed) ? [] : listed.file,
  );
}

function readLatest(status: ClientStatus, latestFirst: Transcript[]): void {
  let bytesLeft = MAX_BYTES_READ;
  for (const transcript of latestFirst.slice(0, MAX_READ)) {
    if (transcript.bytes > bytesLeft) continue;
    bytesLeft -= transcript.bytes;
    status.read++;
    const session = readTranscript(transcript);
    if (!session || isMostlyUnread(session)) status.unreadable.push(transcript.file);
    if (!session) continue;
    if (session.version) add(status.versions, session.version, 1);
    for (const [type, records] of Object.entries(session.coverage.unknown)) add(status.unknown, type, records);
    status.damaged += session.coverage.damaged;
  }
}

function add(counts: Map<string, number>, key: string, more: number): void {
  counts.set(key, (counts.get(key) ?? 0) + more);
}
