// `patterns --json`. Fields are only ever added.
import * as z from "zod";
import { STATUSES } from "../../history/trend.ts";
import { coverageSchema, documentText } from "../../output/json.ts";
import { unreadSchema } from "../../output/unread.ts";
import { examplesOf, fixesOf, headlineOf, watchFor } from "./describe.ts";
import { INCIDENT_KINDS, TROUBLES } from "./facts.ts";
import type { PatternReport, ReportedPattern } from "./report.ts";

const MAX_EXAMPLES = 10;
const MAX_LISTED = 10;
const MAX_MESSAGES = 500;

const talliesSchema = z.array(z.object({ text: z.string(), times: z.number() }));
const placeFields = { session: z.string(), cite: z.string(), t: z.number() };

const patternSchema = z.object({
  id: z.string(),
  type: z.enum(INCIDENT_KINDS),
  title: z.string(),
  cause: z.string(),
  sessions: z.array(z.string()),
  occurrences: z.number(),
  first_t: z.number(),
  last_t: z.number(),
  lost_ms: z.number(),
  lost_usd: z.number().nullable(),
  status: z.enum(STATUSES),
  sessions_since: z.number(),
  tried: talliesSchema,
  fixes: talliesSchema,
  instructions: z.array(
    z.object({
      file: z.string(),
      line: z.number(),
      text: z.string(),
      section: z.string().optional(),
      term: z.string(),
    }),
  ),
  watch: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
  examples: z.array(
    z.object({
      ...placeFields,
      file: z.string(),
      tried: z.string(),
      cause: z.string(),
      said: z.string().optional(),
      fixed_at: z.string().optional(),
    }),
  ),
});

const reportSchema = z.object({
  kind: z.literal("afteraction.patterns/1"),
  since_t: z.number().optional(),
  stats: z.object({ sessions: z.number(), calls: z.number(), backtracks: z.number(), messages: z.number() }),
  patterns: z.array(patternSchema),
  assorted_check_failures: talliesSchema,
  messages: z.array(z.object({ ...placeFields, after: z.enum(TROUBLES), text: z.string() })),
  coverage: coverageSchema.extend({
    unreadable: z.number(),
    without_work: z.number(),
    unread_instructions: unreadSchema,
  }),
});

/** With `only`, the document holds that pattern alone, with every occurrence as an example. */
export function patternsJson(report: PatternReport, only?: ReportedPattern): string {
  const { sessions, totals, reactions } = report;
  return documentText(reportSchema, {
    kind: "afteraction.patterns/1",
    since_t: report.scope.since,
    stats: {
      sessions: sessions.length,
      calls: totals.calls,
      backtracks: totals.backtracks,
      messages: reactions.length,
    },
    patterns: (only ? [only] : report.patterns).map((pattern) => patternJson(pattern, pattern === only)),
    assorted_check_failures: report.assorted,
    messages: reactions
      .slice(0, MAX_MESSAGES)
      .map(({ session, cite, at, after, text }) => ({ session: session.id, cite, t: at, after, text })),
    coverage: {
      ...report.coverage,
      unreadable: report.unreadable,
      without_work: report.idle,
      unread_instructions: report.unreadInstructions,
    },
  });
}

function patternJson(pattern: ReportedPattern, whole: boolean): z.input<typeof patternSchema> {
  const { id, kind, cause, occurrences, lostUsd, status, instructions } = pattern;
  return {
    id,
    type: kind,
    title: headlineOf(pattern),
    cause,
    sessions: pattern.sessions.map((session) => session.id),
    occurrences: occurrences.length,
    first_t: pattern.firstSeen,
    last_t: pattern.lastSeen,
    lost_ms: pattern.lostMs,
    lost_usd: lostUsd === null ? null : Number(lostUsd.toFixed(6)),
    status,
    sessions_since: pattern.sessionsSince,
    tried: pattern.subjects.slice(0, MAX_LISTED),
    fixes: fixesOf(occurrences).slice(0, MAX_LISTED),
    instructions,
    watch: watchFor(pattern),
    examples: (whole ? occurrences.toReversed() : examplesOf(pattern, MAX_EXAMPLES)).map(
      ({ session, incident, symptom }) => ({
        session: session.id,
        cite: incident.cite,
        t: incident.at,
        file: session.file,
        tried: incident.subject,
        cause: symptom.shown,
        said: incident.said,
        fixed_at: incident.fix?.cite,
      }),
    ),
  };
}
