// How often something has happened in a project: in how many sessions, out of how many.

import { countDeleted } from "../../history/deleted.ts";
import { uncopied } from "../../history/forks.ts";
import { type Scope, transcriptsIn } from "../../history/scope.ts";
import { quoteReader } from "../../history/summary.ts";
import { coverageOf, readHistory, readSessions } from "../../history/walk.ts";
import type { Coverage, Session } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import { sumOf } from "../../util/collections.ts";
import { count } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { clean, copyOf, excerpt } from "../../util/text.ts";
import type { LedgerEntry } from "../lessons/ledger/gap.ts";
import { holdsNewWork, isNewIn } from "../patterns/fork-work.ts";
import { SUMMARISER } from "../patterns/summariser.ts";
import { type Cite, type Hit, hitsIn, type Query, summaryHits } from "./search.ts";

export const BANDS = ["NEVER", "ONCE", "OCCASIONAL", "RECURRING", "CONSTANT"] as const;

const RECURRING_FROM = 4;
const NEARLY_EVERY = 0.8;
const EXAMPLES_PER_SESSION = 3;
const MAX_EXAMPLE = 160;
const LEAD_IN = 50;

export interface SessionHits {
  session: Pick<Session, "id" | "client" | "file" | "startedAt"> & { deleted?: boolean };
  hits: number;
  examples: { cite: string; label: string; text: string; said?: Hit["said"] }[];
}

export interface Frequency {
  query: Query;
  /** The latest first. */
  sessions: SessionHits[];
  /** For a text: those of `sessions` that have no work of their own. */
  talkOnly?: number;
}

export interface Measurement {
  frequencies: Frequency[];
  /** The ids of the sessions with work of their own. */
  searched: Set<string>;
  coverage: Coverage;
}

export interface Rate {
  hits: number;
  sessions: number;
  outOf: number;
  /** Of `sessions`, those that only the ledger knows of. */
  fromLedger: number;
  band: (typeof BANDS)[number];
}

/** One pass over the project's summaries for all the queries. What a fork copied counts once. */
export function measureFrequencies(
  queries: Exclude<Query, { by: "text" }>[],
  host: Host,
  { since, including }: Pick<Scope, "since"> & { including?: Session[] } = {},
): Measurement {
  const history = readHistory({ since }, host, SUMMARISER, { including });
  const frequencies = queries.map((query) => ({ query, sessions: [] as SessionHits[] }));
  const searched = new Set<string>();
  let { unreadable } = history;
  for (const walked of history.sessions) {
    const { summary } = walked;
    const isNew = isNewIn(history, walked);
    if (holdsNewWork(history, walked, isNew)) searched.add(summary.id);
    const hitsOf = (query: (typeof queries)[number]): Hit<Cite>[] => {
      if (query.by !== "call") {
        const [claims, bypasses] = [uncopied(walked, (one) => one.claims), uncopied(walked, (one) => one.bypasses)];
        return summaryHits({ claims, bypasses }, query, quoteReader(summary));
      }
      const session = history.callsOf(summary, query.command ? "commands" : "calls");
      if (!session) unreadable++;
      return session ? hitsIn(session, query).filter(({ place }) => isNew(place)) : [];
    };
    for (const frequency of frequencies) addHits(frequency, searched, summary, hitsOf(frequency.query));
  }
  const summaries = history.sessions.map(({ summary }) => summary);
  return {
    frequencies: frequencies.map(latestFirst),
    searched,
    coverage: coverageOf(summaries, unreadable, 0, history.leftOut),
  };
}

/** What was said is in no summary, so this reads the transcripts. */
export function measureTextFrequency(query: Query & { by: "text" }, host: Host): Measurement {
  const frequency: Frequency = { query, sessions: [] };
  const searched = new Set<string>();
  const worked = new Set<string>();
  const transcripts = transcriptsIn({}, host);
  const read: { coverage: Coverage }[] = [];
  for (const { session, isNew } of readSessions(transcripts)) {
    if (!session) continue;
    read.push({ coverage: session.coverage });
    if (workOf(session).some(isNew)) worked.add(session.id);
    addHits(
      frequency,
      searched,
      session,
      hitsIn(session, query).filter(({ place }) => isNew(place)),
    );
  }
  const coverage = coverageOf(read, transcripts.length - read.length);
  const deleted = countDeleted({}, host, transcripts) || undefined;
  if (deleted) coverage.warnings.push(`Not searched, with no transcript any more: ${count(deleted, "session")}.`);
  const talkOnly = [...searched].filter((id) => !worked.has(id)).length;
  for (const id of worked) searched.add(id);
  return { frequencies: [{ ...latestFirst(frequency), talkOnly }], searched, coverage: { ...coverage, deleted } };
}

/** The band goes by sessions: one slip repeated in one session is one occasion. The ledger outlives transcripts. */
export function rateOf({ sessions }: Frequency, searched: Set<string>, entry?: LedgerEntry): Rate {
  const hitIds = new Set(sessions.map(({ session }) => session.id));
  const recorded = new Set(entry?.afteractionEvidence.map(({ session }) => session));
  const unhit = [...recorded].filter((id) => !hitIds.has(id));
  // An entry that another tool wrote has a count and no evidence.
  const uncited = entry && recorded.size === 0 ? Math.max(0, entry.frequency - hitIds.size) : 0;
  const fromLedger = unhit.length + uncited;
  const total = hitIds.size + fromLedger;
  const outOf = searched.size + unhit.filter((id) => !searched.has(id)).length + uncited;
  const hits = sumOf(sessions, (session) => session.hits);
  return { hits, sessions: total, outOf, fromLedger, band: bandOf(total, outOf) };
}

export function addHits(
  { sessions }: Frequency,
  searched: Set<string>,
  session: SessionHits["session"],
  hits: Hit<Cite>[],
): void {
  if (hits.length === 0) return;
  const { id, client, file, startedAt, deleted } = session;
  searched.add(id);
  const examples = hits.slice(0, EXAMPLES_PER_SESSION).map(exampleOf);
  sessions.push({ session: { id, client, file, startedAt, deleted }, hits: hits.length, examples });
}

export function latestFirst({ query, sessions }: Frequency): Frequency {
  return { query, sessions: sessions.toSorted((a, b) => b.session.startedAt - a.session.startedAt) };
}

/** The text is redacted whole, since a cut could part a secret from the words that give it away. */
function exampleOf({ place, label, text, around, said }: Hit<Cite>): SessionHits["examples"][number] {
  const safe = clean(text);
  const match = Math.max(0, around ? safe.search(around) : 0);
  const lineStart = safe.lastIndexOf("\n", match) + 1;
  const start = Math.max(Math.min(lineStart, match), match - LEAD_IN);
  const shown = excerpt(`${start > lineStart ? "…" : ""}${safe.slice(start)}`, MAX_EXAMPLE);
  const words = said && { cite: said.cite, text: copyOf(excerpt(said.text, MAX_EXAMPLE)) };
  return { cite: place.cite, label, text: copyOf(shown), said: words };
}

function bandOf(sessions: number, outOf: number): Rate["band"] {
  if (sessions < RECURRING_FROM) return sessions > 1 ? "OCCASIONAL" : sessions ? "ONCE" : "NEVER";
  return sessions >= outOf * NEARLY_EVERY ? "CONSTANT" : "RECURRING";
}
