import type { Call, Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { checksRunBy } from "../claims/runs.ts";

export interface RedCheck {
  call: Call;
  kind: CheckKind;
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
