// `afteraction forget`: removes what is kept of sessions, which is their summaries and their part in verdicts.

import { rmSync } from "node:fs";
import * as z from "zod";
import { transcriptsWithPrefix } from "../../../clients/target.ts";
import { keptSummaries, noteForgotten, removeKept } from "../../../history/deleted.ts";
import { projectIn } from "../../../history/scope.ts";
import { legacyVerdictFiles } from "../../../history/upgrade.ts";
import { documentText } from "../../../output/json.ts";
import { blocks, code } from "../../../output/markdown.ts";
import { isWritable } from "../../../util/files.ts";
import { count, number } from "../../../util/format.ts";
import type { Host } from "../../../util/host.ts";
import { userStateFolder } from "../../../util/private-files.ts";
import { UserError } from "../../../util/user-error.ts";
import { listLessons } from "../lesson-file.ts";
import { forgetCounts, keptCountsIn, type SessionCount } from "./counts.ts";

const forgetSchema = z.object({
  kind: z.literal("afteraction.forget/1"),
  project: z.string().nullable(),
  dry_run: z.boolean(),
  sessions: z.array(z.object({ id: z.string(), deleted: z.boolean() })),
  unreadable: z.number(),
});

interface Choice {
  /** Every project. */
  all?: boolean;
  /** The start of one session's id, in any project. */
  session?: string;
  /** Only sessions that ended before this time. */
  before?: number;
  dryRun?: boolean;
}

interface Forgotten {
  /** The project's root. Absent for every project. */
  project?: string;
  sessions: { id: string; deleted: boolean }[];
  /** Kept summaries that do not say whose they are. */
  unreadable: number;
}

export function forget(choice: Choice, host: Host): Forgotten {
  const { session: prefix = "", before = Infinity, dryRun } = choice;
  const scope = { all: choice.all || prefix !== "" };
  const project = projectIn(scope, host);
  if (!dryRun && !isWritable(userStateFolder(host))) {
    throw new UserError(`${userStateFolder(host)} cannot be written, as in a sandbox. Run this in your own terminal.`);
  }
  // Counts from version 0.1 name no project until they are taken in, which only a checkout's lessons can do.
  const here = projectIn({}, host);
  if (here) {
    const keptFor = keptCountsIn(here, host);
    for (const { bySession, save } of listLessons(here.checkout).lessons.map(keptFor)) save([...bySession.values()]);
  }
  const isWhole = prefix === "" && before === Infinity;
  const known = keptSummaries(scope, host);
  const kept = known.filter(({ head }) => (head ? head.id.startsWith(prefix) && head.endedAt < before : isWhole));
  const ends = new Map(known.flatMap(({ head }) => (head ? [[head.id, head.endedAt]] : [])));
  const endOf = ({ session, startedAt }: SessionCount): number => ends.get(session) ?? startedAt;
  const isChosen = (count: SessionCount): boolean => count.session.startsWith(prefix) && endOf(count) < before;

  const sessions = new Map<string, { deleted: boolean; endedAt: number }>();
  for (const { head } of kept) {
    if (head)
      sessions.set(head.id, {
        endedAt: head.endedAt,
        deleted: !!head.deleted && sessions.get(head.id)?.deleted !== false,
      });
  }
  for (const count of forgetCounts(project, host, isChosen, true)) {
    if (sessions.has(count.session)) continue;
    sessions.set(count.session, { endedAt: endOf(count), deleted: !transcriptsWithPrefix(count.session, host).length });
  }
  if (prefix && sessions.size !== 1) throw notOneSession(prefix, [...sessions.keys()]);
  const forgotten = {
    project: project?.root,
    sessions: [...sessions].map(([id, { deleted }]) => ({ id, deleted })),
    unreadable: kept.filter(({ head }) => !head).length,
  };
  if (dryRun) return forgotten;

  // Noted first: a verdict must not improve because its relapses were forgotten, even if this run is cut short.
  const lost = [...sessions.values()].flatMap(({ deleted, endedAt }) => (deleted ? endedAt : []));
  const legacy = scope.all && isWhole ? legacyVerdictFiles(host) : [];
  if (forgotten.unreadable || legacy.length) lost.push(host.now);
  const owner = prefix ? kept.flatMap(({ head }) => head?.source.folders ?? []) : [];
  if (lost.length)
    noteForgotten(
      project ?? owner,
      lost.reduce((a, b) => Math.max(a, b)),
      host,
    );
  forgetCounts(project, host, isChosen);
  for (const { file } of legacy) rmSync(file, { force: true });
  removeKept(kept, host, scope.all && isWhole);
  return forgotten;
}

export function forgetJson({ project, sessions, unreadable }: Forgotten, dryRun: boolean): string {
  const document = { project: project ?? null, dry_run: dryRun, sessions, unreadable };
  return documentText(forgetSchema, { kind: "afteraction.forget/1", ...document });
}

export function forgetMarkdown({ project, sessions, unreadable }: Forgotten, dryRun: boolean): string {
  const where = project ? ` of ${code(project, 200)}` : "";
  if (sessions.length + unreadable === 0) return `Nothing to forget: no such session${where} is kept.`;
  const deleted = sessions.filter((session) => session.deleted).length;
  return blocks(
    `${dryRun ? "Would forget" : "Forgot"} ${count(sessions.length + unreadable, "session")}${where}.`,
    deleted > 0 &&
      `With no transcript, and so gone for good: ${number(deleted)}. ` +
        "A lesson that landed before one of them can be called working only on sessions from now on.",
    sessions.length > deleted &&
      `With a transcript, from which the next scan summarises them again: ${number(sessions.length - deleted)}.`,
    "No transcript, lesson or ledger is changed.",
  );
}

function notOneSession(prefix: string, ids: string[]): UserError {
  return new UserError(
    ids.length
      ? `"${prefix}" starts ${ids.length} sessions' ids. Give more of the one you mean.`
      : `Nothing is kept of a session whose id starts with "${prefix}". \`afteraction forget --dry-run --json\` lists this project's.`,
  );
}
