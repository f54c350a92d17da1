// The three things that an `unverified` guard looks for: an edit, a pass of its check, and the command that it guards.
import { checkResults, checksOf } from "../shell/checks.ts";
import { decidingSegments, runOf } from "../shell/run.ts";
import type { Segment } from "../shell/segments.ts";
import { matchesSegment, segmentsIn } from "./command.ts";
import type { Attempt, FinishedCall } from "./match.ts";
import { coversPath, pathsEdited } from "./paths.ts";
import type { UnverifiedMatcher } from "./schema.ts";

/** What needs no check where a guard names no paths. */
const PROSE = /\.(?:md|mdx|rst|adoc)$|^(?:docs?|\.claude|\.wrangler)\//i;

export function editsCheckedPath(matcher: UnverifiedMatcher, call: FinishedCall, checkouts: string[]): boolean {
  const needsCheck = (path: string): boolean => coversPath(matcher, path) && (!!matcher.paths || !PROSE.test(path));
  return call.outcome === "ok" && pathsEdited(call, checkouts).some(needsCheck);
}

export function passesCheck(matcher: UnverifiedMatcher, call: FinishedCall): boolean {
  const segments = segmentsIn(call);
  const runs = new Set(segments.filter((segment) => isTheCheck(matcher, segment)).map(({ text }) => text));
  if (runs.size === 0 || call.outcome === "interrupted") return false;
  // No hook hears how a background run ends, so it has the benefit of the doubt.
  if (call.background) return true;
  const run = runOf(call);
  const results = checkResults(run).filter(
    ({ segment, kind }) => runs.has(segment.text) && (typeof matcher.check !== "string" || kind === matcher.check),
  );
  if (results.some(({ status }) => status === "failed")) return false;
  if (results.some(({ status }) => status === "passed")) return true;
  return !run.exitedNonZero && [...decidingSegments(segments, run)].some(({ text }) => runs.has(text));
}

/** Whether the call runs the guarded command, other than in `npm test && git commit`, which checks for itself. */
export function reachesGate(matcher: UnverifiedMatcher, call: Attempt): boolean {
  const { before } = matcher;
  if (before === "stop") return false;
  const segments = segmentsIn(call);
  const gate = segments.findIndex((segment) => matchesSegment(before, segment));
  if (gate < 0) return false;
  const needed = decidingSegments(segments.slice(0, gate), {});
  return ![...needed].some((segment) => isTheCheck(matcher, segment));
}

function isTheCheck({ check }: UnverifiedMatcher, segment: Segment): boolean {
  return typeof check === "string"
    ? checksOf(segment).some(({ kind }) => kind === check)
    : matchesSegment(check, segment);
}
