// Every figure of the backtrack report: totals, waste, severity, hot files, tools, and how the checks stood in the end.

import { type Spend, spendOfSession, spendOfSteps } from "../../session/cost.ts";
import type { Call, Session } from "../../session/model.ts";
import { filesModified, toolCounts, workOf } from "../../session/query.ts";
import { activeTime } from "../../session/time.ts";
import { groupBy, sumOf } from "../../util/collections.ts";
import { type Bypass, findBlockedBypasses, findBypasses } from "../claims/bypasses.ts";
import { type Claim, findClaims, isUnsupported } from "../claims/claims.ts";
import { findLooseEnds, type LooseEnd } from "../claims/unchecked.ts";
import { type ChecklistEntry, checklistFor } from "./advice.ts";
import { BACKTRACK_TYPES, type Backtrack, type BacktrackType, findBacktracks, inTimeOrder } from "./backtrack.ts";
import { withoutRebuild, workingTime } from "./effort.ts";
import { type Standing, standingOf } from "./standing.ts";

interface Totals {
  calls: number;
  failures: number;
  activeMs: number;
  spend: Spend;
  filesModified: string[];
}

/** Calls, time and responses that two backtracks share count once. */
interface Waste {
  byType: Record<BacktrackType, number>;
  attempts: number;
  activeMs: number;
  shareOfTime: number;
  per100Calls: number;
  /** Absent where usage was not recorded response by response. */
  spend?: Spend;
}

export interface BacktrackReport extends Standing {
  session: Session;
  loose: boolean;
  totals: Totals;
  /** In the order they began. */
  backtracks: Backtrack[];
  costliestFirst: Backtrack[];
  waste: Waste;
  severity?: Severity;
  hotFiles: HotFile[];
  tools: ToolStats[];
  checklist: ChecklistEntry[];
  /** Failed calls that are in no backtrack. */
  notRetried: Call[];
  bypasses: Bypass[];
  /** Attempts at a bypass that a hook or rule stopped. */
  blockedBypasses: Bypass[];
  looseEnds: LooseEnd[];
  unsupportedClaims: Claim[];
}

export const SEVERITIES = ["Low", "Medium", "High"] as const;
type SeverityLevel = (typeof SEVERITIES)[number];

interface Severity {
  level: SeverityLevel;
  byCount: SeverityLevel;
  byTime: SeverityLevel;
}

interface HotFile {
  file: string;
  /** The numbers of the backtracks that were aimed at it or edited it. */
  backtracks: number[];
  types: BacktrackType[];
  attempts: number;
  fragile: boolean;
}

export interface ToolStats {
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

const FRAGILE_FROM = 2;

const UNRELIABLE_ABOVE = 0.2;

export function backtrackReportOf(session: Session, { loose = false }: { loose?: boolean } = {}): BacktrackReport {
  const work = workOf(session);
  const backtracks = inTimeOrder(findBacktracks(session, { loose }));
  const tools = toolStatsOf(session, backtracks);
  const totals: Totals = {
    calls: sumOf(tools, ({ calls }) => calls),
    failures: sumOf(tools, ({ failures }) => failures),
    activeMs: activeTime(session),
    spend: spendOfSession(session),
    filesModified: filesModified(session),
  };
  const waste = wasteOf(session, backtracks, totals);
  const inBacktracks = new Set(backtracks.flatMap(({ calls, tries }) => [...calls, ...tries]));
  return {
    session,
    loose,
    totals,
    backtracks,
    costliestFirst: backtracks.toSorted((a, b) => weightOf(b, totals) - weightOf(a, totals)),
    waste,
    severity: backtracks.length ? severityOf(backtracks.length, waste.shareOfTime) : undefined,
    hotFiles: hotFilesOf(backtracks),
    tools,
    checklist: checklistFor(backtracks),
    notRetried: work.filter((call) => call.outcome === "failed" && !inBacktracks.has(call)),
    ...standingOf(session),
    bypasses: findBypasses(session),
    blockedBypasses: findBlockedBypasses(session),
    looseEnds: findLooseEnds(session),
    unsupportedClaims: findClaims(session).filter(isUnsupported),
  };
}

/** The higher of two readings: how many backtracks there were, and their share of active time. */
export function severityOf(backtracks: number, shareOfTime: number): Severity {
  const byCount = backtracks >= 5 ? "High" : backtracks >= 3 ? "Medium" : "Low";
  const byTime = shareOfTime > 0.25 ? "High" : shareOfTime >= 0.1 ? "Medium" : "Low";
  return { level: SEVERITIES.indexOf(byCount) > SEVERITIES.indexOf(byTime) ? byCount : byTime, byCount, byTime };
}

function wasteOf(session: Session, backtracks: Backtrack[], totals: Totals): Waste {
  const stretches = backtracks.flatMap((backtrack) => backtrack.stretches);
  const stalls = backtracks.flatMap(({ waits }) => waits.stalls);
  const activeMs = workingTime(session, stretches, stalls);
  const steps = [...new Set(backtracks.flatMap((backtrack) => backtrack.steps))];
  const counts = BACKTRACK_TYPES.map((type) => [
    type,
    backtracks.filter((backtrack) => backtrack.type === type).length,
  ]);
  return {
    byType: Object.fromEntries(counts),
    attempts: new Set(backtracks.flatMap(({ wasted }) => wasted)).size,
    activeMs,
    // Rounded as it is shown, so that the severity never contradicts the figure beside it.
    shareOfTime: totals.activeMs ? Math.round((activeMs / totals.activeMs) * 1000) / 1000 : 0,
    per100Calls: totals.calls ? Math.round((backtracks.length / totals.calls) * 1000) / 10 : 0,
    spend: session.lacks?.stepUsage ? undefined : spendOfSteps(steps.map((step) => withoutRebuild(session, step))),
  };
}

/** By time alone one slow test run would rank first, so the share of the session's calls counts as much. */
function weightOf({ activeMs, calls }: Backtrack, totals: Totals): number {
  return activeMs / (totals.activeMs || 1) + calls.length / (totals.calls || 1);
}

/** The files that backtracks were aimed at or edited, the one with the most first. */
function hotFilesOf(backtracks: Backtrack[]): HotFile[] {
  const touches = backtracks.flatMap(({ files, number, type, tries }) =>
    files.map((file) => ({ file, number, type, tries })),
  );
  return [...groupBy(touches, ({ file }) => file)]
    .map(([file, own]) => ({
      file,
      backtracks: own.map(({ number }) => number),
      types: [...new Set(own.map(({ type }) => type))],
      attempts: sumOf(own, ({ tries }) => tries.length),
      fragile: own.length >= FRAGILE_FROM,
    }))
    .sort((a, b) => b.backtracks.length - a.backtracks.length || b.attempts - a.attempts);
}

/** Highest failure rate first. */
function toolStatsOf(session: Session, backtracks: Backtrack[]): ToolStats[] {
  const failed = workOf(session).filter(({ outcome }) => outcome === "failed");
  const records = toolCounts(session).map(({ tool, calls, failures }) => {
    const rate = failures / (calls || 1);
    return {
      tool,
      calls,
      failures,
      rate,
      backtracks: backtracks.filter(({ attempts }) => attempts[0].tool === tool).length,
      unreliable: rate > UNRELIABLE_ABOVE,
      failed: failed.filter((call) => call.tool === tool),
    };
  });
  return records.sort((a, b) => b.rate - a.rate || b.calls - a.calls);
}
