// A session's calls as they are kept, and the way back to the model, so that a guard or watch written later can still
// be tried on them. This is a stored format (docs/formats.md): add optional fields freely, and change none.

import * as z from "zod";
import { signed, signersOf } from "../session/guard-signature.ts";
import { idTail, placeFields, placeOf } from "../session/marks.ts";
import { type Call, OUTCOMES, type Placed, type Session, type Step, type Thread } from "../session/model.ts";
import { callsOf, stepsOf } from "../session/query.ts";
import { causeLines } from "../shell/cause.ts";
import { type CheckKind, checksIn } from "../shell/checks.ts";
import { groupBy } from "../util/collections.ts";
import { once } from "../util/memoize.ts";
import { clean, excerpt } from "../util/text.ts";
import type { SummaryHead } from "./summary.ts";

const FORMAT = "afteraction.calls/1";
const MAX_SUBJECT = 500;
/** Of each end of an output that is kept for good. */
const END_OF_FAILURE = 1000;
const END_OF_CHECK = 400;
const MAX_CAUSES = 8;

export const callLogSchema = once(() => {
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
    learnt: z
      .array(
        z.object({
          command: z.string(),
          checks: z.array(z.object({ kind: named<CheckKind>(), presumed: z.boolean() })),
        }),
      )
      .optional(),
    watched: text,
    dialect: named<NonNullable<Call["dialect"]>>().optional(),
    /** Absent where it is the session's. */
    cwd: text,
    subject: text,
    edited: z.array(z.string()).optional(),
    output: text,
    /** Its position among the cached whole outputs. */
    whole: z.number().optional(),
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
});

type CallLog = z.output<ReturnType<typeof callLogSchema>>;
type KeptCall = CallLog["calls"][number];

export interface CallParts {
  calls: CallLog;
  /** The commands alone, with outputs only for failures and checks: all that most questions need. Only cached. */
  commands: CallLog;
  /** Only cached, so they go with the transcript. */
  outputs: WholeOutput[];
}

interface WholeOutput {
  output: string;
  subject?: string;
}

export function callPartsOf(session: Session): CallParts {
  const outputs: WholeOutput[] = [];
  const calls = callsOf(session).map((call) => {
    const kept = keptCall(call, session);
    // afteraction's own output quotes the person, and a refusal's text is theirs.
    if (call.own) return kept;
    if (call.outcome === "refused") kept.output = guardSignaturesIn(call.output) || undefined;
    else if (isOutputKept(call)) {
      const output = clean(call.output);
      kept.output = keptPartOf(output, call);
      const subject = call.kind === "other" ? excerpt(call.subject, MAX_SUBJECT) : undefined;
      if (output || subject) kept.whole = outputs.push({ output, subject }) - 1;
    }
    return kept;
  });
  const log: CallLog = {
    format: FORMAT,
    calls,
    replies: stepsOf(session).flatMap((step) => (step.calls.length ? [] : placeOf(step))),
    turns: session.turns.map((turn) => ({ ...placeOf(turn), own: turn.own || undefined })),
    events: session.events.flatMap(({ kind, text, ...place }) =>
      kind === "interrupt" || kind === "hook-feedback"
        ? { ...placeOf(place), kind, text: guardSignaturesIn(text) }
        : [],
    ),
  };
  const commands = calls.flatMap((call) => {
    if (!call.command && !call.watched) return [];
    if (call.outcome === "blocked" || call.outcome === "refused") return call;
    return { ...call, output: undefined, whole: call.output === undefined ? undefined : call.whole };
  });
  return { calls: log, commands: { ...log, calls: commands, replies: [], events: [] }, outputs };
}

/**
 * The session again, as far as the log holds it: calls, steps and turns, with no message, edit text or usage.
 * Few questions need the whole outputs, so `outputs` is called only when one of them is read.
 */
export function sessionFrom(summary: SummaryHead, log: CallLog, outputs?: () => WholeOutput[]): Session {
  const calls = log.calls.map((kept) => callFrom(kept, summary.cwd, outputs));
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

/** Whether a failed call of a deleted session has lost the middle of its output. */
export function isCutFailure({ outcome, output }: Call): boolean {
  return outcome === "failed" && output.length > 2 * END_OF_FAILURE;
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
    learnt: call.learnt?.map(({ command, checks }) => ({ command: clean(command), checks })),
    watched: call.watched && clean(call.watched),
    dialect: call.dialect,
    cwd: call.cwd === session.cwd ? undefined : call.cwd && clean(call.cwd),
    subject: needsSubject ? excerpt(call.subject, MAX_SUBJECT) : undefined,
    edited: call.edits && [...new Set(call.edits.map(({ file }) => file))].map(clean),
    output: undefined,
    whole: undefined,
    exitCode: call.exitCode,
    hidden: call.hidden,
    exitUnknown: call.exitUnknown,
    background: call.background,
    own: own || undefined,
  };
}

/** Of a text that may hold the person's words, only which guards spoke in it. */
function guardSignaturesIn(text: string): string {
  return signersOf(text)
    .map((lesson) => signed(clean(lesson), ""))
    .join("");
}

/** What a guard, a watch or a search can ask about. A file's content and an answer to a question are not. */
function isOutputKept({ kind, outcome }: Call): boolean {
  if (outcome === "failed" || outcome === "blocked") return true;
  return (kind === "shell" || kind === "other") && (outcome === "ok" || outcome === "probe");
}

/** The causes and both ends of a failure, and the ends of a check, which show whether it passed. */
function keptPartOf(output: string, { outcome, reason, command, dialect, learnt }: Call): string | undefined {
  // The further lines repeat the text of the edit.
  if (reason === "text-not-found" || reason === "text-repeated") return output.split("\n", 1)[0];
  if (outcome === "ok" && !(command && checksIn(command, dialect, learnt).length)) return undefined;
  const end = outcome === "ok" ? END_OF_CHECK : END_OF_FAILURE;
  if (output.length <= 2 * end) return output;
  const causes = outcome === "ok" ? [] : causeLines(output, MAX_CAUSES);
  return [output.slice(0, end), ...causes, output.slice(-end)].join("\n");
}

/** Every field is written out, so that the calls share their shape in V8. */
function callFrom(kept: KeptCall, cwd: string | undefined, outputs?: () => WholeOutput[]): Call {
  const { cite, turn, agentId, at, order, uuid, id, tool, kind, outcome, endedAt, endOrder, reason, command } = kept;
  const call: Call = {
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
    learnt: kept.learnt,
    watched: kept.watched,
    dialect: kept.dialect,
    cwd: kept.cwd ?? cwd,
    subject: kept.subject ?? command ?? "",
    input: {},
    edits: kept.edited?.map((file) => ({ file, after: "" })),
    output: kept.output ?? "",
    exitCode: kept.exitCode,
    hidden: kept.hidden,
    exitUnknown: kept.exitUnknown,
    background: kept.background,
    own: kept.own,
  };
  const { whole } = kept;
  if (!outputs || whole === undefined) return call;
  for (const field of kind === "other" ? (["output", "subject"] as const) : (["output"] as const)) {
    const keptPart = call[field];
    Object.defineProperty(call, field, { enumerable: true, get: () => outputs()[whole]?.[field] ?? keptPart });
  }
  return call;
}

function stepAt({ cite, turn, agentId, at, order, uuid }: Placed, calls: Call[]): Step {
  const number = Number(cite.slice(cite.lastIndexOf(".") + 1));
  return { cite, turn, agentId, at, order, uuid, number, messageId: "", remarks: [], calls };
}
