// Subagents, whose records lie inline (1.0), in files of their own, or only in the parent's `progress` records.

import { basename, dirname, join } from "node:path";
import { findCall, startAgent, warn } from "../../session/builder.ts";
import type { Agent, Call, Outcome } from "../../session/model.ts";
import { entriesIn, jsonOf, namesIn, statOf } from "../../util/files.ts";
import { earlyRecord, readRecords } from "../json-lines.ts";
import { unlessUnreadable } from "../listing.ts";
import { countUnknown, warnOfLostSubagents } from "../reader.ts";
import { isObject, type JsonObject, textOfContent, timeOf } from "../values.ts";
import { readMessage } from "./messages.ts";
import {
  agentMetaSchema,
  attachmentSchema,
  CITABLE_ID,
  CONVERSATION_TYPES,
  type Envelope,
  envelopeSchema,
  IGNORED_TYPES,
  METADATA_TYPES,
  progressSchema,
  typeOf,
} from "./records.ts";
import type { ReaderState } from "./state.ts";
import { usageOf } from "./usage.ts";

/** The client's own helpers. What they spent counts, but they are not delegated work. */
const HOUSEKEEPING_ID = /^a(?:compact|prompt_suggestion)-/;
const HOUSEKEEPING_BRIEF = "Warmup";
const NEVER_STARTED = new Set<Outcome>(["blocked", "cancelled"]);

const MAX_DEPTH = 4;
/** A session that was continued carries its predecessors' ids. */
const MAX_SESSION_IDS = 20;
const AGENT_FILE = /^agent-([\w-]+)\.jsonl$/;

interface AgentFiles {
  /** The `subagents` folders found so far. */
  folders: string[];
  byId: Map<string, string>;
  /** Looks further afield if it must. */
  find(id: string): string | undefined;
  /** Adds every file beside the session that names it. This opens them all, so it is for when an id is unknown. */
  addNeighbours(): void;
}

export function inlineAgent(state: ReaderState, record: JsonObject, envelope: Envelope): Agent {
  const { builder, agentByRecord } = state;
  const { agents } = builder.session;
  let agent = agentByRecord.get(envelope.parentUuid ?? "") ?? builder.agents.get(envelope.agentId ?? "");
  // A chain that a damaged line broke goes on in the latest agent.
  if (envelope.parentUuid) agent ??= agents.at(-1);
  if (!agent) {
    const short = envelope.uuid?.slice(0, 8) ?? "";
    const id =
      envelope.agentId ?? (CITABLE_ID.test(short) && !builder.agents.has(short) ? short : `inline${agents.length + 1}`);
    agent = start(state, id, Infinity, callWithBrief(state, briefOf(record)));
  }
  if (envelope.uuid) agentByRecord.set(envelope.uuid, agent);
  return agent;
}

/** Reads the message that a `progress` record carries, unless the subagent's own file, which has more, is there. */
export function readAgentProgress(state: ReaderState, record: JsonObject, files: () => AgentFiles): void {
  if (!isObject(record.data) || record.data.type !== "agent_progress") return;
  const { builder } = state;
  const { data, parentToolUseID } = progressSchema.parse(record);
  const call = findCall(builder, parentToolUseID);
  if (!data.agentId) builder.session.coverage.damaged++;
  if (!data.agentId || !isObject(data.message)) return;
  if (call && !state.agentCalls.has(data.agentId)) state.agentCalls.set(data.agentId, call);
  let agent = builder.agents.get(data.agentId);
  if (!agent && files().find(data.agentId)) return;
  agent ??= start(state, data.agentId, Infinity, call);
  agent.brief ||= data.prompt ?? "";
  warn(
    builder,
    "Some subagents' own files are missing. Their calls were read from the parent, without what they said.",
  );
  if (CONVERSATION_TYPES.has(typeOf(data.message))) {
    readMessage(state, data.message, envelopeSchema.parse(data.message), agent);
  }
}

export function readAgentFiles(state: ReaderState, files: AgentFiles): void {
  const { builder } = state;
  for (const id of state.agentCalls.keys()) if (!builder.agents.has(id)) files.find(id);
  const named = new Set(state.agentCalls.values());
  if (unclaimedCalls(state).some((call) => !named.has(call) && call.outcome !== "failed")) files.addNeighbours();

  // In the order they began, so that a subagent is read before those that it started.
  const starts = [...files.byId].flatMap(([id, file]) => {
    const first = firstMessage(file);
    return first && !builder.agents.has(id) ? [{ id, file, first, at: timeOf(first.timestamp) || 0 }] : [];
  });
  for (const { id, file, first, at } of starts.sort((a, b) => a.at - b.at || a.id.localeCompare(b.id))) {
    const meta = agentMetaSchema.safeParse(jsonOf(file.replace(/\.jsonl$/, ".meta.json"))).data;
    const call = state.agentCalls.get(id) ?? findCall(builder, meta?.toolUseId) ?? callWithBrief(state, briefOf(first));
    readAgentFile(state, file, start(state, id, at, call));
  }

  const unseen = unclaimedCalls(state).filter((call) => call.outcome === "ok" || call.background).length;
  warnOfLostSubagents(builder, unseen);
  for (const folder of files.folders) readModelCalls(state, join(folder, "model-calls", "calls.jsonl.record"));
}

/** Takes the client's own helpers out of the session, keeping what they spent. */
export function setHousekeepingAside({ builder }: ReaderState): void {
  const { session } = builder;
  const aside = session.agents.filter(isHousekeeping);
  for (const agent of aside) for (const { usage } of agent.steps) if (usage) session.overhead.push(usage);
  const ids = new Set<string | undefined>(aside.map(({ id }) => id));
  session.agents = session.agents.filter(({ id }) => !ids.has(id));
  session.events = session.events.filter(({ agentId }) => !ids.has(agentId));
}

/**
 * They lie in `<session>/subagents/`, at any depth and sometimes under another project's folder, or, for 2.0 clients,
 * beside the sessions. Adds to `searched` the folders where a new one would appear.
 */
export function agentFilesOf(sessionFile: string, sessionIds: Iterable<string>, searched: string[]): AgentFiles {
  const home = dirname(sessionFile);
  const names = new Set([basename(sessionFile, ".jsonl"), ...[...sessionIds].slice(-MAX_SESSION_IDS)]);
  const folders: string[] = [];
  const byId = new Map<string, string>();
  let searchedElsewhere = basename(dirname(home)) !== "projects";

  function addFolder(folder: string, depth: number): void {
    searched.push(folder);
    for (const entry of entriesIn(folder)) {
      const id = AGENT_FILE.exec(entry.name)?.[1];
      if (id && !byId.has(id)) byId.set(id, join(folder, entry.name));
      else if (entry.isDirectory() && depth < MAX_DEPTH) addFolder(join(folder, entry.name), depth + 1);
    }
  }

  function addProjectFolder(projectFolder: string): void {
    for (const name of names) {
      const folder = join(projectFolder, basename(name), "subagents");
      if (folders.includes(folder) || (projectFolder !== home && !statOf(folder))) continue;
      folders.push(folder);
      addFolder(folder, 0);
    }
  }

  function find(id: string): string | undefined {
    const beside = `agent-${id}.jsonl`;
    if (!byId.has(id) && AGENT_FILE.test(beside) && statOf(join(home, beside))) byId.set(id, join(home, beside));
    if (!byId.has(id) && !searchedElsewhere) {
      searchedElsewhere = true;
      for (const name of namesIn(dirname(home))) addProjectFolder(join(dirname(home), name));
    }
    return byId.get(id);
  }

  function addNeighbours(): void {
    for (const name of namesIn(home)) {
      const id = AGENT_FILE.exec(name)?.[1];
      if (!id || byId.has(id) || !statOf(join(home, name))?.isFile()) continue;
      const first = unlessUnreadable(() => earlyRecord(join(home, name), (record) => "sessionId" in record));
      if (typeof first?.sessionId === "string" && names.has(first.sessionId)) byId.set(id, join(home, name));
    }
  }

  addProjectFolder(home);
  return { folders, byId, find, addNeighbours };
}

function briefOf(record: JsonObject | undefined): string {
  return isObject(record?.message) ? textOfContent(record.message.content) : "";
}

function unclaimedCalls({ builder, claimed }: ReaderState): Call[] {
  return [...builder.calls.values()].filter((call) => call.kind === "agent" && !claimed.has(call));
}

/** The earliest call with this brief that can still be waiting for its subagent. */
function callWithBrief({ callsByBrief, claimed }: ReaderState, brief: string): Call | undefined {
  const calls = callsByBrief.get(brief) ?? [];
  while (calls[0] && (claimed.has(calls[0]) || NEVER_STARTED.has(calls[0].outcome))) calls.shift();
  return calls[0];
}

function start(state: ReaderState, id: string, at: number, call?: Call): Agent {
  if (call) state.claimed.add(call);
  return startAgent(state.builder, id, at, call);
}

function firstMessage(file: string): JsonObject | undefined {
  if (!statOf(file)?.isFile()) return undefined;
  return unlessUnreadable(() => earlyRecord(file, (record) => CONVERSATION_TYPES.has(typeOf(record))));
}

function readAgentFile(state: ReaderState, file: string, agent: Agent): void {
  const { coverage, inputs } = state.builder.session;
  inputs.push(file);
  for (const record of readRecords(file, coverage)) {
    const type = typeOf(record);
    if (CONVERSATION_TYPES.has(type)) readMessage(state, record, envelopeSchema.parse(record), agent);
    else if (!IGNORED_TYPES.has(type) && !METADATA_TYPES.has(type)) countUnknown(coverage, record.type);
  }
}

function readModelCalls({ builder: { session } }: ReaderState, file: string): void {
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
