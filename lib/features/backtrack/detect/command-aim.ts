// The aim of a failed command that is no check: to get that command, or one to the same end, to work.
import { showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { type Action, actionOf, hasRole, isTaskRunner } from "../../../shell/action.ts";
import { isLook, isPlumbing } from "../../../shell/roles.ts";
import type { Segment } from "../../../shell/segments.ts";
import { readable, showsFailure } from "../../../shell/signs.ts";
import { memoize } from "../../../util/memoize.ts";
import {
  type Aim,
  ALIKE,
  AT_ONCE,
  bestFit,
  type Fit,
  lastPathPart,
  likeness,
  type Pursuit,
  pursuitBy,
  SAME,
  shareKept,
  wordSetOf,
} from "./aim.ts";
import { CHECK_REACH } from "./check-aim.ts";
import { commandLineOf, gotPast, rewrites } from "./command-line.ts";

interface Command {
  segment: Segment;
  action: Action;
  words: Set<string>;
  /** It only reads, and changes nothing. */
  looks: boolean;
}

/** What the failed command's output says. */
interface Trouble {
  wasMisspelled: boolean;
  stoppedHalfway: boolean;
}

const COMMAND_REACH = 25;
const LOOK_REACH = 5;

const NOT_UNDERSTOOD = /\b(?:usage|(?:unknown|unrecognized|invalid) (?:sub)?command|invalid choice)\b/i;

const NO_SUCH_TASK =
  /Missing script|No rule to make target|(?:Script|Command "\S+") not found|no task \S+ found|does not contain recipe/i;

/** Within this many calls, a way to the same end is a retry whatever it is given. */
const SOON = 8;
/** A command of no more words than this may have all of them corrected. */
const FEW_WORDS = 3;
const PROBE_WORDS = 8;
/** Words that two scripts share without being related. */
const IN_ANY_SCRIPT = ["import", "print"];

/** A merge that stopped at conflicts is finished by a commit. */
const MERGES = /^git (?:merge|pull)$/;
const STOPPED_HALFWAY = /conflict|unmerged|not concluded|not committing merge/i;
const REMOTE_BRANCH = /^(?:origin|upstream)\b|FETCH_HEAD|@\{u/;
const ADDRESS = /^https?:\/\//;
/** The name says what these are for: a script is the same script with other arguments. */
const NAMED_BY_VERB = /^(?:git (?:commit|push|add|fetch|stash \w+)|\S+ \S+\.\w+)$/;
const SUBCOMMAND = /^[a-z][a-z-]*$/;
const SCRIPT_ENDING = /\.(?:[cm]?[jt]s|py|rb|php|sh|ps1|exs)$/;
const DOES_NOT_TRY = /^--(?:abort|help|dry-run|version)$/;

const commandOf = memoize(readCommand);

export function commandAim(failed: Call, main: Segment): Aim {
  const aim = commandOf(main);
  const { shape, suspects } = commandLineOf(failed);
  const output = readable(failed.output);
  const wasMisspelled = NOT_UNDERSTOOD.test(output);
  const trouble = { wasMisspelled, stoppedHalfway: STOPPED_HALFWAY.test(output) };
  const isHooked =
    hasRole(main, "milestone") &&
    (failed.reason === "hook" || !output.trim() || showsRed(failed) || showsFailure(output, "task"));

  function isOtherWay(call: Call): boolean {
    const later = commandLineOf(call);
    const triesOtherTask = later.checks.length > 0 || later.work.some(({ program }) => isTaskRunner(program));
    if ((triesOtherTask && NO_SUCH_TASK.test(output)) || hasSamePurpose(failed, call)) return true;
    const isRespelled = wasMisspelled && later.work.some(({ program }) => program === main.program);
    if (!isRespelled && failed.outcome !== "blocked") return false;
    return shareKept(wordSetOf(failed.subject), wordSetOf(call.subject)) >= ALIKE;
  }

  function pursuitByCommand(call: Call, distance: number): Pursuit | undefined {
    const later = commandLineOf(call);
    const fits = later.work.map((segment) => fitOf(aim, commandOf(segment), distance, trouble));
    const fit = bestFit(fits);
    if (!fit) {
      if (distance <= AT_ONCE && isOtherWay(call)) return pursuitBy(call, "rough");
      const isObstacle = isHooked && later.checks.some(({ status }) => status === "failed");
      return isObstacle ? { fit: "exact", result: "failed", obstacle: true } : undefined;
    }
    const segment = later.work.findLast((_, at) => fits[at]);
    if (!segment || later.shape === shape || !gotPast(later, segment)) return { ...pursuitBy(call, fit), segment };
    return fit === "exact" ? { fit, result: "achieved", segment } : undefined;
  }

  return {
    reach: aim.looks ? LOOK_REACH : isHooked ? CHECK_REACH : COMMAND_REACH,
    takesAnyForm: aim.looks,
    pursuedBy(call, distance) {
      if (call.kind === "shell") return pursuitByCommand(call, distance);
      return distance <= AT_ONCE && standsIn(call, aim, suspects) ? pursuitBy(call, "exact") : undefined;
    },
  };
}

/** Two lines may share no action, yet the agent describes them in the same words. */
function hasSamePurpose(failed: Call, call: Call): boolean {
  const [purpose, laterPurpose] = [wordSetOf(failed.description ?? ""), wordSetOf(call.description ?? "")];
  return shareKept(purpose, laterPurpose) >= ALIKE && likeness(purpose, laterPurpose) >= SAME;
}

/** Whether another tool fetches what the command was to show, or makes the change that it was to make. */
function standsIn({ kind, subject, file }: Call, aim: Command, suspects: Segment[]): boolean {
  const args = suspects.flatMap((suspect) => suspect.args);
  if (kind === "web") return args.includes(subject);
  if (kind === "edit") return rewrites(aim.segment, lastPathPart(file ?? ""));
  if (!aim.looks) return false;
  if (kind === "read") return args.some((arg) => lastPathPart(arg) === lastPathPart(file ?? ""));
  return kind === "search" && shareKept(wordSetOf(subject), aim.words) >= SAME;
}

function readCommand(segment: Segment): Command {
  // Options and folders are what a retry corrects, so they do not count.
  const operands = segment.args
    .filter((arg) => !arg.startsWith("-"))
    .map((arg) => (/\s/.test(arg) ? arg : lastPathPart(arg)));
  const words = wordSetOf(`${operands.join(" ")} ${segment.input ?? ""}`);
  for (const word of IN_ANY_SCRIPT) words.delete(word);
  return { segment, action: actionOf(segment), words, looks: isLook(segment) || isPlumbing(segment) };
}

function fitOf(aim: Command, later: Command, distance: number, trouble: Trouble): Fit | undefined {
  if (later.segment.args.some((arg) => DOES_NOT_TRY.test(arg) && !aim.segment.args.includes(arg))) return undefined;
  const [name, laterName] = [aim.action.name, later.action.name];
  const fit = later.looks === aim.looks ? fitOfSameRole(aim, later, distance, trouble) : undefined;
  return fit ?? (laterName !== name && distance <= AT_ONCE && isOtherMeans(aim, later) ? "rough" : undefined);
}

function fitOfSameRole(aim: Command, later: Command, distance: number, trouble: Trouble): Fit | undefined {
  const [name, laterName] = [aim.action.name, later.action.name];
  // Settling conflicts takes long, and the call that ends it names no branch.
  if (hasRole(aim.segment, "integrates") && hasRole(later.segment, "integrates"))
    return trouble.stoppedHalfway || !mergesLocalInstead(aim.action, later.action) ? "exact" : undefined;
  const kept = shareKept(aim.words, later.words);
  const isSameEnd =
    (laterName === name && NAMED_BY_VERB.test(name)) ||
    doSameJob(aim.action, later.action) ||
    (trouble.stoppedHalfway && MERGES.test(name) && laterName === "git commit");
  const namesNothing = aim.action.operands.length === 0 || later.action.operands.length === 0;
  if (isSameEnd && (distance <= SOON || kept >= ALIKE || namesNothing))
    return asksOtherJob(aim, later) ? "rough" : "exact";
  if (laterName !== name) return undefined;
  return aim.looks
    ? fitOfLook(aim, later, kept, distance)
    : fitOfSameProgram(aim, later, kept, distance, trouble.wasMisspelled);
}

/** Merging a branch of one's own brings in nothing of what a pull was for. */
function mergesLocalInstead(aim: Action, { name, operands }: Action): boolean {
  const isLocal = operands.length > 0 && !operands.some((operand) => REMOTE_BRANCH.test(operand));
  return aim.name === "git pull" && name !== aim.name && isLocal;
}

/** Of subcommands only: that npm and yarn do the same job says nothing of what each was asked for. */
function doSameJob({ row, name, verb }: Action, later: Action): boolean {
  return (
    row.job !== undefined && row.job === later.row.job && verb !== undefined && row.name === name && !row.subcommands
  );
}

/** Whether another program is put to the same job: `mv a b` for `git mv a b`, `bash setup.sh` for `./setup.sh`. */
function isOtherMeans(aim: Command, later: Command): boolean {
  if (callsApiInstead(aim.action, later.action)) return true;
  // Looking at what a command was given is no way to do its work, and a file that was missing may then be made.
  if (later.looks ? !aim.looks : aim.looks && !hasRole(later.segment, "interpreter")) return false;
  const script = scriptRunBy(aim);
  if (script && script === scriptRunBy(later)) return true;
  return shareKept(aim.words, new Set([...later.words, later.action.program])) >= SAME;
}

/** Without folder or ending, so that `python tools/report.py` and `python -m tools.report` run the same. */
function scriptRunBy({ segment, action: { program, verb = "" } }: Command): string | undefined {
  const script = hasRole(segment, "interpreter") ? verb : program;
  return script.includes(".") ? script.replace(SCRIPT_ENDING, "").split(".").at(-1) : undefined;
}

/** An API call can stand in for a subcommand: `gh api …/pulls/12` after `gh pr edit 12`. */
function callsApiInstead(aim: Action, later: Action): boolean {
  if (later.verb !== "api" || later.program !== aim.program || aim.verb === "api") return false;
  const [target] = aim.operands;
  return target === undefined || later.operands.some((operand) => operand.split("/").includes(target));
}

/** One script may do several jobs: `manage.py migrate`, `manage.py makemigrations`. */
function asksOtherJob(aim: Command, later: Command): boolean {
  const [job = "", laterJob = ""] = [aim.action.operands[0], later.action.operands[0]];
  return aim.action.name.includes(".") && job !== laterJob && SUBCOMMAND.test(job) && SUBCOMMAND.test(laterJob);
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
  if (kept >= ALIKE) return asksOtherPage(aim, later) ? "loose" : "rough";
  if (distance > AT_ONCE) return undefined;
  const shared = later.words.size === 0 ? 1 : likeness(aim.words, later.words);
  const isShort = aim.words.size <= FEW_WORDS && !/\(|\bimport /.test(aim.segment.text);
  if (shared < ALIKE / 2 && !(distance === 1 && (shared > 0 || isShort))) return undefined;
  // A probe asks for much less than the command that it is to explain.
  const asksLess = !isShort && later.words.size <= Math.min(PROBE_WORDS, aim.words.size * ALIKE);
  const asksElse = subcommand !== laterSubcommand && later.words.size > 1 && shared === 0;
  return asksLess || asksElse || asksOtherPage(aim, later) ? "loose" : "rough";
}

function asksOtherPage(aim: Command, later: Command): boolean {
  const pageOf = ({ segment }: Command): string =>
    lastPathPart(segment.args.find((arg) => ADDRESS.test(arg))?.split("?")[0] ?? "");
  return pageOf(aim) !== pageOf(later);
}

/** A program that is not in the tables may still have subcommands. */
function subcommandOf({ action }: Command): string | undefined {
  const [first = ""] = action.operands;
  return !action.verb && SUBCOMMAND.test(first) ? first : undefined;
}
