// One session set against the project's others.

import { type Marked, markOf } from "../../session/marks.ts";
import type { Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import { compareText } from "../../util/collections.ts";
import type { Comparison } from "../backtrack/comparison.ts";
import { groupIncidents, sessionsOf } from "./group.ts";
import { natureOf, wentWrong } from "./signs.ts";
import { incidentOf } from "./summarise.ts";
import type { Incident, Summary } from "./summary.ts";

export interface Totals {
  calls: number;
  backtracks: number;
  /** The attempts in backtracks that did not achieve their aim. */
  wastedCalls: number;
}

/** `summaries` hold nothing that one copied from another. */
export function compareWith(session: Session, summaries: Summary[]): Omit<Comparison, "unread" | "hasOlder"> {
  const work = summaries.length ? workOf(session) : [];
  // What a fork shares with this session is no other session's.
  const ownMarks = new Set(work.map((call) => markOf(call, call.id)));
  const isOthers = ({ mark }: Marked): boolean => !ownMarks.has(mark);
  const others = withWork(
    summaries
      .filter(({ id }) => id !== session.id)
      .map((other) => ({ ...other, turns: other.turns.filter(isOthers), incidents: other.incidents.filter(isOthers) })),
  );
  const incidents = new Map(work.filter(wentWrong).map((call) => [call, incidentOf(call, natureOf(session, call))]));
  const own: Summary = { ...session, turns: [], incidents: [...incidents.values()], harmless: [] };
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

/** The sessions that have work of their own, oldest first. */
export function withWork<Kind extends Summary>(sessions: Kind[]): Kind[] {
  return sessions
    .filter(({ turns, incidents }) => turns.length > 0 || incidents.length > 0)
    .sort((a, b) => a.endedAt - b.endedAt || compareText(a.id, b.id));
}

export function totalsOf(sessions: Summary[]): Totals {
  const totals = { calls: 0, backtracks: 0, wastedCalls: 0 };
  for (const { calls, backtracks, wastedCalls } of sessions.flatMap(({ turns }) => turns)) {
    totals.calls += calls;
    totals.backtracks += backtracks;
    totals.wastedCalls += wastedCalls;
  }
  return totals;
}
