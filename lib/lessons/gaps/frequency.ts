// How often something has happened in a project: in how many sessions, out of how many.
import { type Hit, hitsIn, type Query } from "../../analysis/search.ts";
import { type HistoryOptions, visitHistory } from "../../guards/history.ts";
import type { Coverage, Session } from "../../session/model.ts";
import type { Host } from "../../store/host.ts";
import { clean, excerpt } from "../../text/clean.ts";
import { sumOf } from "../../text/collections.ts";
import { copyOf } from "../../text/copy.ts";
import type { LedgerEntry } from "../ledger/gap.ts";

export const BANDS = ["NEVER", "ONCE", "OCCASIONAL", "RECURRING", "CONSTANT"] as const;

const RECURRING_FROM = 4;
const NEARLY_EVERY = 0.8;
const EXAMPLES_PER_SESSION = 3;
const MAX_EXAMPLE = 160;
const LEAD_IN = 50;

export interface SessionHits {
  session: Pick<Session, "id" | "client" | "file" | "startedAt">;
  hits: number;
  examples: { cite: string; label: string; text: string; said?: Hit["said"] }[];
}

export interface Frequency {
  query: Query;
  /** The latest first. */
  sessions: SessionHits[];
}

export interface Measurement {
  frequencies: Frequency[];
  /** The ids of the sessions with work of their own. */
  searched: Set<string>;
  coverage: Coverage;
}

/** One pass over the project's history for all the queries. What a fork copied counts once. */
export function measure(queries: Query[], host: Host, options: HistoryOptions = {}): Measurement {
  const found = queries.map((query) => ({ query, byId: new Map<string, SessionHits>() }));
  const searched = new Set<string>();
  // Prompts are not among what `isNew` knows.
  const seen = new Set<string>();
  const coverage = visitHistory(host, options, ({ session, holdsWork }) => {
    const { id, client, file, startedAt } = session;
    if (holdsWork) searched.add(id);
    for (const [index, { query, byId }] of found.entries()) {
      const keyOf = ({ place }: Hit): string => `${index} ${place.at} ${place.uuid}`;
      const hits = hitsIn(session, query).filter((hit) => !seen.has(keyOf(hit)));
      if (hits.length === 0) continue;
      for (const hit of hits) seen.add(keyOf(hit));
      searched.add(id);
      const entry = byId.get(id) ?? { session: { id, client, file, startedAt }, hits: 0, examples: [] };
      entry.hits += hits.length;
      entry.examples.push(...hits.slice(0, EXAMPLES_PER_SESSION - entry.examples.length).map(exampleOf));
      byId.set(id, entry);
    }
  });
  const frequencies = found.map(({ query, byId }) => {
    return { query, sessions: [...byId.values()].sort((a, b) => b.session.startedAt - a.session.startedAt) };
  });
  return { frequencies, searched, coverage };
}

/** The text is redacted whole, since a cut could part a secret from the words that give it away. */
function exampleOf({ place, label, text, around, said }: Hit): SessionHits["examples"][number] {
  const safe = clean(text);
  const match = Math.max(0, around ? safe.search(around) : 0);
  const lineStart = safe.lastIndexOf("\n", match) + 1;
  const start = Math.max(Math.min(lineStart, match), match - LEAD_IN);
  const shown = excerpt(`${start > lineStart ? "…" : ""}${safe.slice(start)}`, MAX_EXAMPLE);
  const words = said && { cite: said.cite, text: copyOf(excerpt(said.text, MAX_EXAMPLE)) };
  return { cite: place.cite, label, text: copyOf(shown), said: words };
}

export interface Rate {
  hits: number;
  sessions: number;
  outOf: number;
  /** Of `sessions`, those that only the ledger knows of. */
  fromLedger: number;
  band: (typeof BANDS)[number];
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

function bandOf(sessions: number, outOf: number): Rate["band"] {
  if (sessions < RECURRING_FROM) return sessions > 1 ? "OCCASIONAL" : sessions ? "ONCE" : "NEVER";
  return sessions >= outOf * NEARLY_EVERY ? "CONSTANT" : "RECURRING";
}
