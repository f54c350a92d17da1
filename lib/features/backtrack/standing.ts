// How the session's checks stood in the end: which were left red, and whether the record bears an all-clear.
import type { Call, Outcome, Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { changesMadeBy } from "../claims/changes.ts";
import type { Claim } from "../claims/claims.ts";
import { type CheckRun, checksRunBy } from "../claims/runs.ts";
import { unseenWorkIn } from "../claims/unseen-checks.ts";
import { neverStarted } from "./diagnosis.ts";

export interface RedCheck {
  call: Call;
  kind: CheckKind;
  /** The first later change to code, which may have put it right. */
  editedAt?: Call;
}

export interface Standing {
  /** The kinds of check whose very last run, by any agent, failed. Latest first. */
  leftRed: RedCheck[];
  /** The last check that passed, if no code was changed after it and every check that had failed was seen to pass. */
  finalPass?: CheckRun;
}

const RAN: Outcome[] = ["ok", "failed", "probe"];

export function standingOf(session: Session): Standing {
  const latestFirst = workOf(session)
    .toSorted((a, b) => a.at - b.at)
    .reverse();
  const unanswered = unansweredIn(latestFirst, session.cwd);
  return {
    leftRed: unanswered.flatMap(({ wasRunAgain, ...red }) => (wasRunAgain ? [] : red)),
    finalPass: unanswered.length === 0 ? finalPassIn(latestFirst, session) : undefined,
  };
}

/** The latest failure of each kind of check, where no pass followed. A later run may have hidden its result. */
function unansweredIn(latestFirst: Call[], cwd?: string): (RedCheck & { wasRunAgain: boolean })[] {
  if (!latestFirst.some(({ outcome }) => outcome === "failed")) return [];
  const [ran, settled] = [new Set<CheckKind>(), new Set<CheckKind>()];
  // A task shows all the kinds of check in it only when it fails, so its pass is known by its name.
  const passedTasks = new Set<string>();
  const unanswered = [];
  for (const [at, call] of latestFirst.entries()) {
    const runs = RAN.includes(call.outcome) ? checksRunBy(call) : [];
    const failed = runs.find(
      ({ kind, status, name }) => status === "failed" && !settled.has(kind) && !passedTasks.has(name),
    );
    if (failed && neverStarted(call)) continue;
    if (failed && call.outcome === "failed") {
      const editedAt = latestFirst.slice(0, at).findLast((later) => changesMadeBy(later, cwd).length > 0);
      unanswered.push({ call, kind: failed.kind, editedAt, wasRunAgain: ran.has(failed.kind) });
    }
    for (const { kind, status, name, row } of runs) {
      ran.add(kind);
      if (status === "passed" || status === "failed") settled.add(kind);
      if (status === "passed" && row?.roles.includes("compilesFirst")) settled.add("build");
      if (runs.every((run) => run.name !== name || run.status === "passed")) passedTasks.add(name);
    }
  }
  return unanswered;
}

function finalPassIn(latestFirst: Call[], session: Session): CheckRun | undefined {
  // A subagent that is not on record may have edited anything.
  const unseenUntil = Math.max(0, ...unseenWorkIn(session));
  for (const call of latestFirst) {
    if (call.at < unseenUntil) break;
    const runs = checksRunBy(call);
    const pass = runs.find(({ status, presumed }) => status === "passed" && !presumed);
    if (pass) return pass;
    if (runs.some(({ status }) => status !== "passed") || changesMadeBy(call, session.cwd).length > 0) break;
  }
  return undefined;
}

/** The first run that showed a claim to be true after all. */
export function laterPassOf(session: Session, { kind, at }: Claim): Call | undefined {
  return firstPassAfter(session, at, (run) => run.kind === kind);
}

/** Whether a failed call's checks later passed as a whole by another route, such as a commit hook. */
export function passedOtherwise(session: Session, call: Call): boolean {
  const kinds = checksRunBy(call).flatMap(({ kind, status }) => (status === "passed" ? [] : kind));
  const passed = (kind: CheckKind): boolean =>
    firstPassAfter(session, call.at, (run) => run.kind === kind && run.targets.length === 0) !== undefined;
  return kinds.length > 0 && kinds.every(passed);
}

function firstPassAfter(session: Session, at: number, counts: (run: CheckRun) => boolean): Call | undefined {
  const passes = (call: Call): boolean => checksRunBy(call).some((run) => run.status === "passed" && counts(run));
  return session.main.calls.find((call) => call.at > at && passes(call));
}
