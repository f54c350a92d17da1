// The tests, builds, type checks and lints in a command line, and how each came out.
import { actionOf } from "./action.ts";
import { isPlumbing } from "./roles.ts";
import { decidingSegments, type Run } from "./run.ts";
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
  status: "passed" | "failed" | "unknown";
}

const EVERYTHING = /^(?:\.|\.\/|\.\/\.\.\.|all|run|check|analy[sz]e|discover|tests?\/?|spec\/?|src\/?|\w+=.*)$/;
const SELECTS =
  /^(?:-k|-t|-run|--grep|--filter|--tests|--test|--only|-Dtest|--testNamePattern|--test-name-pattern|--package|-pl)(?:=(.*))?$/;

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
  const deciding = decidingSegments(segments);
  const shown = new Map(
    [...new Set(checks.map(({ kind }) => kind))].map((kind) => [kind, statusShown(kind, text)] as const),
  );
  const blamed = checks.some(({ kind }) => shown.get(kind) === "failed");
  const brokeDown = !blamed && showsFailure(text, "compile", "task", "shell");
  const work = segments.filter((segment) => !isPlumbing(segment) && !segment.captured);
  const lastOpen = checks.findLast(({ kind }) => shown.get(kind) !== "passed");
  const lastFailed = checks.findLast(({ kind }) => shown.get(kind) === "failed");

  return checks.map((check, at): CheckResult => {
    const { kind, segment } = check;
    const status = ((): CheckResult["status"] => {
      if (deciding.has(segment) && !run.exitedNonZero) return "passed";
      if (shown.get(kind) !== "unknown") return shown.get(kind) ?? "unknown";
      const next = checks[at + 1];
      if (segment.after === "&&" && next && next.segment !== segment && shown.get(next.kind) !== "unknown")
        return "passed";
      if (lastFailed || check.presumed) return "unknown";
      const alone = work.length === 1;
      if (run.exitedNonZero && deciding.has(segment) && alone) return "failed";
      if (brokeDown && (alone || (checks.length === 1 && check === lastOpen))) return "failed";
      if (alone && showsFailure(text, "crash", "tool")) return "failed";
      return !run.exitedNonZero && isQuietPass(check, text) ? "passed" : "unknown";
    })();
    return { ...check, status };
  });
}

function statusShown(kind: CheckKind, text: string): CheckResult["status"] {
  if (showsFailure(text, ...OWN_SIGNS[kind])) return "failed";
  return showsPass(text, kind) ? "passed" : "unknown";
}

/** Compilers and linters say nothing when all is well. */
function isQuietPass({ kind, segment }: Check, text: string): boolean {
  return kind !== "tests" && !segment.writesTo && !segment.background && !/^(?![>$(]).*\S/m.test(text);
}
