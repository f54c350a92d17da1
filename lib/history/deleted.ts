// The sessions whose transcripts are gone. A client may delete a transcript some days after its last write. A session
// that a scan saw in time has a kept summary. Any other went unseen, and nothing can be claimed about that stretch.

import { existsSync, rmSync } from "node:fs";
import { type Home, homeHolding, homesOf, isMissing } from "../clients/homes.ts";
import { allRecords, type ProjectRecord, recordsOf, rememberProject, writeRecord } from "../clients/known-projects.ts";
import { holdsSession, membershipOf, type Project } from "../clients/project.ts";
import { readChecked, readUnchecked } from "../util/checked-file.ts";
import { ifWritable, isWithin, realPath, statOf } from "../util/files.ts";
import { checksumOf } from "../util/hash.ts";
import type { Host } from "../util/host.ts";
import { once } from "../util/memoize.ts";
import { isExcepted, projectIn, type Scope } from "./scope.ts";
import { keptPaths, openStore, removeParts, type Store } from "./store.ts";
import { headSchema, type Summariser, type SummaryHead } from "./summary.ts";
import { whereaboutsFinder } from "./whereabouts.ts";

const DAY_MS = 86_400_000;

interface KeptSummary {
  /** Without its part. */
  path: string;
  /** Absent where the file is damaged, or of a format that this version does not know. */
  head?: SummaryHead;
}

export interface ForgottenSession {
  id: string;
  endedAt: number;
  deleted: boolean;
  /** Where it started. Empty where that is not known. */
  folders: string[];
}

/** Sessions up to `until` may have been deleted unseen, and none since `noticedAt` was. */
export type Unseen = NonNullable<ProjectRecord["unseen"]>;

/** A folder of other people's transcripts has no kept sessions. */
export function keptPathsIn(scope: Scope, store: Store, project?: Project): string[] {
  return scope.from === undefined ? keptPaths(store, project && membershipOf(project)) : [];
}

/**
 * Of the summaries at these paths, those in the scope whose transcripts are gone, the latest to be written first.
 * `unreadable` has the time at which each damaged one was written, and `setAside` the ids of those in other homes.
 */
export function deletedSummaries<Facts>(
  paths: string[],
  scope: Scope,
  store: Store,
  project: Project | undefined,
  summariser: Summariser<Facts>,
  host: Host,
): { summaries: (SummaryHead & Facts)[]; unreadable: number[]; setAside: string[] } {
  const { latest = Infinity } = scope;
  const found = { summaries: [] as (SummaryHead & Facts)[], unreadable: [] as number[], setAside: [] as string[] };
  const whereaboutsOf = whereaboutsFinder(host);
  if (latest <= 0) return found;
  const validFacts = once(summariser.schema);
  const validated = (json: unknown): (SummaryHead & Facts) | undefined => {
    const [head, facts] = [headSchema().safeParse(json).data, validFacts().safeParse(json).data];
    return head && facts ? { ...head, ...facts } : undefined;
  };
  const isWanted = scopeTest(scope, project);
  const files = paths.map((path) => ({ file: `${path}.summary`, at: statOf(`${path}.summary`)?.mtimeMs ?? 0 }));
  for (const { file, at } of files.sort((a, b) => b.at - a.at)) {
    if (found.summaries.length >= latest) break;
    const summary = readChecked<SummaryHead & Facts>(file, store.version) ?? validated(readUnchecked(file));
    if (!summary) found.unreadable.push(at);
    if (!summary || !isWanted(summary)) continue;
    const whereabouts = whereaboutsOf(summary.file);
    if (whereabouts === "set aside") found.setAside.push(summary.id);
    else if (whereabouts === "deleted") found.summaries.push({ ...summary, deleted: true });
    else if (whereabouts === "away") found.summaries.push({ ...summary, deleted: true, away: true });
  }
  return found;
}

/** Everything that is kept of the scope's sessions, whether or not their transcripts remain. */
export function keptSummaries(scope: Scope, host: Host): KeptSummary[] {
  const project = projectIn(scope, host);
  const isWanted = scopeTest(scope, project);
  return keptPathsIn(scope, openStore(host), project).flatMap((path): KeptSummary[] => {
    const head = headSchema().safeParse(readUnchecked(`${path}.summary`)).data;
    if (!head) return [{ path }];
    return isWanted(head) ? [{ path, head: { ...head, deleted: !existsSync(head.file) } }] : [];
  });
}

/** How many sessions of the scope an output that needs transcripts cannot show. `live` have one, maybe a newer one. */
export function countDeleted(scope: Scope, host: Host, live: { id: string }[]): number {
  const whereaboutsOf = whereaboutsFinder(host);
  const gone = keptSummaries(scope, host).flatMap(({ head }) => (head?.deleted && head.marks.length ? head : []));
  const ids = new Set(gone.filter(({ file }) => whereaboutsOf(file) === "deleted").map(({ id }) => id));
  for (const { id } of live) ids.delete(id);
  return ids.size;
}

/** With `everything`, also what is cached of other folders of transcripts. */
export function removeKept(sessions: KeptSummary[], host: Host, everything: boolean): void {
  const store = openStore(host);
  for (const { path, head } of sessions) removeParts(store, path, head?.file);
  if (!everything) return;
  for (const folder of [store.state, ...store.caches])
    ifWritable(() => rmSync(folder, { recursive: true, force: true }));
}

/** Notes a scan of all of a project's sessions. One whose summaries are not all kept protects nothing, and is not noted. */
export function noteScan(project: Project, summaries: SummaryHead[], isKept: boolean, host: Host): Unseen | undefined {
  const records = recordsOf(project, host);
  const [earlier] = records.flatMap(({ unseen }) => unseen ?? []).sort((a, b) => b.noticedAt - a.noticedAt);
  const homes = homesOf({ ...host, cwd: project.checkout });
  const homeScans: ProjectRecord["homeScans"] = {};
  const expired = homes.flatMap((home) => {
    const days = isMissing(home) ? undefined : home.agent.retention(home.host)?.days;
    if (days === undefined) return [];
    homeScans[keyOf(home)] = { at: host.now, retentionDays: days };
    const own = sessionsIn(home, homes, summaries);
    const isInUse = own.length > 0 || (home.isOwn && home.agent.folders(host).some((folder) => existsSync(folder)));
    const last = lastScanOf(home, records);
    // A transcript that is still there shows that the client has deleted none that is younger.
    const until = own.reduce(
      (oldest, { deleted, source }) => (deleted ? oldest : Math.min(oldest, source.modifiedAt)),
      host.now - Math.min(days, last?.retentionDays ?? days) * DAY_MS,
    );
    return isInUse && until > (last?.at ?? 0) ? [until] : [];
  });
  const unseen = extended(earlier, [...expired, ...forgottenAndGone(records, summaries)], host.now);
  const [scan] = Object.values(homeScans).sort((a, b) => a.retentionDays - b.retentionDays);
  rememberProject(project, host, isKept ? { unseen, scan, homeScans } : {});
  if (isKept && records.some(({ forgotten }) => forgotten)) {
    for (const record of recordsOf(project, host)) writeRecord({ ...record, forgotten: undefined }, host);
  }
  return unseen;
}

/**
 * Notes forgotten sessions in a project, in those that had one of some folders, or in all. One without a transcript
 * counts as deleted unseen. So does any other, if the next scan no longer finds it.
 */
export function noteForgotten(where: Project | string[], sessions: ForgottenSession[], host: Host): void {
  const holds = (record: ProjectRecord, folder: string): boolean =>
    Object.keys(record.checkouts).some((checkout) => isWithin(checkout, realPath(folder)));
  if (!Array.isArray(where)) rememberProject(where, host);
  const records = Array.isArray(where)
    ? allRecords(host).filter((record) => where.length === 0 || where.some((folder) => holds(record, folder)))
    : recordsOf(where, host);
  const ends = sessions.flatMap(({ deleted, endedAt }) => (deleted ? endedAt : []));
  for (const record of records) {
    const isOwn = (folders: string[]): boolean => !Array.isArray(where) || folders.some((one) => holds(record, one));
    const own = sessions.filter(({ deleted, folders }) => !deleted && isOwn(folders));
    const awaited = Object.fromEntries(own.map(({ id, endedAt }) => [checksumOf(id), endedAt]));
    const forgotten = { ...record.forgotten, ...awaited };
    writeRecord({ ...record, forgotten, unseen: extended(record.unseen, ends, host.now) }, host);
  }
}

/** A damaged summary may have held anything up to the time at which it was written. */
export function withDamaged(unseen: Unseen | undefined, writtenAt: number[]): Unseen | undefined {
  return extended(unseen, writtenAt, unseen?.noticedAt ?? 0);
}

function keyOf({ folder }: Home): string {
  return checksumOf(realPath(folder));
}

/** A home that was only now named has never been scanned. The one in force may have been, under another path. */
function lastScanOf(home: Home, records: ProjectRecord[]): ProjectRecord["scan"] {
  const noted = records.flatMap(({ homeScans }) => homeScans?.[keyOf(home)] ?? []);
  const scans = noted.length > 0 || !home.isOwn ? noted : records.flatMap(({ scan }) => scan ?? []);
  return scans.sort((a, b) => b.at - a.at)[0];
}

/** Those that lie in no home go with the one in force. */
function sessionsIn(home: Home, homes: Home[], summaries: SummaryHead[]): SummaryHead[] {
  const own = summaries.filter(({ client }) => client === home.agent.id);
  if (homes.every(({ isOwn }) => isOwn)) return own;
  return own.filter(({ file }) => {
    const holding = homeHolding(file, homes);
    return holding ? holding === home : home.isOwn;
  });
}

function scopeTest(scope: Scope, project?: Project): (summary: SummaryHead) => boolean {
  const holds = project ? holdsSession(project) : () => true;
  return ({ id, file, source, endedAt }) =>
    source.modifiedAt >= (scope.since ?? 0) && !isExcepted(scope, { id, file }) && holds(source.folders, endedAt);
}

/** When the sessions ended that were forgotten and whose transcripts went before they could be summarised again. */
function forgottenAndGone(records: ProjectRecord[], summaries: SummaryHead[]): number[] {
  const forgotten = records.flatMap((record) => Object.entries(record.forgotten ?? {}));
  const found = new Set(forgotten.length ? summaries.map(({ id }) => checksumOf(id)) : []);
  return forgotten.flatMap(([id, endedAt]) => (found.has(id) ? [] : endedAt));
}

/** The stretch, extended to take in sessions that may be missing up to these times. */
function extended(unseen: Unseen | undefined, times: number[], noticedAt: number): Unseen | undefined {
  if (times.length === 0) return unseen;
  const until = times.reduce((a, b) => Math.max(a, b), unseen?.until ?? 0);
  return { until, noticedAt: Math.max(noticedAt, until) };
}
