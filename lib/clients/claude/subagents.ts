// Subagents, whose records lie inline (1.0), in files of their own, or only in the parent's `progress` records.
import { join } from "node:path";
import { startAgent, warn } from "../../session/draft.ts";
import type { Agent, Call, Outcome } from "../../session/model.ts";
import { jsonOf, statOf } from "../../util/files.ts";
import { count } from "../../util/format.ts";
import { earlyRecord, unlessUnreadable } from "../files.ts";
import { readRecords } from "../json-lines.ts";
import { countUnknown } from "../unread.ts";
import { isObject, type JsonObject, textOfContent, timeOf } from "../values.ts";
import type { AgentFiles } from "./agent-files.ts";
import { readMessage } from "./conversation.ts";
import type { Reading } from "./reading.ts";
import {
  agentMetaSchema,
  attachmentSchema,
  CITABLE_ID,
  CONVERSATION_TYPES,
  type Envelope,
  envelopeSchema,
  IGNORED_TYPES,
  progressSchema,
  STATE_TYPES,
  typeOf,
} from "./records.ts";
import { usageOf } from "./replies.ts";

/** The client's own helpers. What they spent counts, but they are not delegated work. */
const HOUSEKEEPING_ID = /^a(?:compact|prompt_suggestion)-/;
const HOUSEKEEPING_BRIEF = "Warmup";
const NEVER_STARTED = new Set<Outcome>(["blocked", "cancelled"]);

function briefOf(record: JsonObject | undefined): string {
  return isObject(record?.message) ? textOfContent(record.message.content) : "";
}

function unclaimedCalls({ draft, claimed }: Reading): Call[] {
  return [...draft.calls.values()].filter((call) => call.kind === "agent" && !claimed.has(call));
}

/** The earliest call with this brief that can still be waiting for its subagent. */
function callWithBrief({ callsByBrief, claimed }: Reading, brief: string): Call | undefined {
  const calls = callsByBrief.get(brief) ?? [];
  while (calls[0] && (claimed.has(calls[0]) || NEVER_STARTED.has(calls[0].outcome))) calls.shift();
  return calls[0];
}

function start(reading: Reading, id: string, at: number, call?: Call): Agent {
  if (call) reading.claimed.add(call);
  return startAgent(reading.draft, id, at, call);
}

export function inlineAgent(reading: Reading, record: JsonObject, envelope: Envelope): Agent {
  const { draft, agentByRecord } = reading;
  const { agents } = draft.session;
  let agent = agentByRecord.get(envelope.parentUuid ?? "") ?? draft.agents.get(envelope.agentId ?? "");
  // A chain that a damaged line broke goes on in the latest agent.
  if (envelope.parentUuid) agent ??= agents.at(-1);
  if (!agent) {
    const short = envelope.uuid?.slice(0, 8) ?? "";
    const id =
      envelope.agentId ?? (CITABLE_ID.test(short) && !draft.agents.has(short) ? short : `inline${agents.length + 1}`);
    agent = start(reading, id, Infinity, callWithBrief(reading, briefOf(record)));
  }
  if (envelope.uuid) agentByRecord.set(envelope.uuid, agent);
  return agent;
}

/** Reads the message that a `progress` record carries, unless the subagent's own file, which has more, is there. */
export function readAgentProgress(reading: Reading, record: JsonObject, files: () => AgentFiles): void {
  if (!isObject(record.data) || record.data.type !== "agent_progress") return;
  const { draft } = reading;
  const { data, parentToolUseID } = progressSchema.parse(record);
  const call = draft.calls.get(parentToolUseID ?? "");
  if (!data.agentId) draft.session.coverage.damaged++;
  if (!data.agentId || !isObject(data.message)) return;
  if (call && !reading.agentCalls.has(data.agentId)) reading.agentCalls.set(data.agentId, call);
  let agent = draft.agents.get(data.agentId);
  if (!agent && files().find(data.agentId)) return;
  agent ??= start(reading, data.agentId, Infinity, call);
  agent.brief ||= data.prompt ?? "";
  warn(draft, "Some subagents' own files are missing. Their calls were read from the parent, without what they said.");
  if (CONVERSATION_TYPES.has(typeOf(data.message))) {
    readMessage(reading, data.message, envelopeSchema.parse(data.message), agent);
  }
}

export function readAgentFiles(reading: Reading, files: AgentFiles): void {
  const { draft } = reading;
  for (const id of reading.agentCalls.keys()) if (!draft.agents.has(id)) files.find(id);
  const named = new Set(reading.agentCalls.values());
  if (unclaimedCalls(reading).some((call) => !named.has(call) && call.outcome !== "failed")) files.addNeighbours();

  // In the order they began, so that a subagent is read before those that it started.
  const starts = [...files.byId].flatMap(([id, file]) => {
    const first = firstMessage(file);
    return first && !draft.agents.has(id) ? [{ id, file, first, at: timeOf(first.timestamp) || 0 }] : [];
  });
  for (const { id, file, first, at } of starts.sort((a, b) => a.at - b.at || a.id.localeCompare(b.id))) {
    const meta = agentMetaSchema.safeParse(jsonOf(file.replace(/\.jsonl$/, ".meta.json"))).data;
    const call =
      draft.calls.get(meta?.toolUseId ?? "") ?? reading.agentCalls.get(id) ?? callWithBrief(reading, briefOf(first));
    readAgentFile(reading, file, start(reading, id, at, call));
  }

  const unseen = unclaimedCalls(reading).filter((call) => call.outcome === "ok" || call.background).length;
  if (unseen)
    warn(draft, `${count(unseen, "subagent")} left no transcript here, so their calls and cost are not counted.`);
  for (const folder of files.folders) readModelCalls(reading, join(folder, "model-calls", "calls.jsonl.record"));
}

function firstMessage(file: string): JsonObject | undefined {
  if (!statOf(file)?.isFile()) return undefined;
  return unlessUnreadable(() => earlyRecord(file, (record) => CONVERSATION_TYPES.has(typeOf(record))));
}

function readAgentFile(reading: Reading, file: string, agent: Agent): void {
  const { coverage, inputs } = reading.draft.session;
  inputs.push(file);
  for (const record of readRecords(file, coverage)) {
    const type = typeOf(record);
    if (CONVERSATION_TYPES.has(type)) readMessage(reading, record, envelopeSchema.parse(record), agent);
    else if (!IGNORED_TYPES.has(type) && !STATE_TYPES.has(type)) countUnknown(coverage, record.type);
  }
}

function readModelCalls({ draft: { session } }: Reading, file: string): void {
  if (!statOf(file)?.isFile()) return;
  session.inputs.push(file);
  for (const record of readRecords(file, session.coverage)) {
    const came = attachmentSchema.safeParse(record).data?.attachment.came;
    const model = came?.model ?? session.main.steps.at(-1)?.usage?.model;
    if (came?.usage) session.overhead.push(usageOf(came.usage, model, timeOf(record.timestamp) || 0));
  }
}

// Some clients record a warm-up as its reply alone.
function isHousekeeping({ id, brief, callId, calls }: Agent): boolean {
  return HOUSEKEEPING_ID.test(id) || brief === HOUSEKEEPING_BRIEF || (!brief && !callId && calls.length === 0);
}

/** Takes the client's own helpers out of the session, keeping what they spent. */
export function setHousekeepingAside({ draft }: Reading): void {
  const { session } = draft;
  const aside = session.agents.filter(isHousekeeping);
  for (const agent of aside) for (const { usage } of agent.steps) if (usage) session.overhead.push(usage);
  const ids = new Set<string | undefined>(aside.map(({ id }) => id));
  session.agents = session.agents.filter(({ id }) => !ids.has(id));
  session.events = session.events.filter(({ agentId }) => !ids.has(agentId));
}
