// One session set against the project's others.
import type { Call, Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import type { Digest, Incident } from "./digest.ts";
import { incidentOf } from "./digest-session.ts";
import { distinctSessions } from "./distinct.ts";
import { groupIncidents, sessionsOf } from "./group.ts";
import { markOf } from "./mark.ts";
import { natureOf, wentWrong } from "./signs.ts";

export interface Totals {
  calls: number;
  backtracks: number;
  /** The attempts in backtracks that did not achieve their aim. */
  wastedCalls: number;
}

export interface Comparison {
  /** How many other sessions with work in them it was compared with. */
  sessions: number;
  /** Of those sessions together. */
  usual: Totals;
  /** In how many of them the cause of one of these calls' failure was seen too: the most for any of the calls. */
  seenIn(calls: Call[]): number;
}

export function compareWith(session: Session, digests: Digest[]): Comparison {
  const work = digests.length ? workOf(session) : [];
  // What a fork shares with this session is no other session's.
  const ownMarks = new Set(work.map((call) => markOf(call, call.id)));
  const isOthers = ({ mark }: { mark: string }): boolean => !ownMarks.has(mark);
  const others = distinctSessions(
    digests
      .filter(({ id }) => id !== session.id)
      .map((digest) => ({
        ...digest,
        turns: digest.turns.filter(isOthers),
        incidents: digest.incidents.filter(isOthers),
      })),
  );
  const incidents = new Map(work.filter(wentWrong).map((call) => [call, incidentOf(call, natureOf(session, call))]));
  const own: Digest = { ...session, turns: [], incidents: [...incidents.values()], reactions: [], harmless: [] };
  const elsewhere = new Map<Incident | undefined, number>();
  for (const { occurrences } of groupIncidents([...others, own])) {
    const sessions = sessionsOf(occurrences).length - 1;
    for (const { incident } of occurrences) elsewhere.set(incident, sessions);
  }
  return {
    sessions: others.length,
    usual: totalsOf(others),
    seenIn: (calls) => calls.reduce((most, call) => Math.max(most, elsewhere.get(incidents.get(call)) ?? 0), 0),
  };
}

export function totalsOf(sessions: Digest[]): Totals {
  const totals = { calls: 0, backtracks: 0, wastedCalls: 0 };
  for (const { calls, backtracks, wastedCalls } of sessions.flatMap(({ turns }) => turns)) {
    totals.calls += calls;
    totals.backtracks += backtracks;
    totals.wastedCalls += wastedCalls;
  }
  return totals;
}
