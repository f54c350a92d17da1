// `patterns --json`. Fields are only ever added.
import * as z from "zod";
import { STATUSES } from "../../history/trend.ts";
import { coverageSchema, documentText, spendJson, spendSchema, usdJson } from "../../output/json.ts";
import { unreadSchema } from "../../output/unread.ts";
import { totalTokens } from "../../session/cost.ts";
import { themeJson, themeSchema } from "../said/json.ts";
import { uncheckedJson, uncheckedJsonSchema } from "../unchecked/json.ts";
import { examplesOf, fixesOf, headlineOf, watchFor } from "./describe.ts";
import { INCIDENT_KINDS, TROUBLES } from "./facts.ts";
import { priorityText } from "./opening.ts";
import { CHANGES, type Contrast, MEASURES } from "./progress.ts";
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
  lost_tokens: z.number(),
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

/** Its texts are Markdown. `id` is a theme's name, a kind of check, or the id of a cost or a pattern. */
const prioritySchema = z.object({
  source: z.enum(["theme", "unchecked", "cost", "pattern"]),
  id: z.string(),
  status: z.enum(STATUSES),
  title: z.string(),
  count: z.string(),
  cost: z.string().optional(),
  quote: z.string().optional(),
  fix: z.string(),
  guard: z.string().optional(),
});

const contrastSchema = z.object({
  sides: z.array(z.object({ name: z.string(), sessions: z.number() })),
  measures: z.array(
    z.object({
      measure: z.enum(MEASURES),
      rates: z.array(z.object({ times: z.number(), out_of: z.number() })),
      change: z.enum(CHANGES),
    }),
  ),
});

const costSchema = z.object({
  id: z.string(),
  title: z.string(),
  count: z.number(),
  sessions: z.number(),
  spend: spendSchema,
  share: z.number(),
  waited_ms: z.number(),
  fix: z.string(),
});

const reportSchema = z.object({
  kind: z.literal("afteraction.patterns/1"),
  since_t: z.number().optional(),
  stats: z.object({ sessions: z.number(), calls: z.number(), backtracks: z.number(), messages: z.number() }),
  priorities: z.array(prioritySchema),
  progress: z.object({ by_month: contrastSchema, by_model: contrastSchema }),
  themes: z.array(themeSchema),
  unsorted_messages: z.number(),
  unchecked: uncheckedJsonSchema.optional(),
  spend: z.object({ total: spendSchema, avoidable: z.array(costSchema) }),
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
  const { sessions, totals, progress, unchecked } = report;
  const reactions = report.reactions();
  return documentText(reportSchema, {
    kind: "afteraction.patterns/1",
    since_t: report.scope.since,
    stats: {
      sessions: sessions.length,
      calls: totals.calls,
      backtracks: totals.backtracks,
      messages: reactions.length,
    },
    priorities: report.priorities.map((one) => ({
      source: one.source,
      status: one.status,
      ...priorityText(report, one),
    })),
    progress: { by_month: contrastJson(progress.byMonth), by_model: contrastJson(progress.byModel) },
    themes: report.themes.map(themeJson),
    unsorted_messages: report.unsorted,
    unchecked: unchecked && uncheckedJson(unchecked),
    spend: {
      total: spendJson(report.spend.total),
      avoidable: report.costs.map((cost) => ({ ...cost, spend: spendJson(cost.spend), waited_ms: cost.waitedMs })),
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

function contrastJson({ sides, measures }: Contrast): z.input<typeof contrastSchema> {
  return {
    sides,
    measures: measures.map((one) => ({
      ...one,
      rates: one.rates.map(({ times, outOf }) => ({ times, out_of: outOf })),
    })),
  };
}

function patternJson(pattern: ReportedPattern, whole: boolean): z.input<typeof patternSchema> {
  const { id, kind, cause, occurrences, lost, status, instructions } = pattern;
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
    lost_usd: lost.usd === null ? null : usdJson(lost.usd),
    lost_tokens: totalTokens(lost),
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
