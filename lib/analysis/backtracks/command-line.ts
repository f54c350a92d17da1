import type { Call } from "../../session/model.ts";
import { actionOf } from "../../shell/action.ts";
import { type CheckResult, checkResults, checksIn } from "../../shell/checks.ts";
import { isFilter, isPlumbing, workIn } from "../../shell/roles.ts";
import { decidingSegments, runOf } from "../../shell/run.ts";
import { type Segment, segmentsOf } from "../../shell/segments.ts";
import { blamedSegments } from "../../shell/verdict.ts";
import { hasFailed } from "./aim.ts";

/** A shell call as the aims see it. */
export interface CommandLine {
  work: Segment[];
  /** The names of its work's actions. */
  shape: string;
  checks: CheckResult[];
  /** The work that failed, or that may have. */
  suspects: Segment[];
  /** Whether the output showed which work failed. */
  blamed: boolean;
}

const known = new WeakMap<Call, CommandLine>();

export function commandLineOf(call: Call): CommandLine {
  const line = known.get(call) ?? describe(call);
  known.set(call, line);
  return line;
}

function describe(call: Call): CommandLine {
  const run = runOf(call);
  const segments = segmentsOf(run.command, run.dialect);
  const work = workIn(segments);
  const shape = work.map((segment) => actionOf(segment).name).join(";");
  const ended = call.outcome === "ok" || call.outcome === "failed" || call.outcome === "probe";
  const checks = ended
    ? checkResults(run)
    : checksIn(run.command, run.dialect).map((check) => ({ ...check, status: "unknown" as const }));
  if (!hasFailed(call)) return { work, shape, checks, suspects: [], blamed: false };
  const blamed = ended ? blamedSegments(run).flatMap((segment) => workAround(segment, segments)) : [];
  const passed = new Set(checks.flatMap(({ segment, status }) => (status === "passed" ? [segment] : [])));
  const deciding = workIn([...decidingSegments(segments, run)].reverse()).filter((segment) => !passed.has(segment));
  const suspects = [blamed, deciding, work, segments].find((candidates) => candidates.length > 0) ?? [];
  return { work, shape, checks, suspects, blamed: blamed.length > 0 };
}

/** The work that is lost when a segment fails: a filter spoils what it is fed, and a bad `cd` stops what follows. */
function workAround(segment: Segment, segments: Segment[]): Segment[] {
  if (!isPlumbing(segment) && !segment.captured) return [segment];
  const at = segments.indexOf(segment);
  return isFilter(segment) || segment.captured ? workIn(segments.slice(0, at)).slice(-1) : workIn(segments.slice(at));
}
