// Follows each failure through the calls after it, to the further attempts at its aim and the call that achieved it,
// and merges the detections that turn out to be one.
import { didNotCompile, showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { checksOf } from "../../../shell/checks.ts";
import { isLook } from "../../../shell/roles.ts";
import { flatMap } from "../../../util/collections.ts";
import { type Aim, AT_ONCE, type Pursuit } from "./aim.ts";
import { checkAim } from "./check-aim.ts";
import { commandAim } from "./command-aim.ts";
import { cameThrough, commandLineOf, hasFailed, isMilestone, mayChange } from "./command-line.ts";
import { type Detection, endOf, type ThreadView } from "./detection.ts";
import { gotToRun, isRed, wasDisowned, wasWanted } from "./intent.ts";
import { toolAim } from "./tool-aim.ts";

/** A detection that later calls may still add to. */
interface OpenDetection extends Detection {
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
/** After a rough success, a better one or a relapse still belongs to the detection for this share of the aim's reach. */
const REACH_AFTER_ROUGH_SUCCESS = 1 / 6;
/** A person's new prompt takes the agent away from what it was doing by this share of the aim's reach. */
const PROMPT_DISTANCE = 1 / 3;
/** A process that a signal ended exits with more than this. */
const LAST_ORDINARY_EXIT = 128;

/** No more calls than this lie between two detections that are merged. */
const MAX_GAP = 5;
/** A detection is compared with this many before it. */
const MAX_EARLIER = 4;

/** One detection for each failure that is no attempt at an earlier aim. Its `type` and `calls` are the caller's to set. */
export function followFailures(view: ThreadView): Detection[] {
  const detections: Detection[] = [];
  let open: OpenDetection[] = [];
  let wanted: Call | undefined;
  for (const call of view.calls) {
    wanted = wasWanted(call, view) || (wanted && failsAlike(wanted, call)) ? call : undefined;
    // A failure is an attempt at one aim at most.
    let isUnclaimed = hasFailed(call) && !wasStopped(call) && !wanted;
    open = open.filter((detection) => {
      const staysOpen = advance(detection, call, isUnclaimed, call === wanted, view);
      if (detection.attempts.at(-1) === call) isUnclaimed = false;
      return staysOpen;
    });
    const aim = isUnclaimed ? aimOf(call) : undefined;
    if (!aim) continue;
    const reach = wasDisowned(call, view) ? AT_ONCE : aim.reach;
    const detection: OpenDetection = {
      type: "failure_retry",
      attempts: [call],
      calls: [],
      aim,
      laterAims: [],
      latest: call,
      distance: 0,
      reach,
    };
    detections.push(detection);
    open = [...open.slice(1 - MAX_OPEN), detection];
  }
  return detections;
}

/**
 * Merges a detection into an earlier one when it lay in that one's way, or is the same failure come back. Takes and
 * returns them in the order they began.
 */
export function mergeRelated(detections: Detection[], view: ThreadView): Detection[] {
  const merged: Detection[] = [];
  for (const later of detections) {
    const earlier = merged
      .slice(-MAX_EARLIER)
      .findLast((other) => liesInWay(later, other, view) || isRelapse(later, other, view));
    if (!earlier) {
      merged.push({ ...later, attempts: [...later.attempts] });
      continue;
    }
    if (endOf(later).order > endOf(earlier).order) earlier.resolvedBy = later.resolvedBy;
    for (const attempt of later.attempts) earlier.attempts.push(attempt);
  }
  for (const { attempts } of merged) attempts.sort((a, b) => a.order - b.order);
  return merged;
}

/** Takes one more call into account. Returns whether the detection stays open. */
function advance(detection: OpenDetection, call: Call, mayJoin: boolean, isWanted: boolean, view: ThreadView): boolean {
  const { latest, resolvedBy } = detection;
  // A call made before the failure was known is no answer to it.
  if (!resolvedBy && (call.cite === latest.cite || call.order < latest.endOrder)) return true;
  if (call.kind !== "notes" && call.kind !== "poll") detection.distance++;
  const hasMovedOn = detection.distance > detection.reach * (1 - (call.turn - latest.turn) * PROMPT_DISTANCE);
  if (hasMovedOn && (resolvedBy || detection.attempts.length === 1)) return false;

  // Once the agent has moved on, a failure is no further attempt, but a success still resolves the detection.
  if (hasMovedOn && call.outcome !== "ok") return true;
  const pursuit = hasMovedOn ? detection.aim.pursuedBy(call, detection.distance) : pursuitOf(detection, call);
  if (!pursuit) return true;
  const { fit, result } = pursuit;
  if (result === "achieved" && fit === "exact") {
    detection.resolvedBy = call;
    return false;
  }
  // A test that is meant to be red has only to run.
  const isMet = result === "failed" && isWanted && gotToRun(latest, call);
  if (result === "failed" && !isMet) {
    if (mayJoin && (fit === "exact" || !resolvedBy)) addAttempt(detection, call, pursuit);
  } else if (!resolvedBy && (result === "achieved" || isMet || seemsFixed(latest, call, view))) {
    const reach = Math.max(AT_ONCE, detection.aim.reach * REACH_AFTER_ROUGH_SUCCESS);
    Object.assign(detection, { resolvedBy: call, latest: call, distance: 0, reach });
  }
  return true;
}

function pursuitOf({ aim, laterAims, distance }: OpenDetection, call: Call): Pursuit | undefined {
  const pursuit = aim.pursuedBy(call, distance);
  if (pursuit?.fit === "exact") return pursuit;
  const others = laterAims.map((later) => later.pursuedBy(call, distance)).filter((other) => other !== undefined);
  const other = others.find(({ fit }) => fit === "exact") ?? pursuit ?? others[0];
  // What was tried along the way may pass while the first aim still fails.
  return other?.result === "achieved" ? { ...other, fit: "rough" } : other;
}

function addAttempt(detection: OpenDetection, call: Call, { obstacle }: Pursuit): void {
  detection.attempts.push(call);
  Object.assign(detection, { resolvedBy: undefined, latest: call, distance: 0, reach: detection.aim.reach });
  const aim = obstacle ? undefined : aimOf(call);
  if (aim) detection.laterAims = [...detection.laterAims.slice(1 - MAX_LATER_AIMS), aim];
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

/** One announcement covers a series of runs, such as trying one bad input after another. */
function failsAlike(previous: Call, call: Call): boolean {
  return (
    call.kind === "shell" && call.outcome === "failed" && commandLineOf(call).shape === commandLineOf(previous).shape
  );
}

/** A server left running in the background fails when it is told to stop. */
function wasStopped({ background, exitCode = 0 }: Call): boolean {
  return background === true && exitCode > LAST_ORDINARY_EXIT;
}

function aimOf(call: Call): Aim | undefined {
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

/** A failure on the way to getting a command to run belongs to that. One during a fix to the code may be unrelated. */
function liesInWay(later: Detection, { attempts, resolvedBy }: Detection, view: ThreadView): boolean {
  const [first] = later.attempts;
  if (first.kind !== "shell" || !resolvedBy || endOf(later).order > resolvedBy.order) return false;
  const before = attempts.findLast(({ order }) => order < first.order);
  if (!before || before.file || before.cite === first.cite) return false;
  return followsClosely(before, first, view) && !isAboutCode(before) && !isAboutCode(first);
}

/** A check that took several tries and is red again at once had not been fixed. */
function isRelapse({ attempts: [first] }: Detection, { attempts, resolvedBy }: Detection, view: ThreadView): boolean {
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
