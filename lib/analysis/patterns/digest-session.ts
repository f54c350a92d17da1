import type { Call, Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import { clean } from "../../text/clean.ts";
import { gather } from "../../text/collections.ts";
import { hasFailed } from "../backtracks/aim.ts";
import type { Backtrack } from "../backtracks/backtrack.ts";
import { findBacktracks } from "../backtracks/find.ts";
import { type Bypass, findBypasses } from "../bypasses.ts";
import { type Claim, isUnsupported } from "../claims/claim.ts";
import { findClaims } from "../claims/find.ts";
import { type Aftermath, aftermathOf } from "./aftermath.ts";
import type { Digest, Incident, TurnTally } from "./digest.ts";
import { harmlessIn } from "./harmless.ts";
import { markOf } from "./mark.ts";
import { reactionsIn } from "./reactions.ts";
import { type Nature, natureOf, portable, wentWrong } from "./signs.ts";

/** Another tool's summary of a session lacks the commands and outputs, so it counts as a session without work. */
export function digestSession(session: Session): Digest {
  if (!session.imported) return digestWork(session);
  return digestWork({ ...session, imported: undefined, main: { steps: [], calls: [] }, agents: [], human: [] });
}

function digestWork(session: Session): Digest {
  const work = workOf(session);
  const backtracks = findBacktracks(session);
  const natures = new Map(work.filter(wentWrong).map((call) => [call, natureOf(session, call)]));
  const aftermath = aftermathOf(session, natures, backtracks);
  const claims = findClaims(session).filter(isUnsupported);
  const bypasses = findBypasses(session);
  const feedback = new Map(session.human.filter(({ callId }) => callId).map(({ callId, text }) => [callId, text]));
  const ofCalls = [...natures].map(([call, nature]): Incident => {
    const said = feedback.get(call.id);
    return incidentOf(call, nature, aftermath.get(call), said && portable(session, said));
  });
  // What the agent mended at once has not troubled anyone.
  const mended = new Set(gather(backtracks, ({ attempts, resolvedBy }) => (resolvedBy ? attempts : [])));
  const standing = work.filter((call) => call.kind === "shell" && hasFailed(call) && !mended.has(call));
  const { id, client, file, cwd, forkedFrom, startedAt, endedAt, coverage } = session;
  return {
    id: clean(id),
    client,
    file,
    cwd: cwd && clean(cwd),
    forkedFrom: forkedFrom && clean(forkedFrom),
    startedAt,
    endedAt,
    coverage,
    turns: talliesOf(work, backtracks),
    incidents: [
      ...ofCalls,
      ...bypasses.map((bypass) => incidentOfBypass(session, bypass)),
      ...claims.map((claim) => incidentOfClaim(session, claim)),
    ],
    reactions: reactionsIn(session, {
      refused: work.filter(({ outcome }) => outcome === "refused"),
      interrupted: session.events.filter(({ kind }) => kind === "interrupt"),
      rewound: session.events.filter(({ kind }) => kind === "rewind"),
      claim: claims,
      bypass: bypasses.map(({ call }) => call),
      failure: standing,
    }),
    harmless: harmlessIn(session, work, [...natures.values()]),
  };
}

export function incidentOf(call: Call, nature: Nature, aftermath?: Aftermath, said?: string): Incident {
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
    said,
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
