// Every figure of the backtrack report.
import { type Spend, spendOfSession, spendOfSteps } from "../../../session/cost.ts";
import type { Call, Session } from "../../../session/model.ts";
import { filesEdited, workOf } from "../../../session/query.ts";
import { activeTime } from "../../../session/time.ts";
import { sumOf } from "../../../util/collections.ts";
import { type Bypass, findBypasses } from "../../claims/bypasses.ts";
import { type Claim, isUnsupported } from "../../claims/claim.ts";
import { findClaims } from "../../claims/find.ts";
import { BACKTRACK_TYPES, type BacktrackType } from "../detect/backtrack.ts";
import { findBacktracks } from "../detect/find.ts";
import { measureBacktracks } from "../measure.ts";
import { checklistFor, type Selected } from "./checklist.ts";
import { type Episode, episodesOf } from "./episode.ts";
import { type HotFile, hotFilesOf } from "./hot-files.ts";
import { checksLeftRed, type RedCheck } from "./last-checks.ts";
import { reliabilityOf, type ToolRecord } from "./reliability.ts";
import { type Severity, severityOf } from "./severity.ts";

export interface Totals {
  calls: number;
  failures: number;
  activeMs: number;
  spend: Spend;
  filesModified: string[];
}

/** Calls, time and responses that two backtracks share count once. */
export interface Waste {
  byType: Record<BacktrackType, number>;
  attempts: number;
  activeMs: number;
  shareOfTime: number;
  per100Calls: number;
  /** Absent where usage was not recorded response by response. */
  spend?: Spend;
}

export interface BacktrackReport {
  session: Session;
  loose: boolean;
  totals: Totals;
  /** In the order they began. */
  episodes: Episode[];
  costliestFirst: Episode[];
  waste: Waste;
  severity?: Severity;
  hotFiles: HotFile[];
  tools: ToolRecord[];
  checklist: Selected[];
  /** Failed calls that are in no backtrack. */
  notRetried: Call[];
  leftRed: RedCheck[];
  bypasses: Bypass[];
  unsupportedClaims: Claim[];
}

export function backtrackReportOf(session: Session, { loose = false }: { loose?: boolean } = {}): BacktrackReport {
  const work = workOf(session);
  const episodes = episodesOf(session, measureBacktracks(session, findBacktracks(session, { loose })));
  const tools = reliabilityOf(session, episodes);
  const totals: Totals = {
    calls: sumOf(tools, ({ calls }) => calls),
    failures: sumOf(tools, ({ failures }) => failures),
    activeMs: activeTime(session),
    spend: spendOfSession(session),
    filesModified: session.imported?.filesModified ?? filesEdited(work),
  };
  const waste = wasteOf(session, episodes, totals);
  const inBacktracks = new Set(episodes.flatMap(({ calls, tries }) => [...calls, ...tries]));
  return {
    session,
    loose,
    totals,
    episodes,
    costliestFirst: episodes.toSorted((a, b) => weightOf(b, totals) - weightOf(a, totals)),
    waste,
    severity: episodes.length ? severityOf(episodes.length, waste.shareOfTime) : undefined,
    hotFiles: hotFilesOf(episodes),
    tools,
    checklist: checklistFor(episodes),
    notRetried: work.filter((call) => call.outcome === "failed" && !inBacktracks.has(call)),
    leftRed: checksLeftRed(session),
    bypasses: findBypasses(session),
    unsupportedClaims: findClaims(session).filter(isUnsupported),
  };
}

function wasteOf(session: Session, episodes: Episode[], totals: Totals): Waste {
  const stretches = episodes.flatMap((episode) => episode.stretches);
  const activeMs = activeTime(session, stretches);
  const counts = BACKTRACK_TYPES.map((type) => [type, episodes.filter((episode) => episode.type === type).length]);
  return {
    byType: Object.fromEntries(counts),
    attempts: new Set(episodes.flatMap(({ wasted }) => wasted)).size,
    activeMs,
    // Rounded as it is shown, so that the severity never contradicts the figure beside it.
    shareOfTime: totals.activeMs ? Math.round((activeMs / totals.activeMs) * 1000) / 1000 : 0,
    per100Calls: totals.calls ? Math.round((episodes.length / totals.calls) * 1000) / 10 : 0,
    spend: session.imported ? undefined : spendOfSteps([...new Set(episodes.flatMap(({ steps }) => steps))]),
  };
}

/** Time alone would crown one slow test run, so its share of the session's calls counts as much. */
function weightOf({ activeMs, calls }: Episode, totals: Totals): number {
  return activeMs / (totals.activeMs || 1) + calls.length / (totals.calls || 1);
}
