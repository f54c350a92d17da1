import type { Call, Session } from "../../../session/model.ts";
import { workOf } from "../../../session/query.ts";
import { groupBy } from "../../../util/collections.ts";
import type { Backtrack } from "../detect/backtrack.ts";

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
  const recorded = [...groupBy(workOf(session), ({ tool }) => tool)].map(([tool, calls]) => {
    const failed = calls.filter(({ outcome }) => outcome === "failed");
    return { tool, calls: calls.length, failures: failed.length, failed };
  });
  const records = (session.imported?.tools ?? recorded).map(({ tool, calls, failures }) => {
    const rate = failures / (calls || 1);
    return {
      tool,
      calls,
      failures,
      rate,
      backtracks: backtracks.filter(({ attempts }) => attempts[0].tool === tool).length,
      unreliable: rate > UNRELIABLE_ABOVE,
      failed: recorded.find((record) => record.tool === tool)?.failed ?? [],
    };
  });
  return records.sort((a, b) => b.rate - a.rate || b.calls - a.calls);
}
