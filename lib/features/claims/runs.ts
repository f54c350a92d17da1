// What a call shows of the checks: which it ran and how they came out, or that it may have run some unseen.

import type { Call } from "../../session/model.ts";
import { runOf } from "../../session/query.ts";
import { actionOf, hasRole } from "../../shell/action.ts";
import { type CheckKind, type CheckResult, checkResults, checksAmong, checksIn } from "../../shell/checks.ts";
import { echoedCommands } from "../../shell/echoes.ts";
import { CHECK_KINDS, type Program } from "../../shell/programs.ts";
import { workIn } from "../../shell/roles.ts";
import { type Segment, segmentsIn } from "../../shell/segments.ts";
import { readable, showsPass, showsRedCheck } from "../../shell/signs.ts";
import { foldersOf } from "../../shell/writes.ts";
import { memoize } from "../../util/memoize.ts";

export interface CheckRun extends Pick<CheckResult, "kind" | "status" | "name" | "targets" | "presumed"> {
  call: Call;
  /** Where it ran, as far as the record tells. */
  folder: string;
  /** The table row of the program that ran. Absent for a run in a git hook. */
  row?: Program;
}

const GIT_HOOK = "git hook";
const NEVER_STARTED = new Set(["refused", "blocked", "cancelled"]);
const SPEAKS_OF_CHECKS = /test|spec|lint|check|assert|pass|subprocess|\bci\b/i;
const OWN_SCRIPT = /^(?!\/(?:usr\/)?bin\/|test$).*(?:[\\/$]|\.(?:sh|ps1)$|test|check|lint|build)/i;
/** Tasks whose name says that they make no check. */
const PLAIN_TASK = /^(?:install|update|list|fmt|format)$/;
const CHECKING_TOOL = /test|build|lint|check|diagnos|compile|run|exec|command|terminal/i;
/** A check's summary stands at the end of what it prints. */
const SUMMARY_LENGTH = 3000;

const runsOfCommand = memoize((call: Call): CheckRun[] => {
  const runs = directRuns(call);
  if (runs.length > 0 || !ranHooks(call)) return runs;
  const passed = { call, status: "passed" as const, name: GIT_HOOK, targets: [], presumed: false, folder: "" };
  return [...new Set([...kindsToldApart(call.output), ...kindsEchoed(call.output)])].map((kind) => ({
    kind,
    ...passed,
  }));
});

/** Whether a call is work that got as far as starting. */
export function wasRun({ own, outcome }: Call): boolean {
  return !own && !NEVER_STARTED.has(outcome);
}

/** The checks that a call started, in the order written. Those of a git hook count when its output shows them pass. */
export function checksRunBy(call: Call): CheckRun[] {
  return call.command && wasRun(call) ? runsOfCommand(call) : [];
}

/** The checks that the output of a commit or a push shows its hook passing. */
export function checksOfHook(call: Call): CheckKind[] {
  return checksRunBy(call).flatMap(({ name, kind }) => (name === GIT_HOOK ? kind : []));
}

export function showsPassing(output: string, kind: CheckKind): boolean {
  return showsPass(endsOf(output), kind);
}

/** Whether the call made a commit or a push, and with it whatever checks the repository's hooks make. */
export function ranHooks(call: Call): boolean {
  return call.outcome === "ok" && hookedActionOf(call) !== undefined;
}

/** `git commit` or `git push`, if the call tries one. */
export function hookedActionOf(call: Call): string | undefined {
  const hooked = segmentsIn(call).find((segment) => hasRole(segment, "milestone"));
  return hooked && actionOf(hooked).name;
}

export function asksRemoteCi(call: Call): boolean {
  return segmentsIn(call).some((segment) => hasRole(segment, "remoteCi"));
}

/** Whether a call ran something whose inside the record does not show: a script, a task, a container, another tool. */
export function isOpaque(call: Call): boolean {
  if (!wasRun(call)) return false;
  if (call.kind === "other") return CHECKING_TOOL.test(call.tool);
  // The client can repeat an earlier command without recording which.
  if (call.kind === "shell" && !call.command) return true;
  return segmentsIn(call).some((segment) => {
    if (checksAmong(call.learnt, segment).length > 0) return false;
    const { isTask, verb = "", row } = actionOf(segment);
    if (isTask || row.tasks) return (isTask || !verb) && !PLAIN_TASK.test(verb);
    return hasRole(segment, "opaque") || hasRole(segment, "remoteCi") || OWN_SCRIPT.test(segment.path);
  });
}

/** Whether a call only ran the program or a snippet, with no word of a check in the command or in what it printed. */
export function onlyTriesOut(call: Call): boolean {
  const segments = workIn(segmentsIn(call));
  const triesOut = segments.length > 0 && segments.every(isTryOut);
  return triesOut && !SPEAKS_OF_CHECKS.test(call.subject) && !SPEAKS_OF_CHECKS.test(call.output);
}

function directRuns(call: Call): CheckRun[] {
  const results = checkResults(runOf(call));
  if (results.length === 0) return [];
  const folders = foldersOf(segmentsIn(call), call.cwd ?? "");
  const finished = call.outcome !== "interrupted" && call.outcome !== "unfinished";
  return results.map(({ kind, status, name, targets, presumed, segment }) => {
    const folder = folders.get(segment) ?? "";
    return {
      call,
      kind,
      status: finished ? status : "unknown",
      name,
      targets,
      presumed,
      folder,
      row: actionOf(segment).row,
    };
  });
}

/** A line such as Cargo's "Finished" ends several kinds of check, and so proves none of them. */
function kindsToldApart(output: string): CheckKind[] {
  const shown = endsOf(output)
    .split("\n")
    .map((line) => CHECK_KINDS.filter((kind) => showsPass(line, kind)));
  return CHECK_KINDS.filter((kind) => shown.some((kinds) => kinds.length === 1 && kinds[0] === kind));
}

/** A check that prints nothing when it passes still shows by its runner's echo, since the hook let the commit through. */
function kindsEchoed(output: string): CheckKind[] {
  const checks = echoedCommands(output).flatMap((command) => checksIn(command));
  if (checks.length === 0 || showsRedCheck(readable(output))) return [];
  return checks.flatMap(({ kind, presumed }) => (presumed ? [] : kind));
}

function endsOf(output: string): string {
  return readable(output.slice(0, SUMMARY_LENGTH) + output.slice(SUMMARY_LENGTH).slice(-SUMMARY_LENGTH));
}

/** A script of the project's may do anything, so only a snippet or the program itself counts. */
function isTryOut(segment: Segment): boolean {
  const { name, row } = actionOf(segment);
  return name === row.name && hasRole(segment, "triesOut");
}
