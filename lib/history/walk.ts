// The one way through a history: `readHistory` for its summaries, `readSessions` for what only transcripts hold.
import { basename } from "node:path";
import { lastActiveOf, readTranscript } from "../clients/catalog.ts";
import type { Transcript } from "../clients/client.ts";
import { rememberProject } from "../clients/known-projects.ts";
import { type LeftOut, leftOutNotes } from "../clients/left-out.ts";
import { transcriptAt } from "../clients/listing.ts";
import type { Project } from "../clients/project.ts";
import { sumCoverage } from "../session/coverage.ts";
import { markOf } from "../session/marks.ts";
import type { Coverage, Placed, Session } from "../session/model.ts";
import { callsOf, stepsOf } from "../session/query.ts";
import { groupBy } from "../util/collections.ts";
import { isReadable } from "../util/files.ts";
import { count } from "../util/format.ts";
import type { Host } from "../util/host.ts";
import { memoize, once } from "../util/memoize.ts";
import { sessionFrom } from "./calls.ts";
import { deletedSummaries, keptPathsIn, noteScan, type Unseen, withDamaged } from "./deleted.ts";
import { type HistoryEntry, originalsFirst, withOriginals } from "./forks.ts";
import { bytesOf, listingOf, type Progress, projectIn, type Scope } from "./scope.ts";
import { keptNameOf, openStore, readKeptCalls, readPart, type Store, storedSummaries, sweepCache } from "./store.ts";
import { summariseAll, summariseOne } from "./summarise.ts";
import { isUpToDate, type Summariser, type SummaryHead, summaryOf, transcriptBehind } from "./summary.ts";

export interface WalkOptions {
  onProgress?: Progress;
  /** Sessions that count whether or not they are in the scope. */
  including?: Session[];
  /** Of the transcripts that have no summary yet, those to read now. By default, all. */
  affordable?(missing: Transcript[]): Transcript[];
}

export interface History<Summary> {
  /** With the folders that it had before. Absent for a scope that is not one project. */
  project?: Project;
  /** Each session once, originals first. */
  sessions: HistoryEntry<Summary>[];
  /** Transcripts and kept summaries that could not be opened. */
  unreadable: number;
  /** Transcripts that were not `affordable`. */
  unread: number;
  /** For the coverage line: the threads that are no sessions. `coverageOf` takes them. */
  leftOut?: LeftOut;
  /** The ids of sessions that were summarised from a home which is no longer searched. They are not deleted, and do not count. */
  setAside: Set<string>;
  /** The scope's `latest` left some out. */
  hasOlder: boolean;
  /** Known only after a walk through all of a project. */
  unseen?: Unseen;
  /**
   * The session as its kept calls give it. Once its transcript is gone, most outputs are empty or cut.
   * `commands` is faster, and may hold only the commands, with outputs only for failures and checks.
   */
  callsOf(summary: Summary, part?: "calls" | "commands"): Session | undefined;
}

interface ReadSession {
  /** Absent where the transcript could not be opened. */
  session?: Session;
  /** False for what a fork shares with a session that came before. */
  isNew(place: Placed): boolean;
}

/** The summary of every session in the scope, those whose transcripts were deleted included. */
export function readHistory<Facts>(
  scope: Scope,
  host: Host,
  summariser: Summariser<Facts>,
  options: WalkOptions = {},
): History<SummaryHead & Facts> {
  type Summary = SummaryHead & Facts;
  const store = openStore(host, scope.from === undefined);
  const project = projectIn(scope, host);
  const paths = keptPathsIn(scope, store, project);
  const kept = groupBy(paths, (path) => basename(path));
  const storedOf = memoize((transcript: Transcript): Summary | undefined => {
    for (const summary of storedSummaries<Summary>(store, transcript, kept.get(keptNameOf(transcript.file)) ?? [])) {
      if (isUpToDate(summary, transcript) && isReadable(transcript.file)) return summary;
    }
    return undefined;
  });
  const { latest = Infinity } = scope;
  // One more than was asked for tells whether there are older ones.
  const { transcripts: listed, leftOut } = listingOf({ ...scope, latest: latest + 1 }, host, (transcript) => {
    const folders = storedOf(transcript)?.source.folders;
    return folders && { folders, delegated: false };
  });
  const transcripts = listed.slice(0, latest);
  const missing = transcripts.filter((transcript) => !storedOf(transcript));
  const chosen = options.affordable?.(missing) ?? missing;
  const made = summariseAll(chosen, store, summariser, options.onProgress);
  const live = transcripts.flatMap((transcript): Summary[] => {
    const json = made.get(transcript.file)?.json;
    const summary = json === undefined ? storedOf(transcript) : (JSON.parse(json) as Summary);
    return summary ? [summary] : [];
  });

  const listedNames = new Set(listed.map(({ file }) => keptNameOf(file)));
  const unlisted = paths.filter((path) => !listedNames.has(basename(path)));
  const room = latest - listed.length;
  const deleted = deletedSummaries(unlisted, { ...scope, latest: room + 1 }, store, project, summariser, host);
  const outside = summariseUnlisted(options.including ?? [], live, summariser);
  const summaries = [...live, ...deleted.summaries.slice(0, room), ...outside.keys()];

  const isWhole = !scope.since && !scope.except && latest === Infinity && chosen.length === missing.length;
  const isKept = store.durable && [...made.values()].every((one) => one.isKept);
  if (isWhole || made.size > 0) sweepCache(store);
  if (project && !isWhole) rememberProject(project, host);
  return {
    project,
    sessions: withOriginals(summaries),
    unreadable: chosen.length - made.size + deleted.unreadable.length,
    unread: missing.length - chosen.length,
    leftOut,
    setAside: new Set(deleted.setAside.filter((id) => !summaries.some((summary) => summary.id === id))),
    hasOlder: deleted.summaries.length > room,
    unseen:
      project && isWhole ? withDamaged(noteScan(project, summaries, isKept, host), deleted.unreadable) : undefined,
    callsOf: (summary, part = "calls") => outside.get(summary) ?? keptSession(summary, part, store, summariser),
  };
}

/** Whole transcripts, one in memory at a time and originals first. */
export function* readSessions(transcripts: Transcript[], onProgress?: Progress): Generator<ReadSession> {
  const allBytes = bytesOf(transcripts);
  const seen = new Set<string>();
  let doneBytes = 0;
  const open = (transcript: Transcript): Session | undefined => {
    onProgress?.(doneBytes, allBytes);
    return readTranscript(transcript);
  };
  const ordered = originalsFirst(transcripts, (one) => ({ ...one, endedAt: lastActiveOf(one) }), open);
  for (const [{ bytes }, session] of ordered) {
    yield { session, isNew: (place) => !seen.has(markOf(place)) };
    for (const place of session ? placesIn(session) : []) seen.add(markOf(place));
    doneBytes += bytes;
  }
}

/** Everything that a fork can have copied. */
export function placesIn(session: Session): Placed[] {
  const steps = stepsOf(session);
  return [
    ...steps,
    ...steps.flatMap(({ remarks }) => remarks),
    ...callsOf(session),
    ...session.events,
    ...session.human,
  ];
}

/** What stands behind a count over these sessions. Their own warnings are left out, since each speaks of one. */
export function coverageOf(
  sessions: Pick<SummaryHead, "coverage" | "deleted" | "away">[],
  unreadable = 0,
  alsoDeleted = 0,
  leftOut?: LeftOut,
): Coverage {
  const coverage = sumCoverage(sessions.map((session) => session.coverage));
  coverage.warnings.push(...leftOutNotes(leftOut));
  if (unreadable) coverage.warnings.push(`${count(unreadable, "transcript")} could not be opened.`);
  const away = sessions.filter((session) => session.away).length;
  if (away)
    coverage.warnings.push(`Counted from what was kept, while their folder is not there: ${count(away, "session")}.`);
  const deleted = sessions.filter((session) => session.deleted).length - away + alsoDeleted;
  if (deleted)
    coverage.warnings.push(`Counted from what was kept, with no transcript any more: ${count(deleted, "session")}.`);
  return deleted ? { ...coverage, deleted } : coverage;
}

/** Summaries, which are not stored, of those sessions that the scope did not take in. */
function summariseUnlisted<Facts>(
  sessions: Session[],
  listed: SummaryHead[],
  summariser: Summariser<Facts>,
): Map<SummaryHead & Facts, Session> {
  const outside = sessions.filter(({ file }) => !listed.some((summary) => summary.file === file));
  return new Map(
    outside.flatMap((session) =>
      transcriptAt(session.client, session.file, session.id).map((transcript) => [
        summaryOf(session, { transcript, folders: [], readAt: 0 }, summariser),
        session,
      ]),
    ),
  );
}

/** Undefined where the calls can neither be read nor made again. */
function keptSession<Facts>(
  summary: SummaryHead,
  part: "calls" | "commands",
  store: Store,
  summariser: Summariser<Facts>,
): Session | undefined {
  if (summary.deleted) {
    const log = readKeptCalls(store, summary);
    return log && sessionFrom(summary, log);
  }
  const madeAgain = once(() => summariseOne(transcriptBehind(summary), store, summariser));
  const log = readPart(store, summary, part) ?? madeAgain()?.[part];
  const outputs = once(() => readPart(store, summary, "outputs") ?? madeAgain()?.outputs ?? []);
  return log && sessionFrom(summary, log, outputs);
}
