// `export`: one line of JSON per call. Every line has every field, so a database can infer the columns.
import * as z from "zod";
import { documentText, sessionSchema } from "../../output/json.ts";
import { causeLineOf } from "../../session/causes.ts";
import { type Call, OUTCOMES, type Session } from "../../session/model.ts";
import { relativePath, stepsOf } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { checksIn } from "../../shell/checks.ts";
import { excerpt } from "../../util/text.ts";
import { BACKTRACK_TYPES, findBacktracks } from "../backtrack/backtrack.ts";
import { callCostsIn } from "../patterns/aftermath.ts";
import { failingParts, workingParts } from "../patterns/incident.ts";

const MAX_SUBJECT = 500;
const text = z.string().nullable();

const callSchema = z.object({
  kind: z.literal("afteraction.call/1"),
  session: z.string(),
  client: sessionSchema.shape.client,
  project: text,
  branch: text,
  model: text,
  id: z.string(),
  cite: z.string(),
  agent_id: text,
  time: text,
  duration_ms: z.number(),
  tool_name: z.string(),
  tool_kind: z.string(),
  subject: z.string(),
  action: text,
  checks: z.array(z.string()),
  outcome: z.enum(OUTCOMES),
  reason: text,
  exit_code: z.number().nullable(),
  cause: text,
  backtrack: z.enum(BACKTRACK_TYPES).nullable(),
  cost_usd: z.number().nullable(),
});

/** The lines for some of a session's calls. `project` is the root of the project that it belongs to. */
export function* callLines(session: Session, calls: Call[], project: string | undefined): Generator<string> {
  if (calls.length === 0) return;
  const costOf = callCostsIn(session);
  const models = new Map(stepsOf(session).map(({ cite, usage }) => [cite, usage?.model]));
  const backtracks = new Map(
    findBacktracks(session).flatMap(({ type, attempts }) => attempts.map((call) => [call, type] as const)),
  );
  for (const call of calls) {
    const failed = call.outcome === "failed" || call.outcome === "blocked";
    const part = call.kind === "shell" && (failed ? failingParts(call) : workingParts(call)).at(-1);
    const cost = costOf(call);
    yield documentText(callSchema, {
      kind: "afteraction.call/1",
      session: session.id,
      client: session.client,
      project: project ?? null,
      branch: session.branch ?? null,
      model: models.get(call.cite) ?? null,
      id: call.id,
      cite: call.cite,
      agent_id: call.agentId ?? null,
      time: call.at > 0 ? new Date(call.at).toISOString() : null,
      duration_ms: call.endedAt - call.at,
      tool_name: call.tool,
      tool_kind: call.kind,
      subject: excerpt(call.file ? relativePath(session, call.file) : call.subject, MAX_SUBJECT),
      action: part ? excerpt(actionOf(part).name, MAX_SUBJECT) : null,
      checks: [...new Set(checksIn(call.command ?? "", call.dialect, call.learnt).map(({ kind }) => kind))],
      outcome: call.outcome,
      reason: call.reason ?? null,
      exit_code: call.exitCode ?? null,
      cause: (failed && causeLineOf(call)) || null,
      backtrack: backtracks.get(call) ?? null,
      cost_usd: cost === null ? null : Number(cost.toFixed(6)),
    });
  }
}
