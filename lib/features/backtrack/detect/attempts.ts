// Follows each failure through the calls after it, to the further attempts at its aim and the call that achieved it.
import { causeLineOf, namesCause } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { type Check, checksAmong } from "../../../shell/checks.ts";
import { isLook } from "../../../shell/roles.ts";
import type { Segment } from "../../../shell/segments.ts";
import { flatMap } from "../../../util/collections.ts";
import { type Aim, AT_ONCE, type Pursuit } from "./aim.ts";
import { checkAim } from "./check-aim.ts";
import { commandAim } from "./command-aim.ts";
import { cameThrough, commandLineOf, hasFailed, mayChange } from "./command-line.ts";
import type { Detection, Doubt, ThreadView } from "./detection.ts";
import { gotToRun, wasDisowned, wasWanted } from "./intent.ts";
import { cameUp, doubtAbout } from "./proof.ts";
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
const REACH_AFTER_DOUBT = 1 / 3;
/** A person's new prompt takes the agent away from what it was doing by this share of the aim's reach. */
const PROMPT_DISTANCE = 1 / 3;
/** A process that a signal ended exits with more than this. */
const LAST_ORDINARY_EXIT = 128;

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
  const { aim, attempts } = detection;
  const isProven = resolvedBy !== undefined && !detection.doubt;
  const failed = attempts.at(-1) ?? latest;
  if (result === "failed") {
    // A test that is meant to be red has only to run, and a server only to come up.
    const isMet = (isWanted && gotToRun(failed, call)) || cameUp(call, view);
    const isSettled = isProven || call.cite === resolvedBy?.cite;
    if (isMet && !isProven) settle(detection, call);
    else if (!isMet && mayJoin && (fit === "exact" || !isSettled)) addAttempt(detection, call, pursuit);
    return !isMet;
  }
  if (result === "unknown" && !seemsFixed(failed, call, view)) return true;
  const doubt = doubtAbout(call, pursuit, attempts, view);
  const isFinal = !doubt && result === "achieved" && (fit === "exact" || aim.takesAnyForm === true);
  // Of the tries that prove nothing, the latest at the aim itself says most.
  if (isFinal || (!isProven && (!resolvedBy || doubt !== "other-aim"))) settle(detection, call, doubt);
  return !isFinal;
}

/** After a success, the detection waits a little for a better one. After a try that proves nothing, it goes on. */
function settle(detection: OpenDetection, call: Call, doubt?: Doubt): void {
  const { reach: whole } = detection.aim;
  const reach = Math.max(AT_ONCE, doubt ? whole * REACH_AFTER_DOUBT : whole * REACH_AFTER_ROUGH_SUCCESS);
  Object.assign(detection, { resolvedBy: call, doubt, latest: call, distance: 0, reach });
}

function pursuitOf({ aim, laterAims, distance, latest }: OpenDetection, call: Call): Pursuit | undefined {
  const pursuit = aim.pursuedBy(call, distance);
  if (pursuit?.fit === "exact") return pursuit;
  const others = laterAims.map((later) => later.pursuedBy(call, distance)).filter((other) => other !== undefined);
  const other = others.find(({ fit }) => fit === "exact") ?? pursuit ?? others[0];
  if (!other)
    return !aim.takesAnyForm && failsForSameCause(latest, call) ? { fit: "loose", result: "failed" } : undefined;
  // What was tried along the way may pass while the first aim still fails.
  return other.result !== "failed" && other.fit === "exact" ? { ...other, fit: "rough" } : other;
}

/** However a command is rewritten, it is the same trouble as long as the same error answers it. */
function failsForSameCause(failed: Call, call: Call): boolean {
  const areCommands = [failed, call].every(({ kind, outcome }) => kind === "shell" && outcome === "failed");
  return areCommands && failed.turn === call.turn && namesCause(call) && causeLineOf(call) === causeLineOf(failed);
}

function addAttempt(detection: OpenDetection, call: Call, { obstacle }: Pursuit): void {
  detection.attempts.push(call);
  const { reach } = detection.aim;
  Object.assign(detection, { resolvedBy: undefined, doubt: undefined, latest: call, distance: 0, reach });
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

export function aimOf(call: Call): Aim | undefined {
  // A call with invalid input may lack its command.
  if (call.kind !== "shell" || (call.reason === "bad-input" && !call.command)) return toolAim(call);
  const { suspects, blamed, checks: results } = commandLineOf(call);
  const main = suspects.findLast((segment) => !isLook(segment)) ?? suspects.at(-1);
  if (!main) return undefined;
  const checksOf = (segment: Segment): Check[] => checksAmong(call.learnt, segment);
  const checks = blamed || checksOf(main).length > 0 ? flatMap(suspects, checksOf) : [];
  // Of what a catch-all task checks, only the kinds that failed have to pass.
  const red = checks.filter(
    ({ kind, presumed }) => !presumed || results.some((result) => result.kind === kind && result.status === "failed"),
  );
  return checks.length > 0 ? checkAim(call, red.length > 0 ? red : checks) : commandAim(call, main);
}
