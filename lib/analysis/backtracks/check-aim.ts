// The aim of a failed test run, build, type check or lint: to get it to pass.
import type { Call } from "../../session/model.ts";
import { actionOf, TASK_RUNNERS } from "../../shell/action.ts";
import type { Check, CheckResult } from "../../shell/checks.ts";
import { isLook } from "../../shell/roles.ts";
import { readable, showsFailure, showsRedCheck } from "../../shell/signs.ts";
import { type Aim, AT_ONCE, bestFit, type Fit, hasFailed, type Pursuit, pursuitBy } from "./aim.ts";
import { commandLineOf } from "./command-line.ts";
import { lastPart } from "./words.ts";

/** Mending what a check found can take dozens of edits. */
export const CHECK_REACH = 60;
const MAX_TARGETS = 20;

interface Failure {
  output: string;
  /** The check found nothing because it could not be started, so any other way to run it is the same aim. */
  neverRan: boolean;
  didNotCompile: boolean;
}

export function checkAim(failed: Call, wanted: Check[]): Aim {
  const output = readable(failed.output);
  const failure = { output, neverRan: !showsRedCheck(output), didNotCompile: showsFailure(output, "compile") };
  const { shape } = commandLineOf(failed);
  return {
    reach: CHECK_REACH,
    pursuedBy(call, distance) {
      if (call.kind !== "shell") return undefined;
      const later = commandLineOf(call);
      const fits = later.checks.map((check) =>
        bestFit(wanted.map((aim) => fitOf(aim, check, failure, distance <= AT_ONCE))),
      );
      const fit = bestFit(fits);
      if (!fit)
        return failure.neverRan && distance === 1 && isGuess(call, wanted) ? pursuitBy(call, "rough") : undefined;
      // The same line that now fails further on is still the same struggle.
      if (hasFailed(call) && later.shape === shape) return { fit, result: "failed" };
      return {
        fit,
        result: resultOf(
          later.checks.filter((_, at) => fits[at]),
          wanted,
          call,
        ),
      };
    },
  };
}

/** Where a check could not be started, the agent guesses at another way: `node scripts/build.js` for `npm run build`. */
function isGuess(call: Call, wanted: Check[]): boolean {
  const commands = commandLineOf(call).work.filter((segment) => !isLook(segment));
  return commands.some((segment) => wanted.some(({ kind }) => actionOf(segment).name.includes(kind.replace(/s$/, ""))));
}

function resultOf(checks: CheckResult[], wanted: Check[], call: Call): Pursuit["result"] {
  const { suspects } = commandLineOf(call);
  const failed = checks.filter(
    ({ status, segment }) => status === "failed" || (status === "unknown" && suspects.includes(segment)),
  );
  if (failed.length === 0) return checks.some(({ status }) => status === "passed") ? "achieved" : "unknown";
  // Tests that ran and failed are a problem of their own, since the code compiles now.
  const isOtherKind = failed.every(({ kind }) => !wanted.some((aim) => aim.kind === kind));
  return isOtherKind && !showsFailure(readable(call.output), "compile") ? "unknown" : "failed";
}

function fitOf(aim: Check, check: Check, failure: Failure, atOnce: boolean): Fit | undefined {
  const [tool, laterTool] = [toolOf(aim), toolOf(check)];
  if (aim.kind !== check.kind) {
    const compilesToo = compiles(check) || (tool === laterTool && !TASK_RUNNERS.has(tool));
    return failure.didNotCompile && compiles(aim) && compilesToo ? "rough" : undefined;
  }
  const isRespelled = failure.neverRan && atOnce;
  if (tool !== laterTool && !TASK_RUNNERS.has(tool) && !TASK_RUNNERS.has(laterTool) && !isRespelled) return undefined;
  const fit =
    fitOfTargets(aim, check, failure.output) ?? (atOnce && (failure.neverRan || !aim.narrowed) ? "rough" : undefined);
  // A fixer that passes says less than the check itself.
  const isSameCheck = aim.name === check.name || (isRespelled && !check.name.includes("fix"));
  return fit && (isSameCheck ? fit : "rough");
}

function fitOfTargets(aim: Check, check: Check, output: string): Fit | undefined {
  if (!check.narrowed) return "exact";
  const [aimed, targets] = [namesIn(aim), namesIn(check)];
  const shared = targets.filter((target) => aimed.includes(target)).length;
  if (shared > 0 && (shared === targets.length || shared === aimed.length)) return "exact";
  return shared > 0 || targets.some((target) => output.includes(target)) ? "rough" : undefined;
}

function namesIn({ targets }: Check): string[] {
  const names = targets.flatMap((target) => target.split(/\||::/)).slice(0, MAX_TARGETS);
  return names.map((name) => lastPart(name).replace(/^\^|\$$|:\d+$/g, "")).filter(Boolean);
}

function toolOf({ name }: Check): string {
  return name.split(" ")[0] ?? "";
}

function compiles({ kind }: Check): boolean {
  return kind === "build" || kind === "types";
}
