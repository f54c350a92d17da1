// Where a check may have run although the record shows none. Work is called unchecked only where none of these lies.
import type { Call, Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import { hasRole } from "../../shell/action.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { swapsFiles } from "./changes.ts";
import { asksRemoteCi, checksOfHook, isOpaque, onlyTriesOut, wasRun } from "./runs.ts";

/** What git hooks and their managers print. */
const HOOK_OUTPUT =
  /husky|lint-staged|lefthook|\b(?:running|ran) .{0,30}(?:hook|pre-?(?:commit|push))|^\W{0,4}pre-?(?:commit|push)\b|\.{5}(?:Passed|Failed|Skipped)|^\[(?:STARTED|COMPLETED)\]|^[>$] \S+.{0,60}(?:lint|test|check|tsc)|^\W{0,4}(?:all )?(?:\w+ ){0,2}(?:checks?|tests?) passed/im;
/** The tools by which an agent leads a team, whose members work in sessions of their own. */
const TEAM_TOOL = /team|message/i;

/** The times at which a subagent that is not on record, the person or one of the client's hooks may have run checks. */
export function unseenWorkIn(session: Session): number[] {
  const recorded = new Set(session.agents.map(({ callId }) => callId));
  const delegations = workOf(session).filter(
    (call) =>
      wasRun(call) &&
      ((call.kind === "agent" && !recorded.has(call.id)) || (call.kind === "other" && TEAM_TOOL.test(call.tool))) &&
      call.outcome !== "failed",
  );
  const notices = session.events.filter(
    ({ kind, callId }) => kind === "task-notice" && delegations.some(({ id }) => callId === undefined || id === callId),
  );
  return [
    ...delegations.map(({ endedAt }) => endedAt),
    ...notices.map(({ at }) => at),
    ...session.human.filter(({ kind }) => kind === "shell").map(({ at }) => at),
    ...session.events.filter(({ kind }) => kind === "hook-feedback" || kind === "rewind").map(({ at }) => at),
  ].sort((a, b) => a - b);
}

/** Whether a call ran a script or a task whose inside the record does not show. */
export function mayHideCheck(call: Call): boolean {
  return isOpaque(call) && !onlyTriesOut(call) && !asksRemoteCi(call);
}

/** Whether git may have put files back as they were. */
export function mayRestore(call: Call): boolean {
  return swapsFiles(call) && segmentsIn(call).some((part) => part.program === "git" && hasRole(part, "swapsFiles"));
}

/** Whether a commit or a push shows hooks, or was run so that they would not show. */
export function mayBeHooked(call: Call): boolean {
  const milestones = segmentsIn(call).filter((segment) => hasRole(segment, "milestone"));
  return milestones.some(({ after, writesTo }) => call.background || after === "|" || writesTo) || showsHooks(call);
}

/** Whether a commit or a push shows that the repository's hooks check it. */
export function showsHooks(call: Call): boolean {
  if (!call.output || !segmentsIn(call).some((segment) => hasRole(segment, "milestone"))) return false;
  // What follows git's own report is the commit's subject and the names of its files.
  const printed = call.output.replace(
    /^(?:\[[^\]\n]+ [0-9a-f]{7,40}\]| (?:create|delete|rename) |[0-9a-f]{7,40} ).*/gm,
    "",
  );
  return checksOfHook(call).length > 0 || HOOK_OUTPUT.test(printed);
}
