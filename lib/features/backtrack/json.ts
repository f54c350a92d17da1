// The backtrack report as JSON, and a backtrack as every JSON document gives it.

import * as z from "zod";
import { clientIds } from "../../clients/registry.ts";
import { coverageSchema, documentText, sessionJson, sessionSchema, spendJson, spendSchema } from "../../output/json.ts";
import { BRIEF_CAUSES, causeLinesOf } from "../../session/causes.ts";
import { citeRange } from "../../session/citation.ts";
import { bypassJson, bypassSchema, claimJson, claimSchema } from "../claims/json.ts";
import { looseEndJson, looseEndSchema } from "../claims/loose-end-text.ts";
import { CHECKLIST_ITEMS } from "./advice.ts";
import type { Backtrack } from "./backtrack.ts";
import { BACKTRACK_TYPES, ENDINGS } from "./backtrack.ts";
import { usualRate } from "./comparison.ts";
import type { ReportContext } from "./markdown.ts";
import { SEVERITIES } from "./report.ts";

export const backtrackSchema = z.object({
  number: z.number(),
  type: z.enum(BACKTRACK_TYPES),
  tool_name: z.string(),
  file_path: z.string().optional(),
  attempts: z.number(),
  wasted_attempts: z.number(),
  start_t: z.number(),
  end_t: z.number(),
  error_message: z.string().optional(),
  command: z.string().optional(),
  tool_use_ids: z.array(z.string()),
  ending: z.enum(ENDINGS),
  resolved_by: z.string().nullable(),
  sidestep: z.object({ cite: z.string(), what: z.string() }).optional(),
  cite: z.string(),
  agent_id: z.string().optional(),
  files: z.array(z.string()),
});

const type = z.enum(BACKTRACK_TYPES);
const level = z.enum(SEVERITIES);

const reportSchema = z.object({
  kind: z.literal("afteraction.backtrack/1"),
  session: sessionSchema,
  detector: z.enum(["default", "loose", ...clientIds()]),
  totals: spendSchema.extend({
    calls: z.number(),
    failures: z.number(),
    active_ms: z.number(),
    files_modified: z.array(z.string()),
  }),
  summary: z.object({
    backtracks: z.number(),
    by_type: z.record(type, z.number()),
    wasted_attempts: z.number(),
    active_ms: z.number(),
    share_of_time: z.number(),
    per_100_calls: z.number(),
    usual_per_100_calls: z.number().nullable(),
    spend: spendSchema.nullable(),
  }),
  severity: z.object({ level, by_count: level, by_time: level }).nullable(),
  backtracks: z.array(
    backtrackSchema.extend({
      active_ms: z.number(),
      spend: spendSchema.nullable(),
      stalled_ms: z.number(),
      server_ms: z.number(),
      cache_rebuild: spendSchema,
      seen_in_other_sessions: z.number(),
    }),
  ),
  hot_files: z.array(
    z.object({
      file: z.string(),
      backtracks: z.array(z.number()),
      types: z.array(type),
      attempts: z.number(),
      fragile: z.boolean(),
    }),
  ),
  tools: z.array(
    z.object({ tool: z.string(), calls: z.number(), failures: z.number(), rate: z.number(), backtracks: z.number() }),
  ),
  checklist: z.array(z.object({ item: z.enum(CHECKLIST_ITEMS), backtracks: z.array(z.number()) })),
  checks_left_failing: z.array(z.object({ kind: z.string(), cite: z.string() })),
  bypasses: z.array(bypassSchema),
  blocked_bypasses: z.array(bypassSchema),
  loose_ends: z.array(looseEndSchema),
  unsupported_claims: z.array(claimSchema),
  coverage: coverageSchema,
});

export function backtrackJson(backtrack: Backtrack): z.input<typeof backtrackSchema> {
  const { number, type, file, attempts, tries, wasted, last, cause, ending, resolvedBy, sidestep, files } = backtrack;
  const [first] = attempts;
  return {
    number,
    type,
    tool_name: first.tool,
    file_path: file,
    attempts: tries.length,
    wasted_attempts: wasted.length,
    start_t: first.at,
    end_t: last.endedAt,
    error_message: cause && errorMessageFrom(cause),
    command: first.command,
    tool_use_ids: tries.map(({ id }) => id),
    ending,
    resolved_by: resolvedBy?.id ?? null,
    sidestep: sidestep && { cite: sidestep.call.cite, what: sidestep.what },
    cite: citeRange(first.cite, last.cite),
    agent_id: first.agentId,
    files,
  };
}

/** The cause line, and what else its call says went wrong. */
function errorMessageFrom({ line, call }: NonNullable<Backtrack["cause"]>): string {
  return [...new Set([line, ...causeLinesOf(call, BRIEF_CAUSES)])].slice(0, BRIEF_CAUSES).join("\n");
}

export function backtrackReportJson({ report, comparison }: ReportContext): string {
  const { session, totals, waste, severity, backtracks } = report;
  return documentText(reportSchema, {
    kind: "afteraction.backtrack/1",
    session: sessionJson(session),
    detector: session.reported ? session.client : report.loose ? "loose" : "default",
    totals: {
      ...spendJson(totals.spend),
      calls: totals.calls,
      failures: totals.failures,
      active_ms: totals.activeMs,
      files_modified: totals.filesModified,
    },
    summary: {
      backtracks: backtracks.length,
      by_type: waste.byType,
      wasted_attempts: waste.attempts,
      active_ms: waste.activeMs,
      share_of_time: waste.shareOfTime,
      per_100_calls: waste.per100Calls,
      usual_per_100_calls: usualRate(comparison) ?? null,
      spend: waste.spend ? spendJson(waste.spend) : null,
    },
    severity: severity ? { level: severity.level, by_count: severity.byCount, by_time: severity.byTime } : null,
    backtracks: backtracks.map((backtrack) => ({
      ...backtrackJson(backtrack),
      active_ms: backtrack.activeMs,
      spend: waste.spend ? spendJson(backtrack.spend) : null,
      stalled_ms: backtrack.waits.stalledMs,
      server_ms: backtrack.waits.serverMs,
      cache_rebuild: spendJson(backtrack.waits.rebuild),
      seen_in_other_sessions: comparison.seenIn(backtrack.attempts),
    })),
    hot_files: report.hotFiles,
    tools: report.tools,
    checklist: report.checklist.map(({ item, because }) => ({ item, backtracks: because.map(({ number }) => number) })),
    checks_left_failing: report.leftRed.map(({ kind, call }) => ({ kind, cite: call.cite })),
    bypasses: report.bypasses.map(bypassJson),
    blocked_bypasses: report.blockedBypasses.map(bypassJson),
    loose_ends: report.looseEnds.map((end) => looseEndJson(session, end)),
    unsupported_claims: report.unsupportedClaims.map(claimJson),
    coverage: session.coverage,
  });
}
