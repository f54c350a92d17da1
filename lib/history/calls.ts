// A session's calls as they are kept: plain fields, so that a guard or watch written later can still be tried on them.
// This is a stored format (docs/formats.md): add optional fields freely, and change none.
import * as z from "zod";
import { idTail, placeFields, placeOf } from "../session/marks.ts";
import { type Call, OUTCOMES, type Placed, type Session, type Step, type Thread } from "../session/model.ts";
import { callsOf, stepsOf } from "../session/query.ts";
import { checksIn } from "../shell/checks.ts";
import { causeLines } from "../text/cause.ts";
import { clean, excerpt } from "../text/clean.ts";
import { groupBy } from "../text/collections.ts";
import type { SummaryHead } from "./summary.ts";

const FORMAT = "afteraction.calls/1";
const MAX_SUBJECT = 500;
/** Of each end of an output that is kept for good. */
const END_OF_FAILURE = 1000;
const END_OF_CHECK = 400;
const MAX_CAUSES = 8;

export function callLogSchema() {
  const place = placeFields();
  const text = z.string().optional();
  const flag = z.boolean().optional();
  const named = <Name extends string>() => z.string().transform((name) => name as Name);
  const call = z.object({
    ...place,
    id: z.string(),
    tool: z.string(),
    kind: named<Call["kind"]>(),
    outcome: z.enum(OUTCOMES),
    endedAt: z.number(),
    endOrder: z.number(),
    reason: named<NonNullable<Call["reason"]>>().optional(),
    command: text,
    dialect: named<NonNullable<Call["dialect"]>>().optional(),
    /** Absent where it is the session's. */
    cwd: text,
    subject: text,
    edited: z.array(z.string()).optional(),
    output: text,
    exitCode: z.number().optional(),
    hidden: flag,
    exitUnknown: flag,
    background: flag,
    own: flag,
  });
  return z.object({
    format: z.literal(FORMAT),
    calls: z.array(call),
    /** The steps without a call. */
    replies: z.array(z.object(place)),
    turns: z.array(z.object({ ...place, own: flag })),
    /** Interrupts, and hooks that sent the agent back. */
    events: z.array(z.object({ ...place, kind: z.enum(["interrupt", "hook-feedback"]), text: z.string() })),
  });
}

export type CallLog = z.output<ReturnType<typeof callLogSchema>>;
type KeptCall = CallLog["calls"][number];

/** What the log leaves out of the calls at these positions. It is only cached, and goes with the transcript. */
export type WholeOutputs = Record<number, { output: string; subject?: string }>;

export function callLogOf(session: Session, signaturesIn: (text: string) => string): [CallLog, WholeOutputs] {
  const whole: WholeOutputs = {};
  const calls = callsOf(session).map((call, position) => {
    const kept = keptCall(call, session);
    // A refusal's text is the person's, and a call to afteraction quotes them.
    if (call.own) return kept;
    if (call.outcome === "refused") kept.output = signaturesIn(call.output) || undefined;
    else if (hasTellingOutput(call)) {
      const output = clean(call.output);
      kept.output = lastingPartOf(output, call);
      const subject = call.kind === "other" ? excerpt(call.subject, MAX_SUBJECT) : undefined;
      if (output !== (kept.output ?? "") || subject) whole[position] = { output, subject };
    }
    return kept;
  });
  const log: CallLog = {
    format: FORMAT,
    calls,
    replies: stepsOf(session).flatMap((step) => (step.calls.length ? [] : placeOf(step))),
    turns: session.turns.map((turn) => ({ ...placeOf(turn), own: turn.own || undefined })),
    events: session.events.flatMap(({ kind, text, ...place }) =>
      kind === "interrupt" || kind === "hook-feedback" ? { ...placeOf(place), kind, text: signaturesIn(text) } : [],
    ),
  };
  return [log, whole];
}

function keptCall(call: Call, session: Session): KeptCall {
  const { cite, turn, agentId, at, order, kind, outcome, command, own } = call;
  const needsSubject = !own && command === undefined && (kind === "edit" || outcome === "failed");
  return {
    cite,
    turn,
    agentId,
    at,
    order,
    uuid: idTail(call.uuid),
    id: idTail(call.id),
    tool: clean(call.tool),
    kind,
    outcome,
    endedAt: call.endedAt,
    endOrder: call.endOrder,
    reason: call.reason,
    command: own ? undefined : command && clean(command),
    dialect: call.dialect,
    cwd: call.cwd === session.cwd ? undefined : call.cwd && clean(call.cwd),
    subject: needsSubject ? excerpt(call.subject, MAX_SUBJECT) : undefined,
    edited: call.edits && [...new Set(call.edits.map(({ file }) => file))].map(clean),
    output: undefined,
    exitCode: call.exitCode,
    hidden: call.hidden,
    exitUnknown: call.exitUnknown,
    background: call.background,
    own: own || undefined,
  };
}

/** What a guard, a watch or a search can ask about. A file's content and an answer to a question are not. */
function hasTellingOutput({ kind, outcome }: Call): boolean {
  if (outcome === "failed" || outcome === "blocked") return true;
  return (kind === "shell" || kind === "other") && (outcome === "ok" || outcome === "probe");
}

/** The causes and both ends of a failure, and the ends of a check, which show whether it passed. */
function lastingPartOf(output: string, { outcome, command, dialect }: Call): string | undefined {
  if (outcome === "ok" && !(command && checksIn(command, dialect).length)) return undefined;
  const end = outcome === "ok" ? END_OF_CHECK : END_OF_FAILURE;
  if (output.length <= 2 * end) return output;
  const causes = outcome === "ok" ? [] : causeLines(output, MAX_CAUSES);
  return [output.slice(0, end), ...causes, output.slice(-end)].join("\n");
}

/** The session again, as far as the log holds it: calls, steps and turns, with no message, edit text or usage. */
export function sessionFrom(summary: SummaryHead, log: CallLog, whole: WholeOutputs = {}): Session {
  const calls = log.calls.map((kept, position) => callFrom(kept, summary.cwd, whole[position]));
  const steps = [
    ...[...groupBy(calls, ({ cite }) => cite).values()].map((made) => stepAt(made[0], made)),
    ...log.replies.map((reply) => stepAt(reply, [])),
  ].sort((a, b) => a.order - b.order);
  const stepsBy = groupBy(steps, ({ agentId }) => agentId);
  const callsBy = groupBy(calls, ({ agentId }) => agentId);
  const threadOf = (id?: string): Thread => ({ steps: stepsBy.get(id) ?? [], calls: callsBy.get(id) ?? [] });
  const main = threadOf();
  const byTurn = groupBy(main.steps, ({ turn }) => turn);
  const agentIds = [...new Set([...callsBy.keys(), ...stepsBy.keys()])].filter((id) => id !== undefined);
  const { id, client, file, cwd, forkedFrom, startedAt, endedAt, coverage } = summary;
  return {
    ...{ id, client, file, cwd, forkedFrom, startedAt, endedAt, coverage, main, events: log.events },
    turns: log.turns.map((turn) => ({ ...turn, opener: "prompt", text: "", steps: byTurn.get(turn.turn) ?? [] })),
    agents: agentIds.map((agentId) => ({ ...threadOf(agentId), id: agentId, startedAt: "", brief: "" })),
    ...{ inputs: [], human: [], active: [], overhead: [], context: { instructions: [], skills: [] } },
  };
}

const NO_INPUT = {};

/** Every field is written out, so that all calls share one shape in V8. */
function callFrom(kept: KeptCall, cwd: string | undefined, whole?: WholeOutputs[number]): Call {
  const { cite, turn, agentId, at, order, uuid, id, tool, kind, outcome, endedAt, endOrder, reason, command } = kept;
  return {
    cite,
    turn,
    agentId,
    at,
    order,
    uuid,
    id,
    tool,
    kind,
    outcome,
    endedAt,
    endOrder,
    reason,
    command,
    dialect: kept.dialect,
    cwd: kept.cwd ?? cwd,
    subject: whole?.subject ?? kept.subject ?? command ?? "",
    input: NO_INPUT,
    edits: kept.edited?.map((file) => ({ file, after: "" })),
    output: whole?.output ?? kept.output ?? "",
    exitCode: kept.exitCode,
    hidden: kept.hidden,
    exitUnknown: kept.exitUnknown,
    background: kept.background,
    own: kept.own,
  };
}

function stepAt({ cite, turn, agentId, at, order, uuid }: Placed, calls: Call[]): Step {
  const number = Number(cite.slice(cite.lastIndexOf(".") + 1));
  return { cite, turn, agentId, at, order, uuid, number, messageId: "", remarks: [], calls };
}
