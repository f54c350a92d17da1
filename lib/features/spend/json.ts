import * as z from "zod";
import {
  coverageSchema,
  documentText,
  sessionJson,
  sessionSchema,
  spendJson,
  spendSchema,
  usdJson,
} from "../../output/json.ts";
import { type Spend, shareOf, totalTokens } from "../../session/cost.ts";
import { REBUILD_CAUSES } from "../../session/rebuilds.ts";
import { STALL_KINDS } from "../../session/stalls.ts";
import { avoidableCostsOf } from "./avoidable.ts";
import { PARTS } from "./parts.ts";
import type { Slice, Stretch } from "./report.ts";
import type { SpendSubject } from "./subject.ts";

const LISTED_CASES = 5;

const amount = z.number();
const cost = { usd: amount.nullable(), tokens: amount };
const place = { session: z.string(), cite: z.string(), t: amount };
const slices = z.array(z.object({ name: z.string(), sessions: amount, ...cost }));
const stretches = z.array(
  z.object({ ...place, cite: z.string().optional(), ...cost, active_ms: amount, largest_context: amount }),
);

export const spendReportSchema = z.object({
  kind: z.literal("afteraction.spend/1"),
  session: sessionSchema.optional(),
  project: z.string().optional(),
  total_usd: amount.nullable(),
  total: spendSchema,
  active_ms: amount,
  typical_start_tokens: amount,
  /** `usd` is of the priced tokens. `unsplit` holds the dollars that are known only from the client's total. */
  parts: z.array(
    z.object({ name: z.enum([...PARTS, "unsplit"]), usd: amount, tokens: amount, unpriced_tokens: amount }),
  ),
  avoidable: z.array(
    z.object({
      ...{ id: z.string(), title: z.string(), count: amount, sessions: amount, ...cost, share: amount },
      ...{ waited_ms: amount, fix: z.string(), cases: z.array(z.object(place)) },
    }),
  ),
  rebuilds: z.array(
    z.object({
      ...{ ...place, agent_id: z.string().optional(), cause: z.enum(REBUILD_CAUSES), ...cost },
      ...{ added_usd: amount.nullable(), pause_ms: amount, mid_turn: z.boolean() },
    }),
  ),
  long_contexts: stretches,
  stalls: z.array(
    z.object({ ...place, kind: z.enum(STALL_KINDS), ms: amount, action: z.string(), subject: z.string() }),
  ),
  sessions: stretches,
  costliest_turns: stretches,
  by_model: slices,
  by_month: slices,
  by_week: slices,
  fitted_rates: z.array(z.object({ model: z.string(), totals: amount, rates: z.record(z.string(), amount) })),
  coverage: coverageSchema,
});

type Document = z.input<typeof spendReportSchema>;

export function spendReportJson({ report, coverage, target, project }: SpendSubject): string {
  const { total } = report;
  const parts: Document["parts"] = report.parts.map(({ name, spend }) => {
    return {
      name,
      usd: usdJson(spend.usd ?? 0),
      tokens: totalTokens(spend),
      unpriced_tokens: spend.unpricedTokens ?? 0,
    };
  });
  if (total.recorded) parts.push({ name: "unsplit", usd: usdJson(total.recorded.usd), tokens: 0, unpriced_tokens: 0 });
  return documentText(spendReportSchema, {
    kind: "afteraction.spend/1",
    session: target && sessionJson(target.session),
    project,
    total_usd: costJson(total).usd,
    total: spendJson(total),
    active_ms: report.activeMs,
    typical_start_tokens: report.typicalStart,
    parts,
    avoidable: avoidableCostsOf(report).map(({ id, title, count, sessions, spend, waitedMs, fix, cases }) => ({
      ...{ id, title, count, sessions, ...costJson(spend), share: shareOf(spend, total), waited_ms: waitedMs, fix },
      cases: cases.slice(0, LISTED_CASES).map(({ session, cite, at }) => ({ session: session.id, cite, t: at })),
    })),
    rebuilds: report.rebuilds.map(({ session, cite, at, agentId, cause, spend, addedUsd, pauseMs, midTurn }) => ({
      ...{ session: session.id, cite, t: at, agent_id: agentId, cause, ...costJson(spend) },
      ...{ added_usd: addedUsd && usdJson(addedUsd), pause_ms: pauseMs, mid_turn: midTurn },
    })),
    long_contexts: report.longContexts.map(stretchJson),
    stalls: report.stalls.map(({ session, cite, at, kind, ms, action, subject }) => {
      return { session: session.id, cite, t: at, kind, ms, action, subject };
    }),
    sessions: report.sessions.map(stretchJson),
    costliest_turns: report.turns.map(stretchJson),
    by_model: report.byModel.map(sliceJson),
    by_month: report.byMonth.map(sliceJson),
    by_week: report.byWeek.map(sliceJson),
    fitted_rates: report.fittedRates,
    coverage,
  });
}

function costJson(spend: Spend): { usd: number | null; tokens: number } {
  return { usd: spend.usd && usdJson(spend.usd), tokens: totalTokens(spend) };
}

function sliceJson({ name, sessions, spend }: Slice): Document["by_model"][number] {
  return { name, sessions, ...costJson(spend) };
}

function stretchJson({ session, cite, at, spend, activeMs, context }: Stretch): Document["sessions"][number] {
  return { session: session.id, cite, t: at, ...costJson(spend), active_ms: activeMs, largest_context: context };
}
