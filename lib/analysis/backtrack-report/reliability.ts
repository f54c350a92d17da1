import type { Call, Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import type { Backtrack } from "../backtracks/backtrack.ts";

export interface ToolRecord {
  tool: string;
  calls: number;
  /** Outcome `failed` only: a probe, a refusal or a block says nothing about the tool. */
  failures: number;
  rate: number;
  backtracks: number;
  unreliable: boolean;
  /** The failed calls that are on record. */
  failed: Call[];
}

const UNRELIABLE_ABOVE = 0.2;

/** Highest failure rate first. */
export function reliabilityOf(session: Session, backtracks: Backtrack[]): ToolRecord[] {
  const byTool = new Map<string, { tool: string; calls: number; failures: number; failed: Call[] }>();
  for (const call of workOf(session)) {
    const tally = byTool.get(call.tool) ?? { tool: call.tool, calls: 0, failures: 0, failed: [] };
    tally.calls++;
    if (call.outcome === "failed") tally.failures = tally.failed.push(call);
    byTool.set(call.tool, tally);
  }
  const records = (session.imported?.tools ?? [...byTool.values()]).map(({ tool, calls, failures }) => ({
    tool,
    calls,
    failures,
    rate: failures / (calls || 1),
    backtracks: backtracks.filter(({ attempts }) => attempts[0].tool === tool).length,
    unreliable: failures / (calls || 1) > UNRELIABLE_ABOVE,
    failed: byTool.get(tool)?.failed ?? [],
  }));
  return records.sort((a, b) => b.rate - a.rate || b.calls - a.calls);
}
