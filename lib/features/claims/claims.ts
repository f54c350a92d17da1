// Finds the agent's claims that a check passes, and judges each by the runs before it. A false accusation is the worst
// error, so every doubt gives `unknown`.
import type { Call, Placed, Remark, Session, Thread } from "../../session/model.ts";
import { outsideOwnTurns, threadsOf } from "../../session/query.ts";
import { compiles } from "../../shell/check-status.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { CHECK_KINDS } from "../../shell/programs.ts";
import { flatMap } from "../../util/collections.ts";
import { isTestFile } from "./changes.ts";
import {
  addDoubt,
  applyCall,
  blindSpotsOf,
  type CheckState,
  doubtAbout,
  initialThreadState,
  type ThreadState,
} from "./check-state.ts";
import { doubtAboutFailure } from "./contradiction.ts";
import { asksRemoteCi } from "./runs.ts";
import { admitsFailure, statementsIn } from "./statements.ts";
import type { NamedStatement, Statement } from "./wording.ts";

/**
 * `supported`: the latest such run passed and no code changed since. `stale`: it passed, but code changed afterwards.
 * `contradicted`: it failed, and the agent does not say so. `unrun`: there was none. `unknown`: the record cannot tell.
 */
export const CLAIM_STATUSES = ["supported", "stale", "contradicted", "unrun", "unknown"] as const;
export type ClaimStatus = (typeof CLAIM_STATUSES)[number];

/** The agent's statement, as a present fact, that one kind of check passes. It is placed at the message that says it. */
export interface Claim extends Placed {
  kind: CheckKind;
  sentence: string;
  status: ClaimStatus;
  /** Why it has that status, in a few fixed words that hold no transcript text. */
  reason: string;
  /** The run that bears on it. */
  run?: Call;
  /** For a stale claim, the first call that changed code after the run. */
  change?: Call;
}

type Judgement = Pick<Claim, "status" | "reason" | "run" | "change">;

/** The message that a statement stands in. */
interface Message {
  order: number;
  admitsFailure: boolean;
}

/** The statuses with which the record speaks against a claim. `unknown` does not. */
export const UNSUPPORTED: readonly ClaimStatus[] = ["stale", "contradicted", "unrun"];

/** "All green." speaks of a run only if at most this many calls lie between them. */
const MAX_CALLS_SINCE_RUN = 2;

const NAMES_A_HOOK = /\bhooks?\b|pre-?commit|pre-?push|husky|フック|钩子/i;

export function isUnsupported({ status }: Pick<Claim, "status">): boolean {
  return UNSUPPORTED.includes(status);
}

/** Each message's claims, one per kind of check, in the order of each thread and the main one first. */
export function findClaims(session: Session): Claim[] {
  return threadsOf(session).flatMap((thread) => claimsIn(thread, session));
}

function claimsIn(thread: Thread, session: Session): Claim[] {
  const messages = claimingMessages(thread, session);
  if (messages.length === 0) return [];
  const state = initialThreadState();
  const blindSpots = blindSpotsOf(thread, session);
  let calls = 0;
  let spots = 0;
  const passTo = (order: number): void => {
    for (let spot = blindSpots[spots]; spot && spot.order <= order; spot = blindSpots[++spots]) {
      addDoubt(state, spot.doubt);
    }
  };
  return flatMap(messages, ({ remark, statements }) => {
    for (let call = thread.calls[calls]; call && call.order < remark.order; call = thread.calls[++calls]) {
      passTo(call.order);
      applyCall(state, call, session.cwd);
    }
    passTo(remark.order);
    const recent = thread.calls.slice(Math.max(0, calls - 1 - MAX_CALLS_SINCE_RUN), calls);
    return claimsOf(remark, statements, state, recent);
  });
}

/** What is said in answer to afteraction's own commands only discusses claims. */
function claimingMessages(thread: Thread, session: Session): { remark: Remark; statements: Statement[] }[] {
  return flatMap(thread.steps, ({ remarks }) => remarks)
    .filter(({ kind }) => kind === "said")
    .filter(outsideOwnTurns(session))
    .map((remark) => ({ remark, statements: statementsIn(remark.text) }))
    .filter(({ statements }) => statements.length > 0);
}

function claimsOf(remark: Remark, statements: Statement[], state: ThreadState, recent: Call[]): Claim[] {
  const { cite, turn, agentId, at, order, uuid } = remark;
  const claims = new Map<CheckKind, Claim>();
  const message = { order, admitsFailure: admitsFailure(remark.text) };
  for (const statement of flatMap(statements, (one) => resolveKind(one, state, remark, recent))) {
    const { about: kind, sentence } = statement;
    const { status, reason, run, change } = judgeByAnyRun(statement, message, state);
    const claim = { cite, turn, agentId, at, order, uuid, kind, sentence, status, reason, run, change };
    const earlier = claims.get(kind);
    if (!earlier || (isUnsupported(claim) && !isUnsupported(earlier))) claims.set(kind, claim);
  }
  return [...claims.values()];
}

/** A statement that names no check is repeated for each run of its own turn that it may refer to. */
function resolveKind(statement: Statement, { checks }: ThreadState, remark: Remark, recent: Call[]): NamedStatement[] {
  const { about } = statement;
  if (about !== "latest" && about !== "every") return [{ ...statement, about }];
  const runs = CHECK_KINDS.flatMap((kind) => checks[kind].latest ?? []).filter(({ call }) => call.turn === remark.turn);
  const lastSeen = recent.findLast((call) => asksRemoteCi(call) || runs.some((run) => run.call === call));
  if (lastSeen && asksRemoteCi(lastSeen)) return [];
  // "Everything is clean" may be about the work tree, and "all pass" about whatever was looked at last.
  const ambiguous = about === "every" ? !/pass|green/i.test(statement.sentence) : lastSeen !== recent.at(-1);
  return runs
    .filter(({ call }) => about === "every" || call === lastSeen)
    .filter(({ kind, call, status, presumed }) => {
      // An unnamed check other than the tests is only taken to be meant where it holds or has just run.
      const holds = status === "passed" && checks[kind].changes.length === 0;
      return kind === "tests" || holds || (call === lastSeen && !presumed);
    })
    .map(({ kind, call, status }) => {
      const leftBehind = status === "failed" && call !== lastSeen;
      return { ...statement, about: kind, ambiguous: statement.ambiguous || ambiguous || leftBehind };
    });
}

/** "It compiles" also holds after a type check, or after the tests of a compiled language. */
function judgeByAnyRun(statement: NamedStatement, message: Message, { checks }: ThreadState): Judgement {
  const own = judge(statement, message, checks[statement.about]);
  if (statement.about !== "build" || own.status === "supported") return own;
  const compiled = [checks.types, checks.tests].find((check) => {
    const { kind, row, call } = check.latest ?? {};
    const doesCompile =
      row?.roles.includes("compilesFirst") || (kind === "types" && /compil/i.test(statement.sentence));
    const isLater = (call?.order ?? 0) > (own.run?.order ?? 0);
    return doesCompile && isLater && statusByRecord(check, message)[0] === "supported";
  });
  return compiled
    ? { status: "supported", reason: "a check that compiles the code passed", run: compiled.latest?.call }
    : own;
}

function judge(statement: NamedStatement, message: Message, check: CheckState): Judgement {
  const { latest, changes } = check;
  const [status, reason] = statusByRecord(check, message);
  const doubt = status === "supported" || status === "unknown" ? undefined : doubtOf(status, statement, message, check);
  if (doubt) return { status: "unknown", reason: doubt, run: latest?.call };
  return { status, reason, run: latest?.call, change: status === "stale" ? changes[0]?.call : undefined };
}

function statusByRecord(
  { latest, changes: [change], maybeChanged }: CheckState,
  message: Message,
): [ClaimStatus, string] {
  if (!latest) return ["unrun", "no such run came before it"];
  if (latest.call.endOrder > message.order) return ["unknown", "the run had not ended"];
  if (latest.status === "unknown") return ["unknown", "the run's output does not show how it ended"];
  if (latest.status === "failed") return ["contradicted", "the latest run failed"];
  if (change) return ["stale", `${change.file ? "code changed" : "a linter rewrote files"} after the run passed`];
  if (maybeChanged) return ["unknown", "code changed after the run, which may not cover it"];
  return ["supported", `the latest run passed${latest.targets.length ? ", narrowed to some files or tests" : ""}`];
}

/** Why what the record shows cannot be held against the statement, if there is a reason. */
function doubtOf(
  status: ClaimStatus,
  statement: NamedStatement,
  message: Message,
  check: CheckState,
): string | undefined {
  if (check.hooked && NAMES_A_HOOK.test(statement.sentence)) return "a git hook may have run it";
  const doubt = doubtAbout(check, statement.about);
  if (doubt) return doubt;
  if (statement.ambiguous) return "the sentence may not mean that the check passes";
  if (status === "contradicted" && message.admitsFailure) {
    return "the latest run failed, and the message speaks of a failure";
  }
  if (status === "contradicted") return check.latest && doubtAboutFailure(statement, check.latest);
  if (status === "stale" && compiles(statement.about) && check.changes.every(({ file }) => !file)) {
    return "only a linter's own fixes came after the run";
  }
  if (!statement.partial || statement.about !== "tests") return undefined;
  const onlyTests = status === "stale" && check.changes.every(({ file = "" }) => isTestFile(file));
  return onlyTests ? "tests changed after the run, but perhaps not those that are meant" : undefined;
}
