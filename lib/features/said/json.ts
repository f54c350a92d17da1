// `said --json` and `tally --json`. Fields are only ever added.
import * as z from "zod";
import { STATUSES } from "../../history/trend.ts";
import { coverageSchema, documentText, spendJson, spendSchema } from "../../output/json.ts";
import { SIGNS } from "./facts.ts";
import { THEME_KINDS } from "./memory.ts";
import { isSorted, type Message, type Said } from "./messages.ts";
import { type CountedTheme, FIXES } from "./themes.ts";
import { gistOf } from "./wording.ts";

const TEXT_LENGTH = 600;

const place = { session: z.string(), cite: z.string() };

const saidSchema = z.object({
  kind: z.literal("afteraction.said/1"),
  project: z.string().nullable(),
  messages: z.array(
    z.object({
      id: z.string(),
      ...place,
      t: z.number(),
      kind: z.string(),
      text: z.string(),
      marks: z.array(z.enum(SIGNS)),
      sorted: z.boolean(),
      themes: z.array(z.string()),
    }),
  ),
  coverage: coverageSchema,
});

export const themeSchema = z.object({
  name: z.string(),
  kind: z.enum(THEME_KINDS).optional(),
  sessions: z.array(z.string()),
  out_of: z.number(),
  unchecked: z.number(),
  times: z.number(),
  first_t: z.number(),
  last_t: z.number(),
  status: z.enum(STATUSES),
  sessions_since: z.number(),
  turns_ms: z.number(),
  turns_spend: spendSchema,
  lost_ms: z.number(),
  fix: z.enum(FIXES),
  quote: z.object({ ...place, text: z.string() }).optional(),
  patterns: z.array(z.string()),
  occurrences: z.array(z.object({ id: z.string().optional(), ...place, t: z.number() })),
});

const tallySchema = z.object({
  kind: z.literal("afteraction.tally/1"),
  project: z.string().nullable(),
  sessions: z.number(),
  sorted_sessions: z.number(),
  themes: z.array(themeSchema),
  coverage: coverageSchema,
});

export function saidJson(said: Said, messages: Message[]): string {
  const themes = said.memory.themes.map(({ name, messages }) => ({
    name,
    keys: new Set(messages.map(({ key }) => key)),
  }));
  return documentText(saidSchema, {
    kind: "afteraction.said/1",
    project: said.project?.checkout ?? null,
    messages: messages
      .filter((message) => message.text() !== undefined)
      .map((message) => ({
        ...message,
        t: message.at,
        text: gistOf(message, TEXT_LENGTH),
        marks: message.signs,
        sorted: said.roundOf(message.key) > 0,
        themes: themes.filter(({ keys }) => keys.has(message.key)).map(({ name }) => name),
      })),
    coverage: said.coverage,
  });
}

export function tallyJson(said: Said, themes: CountedTheme[]): string {
  const typed = said.sessions.filter(({ toSort }) => toSort.length > 0);
  return documentText(tallySchema, {
    kind: "afteraction.tally/1",
    project: said.project?.checkout ?? null,
    sessions: typed.length,
    sorted_sessions: typed.filter((session) => isSorted(said, session)).length,
    themes: themes.map(themeJson),
    coverage: said.coverage,
  });
}

export function themeJson(theme: CountedTheme): z.input<typeof themeSchema> {
  return {
    ...theme,
    out_of: theme.outOf,
    times: theme.occurrences.length,
    first_t: theme.firstSeen,
    last_t: theme.lastSeen,
    sessions_since: theme.sessionsSince,
    turns_ms: theme.ms,
    turns_spend: spendJson(theme.spend),
    lost_ms: theme.lostMs,
    occurrences: theme.occurrences.map(({ message, session, cite, at }) => ({ id: message?.id, session, cite, t: at })),
  };
}
