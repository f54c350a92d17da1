// `lessons --json`. Fields are only ever added.
import * as z from "zod";
import { coverageSchema, documentText } from "../../../output/json.ts";
import { unreadSchema } from "../../../output/unread.ts";
import { guardSchema } from "../../guards/schema.ts";
import { FINDING_KINDS } from "../lesson.ts";
import { VERDICTS } from "./decide.ts";
import type { View } from "./markdown.ts";
import { NO_EXPERIMENT, timesIn, verdictReason } from "./markdown.ts";
import type { FirstHit, Review, Standing } from "./review.ts";
import { baselineSchema, watchSchema } from "./watch.ts";

const hitsSchema = z.array(z.object({ session: z.string(), cite: z.string(), t: z.number(), times: z.number() }));

const lessonSchema = z.object({
  id: z.string(),
  kind: z.enum(FINDING_KINDS).optional(),
  summary: z.string(),
  landed: z.string(),
  gap: z.string().optional(),
  verdict: z.enum(VERDICTS),
  reason: z.string(),
  p: z.number().optional(),
  more_needed: z.number().optional(),
  complete_from_t: z.number().optional(),
  before: baselineSchema.optional(),
  theme: z.object({ name: z.string(), waiting: z.number() }).optional(),
  since: baselineSchema,
  relapses: hitsSchema,
  stopped_attempts: z.number(),
  stopped: hitsSchema,
  tokens: z.number(),
  rules: z.array(
    z.object({
      file: z.string(),
      text: z.string(),
      state: z.enum(["intact", "edited", "gone", "unread"]),
      moved_to: z.string().optional(),
    }),
  ),
  guard: guardSchema.optional(),
  watch: watchSchema.optional(),
  receipts: z.array(z.object({ session: z.string(), at: z.string(), quote: z.string().optional() })),
  next: z
    .object({ step: z.enum(["strengthen", "reword", "retire"]), why: z.string(), guard: guardSchema.optional() })
    .optional(),
});

const lessonsSchema = z.object({
  kind: z.literal("afteraction.lessons/1"),
  project: z.string(),
  note: z.string(),
  lessons: z.array(lessonSchema),
  ended: z.array(z.object({ id: z.string(), summary: z.string(), how: z.string(), by: z.string() })),
  unreadable: z.array(z.object({ file: z.string(), problem: z.string() })),
  stale_lines: z.array(
    z.object({ file: z.string(), line: z.number(), kind: z.string(), name: z.string(), text: z.string() }),
  ),
  unread_instructions: unreadSchema,
  ledger_notes: z.array(z.string()),
  coverage: coverageSchema,
});

export function lessonsJson(review: Review, { only, ledgerNotes }: View): string {
  const isAsked = (id: string): boolean => only === undefined || id === only;
  return documentText(lessonsSchema, {
    kind: "afteraction.lessons/1",
    project: review.checkout,
    note: NO_EXPERIMENT,
    lessons: review.standings.filter(({ lesson }) => isAsked(lesson.id)).map(standingJson),
    ended: review.ended.flatMap(({ id, summary, ended }) =>
      ended && isAsked(id) ? { id, summary, how: ended.how, by: ended.lesson } : [],
    ),
    unreadable: review.unreadable,
    stale_lines: review.staleLines,
    unread_instructions: review.unread,
    ledger_notes: ledgerNotes,
    coverage: review.coverage,
  });
}

function standingJson(standing: Standing): z.input<typeof lessonSchema> {
  const { lesson, verdict, since, relapses, stopped, tokens, rules, next } = standing;
  const listed = (hits: FirstHit[]): z.input<typeof hitsSchema> => hits.map(({ at, ...rest }) => ({ ...rest, t: at }));
  return {
    ...lesson,
    verdict: verdict.name,
    reason: verdictReason(standing),
    p: verdict.p,
    more_needed: verdict.needed,
    complete_from_t: standing.completeFrom,
    before: standing.before,
    theme: standing.theme,
    since,
    relapses: listed(relapses),
    stopped_attempts: timesIn(stopped),
    stopped: listed(stopped),
    tokens,
    rules: rules.map((rule) => ({ ...rule, moved_to: rule.movedTo })),
    next,
  };
}
