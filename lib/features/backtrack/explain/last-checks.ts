// How the session's checks stood in the end.
import type { Call, Outcome, Session } from "../../../session/model.ts";
import { workOf } from "../../../session/query.ts";
import type { CheckKind } from "../../../shell/checks.ts";
import type { Claim } from "../../claims/claim.ts";
import { type CheckRun, checksRunBy } from "../../claims/runs.ts";
import { neverStarted } from "./diagnosis.ts";

export interface RedCheck {
  call: Call;
  kind: CheckKind;
}

const RAN: Outcome[] = ["ok", "failed", "probe"];

/** The kinds of check whose very last run, by any agent, failed. Latest first. */
export function checksLeftRed(session: Session): RedCheck[] {
  const runs = workOf(session).filter(({ command, outcome }) => command && RAN.includes(outcome));
  if (!runs.some(({ outcome }) => outcome === "failed")) return [];
  const seen = new Set<CheckKind>();
  const red: RedCheck[] = [];
  for (const call of runs.reverse().sort((a, b) => b.at - a.at)) {
    const results = checksRunBy(call);
    const failed = results.find(({ kind, status }) => status === "failed" && !seen.has(kind));
    if (failed && neverStarted(call)) continue;
    if (failed && call.outcome === "failed") red.push({ call, kind: failed.kind });
    for (const { kind, status, row } of results) {
      seen.add(kind);
      if (status === "passed" && row?.roles.includes("compilesFirst")) seen.add("build");
    }
  }
  return red;
}

function firstPassAfter(session: Session, at: number, counts: (run: CheckRun) => boolean): Call | undefined {
  const passes = (call: Call): boolean => checksRunBy(call).some((run) => run.status === "passed" && counts(run));
  return session.main.calls.find((call) => call.at > at && passes(call));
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
