// Counts what each session since a lesson landed adds to its verdict. The counts are kept in the state folder, as ids,
// citations and times: they save going through the session again, and some cannot be made once its transcript is gone.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { recordsOf } from "../../../clients/known-projects.ts";
import { homeOf, type Project } from "../../../clients/project.ts";
import type { HistoryEntry } from "../../../history/forks.ts";
import type { Progress } from "../../../history/scope.ts";
import { codeVersion } from "../../../history/store.ts";
import { legacyVerdictFiles } from "../../../history/upgrade.ts";
import { coverageOf, readHistory } from "../../../history/walk.ts";
import type { Coverage, Placed } from "../../../session/model.ts";
import { readUnchecked } from "../../../util/checked-file.ts";
import { ifWritable, jsonOf, namesIn, textOf } from "../../../util/files.ts";
import { checksumOf, hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import { once } from "../../../util/memoize.ts";
import { userStateFolder } from "../../../util/private-files.ts";
import { replaceFile } from "../../../util/replace-file.ts";
import { type PastSession, pastSessionReader } from "../../guards/recording.ts";
import { type SessionSummary, SUMMARISER } from "../../patterns/summariser.ts";
import { saidIn } from "../../said/messages.ts";
import type { Lesson } from "../lesson.ts";
import { addSession, canShowKept, needsMoreThanIsKept, noSessions, observe } from "./observe.ts";
import { countSchema, type FirstHit, type SessionCount } from "./session-count.ts";
import { countTheme, type ThemeCount } from "./theme-watch.ts";

const FORMAT = "afteraction.counts/1";
const NAME_DIGITS = 16;

const fileSchema = z.object({
  format: z.literal(FORMAT),
  /** When version 0.1, which kept no summaries, last counted every session. */
  countedUntil: z.number(),
  sessions: z.array(countSchema),
});

interface Counted {
  lesson: Lesson;
  sessions: SessionCount[];
  /** Set where sessions since it landed may be missing: from this time on, none is. */
  completeFrom?: number;
  /** Set for a lesson that watches a theme. `sessions` then hold only what its guard stopped. */
  theme?: ThemeCount;
}

interface Counting extends Counted {
  kept: KeptCounts;
  version: string;
  /** When the sessions began of which only a count is left. */
  countOnlyStarts: Set<number>;
}

interface KeptCounts {
  countedUntil: number;
  bySession: Map<string, SessionCount>;
  save(sessions: SessionCount[]): void;
}

/** Also brings the project's kept summaries and counts up to date. */
export function countSince(
  lessons: Lesson[],
  host: Host,
  onProgress?: Progress,
): { counted: Counted[]; coverage: Coverage } {
  const history = lessons.length ? readHistory({}, host, SUMMARISER, { onProgress }) : undefined;
  if (!history?.project) return { counted: [], coverage: coverageOf([]) };
  const { unseen } = history;
  const keptFor = keptCountsIn(history.project, host);
  const summarised = new Set(history.sessions.map(({ summary }) => summary.id));
  const countOnly = new Set<string>();
  const said = once(() => saidIn(history, {}, host));
  const countings = lessons.map((lesson): Counting => {
    const kept = keptFor(lesson);
    const sessions = [...kept.bySession.values()].filter(
      ({ session }) => !summarised.has(session) && !history.setAside.has(session),
    );
    for (const { session } of sessions) countOnly.add(session);
    const hasGap = unseen && unseen.until > Math.max(Date.parse(lesson.landed), kept.countedUntil);
    return {
      ...{ lesson, kept, sessions, completeFrom: hasGap ? unseen.noticedAt : undefined },
      theme:
        lesson.watch?.on === "theme" ? countTheme(lesson.watch.theme, Date.parse(lesson.landed), said()) : undefined,
      version: checksumOf(codeVersion() + JSON.stringify(lesson.guard)),
      countOnlyStarts: new Set(sessions.map(({ startedAt }) => startedAt)),
    };
  });

  const earliest = Math.min(...lessons.map(({ landed }) => Date.parse(landed)));
  const recent = history.sessions.filter(
    ({ summary }) => Math.max(summary.source.modifiedAt, summary.endedAt) >= earliest,
  );
  const readPast = pastSessionReader(history);
  for (const entry of recent) {
    const past = once(() => readPast(entry));
    for (const counting of countings) {
      if (entry.summary.endedAt >= Date.parse(counting.lesson.landed)) countSession(counting, entry, past);
    }
  }
  for (const { kept, sessions } of countings) kept.save(sessions);
  const summaries = recent.map(({ summary }) => summary);
  return { counted: countings, coverage: coverageOf(summaries, history.unreadable, countOnly.size, history.leftOut) };
}

/** Gives what is kept for a lesson: here, where the project was before, and from version 0.1. */
export function keptCountsIn(project: Project, host: Host): (lesson: Lesson) => KeptCounts {
  const folders = foldersOf(project, host);
  const roots = new Set([project.root, ...(project.former ?? []).map(({ folder }) => folder)]);
  const legacyFiles = legacyVerdictFiles(host);
  return ({ id, landed, watch }) => {
    // A lesson that watches for something else starts afresh.
    const name = `${hashOf(JSON.stringify([id, landed, watch], sortedKeys), NAME_DIGITS)}.json`;
    const names = [...roots].map((root) => hashOf(JSON.stringify([root, id, landed, watch]), NAME_DIGITS));
    const legacy = legacyFiles.flatMap(({ file, key, writtenAt }) => {
      const sessions = names.includes(key) ? z.array(countSchema).safeParse(readUnchecked(file)).data : undefined;
      return sessions ? { file, sessions, countedUntil: writtenAt } : [];
    });
    const kept = [...legacy, ...folders.flatMap((folder) => readCounts(join(folder, name)) ?? [])];
    const countedUntil = Math.max(0, ...kept.map((one) => one.countedUntil));
    return {
      countedUntil,
      bySession: new Map(kept.flatMap(({ sessions }) => sessions.map((count) => [count.session, count]))),
      save(sessions) {
        ifWritable(() => {
          if (sessions.length > 0) writeCounts(join(folders.at(-1) ?? "", name), countedUntil, sessions);
          for (const { file } of legacy) rmSync(file, { force: true });
        });
      },
    };
  };
}

/** Removes the counts that pass the test, of one project or of all, and gives them. */
export function forgetCounts(
  project: Project | undefined,
  host: Host,
  isForgotten: (count: SessionCount) => boolean,
  dryRun = false,
): SessionCount[] {
  const root = join(userStateFolder(host), "verdicts");
  const folders = project ? foldersOf(project, host) : namesIn(root).map((name) => join(root, name));
  return folders
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .flatMap((file) => {
      const { countedUntil = 0, sessions = [] } = readCounts(file) ?? {};
      const [forgotten, left] = [sessions.filter(isForgotten), sessions.filter((count) => !isForgotten(count))];
      if (dryRun || forgotten.length === 0) return forgotten;
      if (left.length > 0) writeCounts(file, countedUntil, left);
      else rmSync(file);
      return forgotten;
    });
}

function countSession(
  counting: Counting,
  entry: HistoryEntry<SessionSummary>,
  readPast: () => PastSession | undefined,
): void {
  const { lesson, kept, version, sessions } = counting;
  const { summary, originals } = entry;
  const source = checksumOf([summary, ...originals].map(({ id, coverage }) => `${id} ${coverage.bytes}`).join());
  const earlier = kept.bySession.get(summary.id);
  const isCurrent =
    earlier?.source === source &&
    (earlier.version === version || (summary.deleted && needsMoreThanIsKept(lesson.watch)));
  // A fork starts when its original did. With no summary of that, what it copied would count a second time.
  const lacksOriginal = counting.countOnlyStarts.has(summary.startedAt);
  if (earlier && (isCurrent || lacksOriginal)) {
    sessions.push(earlier);
    return;
  }
  const past = readPast();
  const count = past && countOf(lesson, past);
  const isSure = count && (count.relapse || canShowKept(lesson.watch, past));
  if (isSure) sessions.push({ ...count, source, version });
  else if (earlier) sessions.push(earlier);
  // What is left of it cannot show that nothing went wrong, and neither can a count from before it went on.
  const isCounted = earlier && (earlier.relapse || (earlier.source ?? source) === source);
  if (!isSure && !isCounted) counting.completeFrom = Math.max(counting.completeFrom ?? 0, summary.endedAt);
}

function countOf(lesson: Lesson, past: PastSession): SessionCount {
  const { id: session, startedAt } = past.session;
  const landed = Date.parse(lesson.landed);
  const seen = observe(lesson, past);
  const firstHitOf = ([first, ...more]: Placed[]): FirstHit | undefined =>
    first && { session, cite: first.cite, at: first.at, times: 1 + more.length };
  const stopped = firstHitOf(seen.stopped.filter(({ at }) => at >= landed));
  const counts = noSessions();
  // A session that was under way has not read the rule, and is already among the counts from before.
  if (startedAt < landed) return { session, startedAt, counts, stopped };
  addSession(counts, seen, past);
  return { session, startedAt, counts, relapse: firstHitOf(seen.failures), stopped };
}

/** The one for where the project is now comes last. */
function foldersOf(project: Project, host: Host): string[] {
  const home = homeOf(project);
  const earlier = recordsOf(project, host).flatMap((record) => (record.home === home ? [] : record.home));
  return [...new Set([...earlier, home])].map((one) => join(userStateFolder(host), "verdicts", checksumOf(one)));
}

function readCounts(file: string): z.output<typeof fileSchema> | undefined {
  const json = jsonOf(file);
  return json === undefined ? undefined : fileSchema.safeParse(json).data;
}

function writeCounts(file: string, countedUntil: number, sessions: SessionCount[]): void {
  const text = JSON.stringify({ format: FORMAT, countedUntil, sessions }, sortedKeys);
  if (textOf(file) !== text) replaceFile(file, text, { private: true, durable: true });
}

/** A replacer for JSON whose text must not depend on the order of a schema's fields. */
function sortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
