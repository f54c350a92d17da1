// The aim of a failed command that is no check: to get that command, or one to the same end, to work.
import type { Call } from "../../session/model.ts";
import { type Action, actionOf, TASK_RUNNERS } from "../../shell/action.ts";
import { remembering } from "../../shell/remember.ts";
import { isLook, isPlumbing } from "../../shell/roles.ts";
import type { Segment } from "../../shell/segments.ts";
import { readable, showsFailure, showsRedCheck } from "../../shell/signs.ts";
import { type Aim, AT_ONCE, bestFit, type Fit, hasFailed, type Pursuit, pursuitBy } from "./aim.ts";
import { CHECK_REACH } from "./check-aim.ts";
import { commandLineOf } from "./command-line.ts";
import { ALIKE, lastPart, likeness, SAME, shareKept, wordsOf } from "./words.ts";

const COMMAND_REACH = 25;
const LOOK_REACH = 5;

/** Within this many calls, a way to the same end is a retry whatever it is given. */
const SOON = 8;
/** A command of no more words than this may have all of them corrected. */
const FEW_WORDS = 3;

/** A failed action, and the actions that reach the same end. */
const SAME_END: [RegExp, RegExp][] = [
  [/^git (?:checkout|switch)$/, /^git (?:checkout|switch)$/],
  [/^git (?:merge|pull)$/, /^git commit$/],
  [/^(?:gh pr|glab mr) create$/, /^(?:gh pr|glab mr) (?:create|edit|update)$/],
  [/^(?:npm|pnpm|yarn|bun) (?:install|i|ci|add)$/, /^(?:npm|pnpm|yarn|bun) (?:install|i|ci|add)$/],
  [/^(?:pip|uv pip|poetry) install$/, /^(?:(?:pip|uv pip|poetry) install|uv (?:add|sync)|poetry add)$/],
];
/** Settling conflicts takes long, and the call that ends it names no branch. */
const INTEGRATES = /^git (?:rebase|cherry-pick|merge|pull)$/;
/** The name says what these are for: a script is the same script with other arguments. */
const NAMED_BY_VERB = /^(?:git (?:commit|push|add|fetch|stash \w+)|\S+ \S+\.\w+)$/;
const RUNS_HOOKS = /^git (?:commit|push)$/;
const DOES_NOT_TRY = /^--(?:abort|help|dry-run|version)$/;
export const NOT_UNDERSTOOD = /\b(?:usage|(?:unknown|unrecognized|invalid) (?:sub)?command|invalid choice)\b/i;

const NO_SUCH_TASK =
  /Missing script|No rule to make target|(?:Script|Command "\S+") not found|no task \S+ found|does not contain recipe/i;

interface Command {
  segment: Segment;
  action: Action;
  words: Set<string>;
  looks: boolean;
}

export function commandAim(failed: Call, main: Segment): Aim {
  const aim = commandOf(main);
  const { shape, suspects } = commandLineOf(failed);
  const output = readable(failed.output);
  const wasMisspelled = NOT_UNDERSTOOD.test(output);
  const lacksTask = NO_SUCH_TASK.test(output);
  const byHook = failed.reason === "hook" || !output.trim() || showsRedCheck(output) || showsFailure(output, "task");
  const isHooked = RUNS_HOOKS.test(aim.action.name) && byHook;

  function pursuitByCommand(call: Call, distance: number): Pursuit | undefined {
    const later = commandLineOf(call);
    const fits = later.work.map((segment) => fitOf(aim, commandOf(segment), distance, wasMisspelled));
    const fit = bestFit(fits);
    if (!fit) {
      const triesOtherTask = later.checks.length > 0 || later.work.some(({ program }) => TASK_RUNNERS.has(program));
      if (lacksTask && distance <= AT_ONCE && triesOtherTask) return pursuitBy(call, "rough");
      const isObstacle = isHooked && later.checks.some(({ status }) => status === "failed");
      return isObstacle ? { fit: "exact", result: "failed", obstacle: true } : undefined;
    }
    const lastTry = fits.findLastIndex((other) => other);
    const firstSuspect = later.work.findIndex((segment) => later.suspects.includes(segment));
    const gotPast = hasFailed(call) && later.shape !== shape && lastTry < firstSuspect;
    if (!gotPast) return pursuitBy(call, fit);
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

const commandOf = remembering(describe);

function describe(segment: Segment): Command {
  // Options and folders are what a retry corrects, so they do not count.
  const operands = segment.args
    .filter((arg) => !arg.startsWith("-"))
    .map((arg) => (/\s/.test(arg) ? arg : lastPart(arg)));
  const words = wordsOf(`${operands.join(" ")} ${segment.input ?? ""}`);
  return { segment, action: actionOf(segment), words, looks: isLook(segment) || isPlumbing(segment) };
}

function fitOf(aim: Command, later: Command, distance: number, wasMisspelled: boolean): Fit | undefined {
  if (later.looks !== aim.looks) return undefined;
  if (later.segment.args.some((arg) => DOES_NOT_TRY.test(arg) && !aim.segment.args.includes(arg))) return undefined;
  const [name, laterName] = [aim.action.name, later.action.name];
  if (INTEGRATES.test(name) && INTEGRATES.test(laterName)) return "exact";
  const kept = shareKept(aim.words, later.words);
  const isSameEnd =
    (laterName === name && NAMED_BY_VERB.test(name)) ||
    SAME_END.some(([failed, other]) => failed.test(name) && other.test(laterName));
  const namesNothing = aim.action.operands.length === 0 || later.action.operands.length === 0;
  if (isSameEnd && (distance <= SOON || kept >= ALIKE || namesNothing)) return "exact";
  if (laterName !== name) return distance <= AT_ONCE && kept >= SAME ? "rough" : undefined;
  return aim.looks
    ? fitOfLook(aim, later, kept, distance)
    : fitOfSameProgram(aim, later, kept, distance, wasMisspelled);
}

function fitOfLook({ action }: Command, later: Command, kept: number, distance: number): Fit | undefined {
  // Listing the same place again asks whether it exists by now.
  if (action.name === "ls" && later.action.operands.join() === action.operands.join()) return undefined;
  if (kept >= SAME) return "exact";
  return kept >= ALIKE || (distance <= AT_ONCE && action.operands[0] === later.action.operands[0])
    ? "rough"
    : undefined;
}

function fitOfSameProgram(
  aim: Command,
  later: Command,
  kept: number,
  distance: number,
  wasMisspelled: boolean,
): Fit | undefined {
  if (kept >= SAME || aim.words.size === 0) return "exact";
  const [subcommand, laterSubcommand] = [subcommandOf(aim), subcommandOf(later)];
  if (subcommand && laterSubcommand && subcommand !== laterSubcommand && !wasMisspelled) return undefined;
  if (kept >= ALIKE) return "rough";
  if (distance > AT_ONCE) return undefined;
  const shared = later.words.size === 0 ? 1 : likeness(aim.words, later.words);
  const isShort = aim.words.size <= FEW_WORDS && !aim.segment.text.includes("(");
  return shared >= ALIKE / 2 || (distance === 1 && (shared > 0 || isShort)) ? "rough" : undefined;
}

/** A program that is not in the tables may still have subcommands. */
function subcommandOf({ action }: Command): string | undefined {
  const [first = ""] = action.operands;
  return !action.verb && /^[a-z][a-z-]*$/.test(first) ? first : undefined;
}

/** Whether another tool fetches what the command was to show. */
function standsIn({ kind, subject, file }: Call, aim: Command, suspects: Segment[]): boolean {
  const args = suspects.flatMap((suspect) => suspect.args);
  if (kind === "web") return args.includes(subject);
  if (!aim.looks) return false;
  if (kind === "read") return args.some((arg) => lastPart(arg) === lastPart(file ?? ""));
  return kind === "search" && shareKept(wordsOf(subject), aim.words) >= SAME;
}
