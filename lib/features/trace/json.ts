// `trace --json` is the outline with every step, and `trace --full` every call and finding. Fields are only added.

import * as z from "zod";
import { coverageSchema, documentText, sessionJson, sessionSchema, spendJson, spendSchema } from "../../output/json.ts";
import { errorMessageOf } from "../../session/causes.ts";
import { citeRange } from "../../session/citation.ts";
import { spendOfSession } from "../../session/cost.ts";
import { type Call, OUTCOMES, type Placed, type Session } from "../../session/model.ts";
import type { Note } from "../../session/places.ts";
import { callsOf, countEvents, failedOrBlocked, stepsOf } from "../../session/query.ts";
import { activeTime } from "../../session/time.ts";
import { excerpt } from "../../util/text.ts";
import { BACKTRACK_TYPES, ENDINGS, findBacktracks, inTimeOrder } from "../backtrack/backtrack.ts";
import { backtrackJson, backtrackSchema } from "../backtrack/json.ts";
import { findBypasses } from "../claims/bypasses.ts";
import { findClaims } from "../claims/claims.ts";
import { bypassJson, bypassSchema, claimJson, claimSchema } from "../claims/json.ts";
import { looseEndJson, looseEndSchema } from "../claims/loose-end-text.ts";
import type { Trace } from "./markdown.ts";
import type { StepOutline, TurnOutline } from "./outline.ts";

const MAX_EXCERPT = 500;

const counts = {
  calls: z.number(),
  failed: z.number(),
  refused: z.number(),
  blocked: z.number(),
  interrupts: z.number(),
};
const totalsSchema = spendSchema.extend(counts);
const noteSchema = z.object({ kind: z.string(), cite: z.string(), text: z.string(), call_id: z.string().optional() });

const callSchema = z.object({
  id: z.string(),
  tool_name: z.string(),
  subject: z.string(),
  outcome: z.enum(OUTCOMES),
  error_message: z.string().optional(),
  own: z.boolean().optional(),
});

const stepSchema = z.object({
  cite: z.string(),
  uuid: z.string(),
  message_id: z.string(),
  start_t: z.number(),
  said: z.string().optional(),
  calls: z.array(callSchema),
  notes: z.array(noteSchema),
  stats: totalsSchema,
});

const turnSchema = z.object({
  turn: z.number(),
  cite: z.string(),
  uuid: z.string(),
  start_t: z.number(),
  opener: z.string(),
  text: z.string(),
  rewound: z.boolean(),
  own: z.boolean(),
  notes: z.array(noteSchema),
  steps: z.array(stepSchema),
  subagents: z.array(
    z.object({ agent_id: z.string(), started_at: z.string(), steps: z.array(stepSchema), stats: totalsSchema }),
  ),
  files_edited: z.array(z.string()),
  stats: totalsSchema.extend({ active_ms: z.number() }),
});

const traceSchema = z.object({
  kind: z.literal("afteraction.trace/1"),
  session: sessionSchema,
  stats: totalsSchema.extend({ active_ms: z.number(), compactions: z.number(), rewinds: z.number() }),
  turns: z.array(turnSchema),
  error_streaks: z.array(z.object({ cite: z.string(), tool_use_ids: z.array(z.string()), error_message: z.string() })),
  backtracks: z.array(
    z.object({
      type: z.enum(BACKTRACK_TYPES),
      cite: z.string(),
      ending: z.enum(ENDINGS),
      tool_use_ids: z.array(z.string()),
      resolved_by: z.string().nullable(),
      other_sessions: z.number().optional(),
    }),
  ),
  unsupported_claims: z.array(claimSchema),
  bypasses: z.array(bypassSchema),
  loose_ends: z.array(looseEndSchema),
  cost_spikes: z.array(
    z.object({
      of: z.enum(["turn", "step"]),
      cite: z.string(),
      cost_usd: z.number().nullable(),
      times_median: z.number(),
    }),
  ),
  files_edited: z.array(z.string()),
  commits: z.array(z.object({ cite: z.string(), hash: z.string().optional(), subject: z.string() })),
  warnings: z.array(z.string()),
  coverage: coverageSchema,
});

const MAX_SUBJECT = 2000;

const fullTraceSchema = z.object({
  kind: z.literal("afteraction.trace-full/1"),
  session: sessionSchema,
  calls: z.array(
    z.object({
      id: z.string(),
      tool_name: z.string(),
      outcome: z.enum(OUTCOMES),
      cite: z.string(),
      agent_id: z.string().optional(),
      subject: z.string(),
      start_t: z.number(),
      end_t: z.number(),
      error_message: z.string().optional(),
    }),
  ),
  human: z.array(z.object({ text: z.string(), cite: z.string(), kind: z.string() })),
  backtracks: z.array(backtrackSchema),
  claims: z.array(claimSchema),
  bypasses: z.array(bypassSchema),
  stats: spendSchema.extend({ turns: z.number(), steps: z.number(), active_ms: z.number() }),
  coverage: coverageSchema,
});

export function outlineJson({ outline, history }: Trace): string {
  const { session, spend, tally, activeMs } = outline;
  const span = (first: Placed, last = first): string => citeRange(first.cite, last.cite);
  return documentText(traceSchema, {
    kind: "afteraction.trace/1",
    session: sessionJson(session),
    stats: {
      ...spendJson(spend),
      ...tally,
      active_ms: activeMs,
      compactions: countEvents(session, "compaction"),
      rewinds: countEvents(session, "rewind"),
    },
    turns: outline.turns.map(turnJson),
    error_streaks: outline.streaks.map(({ failures }) => ({
      cite: span(failures[0], failures.at(-1)),
      tool_use_ids: failures.map(({ id }) => id),
      error_message: errorMessageOf(failures[0]),
    })),
    backtracks: outline.backtracks.map(({ type, attempts, last, ending, resolvedBy }) => ({
      type,
      cite: span(attempts[0], last),
      ending,
      tool_use_ids: attempts.map(({ id }) => id),
      resolved_by: resolvedBy?.id ?? null,
      other_sessions: history?.seenIn(attempts),
    })),
    unsupported_claims: outline.unsupportedClaims.map(claimJson),
    bypasses: outline.bypasses.map(bypassJson),
    loose_ends: outline.looseEnds.map((end) => looseEndJson(session, end)),
    cost_spikes: outline.spikes.map((spike) => ({
      ...spike,
      ...spendJson(spike.spend),
      times_median: Math.round(spike.times * 10) / 10,
    })),
    files_edited: outline.files,
    commits: outline.commits.map(({ call, hash, subject }) => ({ cite: call.cite, hash, subject })),
    warnings: outline.warnings,
    coverage: session.coverage,
  });
}

export function fullTraceJson(session: Session, options: { loose?: boolean } = {}): string {
  return documentText(fullTraceSchema, {
    kind: "afteraction.trace-full/1",
    session: sessionJson(session),
    calls: callsOf(session).map((call) => ({
      id: call.id,
      tool_name: call.tool,
      outcome: call.outcome,
      cite: call.cite,
      agent_id: call.agentId,
      subject: excerpt(call.subject, MAX_SUBJECT),
      start_t: call.at,
      end_t: call.endedAt,
      error_message: call.outcome === "failed" ? errorMessageOf(call) : undefined,
    })),
    human: session.human,
    backtracks: inTimeOrder(findBacktracks(session, options)).map(backtrackJson),
    claims: findClaims(session).map(claimJson),
    bypasses: findBypasses(session).map(bypassJson),
    stats: {
      ...spendJson(spendOfSession(session)),
      turns: session.turns.at(-1)?.turn ?? 0,
      steps: stepsOf(session).length,
      active_ms: activeTime(session),
    },
    coverage: session.coverage,
  });
}

function turnJson({ turn, notes, steps, spend, tally, files, activeMs }: TurnOutline): z.input<typeof turnSchema> {
  return {
    ...turn,
    start_t: turn.at,
    rewound: turn.rewound === true,
    own: turn.own === true,
    notes: notes.map(noteJson),
    steps: steps.map(stepJson),
    subagents: steps
      .flatMap(({ agents }) => agents)
      .map((outline) => ({
        agent_id: outline.agent.id,
        started_at: outline.agent.startedAt,
        steps: outline.steps.map(stepJson),
        stats: { ...spendJson(outline.spend), ...outline.tally },
      })),
    files_edited: files,
    stats: { ...spendJson(spend), ...tally, active_ms: activeMs },
  };
}

function stepJson({ step, notes, spend, tally }: StepOutline): z.input<typeof stepSchema> {
  const said = step.remarks.find(({ kind }) => kind === "said");
  return {
    cite: step.cite,
    uuid: step.uuid,
    message_id: step.messageId,
    start_t: step.at,
    said: said && excerpt(said.text, MAX_EXCERPT),
    calls: step.calls.map(callJson),
    notes: notes.map(noteJson),
    stats: { ...spendJson(spend), ...tally },
  };
}

function callJson(call: Call): z.input<typeof callSchema> {
  const { id, tool, subject, outcome, own } = call;
  return {
    id,
    tool_name: tool,
    subject: excerpt(subject, MAX_EXCERPT),
    outcome,
    error_message: failedOrBlocked(call) ? errorMessageOf(call) : undefined,
    own: own || undefined,
  };
}

function noteJson({ kind, cite, text, callId }: Note): z.input<typeof noteSchema> {
  return { kind, cite, text, call_id: callId };
}
