// The aim of a failed command that is no check: to get that command, or one to the same end, to work.

import { showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { hasRole, isTaskRunner } from "../../../shell/action.ts";
import type { Segment } from "../../../shell/segments.ts";
import { readable, showsFailure } from "../../../shell/signs.ts";
import { type Aim, AT_ONCE, bestFit, type Pursuit, pursuitBy } from "./aim.ts";
import { CHECK_REACH } from "./check-aim.ts";
import { type Command, commandOf, fitOf } from "./command-fit.ts";
import { commandLineOf, gotPast, rewrites } from "./command-line.ts";
import { ALIKE, lastPart, likeness, SAME, shareKept, wordsOf } from "./words.ts";

const COMMAND_REACH = 25;
const LOOK_REACH = 5;

const NOT_UNDERSTOOD = /\b(?:usage|(?:unknown|unrecognized|invalid) (?:sub)?command|invalid choice)\b/i;

const NO_SUCH_TASK =
  /Missing script|No rule to make target|(?:Script|Command "\S+") not found|no task \S+ found|does not contain recipe/i;

export function commandAim(failed: Call, main: Segment): Aim {
  const aim = commandOf(main);
  const { shape, suspects } = commandLineOf(failed);
  const output = readable(failed.output);
  const wasMisspelled = NOT_UNDERSTOOD.test(output);
  const isHooked =
    hasRole(main, "milestone") &&
    (failed.reason === "hook" || !output.trim() || showsRed(failed) || showsFailure(output, "task"));

  function isOtherWay(call: Call): boolean {
    const later = commandLineOf(call);
    const triesOtherTask = later.checks.length > 0 || later.work.some(({ program }) => isTaskRunner(program));
    if ((triesOtherTask && NO_SUCH_TASK.test(output)) || hasSamePurpose(failed, call)) return true;
    const isRespelled = wasMisspelled && later.work.some(({ program }) => program === main.program);
    if (!isRespelled && failed.outcome !== "blocked") return false;
    return shareKept(wordsOf(failed.subject), wordsOf(call.subject)) >= ALIKE;
  }

  function pursuitByCommand(call: Call, distance: number): Pursuit | undefined {
    const later = commandLineOf(call);
    const fits = later.work.map((segment) => fitOf(aim, commandOf(segment), distance, wasMisspelled));
    const fit = bestFit(fits);
    if (!fit) {
      if (distance <= AT_ONCE && isOtherWay(call)) return pursuitBy(call, "rough");
      const isObstacle = isHooked && later.checks.some(({ status }) => status === "failed");
      return isObstacle ? { fit: "exact", result: "failed", obstacle: true } : undefined;
    }
    const lastTry = later.work.findLast((_, at) => fits[at]);
    if (!lastTry || later.shape === shape || !gotPast(later, lastTry)) return pursuitBy(call, fit);
    return fit === "exact" ? { fit, result: "achieved" } : undefined;
  }

  return {
    reach: aim.looks ? LOOK_REACH : isHooked ? CHECK_REACH : COMMAND_REACH,
    pursuedBy(call, distance) {
      if (call.kind === "shell") return pursuitByCommand(call, distance);
      return distance <= AT_ONCE && standsIn(call, aim, suspects) ? pursuitBy(call, "exact") : undefined;
    },
  };
}

/** Two lines may share no action, yet the agent describes them in the same words. */
function hasSamePurpose(failed: Call, call: Call): boolean {
  const [purpose, laterPurpose] = [wordsOf(failed.description ?? ""), wordsOf(call.description ?? "")];
  return shareKept(purpose, laterPurpose) >= ALIKE && likeness(purpose, laterPurpose) >= SAME;
}

/** Whether another tool fetches what the command was to show, or makes the change that it was to make. */
function standsIn({ kind, subject, file }: Call, aim: Command, suspects: Segment[]): boolean {
  const args = suspects.flatMap((suspect) => suspect.args);
  if (kind === "web") return args.includes(subject);
  if (kind === "edit") return rewrites(aim.segment, lastPart(file ?? ""));
  if (!aim.looks) return false;
  if (kind === "read") return args.some((arg) => lastPart(arg) === lastPart(file ?? ""));
  return kind === "search" && shareKept(wordsOf(subject), aim.words) >= SAME;
}
