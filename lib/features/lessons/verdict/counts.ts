// What each session since a lesson landed adds to its verdict. The counts are kept in the state folder, as ids,
// citations and times: they save going through the session again, and some cannot be made once its transcript is gone.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { recordsOf } from "../../../clients/known-projects.ts";
import { homeOf, type Project } from "../../../clients/project.ts";
import { releasedVerdictFiles } from "../../../history/upgrade.ts";
import type { Placed } from "../../../session/model.ts";
import { checksumOf, ifWritable, readUnchecked } from "../../../util/checked-file.ts";
import { jsonOf, namesIn, textOf } from "../../../util/files.ts";
import { hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import { userStateFolder } from "../../../util/private-files.ts";
import { replaceFile } from "../../../util/replace-file.ts";
import type { Visit } from "../../guards/history.ts";
import type { Lesson } from "../lesson.ts";
import { addSession, noSessions, observe } from "./observe.ts";
import { baselineSchema } from "./watch.ts";

const FORMAT = "afteraction.counts/1";
const NAME_DIGITS = 16;

/** The first in its session, with how many that session holds. */
const occurrenceSchema = z.object({ session: z.string(), cite: z.string(), at: z.number(), times: z.number() });

const countSchema = z.object({
  session: z.string(),
  startedAt: z.number(),
  /** What it adds to the counts since: each is 0 or 1. */
  counts: baselineSchema,
  relapse: occurrenceSchema.optional(),
  stopped: occurrenceSchema.optional(),
  /** The state of the session and of the code that it was made from. */
  source: z.string().optional(),
  version: z.string().optional(),
});

const fileSchema = z.object({
  format: z.literal(FORMAT),
  /** When version 0.1, which kept no summaries, last counted every session. */
  countedUntil: z.number(),
  sessions: z.array(countSchema),
});

export type Occurrence = z.output<typeof occurrenceSchema>;
export type SessionCount = z.output<typeof countSchema>;

export interface KeptCounts {
  countedUntil: number;
  bySession: Map<string, SessionCount>;
  save(sessions: SessionCount[]): void;
}

export function countOf(lesson: Lesson, visit: Visit): SessionCount {
  const { id: session, startedAt } = visit.session;
  const landed = Date.parse(lesson.landed);
  const seen = observe(lesson, visit);
  const occurrenceOf = ([first, ...more]: Placed[]): Occurrence | undefined =>
    first && { session, cite: first.cite, at: first.at, times: 1 + more.length };
  const stopped = occurrenceOf(seen.stopped.filter(({ at }) => at >= landed));
  const counts = noSessions();
  // A session that was under way has not read the rule, and is already among the counts from before.
  if (startedAt < landed) return { session, startedAt, counts, stopped };
  addSession(counts, seen, visit);
  return { session, startedAt, counts, relapse: occurrenceOf(seen.failures), stopped };
}

/** Gives what is kept for a lesson: here, where the project was before, and from version 0.1. */
export function keptCountsIn(project: Project, host: Host): (lesson: Lesson) => KeptCounts {
  const folders = foldersOf(project, host);
  const roots = new Set([project.root, ...(project.former ?? []).map(({ folder }) => folder)]);
  const releasedFiles = releasedVerdictFiles(host);
  return ({ id, landed, watch }) => {
    // A lesson that watches for something else starts afresh.
    const name = `${hashOf(JSON.stringify([id, landed, watch], sortedKeys), NAME_DIGITS)}.json`;
    const names = [...roots].map((root) => hashOf(JSON.stringify([root, id, landed, watch]), NAME_DIGITS));
    const released = releasedFiles.flatMap(({ file, key, writtenAt }) => {
      const sessions = names.includes(key) ? z.array(countSchema).safeParse(readUnchecked(file)).data : undefined;
      return sessions ? { file, sessions, countedUntil: writtenAt } : [];
    });
    const kept = [...released, ...folders.flatMap((folder) => readCounts(join(folder, name)) ?? [])];
    const countedUntil = Math.max(0, ...kept.map((one) => one.countedUntil));
    return {
      countedUntil,
      bySession: new Map(kept.flatMap(({ sessions }) => sessions.map((count) => [count.session, count]))),
      save: (sessions) =>
        void ifWritable(() => {
          if (sessions.length > 0) writeCounts(join(folders.at(-1) ?? "", name), countedUntil, sessions);
          for (const { file } of released) rmSync(file, { force: true });
        }),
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
      const left = sessions.filter((count) => !isForgotten(count));
      if (dryRun || left.length === sessions.length) return sessions.filter(isForgotten);
      if (left.length > 0) writeCounts(file, countedUntil, left);
      else rmSync(file);
      return sessions.filter(isForgotten);
    });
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
