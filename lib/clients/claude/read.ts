// Reads a Claude Code transcript, with its subagents, into the model.
import { basename } from "node:path";
import { finishSession, warn } from "../../session/builder.ts";
import type { Session } from "../../session/model.ts";
import { once } from "../../util/memoize.ts";
import type { ReadOptions } from "../client.ts";
import { readRecords } from "../json-lines.ts";
import { countUnknown, warnOfGaps } from "../reader.ts";
import { type JsonObject, timeOf } from "../values.ts";
import { readMessage } from "./messages.ts";
import { readQueueOperation } from "./queue.ts";
import {
  CONVERSATION_TYPES,
  type Envelope,
  envelopeSchema,
  IGNORED_TYPES,
  METADATA_TYPES,
  metadataSchema,
  typeOf,
} from "./records.ts";
import { isAtLeast, type ReaderState, startState } from "./state.ts";
import { agentFilesOf, inlineAgent, readAgentFiles, readAgentProgress, setHousekeepingAside } from "./subagents.ts";
import { readCostState } from "./usage.ts";

const FIRST_WITH_TRUE_OUTPUT_TOKENS = "2.1.69";
const MAX_TITLE = 200;

export function readClaude(file: string, options: ReadOptions = {}): Session {
  const state = startState(file, options);
  const { session } = state.builder;
  const agentFiles = once(() => agentFilesOf(file, state.sessionIds, session.inputs));

  for (const record of readRecords(file, session.coverage)) {
    const type = typeOf(record);
    if (CONVERSATION_TYPES.has(type)) {
      const envelope = envelopeSchema.parse(record);
      noteEnvelope(state, envelope);
      const inline = envelope.isSidechain && !session.parentId;
      readMessage(state, record, envelope, inline ? inlineAgent(state, record, envelope) : undefined);
      if (type === "progress" && !session.parentId) readAgentProgress(state, record, agentFiles);
    } else if (type === "cost-state") readCostState(state, record);
    else if (type === "queue-operation") readQueueOperation(state, record);
    else if (METADATA_TYPES.has(type)) readMetadata(state, record);
    else if (!IGNORED_TYPES.has(type)) countUnknown(session.coverage, record.type);
  }

  if (session.parentId) warn(state.builder, `This is the transcript of a subagent of session ${session.parentId}.`);
  else readAgentFiles(state, agentFiles());
  setHousekeepingAside(state);
  doubtLastPlan(state);
  session.overhead.push(...[...state.advice.values()].flat());
  setIdAndTitle(state);
  if (session.version && !isAtLeast(session.version, FIRST_WITH_TRUE_OUTPUT_TOKENS) && session.main.steps.length) {
    warn(state.builder, "This client version records too few output tokens, so tokens and cost are lower bounds.");
  }
  warnOfGaps(session);
  return finishSession(state.builder);
}

function noteEnvelope(state: ReaderState, envelope: Envelope): void {
  const { session } = state.builder;
  const { sessionId, agentId } = envelope;
  if (state.sessionIds.size === 0 && envelope.isSidechain && agentId) {
    session.id = agentId;
    session.parentId = sessionId ?? "unknown";
  }
  if (sessionId) state.sessionIds.add(sessionId);
  state.version = envelope.version ?? state.version;
  session.version ??= envelope.version;
  if (envelope.entrypoint) session.scripted = session.scripted !== false && envelope.entrypoint === "sdk-cli";
  session.cwd ??= envelope.cwd;
  session.branch = envelope.gitBranch || session.branch;
  const origin = envelope.forkedFrom?.sessionId ?? envelope.requestSessionId;
  if (!origin || origin === sessionId) return;
  session.forkedFrom = origin;
  state.copiedUntil = timeOf(envelope.timestamp) || state.copiedUntil;
}

/** Approving a plan with "clear context" is recorded as a refusal, and the work goes on in a new transcript. */
function doubtLastPlan({ builder }: ReaderState): void {
  const { main, turns, human } = builder.session;
  const call = main.calls.at(-1);
  if (call?.kind !== "plan" || call.outcome !== "refused") return;
  if ([...turns, ...human, ...main.steps].some(({ order }) => order >= call.endOrder)) return;
  call.outcome = "unfinished";
  warn(builder, "The session ends on a plan, and the record does not tell an approval from a refusal there.");
}

function readMetadata({ titles }: ReaderState, record: JsonObject): void {
  const metadata = metadataSchema.parse(record);
  titles.custom = metadata.customTitle ?? titles.custom;
  titles.generated = metadata.aiTitle ?? titles.generated;
  if (metadata.summary && metadata.leafUuid) titles.byLeaf.set(metadata.leafUuid, metadata.summary);
}

function setIdAndTitle({ builder: { session }, sessionIds, titles, seen }: ReaderState): void {
  const ids = [...sessionIds];
  const fileName = basename(session.file).replace(/\.jsonl$/, "");
  session.id ||= sessionIds.has(fileName) ? fileName : (ids.at(-1) ?? fileName);
  // The oldest clients continue a session in a new file, whose copied lines keep the old id.
  if (!session.parentId) session.forkedFrom ??= ids.find((id) => id !== session.id);
  // A `summary` record often describes another session.
  const summary = [...titles.byLeaf].findLast(([leaf]) => seen.has(leaf))?.[1];
  session.title = titles.custom ?? titles.generated ?? summary;
  // A session that is run from a chat has no prompt to be named after.
  if (!session.turns.some(({ text }) => text))
    session.title ??= session.human.find(({ kind }) => kind === "mid-turn")?.text.slice(0, MAX_TITLE);
}
