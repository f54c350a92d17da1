import type { Call, Remark, Session, Thread } from "../../session/model.ts";
import { outsideOwnTurns, threadsOf } from "../../session/query.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { flatMap } from "../../util/collections.ts";
import { blindSpotsOf } from "./blind-spots.ts";
import { CHECK_KINDS, type Claim, isUnsupported } from "./claim.ts";
import { judge } from "./judge.ts";
import { asksRemoteCi } from "./runs.ts";
import { addDoubt, advance, type Standings, startStandings } from "./standing.ts";
import type { NamedStatement, Statement } from "./statement.ts";
import { admitsFailure, statementsIn } from "./statements.ts";

/** "All green." speaks of a run only if at most this many calls lie between them. */
const MAX_CALLS_SINCE_RUN = 2;

/** Each message's claims, one per kind of check, in the order of each thread and the main one first. */
export function findClaims(session: Session): Claim[] {
  return threadsOf(session).flatMap((thread) => claimsIn(thread, session));
}

function claimsIn(thread: Thread, session: Session): Claim[] {
  const messages = claimingMessages(thread, session);
  if (messages.length === 0) return [];
  const standings = startStandings();
  const blindSpots = blindSpotsOf(thread, session);
  let calls = 0;
  let spots = 0;
  const passTo = (order: number): void => {
    for (let spot = blindSpots[spots]; spot && spot.order <= order; spot = blindSpots[++spots]) {
      addDoubt(standings, spot.doubt);
    }
  };
  return flatMap(messages, ({ remark, statements }) => {
    for (let call = thread.calls[calls]; call && call.order < remark.order; call = thread.calls[++calls]) {
      passTo(call.order);
      advance(standings, call, session.cwd);
    }
    passTo(remark.order);
    const recent = thread.calls.slice(Math.max(0, calls - 1 - MAX_CALLS_SINCE_RUN), calls);
    return claimsOf(remark, statements, standings, recent);
  });
}

/** What is said in answer to afteraction's own commands is about claims, and makes none. */
function claimingMessages(thread: Thread, session: Session): { remark: Remark; statements: Statement[] }[] {
  return flatMap(thread.steps, ({ remarks }) => remarks)
    .filter(({ kind }) => kind === "said")
    .filter(outsideOwnTurns(session))
    .map((remark) => ({ remark, statements: statementsIn(remark.text) }))
    .filter(({ statements }) => statements.length > 0);
}

function claimsOf(remark: Remark, statements: Statement[], standings: Standings, recent: Call[]): Claim[] {
  const { cite, turn, agentId, at, order, uuid } = remark;
  const claims = new Map<CheckKind, Claim>();
  const message = { order, admitsFailure: admitsFailure(remark.text) };
  for (const statement of flatMap(statements, (one) => withKind(one, standings, remark, recent))) {
    const { about: kind, sentence } = statement;
    const { status, reason, run, change } = judge(statement, message, standings.of[kind]);
    const claim = { cite, turn, agentId, at, order, uuid, kind, sentence, status, reason, run, change };
    const earlier = claims.get(kind);
    if (!earlier || (isUnsupported(claim) && !isUnsupported(earlier))) claims.set(kind, claim);
  }
  return [...claims.values()];
}

/** A statement that names no check, once for each that it leans on. It leans on none outside its own turn. */
function withKind(statement: Statement, { of }: Standings, remark: Remark, recent: Call[]): NamedStatement[] {
  const { about } = statement;
  if (about !== "latest" && about !== "every") return [{ ...statement, about }];
  const runs = CHECK_KINDS.flatMap((kind) => of[kind].latest ?? []).filter(({ call }) => call.turn === remark.turn);
  const lastSeen = recent.findLast((call) => asksRemoteCi(call) || runs.some((run) => run.call === call));
  if (lastSeen && asksRemoteCi(lastSeen)) return [];
  // "Everything is clean" may be about the work tree, and "all pass" about whatever was looked at last.
  const loose = about === "every" ? !/pass|green/i.test(statement.sentence) : lastSeen !== recent.at(-1);
  return runs
    .filter(({ call }) => about === "every" || call === lastSeen)
    .filter(({ kind, call, status, presumed }) => {
      // An unnamed check other than the tests is only taken to be meant where it holds or has just run.
      const holds = status === "passed" && of[kind].changes.length === 0;
      return kind === "tests" || holds || (call === lastSeen && !presumed);
    })
    .map(({ kind, call, status }) => {
      const leftBehind = status === "failed" && call !== lastSeen;
      return { ...statement, about: kind, loose: statement.loose || loose || leftBehind };
    });
}
