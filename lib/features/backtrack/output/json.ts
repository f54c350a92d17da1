import * as z from "zod";
import {
  coverageSchema,
  documentText,
  sessionJson,
  sessionSchema,
  spendJson,
  spendSchema,
} from "../../../output/json.ts";
import { bypassJson, bypassSchema, claimJson, claimSchema } from "../../claims/markdown.ts";
import { usualRate } from "../comparison.ts";
import { BACKTRACK_TYPES } from "../detect/backtrack.ts";
import { CHECKLIST_ITEMS } from "../explain/checklist.ts";
import { SEVERITIES } from "../explain/severity.ts";
import { backtrackJson, backtrackSchema } from "./backtrack-json.ts";
import type { Subject } from "./report.ts";

const type = z.enum(BACKTRACK_TYPES);
const level = z.enum(SEVERITIES);

const reportSchema = z.object({
  kind: z.literal("afteraction.backtrack/1"),
  session: sessionSchema,
  detector: z.enum(["default", "loose", "clens"]),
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
  unsupported_claims: z.array(claimSchema),
  coverage: coverageSchema,
});

export function backtrackReportJson({ report, history }: Subject): string {
  const { session, totals, waste, severity, episodes } = report;
  return documentText(reportSchema, {
    kind: "afteraction.backtrack/1",
    session: sessionJson(session),
    detector: session.imported ? "clens" : report.loose ? "loose" : "default",
    totals: {
      ...spendJson(totals.spend),
      calls: totals.calls,
      failures: totals.failures,
      active_ms: totals.activeMs,
      files_modified: totals.filesModified,
    },
    summary: {
      backtracks: episodes.length,
      by_type: waste.byType,
      wasted_attempts: waste.attempts,
      active_ms: waste.activeMs,
      share_of_time: waste.shareOfTime,
      per_100_calls: waste.per100Calls,
      usual_per_100_calls: usualRate(history) ?? null,
      spend: waste.spend ? spendJson(waste.spend) : null,
    },
    severity: severity ? { level: severity.level, by_count: severity.byCount, by_time: severity.byTime } : null,
    backtracks: episodes.map((episode) => ({
      ...backtrackJson(episode),
      active_ms: episode.activeMs,
      spend: waste.spend ? spendJson(episode.spend) : null,
      seen_in_other_sessions: history.seenIn(episode.attempts),
    })),
    hot_files: report.hotFiles,
    tools: report.tools,
    checklist: report.checklist.map(({ item, because }) => ({ item, backtracks: because.map(({ number }) => number) })),
    checks_left_failing: report.leftRed.map(({ kind, call }) => ({ kind, cite: call.cite })),
    bypasses: report.bypasses.map(bypassJson),
    unsupported_claims: report.unsupportedClaims.map(claimJson),
    coverage: session.coverage,
  });
}
