// The aim of a failed command line: to get a check to pass, or a command to work.
import type { Call } from "../../session/model.ts";
import { actionOf, TASK_RUNNERS } from "../../shell/action.ts";
import { type Check, checksOf } from "../../shell/checks.ts";
import { isLook, isPlumbing } from "../../shell/roles.ts";
import type { Segment } from "../../shell/segments.ts";
import { readable, showsFailure } from "../../shell/signs.ts";
import { type Aim, hasFailed, type Pursuit, pursuitBy } from "./aim.ts";
import { type CommandLine, commandLineOf } from "./command-line.ts";
import { lastPart, likeness, shareKept, wordsOf } from "./words.ts";

/** Mending what a check or a commit hook found can take dozens of edits. */
const CHECK_REACH = 60;
const COMMAND_REACH = 25;
const LOOK_REACH = 5;
/** Within this many calls, something merely like the failed command is taken for another go at it. */
const AT_ONCE = 3;
const ALIKE = 0.6;
const SAME = 0.8;

/** Ways to the same end. */
const SAME_END = [
  /^git (?:rebase|cherry-pick|merge|pull)$/,
  /^git (?:checkout|switch)$/,
  /^gh pr (?:create|edit)$/,
  /^(?:npm|pnpm|yarn|bun) (?:install|i|ci|add)$/,
];
const RUNS_HOOKS = /^git (?:commit|push)$/;
const GIVES_UP = /^--(?:abort|help|dry-run|version)$/;

export function shellAim(failed: Call): Aim | undefined {
  const line = commandLineOf(failed);
  const checks = line.suspects.flatMap(checksOf);
  if (checks.length > 0 && (line.blamed || checksOf(line.suspects.at(-1) as Segment).length > 0))
    return checkAim(failed, line, checks);
  const main = line.suspects.findLast((segment) => !isLook(segment)) ?? line.suspects.at(-1);
  return main && commandAim(failed, line, main);
}

function checkAim(failed: Call, line: CommandLine, wanted: Check[]): Aim {
  const text = readable(failed.output);
  const neverRan = !showsFailure(text, "tests", "compile", "types", "lint");
  const didNotCompile = showsFailure(text, "compile") && !showsFailure(text, "tests", "lint");
  return {
    reach: CHECK_REACH,
    isCheck: true,
    pursuedBy(call, distance) {
      if (call.kind !== "shell") return undefined;
      const later = commandLineOf(call);
      const fits = later.checks.flatMap((check) => {
        const fit = wanted.map((aim) => fitOf(aim, check, text, { neverRan, didNotCompile, distance })).sort()[0];
        return fit ? [{ ...check, fit }] : [];
      });
      if (fits.length === 0) return undefined;
      const roughly = fits.every(({ fit }) => fit === "rough");
      // The same line that now fails further on is still the same struggle.
      if (hasFailed(call) && later.shape === line.shape) return { result: "failed", roughly };
      if (
        fits.some(
          ({ status, segment }) =>
            status === "failed" ||
            (hasFailed(call) && !later.blamed && status !== "passed" && later.suspects.includes(segment)),
        )
      )
        return { result: "failed", roughly };
      return { result: fits.some(({ status }) => status === "passed") ? "achieved" : "unknown", roughly };
    },
  };
}

function fitOf(
  aim: Check,
  check: Check,
  output: string,
  how: { neverRan: boolean; didNotCompile: boolean; distance: number },
): "exact" | "rough" | undefined {
  const [program, laterProgram] = [aim, check].map(({ segment }) => actionOf(segment).program) as [string, string];
  const soon = how.distance <= AT_ONCE;
  const sameTool = program === laterProgram;
  if (aim.kind !== check.kind) return how.didNotCompile && sameTool && aim.kind === "build" ? "rough" : undefined;
  const viaTask = TASK_RUNNERS.has(program) || TASK_RUNNERS.has(laterProgram);
  if (!sameTool && !viaTask && !(how.neverRan && soon)) return undefined;
  if (aim.name !== check.name && !soon && !(TASK_RUNNERS.has(program) && sameTool)) return "rough";
  if (!check.narrowed) return aim.name === check.name || how.neverRan ? "exact" : "rough";
  const targets = check.targets.map(lastPart);
  const aimed = aim.targets.map(lastPart);
  if (
    targets.every((target) => aimed.includes(target)) ||
    (aimed.length > 0 && aimed.every((target) => targets.includes(target)))
  )
    return "exact";
  const related = targets.some(
    (target) => aimed.includes(target) || target.split("|").some((name) => name && output.includes(name)),
  );
  return related || (soon && (how.neverRan || !aim.narrowed)) ? "rough" : undefined;
}

function commandAim(failed: Call, line: CommandLine, main: Segment): Aim {
  const action = actionOf(main);
  const sameEnd = SAME_END.find((pattern) => pattern.test(action.name));
  const hooked =
    RUNS_HOOKS.test(action.name) &&
    (failed.reason === "hook" ||
      showsFailure(readable(failed.output), "tests", "compile", "types", "lint", "task") ||
      failed.output.trim() === "");
  const wanted = wordsOfSegment(main);
  const files = new Set(line.suspects.flatMap(({ args }) => args.filter((arg) => /\.\w+$/.test(arg)).map(lastPart)));
  const looks = isLook(main) || isPlumbing(main);

  function fitOfSegment(segment: Segment, distance: number): "exact" | "rough" | undefined {
    const later = actionOf(segment);
    if (segment.args.some((arg) => GIVES_UP.test(arg) && !main.args.includes(arg))) return undefined;
    if (
      sameEnd?.test(later.name) ||
      (later.name === action.name && action.verb && !looks && /^(?:git|python|node|bash|sh|ruby)$/.test(action.program))
    )
      return "exact";
    const words = wordsOfSegment(segment);
    const kept = shareKept(wanted, words);
    if (later.name === action.name) {
      if (kept >= SAME || (wanted.size === 0 && !looks)) return "exact";
      if (
        kept >= ALIKE ||
        (distance <= AT_ONCE && !looks && (likeness(wanted, words) >= ALIKE / 2 || words.size === 0 || distance === 1))
      )
        return "rough";
      return undefined;
    }
    if (distance > AT_ONCE || (isLook(segment) && !looks)) return undefined;
    return kept >= SAME && wanted.size > 0 ? "rough" : undefined;
  }

  return {
    reach: looks ? LOOK_REACH : hooked ? CHECK_REACH : COMMAND_REACH,
    pursuedBy(call, distance): Pursuit | undefined {
      if (call.kind === "read")
        return looks && distance <= AT_ONCE && files.has(lastPart(call.file ?? "")) ? pursuitBy(call, true) : undefined;
      if (call.kind !== "shell") return undefined;
      const later = commandLineOf(call);
      const fits = later.work.flatMap((segment) => {
        const fit = fitOfSegment(segment, distance);
        return fit ? [{ segment, fit }] : [];
      });
      if (fits.length === 0)
        return hooked && later.checks.some(({ status }) => status === "failed")
          ? { result: "failed", aside: true }
          : undefined;
      const roughly = fits.every(({ fit }) => fit === "rough");
      const gotPast =
        hasFailed(call) &&
        later.blamed &&
        later.shape !== line.shape &&
        fits.every(
          ({ segment }) =>
            !later.suspects.includes(segment) &&
            later.work.indexOf(segment) < later.work.indexOf(later.suspects[0] as Segment),
        );
      return gotPast ? { result: "achieved", roughly } : pursuitBy(call, roughly);
    },
  };
}

function wordsOfSegment({ args, input = "" }: Segment): Set<string> {
  return wordsOf(`${args.map((arg) => (/\s/.test(arg) ? arg : lastPart(arg))).join(" ")} ${input}`);
}
