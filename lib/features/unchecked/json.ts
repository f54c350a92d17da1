// The part of `patterns --json` on work that was not checked.
import * as z from "zod";
import { unverifiedMatcherSchema } from "../../match/schema.ts";
import { totalTokens } from "../../session/cost.ts";
import { CHECK_KINDS } from "../../shell/programs.ts";
import { excerpt } from "../../util/text.ts";
import { GATES, LAPSE_STATES } from "./lapses.ts";
import type { Comebacks, Example, UncheckedReport } from "./report.ts";

const MAX_WORDS = 300;
const MAX_EXAMPLES = 10;

const check = z.enum(CHECK_KINDS);
const exampleSchema = z.object({
  session: z.string(),
  cite: z.string(),
  check,
  how: z.enum(GATES),
  state: z.enum(LAPSE_STATES),
});
const comebacksSchema = z.object({
  times: z.number(),
  turns_opened: z.number(),
  active_ms: z.number(),
  usd: z.number().nullable(),
  tokens: z.number(),
  examples: z.array(
    z.object({
      session: z.string(),
      cite: z.string(),
      by: z.enum(["person", "ci"]),
      text: z.string().optional(),
      after: exampleSchema,
    }),
  ),
});

export const uncheckedJsonSchema = z.object({
  sessions: z.number(),
  chances: z.number(),
  unknown: z.number(),
  reported: comebacksSchema,
  /** Reported failures that may be of another check. */
  doubtful: z.number(),
  checks: z.array(
    z.object({
      check,
      name: z.string(),
      sessions: z.number(),
      chances: z.number(),
      never_passed: z.number(),
      committed: z.number(),
      pushed: z.number(),
      red: z.number(),
      excused: z.number(),
      reported: comebacksSchema,
      examples: z.array(exampleSchema),
      guard: unverifiedMatcherSchema.extend({ action: z.string(), message: z.string() }),
      guard_fires_in: z.number(),
      run_by_git_hook: z.boolean(),
    }),
  ),
});

export function uncheckedJson({
  kinds,
  comebacks,
  doubtful,
  ...totals
}: UncheckedReport): z.input<typeof uncheckedJsonSchema> {
  const checks = kinds.map(({ neverPassed, comebacks, examples, guardFires, hook, ...kind }) => ({
    ...kind,
    never_passed: neverPassed,
    reported: comebacksJson(comebacks),
    examples: examples.slice(0, MAX_EXAMPLES).map(exampleJson),
    guard_fires_in: guardFires,
    run_by_git_hook: hook !== undefined,
  }));
  return { ...totals, reported: comebacksJson(comebacks), doubtful: doubtful.length, checks };
}

function comebacksJson({ reports, turns, activeMs, spend }: Comebacks): z.input<typeof comebacksSchema> {
  const examples = reports.slice(0, MAX_EXAMPLES).map(({ session, report: { cite, by }, words, after }) => {
    return { session: session.id, cite, by, text: words && excerpt(words, MAX_WORDS), after: exampleJson(after) };
  });
  return {
    times: reports.length,
    turns_opened: turns,
    active_ms: activeMs,
    usd: spend.usd,
    tokens: totalTokens(spend),
    examples,
  };
}

function exampleJson({ session, lapse: { cite, check, gate, state } }: Example): z.input<typeof exampleSchema> {
  return { session: session.id, cite, check, how: gate, state };
}
