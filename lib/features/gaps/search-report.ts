// `afteraction search` as Markdown and JSON: how often, and where. `gaps` shows frequencies and ledger entries alike.
import * as z from "zod";
import { coverageSchema, documentText } from "../../output/json.ts";
import { blocks, code, DATA_NOTICE, largestThatFits } from "../../output/markdown.ts";
import { coverageLine, targetWord } from "../../output/session-frame.ts";
import type { Coverage } from "../../session/model.ts";
import { count, dayAndTime, number } from "../../util/format.ts";
import { saidSchema } from "../claims/json.ts";
import { saidText } from "../claims/markdown.ts";
import { describeMatcher } from "../guards/describe.ts";
import type { LedgerEntry } from "../lessons/ledger/gap.ts";
import { BANDS, type Frequency, type Rate, type SessionHits } from "./frequency.ts";
import { type Query, standsAlone } from "./search.ts";

export const ledgerEntrySchema = z.object({
  id: z.string(),
  type: z.string().optional(),
  description: z.string().optional(),
  frequency: z.number(),
  severity: z.string().optional(),
  status: z.string().optional(),
  last_occurrence: z.string().optional(),
  sessions: z.array(z.string()),
});

interface SearchResult {
  root: string;
  frequency: Frequency;
  rate: Rate;
  entry?: LedgerEntry;
  coverage: Coverage;
}

export const frequencySchema = z.object({
  query: z.record(z.string(), z.unknown()),
  count: z.number(),
  session_count: z.number(),
  out_of: z.number(),
  from_ledger: z.number(),
  frequency: z.enum(BANDS),
  sessions: z.array(
    z.object({
      id: z.string(),
      file: z.string(),
      start_t: z.number(),
      count: z.number(),
      examples: z.array(
        z.object({ cite: z.string(), label: z.string(), text: z.string(), said: saidSchema.optional() }),
      ),
    }),
  ),
});

const searchSchema = z.object({
  kind: z.literal("afteraction.search/1"),
  project: z.string(),
  ...frequencySchema.shape,
  ledger: ledgerEntrySchema.optional(),
  coverage: coverageSchema,
});

/** Other tools write the ledger too, so all of its text is quoted. */
export function ledgerLine(entry: LedgerEntry): string {
  const { id, type, severity, status, frequency, lastOccurrence, description } = entry;
  const facts = [
    code(id, 100),
    code([type, severity, status].join(" "), 60),
    count(frequency, "incident"),
    lastOccurrence && `last ${code(lastOccurrence.slice(0, 10))}`,
    code(description ?? ""),
  ];
  return facts.filter(Boolean).join(" · ");
}

export function ledgerEntryJson(entry: LedgerEntry): z.input<typeof ledgerEntrySchema> {
  const sessions = [...new Set(entry.afteractionEvidence.map(({ session }) => session))];
  return { ...entry, last_occurrence: entry.lastOccurrence, sessions };
}

export function queryText(query: Query): string {
  switch (query.by) {
    case "text":
      return `Messages${query.speaker ? ` of the ${query.speaker}` : ""} with ${code(query.text)}`;
    case "call":
      if (query.matcher) return `Matches for ${describeMatcher(query.matcher, code)}`;
      return `${query.command ? `Runs of ${code(query.command)}` : "Calls"}${query.error ? ` that failed with ${code(query.error)}` : ""}`;
    case "claim":
      return `Claims${query.check ? ` about ${query.check}` : ""} that were ${query.statuses.join(", ").replace(/, (?=\w+$)/, " or ")}`;
    case "bypass":
      return "Bypassed checks";
  }
}

export function rateText({ hits, sessions, outOf, fromLedger, band }: Rate): string {
  if (sessions === 0) return `none in ${count(outOf, "session")}`;
  const share = `${number(sessions)} of ${count(outOf, "session")}`;
  if (fromLedger === 0) return `${count(hits, "time")} in ${share}: **${band}**`;
  return `${share}, ${number(fromLedger)} known only from the ledger; ${count(hits, "time")} in transcripts: **${band}**`;
}

export function searchMarkdown({ root, frequency, rate, entry, coverage }: SearchResult): string {
  const { query, sessions, talkOnly = 0 } = frequency;
  return largestThatFits(sessions.length, (shown) =>
    blocks(
      `# Search of ${code(root)}`,
      `${queryText(query)}: ${rateText(rate)}.`,
      query.by === "text" &&
        `It matches in any case, ${standsAlone(query.text) ? "as a whole word or its plural" : "also inside longer words"}.`,
      talkOnly > 0 &&
        `That takes in ${count(talkOnly, "matching session")} with no tool call, which other searches do not count.`,
      entry && `In the ledger: ${ledgerLine(entry)}`,
      shown > 0 && DATA_NOTICE,
      sessions.slice(0, shown).map(sessionItem).join("\n"),
      shown > 0 &&
        "`afteraction view SESSION --at PLACE` opens a place. A match is not yet an incident: read before counting.",
      coverageLine(coverage, [
        "What a fork copied counts once, and afteraction's own turns not at all.",
        shown < sessions.length && `${count(sessions.length - shown, "older session")} left out; \`--json\` lists all.`,
      ]),
    ),
  );
}

export function frequencyJson({ query, sessions }: Frequency, rate: Rate): z.input<typeof frequencySchema> {
  return {
    query,
    count: rate.hits,
    session_count: rate.sessions,
    out_of: rate.outOf,
    from_ledger: rate.fromLedger,
    frequency: rate.band,
    sessions: sessions.map(({ session: { id, file, startedAt }, hits, examples }) => {
      return { id, file, start_t: startedAt, count: hits, examples };
    }),
  };
}

export function searchJson({ root, frequency, rate, entry, coverage }: SearchResult): string {
  const ledger = entry && ledgerEntryJson(entry);
  return documentText(searchSchema, {
    kind: "afteraction.search/1",
    project: root,
    ...frequencyJson(frequency, rate),
    ledger,
    coverage,
  });
}

function sessionItem({ session, hits, examples }: SessionHits): string {
  const head = `- ${code(targetWord(session), 400)} · ${dayAndTime(session.startedAt)} · ${count(hits, "time")}${session.deleted ? " · transcript deleted" : ""}`;
  return [
    head,
    ...examples.map(({ cite, label, text, said }) => `  - ${cite} ${label}: ${code(text)}${saidText(said)}`),
  ].join("\n");
}
