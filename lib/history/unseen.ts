// Claude Code deletes a transcript some days after its last write. If no scan came in time, a session may have gone
// without leaving a summary, and nothing can be claimed about that stretch.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { allRecords, type ProjectRecord, recordsOf, rememberProject, writeRecord } from "../clients/known-projects.ts";
import type { Project } from "../clients/project.ts";
import { retentionOf } from "../instructions/settings.ts";
import { isWithin, realPath } from "../util/files.ts";
import { claudeFolder, type Host } from "../util/host.ts";
import type { SummaryHead } from "./summary.ts";

const DAY_MS = 86_400_000;

/** The latest such stretch: sessions up to `until` may be missing, and none since `noticedAt` is. */
export type Unseen = NonNullable<ProjectRecord["unseen"]>;

/** Notes a scan of all of a project's sessions. One whose summaries are not all kept protects nothing, and is not noted. */
export function noteScan(project: Project, summaries: SummaryHead[], isKept: boolean, host: Host): Unseen | undefined {
  const records = recordsOf(project, host);
  const [last] = records.flatMap(({ scan }) => scan ?? []).sort((a, b) => b.at - a.at);
  const [earlier] = records.flatMap(({ unseen }) => unseen ?? []).sort((a, b) => b.noticedAt - a.noticedAt);
  const { days } = retentionOf({ ...host, cwd: project.checkout });
  const claudes = summaries.filter(({ client }) => client === "claude");
  // A transcript that is still there shows that the client has deleted none that is younger.
  const until = claudes.reduce(
    (oldest, { deleted, source }) => (deleted ? oldest : Math.min(oldest, source.modifiedAt)),
    host.now - Math.min(days, last?.retentionDays ?? days) * DAY_MS,
  );
  // Codex deletes nothing.
  const mayDelete = claudes.length > 0 || existsSync(join(claudeFolder(host), "projects"));
  const unseen = mayDelete && until > (last?.at ?? 0) ? later(earlier, until, host) : earlier;
  rememberProject(project, host, isKept ? { unseen, scan: { at: host.now, retentionDays: days } } : {});
  return unseen;
}

/** What was forgotten is as good as never seen: in a project, in those that had one of some folders, or in all. */
export function noteForgotten(where: Project | string[], until: number, host: Host): void {
  const holds = (record: ProjectRecord, folder: string): boolean =>
    Object.keys(record.checkouts).some((checkout) => isWithin(checkout, realPath(folder)));
  if (!Array.isArray(where)) rememberProject(where, host);
  const records = Array.isArray(where)
    ? allRecords(host).filter((record) => where.length === 0 || where.some((folder) => holds(record, folder)))
    : recordsOf(where, host);
  for (const record of records) writeRecord({ ...record, unseen: later(record.unseen, until, host) }, host);
}

function later(earlier: Unseen | undefined, until: number, { now }: Host): Unseen {
  return { until: Math.max(until, earlier?.until ?? 0), noticedAt: Math.max(now, until) };
}
