// When two setbacks are pieces of one problem: the later one lay in the way of the earlier, or is the earlier come back.

import { didNotCompile, showsRed } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { commandLineOf, isMilestone } from "./command-line.ts";
import { isRed } from "./intent.ts";
import { aimOf, type Problem } from "./problems.ts";
import type { Timeline } from "./timeline.ts";

/** No more calls than this lie between two pieces. */
const MAX_GAP = 5;
/** A piece is compared with this many problems before it. */
const MAX_COMPARED = 4;

/** Takes and gives problems in the order they began. */
export function joinPieces(pieces: Problem[], timeline: Timeline): Problem[] {
  const problems: Problem[] = [];
  for (const piece of pieces) {
    const whole = problems
      .slice(-MAX_COMPARED)
      .findLast((problem) => liesInWay(piece, problem, timeline) || isRelapse(piece, problem, timeline));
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
function liesInWay(piece: Problem, { attempts, resolvedBy }: Problem, timeline: Timeline): boolean {
  const [first] = piece.attempts;
  if (first.kind !== "shell" || !resolvedBy || endOf(piece).order > resolvedBy.order) return false;
  const before = attempts.findLast(({ order }) => order < first.order);
  if (!before || before.file || before.cite === first.cite) return false;
  return followsClosely(before, first, timeline) && !isAboutCode(before) && !isAboutCode(first);
}

/** A check that took several tries and is red again at once had not been fixed. */
function isRelapse({ attempts: [first] }: Problem, { attempts, resolvedBy }: Problem, timeline: Timeline): boolean {
  const latest = attempts.at(-1);
  if (attempts.length < 2 || !latest || !resolvedBy || first.order < resolvedBy.order) return false;
  if (!followsClosely(resolvedBy, first, timeline) || !isRed(latest) || !isRed(first)) return false;
  const names = commandLineOf(latest).checks.map(({ name }) => name);
  const isSameCheck = commandLineOf(first).checks.some(({ name }) => names.includes(name));
  const isSameTrouble = isSameCheck || [latest, first].every(didNotCompile);
  return isSameTrouble && aimOf(attempts[0])?.pursuedBy(first, MAX_GAP)?.result === "failed";
}

function followsClosely(call: Call, later: Call, timeline: Timeline): boolean {
  const gap = timeline.between(call, later);
  return gap.length <= MAX_GAP && !timeline.personSpoke(call, later) && ![call, ...gap].some(isMilestone);
}

function isAboutCode(call: Call): boolean {
  return call.kind === "shell" && (commandLineOf(call).checks.length > 0 || showsRed(call));
}

function endOf({ attempts, resolvedBy }: Problem): Call {
  return resolvedBy ?? attempts.at(-1) ?? attempts[0];
}
