// The tests, builds, type checks and lints in a command line, and how each came out.
import { gather } from "../text/collections.ts";
import { remembering } from "../text/remember.ts";
import { actionOf } from "./action.ts";
import { judgeChecks, type Status } from "./check-status.ts";
import { rememberingRuns } from "./judged-runs.ts";
import type { Run } from "./run.ts";
import { type CheckKind, checkKindsOf } from "./runners.ts";
import { type Dialect, type Segment, segmentsOf } from "./segments.ts";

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
  status: Status;
}

const EVERYTHING = /^(?:\.|\.\/|\.\/\.\.\.|all|run|check|analy[sz]e|discover|tests?\/?|spec\/?|src\/?|\w+=.*)$/;
const SELECTS =
  /^(?:-k|-t|-run|--grep|--filter|--tests|--test|--only|-Dtest|--testNamePattern|--test-name-pattern|--package|-pl)(?:=(.*))?$/;

export function checksIn(command: string, dialect?: Dialect): Check[] {
  return gather(segmentsOf(command, dialect), checksOf);
}

export const checksOf = remembering(describe);

function describe(segment: Segment): Check[] {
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

/** Callers share the result, so it must not be changed. */
export function checkResults(run: Run): CheckResult[] {
  const segments = segmentsOf(run.command, run.dialect);
  return segments.some((segment) => checksOf(segment).length > 0) ? judged(run, segments) : [];
}

const judged = rememberingRuns((run, segments) => {
  const results = gather(segments, checksOf).map(unjudged);
  judgeChecks(results, segments, run);
  return results;
});

export function unjudged({ kind, name, segment, targets, narrowed, presumed }: Check): CheckResult {
  return { kind, name, segment, targets, narrowed, presumed, status: "unknown" };
}
