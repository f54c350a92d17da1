// `afteraction forget`: removes what is kept of sessions, which is their summaries and their part in verdicts, themes and audits.

import { rmSync } from "node:fs";
import * as z from "zod";
import { transcriptsWithPrefix } from "../../clients/target.ts";
import { type ForgottenSession, keptSummaries, noteForgotten, removeKept } from "../../history/deleted.ts";
import { projectIn } from "../../history/scope.ts";
import type { SummaryHead } from "../../history/summary.ts";
import { legacyVerdictFiles } from "../../history/upgrade.ts";
import { documentText } from "../../output/json.ts";
import { blocks, code } from "../../output/markdown.ts";
import { isWritable } from "../../util/files.ts";
import { count, number } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { userStateFolder } from "../../util/private-files.ts";
import { UserError } from "../../util/user-error.ts";
import { AUDITS } from "../audit/memory.ts";
import { listLessons } from "../lessons/lesson-file.ts";
import { forgetCounts, keptCountsIn } from "../lessons/verdict/counts.ts";
import type { SessionCount } from "../lessons/verdict/session-count.ts";
import { dropWaitingNews } from "../news/stored.ts";
import { forgetThemes } from "../said/memory.ts";
import { forgetShown } from "../said/shown.ts";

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

/** What is left of a session without its summary. */
type Trace = Pick<SessionCount, "session" | "startedAt">;

export function forget(choice: Choice, host: Host): Forgotten {
  const { session: prefix = "", before = Infinity, dryRun } = choice;
  const scope = { all: choice.all || prefix !== "" };
  const project = projectIn(scope, host);
  if (!dryRun && !isWritable(userStateFolder(host))) {
    throw new UserError(`${userStateFolder(host)} cannot be written, as in a sandbox. Run this in your own terminal.`);
  }
  adoptLegacyCounts(host);
  const isWhole = prefix === "" && before === Infinity;
  const known = keptSummaries(scope, host);
  const kept = known.filter(({ head }) => (head ? head.id.startsWith(prefix) && head.endedAt < before : isWhole));
  const ends = new Map(known.flatMap(({ head }) => (head ? [[head.id, head.endedAt]] : [])));
  const isChosen = ({ session, startedAt }: Trace): boolean =>
    session.startsWith(prefix) && (ends.get(session) ?? startedAt) < before;
  const heads = kept.flatMap(({ head }) => head ?? []);
  const isRemembered = isWhole
    ? undefined
    : ({ id, endedAt }: { id: string; endedAt: number }) => isChosen({ session: id, startedAt: endedAt });
  const remembered = [forgetThemes, AUDITS.forget].flatMap((from) => from(project, host, isRemembered, true));
  const sorted = remembered.map(({ id, startedAt }) => ({
    session: id,
    startedAt,
  }));
  const sessions = distinctSessions(heads, [...forgetCounts(project, host, isChosen, true), ...sorted], host);
  if (prefix && sessions.length !== 1) throw notOneSession(prefix, sessions);
  const unreadable = kept.length - heads.length;
  const forgotten = {
    project: project?.root,
    sessions: sessions.map(({ id, deleted }) => ({ id, deleted })),
    unreadable,
  };
  if (dryRun) return forgotten;

  // Noted first: a verdict must not improve because its relapses were forgotten, even if this run is cut short.
  const legacy = scope.all && isWhole ? legacyVerdictFiles(host) : [];
  const unknown = unreadable || legacy.length ? [{ id: "", endedAt: host.now, deleted: true, folders: [] }] : [];
  const where = project ?? (prefix ? heads.flatMap(({ source }) => source.folders) : []);
  noteForgotten(where, [...sessions, ...unknown], host);
  forgetCounts(project, host, isChosen);
  forgetThemes(project, host, isRemembered);
  AUDITS.forget(project, host, isRemembered);
  forgetShown(host);
  dropWaitingNews(host);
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
    "They leave the themes and the rule audit too. No transcript, lesson or ledger is changed.",
  );
}

/** Counts from version 0.1 name no project until they are saved again, which takes the checkout's lessons. */
function adoptLegacyCounts(host: Host): void {
  const project = projectIn({}, host);
  if (!project) return;
  const counts = listLessons(project.checkout).lessons.map(keptCountsIn(project, host));
  for (const { bySession, save } of counts) save([...bySession.values()]);
}

/** A session can have several summaries, or only a count. */
function distinctSessions(heads: SummaryHead[], counts: Trace[], host: Host): ForgottenSession[] {
  const sessions = new Map<string, ForgottenSession>();
  for (const { id, endedAt, deleted = false, source } of heads) {
    if (sessions.get(id)?.deleted !== false) sessions.set(id, { id, endedAt, deleted, folders: source.folders });
  }
  for (const { session: id, startedAt } of counts) {
    if (sessions.has(id)) continue;
    sessions.set(id, { id, endedAt: startedAt, deleted: transcriptsWithPrefix(id, host).length === 0, folders: [] });
  }
  return [...sessions.values()];
}

function notOneSession(prefix: string, sessions: ForgottenSession[]): UserError {
  return new UserError(
    sessions.length
      ? `"${prefix}" starts ${sessions.length} sessions' ids. Give more of the one you mean.`
      : `Nothing is kept of a session whose id starts with "${prefix}". \`afteraction forget --dry-run --json\` lists this project's.`,
  );
}
