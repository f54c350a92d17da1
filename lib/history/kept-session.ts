// Turns a session's kept calls back into the model, so that guards, watches and search treat them like any others.
import type { Call, Placed, Session, Step, Thread } from "../session/model.ts";
import { readUnchecked } from "../util/checked-file.ts";
import { groupBy } from "../util/collections.ts";
import { once } from "../util/memoize.ts";
import { type CallLog, callLogSchema, type KeptCall, type WholeOutput } from "./calls.ts";
import { keptFileOf, readPart, type Store } from "./store.ts";
import { summariseOne } from "./summarise.ts";
import { type Summariser, type SummaryHead, transcriptBehind } from "./summary.ts";

const NO_INPUT = {};
const validLog = once(callLogSchema);

/** Undefined where the calls can neither be read nor made again. */
export function keptSession<Findings>(
  summary: SummaryHead,
  part: "calls" | "commands",
  store: Store,
  summariser: Summariser<Findings>,
): Session | undefined {
  if (summary.deleted) {
    const log =
      readPart(store, summary, "calls") ??
      validLog().safeParse(readUnchecked(keptFileOf(store, summary, "calls"))).data;
    return log && sessionFrom(summary, log);
  }
  const madeAgain = once(() => summariseOne(transcriptBehind(summary), store, summariser));
  const log = readPart(store, summary, part) ?? madeAgain()?.[part];
  const outputs = once(() => readPart(store, summary, "outputs") ?? madeAgain()?.outputs ?? []);
  return log && sessionFrom(summary, log, outputs);
}

/**
 * The session again, as far as the log holds it: calls, steps and turns, with no message, edit text or usage.
 * Few questions need the whole outputs, so `outputs` is called only when one of them is read.
 */
function sessionFrom(summary: SummaryHead, log: CallLog, outputs?: () => WholeOutput[]): Session {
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
    dialect: kept.dialect,
    cwd: kept.cwd ?? cwd,
    subject: kept.subject ?? command ?? "",
    input: NO_INPUT,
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
