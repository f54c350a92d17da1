// How each check of a finished command line came out.
import { hasRole } from "./action.ts";
import { optionValue } from "./arguments.ts";
import { complaintsIn } from "./complaints.ts";
import type { CheckKind } from "./programs.ts";
import { isFilter, isLook, workIn } from "./roles.ts";
import { decidingSegments, echoedSuccess, type Run } from "./run.ts";
import type { Segment } from "./segment.ts";
import { readable, type Sign, showsFailure, showsPass, showsRedCheck } from "./signs.ts";

/** `unknown` when it never ran, or when a pipe hid both its exit status and its summary. */
export type Status = "passed" | "failed" | "unknown";

interface Judged {
  kind: CheckKind;
  segment: Segment;
  presumed: boolean;
  status: Status;
}

/** A runner's summary stands within this many characters of the end. */
const SUMMARY_LENGTH = 600;

/** The signs that tell of one kind of check and of no other. */
const OWN_SIGNS: Record<CheckKind, Sign[]> = {
  tests: ["tests"],
  build: ["compile"],
  types: ["types", "compile"],
  lint: ["lint"],
};

/** Printed only once the build is through: by the compiler as it ends well, or by `go vet`. */
const PAST_THE_BUILD = /^ *(?:Finished \S+ (?:profile|\[)|Build succeeded|vet: |# \[\S+\]$)/m;
/** Whatever a check that found something might print: a word of trouble, or a place in a file. */
const MAY_BE_TROUBLE =
  /err|fail|fatal|panic|exception|cannot|can't|could ?n|unable|not found|no such|missing|invalid|denied|killed|abort|exit|timed? ?out|problem|issue|violation|offense|would|[✖✗×❌]|\w[:(]\d+[:,)]|^Background command|[\u0400-\u04ff\u3040-\ud7af]|fehler/im;
/** The arguments of a search that only leaves lines out, or that asks for errors anywhere. */
const LETS_ERRORS_THROUGH = /^-[a-zA-Z]{0,4}v|(?:^|[|(^])(?:[Ee]rror|ERROR)(?:s|:| TS|\\?\[E?)?(?:$|\\?\||\))/;
const LINES_BY_DEFAULT = 10;

/** Sets the status of each check: by the exit status where that is its own, else by what it and its neighbours printed. */
export function judgeChecks(checks: Judged[], segments: Segment[], run: Run): void {
  const text = readable(run.output);
  const deciding = decidingSegments(segments, run);
  const shown = new Map<CheckKind, Status>();

  let at = 0;
  for (const check of checks) {
    const { kind, segment, presumed } = check;
    at = segments.indexOf(segment, at);
    const succeeded = (!run.exitedNonZero && deciding.has(segment)) || echoedSuccess(segment, segments[at + 1], text);
    const isPast = compiles(kind) && segment.after === "&&" && checks.at(-1)?.segment !== segment;
    if (succeeded || (isPast && check === checks[0] && PAST_THE_BUILD.test(text))) {
      check.status = kind === "tests" && endsRed(text) ? "failed" : "passed";
      continue;
    }
    if (!shown.has(kind)) shown.set(kind, statusShown(kind, text));
    check.status = shown.get(kind) ?? "unknown";
    if (succeeded === false && !presumed && check.status === "unknown") check.status = "failed";
  }
  clearChained(checks);
  if (checks.some(({ status }) => status === "failed")) return;
  const broken = brokenCheck(checks, segments, run, text, deciding);
  if (broken) broken.status = "failed";
  else if (!run.exitedNonZero && isQuiet(text)) {
    for (const check of checks)
      if (passesQuietly(check) && !hidesErrors(check.segment, segments)) check.status = "passed";
  } else if (!run.exitedNonZero && !run.exitUnknown) {
    const silent = checks.filter((check) => check.status === "unknown" && !check.presumed && passesQuietly(check));
    if (silent.length === 0 || MAY_BE_TROUBLE.test(text)) return;
    for (const check of silent) if (showsItsEnd(check.segment, segments, text)) check.status = "passed";
  }
}

/** `tsc | grep cart.ts` is silent about the errors in every other file. */
function hidesErrors(segment: Segment, segments: Segment[]): boolean {
  for (let at = segments.indexOf(segment); segments[at]?.after === "|"; at++) {
    const next = segments[at + 1];
    if (next && hasRole(next, "search") && !next.args.some((arg) => LETS_ERRORS_THROUGH.test(arg))) return true;
  }
  return false;
}

export function compiles(kind: CheckKind): boolean {
  return kind === "build" || kind === "types";
}

/** Whether the last of all that a segment printed is in the output, though it was piped into `tail` or `head`. */
function showsItsEnd(segment: Segment, segments: Segment[], text: string): boolean {
  const filter = segments[segments.indexOf(segment) + 1];
  if (!filter || !isFilter(filter) || filter.after === "|" || filter.writesTo) return false;
  if (!segment.text.includes("2>&1") || segment.wrappers.some((wrapper) => hasRole(wrapper, "timeLimit"))) return false;
  const given = optionValue(filter, "-n") ?? filter.args[0]?.slice(1);
  const lines = given === undefined ? LINES_BY_DEFAULT : Number(given);
  // A line or two may be no more than a footer.
  if (filter.program === "tail") return lines > 2;
  return filter.program === "head" && text.split("\n", lines).length < lines;
}

export function segmentsWith(status: Status, checks: Pick<Judged, "segment" | "status">[]): Set<Segment> {
  return new Set(checks.filter((check) => check.status === status).map(({ segment }) => segment));
}

function statusShown(kind: CheckKind, text: string): Status {
  if (showsFailure(text, ...OWN_SIGNS[kind])) return "failed";
  return showsPass(text, kind) ? "passed" : "unknown";
}

/** A script can swallow its runner's exit status. A passing run may log failures too, but it does not end in them. */
function endsRed(text: string): boolean {
  const end = text.length > SUMMARY_LENGTH ? text.slice(-SUMMARY_LENGTH).replace(/^.*/, "") : text;
  return showsFailure(end, "tests") && !showsPass(end, "tests");
}

/** In `a && b`, b ran only because a passed. */
function clearChained(checks: Judged[]): void {
  for (let at = checks.length - 2; at >= 0; at--) {
    const [check, next] = [checks[at], checks[at + 1]];
    if (check?.segment.after !== "&&" || next?.segment === check.segment || next?.status === "unknown") continue;
    if (check.status === "unknown") check.status = "passed";
  }
}

/** The check that broke down without a summary of its own: it did not start, did not compile, or crashed. */
function brokenCheck(
  checks: Judged[],
  segments: Segment[],
  run: Run,
  text: string,
  deciding: Set<Segment>,
): Judged | undefined {
  const unsure = checks.filter(({ segment }) => run.exitedNonZero || !deciding.has(segment));
  const silent = unsure.filter(({ status, presumed }) => status === "unknown" && !presumed);
  if (unsure.length === 0) return undefined;
  const refused = new Set(silent.length > 0 ? complaintsIn(segments, text).map(({ segment }) => segment) : []);
  const named = silent.find(({ segment }) => refused.has(segment));
  if (named || refused.size > 0) return named;
  if (silent[0] && showsFailure(text, "compile")) return silent[0];

  const passed = segmentsWith("passed", checks);
  const work = workIn(segments).filter((segment) => !isLook(segment) || (run.exitedNonZero && deciding.has(segment)));
  const suspect = soleOf(work) ?? soleOf(work.filter((segment) => !passed.has(segment)));
  const check = silent.find(({ segment }) => segment === suspect);
  if (check && (showsFailure(text, "task", "crash") || showsRedCheck(text))) return check;
  // One package's tests may have passed before the task failed.
  const endedBadly =
    (run.exitedNonZero && suspect && deciding.has(suspect)) || showsFailure(text.slice(-SUMMARY_LENGTH), "task");
  return endedBadly ? (check ?? unsure.find(({ segment, presumed }) => segment === suspect && !presumed)) : undefined;
}

function soleOf(segments: Segment[]): Segment | undefined {
  return segments.length === 1 ? segments[0] : undefined;
}

/** Nothing but a task runner's echo of the command, a heading or the client's own remark. */
function isQuiet(text: string): boolean {
  return !/^(?![>$(]|[=-]{3}|Shell cwd was reset)[ \t]*\S/m.test(text);
}

/** Compilers and linters say nothing when all is well. */
function passesQuietly({ kind, segment }: Judged): boolean {
  return kind !== "tests" && !segment.writesTo && !segment.background && !segment.text.includes("2>/dev/null");
}
