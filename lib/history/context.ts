// What the project's other sessions say about one session. It is a side dish, so it never waits for a long scan.
import { type Comparison, compareWith } from "../analysis/patterns/compare.ts";
import type { Digest } from "../analysis/patterns/digest.ts";
import type { Session } from "../session/model.ts";
import { type Recall, type Transcripts, transcriptsOf } from "../sources/catalog.ts";
import { projectOf } from "../sources/project.ts";
import type { Transcript } from "../sources/source.ts";
import type { Host } from "../store/host.ts";
import { dropDeleted, type Index, makeDigest, storedEntries } from "./index-files.ts";
import { bytesOf } from "./scope.ts";

const MAX_SESSIONS = 100;
/** This much that is not in the index yet is read at once, in about half a second. */
const SMALL_HISTORY_BYTES = 32_000_000;
/** Of a larger history, each run adds this much to the index. */
const INSTALMENT_BYTES = 2_000_000;

export interface History extends Comparison {
  /** Recent transcripts that were left unread, to save the wait. `afteraction patterns` reads them. */
  unread: number;
  /** The project has older sessions than those that were looked at. */
  hasOlder: boolean;
}

/** `listing` saves listing the project's transcripts again. */
export function historyOf(session: Session, host: Host, listing?: Transcripts): History {
  const all: Transcripts = listing ?? (session.cwd ? transcriptsOf(host, projectOf(session.cwd)) : []);
  const entries = storedEntries(host);
  const isOther = ({ file, id }: Transcript): boolean => file !== session.file && id !== session.id;
  const recall: Recall = (transcript) => (isOther(transcript) ? entries.of(transcript)?.glance : undefined);
  const recent: Transcript[] = [];
  for (const transcript of all.recalling?.(recall) ?? all) {
    if (isOther(transcript)) recent.push(transcript);
    if (recent.length > MAX_SESSIONS) break;
  }
  const compared = recent.slice(0, MAX_SESSIONS);
  const stored = compared.map((transcript) => entries.of(transcript)?.digest);
  const missing = compared.filter((_, position) => !stored[position]);
  const made = missing.length ? affordableDigests(missing, entries.index()) : [];
  const digests = [...stored, ...made].filter((digest) => digest !== undefined);
  const unread = compared.length - digests.length;
  return { ...compareWith(session, digests), unread, hasOlder: recent.length > MAX_SESSIONS };
}

function affordableDigests(missing: Transcript[], index: Index): (Digest | undefined)[] {
  let allowance = bytesOf(missing) <= SMALL_HISTORY_BYTES ? SMALL_HISTORY_BYTES : INSTALMENT_BYTES;
  const made = missing.map((transcript) => {
    if (transcript.bytes > allowance) return undefined;
    allowance -= transcript.bytes;
    return makeDigest(index, transcript);
  });
  if (made.some(Boolean)) dropDeleted(index);
  return made;
}
