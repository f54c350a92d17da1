// `trace --full`: everything that was read and found, for programs. Fields are only ever added.
import * as z from "zod";
import { coverageSchema, documentText, sessionJson, sessionSchema, spendJson, spendSchema } from "../../output/json.ts";
import { spendOfSession } from "../../session/cost.ts";
import { OUTCOMES, type Session } from "../../session/model.ts";
import { callsOf, stepsOf } from "../../session/query.ts";
import { activeTime } from "../../session/time.ts";
import { causeLines } from "../../shell/cause.ts";
import { excerpt } from "../../util/text.ts";
import { findBacktracks } from "../backtrack/detect/find.ts";
import { measureBacktracks } from "../backtrack/measure.ts";
import { backtrackJson, backtrackSchema } from "../backtrack/output/backtrack-json.ts";
import { findBypasses } from "../claims/bypasses.ts";
import { findClaims } from "../claims/find.ts";
import { bypassJson, bypassSchema, claimJson, claimSchema } from "../claims/markdown.ts";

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
      error_message: call.outcome === "failed" ? causeLines(call.output).join("\n") : undefined,
    })),
    human: session.human,
    backtracks: measureBacktracks(session, findBacktracks(session, options)).map(backtrackJson),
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
