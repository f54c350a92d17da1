// What patterns, claims and bypasses keep of a session.

import { markOf, placeOf, type Quote, type Quoter } from "../../session/marks.ts";
import type { Call, Session } from "../../session/model.ts";
import { outsideOwnTurns, workOf } from "../../session/query.ts";
import { flatMap } from "../../util/collections.ts";
import { excerpt } from "../../util/text.ts";
import { hasFailed } from "../backtrack/detect/aim.ts";
import type { Backtrack } from "../backtrack/detect/backtrack.ts";
import { findBacktracks } from "../backtrack/detect/find.ts";
import { type Bypass, findBypasses } from "../claims/bypasses.ts";
import { type Claim, isUnsupported } from "../claims/claim.ts";
import { findClaims } from "../claims/find.ts";
import { type Aftermath, aftermathOf } from "./aftermath.ts";
import { harmlessIn } from "./harmless.ts";
import { reactionsIn } from "./reactions.ts";
import { type Nature, natureOf, portable, wentWrong } from "./signs.ts";
import type { Findings, Incident, TurnTally } from "./summary.ts";

const MAX_KEPT_TEXT = 200;

/** Another tool's account of a session lacks the commands and outputs, so it counts as a session without work. */
export function findingsOf(session: Session, quote: Quoter): Findings {
  if (session.imported) return { turns: [], incidents: [], reactions: [], harmless: [], claims: [], bypasses: [] };
  const work = workOf(session);
  const backtracks = findBacktracks(session);
  const natures = new Map(work.filter(wentWrong).map((call) => [call, natureOf(session, call)]));
  const aftermath = aftermathOf(session, natures, backtracks);
  const claims = findClaims(session);
  const unsupported = claims.filter(isUnsupported);
  const bypasses = findBypasses(session);
  const feedback = new Map(session.human.filter(({ callId }) => callId).map((message) => [message.callId, message]));
  const ofCalls = [...natures].map(([call, nature]): Incident => {
    const said = feedback.get(call.id);
    return incidentOf(call, nature, aftermath.get(call), said && quote(said));
  });
  // What the agent fixed at once has not troubled anyone.
  const fixed = new Set(flatMap(backtracks, ({ attempts, resolvedBy }) => (resolvedBy ? attempts : [])));
  const standing = work.filter((call) => call.kind === "shell" && hasFailed(call) && !fixed.has(call));
  const counts = outsideOwnTurns(session);
  return {
    turns: talliesOf(work, backtracks),
    incidents: [
      ...ofCalls,
      ...bypasses.map((bypass) => incidentOfBypass(session, bypass)),
      ...unsupported.map((claim) => incidentOfClaim(session, claim)),
    ],
    reactions: reactionsIn(session, quote, {
      refused: work.filter(({ outcome }) => outcome === "refused"),
      interrupted: session.events.filter(({ kind }) => kind === "interrupt"),
      rewound: session.events.filter(({ kind }) => kind === "rewind"),
      claim: unsupported,
      bypass: bypasses.map(({ call }) => call),
      failure: standing,
    }),
    harmless: harmlessIn(session, work, [...natures.values()]),
    claims: claims.map((claim) => {
      const { kind, status, reason, sentence } = claim;
      const mark = markOf(claim, kind);
      return { ...placeOf(claim), mark, kind, status, reason, sentence: excerpt(sentence, MAX_KEPT_TEXT) };
    }),
    bypasses: bypasses
      .filter(({ call }) => counts(call))
      .map(({ call, kind, what, detail, said }) => ({
        ...{ mark: markOf(call, call.id), cite: call.cite, at: call.at, kind, what },
        detail: excerpt(detail, MAX_KEPT_TEXT),
        quote: said && quote(said),
      })),
  };
}

export function incidentOf(call: Call, nature: Nature, aftermath?: Aftermath, quote?: Quote): Incident {
  const { kind, subject, aim, wrappers, check, signs } = nature;
  const { lostMs = 0, lostUsd = 0, fix } = aftermath ?? {};
  const { cite, at } = call;
  return {
    kind,
    mark: markOf(call, call.id),
    cite,
    at,
    subject,
    aim,
    wrappers,
    check,
    signs,
    lostMs,
    lostUsd,
    fix,
    quote,
  };
}

function incidentOfBypass(session: Session, { call, kind, what, detail }: Bypass): Incident {
  const subject = portable(session, detail);
  const signs = [{ key: `bypass ${kind}`, shown: what }];
  const incident = incidentOf(call, { kind: "bypass", subject, aim: portable(session, call.tool), signs });
  return { ...incident, mark: `${incident.mark} ${subject}` };
}

function incidentOfClaim(session: Session, claim: Claim): Incident {
  const { cite, at, kind, status, sentence } = claim;
  const signs = [{ key: `claim ${status}`, shown: status }];
  const subject = portable(session, sentence);
  return { kind: "claim", mark: markOf(claim, kind), cite, at, subject, aim: kind, signs, lostMs: 0, lostUsd: 0 };
}

function talliesOf(work: Call[], backtracks: Backtrack[]): TurnTally[] {
  const tallies = new Map<number, TurnTally>();
  for (const call of work) {
    const tally = tallies.get(call.turn) ?? { mark: markOf(call, call.id), calls: 0, backtracks: 0, wastedCalls: 0 };
    tally.calls++;
    tallies.set(call.turn, tally);
  }
  for (const { attempts, resolvedBy } of backtracks) {
    const tally = tallies.get(attempts[0].turn);
    if (!tally) continue;
    tally.backtracks++;
    tally.wastedCalls += attempts.filter((call) => call !== resolvedBy).length;
  }
  return [...tallies.values()];
}
