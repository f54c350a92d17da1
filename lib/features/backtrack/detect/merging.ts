// Merges the detections that turn out to be one.
import { didNotCompile, showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { aimOf } from "./attempts.ts";
import { commandLineOf, isMilestone } from "./command-line.ts";
import { type Detection, endOf, type ThreadView } from "./detection.ts";
import { isRed } from "./intent.ts";

/** No more calls than this lie between two detections that are merged. */
const MAX_GAP = 5;
/** A detection is compared with this many before it. */
const MAX_EARLIER = 4;

/**
 * Merges a detection into an earlier one when it lay in that one's way, or is the same failure come back. Takes and
 * returns them in the order they began.
 */
export function mergeRelated(detections: Detection[], view: ThreadView): Detection[] {
  const merged: Detection[] = [];
  for (const later of detections) {
    const earlier = merged
      .slice(-MAX_EARLIER)
      .findLast((other) => liesInWay(later, other, view) || isRelapse(later, other, view) || isResumed(later, other));
    if (!earlier) {
      merged.push({ ...later, attempts: [...later.attempts] });
      continue;
    }
    if (endOf(later).order > endOf(earlier).order)
      Object.assign(earlier, { resolvedBy: later.resolvedBy, doubt: later.doubt });
    for (const attempt of later.attempts) earlier.attempts.push(attempt);
  }
  for (const { attempts } of merged) attempts.sort((a, b) => a.order - b.order);
  return merged;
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

/** The same command, taken up again after other work, and put right by the same call. */
function isResumed({ attempts: [first], resolvedBy }: Detection, earlier: Detection): boolean {
  const [began] = earlier.attempts;
  if (!resolvedBy || resolvedBy !== earlier.resolvedBy || first.kind !== "shell" || began.kind !== "shell")
    return false;
  return first.cite !== began.cite && commandLineOf(first).shape === commandLineOf(began).shape;
}

function followsClosely(call: Call, later: Call, view: ThreadView): boolean {
  const gap = view.between(call, later);
  return gap.length <= MAX_GAP && !view.personSpoke(call, later) && ![call, ...gap].some(isMilestone);
}

function isAboutCode(call: Call): boolean {
  return call.kind === "shell" && (commandLineOf(call).checks.length > 0 || showsRed(call));
}
