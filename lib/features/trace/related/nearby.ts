// The sessions that one may be related to: those it names, wherever they lie, then its project's, the nearest first.

import { lastActiveOf, readTranscript } from "../../../clients/catalog.ts";
import type { Transcript } from "../../../clients/client.ts";
import { transcriptsWithPrefix } from "../../../clients/target.ts";
import { transcriptsIn } from "../../../history/scope.ts";
import type { Session } from "../../../session/model.ts";
import type { Host } from "../../../util/host.ts";
import { type Footprint, footprintOf } from "./footprint.ts";

/** About two seconds of reading. */
const MAX_BYTES = 120_000_000;
const MAX_SESSIONS = 150;
const MAX_IDS_LOOKED_UP = 20;
const TRANSCRIPT_NAME = /([0-9a-f]{8}-[0-9a-f-]{27})\.jsonl/g;

export interface Nearby {
  own: Footprint;
  others: Footprint[];
  /** Transcripts that were too far off in time, too large or unreadable. */
  unread: number;
  /** The ids of the session it was forked from and of those whose transcripts it names, where they are gone. */
  missing: string[];
}

export function sessionsNear(
  session: Session,
  host: Host,
  options: { all?: boolean; titleOf(session: Session): string },
): Nearby {
  const own = footprintOf(session, options.titleOf(session));
  // A short one is more often a commit's hash.
  const ids = [...own.mentions.keys()].sort((a, b) => b.length - a.length).slice(0, MAX_IDS_LOOKED_UP);
  const named = [session.forkedFrom ?? "", ...ids].flatMap((id) => transcriptsWithPrefix(id, host));
  const project = session.cwd ? transcriptsIn({}, { ...host, cwd: session.cwd }) : [];
  const candidates = new Map([...named, ...nearestFirst(project, session)].map((found) => [found.id, found]));
  candidates.delete(session.id);
  const others: Footprint[] = [];
  let unread = 0;
  let bytes = 0;
  for (const transcript of candidates.values()) {
    if (transcript.file === session.file) continue;
    const affordable = options.all || (bytes + transcript.bytes <= MAX_BYTES && others.length < MAX_SESSIONS);
    const other = affordable ? readTranscript(transcript) : undefined;
    if (affordable) bytes += transcript.bytes;
    if (!other) unread++;
    else if (other.id !== session.id && other.turns.length) others.push(footprintOf(other, options.titleOf(other)));
  }
  const cited = session.turns.flatMap(({ text }) => [...text.matchAll(TRANSCRIPT_NAME)].flatMap(([, id]) => id ?? []));
  const sources = [...new Set([session.forkedFrom ?? session.id, ...cited])];
  return { own, others, unread, missing: sources.filter((id) => id !== session.id && !candidates.has(id)) };
}

function nearestFirst(transcripts: Transcript[], { startedAt, endedAt }: Session): Transcript[] {
  const timed = transcripts.map((transcript) => {
    const at = lastActiveOf(transcript);
    return { transcript, gap: Math.max(0, startedAt - at, at - endedAt) };
  });
  return timed.sort((a, b) => a.gap - b.gap).map(({ transcript }) => transcript);
}
