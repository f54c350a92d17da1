// Follows each failure through the calls after it, to the further attempts at its aim and the call that achieved it.

import { didNotCompile, showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { checksOf } from "../../../shell/checks.ts";
import { isLook } from "../../../shell/roles.ts";
import { flatMap } from "../../../util/collections.ts";
import { type Aim, AT_ONCE, type Pursuit } from "./aim.ts";
import { checkAim } from "./check-aim.ts";
import { commandAim } from "./command-aim.ts";
import { cameThrough, commandLineOf, hasFailed, isMilestone, mayChange } from "./command-line.ts";
import type { Detection, ThreadView } from "./detection.ts";
import { gotToRun, isRed, wasDisowned, wasWanted } from "./intent.ts";
import { toolAim } from "./tool-aim.ts";

export type Problem = Pick<Detection, "attempts" | "resolvedBy">;

interface OpenProblem extends Problem {
  /** The first attempt's aim, and those of the latest ones, which may have narrowed it. */
  aim: Aim;
  laterAims: Aim[];
  latest: Call;
  /** The calls that have passed since it was last tried, and how many may. */
  distance: number;
  reach: number;
}

/** These bound the work for each call. */
const MAX_OPEN = 24;
const MAX_LATER_AIMS = 3;
/** After a rough success, a better one or a relapse still belongs to the problem for this share of the aim's reach. */
const SECOND_LOOK = 1 / 6;
/** A person's new prompt takes the agent away from what it was doing by this share of the aim's reach. */
const PROMPT_DISTANCE = 1 / 3;
/** A process that a signal ended exits with more than this. */
const LAST_ORDINARY_EXIT = 128;

export function problemsIn(view: ThreadView): Problem[] {
  const problems: Problem[] = [];
  let open: OpenProblem[] = [];
  let wanted: Call | undefined;
  for (const call of view.calls) {
    wanted = wasWanted(call, view) || (wanted && failsAlike(wanted, call)) ? call : undefined;
    // A failure is an attempt at one problem at most.
    let isFree = hasFailed(call) && !wasStopped(call) && !wanted;
    open = open.filter((problem) => {
      const staysOpen = follow(problem, call, isFree, call === wanted, view);
      if (problem.attempts.at(-1) === call) isFree = false;
      return staysOpen;
    });
    const aim = isFree ? aimOf(call) : undefined;
    if (!aim) continue;
    const reach = wasDisowned(call, view) ? AT_ONCE : aim.reach;
    const problem: OpenProblem = {
      attempts: [call],
      resolvedBy: undefined,
      aim,
      laterAims: [],
      latest: call,
      distance: 0,
      reach,
    };
    problems.push(problem);
    open = [...open.slice(1 - MAX_OPEN), problem];
  }
  return problems;
}

/** Moves a problem on by one call. False when it is closed. */
function follow(problem: OpenProblem, call: Call, mayJoin: boolean, isWanted: boolean, view: ThreadView): boolean {
  const { latest, resolvedBy } = problem;
  // A call made before the failure was known is no answer to it.
  if (!resolvedBy && (call.cite === latest.cite || call.order < latest.endOrder)) return true;
  if (call.kind !== "notes" && call.kind !== "poll") problem.distance++;
  const hasMovedOn = problem.distance > problem.reach * (1 - (call.turn - latest.turn) * PROMPT_DISTANCE);
  if (hasMovedOn && (resolvedBy || problem.attempts.length === 1)) return false;

  // A problem that was left is not taken up again, but it is no longer broken once its aim is met.
  if (hasMovedOn && call.outcome !== "ok") return true;
  const pursuit = hasMovedOn ? problem.aim.pursuedBy(call, problem.distance) : pursuitOf(problem, call);
  if (!pursuit) return true;
  const { fit, result } = pursuit;
  if (result === "achieved" && fit === "exact") {
    problem.resolvedBy = call;
    return false;
  }
  // A test that is meant to be red has only to run.
  const isMet = result === "failed" && isWanted && gotToRun(latest, call);
  if (result === "failed" && !isMet) {
    if (mayJoin && (fit === "exact" || !resolvedBy)) addAttempt(problem, call, pursuit);
  } else if (!resolvedBy && (result === "achieved" || isMet || seemsFixed(latest, call, view))) {
    const reach = Math.max(AT_ONCE, problem.aim.reach * SECOND_LOOK);
    Object.assign(problem, { resolvedBy: call, latest: call, distance: 0, reach });
  }
  return true;
}

function pursuitOf({ aim, laterAims, distance }: OpenProblem, call: Call): Pursuit | undefined {
  const pursuit = aim.pursuedBy(call, distance);
  if (pursuit?.fit === "exact") return pursuit;
  const others = laterAims.map((later) => later.pursuedBy(call, distance)).filter((other) => other !== undefined);
  const other = others.find(({ fit }) => fit === "exact") ?? pursuit ?? others[0];
  // What was tried along the way may pass while the first aim still fails.
  return other?.result === "achieved" ? { ...other, fit: "rough" } : other;
}

function addAttempt(problem: OpenProblem, call: Call, { obstacle }: Pursuit): void {
  problem.attempts.push(call);
  Object.assign(problem, { resolvedBy: undefined, latest: call, distance: 0, reach: problem.aim.reach });
  const aim = obstacle ? undefined : aimOf(call);
  if (aim) problem.laterAims = [...problem.laterAims.slice(1 - MAX_LATER_AIMS), aim];
}

/** A rerun that shows no trouble counts if something was changed first. Otherwise it only filtered the same output. */
function seemsFixed(failed: Call, rerun: Call, view: ThreadView): boolean {
  if (!cameThrough(rerun) && !(rerun.outcome === "unfinished" && rerun.background)) return false;
  const spelling = (call: Call): string =>
    commandLineOf(call)
      .work.map(({ text }) => text)
      .join();
  return spelling(failed) !== spelling(rerun) || [...view.between(failed, rerun), rerun].some(mayChange);
}

/** One announcement covers a row of runs, as of one bad input after another. */
function failsAlike(previous: Call, call: Call): boolean {
  return (
    call.kind === "shell" && call.outcome === "failed" && commandLineOf(call).shape === commandLineOf(previous).shape
  );
}

/** A server left running in the background fails when it is told to stop. */
function wasStopped({ background, exitCode = 0 }: Call): boolean {
  return background === true && exitCode > LAST_ORDINARY_EXIT;
}

export function aimOf(call: Call): Aim | undefined {
  // A call with invalid input never became a command.
  if (call.kind !== "shell" || call.reason === "bad-input") return toolAim(call);
  const { suspects, blamed, checks: results } = commandLineOf(call);
  const main = suspects.findLast((segment) => !isLook(segment)) ?? suspects.at(-1);
  if (!main) return undefined;
  const checks = blamed || checksOf(main).length > 0 ? flatMap(suspects, checksOf) : [];
  // Of what a catch-all task checks, only the kinds that failed have to pass.
  const red = checks.filter(
    ({ kind, presumed }) => !presumed || results.some((result) => result.kind === kind && result.status === "failed"),
  );
  return checks.length > 0 ? checkAim(call, red.length > 0 ? red : checks) : commandAim(call, main);
}

// When two setbacks are pieces of one problem: the later one lay in the way of the earlier, or is the earlier come back.

/** No more calls than this lie between two pieces. */
const MAX_GAP = 5;
/** A piece is compared with this many problems before it. */
const MAX_EARLIER = 4;

/** Takes and gives problems in the order they began. */
export function joinPieces(pieces: Problem[], view: ThreadView): Problem[] {
  const problems: Problem[] = [];
  for (const piece of pieces) {
    const whole = problems
      .slice(-MAX_EARLIER)
      .findLast((problem) => liesInWay(piece, problem, view) || isRelapse(piece, problem, view));
    if (!whole) {
      problems.push({ attempts: [...piece.attempts], resolvedBy: piece.resolvedBy });
      continue;
    }
    if (endOf(piece).order > endOf(whole).order) whole.resolvedBy = piece.resolvedBy;
    for (const attempt of piece.attempts) whole.attempts.push(attempt);
  }
  for (const { attempts } of problems) attempts.sort((a, b) => a.order - b.order);
  return problems;
}

/** What fails while a command is being got to work was tried for its sake. Mending code has room for unrelated slips. */
function liesInWay(piece: Problem, { attempts, resolvedBy }: Problem, view: ThreadView): boolean {
  const [first] = piece.attempts;
  if (first.kind !== "shell" || !resolvedBy || endOf(piece).order > resolvedBy.order) return false;
  const before = attempts.findLast(({ order }) => order < first.order);
  if (!before || before.file || before.cite === first.cite) return false;
  return followsClosely(before, first, view) && !isAboutCode(before) && !isAboutCode(first);
}

/** A check that took several tries and is red again at once had not been fixed. */
function isRelapse({ attempts: [first] }: Problem, { attempts, resolvedBy }: Problem, view: ThreadView): boolean {
  const latest = attempts.at(-1);
  if (attempts.length < 2 || !latest || !resolvedBy || first.order < resolvedBy.order) return false;
  if (!followsClosely(resolvedBy, first, view) || !isRed(latest) || !isRed(first)) return false;
  const names = commandLineOf(latest).checks.map(({ name }) => name);
  const isSameCheck = commandLineOf(first).checks.some(({ name }) => names.includes(name));
  const isSameTrouble = isSameCheck || [latest, first].every(didNotCompile);
  return isSameTrouble && aimOf(attempts[0])?.pursuedBy(first, MAX_GAP)?.result === "failed";
}

function followsClosely(call: Call, later: Call, view: ThreadView): boolean {
  const gap = view.between(call, later);
  return gap.length <= MAX_GAP && !view.personSpoke(call, later) && ![call, ...gap].some(isMilestone);
}

function isAboutCode(call: Call): boolean {
  return call.kind === "shell" && (commandLineOf(call).checks.length > 0 || showsRed(call));
}

function endOf({ attempts, resolvedBy }: Problem): Call {
  return resolvedBy ?? attempts.at(-1) ?? attempts[0];
}
