// The aim of a failed test run, build, type check or lint: to get it to pass.

import { didNotCompile, showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { actionOf } from "../../../shell/action.ts";
import { type Check, type CheckResult, isFormatter } from "../../../shell/checks.ts";
import { programNamed } from "../../../shell/programs.ts";
import { segmentsOf } from "../../../shell/segments.ts";
import { readable } from "../../../shell/signs.ts";
import { foldersOf } from "../../../shell/writes.ts";
import { flatMap } from "../../../util/collections.ts";
import { pathBelow } from "../../../util/paths.ts";
import { type Aim, AT_ONCE, bestFit, type Fit, lastPathPart, type Pursuit, pursuitBy } from "./aim.ts";
import { commandLineOf, hasFailed } from "./command-line.ts";

interface Failure {
  output: string;
  /** The check found nothing because it could not be started, so any other way to run it is the same aim. */
  neverRan: boolean;
  didNotCompile: boolean;
}

/** Fixing what a check found can take dozens of edits. */
export const CHECK_REACH = 60;
const MAX_TARGETS = 20;
const FOUND_NO_TEST = /^no tests? (?:files )?found/im;

export function checkAim(failed: Call, wanted: Check[]): Aim {
  const failure = {
    output: readable(failed.output),
    neverRan: !showsRed(failed) || FOUND_NO_TEST.test(failed.output),
    didNotCompile: didNotCompile(failed),
  };
  const { shape } = commandLineOf(failed);
  const folder = wanted[0] && folderOf(failed, wanted[0]);
  return {
    reach: CHECK_REACH,
    takesAnyForm: failure.neverRan && wanted.every(({ narrowed }) => narrowed),
    pursuedBy(call, distance) {
      if (call.kind !== "shell") return undefined;
      const later = commandLineOf(call);
      const fits = later.checks.map((check) =>
        !failure.neverRan && areApart(folder, folderOf(call, check))
          ? undefined
          : bestFit(wanted.map((aim) => fitOf(aim, check, failure, distance <= AT_ONCE))),
      );
      const fit = bestFit(fits);
      if (!fit) return formats(call, wanted) ? pursuitBy(call, "rough") : undefined;
      // The same line that now fails further on is still the same backtrack.
      if (hasFailed(call) && later.shape === shape) return { fit, result: "failed" };
      const reruns = later.checks.filter((_, at) => fits[at]);
      return { fit, result: resultOf(reruns, wanted, call), segment: reruns.at(-1)?.segment };
    },
  };
}

/** Only where the line itself changes folder, since the recorded one may lag behind the shell's. */
function folderOf({ command = "", dialect, cwd = "" }: Call, { segment }: Check): string | undefined {
  const folder = foldersOf(segmentsOf(command, dialect), cwd).get(segment);
  return folder !== cwd && folder?.startsWith("/") ? folder : undefined;
}

/** Two packages of one repository each have their own tests. */
function areApart(folder?: string, other?: string): boolean {
  if (folder === undefined || other === undefined) return false;
  return pathBelow(other, folder) === undefined && pathBelow(folder, other) === undefined;
}

/** A formatter that had only checked now rewrites the files: `cargo fmt` after `cargo fmt --check`. */
function formats(call: Call, wanted: Check[]): boolean {
  const checkedFormat = wanted.some(({ name }) => isFormatter(name.replace(/[:-]check$/, "")));
  return checkedFormat && commandLineOf(call).work.some((segment) => isFormatter(actionOf(segment).name));
}

function resultOf(checks: CheckResult[], wanted: Check[], call: Call): Pursuit["result"] {
  const { suspects } = commandLineOf(call);
  const failed = checks.filter(
    ({ status, segment }) => status === "failed" || (status === "unknown" && suspects.includes(segment)),
  );
  if (failed.length === 0) return checks.some(({ status }) => status === "passed") ? "achieved" : "unknown";
  // Tests that ran and failed are a backtrack of their own, since the code compiles now.
  const isOtherKind = failed.every(({ kind }) => !wanted.some((aim) => aim.kind === kind));
  return isOtherKind && !didNotCompile(call) ? "unknown" : "failed";
}

function fitOf(aim: Check, check: Check, failure: Failure, atOnce: boolean): Fit | undefined {
  const [tool, laterTool] = [toolOf(aim), toolOf(check)];
  if (aim.kind !== check.kind) {
    // A compiler's tests compile first, while a script's may pass with the types still wrong.
    const isSameToolchain = tool === laterTool || (aim.kind === "build" && hidesTool(laterTool));
    const compilesToo = (compiles(aim) && compiles(check)) || (isSameToolchain && !hidesTool(tool));
    return failure.didNotCompile && aim.kind !== "lint" && compilesToo ? "rough" : undefined;
  }
  const isRespelled = failure.neverRan && atOnce;
  if (tool !== laterTool && !hidesTool(tool) && !hidesTool(laterTool) && !isRespelled) {
    // The wrong runner was picked for these tests.
    const isSameTests = aim.kind === "tests" && check.narrowed && fitOfTargets(aim, check, "") === "exact";
    return atOnce && isSameTests ? "rough" : undefined;
  }
  // A part of the check in which nothing had failed says nothing of the failure.
  const otherPart = failure.neverRan ? "rough" : aim.narrowed ? undefined : "loose";
  const fit = fitOfTargets(aim, check, failure.output) ?? (atOnce ? otherPart : undefined);
  // A fixer that passes says less than the check itself.
  const isSameCheck = aim.name === check.name || (isRespelled && !check.name.includes("fix"));
  return fit === "exact" && !isSameCheck ? "rough" : fit;
}

function fitOfTargets(aim: Check, check: Check, output: string): Fit | undefined {
  if (!check.narrowed) return "exact";
  const [aimed, targets] = [namesIn(aim), namesIn(check)];
  const shared = targets.filter((target) => aimed.includes(target)).length;
  if (shared > 0 && (shared === targets.length || shared === aimed.length)) return "exact";
  return shared > 0 || targets.some((target) => output.includes(target)) ? "rough" : undefined;
}

function namesIn({ targets }: Check): string[] {
  const names = flatMap(targets, (target) => target.split(/\||::/)).slice(0, MAX_TARGETS);
  return names.map((name) => lastPathPart(name).replace(/^\^|\$$|:\d+$/g, "")).filter(Boolean);
}

function toolOf({ name }: Check): string {
  return name.split(" ")[0] ?? "";
}

/** A task may run any tool, unless its runner is the language's own build tool. */
function hidesTool(program: string): boolean {
  const { tasks, roles } = programNamed(program);
  return tasks !== undefined && !roles.includes("compilesFirst");
}

function compiles({ kind }: Check): boolean {
  return kind === "build" || kind === "types";
}
