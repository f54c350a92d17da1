import { basename } from "node:path";
import { finishDraft, warn } from "../../session/draft.ts";
import type { Session } from "../../session/model.ts";
import { once } from "../../util/memoize.ts";
import { readRecords } from "../json-lines.ts";
import type { ReadOptions } from "../source.ts";
import { countUnknown, warnOfGaps } from "../unread.ts";
import type { JsonObject } from "../values.ts";
import { agentFilesOf } from "./agent-files.ts";
import { readMessage } from "./conversation.ts";
import { isAtLeast, type Reading, startReading } from "./reading.ts";
import {
  CONVERSATION_TYPES,
  type Envelope,
  envelopeSchema,
  IGNORED_TYPES,
  STATE_TYPES,
  stateSchema,
  typeOf,
} from "./records.ts";
import { inlineAgent, readAgentFiles, readAgentProgress, setHousekeepingAside } from "./subagents.ts";

const FIRST_WITH_TRUE_OUTPUT_TOKENS = "2.1.69";

/** Reads a Claude Code transcript, with its subagents, into the model. */
export function readClaude(file: string, options: ReadOptions = {}): Session {
  const reading = startReading(file, options);
  const { session } = reading.draft;
  const agentFiles = once(() => agentFilesOf(file, reading.sessionIds, session.inputs));

  for (const record of readRecords(file, session.coverage)) {
    const type = typeOf(record);
    if (CONVERSATION_TYPES.has(type)) {
      const envelope = envelopeSchema.parse(record);
      noteEnvelope(reading, envelope);
      const inline = envelope.isSidechain && !session.parentId;
      readMessage(reading, record, envelope, inline ? inlineAgent(reading, record, envelope) : undefined);
      if (type === "progress" && !session.parentId) readAgentProgress(reading, record, agentFiles);
    } else if (STATE_TYPES.has(type)) readState(reading, record);
    else if (!IGNORED_TYPES.has(type)) countUnknown(session.coverage, record.type);
  }

  if (session.parentId) warn(reading.draft, `This is the transcript of a subagent of session ${session.parentId}.`);
  else readAgentFiles(reading, agentFiles());
  setHousekeepingAside(reading);
  name(reading);
  if (session.version && !isAtLeast(session.version, FIRST_WITH_TRUE_OUTPUT_TOKENS) && session.main.steps.length) {
    warn(reading.draft, "This client version records too few output tokens, so tokens and cost are lower bounds.");
  }
  warnOfGaps(session);
  return finishDraft(reading.draft);
}

function noteEnvelope(reading: Reading, envelope: Envelope): void {
  const { session } = reading.draft;
  const { sessionId, agentId } = envelope;
  if (reading.sessionIds.size === 0 && envelope.isSidechain && agentId) {
    session.id = agentId;
    session.parentId = sessionId ?? "unknown";
  }
  if (sessionId) reading.sessionIds.add(sessionId);
  reading.version = envelope.version ?? reading.version;
  session.version ??= envelope.version;
  session.cwd ??= envelope.cwd;
  session.branch = envelope.gitBranch || session.branch;
  const origin = envelope.forkedFrom?.sessionId ?? envelope.requestSessionId;
  if (origin && origin !== sessionId) session.forkedFrom = origin;
}

function readState({ draft: { session }, titles }: Reading, record: JsonObject): void {
  const state = stateSchema.parse(record);
  titles.custom = state.customTitle ?? titles.custom;
  titles.generated = state.aiTitle ?? titles.generated;
  if (state.summary && state.leafUuid) titles.byLeaf.set(state.leafUuid, state.summary);
  session.recordedCost = state.totalCostUSD ?? session.recordedCost;
}

function name({ draft: { session }, sessionIds, titles, seen }: Reading): void {
  const ids = [...sessionIds];
  const fileName = basename(session.file).replace(/\.jsonl$/, "");
  session.id ||= sessionIds.has(fileName) ? fileName : (ids.at(-1) ?? fileName);
  // The oldest clients continue a session in a new file, whose copied lines keep the old id.
  if (!session.parentId) session.forkedFrom ??= ids.find((id) => id !== session.id);
  // A `summary` record often describes another session.
  const summary = [...titles.byLeaf].findLast(([leaf]) => seen.has(leaf))?.[1];
  session.title = titles.custom ?? titles.generated ?? summary;
}
