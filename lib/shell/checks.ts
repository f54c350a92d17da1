// The tests, builds, type checks and lints in a command line, and how each came out.
import { actionOf } from "./action.ts";
import { complaintsIn } from "./complaints.ts";
import { isLook, workIn } from "./roles.ts";
import { decidingSegments, echoedSuccess, type Run } from "./run.ts";
import { type CheckKind, checkKindsOf } from "./runners.ts";
import { type Dialect, type Segment, segmentsOf } from "./segments.ts";
import { readable, type Sign, showsFailure, showsPass } from "./signs.ts";

export type { CheckKind } from "./runners.ts";

export interface Check {
  kind: CheckKind;
  /** The same however it was spelled: `go test`, `npm lint`, `pytest`. */
  name: string;
  segment: Segment;
  /** The files, packages and test names that it was narrowed to. */
  targets: string[];
  narrowed: boolean;
  /** It comes from a catch-all task such as `make check`, which may not make this kind of check at all. */
  presumed: boolean;
}

export interface CheckResult extends Check {
  /** `unknown` when it never ran, or when a pipe hid both its exit status and its summary. */
  status: Status;
}

type Status = "passed" | "failed" | "unknown";

const EVERYTHING = /^(?:\.|\.\/|\.\/\.\.\.|all|run|check|analy[sz]e|discover|tests?\/?|spec\/?|src\/?|\w+=.*)$/;
const SELECTS =
  /^(?:-k|-t|-run|--grep|--filter|--tests|--test|--only|-Dtest|--testNamePattern|--test-name-pattern|--package|-pl)(?:=(.*))?$/;

/** A runner's summary stands within this many characters of the end. */
const SUMMARY_LENGTH = 600;

/** The signs that tell of one kind of check and no other. */
const OWN_SIGNS: Record<CheckKind, Sign[]> = {
  tests: ["tests"],
  build: ["compile"],
  types: ["types", "compile"],
  lint: ["lint"],
};

export function checksIn(command: string, dialect?: Dialect): Check[] {
  return segmentsOf(command, dialect).flatMap(checksOf);
}

export function checksOf(segment: Segment): Check[] {
  const kinds = checkKindsOf(segment);
  if (kinds.length === 0) return [];
  const { name, program, operands } = actionOf(segment);
  const isGoal = /^(?:mvn|gradle|sbt)$/.test(program);
  const files = isGoal ? [] : operands.filter((operand) => !EVERYTHING.test(operand));
  const targets = [...new Set([...files, ...selectedBy(segment)])];
  const presumed = kinds.length > 1 && !isGoal;
  return kinds.map((kind) => ({ kind, name, segment, targets, narrowed: targets.length > 0, presumed }));
}

function selectedBy({ program, args }: Segment): string[] {
  return args.flatMap((arg, at) => {
    const option = SELECTS.exec(program === "cargo" && arg === "-p" ? "--package" : arg);
    return option && (arg !== "--test" || program === "cargo") ? (option[1] ?? args[at + 1] ?? []) : [];
  });
}

export function checkResults(run: Run): CheckResult[] {
  const segments = segmentsOf(run.command, run.dialect);
  const checks = segments.flatMap(checksOf);
  if (checks.length === 0) return [];
  const text = readable(run.output);
  const deciding = decidingSegments(segments, run);
  const following = new Map(segments.map((segment, at) => [segment, segments[at + 1]]));
  const kinds = [...new Set(checks.map(({ kind }) => kind))];
  const shown = new Map(kinds.map((kind) => [kind, statusShown(kind, text)]));
  const refused = new Set(complaintsIn(segments, text).map(({ segment }) => segment));

  const results = checks.map((check): CheckResult => {
    const { kind, segment } = check;
    const succeeded =
      deciding.has(segment) && !run.exitedNonZero ? true : echoedSuccess(segment, following.get(segment), text);
    if (succeeded) return { ...check, status: kind === "tests" && endsRed(text) ? "failed" : "passed" };
    const status = shown.get(kind) ?? "unknown";
    const failed = succeeded === false || (status === "unknown" && refused.has(segment));
    return { ...check, status: failed && !check.presumed ? "failed" : status };
  });
  settleSilent(results, run, text, workIn(segments), deciding);
  return results;
}

function statusShown(kind: CheckKind, text: string): Status {
  if (showsFailure(text, ...OWN_SIGNS[kind])) return "failed";
  return showsPass(text, kind) ? "passed" : "unknown";
}

/** A script can swallow its runner's exit status. A passing run may log failures too, but it does not end in them. */
function endsRed(text: string): boolean {
  const end = text.slice(-SUMMARY_LENGTH).replace(/^.*\n/, "");
  return showsFailure(end, "tests") && !showsPass(end, "tests");
}

/** Judges the checks that printed no summary by what stands around them. */
function settleSilent(results: CheckResult[], run: Run, text: string, work: Segment[], deciding: Set<Segment>): void {
  const open = results.filter(({ status }) => status === "unknown");
  if (open.length === 0) return;
  // In `a && b`, b ran only because a passed.
  for (let at = results.length - 2; at >= 0; at--) {
    const [result, next] = [results[at], results[at + 1]];
    const chained = result?.segment.after === "&&" && next?.segment !== result.segment && next?.status !== "unknown";
    if (chained && result.status === "unknown") result.status = "passed";
  }
  if (results.some(({ status }) => status === "failed")) return;
  const silent = open.filter(({ status }) => status === "unknown");
  const judged = new Set(results.flatMap(({ segment, status }) => (status === "unknown" ? [] : [segment])));
  const suspects = work.filter(
    (segment) => !judged.has(segment) && (!isLook(segment) || (run.exitedNonZero && deciding.has(segment))),
  );
  const [only] = silent.length === 1 ? silent : [];
  const alone = only && suspects.length === 1;
  if (only && (showsFailure(text, "compile") || (alone && showsFailure(text, "task", "crash", "types", "lint"))))
    only.status = "failed";
  else if (alone && run.exitedNonZero && deciding.has(only.segment)) only.status = "failed";
  else if (!run.exitedNonZero && isQuiet(text)) {
    for (const result of silent) if (passesQuietly(result)) result.status = "passed";
  }
}

/** Nothing but a task runner's echo of the command, a heading or the client's own remark. */
function isQuiet(text: string): boolean {
  return !/^(?![>$(]|[=-]{3}|Shell cwd was reset)[^\n]*\S/m.test(text);
}

/** Compilers and linters say nothing when all is well. */
function passesQuietly({ kind, segment }: Check): boolean {
  return kind !== "tests" && !segment.writesTo && !segment.background && !segment.text.includes("2>/dev/null");
}
