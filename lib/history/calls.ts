import { markOf } from "../analysis/patterns/mark.ts";
import type { Call, Session } from "../session/model.ts";
import { workOf } from "../session/query.ts";
import type { Transcript } from "../sources/source.ts";
import type { Progress } from "./job.ts";
import { originalsFirst } from "./originals-first.ts";

/** One transcript's own calls. Without a session, the transcript could not be opened. */
export interface Batch {
  session?: Session;
  calls: Call[];
}

/** Every call once, one session in memory at a time. What a fork copied stays with the session that it copied from. */
export function* callsIn(transcripts: Transcript[], since = 0, onProgress?: Progress): Generator<Batch> {
  const seen = new Set<string>();
  const isNew = (call: Call): boolean => seen.size < seen.add(markOf(call, call.id)).size;
  for (const session of originalsFirst(transcripts, { onProgress })) {
    yield {
      session,
      calls: session && !session.imported ? workOf(session).filter((call) => call.at >= since && isNew(call)) : [],
    };
  }
}
