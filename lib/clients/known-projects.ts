// Transcripts name a project only by its path. So the state folder has a record of each project where it was seen,
// by which it is recognised after a move, and which remembers its worktrees after git has forgotten them.
import { join } from "node:path";
import * as z from "zod";
import { ifWritable, jsonOf, namesIn, statOf, textOf } from "../util/files.ts";
import { checksumOf } from "../util/hash.ts";
import type { Host } from "../util/host.ts";
import { lessonIdsIn } from "../util/lesson-folder.ts";
import { once } from "../util/memoize.ts";
import { userStateFolder } from "../util/private-files.ts";
import { replaceFile } from "../util/replace-file.ts";
import { checkoutsOf, type FormerFolder, homeOf, type Project, projectOf } from "./project.ts";

const FORMAT = "afteraction.project/1";

const recordSchema = once(() =>
  z.looseObject({
    format: z.literal(FORMAT),
    /** Its git directory, or its folder where it has none. */
    home: z.string(),
    /** The inode and birth time of `home`, which a rename keeps and a copy does not. */
    inode: z.string(),
    /** What a copy has too: a checksum of its first reflog entry, and of each lesson's id. */
    traits: z.array(z.string()),
    /** Each checkout that it has had there, with the time it was last seen. */
    checkouts: z.record(z.string(), z.number()),
    firstSeenAt: z.number(),
    lastSeenAt: z.number(),
    /** The last time that every session had a kept summary. */
    scan: z.object({ at: z.number(), retentionDays: z.number() }).optional(),
    /** The same for each of the clients' homes, by a checksum of its real path. */
    homeScans: z.record(z.string(), z.object({ at: z.number(), retentionDays: z.number() })).optional(),
    unseen: z.object({ until: z.number(), noticedAt: z.number() }).optional(),
    /** Sessions forgotten since the last scan while they had a transcript: when each ended, by a checksum of its id. */
    forgotten: z.record(z.string(), z.number()).optional(),
  }),
);

export type ProjectRecord = z.output<ReturnType<typeof recordSchema>>;
type Notes = Pick<ProjectRecord, "scan" | "homeScans" | "unseen">;

/** The project with the folders that it had before: where it was moved from, and worktrees that were removed. */
export function withFormerFolders(project: Project, host: Host): Project {
  if (project.former) return project;
  const current = new Set(checkoutsOf(project));
  const seen = recordsOf(project, host).flatMap(({ checkouts }) => Object.entries(checkouts));
  const former = seen.flatMap(([folder, seenAt]): FormerFolder[] => {
    if (current.has(folder)) return [];
    const stats = statOf(folder);
    // Something else may have taken the folder's place since.
    const isTaken = stats && homeOf(projectOf(folder)) !== homeOf(project);
    return [{ folder, until: isTaken ? Math.max(seenAt, stats.birthtimeMs) : Infinity }];
  });
  return { ...project, former };
}

/** The project's records: those made where it is now, and where it was before a move. */
export function recordsOf(project: Project, host: Host): ProjectRecord[] {
  const all = allRecords(host);
  const home = homeOf(project);
  const inode = inodeOf(home);
  const here = all.filter((record) => record.home === home);
  const firstSeenAt = Math.min(host.now, ...here.map((record) => record.firstSeenAt));
  const traits = once(() => traitsOf(project));
  // A move to another disk, or a fresh clone in place of the old one. The other must be gone, and not merely renamed.
  const isPredecessor = (record: ProjectRecord): boolean =>
    record.lastSeenAt <= firstSeenAt &&
    record.traits.some((trait) => traits().includes(trait)) &&
    !statOf(record.home) &&
    !all.some((other) => record.inode && other.inode === record.inode && inodeOf(other.home) === record.inode);
  const predecessors = all.filter(isPredecessor);
  // A predecessor may have been renamed before it was moved.
  const inodes = new Set([inode, ...predecessors.map((record) => record.inode)].filter(Boolean));
  return all.filter((record) => record.home === home || inodes.has(record.inode) || predecessors.includes(record));
}

/** Notes that the project is here now, and any `former` checkout of it, where that can be written. */
export function rememberProject(project: Project, host: Host, notes: Notes = {}, former?: string): void {
  const home = homeOf(project);
  if (!statOf(home)) return;
  const inode = inodeOf(home);
  const old = readRecord(fileOf({ home, inode }, host));
  const checkouts = [...checkoutsOf({ ...project, former: [] }), ...(former ? [former] : [])].map((checkout) => [
    checkout,
    host.now,
  ]);
  const record: ProjectRecord = {
    ...old,
    ...notes,
    homeScans: notes.homeScans ? { ...old?.homeScans, ...notes.homeScans } : old?.homeScans,
    ...{ format: FORMAT, home, inode, traits: traitsOf(project) },
    checkouts: { ...old?.checkouts, ...Object.fromEntries(checkouts) },
    firstSeenAt: old?.firstSeenAt ?? host.now,
    lastSeenAt: host.now,
  };
  writeRecord(record, host);
}

export function allRecords(host: Host): ProjectRecord[] {
  const names = namesIn(folderOf(host)).filter((name) => name.endsWith(".json"));
  return names.flatMap((name) => readRecord(join(folderOf(host), name)) ?? []);
}

export function writeRecord(record: ProjectRecord, host: Host): void {
  ifWritable(() => replaceFile(fileOf(record, host), JSON.stringify(record), { private: true }));
}

/** Empty where the file system keeps no birth times: an inode alone is soon used again. */
function inodeOf(folder: string): string {
  const stats = statOf(folder);
  return stats?.birthtimeMs ? `${stats.ino}:${stats.birthtimeMs}` : "";
}

function traitsOf({ repository, checkout }: Project): string[] {
  const firstEntry = repository && textOf(join(repository, "logs", "HEAD"))?.split("\n", 1)[0];
  return [...(firstEntry ? [firstEntry] : []), ...lessonIdsIn(checkout)].map(checksumOf);
}

function folderOf(host: Host): string {
  return join(userStateFolder(host), "projects");
}

function fileOf({ home, inode }: Pick<ProjectRecord, "home" | "inode">, host: Host): string {
  return join(folderOf(host), `${checksumOf(home)}${checksumOf(inode)}.json`);
}

function readRecord(file: string): ProjectRecord | undefined {
  const json = jsonOf(file);
  return json === undefined ? undefined : recordSchema().safeParse(json).data;
}
