// What the project's other sessions say about one session. It is optional context, so it never waits for a long scan.
import type { Transcripts } from "../../clients/catalog.ts";
import type { Transcript } from "../../clients/client.ts";
import { type HistoryEntry, uncopied } from "../../history/forks.ts";
import { bytesOf } from "../../history/scope.ts";
import { readHistory } from "../../history/walk.ts";
import { type Marked, markOf } from "../../session/marks.ts";
import type { Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import { compareText } from "../../util/collections.ts";
import type { Host } from "../../util/host.ts";
import type { Comparison } from "../backtrack/comparison.ts";
import type { Incident, PatternSession } from "./facts.ts";
import { groupIncidents, sessionsOf } from "./find.ts";
import { classifyCall, wentWrong } from "./incident.ts";
import { incidentOf, type SessionSummary, SUMMARISER } from "./summariser.ts";
import { withCurrentKeys } from "./symptoms.ts";

const MAX_SESSIONS = 100;
/** This much that has no summary yet is read at once, in about half a second. */
const SMALL_HISTORY_BYTES = 32_000_000;
/** Of a larger history, each run summarises this much. */
const INSTALMENT_BYTES = 2_000_000;

export interface Totals {
  calls: number;
  backtracks: number;
  /** The attempts in backtracks that did not achieve their aim. */
  wastedCalls: number;
}

/** `listing` saves listing the project's transcripts again. */
export function contextOf(session: Session, host: Host, listing?: Transcripts): Comparison {
  const cwd = listing ? host.cwd : session.cwd;
  if (!cwd) return { ...compareWith(session, []), unread: 0, unreadable: 0, hasOlder: false };
  const scope = { latest: MAX_SESSIONS, except: session, listing };
  const { sessions, unread, unreadable, hasOlder } = readHistory(scope, { ...host, cwd }, SUMMARISER, { affordable });
  // Figures from whatever happens to be summarised would change from run to run.
  if (unread > 0) return { ...compareWith(session, []), unread, unreadable, hasOlder };
  const others = sessions.map((entry) => ({
    ...entry.summary,
    turns: uncopied(entry, ({ turns }) => turns),
    incidents: incidentsOf(entry),
  }));
  return { ...compareWith(session, others), unread, unreadable, hasOlder };
}

/** A session's own incidents, ready to be grouped with those of others. */
export function incidentsOf(entry: HistoryEntry<SessionSummary>): Incident[] {
  const incidents = uncopied(entry, (summary) => summary.incidents);
  return entry.summary.deleted ? incidents.map(withCurrentKeys) : incidents;
}

/** The sessions that have work of their own, oldest first. */
export function withWork<Kind extends PatternSession>(sessions: Kind[]): Kind[] {
  return sessions
    .filter(({ turns, incidents }) => turns.length > 0 || incidents.length > 0)
    .sort((a, b) => a.endedAt - b.endedAt || compareText(a.id, b.id));
}

export function totalsOf(sessions: PatternSession[]): Totals {
  const totals = { calls: 0, backtracks: 0, wastedCalls: 0 };
  for (const { calls, backtracks, wastedCalls } of sessions.flatMap(({ turns }) => turns)) {
    totals.calls += calls;
    totals.backtracks += backtracks;
    totals.wastedCalls += wastedCalls;
  }
  return totals;
}

/** `summaries` hold nothing that one copied from another. */
function compareWith(
  session: Session,
  summaries: PatternSession[],
): Omit<Comparison, "unread" | "unreadable" | "hasOlder"> {
  const work = summaries.length ? workOf(session) : [];
  // What a fork shares with this session is no other session's.
  const ownMarks = new Set(work.map((call) => markOf(call, call.id)));
  const isOthers = ({ mark }: Marked): boolean => !ownMarks.has(mark);
  const others = withWork(
    summaries
      .filter(({ id }) => id !== session.id)
      .map((other) => ({ ...other, turns: other.turns.filter(isOthers), incidents: other.incidents.filter(isOthers) })),
  );
  const incidents = new Map(
    work.filter(wentWrong).map((call) => [call, incidentOf(call, classifyCall(session, call))]),
  );
  const own: PatternSession = { ...session, turns: [], incidents: [...incidents.values()], harmless: [] };
  const elsewhere = new Map<Incident | undefined, number>();
  for (const { occurrences } of groupIncidents([...others, own])) {
    const sessions = sessionsOf(occurrences).length - 1;
    for (const { incident } of occurrences) elsewhere.set(incident, sessions);
  }
  return {
    sessions: others.length,
    deleted: others.filter(({ deleted }) => deleted).length,
    usual: totalsOf(others),
    seenIn: (calls) => calls.reduce((most, call) => Math.max(most, elsewhere.get(incidents.get(call)) ?? 0), 0),
  };
}

function affordable(missing: Transcript[]): Transcript[] {
  let allowance = bytesOf(missing) <= SMALL_HISTORY_BYTES ? SMALL_HISTORY_BYTES : INSTALMENT_BYTES;
  return missing.filter(({ bytes }) => {
    if (bytes > allowance) return false;
    allowance -= bytes;
    return true;
  });
}
