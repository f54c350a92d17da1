// Whoever reads a history in this order meets each record first in the session that made it, and not in a fork's copy.
import type { Session } from "../session/model.ts";
import { lastActiveOf, readTranscript } from "../sources/catalog.ts";
import type { Transcript } from "../sources/source.ts";
import { compareText } from "../text/order.ts";
import type { Progress } from "./job.ts";
import { bytesOf } from "./scope.ts";

interface Options {
  /** Sessions that need not be read again. */
  known?: Session[];
  onProgress?: Progress;
}

/**
 * One session in memory at a time, the earliest to end first, and a fork after the session that it names.
 * Gives undefined for a transcript that cannot be opened.
 */
export function* originalsFirst(transcripts: Transcript[], options: Options = {}): Generator<Session | undefined> {
  const { known = [], onProgress } = options;
  const allBytes = bytesOf(transcripts);
  const waiting = new Set(transcripts.map(({ id }) => id));
  const putOff = new Map<Transcript, string>();
  let doneBytes = 0;

  function* visit(transcript: Transcript): Generator<Session | undefined> {
    onProgress?.(doneBytes, allBytes);
    const session = known.find(({ file }) => file === transcript.file) ?? readTranscript(transcript);
    if (session?.forkedFrom && waiting.has(session.forkedFrom)) return void putOff.set(transcript, session.forkedFrom);
    putOff.delete(transcript);
    waiting.delete(transcript.id);
    doneBytes += transcript.bytes;
    yield session;
    for (const [fork, original] of putOff) if (original === transcript.id) yield* visit(fork);
  }

  for (const transcript of byLastRecord(transcripts)) yield* visit(transcript);
  // These name each other in a circle.
  waiting.clear();
  for (const transcript of putOff.keys()) yield* visit(transcript);
}

// When a file was written says nothing here: a title, a copy or a restore changes that, and two can share one moment.
function byLastRecord(transcripts: Transcript[]): Transcript[] {
  return transcripts
    .map((transcript) => ({ transcript, at: lastActiveOf(transcript) }))
    .sort(
      (a, b) =>
        a.at - b.at || a.transcript.bytes - b.transcript.bytes || compareText(a.transcript.file, b.transcript.file),
    )
    .map(({ transcript }) => transcript);
}
