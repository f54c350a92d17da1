// Builds a session while its transcript is read. Each reader reports what its records say; numbering, citations and
// active time are decided here, so that they mean the same for every client.
// Fields are written out and not spread: objects of one shape make the analysis of a long session about 6% quicker.
import type { Whole } from "../util/collections.ts";
import type {
  Agent,
  Call,
  HumanMessage,
  Interval,
  Placed,
  Remark,
  Session,
  SessionEvent,
  Step,
  Thread,
  Turn,
} from "./model.ts";
import { shareRecordedCost } from "./recorded-cost.ts";
import { activeWithoutStalls } from "./stalls.ts";
import { GAP_CAP_MS, mergeIntervals } from "./time.ts";

export interface SessionBuilder {
  session: Session;
  calls: Map<string, Call>;
  /** For a recorded id that several calls share, the id that the latest of them was given. */
  reissued: Map<string, string>;
  agents: Map<string, Agent>;
  /** Each thread's latest moment, and the stretch of activity that ends there. */
  clocks: Map<Thread, Interval>;
  order: number;
  /** How many turns its file opens with that are another session's. They keep their numbers. */
  turnsBefore?: number;
}

/** The record being read. `at` is NaN when it has no usable time; the thread's latest time then stands in. */
export interface Moment {
  uuid: string;
  at: number;
  agent?: Agent;
}

export type NewCall = Omit<Call, keyof Placed | "outcome" | "output" | "endedAt" | "endOrder">;
export type CallResult = Pick<Call, "outcome" | "output" | "reason" | "exitCode" | "hidden" | "exitUnknown">;

export function startSession(client: string, file: string): SessionBuilder {
  const session: Session = {
    id: "",
    client,
    file,
    inputs: [],
    startedAt: 0,
    endedAt: 0,
    turns: [],
    main: { steps: [], calls: [] },
    agents: [],
    human: [],
    events: [],
    active: [],
    overhead: [],
    context: { instructions: [], skills: [] },
    coverage: { files: 0, bytes: 0, lines: 0, damaged: 0, unknown: {}, warnings: [] },
  };
  return { session, calls: new Map(), reissued: new Map(), agents: new Map(), clocks: new Map(), order: 0 };
}

export function finishSession({ session, clocks }: SessionBuilder): Session {
  session.active = mergeIntervals([...session.active, ...clocks.values()]);
  session.agents = session.agents.filter((agent) => agent.steps.length > 0);
  session.active = activeWithoutStalls(session);
  shareRecordedCost(session);
  return session;
}

/** Moves a thread's clock to a moment. The gap before it counts as active unless the thread was `waiting` for a person. */
export function advanceClock(builder: SessionBuilder, { at, agent }: Moment, state: "working" | "waiting"): void {
  if (!(at > 0)) return;
  const { session, clocks } = builder;
  if (!session.startedAt || at < session.startedAt) session.startedAt = at;
  if (at > session.endedAt) session.endedAt = at;
  const thread = agent ?? session.main;
  const stretch = clocks.get(thread);
  const gap = stretch ? at - stretch.to : Infinity;
  if (gap <= 0 && gap > -GAP_CAP_MS) return;
  if (stretch && gap > 0 && state === "working") {
    stretch.to += Math.min(gap, GAP_CAP_MS);
    if (stretch.to === at) return;
  }
  if (stretch) session.active.push(stretch);
  clocks.set(thread, { from: at, to: at });
}

export function openTurn(
  builder: SessionBuilder,
  moment: Moment,
  opening: Pick<Turn, "opener" | "text" | "command" | "own">,
): Turn {
  const { turns } = builder.session;
  advanceClock(builder, moment, "waiting");
  const number = opening.opener === "start" ? 0 : (turns.at(-1)?.turn || builder.turnsBefore || 0) + 1;
  const { agentId, at, order, uuid } = place(builder, moment);
  const { opener, text, command, own } = opening;
  const turn: Whole<Turn> = {
    cite: `#${number}`,
    turn: number,
    agentId,
    at,
    order,
    uuid,
    opener,
    text,
    command,
    own,
    steps: [],
    rewound: undefined,
  };
  turns.push(turn);
  if (turn.opener === "prompt" || turn.opener === "command") {
    addHuman(builder, moment, { kind: turn.opener, text: turn.text });
  }
  return turn;
}

/** The step of a model response. Its blocks come as separate records, which share one step. */
export function stepFor(builder: SessionBuilder, moment: Moment, messageId: string): Step {
  const { agent } = moment;
  advanceClock(builder, moment, "working");
  const siblings = agent ? agent.steps : currentTurn(builder, moment).steps;
  const latest = siblings.at(-1);
  if (latest?.messageId === messageId) return latest;
  const { turn, agentId, at, order, uuid } = place(builder, moment);
  const number = siblings.length + 1;
  const cite = agent ? `${agent.startedAt}/${agent.id}.${number}` : `#${turn}.${number}`;
  const step: Step = {
    cite,
    turn,
    agentId,
    at,
    order,
    uuid,
    number,
    messageId,
    remarks: [],
    calls: [],
    usage: undefined,
  };
  siblings.push(step);
  if (!agent) builder.session.main.steps.push(step);
  return step;
}

export function addRemark(
  builder: SessionBuilder,
  moment: Moment,
  step: Step,
  kind: Remark["kind"],
  text: string,
): void {
  if (!text.trim()) return;
  const { cite, turn, agentId, at, order, uuid } = place(builder, moment);
  step.remarks.push({ cite, turn, agentId, at, order, uuid, kind, text });
}

/** Adds a call, which is `unfinished` until it is settled. A repeated id is the same call. */
export function addCall(builder: SessionBuilder, moment: Moment, step: Step, fields: NewCall): Call {
  const known = builder.calls.get(fields.id);
  if (known) return known;
  const { cite, turn, agentId, at, order, uuid } = place(builder, moment);
  const call: Whole<Call> = {
    cite,
    turn,
    agentId,
    at,
    order,
    uuid,
    id: fields.id,
    tool: fields.tool,
    kind: fields.kind,
    subject: fields.subject,
    input: fields.input,
    command: fields.command,
    learnt: undefined,
    watched: fields.watched,
    dialect: fields.dialect,
    description: fields.description,
    file: fields.file,
    edits: fields.edits,
    cwd: fields.cwd,
    branch: fields.branch,
    background: fields.background,
    own: fields.own,
    timeLimitMs: fields.timeLimitMs,
    reason: fields.reason,
    exitCode: fields.exitCode,
    hidden: fields.hidden,
    exitUnknown: fields.exitUnknown,
    outcome: "unfinished",
    output: "",
    endedAt: at,
    endOrder: order,
  };
  step.calls.push(call);
  (moment.agent ?? builder.session.main).calls.push(call);
  builder.calls.set(call.id, call);
  return call;
}

/** Some models number their calls afresh in every reply. Gives the next call with this recorded id one of its own. */
export function reissueCallId({ calls, reissued }: SessionBuilder, recorded: string): string {
  const id = `${recorded}~${calls.size}`;
  reissued.set(recorded, id);
  return id;
}

/** The latest call that was recorded under an id. */
export function findCall({ calls, reissued }: SessionBuilder, recorded = ""): Call | undefined {
  return calls.get(reissued.get(recorded) ?? recorded);
}

export function settleCall(builder: SessionBuilder, moment: Moment, call: Call, result: CallResult): void {
  Object.assign(call, result);
  if (moment.at > call.at) call.endedAt = moment.at;
  call.endOrder = ++builder.order;
}

export function addHuman(builder: SessionBuilder, moment: Moment, message: Omit<HumanMessage, keyof Placed>): void {
  if (!moment.agent) currentTurn(builder, moment);
  const { cite, turn, agentId, at, order, uuid } = place(builder, moment);
  const { kind, text, callId } = message;
  builder.session.human.push({ cite, turn, agentId, at, order, uuid, kind, text, callId });
}

export function addEvent(builder: SessionBuilder, moment: Moment, event: Omit<SessionEvent, keyof Placed>): void {
  if (!moment.agent) currentTurn(builder, moment);
  const { cite, turn, agentId, at, order, uuid } = place(builder, moment);
  const { kind, text, callId } = event;
  builder.session.events.push({ cite, turn, agentId, at, order, uuid, kind, text, callId });
}

/** Starts a subagent's thread. Without the call that started it, it is attached to the step that was running at the time. */
export function startAgent(builder: SessionBuilder, id: string, at: number, call?: Call): Agent {
  const { main, agents } = builder.session;
  const origin = call ?? main.steps.findLast((step) => step.at <= at) ?? main.steps[0];
  const startedAt = origin?.cite.split("/")[0] ?? "#0.0";
  const agent: Agent = { id, startedAt, callId: call?.id, brief: "", steps: [], calls: [] };
  agents.push(agent);
  builder.agents.set(id, agent);
  return agent;
}

export function warn({ session }: SessionBuilder, sentence: string): void {
  if (!session.coverage.warnings.includes(sentence)) session.coverage.warnings.push(sentence);
}

/** Marks the turns that the person took back. */
export function rewind(builder: SessionBuilder, moment: Moment, to: Turn, abandoned: Turn[]): void {
  for (const turn of abandoned) turn.rewound = true;
  addEvent(builder, moment, { kind: "rewind", text: `back to before ${to.cite}` });
}

/** Places something at the latest step of its thread, or at the turn's prompt when no step has followed that. */
function place(builder: SessionBuilder, { uuid, at, agent }: Moment): Placed {
  const { session } = builder;
  const turn = session.turns.at(-1);
  const latest = agent ? agent.steps.at(-1) : (turn?.steps.at(-1) ?? turn);
  const cite = latest?.cite ?? agent?.startedAt ?? "#0";
  return {
    cite,
    turn: latest?.turn ?? Number.parseInt(cite.slice(1), 10),
    agentId: agent?.id,
    at: at > 0 ? at : (builder.clocks.get(agent ?? session.main)?.to ?? 0),
    order: ++builder.order,
    uuid,
  };
}

function currentTurn(builder: SessionBuilder, moment: Moment): Turn {
  return builder.session.turns.at(-1) ?? openTurn(builder, moment, { opener: "start", text: "" });
}
