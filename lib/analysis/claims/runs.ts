// What a call shows of the checks: which it ran and how they came out, or that it may have run some unseen.
import type { Call } from "../../session/model.ts";
import { actionOf, TASK_RUNNERS } from "../../shell/action.ts";
import { type CheckKind, type CheckResult, checkResults, checksOf } from "../../shell/checks.ts";
import { type Segment, segmentsOf } from "../../shell/segments.ts";
import { readable, showsPass } from "../../shell/signs.ts";
import { CHECK_KINDS } from "./claim.ts";

export interface CheckRun extends Pick<CheckResult, "kind" | "status" | "name" | "targets" | "presumed"> {
  call: Call;
}

const NEVER_STARTED = new Set(["refused", "blocked", "cancelled"]);
const RUNS_HOOKS = /^git (?:commit|push)$/;
/** They run whatever they are given. */
const RUNS_ANYTHING =
  /^(?:python|node|tsx|ts-node|ruby|php|perl|elixir|java|bash|sh|zsh|pwsh|powershell|docker|podman|kubectl|ssh|act|tmux|curl|nix|devbox|mvn|gradle|bazel|(?:go|cargo|mix|dotnet|swift) run|gh (?:run|pr checks))(?: |$)/;
const MANAGES_PACKAGES = /^(?:i|ci|install|add|remove|uninstall|update|ls|list|view|info|outdated|audit|fmt|format)$/;
const CHECKING_TOOL = /test|build|lint|check|diagnos|compile|run|exec|command|terminal/i;

const remembered = new WeakMap<Call, CheckRun[]>();

/** The checks that a call started, in the order written. Those of a git hook count when its output shows them pass. */
export function checksRunBy(call: Call): CheckRun[] {
  if (!call.command || call.own || NEVER_STARTED.has(call.outcome)) return [];
  const runs = remembered.get(call) ?? [...directRuns(call, call.command), ...hookRuns(call)];
  remembered.set(call, runs);
  return runs;
}

function directRuns(call: Call, command: string): CheckRun[] {
  const { dialect, output, exitCode, outcome } = call;
  const exitedNonZero = (outcome !== "ok" && !call.hidden) || (exitCode ?? 0) > 0;
  const finished = outcome !== "interrupted" && outcome !== "unfinished";
  const run = { command, dialect, output, exitedNonZero, exitCode, exitUnknown: call.exitUnknown };
  return checkResults(run).map(({ kind, status, name, targets, presumed }) => {
    return { call, kind, status: finished ? status : "unknown", name, targets, presumed };
  });
}

function hookRuns(call: Call): CheckRun[] {
  const name = call.outcome === "ok" ? hookedActionOf(call) : undefined;
  if (!name || segmentsIn(call).some((segment) => checksOf(segment).length > 0)) return [];
  return kindsShownPassing(call.output).map((kind) => ({
    call,
    kind,
    status: "passed",
    name,
    targets: [],
    presumed: false,
  }));
}

export function kindsShownPassing(output: string): CheckKind[] {
  const text = readable(output);
  return CHECK_KINDS.filter((kind) => showsPass(text, kind));
}

/** `git commit` or `git push`, if the call makes one. */
export function hookedActionOf(call: Call): string | undefined {
  return segmentsIn(call)
    .map((segment) => actionOf(segment).name)
    .find((name) => RUNS_HOOKS.test(name));
}

/** Whether a call ran something whose inside the record does not show: a script, a task, a container, another tool. */
export function isOpaque(call: Call): boolean {
  if (call.own || NEVER_STARTED.has(call.outcome)) return false;
  if (call.kind === "other") return CHECKING_TOOL.test(call.tool);
  return segmentsIn(call).some((segment) => {
    if (checksOf(segment).length > 0) return false;
    const { name, program, verb = "" } = actionOf(segment);
    if (TASK_RUNNERS.has(program)) return !MANAGES_PACKAGES.test(verb);
    return (
      RUNS_ANYTHING.test(name) ||
      /^[.$~]|[\\/]|\.(?:sh|ps1)$|test|check/i.test(segment.path.replace(/^(?:\/usr)?\/bin\/.*|^test$/, ""))
    );
  });
}

export function segmentsIn({ command, dialect }: Call): Segment[] {
  return command ? segmentsOf(command, dialect) : [];
}
