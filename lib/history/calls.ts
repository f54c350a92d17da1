import { markOf } from "../analysis/patterns/mark.ts";
import type { Call, Session } from "../session/model.ts";
import { workOf } from "../session/query.ts";
import { readTranscript } from "../sources/catalog.ts";
import type { Transcript } from "../sources/source.ts";
import type { Progress } from "./job.ts";
import { bytesOf } from "./scope.ts";

/** One transcript's own calls. Without a session, the transcript could not be opened. */
export interface Batch {
  session?: Session;
  calls: Call[];
}

/** Every call once, one session in memory at a time. What a fork copied stays with the session that it copied from. */
export function* callsIn(transcripts: Transcript[], since = 0, onProgress?: Progress): Generator<Batch> {
  const allBytes = bytesOf(transcripts);
  const seen = new Set<string>();
  const oldestFirst = transcripts.toReversed();
  const waiting = new Set(oldestFirst.map(({ id }) => id));
  const putOff = new Set<Transcript>();
  let done = 0;
  for (const transcript of oldestFirst) {
    onProgress?.(done, allBytes);
    const session = readTranscript(transcript);
    if (session?.forkedFrom && waiting.has(session.forkedFrom) && !putOff.has(transcript)) {
      putOff.add(transcript);
      oldestFirst.push(transcript);
      continue;
    }
    waiting.delete(transcript.id);
    done += transcript.bytes;
    const isNew = (call: Call): boolean => seen.size < seen.add(markOf(call, call.id)).size;
    yield {
      session,
      calls: session && !session.imported ? workOf(session).filter((call) => call.at >= since && isNew(call)) : [],
    };
  }
}
