// The runs of checks whose result is known, in a form that lets one run be compared with the next.
import { showsCommit } from "../../session/commits.ts";
import type { Call } from "../../session/model.ts";
import { runOf } from "../../session/query.ts";
import { actionOf, hasRole } from "../../shell/action.ts";
import { type CheckKind, checkResults } from "../../shell/checks.ts";
import { type Segment, segmentsIn } from "../../shell/segments.ts";
import { readable, showsRedCheck } from "../../shell/signs.ts";

/** One run of a check. A commit or a push is one too, without a `kind`, since its hooks may turn it down. */
export interface Trial {
  call: Call;
  segment: Segment;
  name: string;
  kind?: CheckKind;
  targets: string[];
  passed: boolean;
}

const NAMES_A_HOOK = /\bhooks?\b|husky|pre-?(?:commit|push)|lint-staged/i;
const NAMES_A_FAILING_TEST = /fail|not ok|[✗✕×✖●]|^ {0,8}\d+\) /i;

/** Whether two runs are of one check, however much of it each took in. `lint` and `lint:fix` are one. */
export function isSameCheck(a: Pick<Trial, "kind" | "name">, b: Pick<Trial, "kind" | "name">): boolean {
  const base = (name: string): string => name.replace(/:(?:fix|check|ci|run)$/, "");
  return a.kind === b.kind && base(a.name) === base(b.name);
}

/** Those whose result is known. */
export function trialsIn(call: Call): Trial[] {
  if (!call.command || (call.outcome !== "ok" && call.outcome !== "failed" && call.outcome !== "probe")) return [];
  const checks = checkResults(runOf(call)).flatMap(({ segment, name, kind, targets, status }) =>
    status === "unknown" ? [] : { call, segment, name, kind, targets, passed: status === "passed" },
  );
  const segment = segmentsIn(call).find((part) => hasRole(part, "milestone"));
  if (!segment || checks.some(({ passed }) => !passed)) return checks;
  const passed = call.outcome === "ok" || showsCommit(call.output);
  if (!passed && !NAMES_A_HOOK.test(call.output) && !showsRedCheck(readable(call.output))) return checks;
  return [...checks, { call, segment, name: actionOf(segment).name, targets: [], passed }];
}

export function failingLines(output: string): string {
  return output
    .split("\n")
    .filter((line) => NAMES_A_FAILING_TEST.test(line))
    .join("\n");
}
