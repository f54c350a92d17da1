// The sessions whose transcripts are gone, and forgetting them.
import { existsSync, rmSync } from "node:fs";
import { holdsSession, membershipOf, type Project } from "../clients/project.ts";
import { ifWritable, readChecked, readUnchecked } from "../util/checked-file.ts";
import { statOf } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { once } from "../util/memoize.ts";
import { isExcepted, projectIn, type Scope } from "./scope.ts";
import { keptPaths, openStore, removeParts, type Store } from "./store.ts";
import { headSchema, type Summariser, type SummaryHead } from "./summary.ts";

const validHead = once(headSchema);

export interface Kept {
  /** Without its part. */
  path: string;
  /** Absent where the file is damaged, or of a format that this version does not know. */
  head?: SummaryHead;
}

/** A folder of other people's transcripts has no kept sessions. */
export function keptPathsIn(scope: Scope, store: Store, project?: Project): string[] {
  return scope.from === undefined ? keptPaths(store, project && membershipOf(project)) : [];
}

/** Of the summaries at these paths, those in the scope whose transcripts are gone, the latest to be written first. */
export function deletedSummaries<Findings>(
  paths: string[],
  scope: Scope,
  store: Store,
  project: Project | undefined,
  summariser: Summariser<Findings>,
): { summaries: (SummaryHead & Findings)[]; unreadable: number } {
  const { latest = Infinity, since = 0 } = scope;
  const found = { summaries: [] as (SummaryHead & Findings)[], unreadable: 0 };
  if (latest <= 0) return found;
  const validFindings = once(summariser.schema);
  const validated = (json: unknown): (SummaryHead & Findings) | undefined => {
    const [head, findings] = [validHead().safeParse(json).data, validFindings().safeParse(json).data];
    return head && findings ? { ...head, ...findings } : undefined;
  };
  const holds = project && holdsSession(project);
  const files = paths.map((path) => ({ file: `${path}.summary`, at: statOf(`${path}.summary`)?.mtimeMs ?? 0 }));
  for (const { file } of files.sort((a, b) => b.at - a.at)) {
    if (found.summaries.length >= latest) break;
    const summary = readChecked<SummaryHead & Findings>(file, store.version) ?? validated(readUnchecked(file));
    if (!summary) found.unreadable++;
    if (!summary || summary.source.modifiedAt < since || isExcepted(scope, summary) || existsSync(summary.file))
      continue;
    if (!holds || holds(summary.source.folders, summary.endedAt)) found.summaries.push({ ...summary, deleted: true });
  }
  return found;
}

/** Everything that is kept of the scope's sessions, whether or not their transcripts remain. */
export function keptSessions(scope: Scope, host: Host): Kept[] {
  const project = projectIn(scope, host);
  const holds = project && holdsSession(project);
  return keptPathsIn(scope, openStore(host), project).flatMap((path): Kept[] => {
    const head = validHead().safeParse(readUnchecked(`${path}.summary`)).data;
    if (!head) return [{ path }];
    if (head.source.modifiedAt < (scope.since ?? 0) || holds?.(head.source.folders, head.endedAt) === false) return [];
    return [{ path, head: { ...head, deleted: !existsSync(head.file) } }];
  });
}

/** How many sessions of the scope an output that needs transcripts cannot show. `live` have one, maybe a newer one. */
export function countDeleted(scope: Scope, host: Host, live: { id: string }[]): number {
  const ids = new Set(
    keptSessions(scope, host).flatMap(({ head }) => (head?.deleted && head.marks.length ? head.id : [])),
  );
  for (const { id } of live) ids.delete(id);
  return ids.size;
}

/** With `everything`, also what is cached of other folders of transcripts. */
export function removeKept(sessions: Kept[], host: Host, everything: boolean): void {
  const store = openStore(host);
  for (const { path, head } of sessions) removeParts(store, path, head?.file);
  if (!everything) return;
  for (const folder of [store.state, ...store.caches])
    ifWritable(() => rmSync(folder, { recursive: true, force: true }));
}
