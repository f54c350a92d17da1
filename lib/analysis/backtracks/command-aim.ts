// The aim of a failed command that is no check: to get that command, or one to the same end, to work.
import type { Call } from "../../session/model.ts";
import { type Action, actionOf } from "../../shell/action.ts";
import { isLook, isPlumbing } from "../../shell/roles.ts";
import type { Segment } from "../../shell/segments.ts";
import { readable, showsFailure, showsRedCheck } from "../../shell/signs.ts";
import { type Aim, AT_ONCE, bestFit, type Fit, hasFailed, type Pursuit, pursuitBy } from "./aim.ts";
import { CHECK_REACH } from "./check-aim.ts";
import { commandLineOf } from "./command-line.ts";
import { ALIKE, lastPart, likeness, SAME, shareKept, wordsOf } from "./words.ts";

const COMMAND_REACH = 25;
const LOOK_REACH = 5;

/** Each row lists ways to the same end. */
const SAME_END = [
  /^git (?:rebase|cherry-pick|merge|pull)$/,
  /^git (?:checkout|switch)$/,
  /^(?:gh pr|glab mr) (?:create|edit|update)$/,
  /^(?:npm|pnpm|yarn|bun) (?:install|i|ci|add)$/,
  /^(?:pip install|uv (?:pip install|add|sync)|poetry (?:add|install))$/,
];
/** For these the name says it all: a commit is the same commit under another message. */
const NAMED_BY_VERB = /^(?:git \S+|\S+ \S+\.\w+)$/;
const RUNS_HOOKS = /^git (?:commit|push)$/;
const DOES_NOT_TRY = /^--(?:abort|help|dry-run|version)$/;
const NOT_UNDERSTOOD = /\b(?:usage|(?:unknown|unrecognized|invalid) (?:sub)?command|invalid choice)\b/i;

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
  const byHook = failed.reason === "hook" || !output.trim() || showsRedCheck(output) || showsFailure(output, "task");
  const isHooked = RUNS_HOOKS.test(aim.action.name) && byHook;

  function pursuitByCommand(call: Call, distance: number): Pursuit | undefined {
    const later = commandLineOf(call);
    const fits = later.work.map((segment) => fitOf(aim, commandOf(segment), distance, wasMisspelled));
    const fit = bestFit(fits);
    if (!fit) {
      const isObstacle = isHooked && later.checks.some(({ status }) => status === "failed");
      return isObstacle ? { fit: "exact", result: "failed", obstacle: true } : undefined;
    }
    const lastTry = fits.findLastIndex((other) => other);
    const firstSuspect = later.work.findIndex((segment) => later.suspects.includes(segment));
    const gotPast = hasFailed(call) && later.shape !== shape && lastTry < firstSuspect;
    return gotPast ? { fit, result: "achieved" } : pursuitBy(call, fit);
  }

  return {
    reach: aim.looks ? LOOK_REACH : isHooked ? CHECK_REACH : COMMAND_REACH,
    pursuedBy(call, distance) {
      if (call.kind === "shell") return pursuitByCommand(call, distance);
      return distance <= AT_ONCE && standsIn(call, aim, suspects) ? pursuitBy(call, "exact") : undefined;
    },
  };
}

const known = new WeakMap<Segment, Command>();

function commandOf(segment: Segment): Command {
  const command = known.get(segment) ?? describe(segment);
  known.set(segment, command);
  return command;
}

function describe(segment: Segment): Command {
  // Options and folders are what a retry corrects, so they do not count.
  const operands = segment.args
    .filter((arg) => !arg.startsWith("-"))
    .map((arg) => (/\s/.test(arg) ? arg : lastPart(arg)));
  const words = wordsOf(`${operands.join(" ")} ${segment.input ?? ""}`);
  return { segment, action: actionOf(segment), words, looks: isLook(segment) || isPlumbing(segment) };
}

function fitOf(aim: Command, later: Command, distance: number, wasMisspelled: boolean): Fit | undefined {
  if (later.segment.args.some((arg) => DOES_NOT_TRY.test(arg) && !aim.segment.args.includes(arg))) return undefined;
  const { name } = aim.action;
  if (SAME_END.some((ways) => ways.test(name) && ways.test(later.action.name))) return "exact";
  if (later.looks && !aim.looks) return undefined;
  const kept = shareKept(aim.words, later.words);
  if (later.action.name !== name) return distance <= AT_ONCE && kept >= SAME ? "rough" : undefined;
  if (kept >= SAME || (!aim.looks && (aim.words.size === 0 || NAMED_BY_VERB.test(name)))) return "exact";
  const [subcommand, laterSubcommand] = [subcommandOf(aim), subcommandOf(later)];
  if (subcommand && laterSubcommand && subcommand !== laterSubcommand && !wasMisspelled) return undefined;
  if (kept >= ALIKE) return "rough";
  if (distance > AT_ONCE) return undefined;
  if (aim.looks) return aim.action.operands[0] === later.action.operands[0] ? "rough" : undefined;
  return distance === 1 || later.words.size === 0 || likeness(aim.words, later.words) >= ALIKE / 2
    ? "rough"
    : undefined;
}

/** A program that is not in the tables may still have subcommands. */
function subcommandOf({ action, looks }: Command): string | undefined {
  const [first = ""] = action.operands;
  return !looks && !action.verb && /^[a-z][a-z-]*$/.test(first) ? first : undefined;
}

/** Whether another tool fetches what the command was to show. */
function standsIn({ kind, subject, file }: Call, aim: Command, suspects: Segment[]): boolean {
  const args = suspects.flatMap((suspect) => suspect.args);
  if (kind === "web") return args.includes(subject);
  if (!aim.looks) return false;
  if (kind === "read") return args.some((arg) => lastPart(arg) === lastPart(file ?? ""));
  return kind === "search" && shareKept(wordsOf(subject), aim.words) >= SAME;
}
