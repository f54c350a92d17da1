import { advanceClock, type Moment } from "../../session/draft.ts";
import type { Agent } from "../../session/model.ts";
import { type JsonObject, timeOf } from "../values.ts";
import { readAttachment, readSystem } from "./notices.ts";
import { readUserText } from "./prompts.ts";
import type { Reading } from "./reading.ts";
import { assistantSchema, blocksOf, type Envelope, userSchema } from "./records.ts";
import { readReply } from "./replies.ts";
import { readResults } from "./results.ts";

function momentOf({ draft }: Reading, envelope: Envelope, agent?: Agent): Moment {
  const uuid = envelope.uuid ?? `line-${draft.session.coverage.lines}`;
  return { uuid, at: timeOf(envelope.timestamp), agent };
}

/** Reads one record of the conversation into the main thread, or into a subagent's. */
export function readMessage(reading: Reading, record: JsonObject, envelope: Envelope, agent?: Agent): void {
  const moment = momentOf(reading, envelope, agent);
  if (record.type === "progress") {
    // A long command stays active time for as long as it reports. Hooks also report while nothing else happens.
    const running = (agent ?? reading.draft.session.main).calls.at(-1);
    if (running?.outcome === "unfinished" && !running.background) advanceClock(reading.draft, moment, "working");
    return;
  }
  if (reading.seen.has(moment.uuid)) return;
  reading.cwd = envelope.cwd === reading.cwd ? reading.cwd : (envelope.cwd ?? reading.cwd);
  const { order } = reading.draft;
  if (!readByType(reading, moment, record, envelope)) reading.draft.session.coverage.damaged++;
  else if (record.type === "user" || record.type === "assistant" || reading.draft.order > order)
    reading.seen.add(moment.uuid);
}

/** False when the record lacks what its type must have. */
function readByType(reading: Reading, moment: Moment, record: JsonObject, envelope: Envelope): boolean {
  if (record.type === "assistant") {
    const reply = assistantSchema.safeParse(record).data;
    if (reply) readReply(reading, moment, reply);
    return reply !== undefined;
  }
  if (record.type === "user") {
    const user = userSchema.safeParse(record).data;
    if (!user) return false;
    const blocks = blocksOf(user.message.content);
    if (blocks.some((block) => block.type === "tool_result")) readResults(reading, moment, user, blocks);
    else readUserText(reading, moment, user, envelope.parentUuid);
    return true;
  }
  if (record.type === "attachment") return readAttachment(reading, moment, record);
  readSystem(reading, moment, record);
  return true;
}
