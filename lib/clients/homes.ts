// A person with several accounts has a home for each: the one in force, and those that the config file names. A client
// knows only the one that its variable points to, so it is asked once for each, with that variable set.
import { isAbsolute, resolve } from "node:path";
import { configFile, readConfig } from "../util/config.ts";
import { isWithin, realPath, statOf } from "../util/files.ts";
import { expandHome, type Host } from "../util/host.ts";
import { UserError } from "../util/user-error.ts";
import type { Client, CodingAgent, ListFilter, Transcript } from "./client.ts";
import { CLIENTS, codingAgents } from "./registry.ts";

export interface Home {
  agent: CodingAgent;
  folder: string;
  /** The machine as the sessions of this home saw it. */
  host: Host;
  /** The environment points to it. */
  isOwn: boolean;
  /** The config file names it. */
  isNamed: boolean;
}

/** Each real folder once, and an agent's own before its others. */
export function homesOf(host: Host): Home[] {
  const named = namedFolders(host);
  return codingAgents().flatMap((agent) => {
    const others = new Map((named.get(agent.id) ?? []).map((folder) => [realPath(folder), folder]));
    const own = resolve(host.cwd, agent.home.path(host));
    const isNamed = others.size > 0 && others.delete(realPath(own));
    return [
      { agent, folder: own, host, isOwn: true, isNamed },
      ...[...others.values()].map((folder) => {
        return { agent, folder, host: pointedAt(folder, agent, host), isOwn: false, isNamed: true };
      }),
    ];
  });
}

/** It is named and has no folder of sessions: misspelt, moved, or on a disk that is not mounted. */
export function isMissing({ agent, host, isNamed }: Home): boolean {
  return isNamed && !agent.folders(host).some((folder) => statOf(folder)?.isDirectory());
}

export function missingHomes(host: Host): string[] {
  return homesOf(host).flatMap((home) => (isMissing(home) ? home.folder : []));
}

/** The home that a transcript lies or lay in. Where several link to one folder of sessions, the first. */
export function homeHolding(file: string, homes: Home[]): Home | undefined {
  const holds = (folder: string): boolean => isWithin(folder, file) || isWithin(realPath(folder), realPath(file));
  return homes.find(({ agent, host }) => agent.folders(host).some(holds));
}

/** For looking up a session's instructions and settings, which are those of the account that it ran under. */
export function hostOfSession({ file }: { file: string }, host: Host): Host {
  return homeHolding(file, homesOf(host))?.host ?? host;
}

/** The folders that are searched for a client's sessions. */
export function foldersOf(client: Client, host: Host): string[] {
  return hostsFor(client, host).flatMap((one) => client.folders(one));
}

/** What the clients list in all their homes. A session that was copied between two is in it twice. */
export function listInHomes(host: Host, filter?: ListFilter, clients = CLIENTS): Transcript[] {
  return clients.flatMap((client) => hostsFor(client, host).flatMap((one) => client.list(one, filter)));
}

function hostsFor(client: Client, host: Host): Host[] {
  if (client.kind !== "agent") return [host];
  return homesOf(host).flatMap((home) => (home.agent === client ? home.host : []));
}

/** The usual folder is used without the variable, and some files then lie beside it. */
function pointedAt(folder: string, { home }: CodingAgent, host: Host): Host {
  const isUsual = realPath(folder) === realPath(home.path({ ...host, env: {} }));
  return { ...host, env: { ...host.env, [home.variable]: isUsual ? undefined : folder } };
}

/** By the id of their client. */
function namedFolders(host: Host): Map<string, string[]> {
  const ids = codingAgents().map(({ id }) => id);
  const refuse = (why: string): never => {
    throw new UserError(`${configFile(host)} cannot be used: ${why}.`);
  };
  const entries = Object.entries(readConfig(host).homes ?? {}).map(([id, given]): [string, string[]] => {
    if (!ids.includes(id)) refuse(`"${id}" is not known (homes takes ${ids.join(" and ")})`);
    const folders = [given ?? []].flat().map((folder) => expandHome(folder, host.home));
    const relative = folders.find((folder) => !isAbsolute(folder));
    if (relative !== undefined) refuse(`homes > ${id} has "${relative}", which must be a full path or start with ~/`);
    return [id, folders.map((folder) => resolve(folder))];
  });
  return new Map(entries);
}
