import type { Call, Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import type { CheckKind } from "../../shell/checks.ts";
import type { Claim } from "../claims/claim.ts";
import { checksRunBy } from "../claims/runs.ts";

export interface RedCheck {
  call: Call;
  kind: CheckKind;
}

/** The first run that showed a claim to be true after all. */
export function laterPassOf(session: Session, { kind, at }: Claim): Call | undefined {
  const passes = (call: Call): boolean => checksRunBy(call).some((run) => run.kind === kind && run.status === "passed");
  return session.main.calls.find((call) => call.at > at && passes(call));
}

/** The kinds of check whose very last run, by any agent, failed. Latest first. */
export function checksLeftRed(session: Session): RedCheck[] {
  const runs = workOf(session).filter(({ command, outcome }) => command && /^(?:ok|failed|probe)$/.test(outcome));
  if (!runs.some(({ outcome }) => outcome === "failed")) return [];
  const seen = new Set<CheckKind>();
  const red: RedCheck[] = [];
  for (const call of runs.reverse().sort((a, b) => b.at - a.at)) {
    const results = checksRunBy(call);
    const failed = results.find(({ kind, status }) => status === "failed" && !seen.has(kind));
    if (failed && call.outcome === "failed") red.push({ call, kind: failed.kind });
    for (const { kind } of results) seen.add(kind);
  }
  return red;
}
